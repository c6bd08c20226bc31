#include "mesh/remesh/surface_error.h"

#include "base/allocate.h"

#define LEAST_SLOPE 0.25    // between fillets that nearly touch the gradient vanishes, so value / slope is no distance
#define THIN_RADIUS 1.8     // thinner tubes get this one's tolerance, as the grid barely resolves them
#define LEAST_CUT_ERROR 0.2 // of the error
#define CLIMB_THRESHOLD 0.6 // of the tolerance
#define CONVERGED 0.02      // of the tolerance
#define END_SPACING 0.4     // of the radius: how close to the end of an edge samples are taken
enum { MAX_NEWTON_STEPS = 8, CLIMB_STEPS = 4, MAX_END_STEPS = 9, FEW_PARTS = 2, LONG_LIST = 48 };

static Extent extent_of(Box box)
{
    return (Extent){.center = box_center(box), .half = vec3_scale(box_size(box), 0.5)};
}

// Grows a box around part of the mesh so that it also holds the true surface nearby.
static Box with_margin(Box box, const ErrorModel *model)
{
    return box_grow(box, 0.75 + min_of(model->tolerance.error, 0.2 * vec3_largest(box_size(box))));
}

static bool fill_from_tree(SurfaceError *surface_error, Box box)
{
    const Shape *shape = surface_error->model->shape;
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
    bool ok = ARRAY_RESERVE(surface_error->kept, surface_error->kept_capacity, count + 1) &&
              local_field_narrow(&whole, &extent, surface_error->kept, &surface_error->field);
    surface_error->box = box;
    surface_error->prefers_tree =
        ok && surface_error->field.count > LONG_LIST && count < 2 * surface_error->field.count;
    return ok;
}

bool surface_error_from_shape(SurfaceError *surface_error, const ErrorModel *model, Box box)
{
    surface_error->model = model;
    return fill_from_tree(surface_error, with_margin(box, model));
}

bool surface_error_narrow(SurfaceError *surface_error, const SurfaceError *whole, Box box)
{
    if (whole->prefers_tree)
        return surface_error_from_shape(surface_error, whole->model, box);
    box = with_margin(box, whole->model);
    surface_error->box = (Box){vec3_max(box.low, whole->box.low), vec3_min(box.high, whole->box.high)};
    surface_error->model = whole->model;
    surface_error->field = whole->field;
    Extent extent = extent_of(surface_error->box);
    return whole->field.count <= FEW_PARTS ||
           (ARRAY_RESERVE(surface_error->kept, surface_error->kept_capacity, whole->field.count) &&
            local_field_narrow(&whole->field, &extent, surface_error->kept, &surface_error->field));
}

void surface_error_release(SurfaceError *surface_error)
{
    free(surface_error->kept);
    free(surface_error->found);
    *surface_error = (SurfaceError){0};
}

static SurfaceSample sample_of(const SmoothSurface *surface, const Tolerance *tolerance)
{
    double slope = vec3_length(surface->gradient);
    double allowed = tolerance->solid_share * max_of(surface->radius, THIN_RADIUS);
    if (surface->kind == SURFACE_CUT)
        allowed = clamp(tolerance->cut_share * surface->radius, LEAST_CUT_ERROR * tolerance->error, allowed);
    return (SurfaceSample){
        surface->value / max_of(slope, LEAST_SLOPE), vec3_scale(surface->gradient, 1 / max_of(slope, 1e-9)),
        max_of(min_of(tolerance->error, allowed), tolerance->least), surface->radius, surface->kind == SURFACE_PLANE};
}

SurfaceSample surface_error_sample(const SurfaceError *surface_error, Vec3 p)
{
    SmoothSurface surface = smooth_surface_at(&surface_error->field, surface_error->model->cones, p);
    return sample_of(&surface, &surface_error->model->tolerance);
}

int surface_error_sample_surfaces(const SurfaceError *surface_error, Vec3 p,
                                  SurfaceSample samples[MOST_SMOOTH_SURFACES])
{
    SmoothSurface surfaces[MOST_SMOOTH_SURFACES];
    int count = smooth_surfaces_at(&surface_error->field, surface_error->model->cones, p, surfaces);
    for (int i = 0; i < count; i++)
        samples[i] = sample_of(&surfaces[i], &surface_error->model->tolerance);
    return count;
}

