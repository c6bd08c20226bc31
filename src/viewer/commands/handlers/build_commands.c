// The commands that add, join, remove and resize segments at a stroke, and undo.
#include "viewer/editor.h"

#include "edit/pose/skeleton_search.h"
#include "edit/topology/edit.h"
#include "edit/topology/split.h"
#include "viewer/animation/posing.h"
#include "viewer/commands/group_actions.h"

static const double RADIUS_STEP = 1.15;

void command_split(Editor *editor)
{
    if (!edit_split(&editor->session))
        editor_say(editor, "Split: select a segment or a face first");
}

// With one node selected, the action runs again after a click on the other.
static bool wait_for_target(Editor *editor, Action action)
{
    if (editor->session.selection.nodes.count > 1)
        return false;
    editor->mode = MODE_TARGET;
    editor->pending = action;
    return true;
}

void command_connect(Editor *editor)
{
    if (wait_for_target(editor, ACTION_CONNECT))
        return;
    if (editor->session.selection.nodes.count > EDIT_MAX_CONNECTED)
        editor_say(editor, "Connect joins up to %d nodes at a time", EDIT_MAX_CONNECTED);
    else if (!edit_connect(&editor->session))
        editor_say(editor, "Those nodes are connected already");
}

void command_merge(Editor *editor)
{
    if (!wait_for_target(editor, ACTION_MERGE) && !edit_merge(&editor->session))
        editor_say(editor, HELD_BY_HIDDEN_GROUP);
}

void command_delete(Editor *editor)
{
    if (editor->planes.chosen != NO_INDEX)
        group_action_remove_plane(editor);
    else if (editor_need_selection(editor, "Delete"))
        edit_delete(&editor->session);
}

static void step_radius(Editor *editor, double factor)
{
    EditSession *session = &editor->session;
    DragSet drag_set = {0};
    drag_set_take_selection(&drag_set, session, selection_last_node(&session->selection));
    if (session->soft)
        skeleton_take_nearby(&drag_set, session, session->soft_reach);
    for (size_t i = 0; i < drag_set.count; i++) {
        const Held *held = &drag_set.held[i];
        bool from_nothing = held->radius == 0 && factor > 1;
        drag_set_resize(&drag_set, session, i,
                        from_nothing ? held->weight * viewport_point_size(&editor->view, held->start)
                                     : held->radius * pow(factor, held->weight));
    }
    drag_set_release(&drag_set);
}

void command_thinner(Editor *editor)
{
    step_radius(editor, 1 / RADIUS_STEP);
}

void command_thicker(Editor *editor)
{
    step_radius(editor, RADIUS_STEP);
}

void command_mirror(Editor *editor)
{
    editor->session.mirror = !editor->session.mirror;
    editor_say(editor, editor->session.mirror ? "Mirror on: every edit is repeated across X = 0" : "Mirror off");
}

void command_undo(Editor *editor)
{
    const char *name = posing_undo(editor, false);
    if (name)
        editor_say(editor, "Undone: %s", name);
    else
        editor_say(editor, "Nothing to undo");
}

void command_redo(Editor *editor)
{
    const char *name = posing_undo(editor, true);
    if (name)
        editor_say(editor, "Redone: %s", name);
    else
        editor_say(editor, "Nothing to redo");
}
