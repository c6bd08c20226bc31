// The selection's position, radius and colour, and for a tracing its type and place in the tree.
#pragma once

#include "viewer/analysis/skeleton_stats.h"
#include "viewer/commands/properties.h"
#include "viewer/ui/panels/sliders.h"

typedef struct {
    double label_width;
    bool starts_open;
    bool shows_type, shows_path_to_root; // even for nodes that have no type
    bool is_page; // of a phone's sheet: it has no heading, and starts with the colours and the commands
} SelectionOptions;

// `summary` is its cache.
void selection_section_show(SelectionSummary *summary, Editor *editor, Sliders *sliders, SkeletonStats *stats,
                            SelectionOptions options);
