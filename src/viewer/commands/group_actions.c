#include "viewer/commands/group_actions.h"

#include "edit/groups/group_edit.h"
#include "edit/groups/plane_edit.h"
#include "edit/topology/own_radius.h"
#include "field/shape/blend_budget.h"

bool group_action_commit(Editor *editor, const char *name)
{
    EditSession *session = &editor->session;
    Error error;
    if (!session->history.failed && edit_session_refresh(session, &error) &&
        !blend_budget_check(session->shape, &error)) {
        edit_session_cancel(session);
        editor_complain(editor, "%s failed: %s", name, error.text);
        return false;
    }
    bool ok = !session->history.failed;
    editor_commit(editor, name);
    return ok;
}

bool group_action_needs_selection(Action action)
{
    return action == ACTION_GROUP || action == ACTION_CUT || action == ACTION_CRISP || action == ACTION_OWN_RADIUS;
}

static const char *active_name(const Editor *editor)
{
    return scene_group_name(editor->session.scene, editor->session.group);
}

static void group_selection(Editor *editor, Action action)
{
    group_edit_from_selection(&editor->session, action == ACTION_CUT     ? NEW_GROUP_CUT
                                                : action == ACTION_CRISP ? NEW_GROUP_CRISP
                                                                         : NEW_GROUP_ALIKE);
    if (!group_action_commit(editor, binding_for_action(action)->name))
        return;
    if (action == ACTION_CUT)
        editor_say(editor, "\"%s\" now carves the groups above it", active_name(editor));
    else if (action == ACTION_CRISP)
        editor_say(editor, "\"%s\" now blends with nothing", active_name(editor));
    else
        editor_say(editor, "Made \"%s\"", active_name(editor));
}

static void toggle_hidden(Editor *editor)
{
    EditSession *session = &editor->session;
    SceneGroup settings = session->scene->groups[session->group];
    settings.hidden = !settings.hidden;
    group_edit_set(session, session->group, settings);
    if (group_action_commit(editor, settings.hidden ? "Hide" : "Show"))
        editor_say(editor, "%s \"%s\"", settings.hidden ? "Hid" : "Showing", active_name(editor));
}

static void toggle_own_radius(Editor *editor)
{
    OwnRadiusState state = own_radius_state(&editor->session);
    own_radius_set(&editor->session, state != OWN_RADIUS_ALL);
    editor_say(editor, state == OWN_RADIUS_NO_SEGMENT ? "Own radius: click a segment first"
                       : state == OWN_RADIUS_ALL      ? "The radius is the nodes' again"
                                                      : "A new radius will now leave the neighbours as they are");
    editor_commit(editor, "Own radius");
}

static void add_base(Editor *editor)
{
    EditSession *session = &editor->session;
    if (plane_edit_find_base(session->scene) != NO_INDEX)
        editor_say(editor, "There is a flat base already: drag its handle");
    else if (plane_edit_add_base(session))
        editor_say(editor, "Flat base: drag its handle to take more or less");
    else if (session->scene->settings.plane_count == SCENE_MAX_PLANES)
        editor_say(editor, "A scene holds up to %d planes", SCENE_MAX_PLANES);
    else
        editor_say(editor, "There is nothing solid to flatten");
    editor_commit(editor, "Flat base");
    editor->planes.chosen = plane_edit_find_base(session->scene);
}

void group_action_remove_plane(Editor *editor)
{
    plane_edit_remove(&editor->session, editor->planes.chosen);
    editor_commit(editor, "Delete plane");
    editor->planes.chosen = editor->planes.hovered = NO_INDEX;
}

void group_action_perform(Editor *editor, Action action)
{
    EditSession *session = &editor->session;
    switch (action) {
    case ACTION_SELECT_GROUP:
        group_edit_select(session, session->group);
        if (session->selection.nodes.count == 0)
            editor_say(editor, "\"%s\" is %s", active_name(editor),
                       session->scene->groups[session->group].hidden ? "hidden" : "empty");
        break;
    case ACTION_HIDE_GROUP:
        toggle_hidden(editor);
        break;
    case ACTION_OWN_RADIUS:
        toggle_own_radius(editor);
        break;
    case ACTION_FLAT_BASE:
        add_base(editor);
        break;
    case ACTION_Z_UP:
        plane_edit_set_z_up(session, !session->scene->settings.z_up);
        editor_say(editor, "%s is up", session->scene->settings.z_up ? "Z" : "Y");
        editor_commit(editor, "Up");
        break;
    default:
        group_selection(editor, action);
    }
}
