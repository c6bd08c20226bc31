#include "field/smooth_surfaces.h"

#include "base/allocate.h"
#include "field/blend.h"

static Cone cone_of(const Capsule *capsule)
{
    double length = vec3_distance(capsule->a, capsule->b), taper = capsule->rb - capsule->ra;
    if (length <= fabs(taper) * (1 + 1e-12))
        return (Cone){taper > 0 ? capsule->b : capsule->a, .radius = max_of(capsule->ra, capsule->rb), .cosine = 1};
    double sine = taper / length, cosine = sqrt(1 - sine * sine);
    return (Cone){capsule->a,    vec3_scale(vec3_sub(capsule->b, capsule->a), 1 / length),
                  length,        capsule->ra,
                  sine,          cosine,
                  sine / cosine, NULL};
}

Cone *cones_create(const Shape *shape)
{
    Cone *cones = allocate_resized(NULL, shape->part_slots, sizeof *cones);
    for (uint32_t part = 0; cones && part < shape->part_slots; part++) {
        const Slab *slab = shape_slab(shape, &shape->parts[part]);
        cones[part] = slab ? (Cone){.radius = slab_thickest(slab), .slab = slab} : cone_of(&shape->parts[part].capsule);
    }
    return cones;
}

// The swept sphere that is nearest to a point.
typedef struct {
    Vec3 offset;          // of the point from its centre
    double reach, radius; // the offset's length, and the sphere's radius
    uint32_t part;
    bool is_flat;
} Nearest;

static Nearest nearest_of_slab(const Slab *slab, uint32_t part, Vec3 p)
{
    SlabSample sample = slab_sample(p, slab);
    double reach = max_of(sample.distance + sample.radius, 1e-30); // A flat has a normal even in the triangle's plane.
    return (Nearest){vec3_scale(sample.normal, reach), reach, sample.radius, part, sample.side < 0};
}

static inline Nearest nearest_of(const Cone *cones, uint32_t part, Vec3 p)
{
    const Cone *cone = &cones[part];
    if (cone->slab)
        return nearest_of_slab(cone->slab, part, p);
    Vec3 from_start = vec3_sub(p, cone->start);
    double along = vec3_dot(from_start, cone->axis);
    if (cone->sine != 0)
        along += cone->tangent * vec3_length(vec3_step(from_start, cone->axis, -along));
    along = clamp(along, 0, cone->length);
    Vec3 offset = vec3_step(from_start, cone->axis, -along);
    return (Nearest){offset, vec3_length(offset), cone->radius + along * cone->sine, part, false};
}

static inline SmoothSurface surface_of(Nearest nearest, SmoothSurfaceKind kind)
{
    return (SmoothSurface){nearest.reach - nearest.radius,
                           vec3_scale(nearest.offset, 1 / max_of(nearest.reach, 1e-30)),
                           max_of(nearest.reach, nearest.radius),
                           nearest.part,
                           (uint8_t)kind,
                           nearest.is_flat};
}

SmoothSurface cone_surface_at(const Cone *cones, uint32_t part, Vec3 p)
{
    return surface_of(nearest_of(cones, part, p), SURFACE_SOLID);
}

// Some of a field's parts, all of one group.
typedef struct {
    const Shape *shape;
    const Cone *cones;
    const LocalPart *first, *end;
} Run;

// The surfaces with the least values so far, in ascending order. To find the greatest, negate them.
typedef struct {
    SmoothSurface surfaces[MOST_SMOOTH_SURFACES];
    int count, most;
} Ranking;

static bool face_alike(const SmoothSurface *a, const SmoothSurface *b)
{
    double dot = vec3_dot(a->gradient, b->gradient);
    return dot >= 0 && dot * dot >= CREASE_COSINE * CREASE_COSINE * vec3_dot(a->gradient, a->gradient) *
                                        vec3_dot(b->gradient, b->gradient);
}

static inline void rank(Ranking *ranking, SmoothSurface surface)
{
    SmoothSurface *surfaces = ranking->surfaces;
    if (ranking->count > 0 && ranking->count == ranking->most && surface.value >= surfaces[ranking->count - 1].value)
        return;
    int at = ranking->count < ranking->most ? ranking->count : ranking->most - 1;
    for (int i = 0; i < ranking->count && ranking->most > 1; i++) {
        if (!face_alike(&surfaces[i], &surface))
            continue;
        if (surfaces[i].value <= surface.value)
            return;
        at = i;
        break;
    }
    ranking->count += at == ranking->count;
    for (; at > 0 && surfaces[at - 1].value > surface.value; at--)
        surfaces[at] = surfaces[at - 1];
    surfaces[at] = surface;
}

