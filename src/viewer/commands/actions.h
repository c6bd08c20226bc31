// What the keys, menus and buttons do to the editor.
#pragma once

#include "viewer/editor.h"

// Does what an action's key would. Returns the action if it is the window's business, or else ACTION_NONE.
Action editor_perform(Editor *editor, Action action);

// The same from a menu. A gesture that goes by how far the cursor travels waits until it is back over the scene.
Action editor_choose(Editor *editor, Action action);

// Starts a move, or in pose mode a pose, of the selection. `grabbed` is as in transform_begin.
void editor_begin_drag(Editor *editor, Pixel cursor, Pick grabbed);

// Passes a key or the wheel to the transform under way. False when that has no use for it.
bool editor_adjust_transform(Editor *editor, Input input);
