#include "region.h"

#include "allocate.h"
#include "field.h"

#define HALF_DIAGONAL 0.8661 // of a unit cube, rounded up to cover rounding errors
#define SUM_SLACK 1e-9

// Bounds the blend's sum over a ball. Its slope has no useful limit, and the terms of neighbouring parts mostly cancel,
// so this adds up their gradients and bounds only what is left.
typedef struct {
    double k, radius;
    double value; // at the centre
    Vec3 gradient;
    double above, below; // how far the sum can stray from that plane
} SumBounds;

// `inner_radius` is the least radius of the surface that was sampled, which limits how its distance can curve.
static void add_term(SumBounds *sum, double factor, CapsuleSample sample, double inner_radius)
{
    double k = sum->k, radius = sum->radius, weight = blend_weight(sample.distance, k);
    double closest = 1 - (sample.distance - radius) / k, from_axis = sample.distance + inner_radius - radius;
    if (closest <= 0)
        return;
    double rise, fall;
    if (from_axis > radius / 2) {
        double closeness = max_of(0, 1 - sample.distance / k);
        sum->gradient = vec3_step(sum->gradient, sample.normal, -3 * factor * closeness * closeness / k);
        rise = 3 * radius * radius * closest / (k * k);
        fall = 1.5 * radius * radius * closest * closest / (k * from_axis);
    } else {
        rise = closest * closest * closest - weight;
        fall = weight - blend_weight(sample.distance + radius, k);
    }
    sum->value += factor * weight;
    sum->above += factor > 0 ? factor * rise : -factor * fall;
    sum->below += factor > 0 ? factor * fall : -factor * rise;
}

static void add_node_term(SumBounds *sum, Vec3 offset, double radius, uint32_t degree)
{
    CapsuleSample sample = {vec3_length(offset) - radius, 0, vec3_normalize(offset)};
    add_term(sum, -blend_share(degree), sample, radius);
}

// The blended surface is where the sum is 1.
static bool blend_may_cross(const Shape *shape, const Region *region, Vec3 center, bool touches_capsule)
{
    SumBounds sum = {.k = shape->blend, .radius = HALF_DIAGONAL * region->side};
    for (uint32_t i = 0; i < region->count; i++) {
        const Part *part = &shape->parts[region->parts[i]];
        const Capsule *capsule = &part->capsule;
        add_term(&sum, 1, capsule_sample(center, capsule), min_of(capsule->ra, capsule->rb));
        add_node_term(&sum, vec3_sub(center, capsule->a), capsule->ra, part->degrees[0]);
        add_node_term(&sum, vec3_sub(center, capsule->b), capsule->rb, part->degrees[1]);
    }
    double tilt = (fabs(sum.gradient.x) + fabs(sum.gradient.y) + fabs(sum.gradient.z)) * region->side / 2 + SUM_SLACK;
    bool all_inside = sum.value - tilt - sum.below > 1;
    bool all_outside = !touches_capsule && sum.value + tilt + sum.above < 1;
    return !all_inside && !all_outside;
}

// Fills the region's list from its parent's. False when the surface cannot enter it.
static bool gather_parts(const Shape *shape, const Region *parent, Region *region)
{
    Vec3 low = {region->low[0], region->low[1], region->low[2]};
    Box box = {low, vec3_step(low, (Vec3){1, 1, 1}, region->side)};
    Vec3 center = box_center(box);
    double radius = HALF_DIAGONAL * region->side, hard = INFINITY;
    for (uint32_t i = 0; i < parent->count && hard >= -radius; i++) {
        const Part *part = &shape->parts[parent->parts[i]];
        if (!box_overlaps(region_reach_of(shape, part), box))
            continue;
        double distance = capsule_distance(center, &part->capsule);
        hard = min_of(hard, distance);
        if (distance < radius + shape->blend)
            region->parts[region->count++] = parent->parts[i];
    }
    if (region->count == 0 || hard < -radius)
        return false;
    // The sum is costly to bound, and bounding it cannot pay while the region is much larger than the blend.
    return shape->blend < region->side / 4.0 || blend_may_cross(shape, region, center, hard <= radius);
}

bool region_whole(const Grid *grid, Region *whole)
{
    int32_t half = BLOCK_SIDE;
    while (half < grid->reach)
        half *= 2;
    uint32_t *parts = allocate_resized(NULL, grid->shape->part_slots, sizeof *parts);
    if (!parts)
        return false;
    *whole = (Region){{-half, -half, -half}, 2 * half, parts, grid->shape->part_slots};
    for (uint32_t i = 0; i < whole->count; i++)
        parts[i] = i;
    return true;
}

bool region_octant(const Grid *grid, const Region *parent, int octant, Region *child)
{
    *child = (Region){.side = parent->side / 2, .parts = allocate_resized(NULL, parent->count, sizeof *child->parts)};
    if (!child->parts)
        return false;
    for (int axis = 0; axis < 3; axis++)
        child->low[axis] = parent->low[axis] + (octant >> axis & 1) * child->side;
    if (!gather_parts(grid->shape, parent, child)) {
        free(child->parts);
        *child = (Region){0};
    }
    return true;
}
