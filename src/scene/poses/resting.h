// Loose pieces that rest on another, such as eyes, cuts and paint, and so travel with it.
//
// A piece rests on the solid segment, face or lone node that it lies deepest in, of those thicker than itself. So a
// belly that also touches a thigh stays with the trunk, and a head does not follow its eye. Cuts and paint may be of
// any size. Hidden groups count as if they were shown.
//
// In a rig, a piece with no such carrier may be gripped, as a hammer is by its handle: some of it lies in a thicker
// segment, of a piece that is thicker overall.
#pragma once

#include "geom/capsule.h"
#include "scene/poses/rig_state.h"

enum { RESTING_MAX_NODES = 200 }; // of a piece with anything solid in it

#define RESTING_HOVER 0.25 // the gap across which a piece still rests on something, as a fraction of its radius

// The sphere of a loose capsule that lies deepest in a carrier, and the gap between the two, which is negative inside.
typedef struct {
    double gap;
    Vec3 center;
} RestingPoint;

RestingPoint resting_on_capsule(const Capsule *loose, const Capsule *carrier);
RestingPoint resting_on_face(const Capsule *loose, const Vec3 corners[3], const double radii[3]);

// For rig_build: finds each piece's carrier, and puts the pieces in order. False when out of memory.
bool resting_find_carriers(Rig *rig, const Scene *scene);
