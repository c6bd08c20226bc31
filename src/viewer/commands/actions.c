#include "viewer/commands/actions.h"

#include "edit/pose/skeleton_search.h"
#include "edit/topology/edit.h"
#include "viewer/commands/group_actions.h"
#include "viewer/commands/sculpt_actions.h"

static const double RADIUS_STEP = 1.15;

static void select_hovered_if_empty(Editor *editor)
{
    EditSession *session = &editor->session;
    if (session->selection.nodes.count == 0 && editor->hover.kind == PICK_NODE)
        selection_add_node(&session->selection, session->scene, editor->hover.index);
    else if (session->selection.nodes.count == 0 && editor->hover.kind == PICK_SEGMENT)
        selection_add_segment(&session->selection, session->scene, editor->hover.index);
}

// With nothing selected, a key acts on what the cursor is over.
static bool need_selection(Editor *editor, Action action)
{
    select_hovered_if_empty(editor);
    if (editor->session.selection.nodes.count == 0)
        editor_say(editor, "%s: click a node or a segment first", binding_for_action(action)->name);
    editor->session.focus = selection_last_node(&editor->session.selection);
    return editor->session.selection.nodes.count > 0;
}

static void update_transform(Editor *editor)
{
    transform_update(&editor->transform, &editor->session, &editor->view, editor->latest.cursor,
                     editor->latest.modifiers & WITH_CTRL);
}

static void confirm(Editor *editor)
{
    Error error;
    const Transform *transform = &editor->transform;
    const TypedValue *typed = transform->types_count ? &transform->typed_count : &transform->typed;
    if (editor->mode == MODE_TRANSFORM && typed->text[0] && !typed->valid) {
        editor_say(editor, "\"%s\" is not a number: finish it, or erase it with Backspace", typed->text);
        editor->button_down = false;
        return;
    }
    if (editor->mode == MODE_TRANSFORM && transform->held_back && transform_is_move(transform))
        editor_say(editor, "The mirror keeps that on X = 0: turn it off to move it");
    if (editor->mode == MODE_TRANSFORM && !transform_commit(&editor->transform, &editor->session, &error))
        editor_complain(editor, "%s failed: %s", transform_name(&editor->transform), error.text);
    else if (editor->mode == MODE_PLANE)
        editor_commit(editor, "Slide plane");
    editor->mode = MODE_IDLE;
    editor->button_down = false;
}

static TransformKind kind_of(const Editor *editor, Action action)
{
    static const TransformKind kinds[] = {
        [ACTION_MOVE] = TRANSFORM_MOVE,           [ACTION_EXTRUDE] = TRANSFORM_EXTRUDE,
        [ACTION_DUPLICATE] = TRANSFORM_DUPLICATE, [ACTION_ROTATE] = TRANSFORM_ROTATE,
        [ACTION_SCALE] = TRANSFORM_SCALE,         [ACTION_RADIUS] = TRANSFORM_RADIUS,
        [ACTION_PLACE] = TRANSFORM_PLACE,         [ACTION_OVER_SURFACE] = TRANSFORM_MOVE,
        [ACTION_RING] = TRANSFORM_RING,           [ACTION_ARC] = TRANSFORM_ARC,
        [ACTION_REPEAT] = TRANSFORM_REPEAT,       [ACTION_REPEAT_AROUND] = TRANSFORM_REPEAT_AROUND};
    return action == ACTION_MOVE && editor->session.posing ? TRANSFORM_POSE : kinds[action];
}

static bool goes_by_travel(Action action)
{
    return (action >= ACTION_MOVE && action <= ACTION_RADIUS) || action == ACTION_DUPLICATE ||
           (action >= ACTION_OVER_SURFACE && action <= ACTION_REPEAT_AROUND);
}

