// A contact between two segments, and the options of a search.
#pragma once

#include "geom/pair.h"
#include "scene/scene.h"

#define CONTACT_DEFAULT_LIMIT 1000000

typedef struct {
    ContactKind kind;
    uint32_t segments[2]; // the lower index first
    float split;          // where the two surfaces are equally near, from 0 at the first point to 1 at the second
    Vec3 points[2];       // an overlap's ends, the crossing twice, or the closest point of each axis
    double gap;           // between the surfaces; negative where they cut into each other
} Contact;

// Starts zeroed.
typedef struct {
    Contact *items; // in the order of their segments
    size_t count, capacity;
    size_t counts[CONTACT_KINDS];
    bool truncated; // there are more than the limit
} ContactList;

typedef struct {
    PairRules rules;
    size_t limit;
    Progress progress;
    bool between; // for contacts_find: only pairs from different groups
} ContactSearch;

// The one point that stands for a contact.
static inline Vec3 contact_center(const Contact *contact)
{
    return vec3_mix(contact->points[0], contact->points[1], contact->split);
}
