// How two capsules meet. docs/contacts.md explains the method.
#pragma once

#include "geom/capsule.h"

// A pair has the first of these that fits.
typedef enum {
    CONTACT_OVERLAP, // the axes share a stretch
    CONTACT_CROSS,   // the axes come within the tolerance of each other
    CONTACT_COLLIDE, // the capsules cut into each other
    CONTACT_NEAR,    // the gap is less than the clearance
    CONTACT_NONE,
} ContactKind;

enum { CONTACT_KINDS = CONTACT_NONE };

// Distances in scene units, 0 or more. With a tolerance of 0, overlaps and crossings are exact for the doubles given.
typedef struct {
    double tolerance, clearance;
} PairRules;

// With CONTACT_NONE the other fields mean nothing.
typedef struct {
    ContactKind kind;
    Vec3 points[2]; // an overlap's ends, the crossing twice, or the closest point of each axis
    double gap;     // between the surfaces at the closest points; negative where they cut into each other
    double radii[2];
    double to_ends[2][2]; // for each axis, from its closest point to a and to b; 0 only at that very end
    double slack;         // lengths that differ by less than this may differ only because the input was rounded
} Pair;

// The answer does not depend on the order of the capsules or of their ends.
Pair pair_examine(const Capsule *p, const Capsule *q, PairRules rules);

// "overlap", "cross", "collide", "near" or "none".
const char *contact_kind_name(ContactKind kind);