static void begin_transform(Editor *editor, TransformKind kind, Pixel cursor, Pick grabbed)
{
    Transform *transform = &editor->transform;
    EditSession *session = &editor->session;
    transform_begin(transform, kind, session, &editor->view, cursor, grabbed);
    editor->mode = MODE_TRANSFORM;
    bool swings_nothing =
        kind == TRANSFORM_ROTATE && session->selection.nodes.count == 1 && transform->joint == NO_INDEX;
    if (session->history.failed) {
        confirm(editor);
    } else if (transform->drag_set.count == 0 || swings_nothing) {
        editor_interrupt(editor);
        editor_say(
            editor,
            "That node is in a loop, which cannot bend without stretching: pose the node that the loop hangs from");
    } else if (kind == TRANSFORM_EXTRUDE || kind == TRANSFORM_PLACE || transform_is_pattern(transform)) {
        transform_update(transform, session, &editor->view, cursor, false);
    }
}

void editor_begin_drag(Editor *editor, Pixel cursor, Pick grabbed)
{
    begin_transform(editor, kind_of(editor, ACTION_MOVE), cursor, grabbed);
}

static void toggle_lock(Editor *editor, Lock lock)
{
    if (editor->mode != MODE_TRANSFORM)
        return;
    Transform *transform = &editor->transform;
    transform_toggle_lock(transform, &editor->session, &editor->view, editor->latest.cursor, lock);
    if (lock == LOCK_LINE && transform->kind < TRANSFORM_POSE && transform->line_count == 0)
        editor_say(editor, "There is no segment here to slide along");
    update_transform(editor);
}

bool editor_adjust_transform(Editor *editor, Input input)
{
    Transform *transform = &editor->transform;
    if (editor->mode != MODE_TRANSFORM)
        return false;
    if (input.kind == INPUT_WHEEL) {
        if (!transform_turn_wheel(transform, &editor->session, &editor->view, clamp(input.wheel, -10, 10)))
            return false;
    } else if (typed_value_accepts(input.character) || input.key == KEY_BACKSPACE) {
        transform_type(transform, &editor->session, &editor->view, input.character);
    } else {
        return input.key >= '0' && input.key <= '9'; // A digit's key comes just before its character.
    }
    update_transform(editor);
    return true;
}

static void step_radius(Editor *editor, double factor)
{
    EditSession *session = &editor->session;
    DragSet drag_set = {0};
    drag_set_take_selection(&drag_set, session, selection_last_node(&session->selection));
    if (session->soft)
        skeleton_take_nearby(&drag_set, session, session->soft_reach);
    for (size_t i = 0; i < drag_set.count; i++) {
        const Held *held = &drag_set.held[i];
        bool from_nothing = held->radius == 0 && factor > 1;
        drag_set_resize(&drag_set, session, i,
                        from_nothing ? held->weight * viewport_point_size(&editor->view, held->start)
                                     : held->radius * pow(factor, held->weight));
    }
    drag_set_release(&drag_set);
    editor_commit(editor, "Radius");
}

static void join(Editor *editor, Action action)
{
    EditSession *session = &editor->session;
    size_t count = session->selection.nodes.count;
    if (count == 1) {
        editor->mode = MODE_TARGET;
        editor->pending = action;
        return;
    }
    if (action == ACTION_MERGE)
        edit_merge(session);
    else if (count > EDIT_MAX_CONNECTED)
        editor_say(editor, "Connect joins up to %d nodes at a time", EDIT_MAX_CONNECTED);
    else if (!edit_connect(session))
        editor_say(editor, "Those nodes are connected already");
    editor_commit(editor, binding_for_action(action)->name);
}

static void act_on_selection(Editor *editor, Action action)
{
    EditSession *session = &editor->session;
    switch (action) {
    case ACTION_SELECT_CONNECTED:
        selection_add_connected(&session->selection, session->scene);
        break;
    case ACTION_SPLIT:
        if (!edit_split(session))
            editor_say(editor, "Split: click a segment first");
        editor_commit(editor, "Split");
        break;
    case ACTION_DELETE:
        edit_delete(session);
        editor_commit(editor, "Delete");
        break;
    case ACTION_CONNECT:
    case ACTION_MERGE:
        join(editor, action);
        break;
    case ACTION_THINNER:
    case ACTION_THICKER:
        step_radius(editor, action == ACTION_THICKER ? RADIUS_STEP : 1 / RADIUS_STEP);
        break;
    default:
        begin_transform(editor, kind_of(editor, action), editor->latest.cursor, (Pick){0});
        if (action == ACTION_OVER_SURFACE)
            toggle_lock(editor, LOCK_SURFACE);
    }
}

