// The field whose zero is the surface: capsules and slabs, blended within each group; the groups, added or cut in
// order; and the planes. Paint changes only its colour. docs/mathematics.md explains it.
//
// This file evaluates it at a point, local_field.h over a region, and trace/trace.h along a ray.
#pragma once

#include "field/blend.h"
#include "field/shape/shape.h"

// The field once a group with the field `own` has been applied to those before it. Paint has no place in it.
static inline double field_combine(double before, double own, const ShapeGroup *group)
{
    return group->cut ? -smooth_min(-before, own, group->soft) : smooth_min(before, own, group->soft);
}

// The field at p in scene units: negative inside, and infinite when the shape is empty.
double field_at(const Shape *shape, Vec3 p);

typedef struct {
    Vec3 normal; // of length 1, pointing out; zero where the field has no slope
    Vec3 color;  // in linear light
    Finish finish;
} Surface;

// How the surface looks at a point on or near it. Paint that only touches the surface there covers it.
Surface field_surface(const Shape *shape, Vec3 p);

typedef enum {
    CARVING_NONE, // it is sure to stay solid
    CARVING_SOME, // a cut or a plane may reach it
    CARVING_ALL,  // it is sure to be taken away
} Carving;

// What the planes and the cuts after a group do to a solid capsule of that group.
Carving field_carving(const Shape *shape, const Capsule *capsule, uint32_t group);
// The same for a part, grown by a margin.
Carving field_part_carving(const Shape *shape, const Part *part, double margin);

// About how far a point of a group's surface is from where those would change it, up to `most`. Its sign is exact.
double field_clearance(const Shape *shape, Vec3 p, uint32_t group, double most);