bool surface_error_step(const SurfaceSample *samples, const double *changes, int count, Vec3 *step)
{
    const double least_volume = 0.02; // between the normals
    if (count == 1) {
        *step = vec3_scale(samples[0].normal, changes[0]);
        return true;
    }
    Vec3 a = samples[0].normal, b = samples[1].normal, ab = vec3_cross(a, b);
    Vec3 c = count == 3 ? samples[2].normal : vec3_normalize(ab);
    double volume = vec3_dot(ab, c);
    if (!(fabs(volume) > least_volume))
        return false;
    Vec3 sum = vec3_step(vec3_scale(vec3_cross(b, c), changes[0]), vec3_cross(c, a), changes[1]);
    *step = vec3_scale(vec3_step(sum, ab, count == 3 ? changes[2] : 0), 1 / volume);
    return true;
}

bool surface_error_project(const SurfaceError *surface_error, Vec3 *p, int rank,
                           SurfaceSample samples[MOST_SMOOTH_SURFACES])
{
    for (int round = 0; round < MAX_NEWTON_STEPS; round++) {
        if (rank == 1)
            samples[0] = surface_error_sample(surface_error, *p);
        else if (surface_error_sample_surfaces(surface_error, *p, samples) < rank)
            return false;
        double changes[MOST_SMOOTH_SURFACES] = {0}, worst = 0;
        for (int i = 0; i < rank; i++) {
            changes[i] = -samples[i].distance;
            worst = max_of(worst, fabs(changes[i]) / samples[i].tolerance);
        }
        Vec3 step;
        if (!isfinite(worst) || !surface_error_step(samples, changes, rank, &step))
            return false;
        *p = vec3_add(*p, step);
        if (!box_contains(surface_error->box, box_of_sphere(*p, 0)))
            return false;
        if (worst < CONVERGED || (rank == 1 && surface_error->field.count == 1 && surface_error->field.is_sharp))
            return true;
    }
    return false;
}

typedef struct {
    const SurfaceError *surface_error;
    Vec3 a, b;
    EdgeDeviation worst;
} EdgeWalk;

static SurfaceSample sample_edge_at(EdgeWalk *walk, double at)
{
    SurfaceSample sample = surface_error_sample(walk->surface_error, vec3_mix(walk->a, walk->b, at));
    Deviation deviation = deviation_of(sample);
    walk->worst = (EdgeDeviation){deviation_max(walk->worst.deviation, deviation),
                                  deviation.relative > walk->worst.deviation.relative ? at : walk->worst.at};
    return sample;
}

// The curvature changes at nodes, so a long edge is sampled wherever it passes one.
static void sample_beside_nodes(EdgeWalk *walk, double margin, double enough)
{
    const LocalField *field = &walk->surface_error->field;
    uint32_t sampled[8] = {0}; // nodes, plus 1
    for (uint32_t i = 0; i < 2 * field->count && walk->worst.deviation.relative <= enough; i++) {
        const Part *part = &field->shape->parts[field->parts[i / 2].part];
        const Capsule *capsule = &part->capsule;
        if (sampled[part->nodes[i % 2] % 8] == part->nodes[i % 2] + 1)
            continue;
        sampled[part->nodes[i % 2] % 8] = part->nodes[i % 2] + 1;
        Vec3 node = i % 2 ? capsule->b : capsule->a;
        double at = segment_projection(node, walk->a, walk->b);
        double reach =
            1.2 * (i % 2 ? capsule->rb : capsule->ra) + shape_group_of(field->shape, field->parts[i / 2].part)->reach;
        if (at > margin && at < 1 - margin && vec3_length(segment_offset(node, walk->a, walk->b, at)) < reach)
            sample_edge_at(walk, at);
    }
}

