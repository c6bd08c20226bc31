// Joins what the contact search finds: in the whole scene, or at one place. See docs/contacts.md.
#pragma once

#include "contact/contacts.h"
#include "edit/repair/rewire.h"

typedef struct {
    double weld;  // the tolerance
    double prune; // as for edit_prune
    Progress progress;
} RepairOptions;

typedef struct {
    RewireCounts changes;
    size_t pruned; // twigs
    size_t loops;  // that were closed in a tracing; 0 in a scene with no types
} RepairReport;

// Works within the open step, and fails that if it runs out of memory, passes a limit or is cancelled. Afterwards no
// two nodes are within the tolerance, and no segments cross or overlap. Cut and hidden groups take no part.
RepairReport repair_scene(History *history, RepairOptions options);

// Joins only these contacts, within the open step. Crossings and overlaps are treated as above. Axes that do not meet
// are split at their closest points, which a new segment joins. The list must not mix those two cases.
RepairReport repair_join(History *history, const ContactList *contacts, double tolerance);

bool repair_changed_anything(const RepairReport *report);

// "Welded 1 node, made 5 splits and dropped 1 segment", or "Nothing to repair".
Message repair_summary(const RepairReport *report);

// For a report with loops.
Message repair_loop_warning(const RepairReport *report);
