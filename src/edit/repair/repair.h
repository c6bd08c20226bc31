// Joins what the contact search finds: in the whole scene, or at one place. See docs/contacts.md.
#pragma once

#include "contact/contacts.h"
#include "edit/repair/rewire/rewire.h"

typedef struct {
    double weld;  // the tolerance
    double prune; // as for edit_prune
    Progress progress;
    bool loops;        // join a tracing's branches to each other too
    bool radius_steps; // keep a tracing's radii on repeated nodes, for a format with no radii on segments
} RepairOptions;

typedef struct {
    RewireCounts changes;
    size_t linked;  // short segments that join tracings, or crowded nodes
    size_t pruned;  // twigs
    size_t loops;   // that were closed in a tracing; 0 in a scene with no types
    size_t kept;    // pairs of segments that still cross or overlap within a tracing
    size_t slivers; // very short ends that splits have left
    double longest_sliver;
    bool crowded;    // some welds would have moved nodes by more than the tolerance, and links took their place
    bool kept_apart; // the groups on either side of a cut were repaired separately, as one overlaps another
} RepairReport;

// Works within the open step, and fails that if it runs out of memory, passes a limit or is
// cancelled. Each group's unblended surface stays, to within the tolerance, but for duplicates that another covers.
// Afterwards no segments cross or overlap, except as `kept` and `kept_apart` say; if `crowded`, that holds only at the
// default tolerance. Cut, paint and hidden groups take no part.
RepairReport repair_scene(History *history, RepairOptions options);

// Whether joining a contact takes a new segment: its axes do not meet, or one side is a soma.
bool repair_needs_bridge(const Contact *contact);

// Joins only these contacts, within the open step. It may close loops in a tracing. Either all or none of them must
// need a bridge.
RepairReport repair_join(History *history, const ContactList *contacts, double tolerance);

bool repair_changed_anything(const RepairReport *report);

// "Welded 1 node, made 5 splits and dropped 1 segment", or "Nothing to repair".
Message repair_summary(const RepairReport *report);

// What else the user must know of a repair. Each is empty if there is nothing to say.
typedef enum {
    REPAIR_NOTE_LOOPS,
    REPAIR_NOTE_CROWDED,
    REPAIR_NOTE_SLIVERS,
    REPAIR_NOTE_KEPT_APART,
    REPAIR_NOTE_KEPT,
    REPAIR_NOTES
} RepairNote;
Message repair_note(const RepairReport *report, RepairNote note);
