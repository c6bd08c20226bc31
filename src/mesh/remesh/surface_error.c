#include "mesh/remesh/surface_error.h"

#include "base/allocate.h"

#define LEAST_SLOPE 0.25    // where two fillets are about to touch the field is level, and its slope tells no distance
#define THIN_RADIUS 1.8     // thinner tubes get the tolerance of this one, as the grid has little of them to start from
#define LEAST_CUT_ERROR 0.2 // of the error
#define WORTH_CLIMBING 0.6  // of the tolerance
#define SETTLED 0.02        // of the tolerance
#define END_SPACING 0.4     // of the radius: how near to the end of an edge readings are taken
enum { MAX_SETTLE_STEPS = 8, CLIMB_STEPS = 4, MAX_END_STEPS = 9, FEW_PARTS = 2, LONG_LIST = 48 };

static Extent extent_of(Box box)
{
    return (Extent){.center = box_center(box), .half = vec3_scale(box_size(box), 0.5)};
}

// Makes room for the surface that the mesh in a box stands for.
static Box with_margin(Box box, const Standard *standard)
{
    return box_grow(box, 0.75 + min_of(standard->tolerance.error, 0.2 * vec3_largest(box_size(box))));
}

static bool fill_from_tree(SurfaceError *surface_error, Box box)
{
    const Shape *shape = surface_error->standard->shape;
    uint32_t count = 0;
    TreeWalk walk;
    tree_walk_start(&walk, &shape->tree, box_grow(box, shape->reach));
    for (uint32_t part; tree_walk_next(&walk, &part);) {
        if (!ARRAY_RESERVE(surface_error->found, surface_error->found_capacity, count + 1))
            return false;
        surface_error->found[count] = local_part_of(shape, part);
        count += shape->parts[part].alive;
    }
    LocalField whole = local_field_of(shape, surface_error->found, count, true);
    Extent extent = extent_of(box);
    bool ok = ARRAY_RESERVE(surface_error->room, surface_error->room_capacity, count + 1) &&
              local_field_narrow(&whole, &extent, surface_error->room, &surface_error->field);
    surface_error->box = box;
    surface_error->prefers_tree =
        ok && surface_error->field.count > LONG_LIST && count < 2 * surface_error->field.count;
    return ok;
}

bool surface_error_from_shape(SurfaceError *surface_error, const Standard *standard, Box box)
{
    surface_error->standard = standard;
    return fill_from_tree(surface_error, with_margin(box, standard));
}

bool surface_error_narrow(SurfaceError *surface_error, const SurfaceError *whole, Box box)
{
    if (whole->prefers_tree)
        return surface_error_from_shape(surface_error, whole->standard, box);
    box = with_margin(box, whole->standard);
    surface_error->box = (Box){vec3_max(box.low, whole->box.low), vec3_min(box.high, whole->box.high)};
    surface_error->standard = whole->standard;
    surface_error->field = whole->field;
    Extent extent = extent_of(surface_error->box);
    return whole->field.count <= FEW_PARTS ||
           (ARRAY_RESERVE(surface_error->room, surface_error->room_capacity, whole->field.count) &&
            local_field_narrow(&whole->field, &extent, surface_error->room, &surface_error->field));
}

void surface_error_release(SurfaceError *surface_error)
{
    free(surface_error->room);
    free(surface_error->found);
    *surface_error = (SurfaceError){0};
}

static Reading reading_of(const SmoothSurface *surface, const Tolerance *tolerance)
{
    double slope = vec3_length(surface->gradient);
    double allowed = tolerance->solid_share * max_of(surface->radius, THIN_RADIUS);
    if (surface->kind == SURFACE_CUT)
        allowed = clamp(tolerance->cut_share * surface->radius, LEAST_CUT_ERROR * tolerance->error, allowed);
    return (Reading){
        surface->value / max_of(slope, LEAST_SLOPE), vec3_scale(surface->gradient, 1 / max_of(slope, 1e-9)),
        max_of(min_of(tolerance->error, allowed), tolerance->least), surface->radius, surface->kind == SURFACE_PLANE};
}

Reading surface_error_read(const SurfaceError *surface_error, Vec3 p)
{
    SmoothSurface surface = smooth_surface_at(&surface_error->field, surface_error->standard->cones, p);
    return reading_of(&surface, &surface_error->standard->tolerance);
}

