// The list of planes, and the settings of the chosen one.
#pragma once

#include "viewer/editor.h"

// Starts zeroed.
typedef struct {
    uint32_t count_seen;
} PlaneSection;

// With `opens_itself`, it unfolds when the scene gains a plane.
void plane_section_show(PlaneSection *section, Editor *editor, bool opens_itself);
