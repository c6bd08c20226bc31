// The commands for faces, for sketching and for paint.
#include "viewer/tools/tool_modes.h"

#include "edit/faces/web.h"
#include "edit/groups/group_edit.h"
#include "edit/sculpt/surface_hit.h"
#include "scene/color.h"
#include "scene/solids.h"
#include "viewer/commands/group_actions.h"

enum { MOST_NODES_TRIED = 32 }; // for one that touches the surface

void command_fill(Editor *editor)
{
    FillOutcome outcome = fill_selection(&editor->session);
    if (outcome == FILL_TOO_FEW)
        editor_say(editor, "Fill: select three nodes, or a whole outline, first");
    else if (outcome == FILL_TOO_MANY)
        editor_say(editor, "Fill spans up to %d nodes at a time", POLYGON_MAX_NODES);
    else if (outcome == FILL_IN_LINE)
        editor_say(editor, "Those nodes are in a line, so there is nothing to fill");
    else if (outcome == FILL_NOTHING_NEW)
        editor_say(editor, "Faces span those nodes already");
}

void command_web(Editor *editor)
{
    FillOutcome outcome = web_selection(&editor->session);
    if (outcome == FILL_TOO_FEW)
        editor_say(editor, "Web: select the limbs' tips, or the node that they branch from, first");
    else if (outcome == FILL_TOO_MANY)
        editor_say(editor, "A web spans up to %d tips, with %d nodes between neighbours", WEB_MAX_TIPS,
                   POLYGON_MAX_NODES);
    else if (outcome == FILL_NOT_JOINED)
        editor_say(editor, "No segments join those tips. Fill spans any nodes");
    else if (outcome == FILL_IN_LINE)
        editor_say(editor, "Those limbs are in a line, so there is nothing to span");
    else if (outcome == FILL_NOTHING_NEW)
        editor_say(editor, "Those limbs have a web already");
}

// Paint that has just been put away must not take the next node.
static void leave_paint_group(EditSession *session)
{
    if (sketch_tool_paints(session) && session->selection.nodes.count == 0)
        session->group = session->scene->settings.group_order[0];
}

void command_sketch(Editor *editor)
{
    if (editor_has_brush(editor)) {
        selection_clear(&editor->session.selection);
        leave_paint_group(&editor->session);
        editor->sketch.on = !sketch_tool_paints(&editor->session);
    } else {
        editor->sketch.on = !editor->sketch.on;
    }
    editor->session.posing &= !editor->sketch.on;
}

// The active paint group, or else the last group if that is paint. Any other would be under something.
static void choose_paint_group(Editor *editor)
{
    EditSession *session = &editor->session;
    const Scene *scene = session->scene;
    uint16_t last = scene->settings.group_order[scene->settings.group_count - 1];
    if (sketch_tool_paints(session))
        return;
    if (scene->groups[last].op == GROUP_PAINT) {
        session->group = last;
        paint_box_keep(&editor->paints, session);
        return;
    }
    group_edit_add(session, "paint",
                   (SceneGroup){.color = paint_box_color(&editor->paints),
                                .finish = scene->groups[session->group].finish,
                                .op = GROUP_PAINT,
                                .has_blend = true,
                                .has_color = true});
    editor->sketch.made_group = session->group + 1U;
    editor->sketch.made_finish = scene->groups[session->group].finish;
    editor_commit(editor, "New group");
}

void command_brush(Editor *editor)
{
    EditSession *session = &editor->session;
    bool had_brush = editor_has_brush(editor);
    selection_clear(&session->selection);
    if (had_brush)
        leave_paint_group(session);
    else
        choose_paint_group(editor);
    editor->sketch.on = !had_brush && sketch_tool_paints(session);
    session->posing &= !editor->sketch.on;
}

void command_pen_smaller(Editor *editor)
{
    sketch_mode_resize(editor, -1);
}

void command_pen_larger(Editor *editor)
{
    sketch_mode_resize(editor, 1);
}

// Paint takes the finish of what it lies on, unless it was paint already. A node that was added on the surface has
// taken the colour there, in which it would not show as paint.
static void suit_surface(EditSession *session, bool was_paint)
{
    DragSet drag_set = {0};
    drag_set_take_selection(&drag_set, session, selection_last_node(&session->selection));
    Surface under;
    bool found = false;
    for (size_t i = 0; !found && i < drag_set.count; i += drag_set.count / MOST_NODES_TRIED + 1)
        found = surface_near_node(session, &drag_set.moving, drag_set.held[i].node, &under);
    if (found && !was_paint) {
        SceneGroup settings = session->scene->groups[session->group];
        settings.finish = under.finish;
        group_edit_set(session, session->group, settings);
    }
    for (size_t i = 0; found && i < drag_set.moving.count; i++) {
        uint32_t node = drag_set.moving.members[i];
        NodeData data = session->scene->nodes[node].data;
        if (!data.style.has_color || data.style.color != color_from_linear(under.color) ||
            node_is_solid(session->scene, node))
            continue;
        data.style.has_color = false;
        data.style.color = 0;
        if (history_keep_style(&session->history, node))
            scene_set_node(session->scene, node, data);
    }
    drag_set_release(&drag_set);
}

void command_paint(Editor *editor)
{
    EditSession *session = &editor->session;
    uint16_t source = edit_session_selected_group(session);
    bool was_paint = session->scene->groups[source].op == GROUP_PAINT;
    group_edit_from_selection(session, NEW_GROUP_PAINT);
    SceneGroup settings = session->scene->groups[session->group];
    if (session->group != source || !settings.has_color) {
        settings.has_color = true;
        settings.color = paint_box_color(&editor->paints);
        group_edit_set(session, session->group, settings);
    }
    suit_surface(session, was_paint);
    editor->sketch.on = false; // Or the pen would turn into a brush.
    if (group_action_commit(editor, "Make paint"))
        editor_say(editor, "\"%s\" now colours the groups above it", scene_group_name(session->scene, session->group));
}

void command_eyedropper(Editor *editor)
{
    editor->mode = MODE_EYEDROPPER;
}