static void act_on_groups(Editor *editor, Action action)
{
    if (!group_action_needs_selection(action) || need_selection(editor, action))
        group_action_perform(editor, action);
}

static bool is_sculpt_action(Action action)
{
    Group group = binding_for_action(action)->group;
    return (group == GROUP_POSE || group == GROUP_SCULPT) && !goes_by_travel(action);
}

static void act_on_shape(Editor *editor, Action action)
{
    if (!sculpt_action_needs_selection(action) || need_selection(editor, action))
        sculpt_action_perform(editor, action);
}

static bool means_chosen_plane(const Editor *editor)
{
    return editor->planes.chosen != NO_INDEX && editor->session.selection.nodes.count == 0 &&
           editor->hover.kind == PICK_NOTHING;
}

static void step_history(Editor *editor, bool forward)
{
    const char *name = forward ? edit_session_redo(&editor->session) : edit_session_undo(&editor->session);
    if (name)
        editor_say(editor, "%s: %s", forward ? "Redone" : "Undone", name);
    else
        editor_say(editor, "Nothing to %s", forward ? "redo" : "undo");
}

// A small selection is shown with the segments that it ends, as one node alone says little.
static Box box_to_frame(const EditSession *session)
{
    const IndexSet *nodes = &session->selection.nodes;
    if (nodes->count == 0)
        return box_grow(shape_bounds(session->shape), 0.25 * session->shape->swell);
    Box box = box_empty();
    for (size_t i = 0; i < nodes->count; i++)
        box = box_union(box, box_of_sphere(edit_session_position(session, nodes->members[i]),
                                           edit_session_radius(session, nodes->members[i])));
    uint32_t node = nodes->members[0], segment = session->scene->nodes[node].first_segment;
    if (nodes->count > 2)
        return box;
    uint32_t neighbour = segment == NO_INDEX ? node : scene_other_end(session->scene, segment, node);
    double length = vec3_distance(edit_session_position(session, node), edit_session_position(session, neighbour));
    return box_grow(box, max_of(length / (double)nodes->count, 3 * edit_session_radius(session, node)));
}

static Pixel picture_middle(const Viewport *view)
{
    return (Pixel){0.5 * view->camera.width, 0.5 * view->camera.height};
}

static uint32_t segment_to_probe(const Editor *editor)
{
    const EditSession *session = &editor->session;
    uint32_t segment = selection_only_segment(&session->selection, session->scene);
    if (segment == NO_INDEX && editor->hover.kind == PICK_SEGMENT)
        return editor->hover.index;
    if (segment != NO_INDEX)
        return segment;
    uint32_t node = selection_last_node(&session->selection);
    node = node != NO_INDEX ? node : pick_nearest_node(session, &editor->view, picture_middle(&editor->view));
    return node != NO_INDEX ? session->scene->nodes[node].first_segment : NO_INDEX;
}

// The probe starts off one end of its segment, where the clamp has something to show, and toward the middle of the
// picture.
static void toggle_probe(Editor *editor)
{
    const double offset_points = 70;
    Probe *probe = &editor->probe;
    *probe = (Probe){!probe->shown, false, editor->view.viewpoint.target, segment_to_probe(editor)};
    if (probe->segment == NO_INDEX)
        return;
    const Viewport *view = &editor->view;
    const uint32_t *ends = editor->session.scene->segments[probe->segment].nodes;
    double least = INFINITY;
    for (int corner = 0; corner < 4; corner++) {
        Vec3 end = edit_session_position(&editor->session, ends[corner % 2]);
        Vec3 along = vec3_normalize(vec3_sub(end, edit_session_position(&editor->session, ends[1 - corner % 2])));
        Vec3 aside = vec3_scale(vec3_normalize(vec3_cross(along, view->camera.forward)), corner < 2 ? 1 : -1);
        Vec3 point = vec3_step(end, vec3_add(along, aside), offset_points * viewport_point_size(view, end));
        Pixel pixel;
        if (viewport_project(view, point, &pixel) && pixel_distance(pixel, picture_middle(view)) < least) {
            least = pixel_distance(pixel, picture_middle(view));
            probe->point = point;
        }
    }
}

