#include "field/local_field.h"

#include "base/allocate.h"
#include "field/field.h"
#include "field/shape/part.h"

enum { FEW_PARTS = 48 }; // their samples fit on the stack

static int compare_keys(const void *a, const void *b)
{
    const LocalPart *x = a, *y = b;
    return (x->shares[0] > y->shares[0]) - (x->shares[0] < y->shares[0]);
}

// With no blend, a side adds nothing to its slab.
static uint32_t keep_what_shapes(const Shape *shape, LocalPart *parts, uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const ShapeGroup *group = shape_group_of(shape, parts[i].part);
        if (!group->paint && (shape->parts[parts[i].part].kind != PART_SIDE || group->blend > 0))
            parts[kept++] = parts[i];
    }
    return kept;
}

LocalField local_field_of(const Shape *shape, LocalPart *parts, uint32_t count, bool cancels)
{
    if (shape->has_paint || shape->has_faces)
        count = keep_what_shapes(shape, parts, count);
    if (shape->group_count > 1 && count > 1) {
        for (LocalPart *part = parts; part < parts + count; part++) // qsort has no context, so the key goes along.
            part->shares[0] = ldexp(shape->parts[part->part].group, 32) + part->part;
        qsort(parts, count, sizeof *parts, compare_keys);
        for (LocalPart *part = parts; part < parts + count; part++)
            *part = local_part_of(shape, part->part);
    }
    return (LocalField){shape,   parts,
                        count,   (1U << shape->plane_count) - 1,
                        cancels, .bounds = {.low = -INFINITY, .high = INFINITY, .least = -INFINITY, .most = INFINITY}};
}

uint32_t local_field_group_end(const LocalField *field, uint32_t first)
{
    const Part *parts = field->shape->parts;
    uint32_t end = first + 1, group = parts[field->parts[first].part].group;
    if (parts[field->parts[field->count - 1].part].group == group)
        return field->count;
    while (parts[field->parts[end].part].group == group)
        end++;
    return end;
}

static LinearBounds negated(LinearBounds bounds)
{
    return (LinearBounds){vec3_scale(bounds.gradient, -1), -bounds.high, -bounds.low, -bounds.most, -bounds.least};
}

// smooth_min rises with both of its arguments, and adding the same to both adds that to it.
static LinearBounds bound_smooth_min(LinearBounds a, LinearBounds b, double soft, const Extent *extent)
{
    if (a.least >= b.most + soft)
        return b;
    if (b.least >= a.most + soft)
        return a;
    double share = smooth_share(0.5 * (a.low + a.high), 0.5 * (b.low + b.high), soft);
    double apart = extent_tilt(extent, vec3_sub(a.gradient, b.gradient));
    double stray_a = share * apart, stray_b = (1 - share) * apart;
    LinearBounds bounds = {vec3_mix(a.gradient, b.gradient, share), smooth_min(a.low - stray_a, b.low - stray_b, soft),
                           smooth_min(a.high + stray_a, b.high + stray_b, soft), smooth_min(a.least, b.least, soft),
                           smooth_min(a.most, b.most, soft)};
    if (soft > 0) { // It lies below its tangent plane, and curves by no more than 1 / (2 soft).
        double mid_a = 0.5 * (a.low + a.high), mid_b = 0.5 * (b.low + b.high), middle = smooth_min(mid_a, mid_b, soft);
        double width = mix(a.high - mid_a, b.high - mid_b, share), change = apart + a.high - mid_a + b.high - mid_b;
        bounds.low = max_of(bounds.low, middle - width - change * change / (4 * soft));
        bounds.high = min_of(bounds.high, middle + width);
    }
    return bounds_tightened(bounds, extent);
}

static LinearBounds bound_cut(LinearBounds before, LinearBounds own, double soft, const Extent *extent)
{
    return negated(bound_smooth_min(negated(before), own, soft, extent));
}

// One group, as it is combined with those before it.
typedef struct {
    const ShapeGroup *group;
    uint32_t first, end;
    double least, most;               // of its own field
    double least_before, most_before; // of the field before it
    bool follows_cut;                 // some group before it cuts
    double lead;                      // the least by which its own field is below that
    double band;                      // as in ShapeGroup, but for this extent; negative if it does not count at all
} Stage;

// From the last group to the first, finds which of them can change the field where that is near 0, or the
// colour that a later cut or a plane lays bare.
static void find_bands(Stage *stages, uint32_t count, bool is_laid_bare)
{
    double band = 0;
    bool needed = true;
    while (count-- > 0) {
        Stage *stage = &stages[count];
        double soft = stage->group->soft;
        double beaten_from = min_of(stage->group->cut ? -stage->least_before : stage->most_before, band) + soft;
        if (!needed || stage->least >= beaten_from) {
            stage->band = -1;
            continue;
        }
        needed = stage->group->cut ||
                 (stage->least_before < min_of(stage->most, band) + soft && !(stage->lead > soft)) ||
                 (is_laid_bare && stage->follows_cut && stage->least_before < 0);
        is_laid_bare = is_laid_bare || stage->group->cut;
        stage->band = band += needed ? soft : 0;
    }
}

