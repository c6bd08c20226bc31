#include "viewer/transform/transform.h"

#include "edit/pose/attachments.h"
#include "edit/pose/skeleton_search.h"
#include "edit/topology/edit.h"
#include "viewer/transform/transform_kinds.h"

static const double REACH_PER_NOTCH = 1.2, THICKNESS_PER_NOTCH = 1.15;
static const double PLACED_RADIUS = 5; // in points, until it meets the surface

const char *transform_name(const Transform *transform)
{
    static const char *const names[] = {"Move",          "Extrude", "Duplicate", "Pose",   "Place", "Repeat",
                                        "Repeat around", "Ring",    "Arc",       "Rotate", "Scale", "Radius"};
    return names[transform->kind];
}

Vec3 transform_point_under(const Viewport *view, Pixel cursor, Vec3 level)
{
    if (camera_project(&view->camera, level).depth <= 0)
        level = view->viewpoint.target;
    return vec3_add(level, viewport_step_to(view, level, cursor));
}

// One node or one segment moves alone, so that it can be pulled clear of what it touches.
static bool carries_attachments(const EditSession *session)
{
    size_t count = session->selection.nodes.count;
    return count > 2 && count < session->scene->node_count;
}

static void take_new_node(Transform *transform, EditSession *session, const Viewport *view)
{
    NodeData data = {.position = scene_within_limits(transform->grab),
                     .style.group = edit_session_group_for_new(session)};
    if (scene_has_radii(session->scene) || session->scene->node_count == 0)
        data.style.radius = min_of(viewport_round_length(view, data.position, PLACED_RADIUS), SCENE_MAX_VALUE);
    uint32_t node = history_add_node(&session->history, data);
    data.position = mirror_point(data.position);
    drag_set_take(&transform->drag_set, session, node,
                  session->mirror ? history_add_node(&session->history, data) : NO_INDEX);
    selection_clear(&session->selection);
    if (node != NO_INDEX)
        selection_add_node(&session->selection, session->scene, node);
}

static void take_selection(Transform *transform, EditSession *session)
{
    DragSet *drag_set = &transform->drag_set;
    bool soft = transform_is_soft(transform, session);
    drag_set_take_selection(drag_set, session, transform->anchor);
    if (soft)
        skeleton_take_nearby(drag_set, session, session->soft_reach);
    if (transform->kind == TRANSFORM_MOVE && (soft || carries_attachments(session)))
        attachments_take(drag_set, session, NO_INDEX);
}

static void take_swing(Transform *transform, EditSession *session)
{
    transform->joint = pose_take_swing(&transform->drag_set, session, transform->anchor);
    if (transform->joint != NO_INDEX)
        transform->pivot = edit_session_position(session, transform->joint);
    else if (carries_attachments(session))
        attachments_take(&transform->drag_set, session, NO_INDEX);
}

static void take(Transform *transform, EditSession *session, const Viewport *view)
{
    TransformKind kind = transform->kind;
    if (kind == TRANSFORM_EXTRUDE) {
        edit_extrude(session, &transform->drag_set);
    } else if (kind == TRANSFORM_DUPLICATE) {
        edit_duplicate(session, &transform->drag_set);
    } else if (kind == TRANSFORM_POSE) {
        pose_take(&transform->pose, &transform->drag_set, session,
                  (PoseRequest){transform->anchor, transform->count, view->camera.forward});
        transform->count = transform->pose.forks_passed;
    } else if (kind == TRANSFORM_PLACE) {
        take_new_node(transform, session, view);
    } else if (transform_is_pattern(transform)) {
        transform_make_pattern(transform, session, view);
    } else if (kind == TRANSFORM_ROTATE || kind == TRANSFORM_SCALE) {
        take_swing(transform, session);
    } else {
        take_selection(transform, session);
    }
}

static void note_segment(Transform *transform, const EditSession *session, Pick grabbed)
{
    transform->segment = selection_only_segment(&session->selection, session->scene);
    if (grabbed.kind == PICK_SEGMENT) {
        transform->segment = grabbed.index;
        transform->h = grabbed.h;
    } else if (grabbed.kind == PICK_NODE && transform->segment != NO_INDEX) {
        transform->h = session->scene->segments[transform->segment].nodes[1] == grabbed.index;
    }
}

static uint32_t anchor_of(TransformKind kind, const EditSession *session, Pick grabbed)
{
    uint32_t segment = selection_only_segment(&session->selection, session->scene);
    if (kind == TRANSFORM_POSE && grabbed.kind != PICK_NODE && (grabbed.kind == PICK_SEGMENT || segment != NO_INDEX))
        return pose_outer_end(session->scene, grabbed.kind == PICK_SEGMENT ? grabbed.index : segment);
    return grabbed.kind != PICK_NOTHING ? pick_as_node(session, grabbed).index
                                        : selection_last_node(&session->selection);
}

