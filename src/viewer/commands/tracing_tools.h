// Navigating and repairing a tracing. Each edit is one step of undo, and tells the user what it did.
#pragma once

#include "scene/graph/gaps.h"
#include "viewer/editor.h"

// Selects a node alone, and flies to it.
void tracing_go_to_node(Editor *editor, uint32_t node);
// The same for an id as it was typed.
void tracing_go_to_id(Editor *editor, const char *typed);

// The first node that a segment leads here from, or NO_INDEX.
uint32_t tracing_parent(const Scene *scene, uint32_t node);

void tracing_retype_limb(Editor *editor);
void tracing_prune(Editor *editor, double length);

// Visits the gaps of the loose pieces one after another. Starts zeroed.
typedef struct {
    bool visiting;
    size_t place;  // in the list
    uint32_t node; // of that gap
} GapTour;

// The gap being visited, or NULL when there is none or the list has changed.
const PieceGap *gap_tour_current(const GapTour *tour, const Gaps *gaps);

// Both fly to a gap. Stepping goes round, and needs at least one gap.
void gap_tour_visit(GapTour *tour, Editor *editor, const Gaps *gaps, size_t place);
void gap_tour_step(GapTour *tour, Editor *editor, const Gaps *gaps, bool forward);

// Joins the gap being visited.
void gap_tour_join(const GapTour *tour, Editor *editor, const Gaps *gaps);
