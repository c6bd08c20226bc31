// Sequential quadratic programming: each step projects the point onto the tangent planes of the surfaces that have been
// found in its way.
#include "mesh/octree/nearest.h"

// Of the tolerance.
#define CONVERGED 0.01
#define SURELY_NEAR 0.4 // an estimate that no blunt crease can take over the tolerance
#define LONGEST_STEP 4.0
#define FURTHEST 8.0
enum { MOST_STEPS = 16, MOST_BARRIERS = 4 };

// A tangent plane that the point must cross.
typedef struct {
    Vec3 normal;  // away from the point
    double depth; // from the point, along that
    Tangent tangent;
} Barrier;

typedef struct {
    Vec3 start;
    double sign; // of the field there
    Barrier barriers[MOST_BARRIERS];
    int count;
} Search;

// A tangent that held the point back too far is dropped for the new one of the same surface. One that did not hold it
// enough is kept, as the surface is concave there. The oldest goes if there is no room.
static void add_barrier(Search *search, const Shape *shape, const SmoothSurface *surface, Vec3 at)
{
    double short_by = search->sign * surface_distance(surface), alike = short_by > 0 ? 0.9995 : CREASE_COSINE;
    Barrier barrier = {vec3_scale(vec3_normalize(surface->gradient), -search->sign), 0, tangent_of(shape, surface)};
    barrier.depth = short_by + vec3_dot(vec3_sub(at, search->start), barrier.normal);
    int kept = 0;
    for (int i = search->count == MOST_BARRIERS; i < search->count; i++) {
        const Tangent *old = &search->barriers[i].tangent;
        if (old->id != barrier.tangent.id || tangent_cosine(old, &barrier.tangent) < alike)
            search->barriers[kept++] = search->barriers[i];
    }
    search->barriers[kept] = barrier;
    search->count = kept + 1;
}

// The shortest step that crosses them all. False if there is none.
static bool cross_barriers(const Search *search, double slack, Vec3 *best)
{
    double least_sq = INFINITY;
    for (int choice = 1; choice < 1 << search->count && choice < 15; choice++) {
        Vec3 normals[MOST_BARRIERS], step;
        double depths[MOST_BARRIERS];
        int count = 0;
        for (int i = 0; i < search->count; i++) {
            normals[count] = search->barriers[i].normal;
            depths[count] = search->barriers[i].depth;
            count += choice >> i & 1;
        }
        bool is_best = step_along_normals(normals, depths, count, 1e-5, &step) && vec3_dot(step, step) < least_sq;
        for (int i = 0; i < search->count && is_best; i++)
            is_best = vec3_dot(step, search->barriers[i].normal) > search->barriers[i].depth - slack;
        if (is_best) {
            least_sq = vec3_dot(step, step);
            *best = step;
        }
    }
    return least_sq < INFINITY;
}

static bool sample_field(Cursor *cursor, Vec3 p, SmoothSurface *surface)
{
    Leaf leaf = cursor_find(cursor, p);
    if (leaf.field)
        *surface = cell_field_at(cursor->octree, leaf.field, p);
    return leaf.field && isfinite(surface->value);
}

// The step to the nearest point that it finds on the surface or beyond it. False if it finds none.
static bool search_on(Cursor *cursor, Search *search, Vec3 at, SmoothSurface surface, double tolerance, Vec3 *best)
{
    double least = INFINITY;
    for (int steps = 0; steps < MOST_STEPS; steps++) {
        if (search->sign * surface.value <= 0 && vec3_distance(search->start, at) < least) {
            *best = vec3_sub(at, search->start);
            least = vec3_length(*best);
        }
        add_barrier(search, cursor->octree->shape, &surface, at);
        Vec3 step = {0, 0, 0};
        if (!cross_barriers(search, 1e-6 * tolerance, &step))
            break;
        Vec3 move = vec3_sub(vec3_add(search->start, step), at);
        double length = vec3_length(move);
        if (length < CONVERGED * tolerance) {
            *best = vec3_length(step) < least ? step : *best;
            return true;
        }
        at = vec3_step(at, move, min_of(LONGEST_STEP * tolerance / length, 1));
        if (!sample_field(cursor, at, &surface))
            break;
    }
    return least < INFINITY;
}

