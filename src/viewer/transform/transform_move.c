// The gestures in which something follows the cursor.
#include "viewer/transform/transform_kinds.h"

#include "edit/sculpt/surface_hit.h"
#include "scene/solids.h"

static const double AIM_TRAVEL = 3; // in points: a cursor that has moved less shows no direction
static const double PLACED_SHARE =
    0.25; // the radius of a node placed on the surface, as a share of the radius under it

// The mirror plane attracts a new node, and a single node that is dragged up to it from further off.
static bool lands_on_mirror(const Transform *transform, const EditSession *session, const Viewport *view, Vec3 position)
{
    if (!session->mirror || session->model_twins || viewport_axis(view) == 0 || transform->snap.kind != SNAP_NONE ||
        transform->typed.given)
        return false;
    const Held *first = &transform->drag_set.held[0];
    double reach = TRANSFORM_MIRROR_REACH * viewport_point_size(view, position);
    bool meets_twin = transform->kind == TRANSFORM_MOVE && transform->drag_set.count == 1 && first->twin != NO_INDEX &&
                      fabs(first->start.x) > 2 * reach;
    return (transform_has(transform, MAKES_NODES) || meets_twin) && fabs(position.x) < reach;
}

static bool can_leave_mirror(const Transform *transform)
{
    if (transform->kind == TRANSFORM_POSE || transform->kind == TRANSFORM_REPEAT)
        return !transform->drag_set.straddles;
    return !drag_set_is_on_mirror(&transform->drag_set);
}

// Moves everything by `shift`. The anchor's position is set directly, so that a snap is exact.
static void shift_all(Transform *transform, EditSession *session, const Viewport *view, Vec3 shift, Vec3 anchor)
{
    DragSet *drag_set = &transform->drag_set;
    if (!can_leave_mirror(transform)) {
        transform->held_back = shift.x != 0 && shift.y == 0 && shift.z == 0;
        shift.x = 0;
        anchor.x = drag_set->held[0].start.x;
    }
    transform->amount = vec3_length(shift);
    if (transform->kind == TRANSFORM_POSE) {
        pose_reach(&transform->pose, drag_set, session, anchor);
        transform->amount =
            vec3_distance(edit_session_position(session, drag_set->held[0].node), drag_set->held[0].start);
        return;
    }
    for (size_t i = 0; i < drag_set->count; i++) {
        Vec3 position = i == 0 ? anchor : vec3_step(drag_set->held[i].start, shift, drag_set->held[i].weight);
        position.x = lands_on_mirror(transform, session, view, position) ? 0 : position.x;
        drag_set_place(drag_set, session, i, position);
    }
}

// From the anchor to the lowest point of all that is solid and turns with it, as a toe does with an ankle.
static Vec3 offset_to_sole(const DragSet *drag_set, const EditSession *session, Vec3 up)
{
    Vec3 anchor = edit_session_position(session, drag_set->held[0].node), lowest = {0, 0, 0};
    for (const Held *held = drag_set->held; held < drag_set->held + drag_set->count; held++) {
        Vec3 offset = vec3_step(vec3_sub(edit_session_position(session, held->node), anchor), up, -held->radius);
        if (held->bone == 0 && held->weight == 1 && vec3_dot(offset, up) < vec3_dot(lowest, up) &&
            node_is_solid(session->scene, held->node))
            lowest = offset;
    }
    return lowest;
}

// Stands what is dragged on the ground, if `anchor` would take it near that or below. A foot turns as its leg bends, so
// this takes a few tries.
static bool stand_on_ground(Transform *transform, EditSession *session, const Viewport *view, Vec3 anchor)
{
    const int most_tries = 50;
    const DragSet *drag_set = &transform->drag_set;
    Vec3 start = drag_set->held[0].start, up = from_y_up((Vec3){0, 1, 0}, view->viewpoint.z_up);
    if (!transform->has_ground || (transform->lock != LOCK_NONE && !vec3_equal(transform->direction, up)))
        return false;
    shift_all(transform, session, view, vec3_sub(anchor, start), anchor);
    Vec3 sole = vec3_add(anchor, offset_to_sole(drag_set, session, up));
    if (snap_to_ground(view, sole, transform->ground).kind == SNAP_NONE)
        return false;
    double point = viewport_point_size(view, sole);
    for (int tries = 0; tries < most_tries && fabs(vec3_dot(sole, up) - transform->ground) > 1e-6 * point; tries++) {
        anchor = vec3_step(anchor, up, transform->ground - vec3_dot(sole, up));
        shift_all(transform, session, view, vec3_sub(anchor, start), anchor);
        sole = vec3_add(anchor, offset_to_sole(drag_set, session, up));
    }
    sole = vec3_add(edit_session_position(session, drag_set->held[0].node), offset_to_sole(drag_set, session, up));
    bool reaches = fabs(vec3_dot(sole, up) - transform->ground) < 0.1 * point;
    transform->snap = reaches ? snap_to_ground(view, sole, transform->ground) : (Snap){0};
    return true;
}

