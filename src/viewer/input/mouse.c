#include "viewer/input/mouse.h"

#include "edit/topology/edit.h"
#include "edit/topology/split.h"
#include "edit/topology/tracing.h"
#include "scene/measure.h"
#include "viewer/commands/actions.h"
#include "viewer/commands/contact_join.h"
#include "viewer/tools/tool_modes.h"
#include "viewer/transform/transform_mode.h"

// In points.
static const double DRAG_THRESHOLD = 3, DOUBLE_CLICK_REACH = 5, MIRROR_REACH = 10;
static const double FIRST_RADIUS = 14, SMALLEST_NEW_RADIUS = 1;

static const double DOUBLE_CLICK_SECONDS = 0.4;
static const double ZOOM_PER_NOTCH = 1.2;

// The point under the cursor at the depth of the pick, or else at that of the camera's target.
static Vec3 point_under_cursor(const Editor *editor, Pick pick)
{
    const Viewport *view = &editor->view;
    bool usable = pick.kind != PICK_NOTHING && camera_project(&view->camera, pick.point).depth > 0;
    Vec3 level = usable ? pick.point : view->viewpoint.target;
    return vec3_add(level, viewport_step_to(view, level, editor->latest.cursor));
}

// A new node takes its depth, colour and type from the nearest node on screen, so a flat scene stays flat.
void mouse_add_node(Editor *editor)
{
    EditSession *session = &editor->session;
    const Viewport *view = &editor->view;
    uint32_t model = pick_nearest_node(session, view, editor->latest.cursor);
    NodeData data = {0};
    if (model != NO_INDEX) {
        const NodeData *nearest = &session->scene->nodes[model].data;
        data = (NodeData){.position = nearest->position, .style.color = nearest->style.color};
        data.style.has_color =
            nearest->style.has_color && edit_session_style_at(session, model).group == session->group;
    } else if (session->scene->node_count > 0 || viewport_axis(view) < 0) {
        data.position = view->viewpoint.target;
    }
    data.position = point_under_cursor(editor, (Pick){.kind = PICK_NODE, .point = data.position});
    if (editor->latest.modifiers & WITH_CTRL)
        data.position = snap_to_grid(view, data.position).point;
    double point_size = viewport_point_size(view, data.position);
    if (session->mirror && viewport_axis(view) != 0 && fabs(data.position.x) < MIRROR_REACH * point_size)
        data.position.x = 0;
    if (session->scene->node_count == 0)
        data.style.radius = viewport_round_length(view, data.position, FIRST_RADIUS);
    else if (scene_has_radii(session->scene))
        data.style.radius = max_of(scene_typical_radius(session->scene), SMALLEST_NEW_RADIUS * point_size);
    if (model != NO_INDEX)
        tracing_take_after(session->scene, model, &data);
    if (box_distance(box_of_sphere((Vec3){0, 0, 0}, SCENE_MAX_VALUE), data.position) > 0) {
        editor_complain(editor, "That is past the limit of 1e15 from the origin");
        return;
    }
    if (pick_has_node_at(session, data.position)) { // Snapping can lead two double-clicks to one place.
        editor_say(editor, "There is a node there already");
        return;
    }
    edit_add_node(session, data);
    editor_commit(editor, "Add");
}

static void select_pick(Editor *editor, Pick pick, bool toggle)
{
    EditSession *session = &editor->session;
    editor->planes.chosen = NO_INDEX;
    if (!toggle)
        selection_clear(&session->selection);
    pick_toggle(session, pick);
}

// A point of a segment or a face that is all but on a node means that node.
static Pick prefer_node(const Editor *editor, Pick pick)
{
    Pixel pixel;
    if (pick.kind == PICK_NOTHING || pick.kind == PICK_NODE || !viewport_project(&editor->view, pick.point, &pixel))
        return pick;
    uint32_t node = pick_nearest_node(&editor->session, &editor->view, pixel);
    Vec3 position = node != NO_INDEX ? edit_session_position(&editor->session, node) : pick.point;
    double reach = DRAG_THRESHOLD * viewport_point_size(&editor->view, pick.point);
    return node != NO_INDEX && vec3_distance(position, pick.point) < reach ? (Pick){PICK_NODE, node, .point = position}
                                                                           : pick;
}

static void double_click(Editor *editor, Pick pick)
{
    const Contact *crossing = contact_under_cursor(editor, CONTACT_CROSS);
    if (crossing) {
        contact_join(editor, *crossing);
    } else if (pick.kind == PICK_NOTHING) {
        mouse_add_node(editor);
    } else if (pick.kind != PICK_NODE) {
        if (pick.kind == PICK_FACE)
            edit_split_face_at(&editor->session, pick.index, pick.weights);
        else
            edit_split_edge_at(&editor->session, pick.ends[0], pick.ends[1], pick.h);
        editor_commit(editor, "Split");
    } else {
        select_pick(editor, pick, false);
        editor_interrupt(editor);
        if (!editor->session.posing)
            editor_perform(editor, ACTION_EXTRUDE);
    }
}

