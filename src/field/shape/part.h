// One part's geometry, whether it is a capsule or a slab.
#pragma once

#include "field/blend.h"
#include "field/shape/shape.h"
#include "geom/slab_ray.h"

static inline Box part_box(const Shape *shape, const Part *part)
{
    return part->kind == PART_SLAB ? slab_box(shape_slab(shape, part)) : capsule_box(&part->capsule);
}

// In scene units, negative inside. It is convex.
static inline double part_distance(const Shape *shape, const Part *part, Vec3 p)
{
    return part->kind == PART_SLAB ? slab_distance(p, shape_slab(shape, part)) : capsule_distance(p, &part->capsule);
}

typedef struct {
    double distance;
    Vec3 normal;   // the distance's gradient
    double radius; // of the nearest swept sphere
} PartPoint;

static inline PartPoint part_sample(const Shape *shape, const Part *part, Vec3 p)
{
    if (part->kind == PART_SLAB) {
        SlabSample sample = slab_sample(p, shape_slab(shape, part));
        return (PartPoint){sample.distance, sample.normal, sample.radius};
    }
    CapsuleSample sample = capsule_sample(p, &part->capsule);
    return (PartPoint){sample.distance, sample.normal, mix(part->capsule.ra, part->capsule.rb, sample.h)};
}

// Its term of the blend's sum, given its distance from p. A slab has no use for the shares.
static inline double part_term(const Shape *shape, const Part *part, const double shares[2], Vec3 p, double distance,
                               double k)
{
    return part->kind == PART_SLAB ? slab_term(p, shape_slab(shape, part), distance, k)
                                   : blend_term(p, &part->capsule, shares, distance, k);
}

// Its greatest radius.
static inline double part_thickest(const Shape *shape, const Part *part)
{
    return part->kind == PART_SLAB ? slab_thickest(shape_slab(shape, part))
                                   : max_of(part->capsule.ra, part->capsule.rb);
}

// A stretch of a line. It is empty unless from < to.
typedef struct {
    double from, to;
} Interval;

// Where a ray's line is within a margin of the part, which may be behind the ray's origin.
static inline Interval part_span(const Shape *shape, const Part *part, Ray ray, double margin)
{
    const Slab *slab = shape_slab(shape, part);
    SeenCapsule seen = capsule_seen(&part->capsule, ray);
    if (!seen_capsule_may_be_within(&seen, margin))
        return (Interval){INFINITY, -INFINITY};
    seen.radius += margin;
    double entry = slab ? slab_entry(slab, ray, margin) : seen_capsule_entry(&seen);
    if (entry == INFINITY)
        return (Interval){INFINITY, -INFINITY};
    return (Interval){entry, slab ? slab_exit(slab, ray, margin) : seen_capsule_exit(&seen)};
}
