#include "viewer/tools/smooth_tool.h"

#include "edit/sculpt/curves.h"
#include "edit/session/commit.h"

static bool copy_set(IndexSet *to, const IndexSet *from)
{
    for (size_t i = 0; i < from->count; i++)
        index_set_add(to, from->members[i]);
    return !to->failed;
}

static void copy_selection(EditSession *session, Selection *to, const Selection *from)
{
    selection_clear(to);
    if (!copy_set(&to->nodes, &from->nodes) || !copy_set(&to->segments, &from->segments) ||
        !copy_set(&to->faces, &from->faces))
        history_out_of_memory(&session->history);
}

double smooth_tool_degrees(const SmoothTool *tool)
{
    return tool->degrees > 0 ? tool->degrees : SPLINE_DEFAULT_DEGREES;
}

SmoothOutcome smooth_tool_apply(SmoothTool *tool, EditSession *session, Error *error)
{
    uint32_t nodes_before = session->scene->node_count;
    smooth_tool_release(tool);
    copy_selection(session, &tool->originals, &session->selection);
    bool found = curve_smooth(session, smooth_tool_degrees(tool));
    if (!edit_session_commit(session, "Smooth", error))
        return SMOOTH_FAILED;
    tool->shape_serial = session->shape->serial;
    tool->state = history_state(&session->history);
    tool->selection_revision = session->selection.nodes.revision;
    tool->mirror = session->mirror;
    tool->new_nodes = session->scene->node_count - nodes_before;
    return found ? SMOOTH_DONE : SMOOTH_NO_CHAIN;
}

bool smooth_tool_can_adjust(const SmoothTool *tool, const EditSession *session)
{
    return tool->new_nodes > 0 && tool->shape_serial == session->shape->serial &&
           tool->state == history_state(&session->history) && session->history.open_count == 0 &&
           tool->selection_revision == session->selection.nodes.revision && tool->mirror == session->mirror;
}

bool smooth_tool_adjust(SmoothTool *tool, EditSession *session, double degrees, Error *error)
{
    tool->degrees = degrees;
    edit_session_undo(session);
    if (!edit_session_refresh(session, error))
        return false;
    copy_selection(session, &session->selection, &tool->originals);
    return smooth_tool_apply(tool, session, error) != SMOOTH_FAILED;
}

void smooth_tool_release(SmoothTool *tool)
{
    selection_release(&tool->originals);
    *tool = (SmoothTool){.degrees = tool->degrees};
}
