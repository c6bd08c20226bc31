// Joins segments or somata by a new segment between their closest points. Nothing moves, and no radius changes.
#pragma once

#include "contact/contact.h"
#include "edit/repair/rewire/rewire.h"

typedef struct {
    // A closest point within this distance of a node, or within this share of the radius there, gets no new node.
    double tolerance, radius_share;
    // The new segment joins the thicker side's group, where it adds nothing to the surface if it has no length.
    bool in_thicker_group;
} BridgeRules;

// Works within the open step. Each new segment leads from its contact's first side to the second.
void bridge_contacts(Repair *repair, const Contact *contacts, size_t count, BridgeRules rules);

// Bridges the narrowest of the contacts at each joint that they would make, of those that are wider than `rounding` and
// up to `reach`. It reorders the list, and returns the number of new segments.
size_t bridge_near_misses(Repair *repair, ContactList *contacts, double reach, double rounding);
