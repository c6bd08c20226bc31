// Showing a pose or a clip in the editor, and editing it.
//
// `editor->session` is always what shows, so picking, gestures, drawing and exports need to know nothing of poses. In a
// pose it is a session over a posed copy of the model. When a step is committed there, the refresh turns the positions
// into the pose's moves, as one step of the model's history. Saving, undo and the search for contacts use editor_model.
#pragma once

#include "viewer/editor.h"

// Shows a stance, or the model for STANCE_REST, and stops playing. Any gesture is cancelled.
void posing_show(Editor *editor, Stance stance);

// Call it after changing the poses or clips within the model's open step.
void posing_follow_animation(Editor *editor);

// Commits the model's open step, in which only poses and clips have changed, and shows a stance.
void posing_commit(Editor *editor, const char *name, Stance stance);

// The pose that a gesture would change: the one that shows, or that of the key that shows. NO_INDEX if there is none,
// and in a clip a gesture then makes a new pose, with a key.
uint32_t posing_edited_pose(const Editor *editor);

// The key that shows, or NO_INDEX.
uint32_t posing_shown_key(const Editor *editor);

// The timeline's clip, or NULL when there is none.
const SceneClip *posing_clip(const Editor *editor);

// As "stride", or "walk at 0.25 s". Empty for the model.
Message posing_shown_name(const Editor *editor);

// Makes the rig's moves the edited pose's, as one step.
void posing_store(Editor *editor, const char *name);

// By slot. NULL, having told the user, when out of memory.
const uint32_t *posing_twins(Editor *editor);

// Call it before any gesture. It pauses a clip. False if the gesture cannot begin, for lack of memory.
bool posing_begin_gesture(Editor *editor);

void posing_play(Editor *editor);
void posing_pause(Editor *editor);

// Moves a playing clip on to the time of a steady clock.
void posing_advance(Editor *editor, double now_s);

// As edit_session_undo and edit_session_redo, on the model. If the step changed one pose, that then shows.
const char *posing_undo(Editor *editor, bool redo);

// Takes in a step that was committed in a pose, or follows the gesture under way. Call it before editor_refresh.
void posing_refresh(Editor *editor);

// Whether the model may be changed now. If not, it tells the user why `name` does nothing.
bool posing_allows_modelling(Editor *editor, const char *name);