static void keep_what_counts(LocalField *field, const Stage *stages, uint32_t stage_count, const PartSample *samples)
{
    field->count = 0;
    field->is_sharp = field->planes == 0;
    for (const Stage *stage = stages; stage < stages + stage_count; stage++) {
        uint32_t start = field->count;
        for (uint32_t i = stage->first; stage->band >= 0 && i < stage->end; i++) {
            if (samples[i].least < max_of(stage->group->blend, stage->band)) {
                field->parts[field->count++] = field->parts[i];
            }
        }
        bool blends = stage->group->blend > 0 && field->count > start + 1;
        if (field->count > start && (blends || stage->group->cut || (start > 0 && stage->group->soft > 0)))
            field->is_sharp = false;
    }
}

static void narrow(const LocalField *whole, const Extent *extent, LocalField *field, PartSample *samples, Stage *stages,
                   JointSlot *joints)
{
    const Shape *shape = whole->shape;
    LinearBounds bounds = {.low = INFINITY, .high = INFINITY, .least = INFINITY, .most = INFINITY};
    uint32_t stage_count = 0;
    bool follows_cut = false;
    for (uint32_t first = 0, end; first < whole->count; first = end) {
        end = local_field_group_end(whole, first);
        LocalGroup local = {shape,
                            shape_group_of(shape, whole->parts[first].part),
                            extent,
                            field->parts + field->count,
                            samples + field->count,
                            0};
        local_group_gather(&local, whole->parts + first, end - first);
        if (local.count == 0)
            continue;
        if (whole->cancels)
            local_group_cancel(&local, joints);
        LinearBounds own = local_group_bounds(&local);
        double lead = bounds.low - own.high - extent_tilt(extent, vec3_sub(bounds.gradient, own.gradient));
        stages[stage_count++] = (Stage){local.group,
                                        field->count,
                                        field->count + local.count,
                                        own.least,
                                        own.most,
                                        bounds.least,
                                        bounds.most,
                                        follows_cut,
                                        lead,
                                        0};
        follows_cut = follows_cut || local.group->cut;
        field->count += local.count;
        bounds = (local.group->cut ? bound_cut : bound_smooth_min)(bounds, own, local.group->soft, extent);
    }
    for (uint32_t i = 0; i < shape->plane_count; i++) {
        double distance = plane_distance(shape->planes[i], extent->center);
        double tilt = extent_tilt(extent, shape->planes[i].normal);
        if (!(whole->planes >> i & 1) || distance + tilt < 0)
            continue;
        field->planes |= 1U << i;
        LinearBounds beyond = {shape->planes[i].normal, distance, distance, distance - tilt, distance + tilt};
        bounds = bound_cut(bounds, negated(beyond), 0, extent);
    }
    field->bounds = bounds;
    find_bands(stages, stage_count, field->planes != 0);
    keep_what_counts(field, stages, stage_count, samples);
    if (field->count == 0)
        field->bounds.least = INFINITY;
}

bool local_field_narrow(const LocalField *whole, const Extent *extent, LocalPart *room, LocalField *narrowed)
{
    *narrowed = (LocalField){.shape = whole->shape, .parts = room, .cancels = whole->cancels};
    if (whole->count <= FEW_PARTS) {
        PartSample samples[FEW_PARTS];
        Stage stages[FEW_PARTS];
        JointSlot joints[JOINT_SLOTS_EACH * FEW_PARTS];
        narrow(whole, extent, narrowed, samples, stages, joints);
        return true;
    }
    PartSample *samples = allocate_resized(NULL, whole->count, sizeof *samples);
    Stage *stages = allocate_resized(NULL, whole->shape->group_count, sizeof *stages);
    JointSlot *joints = allocate_resized(NULL, whole->cancels ? whole->count : 0, JOINT_SLOTS_EACH * sizeof *joints);
    bool ok = samples && stages && joints;
    if (ok)
        narrow(whole, extent, narrowed, samples, stages, joints);
    free(samples);
    free(stages);
    free(joints);
    return ok;
}

static double apply_planes(const LocalField *field, double value, Vec3 p)
{
    for (uint32_t i = 0; field->planes >> i; i++)
        if (field->planes >> i & 1)
            value = max_of(value, plane_distance(field->shape->planes[i], p));
    return value;
}

typedef struct {
    double hard, sum;
} BlendSum;

static void add_part(BlendSum *blend, const Shape *shape, const LocalPart *part, Vec3 p, double k)
{
    const Part *held = &shape->parts[part->part];
    double distance = part_distance(shape, held, p);
    blend->hard = min_of(blend->hard, distance);
    if (k > 0 && distance < k)
        blend->sum += part_term(shape, held, part->shares, p, distance, k);
}

double local_field_at(const LocalField *field, Vec3 p)
{
    double value = INFINITY;
    for (uint32_t i = 0; i < field->count;) {
        const ShapeGroup *group = shape_group_of(field->shape, field->parts[i].part);
        BlendSum blend = {INFINITY, 0};
        for (uint32_t end = local_field_group_end(field, i); i < end; i++)
            add_part(&blend, field->shape, &field->parts[i], p, group->blend);
        value = field_combine(value, blend_field(blend.hard, blend.sum, group->blend), group);
    }
    return apply_planes(field, value, p);
}
