#include "viewer/editor.h"

#include "edit/session/commit.h"
#include "field/shape/blend_budget.h"
#include "scene/poses/animation.h"

#include <stdarg.h>
#include <stdio.h>

static const double PROBE_REACH = 11; // in points

// An empty scene is seen from the front, so that a first drawing is flat and the mirror plane is in the middle.
static const Viewpoint empty_viewpoint = {.eye = {0, 0, 8}, .fov_degrees = 35};

static void tell(Editor *editor, bool is_problem, const char *format, va_list arguments)
{
    editor->notice = (Notice){message_format_list(format, arguments), is_problem, editor->notice.serial + 1};
}

void editor_say(Editor *editor, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tell(editor, false, format, arguments);
    va_end(arguments);
}

void editor_complain(Editor *editor, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tell(editor, true, format, arguments);
    va_end(arguments);
}

void editor_clear_notice(Editor *editor)
{
    editor->notice = (Notice){.serial = editor->notice.serial + 1};
}

void editor_choose_plane(Editor *editor, uint32_t plane)
{
    if (plane != NO_INDEX)
        selection_clear(&editor->session.selection);
    editor->planes.chosen = plane;
}

void editor_commit(Editor *editor, const char *name)
{
    Error error;
    if (!edit_session_commit(&editor->session, name, &error))
        editor_complain(editor, "%s failed: %s", name, error.text);
}

bool editor_need_selection(Editor *editor, const char *name)
{
    EditSession *session = &editor->session;
    Selection *selection = &session->selection;
    if (selection->nodes.count == 0)
        pick_toggle(session, editor->hover);
    if (selection->nodes.count == 0)
        editor_say(editor, "%s: select a node, segment or face first", name);
    session->focus = selection_last_node(selection);
    return selection->nodes.count > 0;
}

void editor_interrupt(Editor *editor)
{
    if (editor->mode == MODE_TRANSFORM)
        transform_cancel(&editor->transform, &editor->session);
    else if (editor->mode == MODE_PLANE || editor->mode == MODE_REFERENCE)
        edit_session_cancel(&editor->session);
    else if (editor->mode == MODE_SKETCH)
        sketch_tool_cancel(&editor->sketch, &editor->session);
    editor->mode = MODE_IDLE;
    editor->button_down = false;
}

bool editor_open(Editor *editor, Scene *scene, Error *error)
{
    EditSession session;
    if (!editor_prepare(&session, scene, error))
        return false;
    editor_adopt(editor, session);
    return true;
}

bool editor_prepare(EditSession *session, Scene *scene, Error *error)
{
    if (!edit_session_start(session, scene, error))
        return false;
    if (blend_budget_check(session->shape, &session->slow_reason))
        return true;
    if (blend_budget_check_to_open(session->shape, error)) {
        session->slow_swell = session->shape->swell;
        return true;
    }
    edit_session_release(session);
    return false;
}

void editor_adopt(Editor *editor, EditSession session)
{
    editor_release(editor);
    editor->session = session;
    editor->tools = (ToolSettings){0};
    editor->reference = (ReferenceTool){.shape_opacity = REFERENCE_SHAPE_OPACITY};
    editor->sketch.on = editor->opens_with_note = false;
    editor->contacts = NULL;
    editor->hover = (Pick){0};
    editor->probe = (Probe){.segment = NO_INDEX};
    editor->planes = (PlaneTool){.hovered = NO_INDEX, .chosen = NO_INDEX};
    editor_start_view(editor);
}

// Keeps the scene in the middle of the window, since the view orbits about that point.
void editor_start_view(Editor *editor)
{
    const Scene *scene = editor->session.scene;
    Viewport *view = &editor->view;
    double width = view->camera.width, height = view->camera.height;
    double free_width = max_of(width - 2 * max_of(view->covered.left_px, view->covered.right_px), width / 2);
    double top_px = max_of(view->covered.top_px, editor->opens_with_note ? view->note_px : 0);
    double bottom_px = max_of(view->covered.bottom_px, scene_clip_count(scene) > 0 ? view->timeline_px : 0);
    double free_height = max_of(height - 2 * max_of(top_px, bottom_px), height / 2);
    if (scene->node_count == 0 && !scene->has_viewpoint) {
        viewport_start_at(view, empty_viewpoint);
        return;
    }
    const Shape *shape = editor->session.shape;
    Viewpoint start = viewpoint_of_scene(scene, shape, free_width / free_height);
    ViewRoom room = {width / height, free_width / height, free_height / height, view->has_side_panels};
    viewport_start_at(view,
                      scene->has_viewpoint ? upright_view_from_file(&editor->upright, start, shape, room) : start);
    if (!scene->has_viewpoint && free_height < height)
        viewport_zoom(view, view->viewpoint.target, free_height / height);
}

void editor_release(Editor *editor)
{
    editor_interrupt(editor);
    posing_release(&editor->posing, &editor->session);
    edit_session_release(&editor->session);
    smooth_tool_release(&editor->smooth);
    warning_log_release(&editor->warnings);
}

void editor_refresh_probe(Editor *editor)
{
    Probe *probe = &editor->probe;
    const EditSession *session = &editor->session;
    uint32_t selected = selection_only_segment(&session->selection, session->scene);
    bool is_there = probe->segment < session->scene->segment_slots && session->scene->segments[probe->segment].alive;
    if (selected != NO_INDEX || !is_there)
        probe->segment = selected;
    Pixel pixel;
    probe->hovered = probe->shown && editor->cursor_in_view && viewport_project(&editor->view, probe->point, &pixel) &&
                     pixel_distance(pixel, editor->latest.cursor) <= viewport_reach_px(&editor->view, PROBE_REACH);
}

bool editor_refresh(Editor *editor, Error *error)
{
    if (!edit_session_refresh(&editor->session, error))
        return false;
    viewport_set_z_up(&editor->view, editor->session.scene->settings.z_up);
    viewport_stay_outside(&editor->view, box_grow(shape_bounds(editor->session.shape), editor->session.shape->swell));
    editor_refresh_probe(editor);
    PlaneTool *planes = &editor->planes;
    bool over_scene = editor->mode == MODE_IDLE && !editor->probe.hovered && editor->cursor_in_view;
    planes->hovered = over_scene ? plane_tool_pick(&editor->session, &editor->view, editor->latest.cursor) : NO_INDEX;
    if (planes->chosen >= editor->session.scene->settings.plane_count || editor->session.selection.nodes.count > 0)
        planes->chosen = NO_INDEX;
    bool pointing = editor->mode == MODE_TARGET || (over_scene && planes->hovered == NO_INDEX);
    editor->sketch.on &= !editor->session.posing && !editor_is_posed(editor);
    paint_box_follow(&editor->paints, &editor->session);
    if (over_scene && pointing && editor->sketch.on)
        editor->hover = sketch_tool_node_at(&editor->session, &editor->view, editor->latest.cursor);
    else if (pointing && editor->cursor_in_view)
        editor->hover = pick_at(&editor->session, &editor->view, editor->latest.cursor);
    else if (editor->mode != MODE_PRESSED)
        editor->hover = (Pick){0};
    if (editor->mode == MODE_TARGET)
        editor->hover = pick_as_node(&editor->session, editor->hover);
    return true;
}
