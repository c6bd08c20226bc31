#include "viewer/transform/transform.h"

#include "edit/faces/respan.h"
#include "edit/pose/attachments.h"
#include "edit/pose/skeleton_search.h"
#include "edit/sculpt/patterns.h"
#include "edit/session/commit.h"
#include "edit/topology/edit.h"
#include "viewer/transform/transform_kinds.h"

#include <stdlib.h>

static const double REACH_PER_NOTCH = 1.2, THICKNESS_PER_NOTCH = 1.15;
static const double LEAST_TRAVEL = 3; // in points: a copy that the mouse has moved less lies on its original

Vec3 transform_point_under(const Viewport *view, Pixel cursor, Vec3 level)
{
    if (camera_project(&view->camera, level).depth <= 0)
        level = view->viewpoint.target;
    return vec3_add(level, viewport_step_to(view, level, cursor));
}

static void take_new_node(Transform *transform, EditSession *session, const Viewport *view)
{
    NodeData data = {.position = scene_within_limits(transform->grab),
                     .style.group = edit_session_group_for_new(session)};
    if (scene_has_radii(session->scene) || session->scene->node_count == 0)
        data.style.radius =
            min_of(viewport_round_length(view, data.position, TRANSFORM_PLACED_RADIUS), SCENE_MAX_VALUE);
    uint32_t node = history_add_node(&session->history, data);
    data.position = mirror_point(data.position);
    drag_set_take(&transform->drag_set, session, node,
                  session->mirror ? history_add_node(&session->history, data) : NO_INDEX);
    selection_clear(&session->selection);
    if (node != NO_INDEX)
        selection_add_node(&session->selection, session->scene, node);
}

static void take_selection(Transform *transform, EditSession *session, const Viewport *view)
{
    (void)view;
    DragSet *drag_set = &transform->drag_set;
    bool soft = transform_is_soft(transform, session);
    drag_set_take_selection(drag_set, session, transform->anchor);
    if (soft)
        skeleton_take_nearby(drag_set, session, session->soft_reach);
    if (transform->kind == TRANSFORM_MOVE && (soft || attachments_follow_selection(session)))
        attachments_take(drag_set, session, NO_INDEX);
}

static void take_swing(Transform *transform, EditSession *session, const Viewport *view)
{
    (void)view;
    transform->joint = pose_take_swing(&transform->drag_set, session, transform->anchor);
    if (transform->joint != NO_INDEX)
        transform->pivot = edit_session_position(session, transform->joint);
    else if (attachments_follow_selection(session))
        attachments_take(&transform->drag_set, session, NO_INDEX);
}

static void take_extrusion(Transform *transform, EditSession *session, const Viewport *view)
{
    (void)view;
    edit_extrude(session, &transform->drag_set);
}

static void take_duplicate(Transform *transform, EditSession *session, const Viewport *view)
{
    (void)view;
    edit_duplicate(session, &transform->drag_set);
}

static void take_pose(Transform *transform, EditSession *session, const Viewport *view)
{
    pose_take(&transform->pose, &transform->drag_set, session,
              (PoseRequest){transform->anchor, transform->count, view->camera.forward});
    transform->count = transform->pose.forks_passed;
}

static const NumberRule DISTANCE = {"Distance", -SCENE_MAX_VALUE, SCENE_MAX_VALUE, false};
static const NumberRule ANGLE = {"Angle", -SCENE_MAX_VALUE, SCENE_MAX_VALUE, false};
static const NumberRule FACTOR = {"Factor", -SCENE_MAX_VALUE, SCENE_MAX_VALUE, false};
static const NumberRule RADIUS = {"Radius", 0, SCENE_MAX_VALUE, false};
static const NumberRule RING_RADIUS = {"Radius", 1 / SCENE_MAX_VALUE, SCENE_MAX_VALUE, false};
static const NumberRule ARC_ANGLE = {"Angle", -TRANSFORM_WIDEST_ARC, TRANSFORM_WIDEST_ARC, false};

