// The editor in MODE_TRANSFORM: these run a transform at the cursor, and tell the user what it refuses.
#pragma once

#include "viewer/editor.h"

// `grabbed` is as in transform_begin. In pose mode a move becomes a pose.
void transform_mode_begin(Editor *editor, TransformKind kind, Pixel cursor, Pick grabbed);

// The rest need the mode to be MODE_TRANSFORM, except that a lock is ignored in any other.
void transform_mode_update(Editor *editor);
void transform_mode_toggle_lock(Editor *editor, Lock lock);

// Commits the transform. While what is typed is invalid, it goes on instead. One that would stack new nodes on their
// originals is cancelled.
void transform_mode_finish(Editor *editor);

// A whole gesture, which moves the one selected node until it has that coordinate. It says so if the node falls short.
void transform_mode_move_to(Editor *editor, int axis, double value);
