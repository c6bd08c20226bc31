#include "mesh/octree/pit.h"

// Radii, in tolerances.
#define CLOSABLE 0.4
#define SPANNABLE 0.9
#define WIDE_OPEN 4.0
enum { MOST_STEPS = 16, CENTRING_STEPS = 20 };

// Moves across the pit to where it is widest, by gradient ascent.
static void center(Cursor *cursor, PitWalk *walk, double first_step)
{
    Vec3 p = walk->position;
    double step = first_step;
    walk->radius = -INFINITY;
    for (int i = 0; i < CENTRING_STEPS; i++) {
        Leaf leaf = cursor_find(cursor, p);
        if (!leaf.field)
            return;
        SmoothSurface surface = cell_field_at(cursor->octree, leaf.field, p);
        double radius = walk->sign * surface_distance(&surface);
        if (isfinite(radius) && radius > walk->radius) {
            walk->radius = radius;
            walk->position = p;
        }
        Vec3 ascent = vec3_step(surface.gradient, walk->direction, -vec3_dot(surface.gradient, walk->direction));
        p = vec3_step(p, vec3_normalize(ascent), walk->sign * step);
        step *= 0.85;
    }
}

bool pit_step(Cursor *cursor, PitWalk *walk)
{
    if (walk->steps == MOST_STEPS || !isfinite(walk->radius))
        return false;
    Vec3 before = walk->position;
    double width = max_of(walk->radius, walk->tolerance);
    walk->position = vec3_step(before, walk->direction, (1 + 0.5 * walk->steps++) * width);
    center(cursor, walk, 0.5 * width);
    walk->direction = vec3_normalize(vec3_add(walk->direction, vec3_normalize(vec3_sub(walk->position, before))));
    return isfinite(walk->radius);
}

static bool opens_out(Cursor *cursor, PitWalk walk)
{
    while (walk.radius > CLOSABLE * walk.tolerance && walk.radius < WIDE_OPEN * walk.tolerance)
        if (!pit_step(cursor, &walk))
            return walk.steps == MOST_STEPS;
    return walk.radius > CLOSABLE * walk.tolerance;
}

bool pit_must_stay_open(Cursor *cursor, Vec3 p, Vec3 direction)
{
    Offset offset = probe_offset(cursor, p);
    PitWalk ahead = {p, direction, offset.distance > 0 ? 1 : -1, .tolerance = offset.tolerance};
    center(cursor, &ahead, 0.5 * offset.tolerance);
    PitWalk back = ahead;
    back.direction = vec3_scale(direction, -1);
    return ahead.radius > SPANNABLE * ahead.tolerance || (opens_out(cursor, ahead) && opens_out(cursor, back));
}
