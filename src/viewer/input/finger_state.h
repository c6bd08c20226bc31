// What the editor remembers of a finger. finger.h has what uses it.
#pragma once

#include "viewer/input/input.h"

// Starts zeroed.
typedef struct {
    bool is_steering;
    Pixel cursor_before; // the gesture's cursor when the finger came down
    Pixel offset;        // from the finger to that cursor
    bool snaps;          // in place of holding Ctrl
} Finger;