void transform_begin(Transform *transform, TransformKind kind, EditSession *session, const Viewport *view, Pixel cursor,
                     Pick grabbed)
{
    *transform = (Transform){.kind = kind,
                             .anchor = anchor_of(kind, session, grabbed),
                             .joint = NO_INDEX,
                             .first_cursor = cursor,
                             .h = 0.5,
                             .thickness = 1,
                             .lock = kind == TRANSFORM_PLACE ? LOCK_SURFACE : LOCK_NONE};
    Vec3 held = grabbed.kind != PICK_NOTHING    ? grabbed.point
                : transform->anchor != NO_INDEX ? edit_session_position(session, transform->anchor)
                                                : view->viewpoint.target;
    bool jumps_to_cursor = kind == TRANSFORM_EXTRUDE && camera_project(&view->camera, held).depth > 0;
    transform->grab = jumps_to_cursor ? held : transform_point_under(view, cursor, held);
    if (transform->anchor != NO_INDEX)
        transform->pivot = box_center(selection_bounds(&session->selection, session->scene));
    if (transform_is_pattern(transform)) {
        transform->count = transform_first_count(kind);
        transform->types_count = true;
        for (size_t i = 0; i < session->selection.nodes.count; i++)
            index_set_add(&transform->originals, session->selection.nodes.members[i]);
    }
    if (transform->originals.failed)
        history_out_of_memory(&session->history);
    else
        take(transform, session, view);
    note_segment(transform, session, grabbed);
}

void transform_update(Transform *transform, EditSession *session, const Viewport *view, Pixel cursor, bool snapping)
{
    Pointer pointer = {view, cursor, snapping};
    transform->snap = (Snap){0};
    transform->held_back = false;
    if (session->history.failed || transform->drag_set.count == 0 ||
        camera_project(&view->camera, transform->grab).depth <= 0)
        return;
    if (transform_is_move(transform))
        transform_move(transform, session, pointer);
    else if (transform_is_pattern(transform))
        transform_lay_pattern(transform, session, pointer);
    else if (transform->kind == TRANSFORM_ROTATE)
        transform_rotate(transform, session, pointer);
    else if (transform->kind == TRANSFORM_SCALE)
        transform_scale(transform, session, pointer);
    else
        transform_thicken(transform, session, pointer);
}

void transform_toggle_lock(Transform *transform, EditSession *session, const Viewport *view, Pixel cursor, Lock lock)
{
    if (session->history.failed || transform->drag_set.count == 0 || transform->kind == TRANSFORM_RADIUS ||
        (lock > LOCK_Z && !transform_is_move(transform)) || (lock == LOCK_LINE && transform->kind == TRANSFORM_POSE))
        return;
    if (lock == LOCK_LINE && transform->lock != LOCK_LINE)
        transform_prepare_slide(transform, session, view, cursor);
    bool possible = lock != LOCK_LINE || transform->line_count > 0;
    transform->lock = transform->lock == lock || !possible ? LOCK_NONE : lock;
}

static void let_go(Transform *transform)
{
    drag_set_release(&transform->drag_set);
    pose_release(&transform->pose);
}

static void select_originals(const Transform *transform, EditSession *session)
{
    if (!transform_is_pattern(transform))
        return;
    selection_clear(&session->selection);
    for (size_t i = 0; i < transform->originals.count; i++)
        selection_add_node(&session->selection, session->scene, transform->originals.members[i]);
}

// Takes back the open step, and starts it again with the settings as they are now.
static void take_again(Transform *transform, EditSession *session, const Viewport *view)
{
    let_go(transform);
    history_cancel(&session->history);
    select_originals(transform, session);
    if (shape_update(session->shape, session->scene, NULL) && !session->selection.nodes.failed)
        take(transform, session, view);
    else
        history_out_of_memory(&session->history);
    if (transform_is_pattern(transform))
        transform->segment = NO_INDEX;
}

static void set_count(Transform *transform, EditSession *session, const Viewport *view, double wanted)
{
    int count =
        transform->kind == TRANSFORM_POSE ? (int)max_of(wanted, 0) : transform_allowed_count(transform->kind, wanted);
    if (count == transform->count || transform->originals.failed)
        return;
    transform->count = count;
    take_again(transform, session, view);
}

bool transform_turn_wheel(Transform *transform, EditSession *session, const Viewport *view, double notches)
{
    if (transform_is_soft(transform, session)) {
        session->soft_reach = clamp(session->soft_reach * pow(REACH_PER_NOTCH, notches), 1e-300, 1e30);
        take_again(transform, session, view);
        return true;
    }
    if (transform->kind == TRANSFORM_EXTRUDE || transform->kind == TRANSFORM_PLACE) {
        transform->thickness = clamp(transform->thickness * pow(THICKNESS_PER_NOTCH, notches), 1e-9, 1e9);
        for (size_t i = 0; i < transform->drag_set.count; i++)
            drag_set_resize(&transform->drag_set, session, i,
                            transform->drag_set.held[i].radius * transform->thickness);
        return true;
    }
    if (!transform_is_pattern(transform) && transform->kind != TRANSFORM_POSE)
        return false;
    double whole = trunc(transform->wheel + notches);
    transform->wheel += notches - whole;
    if (whole != 0)
        transform->typed_count = (TypedValue){0};
    set_count(transform, session, view, transform->count + whole);
    return true;
}

void transform_type(Transform *transform, EditSession *session, const Viewport *view, unsigned character)
{
    TypedValue *typed = transform->types_count ? &transform->typed_count : &transform->typed;
    if (character)
        typed_value_append(typed, character);
    else
        typed_value_erase(typed);
    if (transform->types_count && typed->given)
        set_count(transform, session, view, typed->value);
}

bool transform_commit(Transform *transform, EditSession *session, Error *error)
{
    if (transform->kind == TRANSFORM_EXTRUDE || transform->kind == TRANSFORM_PLACE || transform->kind == TRANSFORM_ARC)
        edit_weld_twins(session, &transform->drag_set);
    let_go(transform);
    index_set_release(&transform->originals);
    return edit_session_commit(session, transform_name(transform), error);
}

void transform_cancel(Transform *transform, EditSession *session)
{
    let_go(transform);
    edit_session_cancel(session);
    select_originals(transform, session);
    index_set_release(&transform->originals);
}