static void negate(Ranking *ranking)
{
    for (SmoothSurface *surface = ranking->surfaces; surface < ranking->surfaces + ranking->count; surface++) {
        surface->value = -surface->value;
        surface->gradient = vec3_scale(surface->gradient, -1);
    }
}

// Returns what slab_term has besides the slab's own weight, and adds its share of the gradient.
static double add_sides_and_corners(const Slab *slab, Vec3 p, double k, Vec3 *gradient)
{
    double sum = 0;
    for (int i = 0; i < 3; i++) {
        Capsule side = slab_side(slab, i);
        CapsuleSample along = capsule_sample(p, &side), corner = capsule_end_sample(p, &side, 0);
        double of_side = blend_closeness(along.distance, k), of_corner = blend_closeness(corner.distance, k);
        sum += blend_cubic(of_corner) - blend_cubic(of_side);
        *gradient =
            vec3_step(vec3_step(*gradient, corner.normal, blend_slope(of_corner)), along.normal, -blend_slope(of_side));
    }
    return sum;
}

// Weighs each part's gradient and radius as the blend weighs its distance.
static SmoothSurface blended_surface(Run run, Vec3 p, double k, SmoothSurfaceKind kind)
{
    Nearest best = {.reach = INFINITY};
    Vec3 gradient = {0, 0, 0};
    double sum = 0, weights = 0, radius = 0, greatest = 0, per_k = 1 / k;
    for (const LocalPart *part = run.first; part < run.end; part++) {
        Nearest nearest = nearest_of(run.cones, part->part, p);
        double closeness = 1 - (nearest.reach - nearest.radius) * per_k, weight = blend_cubic(closeness);
        if (nearest.reach - nearest.radius < best.reach - best.radius)
            best = nearest;
        if (closeness <= 0)
            continue;
        sum += weight;
        weights += weight;
        greatest = max_of(greatest, weight);
        radius += weight * max_of(nearest.reach, nearest.radius);
        gradient = vec3_step(gradient, nearest.offset, blend_slope(closeness) / max_of(nearest.reach, 1e-30));
        if (run.cones[part->part].slab) {
            sum += add_sides_and_corners(run.cones[part->part].slab, p, k, &gradient);
            continue;
        }
        const Capsule *capsule = &run.shape->parts[part->part].capsule;
        for (int end = 0; end < 2; end++) {
            Vec3 offset = vec3_sub(p, end ? capsule->b : capsule->a);
            double limit = k + (end ? capsule->rb : capsule->ra), reach_sq = vec3_dot(offset, offset);
            if (part->shares[end] == 0 || reach_sq >= limit * limit)
                continue;
            double reach = sqrt(reach_sq);
            closeness = (limit - reach) * per_k;
            sum -= part->shares[end] * blend_cubic(closeness);
            gradient = vec3_step(gradient, offset, -part->shares[end] * blend_slope(closeness) / max_of(reach, 1e-30));
        }
    }
    if (sum <= greatest * (1 + 1e-9))
        return surface_of(best, kind);
    double closeness = cbrt(sum);
    return (SmoothSurface){k * (1 - closeness), vec3_scale(gradient, 1 / blend_slope(closeness)),
                           radius / weights,    best.part,
                           (uint8_t)kind,       false};
}

static inline Nearest nearest_in(Run run, Vec3 p)
{
    Nearest best = nearest_of(run.cones, run.first->part, p);
    for (const LocalPart *part = run.first + 1; part < run.end; part++) {
        Nearest nearest = nearest_of(run.cones, part->part, p);
        if (nearest.reach - nearest.radius < best.reach - best.radius)
            best = nearest;
    }
    return best;
}

static inline void rank_group(Ranking *ranking, Run run, Vec3 p)
{
    const double least_blend = 1e-4; // of the radius; a narrower fillet is a crease
    const ShapeGroup *group = shape_group_of(run.shape, run.first->part);
    SmoothSurfaceKind kind = group->cut ? SURFACE_CUT : SURFACE_SOLID;
    if (run.end > run.first + 1 && group->blend > least_blend * run.cones[run.first->part].radius) {
        rank(ranking, blended_surface(run, p, group->blend, kind));
    } else if (ranking->most > 1) {
        for (const LocalPart *part = run.first; part < run.end; part++)
            rank(ranking, surface_of(nearest_of(run.cones, part->part, p), kind));
    } else {
        ranking->surfaces[ranking->count++] = surface_of(nearest_in(run, p), kind);
    }
}