// The third and later clicks of a burst do nothing.
static void click(Editor *editor)
{
    const Press *press = &editor->press;
    bool toggle = press->input.modifiers & WITH_SHIFT;
    if (editor_has_brush(editor) && !toggle && press->clicks == 1) { // a dab
        sketch_mode_begin(editor, press->input.cursor);
        sketch_mode_finish(editor);
    } else if (press->clicks == 1 || toggle) {
        select_pick(editor, press->pick, toggle);
    } else if (press->clicks == 2 && !editor_has_brush(editor) && !editor_is_posed(editor)) {
        double_click(editor, prefer_node(editor, press->pick));
    }
    editor->last_click = *press;
}

// Dragging part of the selection moves all of it, except that one node of a clicked segment or face moves alone.
static bool drags_whole_selection(const EditSession *session, Pick pick)
{
    const Selection *selection = &session->selection;
    bool is_one_member = selection_pick_count(selection) == 1 && selection->nodes.count == 2 + selection->faces.count;
    if (pick.kind != PICK_NODE)
        return pick_is_selected(session, pick) && !(pick.kind == PICK_SIDE && is_one_member);
    return pick_is_selected(session, pick) && !is_one_member && !selection_is_side(selection, session->scene);
}

// A corner of an unlocked reference picture is grabbed before the shape, and the rest of it after.
static bool grabs_reference(const Editor *editor)
{
    const Press *press = &editor->press;
    ReferencePart part =
        reference_tool_pick(&editor->reference, editor->session.scene, &editor->view, press->input.cursor);
    return press->input.button == BUTTON_LEFT &&
           (part < REFERENCE_CORNERS || (part == REFERENCE_INSIDE && press->pick.kind == PICK_NOTHING));
}

void mouse_begin_drag(Editor *editor)
{
    const Press *press = &editor->press;
    MouseButton button = press->input.button;
    bool draws = editor->sketch.on; // Then the right button has to orbit.
    if ((button == BUTTON_RIGHT && !draws) || (press->input.modifiers & WITH_SHIFT)) {
        editor->mode = MODE_PAN;
    } else if (button == BUTTON_LEFT && draws) {
        sketch_mode_begin(editor, press->input.cursor);
    } else if (grabs_reference(editor)) {
        reference_tool_begin(&editor->reference, editor->session.scene, &editor->view, press->input.cursor);
        editor->mode = MODE_REFERENCE;
    } else if (button != BUTTON_LEFT || press->pick.kind == PICK_NOTHING) {
        editor->mode = MODE_ORBIT;
    } else {
        if (editor->session.posing || !drags_whole_selection(&editor->session, press->pick))
            select_pick(editor, press->pick, false);
        if (editor->session.selection.nodes.count == 0)
            return; // There was no memory to select it with.
        transform_mode_begin(editor, TRANSFORM_MOVE, press->input.cursor, press->pick);
    }
}

void mouse_follow_cursor(Editor *editor, Pixel from)
{
    Viewport *view = &editor->view;
    Pixel cursor = editor->latest.cursor, pressed = editor->press.input.cursor;
    if (editor->mode == MODE_PRESSED && pixel_distance(cursor, pressed) >= DRAG_THRESHOLD * view->scale) {
        mouse_begin_drag(editor);
        from = pressed;
    }
    if (editor->mode == MODE_ORBIT)
        viewport_orbit(view, from, cursor);
    else if (editor->mode == MODE_PAN)
        viewport_pan(view, from, cursor,
                     camera_project(&view->camera, point_under_cursor(editor, editor->press.pick)).depth);
    else if (editor->mode == MODE_TRANSFORM)
        transform_mode_update(editor);
    else if (editor->mode == MODE_SKETCH)
        sketch_tool_follow(&editor->sketch, &editor->session, view, cursor);
    else if (editor->mode == MODE_PLANE)
        plane_tool_slide(&editor->planes, &editor->session, view, pressed, editor->latest);
    else if (editor->mode == MODE_REFERENCE)
        reference_tool_drag(&editor->reference, &editor->session, view, cursor);
    else if (editor->mode == MODE_PROBE)
        editor->probe.point = vec3_add(editor->probe.point, viewport_step_to(view, editor->probe.point, cursor));
}

static void select_in_box(Editor *editor)
{
    EditSession *session = &editor->session;
    Pixel a = editor->press.input.cursor, b = editor->latest.cursor;
    if (!(editor->latest.modifiers & WITH_SHIFT))
        selection_clear(&session->selection);
    selection_unpick(&session->selection);
    for (uint32_t node = 0; node < session->scene->node_slots; node++) {
        Pixel p;
        if (viewport_project(&editor->view, edit_session_position(session, node), &p) &&
            (p.x - a.x) * (p.x - b.x) <= 0 && (p.y - a.y) * (p.y - b.y) <= 0)
            selection_add_node(&session->selection, session->scene, node);
    }
}

static void choose_target(Editor *editor, Pick pick)
{
    EditSession *session = &editor->session;
    editor->mode = MODE_IDLE;
    if (pick.kind == PICK_NOTHING)
        return;
    selection_add_node(&session->selection, session->scene, pick_as_node(session, pick).index);
    if (session->selection.nodes.count > 1)
        editor_perform(editor, editor->pending);
}