int surface_error_read_surfaces(const SurfaceError *surface_error, Vec3 p, Reading readings[MOST_SMOOTH_SURFACES])
{
    SmoothSurface surfaces[MOST_SMOOTH_SURFACES];
    int count = smooth_surfaces_at(&surface_error->field, surface_error->standard->cones, p, surfaces);
    for (int i = 0; i < count; i++)
        readings[i] = reading_of(&surfaces[i], &surface_error->standard->tolerance);
    return count;
}

bool surface_error_step(const Reading *readings, const double *changes, int count, Vec3 *step)
{
    const double least_volume = 0.02; // between the normals
    if (count == 1) {
        *step = vec3_scale(readings[0].normal, changes[0]);
        return true;
    }
    Vec3 a = readings[0].normal, b = readings[1].normal, ab = vec3_cross(a, b);
    Vec3 c = count == 3 ? readings[2].normal : vec3_normalize(ab);
    double volume = vec3_dot(ab, c);
    if (!(fabs(volume) > least_volume))
        return false;
    Vec3 sum = vec3_step(vec3_scale(vec3_cross(b, c), changes[0]), vec3_cross(c, a), changes[1]);
    *step = vec3_scale(vec3_step(sum, ab, count == 3 ? changes[2] : 0), 1 / volume);
    return true;
}

bool surface_error_settle(const SurfaceError *surface_error, Vec3 *p, int rank, Reading readings[MOST_SMOOTH_SURFACES])
{
    for (int round = 0; round < MAX_SETTLE_STEPS; round++) {
        if (rank == 1)
            readings[0] = surface_error_read(surface_error, *p);
        else if (surface_error_read_surfaces(surface_error, *p, readings) < rank)
            return false;
        double changes[MOST_SMOOTH_SURFACES] = {0}, worst = 0;
        for (int i = 0; i < rank; i++) {
            changes[i] = -readings[i].distance;
            worst = max_of(worst, fabs(changes[i]) / readings[i].tolerance);
        }
        Vec3 step;
        if (!isfinite(worst) || !surface_error_step(readings, changes, rank, &step))
            return false;
        *p = vec3_add(*p, step);
        if (!box_contains(surface_error->box, box_of_sphere(*p, 0)))
            return false;
        if (worst < SETTLED || (rank == 1 && surface_error->field.count == 1 && surface_error->field.is_sharp))
            return true;
    }
    return false;
}

typedef struct {
    const SurfaceError *surface_error;
    Vec3 a, b;
    EdgeMiss worst;
} EdgeWalk;

static Reading read_edge_at(EdgeWalk *walk, double at)
{
    Reading reading = surface_error_read(walk->surface_error, vec3_mix(walk->a, walk->b, at));
    Miss miss = miss_of(reading);
    walk->worst =
        (EdgeMiss){miss_worse(walk->worst.miss, miss), miss.share > walk->worst.miss.share ? at : walk->worst.at};
    return reading;
}

// The surface changes at nodes, so a long edge is read wherever it passes one.
static void read_beside_nodes(EdgeWalk *walk, double margin, double enough)
{
    const LocalField *field = &walk->surface_error->field;
    uint32_t read[8] = {0}; // nodes, plus 1
    for (uint32_t i = 0; i < 2 * field->count && walk->worst.miss.share <= enough; i++) {
        const Part *part = &field->shape->parts[field->parts[i / 2].part];
        const Capsule *capsule = &part->capsule;
        if (read[part->nodes[i % 2] % 8] == part->nodes[i % 2] + 1)
            continue;
        read[part->nodes[i % 2] % 8] = part->nodes[i % 2] + 1;
        Vec3 node = i % 2 ? capsule->b : capsule->a;
        double at = segment_projection(node, walk->a, walk->b);
        double reach =
            1.2 * (i % 2 ? capsule->rb : capsule->ra) + shape_group_of(field->shape, field->parts[i / 2].part)->reach;
        if (at > margin && at < 1 - margin && vec3_length(segment_offset(node, walk->a, walk->b, at)) < reach)
            read_edge_at(walk, at);
    }
}