// When one segment is being dragged, lays it along a nearby segment, keeping its length. False when none is near.
static bool lay_along_segment(Transform *transform, EditSession *session, SnapScope scope, Vec3 shift)
{
    DragSet *drag_set = &transform->drag_set;
    if (drag_set->count != 2 || transform->segment == NO_INDEX || !transform_has(transform, SLIDES) ||
        session->selection.nodes.count != 2)
        return false;
    size_t first = drag_set->held[1].node == session->scene->segments[transform->segment].nodes[0];
    Vec3 a = drag_set->held[first].start, b = drag_set->held[!first].start, held = vec3_mix(a, b, transform->h);
    Pixel pixel;
    if (!viewport_project(scope.view, vec3_add(held, shift), &pixel))
        return false;
    transform->snap = snap_to_segment(scope, pixel);
    if (transform->snap.kind == SNAP_NONE)
        return false;
    Vec3 along = transform->snap.along;
    double length = vec3_dot(along, vec3_sub(b, a)) < 0 ? -vec3_distance(a, b) : vec3_distance(a, b);
    drag_set_place(drag_set, session, first, vec3_step(transform->snap.point, along, -transform->h * length));
    drag_set_place(drag_set, session, !first, vec3_step(transform->snap.point, along, (1 - transform->h) * length));
    transform->amount = vec3_distance(held, transform->snap.point);
    return true;
}

static Snap snap_anchor(const Transform *transform, SnapScope scope, Vec3 anchor)
{
    Pixel pixel;
    if (!viewport_project(scope.view, anchor, &pixel))
        return (Snap){0};
    Snap snap = snap_to_node(scope, pixel);
    if (snap.kind == SNAP_NONE)
        snap = snap_to_segment(scope, pixel);
    return snap.kind != SNAP_NONE ? snap : snap_to_line(scope, pixel, transform->drag_set.held[0].node);
}

static void move_freely(Transform *transform, EditSession *session, const Viewport *view, Pixel cursor, bool snapping)
{
    Vec3 start = transform->drag_set.held[0].start;
    Vec3 shift = viewport_step_to(view, transform->grab, cursor), anchor = vec3_add(start, shift);
    if (snapping) {
        SnapScope scope = {session, view, &transform->drag_set.moving};
        if (stand_on_ground(transform, session, view, anchor) || lay_along_segment(transform, session, scope, shift))
            return;
        transform->snap = snap_anchor(transform, scope, anchor);
        if (transform->snap.kind == SNAP_NONE)
            transform->snap = snap_to_grid(view, anchor);
        anchor = transform->snap.point;
        shift = vec3_sub(anchor, start);
    }
    shift_all(transform, session, view, shift, anchor);
}

// Of the lines to slide along, the one that looks most like the way the cursor has gone.
static Vec3 likeliest_line(const Transform *transform, const Viewport *view, Pixel cursor)
{
    Vec3 gone = vec3_normalize(viewport_step_to(view, transform->grab, cursor)), forward = view->camera.forward;
    int best = 0;
    double best_fit = -INFINITY;
    for (int i = 0; i < transform->line_count; i++) {
        Vec3 line = transform->lines[i];
        double fit = vec3_dot(gone, vec3_normalize(vec3_step(line, forward, -vec3_dot(line, forward))));
        fit = fit < 0 ? -0.5 * fit : fit; // Going along a segment beats going straight away from another.
        if (fit > best_fit) {
            best_fit = fit;
            best = i;
        }
    }
    return transform->lines[best];
}

// How far along a line the cursor is. Along the line of sight, where that cannot be seen, moving up goes further away.
static double distance_along(const Transform *transform, const Viewport *view, Pixel cursor)
{
    Vec3 grab = transform->grab, direction = transform->direction;
    double facing = vec3_dot(direction, view->camera.forward);
    if (fabs(facing) > 0.999)
        return facing * vec3_dot(viewport_step_to(view, grab, cursor), view->camera.up);
    // Take the cursor to the line as the picture shows it, and only then into the scene.
    double unit = 100 * viewport_point_size(view, grab);
    Vec3 ahead = vec3_step(grab, direction, unit);
    Pixel a, b;
    if (!viewport_project(view, grab, &a) || !viewport_project(view, ahead, &b))
        return 0;
    double t = segment_projection((Vec3){cursor.x, cursor.y, 0}, (Vec3){a.x, a.y, 0}, (Vec3){b.x, b.y, 0});
    double size_here = viewport_point_size(view, grab), size_ahead = viewport_point_size(view, ahead);
    return unit * t * size_here /
           max_of(size_ahead + t * (size_here - size_ahead),
                  0.02 * size_ahead); // The limit stops short of the horizon.
}

