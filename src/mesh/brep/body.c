#include "mesh/brep/body.h"

#include "geom/rotation.h"

Vec3 body_project(const Body *body, Vec3 p)
{
    Vec3 offset = vec3_sub(p, body->start);
    double along = vec3_dot(offset, body->axis), from_axis = vec3_length(vec3_step(offset, body->axis, -along));
    along = clamp(along + from_axis * body->slope * body->secant, 0, body->length);
    offset = vec3_step(offset, body->axis, -along);
    double radius = body_radius_at(body, along), distance = vec3_length(offset);
    Vec3 normal = distance > 1e-9 * radius ? vec3_scale(offset, 1 / distance) : vec3_square_to(body->axis, offset);
    return vec3_step(vec3_step(body->start, body->axis, along), normal, radius);
}

typedef struct {
    Vec3 offset; // from the capsule's start
    double power;
} Least;

static void keep_least(Least *least, Vec3 offset, Vec3 center, double radius)
{
    Vec3 apart = vec3_sub(offset, center);
    double power = vec3_dot(apart, apart) - radius * radius;
    if (power < least->power)
        *least = (Least){offset, power};
}

static void try_ball(Least *least, const Vec3 corners[3], Vec3 normal, Vec3 center, double radius)
{
    bool is_over = true;
    for (int i = 0; i < 3; i++) {
        Vec3 a = corners[i], b = corners[i == 2 ? 0 : i + 1];
        if (vec3_dot(vec3_cross(vec3_sub(b, a), vec3_sub(center, a)), normal) > 0)
            continue;
        is_over = false;
        keep_least(least, vec3_mix(a, b, clamp(segment_projection(center, a, b), 0, 1)), center, radius);
    }
    if (is_over) {
        double height = vec3_dot(vec3_sub(corners[0], center), normal) / vec3_dot(normal, normal);
        keep_least(least, vec3_step(center, normal, height), center, radius);
    }
}

// The power is a quadratic in the place along the edge and the place along the axis. This is where it is level.
static void try_side(Least *least, Vec3 from, Vec3 to, Vec3 axis, double radius, double taper)
{
    Vec3 edge = vec3_sub(to, from);
    double ee = vec3_dot(edge, edge), ea = vec3_dot(edge, axis), aa = vec3_dot(axis, axis) - taper * taper;
    double on_edge = -vec3_dot(from, edge), on_axis = vec3_dot(from, axis) + radius * taper;
    double determinant = ee * aa - ea * ea;
    if (!(aa > 0))
        return;
    double u = determinant > 0 ? clamp((on_edge * aa + on_axis * ea) / determinant, 0, 1) : 0;
    double h = clamp((on_axis + u * ea) / aa, 0, 1);
    keep_least(least, vec3_step(from, edge, u), vec3_scale(axis, h), radius + taper * h);
}

Deepest triangle_deepest(const Vec3 corners[3], const Capsule *capsule)
{
    Vec3 at[3], axis = vec3_sub(capsule->b, capsule->a);
    double taper = capsule->rb - capsule->ra, feet[3];
    for (int i = 0; i < 3; i++) {
        at[i] = vec3_sub(corners[i], capsule->a);
        feet[i] = vec3_dot(at[i], axis) + capsule->ra * taper;
    }
    Vec3 normal = vec3_cross(vec3_sub(at[1], at[0]), vec3_sub(at[2], at[0]));
    double first = min_of(feet[0], min_of(feet[1], feet[2])), last = max_of(feet[0], max_of(feet[1], feet[2]));
    double side_sq = vec3_dot(axis, axis) - taper * taper;
    Least least = {at[0], INFINITY};
    if (first <= 0 || side_sq <= 0)
        try_ball(&least, at, normal, (Vec3){0, 0, 0}, capsule->ra);
    if (last >= side_sq || side_sq <= 0)
        try_ball(&least, at, normal, axis, capsule->rb);
    for (int i = 0; i < 3 && last > 0 && first < side_sq; i++)
        try_side(&least, at[i], at[i == 2 ? 0 : i + 1], axis, capsule->ra, taper);
    Vec3 position = vec3_add(capsule->a, least.offset);
    return (Deepest){position, capsule_distance(position, capsule)};
}
