// Shortens the list of parts that count around one span of a ray, without changing the blend's sum there.
//
// Seen from beyond its end, a capsule is just that end's sphere. Its weight then cancels against the blend's node
// term, so it can be dropped if its shares move to other parts at its nodes. That removes most of a
// polyline, and most of the limbs that grow from one thick node.
#pragma once

#include "field/shape/shape.h"
#include "geom/capsule_ray.h"

typedef struct {
    uint32_t index;
    const Part *part;
    SeenCapsule seen;
    double entry, exit; // where the ray is in the part's reach
    double shares[2];
} PatchPart;

// The points within `radius` of the ray, between two distances along it.
typedef struct {
    double from, to, radius;
} Tube;

// Sets the shares, moves the parts that remain to the front, and returns how many they are.
size_t patch_prune(PatchPart *parts, size_t count, Tube tube, double blend);
