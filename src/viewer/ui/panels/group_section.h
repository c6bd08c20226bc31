// The list of groups, and the settings of the active one.
#pragma once

#include "viewer/ui/panels/sliders.h"

// Starts zeroed.
typedef struct {
    uint32_t count_seen;
    bool settings_open;              // they unfold when a group is clicked or made
    int revealed_row, reveal_frames; // the row that the list last scrolled to, or is scrolling to
} GroupSection;

// With `opens_itself`, it unfolds when the scene gains a group.
void group_section_show(GroupSection *section, Editor *editor, Sliders *sliders, bool opens_itself);