const TransformTraits transform_traits[] = {
    [TRANSFORM_MOVE] = {"Move", take_selection, transform_move, &DISTANCE, .flags = MOVES | SLIDES | SOFTENS},
    [TRANSFORM_EXTRUDE] = {"Extrude", take_extrusion, transform_move, &DISTANCE,
                           .flags = MOVES | SLIDES | MAKES_NODES | COPIES},
    [TRANSFORM_DUPLICATE] = {"Duplicate", take_duplicate, transform_move, &DISTANCE, .flags = MOVES | SLIDES | COPIES},
    [TRANSFORM_POSE] = {"Pose", take_pose, transform_move, &DISTANCE, .flags = MOVES},
    [TRANSFORM_PLACE] = {"Place", take_new_node, transform_move, &DISTANCE, .flags = MOVES | MAKES_NODES},
    [TRANSFORM_REPEAT] = {"Repeat", transform_make_pattern, transform_move, &DISTANCE, .flags = MOVES | COPIES,
                          .first_count = 3, .least_count = 2},
    [TRANSFORM_REPEAT_AROUND] = {"Repeat around", transform_make_pattern, transform_lay_around, &ANGLE, .flags = COPIES,
                                 .first_count = 6, .least_count = 2},
    [TRANSFORM_RING] = {"Ring", transform_make_pattern, transform_lay_curve, &RING_RADIUS, .flags = CURVES,
                        .first_count = 12, .least_count = 3},
    [TRANSFORM_ARC] = {"Arc", transform_make_pattern, transform_lay_curve, &RING_RADIUS, .flags = CURVES | BENDS_EDGES,
                       .first_count = 7, .least_count = 2},
    [TRANSFORM_FILLET] = {"Round corners", transform_make_fillets, transform_lay_fillets, &RING_RADIUS,
                          .flags = BENDS_EDGES},
    [TRANSFORM_ROTATE] = {"Rotate", take_swing, transform_rotate, &ANGLE, .flags = 0},
    [TRANSFORM_SCALE] = {"Scale", take_swing, transform_scale, &FACTOR, .flags = 0},
    [TRANSFORM_RADIUS] = {"Radius", take_selection, transform_thicken, &RADIUS, .flags = SOFTENS},
};

static NumberRule amount_rule(const Transform *transform)
{
    if (transform->kind == TRANSFORM_FILLET)
        return (NumberRule){RING_RADIUS.name, RING_RADIUS.least, transform->fillets.largest, false};
    return transform_is_spanning_arc(transform) ? ARC_ANGLE : *transform_traits[transform->kind].amount;
}

static NumberRule count_rule(const Transform *transform)
{
    return (NumberRule){"Count", transform_traits[transform->kind].least_count, PATTERN_MAX_COUNT, true};
}

static void take(Transform *transform, EditSession *session, const Viewport *view)
{
    transform_traits[transform->kind].take(transform, session, view);
    if (transform->drag_set.count > 0)
        transform->origin = transform->drag_set.held[0].start;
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
                             .first_new_node = session->scene->node_slots,
                             .h = 0.5,
                             .thickness = 1,
                             .lock = kind == TRANSFORM_PLACE ? LOCK_SURFACE : LOCK_NONE};
    Vec3 held = grabbed.kind != PICK_NOTHING    ? grabbed.point
                : transform->anchor != NO_INDEX ? edit_session_position(session, transform->anchor)
                                                : view->viewpoint.target;
    bool has_sides = session->selection.nodes.count > 1 && session->scene->nodes[transform->anchor].face_degree > 0;
    bool jumps_to_cursor = kind == TRANSFORM_EXTRUDE && !has_sides && camera_project(&view->camera, held).depth > 0;
    transform->grab = jumps_to_cursor ? held : transform_point_under(view, cursor, held);
    if (transform->anchor != NO_INDEX)
        transform->pivot = box_center(selection_bounds(&session->selection, session->scene));
    transform->count = transform_traits[kind].first_count;
    transform->types_count = transform_is_pattern(transform);
    if (transform_has(transform, COPIES | CURVES | BENDS_EDGES))
        for (size_t i = 0; i < session->selection.nodes.count; i++)
            index_set_add(&transform->originals, session->selection.nodes.members[i]);
    if (transform->originals.failed)
        history_out_of_memory(&session->history);
    else
        take(transform, session, view);
    note_segment(transform, session, grabbed);
}

// The drag set clamps to the limit, so a value that is on it has been cut short.
static bool has_reached_limit(const DragSet *drag_set, const EditSession *session)
{
    for (const Held *held = drag_set->held; held < drag_set->held + drag_set->count; held++) {
        Vec3 p = edit_session_position(session, held->node);
        for (int axis = 0; axis < 3; axis++)
            if (fabs(vec3_component(p, axis)) >= SCENE_MAX_VALUE &&
                fabs(vec3_component(held->start, axis)) < SCENE_MAX_VALUE)
                return true;
        if (drag_set->styles_kept && own_radius_at(session, held->node) >= SCENE_MAX_VALUE &&
            held->radius < SCENE_MAX_VALUE)
            return true;
    }
    return false;
}