// A burst is a run of clicks, each soon after the one before and in the same place.
static int number_in_burst(const Editor *editor, Input input)
{
    const Input *before = &editor->last_click.input;
    bool follows = input.seconds - input.delay_s - before->seconds <= DOUBLE_CLICK_SECONDS &&
                   pixel_distance(input.cursor, before->cursor) <= viewport_reach_px(&editor->view, DOUBLE_CLICK_REACH);
    return follows ? editor->last_click.clicks + 1 : 1;
}

static void grab_any_plane(Editor *editor, Pixel cursor)
{
    editor->planes.hovered = plane_tool_pick(&editor->session, &editor->view, cursor);
    if (editor->planes.hovered == NO_INDEX)
        return;
    selection_clear(&editor->session.selection);
    plane_tool_begin(&editor->planes, &editor->session, &editor->view);
    editor->mode = MODE_PLANE;
}

// A click finishes a transform, unless its own burst started it. A double-click extrudes again from the new node.
static void press_in_transform(Editor *editor, Press press)
{
    if (press.clicks > 1 || editor->transform.kind == TRANSFORM_EXTRUDE)
        editor->last_click = press;
    if (press.clicks == 1)
        transform_mode_finish(editor);
}

void mouse_press(Editor *editor, Input input)
{
    bool left = input.button == BUTTON_LEFT;
    Press press = {input, .clicks = number_in_burst(editor, input), .was_armed = editor->mode == MODE_ARMED};
    editor->last_click = (Press){0};
    if (editor->mode != MODE_IDLE && !left) {
        if (input.button == BUTTON_RIGHT)
            editor_interrupt(editor);
    } else if (editor->mode == MODE_TRANSFORM) {
        press_in_transform(editor, press);
    } else if (editor->mode == MODE_ARMED) {
        editor->mode = MODE_IDLE;
        editor_perform(editor, editor->pending);
        editor->press = press;
        editor->button_down = editor->mode == MODE_TRANSFORM;
    } else if (editor->mode == MODE_TARGET) {
        choose_target(editor, pick_at(&editor->session, &editor->view, input.cursor));
    } else if (editor->mode == MODE_EYEDROPPER) {
        eyedropper_finish(editor);
    } else if (!editor->button_down) {
        editor_refresh_probe(editor);
        press.pick = pick_at(&editor->session, &editor->view, input.cursor);
        editor->press = press;
        editor->button_down = true;
        editor->mode = editor->mode == MODE_BOX_READY  ? MODE_BOX
                       : left && editor->probe.hovered ? MODE_PROBE
                                                       : MODE_PRESSED;
        if (left && editor->mode == MODE_PRESSED)
            grab_any_plane(editor, input.cursor);
    }
}

void mouse_release(Editor *editor, Input input)
{
    if (!editor->button_down || input.button != editor->press.input.button)
        return;
    const Press *press = &editor->press;
    if (press->was_armed && pixel_distance(input.cursor, press->input.cursor) < DRAG_THRESHOLD * editor->view.scale) {
        editor->button_down = false; // It was a click, so the gesture goes on until the next.
        editor->last_click = *press;
        return;
    }
    if (editor->mode == MODE_PRESSED && input.button == BUTTON_LEFT)
        click(editor);
    else if (editor->mode == MODE_BOX)
        select_in_box(editor);
    else if (editor->mode == MODE_TRANSFORM || editor->mode == MODE_PLANE || editor->mode == MODE_REFERENCE ||
             editor->mode == MODE_SKETCH)
        editor_perform(editor, ACTION_CONFIRM);
    if (editor->button_down)
        editor_interrupt(editor);
}

void mouse_wheel(Editor *editor, Input input)
{
    double notches = clamp(input.wheel, -10, 10);
    if (editor->mode == MODE_TRANSFORM &&
        transform_turn_wheel(&editor->transform, &editor->session, &editor->view, notches)) {
        transform_mode_update(editor);
        return;
    }
    if (editor->mode == MODE_SKETCH || (editor->sketch.on && (input.modifiers & WITH_SHIFT))) {
        sketch_mode_resize(editor, notches);
        return;
    }
    Pick pick = editor->mode == MODE_TRANSFORM ? (Pick){.kind = PICK_NODE, .point = editor->transform.grab}
                                               : pick_at(&editor->session, &editor->view, input.cursor);
    viewport_zoom(&editor->view, point_under_cursor(editor, pick), pow(ZOOM_PER_NOTCH, notches));
}

// Pans at the depth of the camera's target, so that the speed does not jump when the fingers cross an outline.
void mouse_pinch(Editor *editor, Input input)
{
    Viewport *view = &editor->view;
    if (editor->mode == MODE_SKETCH) // The first finger was not drawing after all.
        editor_interrupt(editor);
    Pixel from = {input.cursor.x - input.slide.x, input.cursor.y - input.slide.y};
    viewport_pan(view, from, input.cursor, viewport_target_depth(view));
    if (input.spread != 1)
        viewport_zoom(view, point_under_cursor(editor, pick_at(&editor->session, view, input.cursor)), input.spread);
}
