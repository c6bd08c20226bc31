// The gestures that make rings, arcs, fillets and copies.
#include "viewer/transform/transform_kinds.h"

#include "edit/sculpt/patterns.h"
#include "scene/measure.h"

// In points.
static const double FIRST_RING_RADIUS = 60, SMALLEST_RING_RADIUS = 4, FIRST_THICKNESS = 8;

static const double COLLAR_SHARE = 0.4; // the thickness of a ring about a node, as a share of that node's radius

static NodeData ring_model(Transform *transform, const EditSession *session, const Viewport *view)
{
    const Scene *scene = session->scene;
    NodeData model = {.position = transform->grab};
    if (scene->node_count == 0)
        model.style.radius = viewport_round_length(view, model.position, FIRST_THICKNESS);
    else if (scene_has_radii(scene))
        model.style.radius = scene_typical_radius(scene);
    if (transform->originals.count == 1) {
        model.position = edit_session_position(session, transform->anchor);
        model.style.radius = scene_has_radii(scene) ? COLLAR_SHARE * own_radius_at(session, transform->anchor) : 0;
    } else if (session->mirror &&
               fabs(model.position.x) < TRANSFORM_MIRROR_REACH * viewport_point_size(view, model.position)) {
        model.position.x = 0;
    }
    model.position = transform->pivot = scene_within_limits(model.position);
    model.style.radius = min_of(model.style.radius, SCENE_MAX_VALUE);
    return model;
}

static void make_copies(Transform *transform, EditSession *session)
{
    DragSet originals = {0};
    drag_set_take_selection(&originals, session, transform->anchor);
    bool mirror = session->mirror, around = transform->kind == TRANSFORM_REPEAT_AROUND;
    if (around && originals.count > 0)
        transform->joint = pose_joint_of(&originals, session);
    if (transform->joint != NO_INDEX)
        transform->pivot = edit_session_position(session, transform->joint);
    // Copies that circle the mirror plane would be flattened on it or doubled, so they ignore the mirror.
    if (around && (originals.straddles ||
                   (transform->joint != NO_INDEX && edit_session_twin(session, transform->joint) == transform->joint)))
        session->mirror = false;
    drag_set_release(&originals);
    pattern_make_copies(&transform->drag_set, session, transform->count, transform->joint);
    session->mirror = mirror;
}

void transform_make_pattern(Transform *transform, EditSession *session, const Viewport *view)
{
    if (transform_is_spanning_arc(transform))
        pattern_make_arc(&transform->drag_set, session, transform->count);
    else if (transform_has(transform, CURVES))
        pattern_make_ring(&transform->drag_set, session, ring_model(transform, session, view), transform->count,
                          transform->kind == TRANSFORM_RING);
    else
        make_copies(transform, session);
}

static Vec3 pattern_axis(Transform *transform, const Viewport *view)
{
    return transform->direction =
               lock_is_axis(transform->lock) ? lock_axis(transform->lock) : transform_axis(viewport_facing_axis(view));
}

static void lay_ring(Transform *transform, EditSession *session, Pointer pointer)
{
    const Viewport *view = pointer.view;
    Vec3 center = transform->pivot, axis = pattern_axis(transform, view);
    double radius = vec3_distance(center, transform_point_under(view, pointer.cursor, center));
    if (radius < SMALLEST_RING_RADIUS * viewport_point_size(view, center))
        radius = viewport_round_length(view, center, FIRST_RING_RADIUS);
    double spacing = snap_grid_spacing(view, center);
    radius = pointer.snapping ? max_of(snap_round(radius, spacing), spacing) : radius;
    transform->amount = transform->typed.given ? transform->typed.value : radius;

    // Starting from the top keeps it symmetric about X = 0.
    Vec3 up = from_y_up((Vec3){0, 1, 0}, session->scene->settings.z_up);
    Vec3 top = vec3_dot(up, axis) == 0 ? up : vec3_cross(axis, transform_axis(0));
    Circle circle = {center, axis, vec3_scale(top, transform->amount), 360.0 / transform->count};
    if (transform->kind == TRANSFORM_ARC) {
        circle.first = vec3_cross(circle.first, axis);
        circle.step_degrees = 180.0 / (transform->count - 1);
    }
    pattern_lay_circle(&transform->drag_set, session, circle);
}

static void lay_arc(Transform *transform, EditSession *session, Pointer pointer)
{
    const uint32_t *nodes = session->selection.nodes.members;
    Vec3 ends[2] = {edit_session_position(session, nodes[0]), edit_session_position(session, nodes[1])};
    Vec3 middle = transform->pivot = vec3_mix(ends[0], ends[1], 0.5), chord = vec3_sub(ends[1], ends[0]);
    Vec3 side = vec3_across(vec3_sub(transform_point_under(pointer.view, pointer.cursor, middle), middle),
                            vec3_normalize(chord));
    double degrees = 4 * atan2(2 * vec3_length(side), vec3_length(chord)) * 180 / PI;
    degrees = pointer.snapping ? snap_round(degrees, TRANSFORM_ANGLE_STEP) : degrees;
    degrees = transform->typed.given ? transform->typed.value : degrees;
    transform->amount = clamp(degrees, -TRANSFORM_WIDEST_ARC, TRANSFORM_WIDEST_ARC);
    if (lock_is_axis(transform->lock))
        side = transform->direction = lock_axis(transform->lock);
    pattern_lay_arc(&transform->drag_set, session, ends, side, transform->amount);
}

void transform_make_fillets(Transform *transform, EditSession *session, const Viewport *view)
{
    (void)view;
    fillets_make(&transform->fillets, &transform->drag_set, session);
}

void transform_lay_fillets(Transform *transform, EditSession *session, Pointer pointer)
{
    double largest = transform->fillets.largest,
           radius = largest / 3 * max_of(transform_growth(transform, pointer), 1e-3);
    double spacing = snap_grid_spacing(pointer.view, transform->pivot);
    radius = pointer.snapping ? max_of(snap_round(radius, spacing), spacing) : radius;
    transform->amount = transform->typed.given ? transform->typed.value : min_of(radius, largest);
    fillets_lay(&transform->fillets, &transform->drag_set, session, transform->amount);
}

// With no joint to go round, the axis passes through the cursor.
void transform_lay_around(Transform *transform, EditSession *session, Pointer pointer)
{
    DragSet *drag_set = &transform->drag_set;
    if (transform->joint == NO_INDEX) {
        transform->pivot = transform_point_under(pointer.view, pointer.cursor, transform->grab);
        if (pointer.snapping) {
            transform->snap = snap_to_node((SnapScope){session, pointer.view, &drag_set->moving}, pointer.cursor);
            if (transform->snap.kind == SNAP_NONE)
                transform->snap = snap_to_grid(pointer.view, transform->pivot);
            transform->pivot = transform->snap.point;
        }
    }
    Vec3 axis = pattern_axis(transform, pointer.view);
    transform->amount = transform->typed.given ? transform->typed.value : 360.0 / transform->count;
    for (size_t i = 0; i < drag_set->count; i++) {
        Held held = drag_set->held[i];
        Rotation turn = rotation_by_degrees(axis, remainder(transform->amount, 720) * held.weight);
        drag_set_place(drag_set, session, i,
                       vec3_add(held.start, rotation_shift(turn, vec3_sub(held.start, transform->pivot))));
    }
}

void transform_lay_curve(Transform *transform, EditSession *session, Pointer pointer)
{
    if (transform_is_spanning_arc(transform))
        lay_arc(transform, session, pointer);
    else
        lay_ring(transform, session, pointer);
}