static void move_along_lock(Transform *transform, EditSession *session, const Viewport *view, Pixel cursor,
                            bool snapping)
{
    Lock lock = transform->lock;
    Vec3 direction = transform->direction =
        lock == LOCK_LINE ? likeliest_line(transform, view, cursor) : lock_axis(lock);
    Vec3 start = transform->drag_set.held[0].start;
    double distance = distance_along(transform, view, cursor);
    if (snapping) {
        Vec3 free = vec3_step(start, direction, distance);
        if (stand_on_ground(transform, session, view, free))
            return;
        Pixel pixel;
        if (viewport_project(view, free, &pixel))
            transform->snap = snap_to_node((SnapScope){session, view, &transform->drag_set.moving}, pixel);
        double origin = lock == LOCK_LINE ? 0 : vec3_dot(start, direction);
        if (transform->snap.kind == SNAP_NODE)
            distance = vec3_dot(vec3_sub(transform->snap.point, start), direction);
        else if (lock != LOCK_LINE)
            distance = snap_round(origin + distance, snap_grid_spacing(view, free)) - origin;
    }
    shift_all(transform, session, view, vec3_scale(direction, distance), vec3_step(start, direction, distance));
}

static void move_over_surface(Transform *transform, EditSession *session, const Viewport *view, Pixel cursor)
{
    DragSet *drag_set = &transform->drag_set;
    bool is_new = transform->kind == TRANSFORM_PLACE;
    SurfaceHit hit = surface_hit_under(session, &drag_set->moving, camera_ray(&view->camera, cursor.x, cursor.y));
    if (!hit.hit) {
        if (is_new) // Anything else stays where it last met the surface.
            move_freely(transform, session, view, cursor, false);
        return;
    }
    shift_all(transform, session, view, vec3_sub(hit.point, drag_set->held[0].start), hit.point);
    // A sheet may be far thinner than anything that is put on it.
    double least = hit.on_face ? TRANSFORM_PLACED_RADIUS * viewport_point_size(view, hit.point) : 0;
    double radius = transform->thickness * max_of(PLACED_SHARE * hit.radius, least);
    if (is_new && scene_has_radii(session->scene) && radius > 0)
        drag_set_resize(drag_set, session, 0, snap_round(radius, pow(10, floor(log10(radius)) - 1)));
    if (is_new)
        drag_set_match_color(drag_set, session, 0, hit.color);
}

// With no lock it goes the way that the cursor has, or else along X.
static void move_as_typed(Transform *transform, EditSession *session, const Viewport *view, Pixel cursor)
{
    Vec3 gone = viewport_step_to(view, transform->grab, cursor);
    if (transform->lock == LOCK_LINE)
        transform->direction = likeliest_line(transform, view, cursor);
    else if (lock_is_axis(transform->lock))
        transform->direction = lock_axis(transform->lock);
    else if (vec3_length(gone) >= AIM_TRAVEL * viewport_point_size(view, transform->grab))
        transform->direction = vec3_normalize(gone);
    else
        transform->direction = transform_axis(0);
    Vec3 shift = vec3_scale(transform->direction, transform->typed.value);
    shift_all(transform, session, view, shift, vec3_add(transform->drag_set.held[0].start, shift));
}

void transform_move(Transform *transform, EditSession *session, Pointer pointer)
{
    if (transform->lock == LOCK_SURFACE)
        move_over_surface(transform, session, pointer.view, pointer.cursor);
    else if (transform->typed.given)
        move_as_typed(transform, session, pointer.view, pointer.cursor);
    else if (transform->lock == LOCK_NONE)
        move_freely(transform, session, pointer.view, pointer.cursor, pointer.snapping);
    else
        move_along_lock(transform, session, pointer.view, pointer.cursor, pointer.snapping);
}

static void add_line(Transform *transform, const EditSession *session, uint32_t from, uint32_t to)
{
    Vec3 along = vec3_sub(edit_session_position(session, to), edit_session_position(session, from));
    if (vec3_length(along) > 0 && transform->line_count < TRANSFORM_MAX_LINES)
        transform->lines[transform->line_count++] = vec3_normalize(along);
}

// A slide goes along the line that things had at first. But after snapping, or for a segment that had no length at
// first, the line wanted is the one they have now.
void transform_prepare_slide(Transform *transform, EditSession *session, const Viewport *view, Pixel cursor)
{
    DragSet *drag_set = &transform->drag_set;
    bool from_here = (transform->snap.kind != SNAP_NONE && transform->snap.kind != SNAP_GRID) ||
                     transform->kind == TRANSFORM_EXTRUDE;
    for (size_t i = 0; i < drag_set->count; i++) {
        Vec3 now = edit_session_position(session, drag_set->held[i].node);
        if (from_here)
            drag_set->held[i].start = drag_set->held[i].reflected ? mirror_point(now) : now;
        else
            drag_set_place(drag_set, session, i, drag_set->held[i].start);
    }
    if (from_here)
        transform->grab = transform_point_under(view, cursor, drag_set->held[0].start);

    const Scene *scene = session->scene;
    uint32_t anchor = drag_set->held[0].node;
    transform->line_count = 0;
    if (transform->segment != NO_INDEX) {
        const uint32_t *ends = scene->segments[transform->segment].nodes;
        add_line(transform, session, ends[0], ends[1]);
        return;
    }
    for (Member m = member_first(scene, anchor); m != NO_INDEX; m = member_next(scene, m, anchor))
        for (int end = 0; end < member_size(m); end++)
            add_line(transform, session, anchor, member_nodes(scene, m)[end]);
}
