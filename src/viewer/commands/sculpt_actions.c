#include "viewer/commands/sculpt_actions.h"

#include "edit/pose/skeleton_search.h"
#include "edit/sculpt/curves.h"
#include "edit/sculpt/relax.h"
#include "edit/sculpt/symmetry.h"

static const double FIRST_SOFT_REACH = 200; // in points

bool sculpt_action_needs_selection(Action action)
{
    return action != ACTION_POSE_MODE && action != ACTION_SOFT && action != ACTION_SYMMETRIZE && action != ACTION_FLIP;
}

static void toggle_soft(Editor *editor)
{
    EditSession *session = &editor->session;
    session->soft = !session->soft;
    session->posing = false;
    if (session->soft_reach == 0)
        session->soft_reach = FIRST_SOFT_REACH * viewport_point_size(&editor->view, editor->view.viewpoint.target);
    editor_say(editor, session->soft ? "Soft selection on: neighbours follow a drag, and the wheel sets how many"
                                     : "Soft selection off");
}

static void toggle_posing(Editor *editor)
{
    EditSession *session = &editor->session;
    session->posing = !session->posing;
    session->soft = false;
    editor_say(editor, session->posing ? "Pose mode on: dragging a node bends its limb, keeping every length"
                                       : "Pose mode off");
}

static void set_root(Editor *editor)
{
    EditSession *session = &editor->session;
    uint32_t node = selection_last_node(&session->selection);
    pose_set_root(session, node);
    editor_say(editor, "Node %lld is the root: limbs hang from it", (long long)session->scene->nodes[node].data.id);
}

void sculpt_action_perform(Editor *editor, Action action)
{
    EditSession *session = &editor->session;
    switch (action) {
    case ACTION_POSE_MODE:
        toggle_posing(editor);
        break;
    case ACTION_SOFT:
        toggle_soft(editor);
        break;
    case ACTION_SELECT_LIMB:
        pose_select_limbs(session);
        break;
    case ACTION_SELECT_PATH:
        if (session->selection.nodes.count < 2)
            editor_say(editor, "Select the path: click one end and Shift-click the other first");
        else if (!skeleton_select_path(session))
            editor_say(editor, "No path joins those nodes");
        break;
    case ACTION_PIN:
        editor_say(editor, pose_toggle_pins(session) ? "Pinned: a pose bends nothing above this" : "Unpinned");
        break;
    case ACTION_SET_ROOT:
        set_root(editor);
        break;
    case ACTION_SMOOTH:
        if (!curve_smooth(session))
            editor_say(editor, "Smooth: select a chain first, such as a limb or a path");
        break;
    case ACTION_RELAX:
        if (!relax_selection(session))
            editor_say(editor, "Relax: select a chain first, such as a limb or a path");
        break;
    case ACTION_DISSOLVE:
        curve_dissolve(session);
        break;
    case ACTION_SYMMETRIZE:
        symmetry_complete(session);
        break;
    default:
        symmetry_flip(session);
    }
    editor_commit(editor, binding_for_action(action)->name);
}