// Where the curvature is constant, an edge deviates most at its middle. Elsewhere the maximum tends to be near an end,
// so the samples crowd toward the ends.
EdgeDeviation surface_error_edge(const SurfaceError *surface_error, Vec3 a, Vec3 b, double enough)
{
    EdgeWalk walk = {surface_error, a, b, {.at = 0.5}};
    double spacing = END_SPACING * sample_edge_at(&walk, 0.5).radius / vec3_distance(a, b), at = 0.22;
    for (int i = 0; i < MAX_END_STEPS && at > 0.4 * spacing && walk.worst.deviation.relative <= enough; i++) {
        sample_edge_at(&walk, at);
        sample_edge_at(&walk, 1 - at);
        at /= 3;
    }
    if (spacing < 0.25 && surface_error->field.count <= CROWDED_PARTS)
        sample_beside_nodes(&walk, 0.5 * spacing, enough);
    return walk.worst;
}

// Hill climbing from p toward the greatest deviation, in steps that halve. Across a crease the deviation has a sharp
// peak, which a fixed pattern of samples can miss.
static Deviation climb(const SurfaceError *surface_error, const Vec3 corners[3], Vec3 p)
{
    Deviation best = deviation_of(surface_error_sample(surface_error, p));
    for (int halvings = 1; halvings <= CLIMB_STEPS; halvings++) {
        Vec3 from = p;
        for (int i = 0; i < 3; i++) {
            Vec3 next = vec3_mix(from, corners[i], ldexp(1, -halvings));
            Deviation deviation = deviation_of(surface_error_sample(surface_error, next));
            p = deviation.distance > best.distance ? next : p;
            best = deviation_max(best, deviation);
        }
    }
    return best;
}

static bool may_cross_a_crease(const SurfaceError *surface_error, const Vec3 corners[3], Vec3 middle)
{
    SurfaceSample surfaces[MOST_SMOOTH_SURFACES];
    if (surface_error->field.count > CROWDED_PARTS ||
        (surface_error->field.count < 2 && !surface_error->field.planes) ||
        surface_error_sample_surfaces(surface_error, middle, surfaces) < 2)
        return false;
    Vec3 slope = vec3_sub(surfaces[0].normal, surfaces[1].normal);
    double gap = surfaces[0].distance - surfaces[1].distance;
    for (int i = 0; i < 3; i++)
        if ((gap + vec3_dot(slope, vec3_sub(corners[i], middle))) * copysign(1, gap) < -surfaces[0].tolerance)
            return true;
    return false;
}

// A bend that is too slight to be a crease also gives a peak, so this climbs from the worst sample of the edges too.
Deviation surface_error_triangle(const SurfaceError *surface_error, const Vec3 corners[3])
{
    Vec3 middle = vec3_mix(vec3_mix(corners[0], corners[1], 0.5), corners[2], 1.0 / 3), worst_at = middle;
    Deviation deviation = deviation_of(surface_error_sample(surface_error, middle));
    float worst = deviation.relative;
    for (int i = 0; i < 3; i++) {
        Vec3 a = corners[i], b = corners[(i + 1) % 3];
        EdgeWalk walk = {
            surface_error, a, b,
            surface_error_edge(surface_error, a, b, surface_error->field.count > CROWDED_PARTS ? -1 : INFINITY)};
        if (surface_error->field.count <= CROWDED_PARTS) {
            sample_edge_at(&walk, 0.36);
            sample_edge_at(&walk, 0.64);
            deviation = deviation_max(deviation, deviation_of(surface_error_sample(surface_error, a)));
            deviation =
                deviation_max(deviation, deviation_of(surface_error_sample(surface_error, vec3_mix(a, middle, 0.55))));
        }
        deviation = deviation_max(deviation, walk.worst.deviation);
        if (walk.worst.deviation.relative > worst) {
            worst = walk.worst.deviation.relative;
            worst_at = vec3_mix(a, b, walk.worst.at);
        }
    }
    if (worst > CLIMB_THRESHOLD && surface_error->field.count <= CROWDED_PARTS)
        deviation = deviation_max(deviation, climb(surface_error, corners, worst_at));
    for (int i = may_cross_a_crease(surface_error, corners, middle) ? 0 : 3; i < 3; i++)
        deviation =
            deviation_max(deviation, climb(surface_error, corners, vec3_mix(corners[i], corners[(i + 1) % 3], 0.5)));
    return deviation;
}
