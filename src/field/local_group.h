// One group's parts within an extent, and bounds on the field that they make.
#pragma once

#include "field/extent.h"
#include "field/shape/shape.h"

typedef struct {
    uint32_t part;
    double shares[2]; // as in Part, plus those of any parts that were dropped
} LocalPart;

// A part's distance is convex, so over the extent it lies above its tangent plane at the centre.
typedef struct {
    CapsuleSample at_center; // a slab has no h
    double tilt;             // how far that plane rises and falls
    double above;            // how far the distance can be above it
    double least;
    int only_end; // 0 or 1 when that end's sphere is the nearest all through the extent; otherwise -1
} PartSample;

typedef struct {
    const Shape *shape;
    const ShapeGroup *group;
    const Extent *extent;
    LocalPart *parts;
    PartSample *samples; // one for each
    uint32_t count;
} LocalGroup;

// Keeps the parts that may be the nearest, or within the blend distance, somewhere in the extent.
void local_group_gather(LocalGroup *local, const LocalPart *parts, uint32_t count);

// The spheres at one node that have one radius, and how much of their weight is subtracted.
typedef struct {
    double radius, share;
    uint32_t node;
    bool carried; // a part that is kept will subtract it
} JointSlot;

enum { JOINT_SLOTS_EACH = 8 };

// Drops the parts whose weights cancel against their joints'. `joints` is room for JOINT_SLOTS_EACH for each part.
void local_group_cancel(LocalGroup *local, JointSlot *joints);

// The group must have at least one part.
LinearBounds local_group_bounds(const LocalGroup *local);
