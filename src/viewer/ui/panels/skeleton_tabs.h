// What the Checks section says of the skeleton as a graph: its loose pieces, and its lengths.
#pragma once

#include "viewer/analysis/skeleton_stats.h"
#include "viewer/commands/tracing_tools.h"

// `reveal` scrolls to the gap being visited. Returns the command that was clicked, or ACTION_NONE.
Action pieces_tab_show(GapTour *tour, SkeletonStats *stats, Editor *editor, bool reveal);
void lengths_tab_show(SkeletonStats *stats, Editor *editor);