static SmoothSurface soft_surface(const SmoothSurface *a, const SmoothSurface *b, double soft)
{
    double share = smooth_share(a->value, b->value, soft);
    const SmoothSurface *most = share > 0.5 ? b : a;
    return (SmoothSurface){smooth_min(a->value, b->value, soft),
                           vec3_mix(a->gradient, b->gradient, share),
                           mix(a->radius, b->radius, share),
                           most->source,
                           most->kind,
                           most->is_flat && (share == 0 || share == 1)};
}

// A union takes the least value and a cut the greatest, so the other surfaces are ordered by their gap from that one.
// A crease in either group continues into a soft blend between them.
static void merge(Ranking *before, Ranking *own, double soft)
{
    Ranking *sides[2] = {before, own};
    int winner = own->surfaces[0].value < before->surfaces[0].value,
        next[2] = {soft > 0 || !winner, soft > 0 || winner};
    Ranking both = {{sides[winner]->surfaces[0]}, 1, before->most};
    if (soft > 0) {
        both.surfaces[0] = soft_surface(before->surfaces, own->surfaces, soft);
        for (int i = 1; i < before->count; i++)
            before->surfaces[i] = soft_surface(&before->surfaces[i], own->surfaces, soft);
        for (int i = 1; i < own->count; i++)
            own->surfaces[i] = soft_surface(before->surfaces, &own->surfaces[i], soft);
    }
    while (both.count < both.most && next[0] + next[1] < before->count + own->count) {
        double gaps[2] = {INFINITY, INFINITY};
        for (int side = 0; side < 2; side++)
            if (next[side] < sides[side]->count)
                gaps[side] = fabs(sides[side]->surfaces[next[side]].value - both.surfaces[0].value);
        int side = next[0] == before->count || gaps[1] < gaps[0];
        const SmoothSurface *surface = &sides[side]->surfaces[next[side]++];
        if (!face_alike(surface, both.surfaces) && !face_alike(surface, &both.surfaces[both.count - 1]))
            both.surfaces[both.count++] = *surface;
    }
    *before = both;
}

static inline void meet(Ranking *before, Ranking *own, bool cut, double soft)
{
    if (cut)
        negate(before);
    if (before->most > 1)
        merge(before, own, soft);
    else if (soft > 0)
        before->surfaces[0] = soft_surface(before->surfaces, own->surfaces, soft);
    else
        rank(before, own->surfaces[0]);
    if (cut)
        negate(before);
}

static inline void rank_field(Ranking *ranking, const LocalField *field, const Cone *cones, Vec3 p)
{
    const Shape *shape = field->shape;
    for (uint32_t first = 0, end; first < field->count; first = end) {
        end = local_field_group_end(field, first);
        const ShapeGroup *group = shape_group_of(shape, field->parts[first].part);
        Run run = {shape, cones, field->parts + first, field->parts + end};
        if (ranking->count == 0) {
            if (!group->cut)
                rank_group(ranking, run, p);
            continue;
        }
        Ranking own;
        own.surfaces[0] = (SmoothSurface){.value = INFINITY};
        own.count = 0;
        own.most = ranking->most;
        rank_group(&own, run, p);
        meet(ranking, &own, group->cut, group->soft);
    }
    for (uint32_t i = 0; field->planes >> i && ranking->count > 0; i++) {
        if (!(field->planes >> i & 1))
            continue;
        SmoothSurface beyond = {-plane_distance(shape->planes[i], p),
                                vec3_scale(shape->planes[i].normal, -1),
                                ranking->surfaces[0].radius,
                                i,
                                SURFACE_PLANE,
                                true};
        meet(ranking, &(Ranking){{beyond}, 1, ranking->most}, true, 0);
    }
}

SmoothSurface smooth_surface_at(const LocalField *field, const Cone *cones, Vec3 p)
{
    const Shape *shape = field->shape;
    if (shape->group_count == 1 && shape->groups[0].blend == 0 && field->count > 0 && field->planes == 0) {
        Run run = {shape, cones, field->parts, field->parts + field->count};
        return surface_of(nearest_in(run, p), SURFACE_SOLID);
    }
    Ranking ranking;
    ranking.surfaces[0] = (SmoothSurface){.value = INFINITY};
    ranking.count = 0;
    ranking.most = 1;
    rank_field(&ranking, field, cones, p);
    return ranking.surfaces[0];
}

int smooth_surfaces_at(const LocalField *field, const Cone *cones, Vec3 p, SmoothSurface surfaces[MOST_SMOOTH_SURFACES])
{
    Ranking ranking = {.most = MOST_SMOOTH_SURFACES};
    rank_field(&ranking, field, cones, p);
    for (int i = 0; i < ranking.count; i++)
        surfaces[i] = ranking.surfaces[i];
    return ranking.count;
}
