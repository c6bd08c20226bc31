// Where a ray meets the surface under the nodes that are being moved over it.
#pragma once

#include "edit/session/edit_session.h"
#include "field/field.h"
#include "field/trace/trace.h"

typedef struct {
    bool hit, on_face;
    Vec3 point;
    double radius;  // of the swept sphere there
    uint32_t color; // of the surface there, as 0xRRGGBB in sRGB
    Finish finish;
    bool on_limb; // a solid segment or lone node
    Vec3 middle;  // on a limb, the centre of the swept sphere
} SurfaceHit;

// Traces the surface that the scene would have without the nodes in `moving` and their members, in time proportional
// to the parts near the ray. It misses when out of memory.
SurfaceHit surface_hit_under(const EditSession *session, const IndexSet *moving, Ray ray);

// How the scene would look at a node, without the nodes in `without` and their members. False if nothing solid is near
// its sphere, or when out of memory.
bool surface_near_node(const EditSession *session, const IndexSet *without, uint32_t node, Surface *surface);
