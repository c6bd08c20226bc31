// The commands that pose and sculpt at a stroke. Those that follow the cursor are in viewer/transform/.
#include "viewer/editor.h"

#include "edit/sculpt/curves.h"
#include "edit/sculpt/relax.h"
#include "edit/sculpt/symmetry.h"

static const double FIRST_SOFT_REACH = 200; // in points

void command_soft(Editor *editor)
{
    EditSession *session = &editor->session;
    session->soft = !session->soft;
    session->posing = false;
    if (session->soft_reach == 0)
        session->soft_reach = FIRST_SOFT_REACH * viewport_point_size(&editor->view, editor->view.viewpoint.target);
    editor_say(editor, session->soft ? "Soft selection on: neighbours follow a drag, and the wheel sets how many"
                                     : "Soft selection off");
}

void command_pose_mode(Editor *editor)
{
    EditSession *session = &editor->session;
    session->posing = !session->posing;
    session->soft = false;
    editor_say(editor, session->posing ? "Pose mode on: dragging a node bends its limb, keeping every length"
                                       : "Pose mode off");
}

void command_set_root(Editor *editor)
{
    EditSession *session = &editor->session;
    uint32_t node = selection_last_node(&session->selection);
    pose_set_root(session, node);
    editor_say(editor, "Node %lld is the root: limbs hang from it", (long long)session->scene->nodes[node].data.id);
}

void command_pin(Editor *editor)
{
    editor_say(editor, pose_toggle_pins(&editor->session) ? "Pinned: a pose bends nothing above this" : "Unpinned");
}

void command_smooth(Editor *editor)
{
    Error error;
    SmoothOutcome outcome = smooth_tool_apply(&editor->smooth, &editor->session, &error);
    if (outcome == SMOOTH_FAILED)
        editor_complain(editor, "Smooth failed: %s", error.text);
    else if (outcome == SMOOTH_NO_CHAIN)
        editor_say(editor, "Smooth: select a chain first, such as a limb or a path");
}

void command_relax(Editor *editor)
{
    if (!relax_selection(&editor->session))
        editor_say(editor, "Relax: select a chain first, such as a limb or a path");
}

void command_dissolve(Editor *editor)
{
    if (!curve_dissolve(&editor->session))
        editor_say(editor, HELD_BY_HIDDEN_GROUP);
}

void command_symmetrize(Editor *editor)
{
    symmetry_complete(&editor->session);
}

void command_flip(Editor *editor)
{
    if (!symmetry_flip(&editor->session))
        editor_say(editor, HELD_BY_HIDDEN_GROUP);
}
