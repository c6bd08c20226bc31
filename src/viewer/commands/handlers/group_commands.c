// The commands that make groups, cuts and planes.
#include "viewer/commands/group_actions.h"

#include "edit/groups/group_edit.h"
#include "edit/groups/plane_edit.h"
#include "edit/topology/own_radius.h"

static const char *active_name(const Editor *editor)
{
    return scene_group_name(editor->session.scene, editor->session.group);
}

void command_group(Editor *editor)
{
    group_edit_from_selection(&editor->session, NEW_GROUP_ALIKE);
    if (group_action_commit(editor, "Group"))
        editor_say(editor, "Made \"%s\"", active_name(editor));
}

void command_cut(Editor *editor)
{
    group_edit_from_selection(&editor->session, NEW_GROUP_CUT);
    if (group_action_commit(editor, "Make a cut"))
        editor_say(editor, "\"%s\" now carves the groups above it", active_name(editor));
}

void command_crisp(Editor *editor)
{
    group_edit_from_selection(&editor->session, NEW_GROUP_CRISP);
    if (group_action_commit(editor, "Make crisp"))
        editor_say(editor, "\"%s\" now blends with nothing", active_name(editor));
}

void command_hide_group(Editor *editor)
{
    EditSession *session = &editor->session;
    SceneGroup settings = session->scene->groups[session->group];
    settings.hidden = !settings.hidden;
    group_edit_set(session, session->group, settings);
    if (group_action_commit(editor, settings.hidden ? "Hide" : "Show"))
        editor_say(editor, "%s \"%s\"", settings.hidden ? "Hid" : "Showing", active_name(editor));
}

void command_own_radius(Editor *editor)
{
    OwnRadiusState state = own_radius_state(&editor->session);
    own_radius_set(&editor->session, state != OWN_RADIUS_ALL);
    editor_say(editor, state == OWN_RADIUS_NO_MEMBER ? "Own radius: select a segment or a face first"
                       : state == OWN_RADIUS_ALL     ? "The radius is the nodes' again"
                                                     : "A new radius will now leave the neighbours as they are");
}

void command_flat_base(Editor *editor)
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
    editor_choose_plane(editor, plane_edit_find_base(session->scene));
}