void transform_update(Transform *transform, EditSession *session, const Viewport *view, Pixel cursor, bool snapping)
{
    Pointer pointer = {view, cursor, snapping};
    transform->snap = (Snap){0};
    transform->held_back = transform->past_limit = false;
    if (session->history.failed || transform->drag_set.count == 0 ||
        camera_project(&view->camera, transform->grab).depth <= 0)
        return;
    transform_traits[transform->kind].update(transform, session, pointer);
    transform->past_limit = transform->typed.given && has_reached_limit(&transform->drag_set, session);
}

void transform_toggle_lock(Transform *transform, EditSession *session, const Viewport *view, Pixel cursor, Lock lock)
{
    if (session->history.failed || transform->drag_set.count == 0 || transform->kind == TRANSFORM_RADIUS ||
        transform->kind == TRANSFORM_FILLET || (!lock_is_axis(lock) && !transform_is_move(transform)) ||
        (lock == LOCK_LINE && transform->kind == TRANSFORM_POSE))
        return;
    if (lock == LOCK_LINE && transform->lock != LOCK_LINE)
        transform_prepare_slide(transform, session, view, cursor);
    bool possible = lock != LOCK_LINE || transform->line_count > 0;
    transform->lock = transform->lock == lock || !possible ? LOCK_NONE : lock;
}

static void release_nodes(Transform *transform)
{
    drag_set_release(&transform->drag_set);
    pose_release(&transform->pose);
    free(transform->fillets.points);
    transform->fillets = (FilletSet){0};
}

static void select_originals(const Transform *transform, EditSession *session)
{
    if (!transform_has(transform, COPIES | CURVES | BENDS_EDGES))
        return;
    selection_clear(&session->selection);
    for (size_t i = 0; i < transform->originals.count; i++)
        selection_add_node(&session->selection, session->scene, transform->originals.members[i]);
}

// Takes back the open step, and starts it again with the settings as they are now.
static void take_again(Transform *transform, EditSession *session, const Viewport *view)
{
    release_nodes(transform);
    history_cancel(&session->history);
    select_originals(transform, session);
    if (shape_update(session->shape, session->scene, NULL) && !session->selection.nodes.failed)
        take(transform, session, view);
    else
        history_out_of_memory(&session->history);
    if (transform_is_pattern(transform))
        transform->segment = NO_INDEX;
}

static void set_count(Transform *transform, EditSession *session, const Viewport *view, int count)
{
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
    if (transform_has(transform, MAKES_NODES)) {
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
    double most = transform_is_pattern(transform) ? PATTERN_MAX_COUNT : INFINITY;
    set_count(transform, session, view, (int)clamp(transform->count + whole, count_rule(transform).least, most));
    return true;
}

void transform_type(Transform *transform, EditSession *session, const Viewport *view, unsigned character)
{
    TypedValue *typed = transform_typed_value(transform);
    NumberRule rule = transform->types_count ? count_rule(transform) : amount_rule(transform);
    if (character)
        typed_value_append(typed, character, rule);
    else
        typed_value_erase(typed, rule);
    if (transform->types_count && typed->given)
        set_count(transform, session, view, (int)typed->value);
}

bool transform_check_typed(const Transform *transform, Error *error)
{
    if (!typed_value_check(&transform->typed_count, count_rule(transform), error) ||
        !typed_value_check(&transform->typed, amount_rule(transform), error))
        return false;
    if (transform->typed.text[0] && transform->lock == LOCK_SURFACE)
        return error_set(error, "Distance \"%s\" has no direction on the surface: press X, Y or Z",
                         transform->typed.text);
    if (transform->past_limit)
        return error_set(error, "%s \"%s\" would reach the scene's limit of 1e15", amount_rule(transform).name,
                         transform->typed.text);
    return true;
}

bool transform_would_stack(const Transform *transform, const EditSession *session, const Viewport *view)
{
    const DragSet *drag_set = &transform->drag_set;
    bool typed = transform->typed.given;
    if (!transform_has(transform, COPIES) || session->history.failed)
        return false;
    for (size_t i = 0; i < drag_set->count; i++) {
        Vec3 start = i == 0 ? transform->origin : drag_set->held[i].start;
        double travel = vec3_distance(start, edit_session_position(session, drag_set->held[i].node));
        if (travel > (typed ? 0 : LEAST_TRAVEL * drag_set->held[i].weight * viewport_point_size(view, start)))
            return false;
    }
    return true;
}

bool transform_commit(Transform *transform, EditSession *session, Error *error)
{
    if (transform_has(transform, BENDS_EDGES))
        respan_new_nodes(&session->history, transform->first_new_node);
    release_nodes(transform);
    index_set_release(&transform->originals);
    return edit_session_commit(session, transform_name(transform), error);
}

void transform_cancel(Transform *transform, EditSession *session)
{
    release_nodes(transform);
    edit_session_cancel(session);
    select_originals(transform, session);
    index_set_release(&transform->originals);
}
