// One round of noding: gives segments that cross, touch or overlap a node in common wherever they meet.
#pragma once

#include "contact/contacts.h"
#include "edit/repair/rewire/rewire.h"
#include "edit/repair/rewire/weld.h"

typedef struct {
    double tolerance;
    double growth;         // 1, or more to widen the reach that the tolerance and rounding give
    const NodeTree *nodes; // crossings snap to these; may be NULL
} NodingRules;

// Works within the open step. Every contact must be a crossing or an overlap. A segment may bend by about the tolerance
// to pass through a node, and that can make new contacts. Joins may be refused and nodes moved, as drift.h says.
void noding_join(Repair *repair, const ContactList *contacts, NodingRules rules);
