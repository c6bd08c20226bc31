// The panel's list of the model, its poses and its clips, which is there once the scene has any.
#pragma once

#include "viewer/editor.h"

// Starts zeroed.
typedef struct {
    int revealed_row, reveal_frames;
    bool is_open, was_posed; // It opens when a pose comes to show, and folds again for the model.
} PosesSection;

void poses_section_show(PosesSection *section, Editor *editor, bool opens_itself);