// Where tangents lead nowhere, this looks along the axes and the diagonals, at lengths that grow from `least`. False if
// the surface is not within FURTHEST.
static bool search_all_round(Cursor *cursor, const Search *search, double least, double tolerance, Vec3 *step)
{
    static const double STEPS[3] = {-1, 0, 1};
    double length = max_of(least, 0.2 * tolerance);
    while (length < FURTHEST * tolerance) {
        for (int way = 0; way < 27; way++) {
            *step = vec3_scale(vec3_normalize((Vec3){STEPS[way % 3], STEPS[way / 3 % 3], STEPS[way / 9]}), length);
            SmoothSurface surface;
            if (sample_field(cursor, vec3_add(search->start, *step), &surface) && search->sign * surface.value <= 0)
                return true;
        }
        length *= 1.2;
    }
    return false;
}

// Corrects an estimate that was made from one smooth surface, unless its foot is on the true surface.
static void correct(Cursor *cursor, Vec3 p, const SmoothSurface *own, Nearest *nearest)
{
    double tolerance = nearest->tolerance;
    Vec3 foot = vec3_step(p, nearest->gradient, -nearest->distance), step = {0, 0, 0};
    SmoothSurface surface;
    if (!sample_field(cursor, foot, &surface) || fabs(surface.value) < 1e-4 * tolerance)
        return;
    double along = vec3_dot(surface.gradient, nearest->gradient);
    if (along > 0 && along * along > 0.98 * vec3_dot(surface.gradient, surface.gradient) &&
        fabs(surface.value) < 0.2 * along * tolerance) {
        nearest->distance += surface.value / along;
        return;
    }
    Search search = {p, .sign = nearest->distance < 0 ? -1 : 1};
    add_barrier(&search, cursor->octree->shape, own, p);
    if (search_on(cursor, &search, foot, surface, tolerance, &step) ||
        search_all_round(cursor, &search, fabs(own->value), tolerance, &step)) {
        nearest->distance = search.sign * vec3_length(step);
        nearest->gradient = vec3_scale(vec3_normalize(step), -search.sign);
    } else {
        nearest->distance = search.sign * FURTHEST * tolerance;
    }
}

Nearest nearest_find(Cursor *cursor, Vec3 p)
{
    Leaf leaf = cursor_find(cursor, p);
    if (!leaf.field)
        return (Nearest){.distance = INFINITY, .tolerance = 1};
    SmoothSurface surface = cell_field_at(cursor->octree, leaf.field, p);
    double estimate = surface_distance(&surface);
    // Beyond a capsule the radius includes the distance to it, which would let a face that strays stray further.
    if (surface.kind != SURFACE_PLANE && isfinite(estimate))
        surface.radius -= clamp(surface.kind == SURFACE_CUT ? -estimate : estimate, 0, 0.5 * surface.radius);
    Nearest nearest = {estimate,
                       estimate == surface.value ? surface.gradient : vec3_normalize(surface.gradient),
                       surface_tolerance(cursor->octree, &surface),
                       1 / max_of(surface.radius, cursor->octree->accuracy.gap),
                       surface.kind == SURFACE_PLANE ? PLANE_IDS + surface.source : surface.source,
                       surface.kind == SURFACE_CUT ? -1 : 1,
                       leaf.kind == CELL_TIGHT};
    bool is_exact = leaf.kind == CELL_SMOOTH || leaf.kind == CELL_SWEPT || (leaf.field->is_sharp && estimate >= 0);
    double small = leaf.kind == CELL_CREASED ? SURELY_NEAR : 1e-4;
    if (!is_exact && fabs(estimate) >= small * nearest.tolerance && fabs(estimate) < FURTHEST * nearest.tolerance)
        correct(cursor, p, &surface, &nearest);
    // A blend's slope can also be over 1. Taking the greater keeps the field itself within the tolerance.
    nearest.distance = fabs(surface.value) > fabs(nearest.distance) ? surface.value : nearest.distance;
    return nearest;
}
