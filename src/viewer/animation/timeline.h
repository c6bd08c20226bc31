// The strip along the bottom of the window: a clip's keys and its playhead, and what is being edited.
#pragma once

#include "viewer/editor.h"
#include "viewer/window.h"

// Starts zeroed.
typedef struct {
    enum { TIMELINE_IDLE, TIMELINE_SCRUBBING, TIMELINE_ON_KEY, TIMELINE_MOVING_KEY } drag;
    uint32_t key;
    double range_s;   // that the track spans; it holds still during a drag
    double pressed_x; // in pixels
} Timeline;

// In points. It is 0 for a scene with no clips, while the model shows.
double timeline_height(const Editor *editor, WindowSize size);

void timeline_show(Timeline *timeline, Editor *editor, WindowSize size);

// A border around the picture whenever that is not the model, even with the panels hidden.
void timeline_draw_border(const Editor *editor, WindowSize size);
