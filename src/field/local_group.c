#include "field/local_group.h"

#include "field/shape/part.h"

static const double NO_SHARE = 1e-9;   // the rounding error of shares that cancel
static const double SUM_SLACK = 1e-12; // the rounding error of the sum

// The distance is no more than that to the swept sphere that is nearest at the centre, and |v + e| is no more than
// |v| + e·v / |v| + |e|² / (2 |v|).
static PartSample sample_of(CapsuleSample at_center, double sphere_radius, const Extent *extent, double radius)
{
    double tilt = extent_tilt(extent, at_center.normal), from_axis = at_center.distance + sphere_radius;
    double above = from_axis > 0.25 * radius ? radius * radius / (2 * from_axis) : 2 * radius;
    return (PartSample){at_center, tilt, above, at_center.distance - tilt, -1};
}

static PartSample sample_capsule(const Capsule *capsule, const Extent *extent, double radius)
{
    CapsuleSample at_center = capsule_sample(extent->center, capsule);
    return sample_of(at_center, mix(capsule->ra, capsule->rb, at_center.h), extent, radius);
}

static PartSample sample_end(const Capsule *capsule, int end, const Extent *extent, double radius)
{
    CapsuleSample at_center = capsule_end_sample(extent->center, capsule, end);
    return sample_of(at_center, mix(capsule->ra, capsule->rb, at_center.h), extent, radius);
}

// Where the whole extent is over the flats, the distance is the greater of two linear functions, however thin the slab.
static PartSample sample_slab(const Slab *slab, const Extent *extent, double radius)
{
    SlabSample at_center = slab_sample(extent->center, slab);
    PartSample sample =
        sample_of((CapsuleSample){at_center.distance, 0, at_center.normal}, at_center.radius, extent, radius);
    if (at_center.side >= 0)
        return sample;
    double rise = extent_tilt(extent, slab->normal);
    Vec3 duals[3] = {vec3_add(slab->duals[0], slab->duals[1]), slab->duals[0], slab->duals[1]}; // up to their signs
    for (int i = 0; i < 3; i++)
        if (extent_tilt(extent, duals[i]) + fabs(vec3_dot(duals[i], slab->slope)) * rise / slab->cosine >
            at_center.weights[i])
            return sample;
    double height = fabs(vec3_dot(vec3_sub(extent->center, slab->corners[0]), slab->normal));
    sample.above = min_of(sample.above, 2 * slab->cosine * max_of(rise - height, 0));
    return sample;
}

static double most_of(const PartSample *sample, double radius)
{
    return sample->at_center.distance + min_of(radius, sample->tilt + sample->above);
}

static void keep(LocalGroup *local, uint32_t index, uint32_t *kept)
{
    local->parts[*kept] = local->parts[index];
    local->samples[(*kept)++] = local->samples[index];
}

void local_group_gather(LocalGroup *local, const LocalPart *parts, uint32_t count)
{
    const Extent *extent = local->extent;
    Vec3 half = vec3_max(extent->half, vec3_scale(extent->half, -1));
    Box near = box_grow((Box){vec3_sub(extent->center, half), vec3_add(extent->center, half)}, local->group->reach);
    double radius = vec3_length(half), k = local->group->blend, nearest = INFINITY;
    local->count = 0;
    for (const LocalPart *part = parts; part < parts + count; part++) {
        const Part *held = &local->shape->parts[part->part];
        if (!box_overlaps(part_box(local->shape, held), near))
            continue;
        PartSample sample = held->kind == PART_SLAB ? sample_slab(shape_slab(local->shape, held), extent, radius)
                                                    : sample_capsule(&held->capsule, extent, radius);
        if (sample.least >= local->group->reach)
            continue;
        nearest = min_of(nearest, most_of(&sample, radius));
        local->parts[local->count] = *part;
        local->samples[local->count++] = sample;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < local->count; i++)
        if (local->samples[i].least <= nearest || (k > 0 && local->samples[i].least < k))
            keep(local, i, &kept);
    local->count = kept;
}

// End a's sphere is the nearest at p when (p - a)·(b - a) + |p - a| (rb - ra) <= 0.
static int find_only_end(const Part *part, const PartSample *sample, const Extent *extent)
{
    const Capsule *capsule = &part->capsule;
    if (part->kind == PART_SLAB || (sample->at_center.h > 0 && sample->at_center.h < 1))
        return -1;
    int end = sample->at_center.h > 0;
    Vec3 axis = vec3_scale(vec3_sub(capsule->b, capsule->a), end ? -1 : 1);
    double taper = (capsule->rb - capsule->ra) * (end ? -1 : 1), length_sq = vec3_dot(axis, axis);
    if (length_sq <= taper * taper) // Break ties by node, or a whole loop of equal spheres would be dropped.
        return taper == 0 ? part->nodes[1] < part->nodes[0] : end;
    Vec3 slope = vec3_step(axis, sample->at_center.normal, taper);
    double at_center = vec3_dot(vec3_sub(extent->center, end ? capsule->b : capsule->a), slope);
    return at_center + extent_tilt(extent, slope) + max_of(taper, 0) * sample->above <= 0 ? end : -1;
}

