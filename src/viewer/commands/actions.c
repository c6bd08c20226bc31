#include "viewer/commands/actions.h"

#include "viewer/animation/posing.h"
#include "viewer/transform/transform_mode.h"

Action editor_perform(Editor *editor, Action action)
{
    const Binding *row = binding_for_action(action);
    viewport_advance(&editor->view, INFINITY);
    if (!binding_works_in_poses(row) && !posing_allows_modelling(editor, row->name))
        return ACTION_NONE;
    if ((row->flags & NEEDS_SELECTION) && !editor_need_selection(editor, row->name))
        return ACTION_NONE;
    if (row->run_in_app)
        return action;
    if (row->run)
        row->run(editor);
    else
        transform_mode_begin(editor, row->transform, editor->latest.cursor, (Pick){0});
    if (row->flags & COMMITS)
        editor_commit(editor, row->name);
    posing_refresh(editor);
    return ACTION_NONE;
}

Action editor_choose(Editor *editor, Action action)
{
    const Binding *row = binding_for_action(action);
    bool is_gesture = !row->run && !row->run_in_app; // Between touches there is no cursor for one to start at.
    bool waits = (row->flags & FOLLOWS_TRAVEL) || (is_gesture && editor->latest.by_finger);
    if (!waits || editor->mode != MODE_IDLE)
        return editor_perform(editor, action);
    editor->mode = MODE_ARMED;
    editor->pending = action;
    return ACTION_NONE;
}
