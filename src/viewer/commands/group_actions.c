#include "viewer/commands/group_actions.h"

#include "edit/groups/plane_edit.h"
#include "field/shape/blend_budget.h"

bool group_action_commit(Editor *editor, const char *name)
{
    EditSession *session = &editor->session;
    Error error;
    if (!session->history.failed && edit_session_refresh(session, &error) &&
        !blend_budget_check_to_open(session->shape, &error)) {
        edit_session_cancel(session);
        editor_complain(editor, "%s failed: %s", name, error.text);
        return false;
    }
    bool ok = !session->history.failed;
    editor_commit(editor, name);
    return ok;
}

void group_action_remove_plane(Editor *editor)
{
    plane_edit_remove(&editor->session, editor->planes.chosen);
    editor_commit(editor, "Delete plane");
    editor->planes.chosen = editor->planes.hovered = NO_INDEX;
}
