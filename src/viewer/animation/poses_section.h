// The panel's list of the model, its poses and its clips, which is there once the scene has any.
#pragma once

#include "viewer/editor.h"

// Starts zeroed.
typedef struct {
    int revealed_row, reveal_frames;
} PosesSection;

void poses_section_show(PosesSection *section, Editor *editor, bool starts_open);
