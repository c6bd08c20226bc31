// The commands that change the selection and nothing else.
#include "viewer/editor.h"

#include "edit/groups/group_edit.h"
#include "edit/pose/skeleton_search.h"

void command_box(Editor *editor)
{
    editor->mode = MODE_BOX_READY;
}

void command_select_connected(Editor *editor)
{
    selection_add_connected(&editor->session.selection, editor->session.scene);
}

void command_select_all(Editor *editor)
{
    selection_add_all(&editor->session.selection, editor->session.scene);
}

// It puts the pen down first, and leaves what that drew selected.
void command_deselect(Editor *editor)
{
    bool had_pen = editor->sketch.on && !editor_has_brush(editor);
    editor->sketch.on = false;
    if (had_pen)
        return;
    selection_clear(&editor->session.selection);
    editor->session.group = editor->session.scene->settings.group_order[0];
    editor->planes.chosen = NO_INDEX;
    editor->reference.is_unlocked = false;
}

void command_select_limb(Editor *editor)
{
    pose_select_limbs(&editor->session);
}

void command_select_path(Editor *editor)
{
    if (editor->session.selection.nodes.count < 2)
        editor_say(editor, "Select the path: %s the other first",
                   editor->latest.by_finger ? "tap one end and hold" : "click one end and Shift-click");
    else if (!skeleton_select_path(&editor->session))
        editor_say(editor, "No path joins those nodes");
}

void command_select_group(Editor *editor)
{
    EditSession *session = &editor->session;
    group_edit_select(session, session->group);
    if (session->selection.nodes.count == 0)
        editor_say(editor, "\"%s\" is %s", scene_group_name(session->scene, session->group),
                   session->scene->groups[session->group].hidden ? "hidden" : "empty");
}
