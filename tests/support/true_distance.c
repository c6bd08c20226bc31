// The nearest point of the surface lies on one, two or three of the parts and planes. So this projects onto every such
// choice, and keeps the nearest result at which the field is zero.
#include "true_distance.h"

#include "field/local_field.h"
#include "field/shape/part.h"
#include "mesh_checks.h"
#include "testing.h"

enum { MOST_NEAR = 512, NEWTON_STEPS = 40, COARSE_GRID = 5, FINE_GRID = 12, CLIMB_STEPS = 8 };

// What is within reach of one triangle. Its surfaces are numbered with the parts first, and then the planes.
typedef struct {
    const Shape *shape;
    LocalPart parts[MOST_NEAR];
    LocalField field;
    double reach;
} Nearby;

static PartPoint sample_surface(const Nearby *near, uint32_t surface, Vec3 p)
{
    if (surface < near->field.count)
        return part_sample(near->shape, &near->shape->parts[near->field.parts[surface].part], p);
    ScenePlane plane = near->shape->planes[surface - near->field.count];
    return (PartPoint){plane_distance(plane, p), plane.normal, 0};
}

// Each step goes to the point of the tangent planes that is nearest to p, by Gram-Schmidt. The later steps start from
// the last point instead, which always settles.
static double distance_to_meeting(const Nearby *near, const uint32_t *surfaces, int count, Vec3 p)
{
    Vec3 at = p;
    for (int step = 0; step < NEWTON_STEPS; step++) {
        Vec3 next = step < NEWTON_STEPS / 2 ? p : at, axes[3];
        for (int i = 0; i < count; i++) {
            PartPoint sample = sample_surface(near, surfaces[i], at);
            axes[i] = sample.normal;
            for (int j = 0; j < i; j++)
                axes[i] = vec3_step(axes[i], axes[j], -vec3_dot(axes[i], axes[j]));
            double sine = vec3_length(axes[i]);
            if (!(sine > 1e-9))
                return INFINITY;
            axes[i] = vec3_scale(axes[i], 1 / sine);
            next = vec3_step(next, axes[i], -(sample.distance + vec3_dot(sample.normal, vec3_sub(next, at))) / sine);
        }
        bool has_settled = count == 1 || vec3_distance(at, next) < 1e-6 * near->reach;
        at = next;
        if (has_settled)
            return fabs(local_field_at(&near->field, at)) < 1e-7 * near->reach ? vec3_distance(p, at) : INFINITY;
    }
    return INFINITY;
}

static double true_distance(const Nearby *near, Vec3 p)
{
    uint32_t close[MOST_NEAR + SCENE_MAX_PLANES], count = 0;
    double distances[MOST_NEAR + SCENE_MAX_PLANES], least = near->reach;
    for (uint32_t surface = 0; surface < near->field.count + near->shape->plane_count; surface++) {
        distances[count] = fabs(sample_surface(near, surface, p).distance);
        close[count] = surface;
        if (distances[count] < least)
            least = min_of(least, distance_to_meeting(near, &close[count++], 1, p));
    }
    for (int rank = 2; rank <= 3; rank++)
        for (uint32_t i = 0; i < count; i++)
            for (uint32_t j = 0; j < i; j++)
                for (uint32_t k = 0; k < (rank == 2 ? 1 : j); k++)
                    if (max_of(distances[i], max_of(distances[j], distances[rank == 2 ? j : k])) < 0.9999 * least)
                        least = min_of(least,
                                       distance_to_meeting(near, (uint32_t[]){close[i], close[j], close[k]}, rank, p));
    return least < near->reach ? least : INFINITY;
}

static void find_nearby(Nearby *near, const Vec3 corners[3])
{
    Vec3 center = vec3_mix(vec3_mix(corners[0], corners[1], 0.5), corners[2], 1.0 / 3);
    double radius = 0;
    for (int i = 0; i < 3; i++)
        radius = max_of(radius, vec3_distance(center, corners[i]) + near->reach + near->shape->reach);
    uint32_t count = 0;
    TreeWalk walk;
    tree_walk_start(&walk, &near->shape->tree, box_of_sphere(center, radius));
    for (uint32_t index; tree_walk_next(&walk, &index);) {
        const Part *part = &near->shape->parts[index];
        if (part->alive && part_distance(near->shape, part, center) < radius) {
            assert_true(count < MOST_NEAR);
            near->parts[count++] = local_part_of(near->shape, index);
        }
    }
    near->field = local_field_of(near->shape, near->parts, count, false);
}

// A point of a triangle, by its shares of the edges from the first corner.
typedef struct {
    double u, v, distance;
} FacePoint;

static void try_point(const Nearby *near, const Vec3 corners[3], double u, double v, FacePoint *furthest)
{
    if (u < 0 || v < 0 || u + v > 1 + 1e-12)
        return;
    double distance =
        true_distance(near, vec3_step(vec3_mix(corners[0], corners[1], u), vec3_sub(corners[2], corners[0]), v));
    if (distance > furthest->distance)
        *furthest = (FacePoint){u, v, distance};
}

static void try_grid(const Nearby *near, const Vec3 corners[3], int parts, FacePoint *furthest)
{
    for (int i = 0; i <= parts; i++)
        for (int j = 0; i + j <= parts; j++)
            try_point(near, corners, (double)i / parts, (double)j / parts, furthest);
}

static void climb(const Nearby *near, const Vec3 corners[3], FacePoint *furthest)
{
    static const double WAYS[6][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, -1}, {-1, 1}};
    for (int i = 0; i < 6 * CLIMB_STEPS; i++) {
        double step = pow(0.6, 1 + floor(i / 6.0)) / FINE_GRID;
        try_point(near, corners, furthest->u + step * WAYS[i % 6][0], furthest->v + step * WAYS[i % 6][1], furthest);
    }
}

double greatest_true_distance_on(const Mesh *mesh, const Scene *scene, double reach)
{
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    assert_non_null(shape);
    Nearby near = {shape, .reach = reach};
    double greatest = 0;
    for (uint32_t triangle = 0; triangle < mesh->report.triangles; triangle++) {
        Vec3 corners[3];
        for (int i = 0; i < 3; i++)
            corners[i] = mesh_point_in_scene(mesh, mesh_position(mesh, mesh->triangles[triangle][i]));
        find_nearby(&near, corners);
        FacePoint furthest = {0};
        try_grid(&near, corners, COARSE_GRID, &furthest);
        if (furthest.distance > 0.7 * greatest)
            try_grid(&near, corners, FINE_GRID, &furthest);
        if (furthest.distance > 0.85 * greatest)
            climb(&near, corners, &furthest);
        greatest = max_of(greatest, furthest.distance);
    }
    shape_destroy(shape);
    return greatest;
}
