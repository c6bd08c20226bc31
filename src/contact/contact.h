// A contact between two segments or lone somata, and the options of a search.
#pragma once

#include "geom/pair.h"
#include "scene/scene.h"

#define CONTACT_DEFAULT_LIMIT 1000000

// Added to a node's index, it stands for a lone soma in place of a segment's index.
#define CONTACT_SOMA 0x80000000U

typedef struct {
    ContactKind kind;
    uint32_t segments[2]; // the lower index first; either may be a soma, so read them with contact_side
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

// Chooses the pairs that a search examines, by their entries in Contact.segments. Zeroed, it is all of them.
typedef struct {
    bool (*wants)(const void *context, uint32_t a, uint32_t b); // called from several threads
    const void *context;
} PairFilter;

typedef struct {
    PairRules rules;
    size_t limit;
    Progress progress;
    bool between; // for contacts_find: only pairs from different groups
    PairFilter filter;
} ContactSearch;

// One of the two things in a contact. A lone soma is a segment of length 0 from its node to itself.
typedef struct {
    Capsule capsule;
    uint32_t nodes[2];
    uint16_t group;
} ContactSide;

static inline bool contact_side_is_soma(uint32_t entry)
{
    return entry >= CONTACT_SOMA;
}

// For an entry of Contact.segments.
ContactSide contact_side(const Scene *scene, uint32_t entry);

// The one point that stands for a contact.
static inline Vec3 contact_center(const Contact *contact)
{
    return vec3_mix(contact->points[0], contact->points[1], contact->split);
}