typedef struct {
    JointSlot *slots;
    uint32_t mask;
} JointTable;

static JointSlot *joint_of(JointTable table, const Part *part, int end)
{
    uint32_t node = part->nodes[end];
    double radius = end ? part->capsule.rb : part->capsule.ra;
    for (uint32_t place = node * 2654435761U >> 7;; place++) {
        JointSlot *slot = &table.slots[place & table.mask];
        if (slot->node == NO_INDEX)
            *slot = (JointSlot){.radius = radius, .node = node};
        if (slot->node == node && slot->radius == radius)
            return slot;
    }
}

// Whether a part that acts as a sphere must be kept, because no other part would subtract one of its joints.
static bool must_carry(const LocalGroup *local, JointTable table, const Part *part)
{
    for (int end = 0; end < 2; end++) {
        const JointSlot *joint = joint_of(table, part, end);
        if (joint->carried || fabs(joint->share) < NO_SHARE)
            continue;
        CapsuleSample node = capsule_end_sample(local->extent->center, &part->capsule, end);
        if (joint->share < 0 || node.distance - extent_tilt(local->extent, node.normal) < local->group->blend)
            return true;
    }
    return false;
}

void local_group_cancel(LocalGroup *local, JointSlot *joints)
{
    const Part *parts = local->shape->parts;
    bool any = false;
    for (uint32_t i = 0; local->count > 1 && local->group->blend > 0 && i < local->count; i++) {
        local->samples[i].only_end = find_only_end(&parts[local->parts[i].part], &local->samples[i], local->extent);
        any = any || local->samples[i].only_end >= 0;
    }
    if (!any)
        return;
    JointTable table = {joints, 7};
    while (2 * table.mask + 2 <= JOINT_SLOTS_EACH * local->count)
        table.mask = 2 * table.mask + 1;
    for (uint32_t i = 0; i <= table.mask; i++)
        joints[i].node = NO_INDEX;
    for (uint32_t i = 0; i < local->count; i++) {
        for (int end = 0; end < 2 && parts[local->parts[i].part].kind != PART_SLAB; end++) {
            JointSlot *joint = joint_of(table, &parts[local->parts[i].part], end);
            joint->share += local->parts[i].shares[end] - (end == local->samples[i].only_end);
            joint->carried = joint->carried || local->samples[i].only_end < 0;
        }
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < local->count; i++) {
        const Part *part = &parts[local->parts[i].part];
        int only_end = local->samples[i].only_end;
        if (only_end >= 0 && !must_carry(local, table, part))
            continue;
        if (only_end >= 0) {
            joint_of(table, part, only_end)->share++;
            joint_of(table, part, 0)->carried = joint_of(table, part, 1)->carried = true;
        }
        keep(local, i, &kept);
    }
    local->count = kept;
    for (LocalPart *kept_part = local->parts; kept_part < local->parts + kept; kept_part++) {
        for (int end = 0; end < 2 && parts[kept_part->part].kind != PART_SLAB; end++) {
            JointSlot *joint = joint_of(table, &parts[kept_part->part], end);
            kept_part->shares[end] = fabs(joint->share) < NO_SHARE ? 0 : joint->share;
            joint->share = 0;
        }
    }
}

// The sum's slope has no useful limit, and the terms of neighbouring parts mostly cancel, so this adds up their
// gradients and bounds only what is left.
static void add_term(LinearBounds *sum, double factor, const PartSample *sample, double radius, double k)
{
    double closeness = blend_closeness(sample->at_center.distance, k), peak = blend_closeness(sample->least, k);
    if (peak == 0)
        return;
    double weight = blend_cubic(closeness), least = blend_weight(most_of(sample, radius), k), most = blend_cubic(peak);
    double slope = blend_slope(closeness) / k, change = sample->tilt / k;
    double low = weight - slope * sample->above, high = weight + blend_bend(peak) * change * change;
    high = min_of(high, max_of(most - slope * sample->tilt, weight + slope * sample->tilt));
    if (high - low < most - least) {
        sum->gradient = vec3_step(sum->gradient, sample->at_center.normal, -factor * slope);
    } else {
        low = least;
        high = most;
    }
    sum->low += factor * (factor > 0 ? low : high);
    sum->high += factor * (factor > 0 ? high : low);
    sum->least += factor * (factor > 0 ? least : most);
    sum->most += factor * (factor > 0 ? most : least);
}

