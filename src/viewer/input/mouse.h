// Turns the events of the mouse and of two fingers into clicks, drags, panning and zooming.
#pragma once

#include "viewer/editor.h"

// `editor->latest` must be the event already.
void mouse_follow_cursor(Editor *editor, Pixel from);
void mouse_press(Editor *editor, Input input);
void mouse_release(Editor *editor, Input input);
void mouse_wheel(Editor *editor, Input input);
void mouse_pinch(Editor *editor, Input input);

// At the cursor, as a double-click on the backdrop does.
void mouse_add_node(Editor *editor);

// In MODE_PRESSED, takes the press for the start of a drag.
void mouse_begin_drag(Editor *editor);