static Action act_on_view(Editor *editor, Action action)
{
    Viewport *view = &editor->view;
    if (action == ACTION_FRAME)
        viewport_fly_to(view, box_to_frame(&editor->session), editor->latest.seconds);
    else if (action == ACTION_VIEW_FRONT || action == ACTION_VIEW_SIDE || action == ACTION_VIEW_TOP)
        viewport_look_from(
            view, from_y_up((Vec3){action == ACTION_VIEW_SIDE, action == ACTION_VIEW_TOP, action == ACTION_VIEW_FRONT},
                            view->viewpoint.z_up));
    else if (action == ACTION_VIEW_OPPOSITE)
        viewport_look_from(view, view->camera.forward);
    else if (action == ACTION_ORTHOGRAPHIC)
        viewport_set_orthographic(view, !view->viewpoint.orthographic);
    else if (action == ACTION_PROBE)
        toggle_probe(editor);
    else
        return action;
    return ACTION_NONE;
}

Action editor_perform(Editor *editor, Action action)
{
    EditSession *session = &editor->session;
    viewport_advance(&editor->view, INFINITY);
    switch (action) {
    case ACTION_BOX:
        editor->mode = MODE_BOX_READY;
        break;
    case ACTION_SELECT_ALL:
        selection_add_all(&session->selection, session->scene);
        break;
    case ACTION_DESELECT:
        selection_clear(&session->selection);
        session->group = session->scene->settings.group_order[0];
        editor->planes.chosen = NO_INDEX;
        break;
    case ACTION_MIRROR:
        session->mirror = !session->mirror;
        editor_say(editor, session->mirror ? "Mirror on: every edit is repeated across X = 0" : "Mirror off");
        break;
    case ACTION_UNDO:
    case ACTION_REDO:
        step_history(editor, action == ACTION_REDO);
        break;
    case ACTION_LOCK_X:
    case ACTION_LOCK_Y:
    case ACTION_LOCK_Z:
    case ACTION_SLIDE:
    case ACTION_LOCK_SURFACE:
        toggle_lock(editor, (Lock)(LOCK_X + action - ACTION_LOCK_X));
        break;
    case ACTION_NEXT_VALUE:
        editor->transform.types_count ^= editor->mode == MODE_TRANSFORM && transform_is_pattern(&editor->transform);
        break;
    case ACTION_COPY:
        return need_selection(editor, action) ? action : ACTION_NONE;
    case ACTION_PASTE:
        return action;
    case ACTION_PLACE:
    case ACTION_RING:
    case ACTION_ARC:
        begin_transform(editor, kind_of(editor, action), editor->latest.cursor, (Pick){0});
        break;
    case ACTION_CONFIRM:
        confirm(editor);
        break;
    case ACTION_CANCEL:
        editor_interrupt(editor);
        break;
    default:
        if (action == ACTION_NONE || binding_for_action(action)->group >= GROUP_VIEW)
            return act_on_view(editor, action);
        if (binding_for_action(action)->group == GROUP_PARTS)
            act_on_groups(editor, action);
        else if (is_sculpt_action(action))
            act_on_shape(editor, action);
        else if (action == ACTION_DELETE && means_chosen_plane(editor))
            group_action_remove_plane(editor);
        else if (need_selection(editor, action))
            act_on_selection(editor, action);
    }
    return ACTION_NONE;
}

Action editor_choose(Editor *editor, Action action)
{
    if (!goes_by_travel(action) || editor->mode != MODE_IDLE)
        return editor_perform(editor, action);
    editor->mode = MODE_ARMED;
    editor->pending = action;
    return ACTION_NONE;
}