// An edge is furthest from an even surface at its middle, and from an uneven one near an end, where its vertex was
// needed.
EdgeMiss surface_error_edge(const SurfaceError *surface_error, Vec3 a, Vec3 b, double enough)
{
    EdgeWalk walk = {surface_error, a, b, {.at = 0.5}};
    double spacing = END_SPACING * read_edge_at(&walk, 0.5).radius / vec3_distance(a, b), at = 0.22;
    for (int i = 0; i < MAX_END_STEPS && at > 0.4 * spacing && walk.worst.miss.share <= enough; i++) {
        read_edge_at(&walk, at);
        read_edge_at(&walk, 1 - at);
        at /= 3;
    }
    if (spacing < 0.25 && surface_error->field.count <= SURFACE_ERROR_CROWD)
        read_beside_nodes(&walk, 0.5 * spacing, enough);
    return walk.worst;
}

// Where a triangle lies across a crease its distance has a sharp peak, which a fixed pattern of readings can miss. This
// climbs toward it from a point of the triangle, in steps that halve.
static Miss climb(const SurfaceError *surface_error, const Vec3 corners[3], Vec3 p)
{
    Miss best = miss_of(surface_error_read(surface_error, p));
    for (int halvings = 1; halvings <= CLIMB_STEPS; halvings++) {
        Vec3 from = p;
        for (int i = 0; i < 3; i++) {
            Vec3 next = vec3_mix(from, corners[i], ldexp(1, -halvings));
            Miss miss = miss_of(surface_error_read(surface_error, next));
            p = miss.distance > best.distance ? next : p;
            best = miss_worse(best, miss);
        }
    }
    return best;
}

static bool may_cross_a_crease(const SurfaceError *surface_error, const Vec3 corners[3], Vec3 middle)
{
    Reading surfaces[MOST_SMOOTH_SURFACES];
    if (surface_error->field.count > SURFACE_ERROR_CROWD ||
        (surface_error->field.count < 2 && !surface_error->field.planes) ||
        surface_error_read_surfaces(surface_error, middle, surfaces) < 2)
        return false;
    Vec3 slope = vec3_sub(surfaces[0].normal, surfaces[1].normal);
    double gap = surfaces[0].distance - surfaces[1].distance;
    for (int i = 0; i < 3; i++)
        if ((gap + vec3_dot(slope, vec3_sub(corners[i], middle))) * copysign(1, gap) < -surfaces[0].tolerance)
            return true;
    return false;
}

// Even a bend too slight to be a crease gives a peak, so the search also goes on from the worst point of the worst
// edge.
Miss surface_error_triangle(const SurfaceError *surface_error, const Vec3 corners[3])
{
    Vec3 middle = vec3_mix(vec3_mix(corners[0], corners[1], 0.5), corners[2], 1.0 / 3), worst_at = middle;
    Miss miss = miss_of(surface_error_read(surface_error, middle));
    float worst = miss.share;
    for (int i = 0; i < 3; i++) {
        Vec3 a = corners[i], b = corners[(i + 1) % 3];
        EdgeWalk walk = {
            surface_error, a, b,
            surface_error_edge(surface_error, a, b, surface_error->field.count > SURFACE_ERROR_CROWD ? -1 : INFINITY)};
        if (surface_error->field.count <= SURFACE_ERROR_CROWD) {
            read_edge_at(&walk, 0.36);
            read_edge_at(&walk, 0.64);
            miss = miss_worse(miss, miss_of(surface_error_read(surface_error, a)));
            miss = miss_worse(miss, miss_of(surface_error_read(surface_error, vec3_mix(a, middle, 0.55))));
        }
        miss = miss_worse(miss, walk.worst.miss);
        if (walk.worst.miss.share > worst) {
            worst = walk.worst.miss.share;
            worst_at = vec3_mix(a, b, walk.worst.at);
        }
    }
    if (worst > WORTH_CLIMBING && surface_error->field.count <= SURFACE_ERROR_CROWD)
        miss = miss_worse(miss, climb(surface_error, corners, worst_at));
    for (int i = may_cross_a_crease(surface_error, corners, middle) ? 0 : 3; i < 3; i++)
        miss = miss_worse(miss, climb(surface_error, corners, vec3_mix(corners[i], corners[(i + 1) % 3], 0.5)));
    return miss;
}