// What slab_term has besides the slab's own weight. Beyond its end, a side cancels that corner.
static void add_sides_and_corners(LinearBounds *sum, const Slab *slab, const Extent *extent, double radius, double k)
{
    int corner_factors[3] = {1, 1, 1};
    for (int i = 0; i < 3; i++) {
        Part side = {.capsule = slab_side(slab, i), .kind = PART_SIDE};
        PartSample sample = sample_capsule(&side.capsule, extent, radius);
        int only_end = find_only_end(&side, &sample, extent);
        if (only_end >= 0)
            corner_factors[(i + only_end) % 3]--;
        else
            add_term(sum, -1, &sample, radius, k);
    }
    for (int i = 0; i < 3; i++) {
        if (corner_factors[i] == 0)
            continue;
        Capsule side = slab_side(slab, i);
        PartSample corner = sample_end(&side, 0, extent, radius);
        add_term(sum, corner_factors[i], &corner, radius, k);
    }
}

static LinearBounds bound_sum(const LocalGroup *local, double radius)
{
    LinearBounds sum = {.low = -SUM_SLACK, .high = SUM_SLACK, .least = -SUM_SLACK, .most = SUM_SLACK};
    double k = local->group->blend;
    for (uint32_t i = 0; i < local->count; i++) {
        const Part *part = &local->shape->parts[local->parts[i].part];
        add_term(&sum, 1, &local->samples[i], radius, k);
        if (part->kind == PART_SLAB && local->samples[i].least < k)
            add_sides_and_corners(&sum, shape_slab(local->shape, part), local->extent, radius, k);
        for (int end = 0; end < 2; end++) {
            if (local->parts[i].shares[end] == 0)
                continue;
            PartSample node = sample_end(&part->capsule, end, local->extent, radius);
            add_term(&sum, -local->parts[i].shares[end], &node, radius, k);
        }
    }
    return bounds_tightened(sum, local->extent);
}

// blend_distance is convex in the sum, so it lies above a tangent, and is furthest from that at an end of the range.
static LinearBounds bound_blend(const LocalGroup *local, double radius)
{
    double k = local->group->blend;
    LinearBounds sum = bound_sum(local, radius);
    LinearBounds blend = {.least = blend_distance(sum.most, k), .most = blend_distance(sum.least, k)};
    blend.low = blend.least;
    blend.high = blend.most;
    if (sum.least <= 0)
        return blend;
    double middle = 0.5 * (sum.least + sum.most), distance = blend_distance(middle, k);
    double slope = -k / blend_slope(1 - distance / k);
    double above = max_of(blend.most - slope * (sum.least - middle), blend.least - slope * (sum.most - middle));
    blend.gradient = vec3_scale(sum.gradient, slope);
    blend.low = distance + slope * (sum.high - middle);
    blend.high = above + slope * (sum.low - middle);
    return blend;
}

// Bounds the least distance to a part, against a plane with this gradient.
static LinearBounds bound_hard(const LocalGroup *local, Vec3 gradient, double radius)
{
    LinearBounds hard = {gradient, INFINITY, INFINITY, INFINITY, INFINITY};
    for (const PartSample *sample = local->samples; sample < local->samples + local->count; sample++) {
        double stray = extent_tilt(local->extent, vec3_sub(sample->at_center.normal, gradient));
        hard.low = min_of(hard.low, sample->at_center.distance - stray);
        hard.high = min_of(hard.high, sample->at_center.distance + stray + sample->above);
        hard.least = min_of(hard.least, sample->least);
        hard.most = min_of(hard.most, most_of(sample, radius));
    }
    return hard;
}

LinearBounds local_group_bounds(const LocalGroup *local)
{
    double radius = vec3_length(local->extent->half), k = local->group->blend;
    const PartSample *nearest = local->samples;
    double least = nearest->least;
    for (const PartSample *sample = nearest + 1; sample < local->samples + local->count; sample++) {
        nearest = sample->at_center.distance < nearest->at_center.distance ? sample : nearest;
        least = min_of(least, sample->least);
    }
    if (k == 0 || local->count == 1 || least >= k)
        return bound_hard(local, nearest->at_center.normal, radius);

    LinearBounds blend = bound_blend(local, radius);
    bool follows_blend = blend.high - blend.low < 2 * radius || nearest->at_center.distance > radius;
    LinearBounds bounds = bound_hard(local, follows_blend ? blend.gradient : nearest->at_center.normal, radius);
    double stray = extent_tilt(local->extent, vec3_sub(blend.gradient, bounds.gradient));
    // No term outweighs the nearest part's, so within the band the field is never far below that one's distance.
    double band = local->group->band, swell = blend_distance(1.0 / local->count, k + band);
    swell *= band > 0 ? cbrt(local->count) : 1;
    bounds.low = clamp(blend.low - stray, bounds.low - swell, bounds.low);
    bounds.least = clamp(blend.least, bounds.least - swell, bounds.least);
    if (bounds.most < k || blend.most < k) { // Beyond k the field is the distance, which is more than the blend's.
        bounds.high = min_of(bounds.high, blend.high + stray);
        bounds.most = min_of(bounds.most, blend.most);
    }
    return bounds_tightened(bounds, local->extent);
}
