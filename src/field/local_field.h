// The field within a small region, as the few parts that shape the surface there.
//
// The mesher, the GPU's cells and rays through cuts all subdivide space, narrow the list of parts to each half, and
// drop the halves that the surface cannot enter. Their cost is then proportional to the surface.
#pragma once

#include "field/local_group.h"

// In its extent it has the true field's sign, and its value near the surface.
typedef struct {
    const Shape *shape;
    LocalPart *parts; // group after group; the memory is the caller's
    uint32_t count;
    uint32_t planes; // a bit for each of the shape's that may count

    // Whether narrowing drops the parts whose terms cancel. Beyond its end a capsule is that end's sphere, whose weight
    // the joint subtracts, so most of a polyline can be dropped. That changes the rounding of the sum.
    bool cancels;

    // Set by narrowing.
    LinearBounds bounds;
    bool is_sharp; // the surface is that of the parts themselves, with no blend, cut or plane
} LocalField;

// Makes a field from any parts that include all in reach of the region of interest. It sorts them, keeping the order of
// their indices within each group, and drops paint, and the sides of faces that do not blend.
LocalField local_field_of(const Shape *shape, LocalPart *parts, uint32_t count, bool cancels);

static inline LocalPart local_part_of(const Shape *shape, uint32_t part)
{
    return (LocalPart){part, {shape->parts[part].shares[0], shape->parts[part].shares[1]}};
}

// Where the run of one group's parts that starts at `first` ends.
uint32_t local_field_group_end(const LocalField *field, uint32_t first);

// The field in an extent that lies within that of `whole`. `room` must hold as many parts as `whole` has, and not be
// its own. False when out of memory.
bool local_field_narrow(const LocalField *whole, const Extent *extent, LocalPart *room, LocalField *narrowed);

static inline bool local_field_may_cross(const LocalField *field)
{
    return field->bounds.least < 0 && field->bounds.most >= 0;
}

double local_field_at(const LocalField *field, Vec3 p);
