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

// The room that it may take: its sides and its foot, in points.
typedef struct {
    double left, right, bottom;
    double scale; // pixels to a point
} TimelinePlace;

// Above the desktop's hint line, and clear of the compass if there is room.
TimelinePlace timeline_place_in(WindowSize size);

// In points. It is 0 for a scene with no clips, while the model shows.
double timeline_height(const Editor *editor, TimelinePlace place);
double timeline_open_height(TimelinePlace place);

void timeline_show(Timeline *timeline, Editor *editor, TimelinePlace place);

// A border around the picture whenever that is not the model, even with the panels hidden.
void timeline_draw_border(const Editor *editor, WindowSize size);
