#include "transform.h"

#include "edit.h"

// In points.
static const double MIRROR_REACH = 8;     // a new node this near the mirror lands on it
static const double DOUBLING_TRAVEL = 90; // of the cursor, for a size to double
static const double ANGLE_STEP_DEGREES = 15;

static const Vec3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

const char *transform_name(const Transform *transform)
{
    static const char *const names[] = {"Move", "Extrude", "Duplicate", "Rotate", "Scale", "Radius"};
    return names[transform->kind];
}

// The point under the cursor that is as deep as `level`, or as the target when that is behind the eye.
static Vec3 point_under(const Viewport *view, Pixel cursor, Vec3 level)
{
    if (camera_project(&view->camera, level).depth <= 0)
        level = view->viewpoint.target;
    return vec3_add(level, viewport_step_to(view, level, cursor));
}

void transform_begin(Transform *transform, TransformKind kind, EditSession *session, const Viewport *view, Pixel cursor,
                     Pick grabbed)
{
    *transform = (Transform){.kind = kind, .first_cursor = cursor, .h = 0.5, .lock = LOCK_NONE};
    uint32_t anchor =
        grabbed.kind != PICK_NOTHING ? pick_as_node(session, grabbed).index : selection_last_node(&session->selection);
    Vec3 held = grabbed.kind != PICK_NOTHING ? grabbed.point : edit_session_position(session, anchor);
    transform->pivot = box_center(selection_bounds(&session->selection, session->scene));
    bool jumps_to_cursor = kind == TRANSFORM_EXTRUDE && camera_project(&view->camera, held).depth > 0;
    transform->grab = jumps_to_cursor ? held : point_under(view, cursor, held);

    if (kind == TRANSFORM_EXTRUDE)
        edit_extrude(session, &transform->grip);
    else if (kind == TRANSFORM_DUPLICATE)
        edit_duplicate(session, &transform->grip);
    else
        grip_take_selection(&transform->grip, session, anchor);

    transform->segment = selection_only_segment(&session->selection, session->scene);
    if (grabbed.kind == PICK_SEGMENT) {
        transform->segment = grabbed.index;
        transform->h = grabbed.h;
    } else if (grabbed.kind == PICK_NODE && transform->segment != NO_INDEX) {
        transform->h = session->scene->segments[transform->segment].nodes[1] == grabbed.index;
    }
}

// Moves everything by `shift`. The anchor is given its place outright, so that what it snapped to is met exactly.
static void shift_all(Transform *transform, EditSession *session, const Viewport *view, Vec3 shift, Vec3 anchor)
{
    Grip *grip = &transform->grip;
    for (size_t i = 0; i < grip->count; i++) {
        Vec3 position = i == 0 ? anchor : vec3_add(grip->held[i].start, shift);
        if (transform->kind == TRANSFORM_EXTRUDE && session->mirror && viewport_axis(view) != 0 &&
            transform->snap.kind == SNAP_NONE && fabs(position.x) < MIRROR_REACH * viewport_point_size(view, position))
            position.x = 0;
        grip_place(grip, session, i, position);
    }
    transform->amount = vec3_length(shift);
}

// Lays the one segment that is held along a segment near where it is held, keeping its length. False when none is near.
static bool lay_along_segment(Transform *transform, EditSession *session, SnapScope scope, Vec3 shift)
{
    Grip *grip = &transform->grip;
    if (grip->count != 2 || transform->segment == NO_INDEX)
        return false;
    size_t first = grip->held[1].node == session->scene->segments[transform->segment].nodes[0];
    Vec3 a = grip->held[first].start, b = grip->held[!first].start, held = vec3_mix(a, b, transform->h);
    Pixel pixel;
    if (!viewport_project(scope.view, vec3_add(held, shift), &pixel))
        return false;
    transform->snap = snap_to_segment(scope, pixel);
    if (transform->snap.kind == SNAP_NONE)
        return false;
    const uint32_t *ends = session->scene->segments[transform->snap.segment].nodes;
    Vec3 along =
        vec3_normalize(vec3_sub(edit_session_position(session, ends[1]), edit_session_position(session, ends[0])));
    double length = vec3_dot(along, vec3_sub(b, a)) < 0 ? -vec3_distance(a, b) : vec3_distance(a, b);
    grip_place(grip, session, first, vec3_step(transform->snap.point, along, -transform->h * length));
    grip_place(grip, session, !first, vec3_step(transform->snap.point, along, (1 - transform->h) * length));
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
    return snap.kind != SNAP_NONE ? snap : snap_to_line(scope, pixel, transform->grip.held[0].node);
}

static void move_freely(Transform *transform, EditSession *session, const Viewport *view, Pixel cursor, bool snapping)
{
    Vec3 start = transform->grip.held[0].start;
    Vec3 shift = viewport_step_to(view, transform->grab, cursor), anchor = vec3_add(start, shift);
    if (snapping) {
        SnapScope scope = {session, view, &transform->grip.moving};
        if (lay_along_segment(transform, session, scope, shift))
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
    Vec3 direction = transform->direction = lock == LOCK_LINE ? likeliest_line(transform, view, cursor) : axes[lock];
    Vec3 start = transform->grip.held[0].start;
    double distance = distance_along(transform, view, cursor);
    if (snapping) {
        Vec3 free = vec3_step(start, direction, distance);
        Pixel pixel;
        if (viewport_project(view, free, &pixel))
            transform->snap = snap_to_node((SnapScope){session, view, &transform->grip.moving}, pixel);
        double origin = lock == LOCK_LINE ? 0 : vec3_dot(start, direction);
        if (transform->snap.kind == SNAP_NODE)
            distance = vec3_dot(vec3_sub(transform->snap.point, start), direction);
        else if (lock != LOCK_LINE)
            distance = snap_round(origin + distance, snap_grid_spacing(view, free)) - origin;
    }
    shift_all(transform, session, view, vec3_scale(direction, distance), vec3_step(start, direction, distance));
}

static void rotate(Transform *transform, EditSession *session, const Viewport *view, Pixel cursor, bool snapping)
{
    Pixel center, first = transform->first_cursor;
    viewport_project(view, transform->pivot, &center);
    double turned = atan2(cursor.y - center.y, cursor.x - center.x) - atan2(first.y - center.y, first.x - center.x);
    double degrees = remainder(turned * 180 / PI, 360);
    transform->amount = snapping ? snap_round(degrees, ANGLE_STEP_DEGREES) : degrees;

    // About an axis that points away, a positive angle looks clockwise, as it does in pixels.
    Vec3 axis = transform->direction = transform->lock <= LOCK_Z ? axes[transform->lock] : view->camera.forward;
    double angle = transform->amount * PI / 180 * (vec3_dot(axis, view->camera.forward) < 0 ? -1 : 1);
    for (size_t i = 0; i < transform->grip.count; i++) {
        Vec3 start = transform->grip.held[i].start, arm = vec3_sub(start, transform->pivot);
        Vec3 outward = vec3_step(arm, axis, -vec3_dot(arm, axis));
        Vec3 shift = vec3_step(vec3_scale(outward, cos(angle) - 1), vec3_cross(axis, arm), sin(angle));
        grip_place(&transform->grip, session, i, vec3_add(start, shift));
    }
}

// Right and up make things larger. Unlike the distance from a centre, this works when the cursor starts on that centre.
static double growth(const Transform *transform, const Viewport *view, Pixel cursor)
{
    double travel = cursor.x - transform->first_cursor.x + transform->first_cursor.y - cursor.y;
    return exp2(clamp(travel / (DOUBLING_TRAVEL * view->scale), -40, 40));
}

static void scale(Transform *transform, EditSession *session, const Viewport *view, Pixel cursor, bool snapping)
{
    double factor = sqrt(growth(transform, view, cursor));
    factor = transform->amount = snapping ? max_of(snap_round(factor, 0.1), 0.1) : factor;
    bool stretches = transform->lock <= LOCK_Z, has_radii = scene_has_radii(session->scene);
    Vec3 axis = transform->direction = axes[stretches ? transform->lock : 0];
    for (size_t i = 0; i < transform->grip.count; i++) {
        Held held = transform->grip.held[i];
        Vec3 arm = vec3_sub(held.start, transform->pivot);
        arm = stretches ? vec3_scale(axis, vec3_dot(arm, axis)) : arm;
        grip_place(&transform->grip, session, i, vec3_step(held.start, arm, factor - 1));
        if (has_radii)
            grip_resize(&transform->grip, session, i, stretches ? held.radius : held.radius * factor);
    }
}

static void thicken(Transform *transform, EditSession *session, const Viewport *view, Pixel cursor, bool snapping)
{
    double factor = growth(transform, view, cursor);
    for (size_t i = transform->grip.count; i-- > 0;) {
        Held held = transform->grip.held[i];
        // No factor would change a radius of 0, so that grows from a hairline's.
        double radius =
            held.radius > 0 ? held.radius * factor : max_of(0, factor - 1) * viewport_point_size(view, held.start);
        if (snapping && radius > 0)
            radius = snap_round(radius, pow(10, floor(log10(radius))));
        if (factor != 1 || transform->grip.styles_kept)
            grip_resize(&transform->grip, session, i, radius);
        transform->amount = radius;
    }
}

void transform_update(Transform *transform, EditSession *session, const Viewport *view, Pixel cursor, bool snapping)
{
    transform->snap = (Snap){0};
    if (session->history.failed || camera_project(&view->camera, transform->grab).depth <= 0)
        return;
    if (transform->kind == TRANSFORM_ROTATE)
        rotate(transform, session, view, cursor, snapping);
    else if (transform->kind == TRANSFORM_SCALE)
        scale(transform, session, view, cursor, snapping);
    else if (transform->kind == TRANSFORM_RADIUS)
        thicken(transform, session, view, cursor, snapping);
    else if (transform->lock == LOCK_NONE)
        move_freely(transform, session, view, cursor, snapping);
    else
        move_along_lock(transform, session, view, cursor, snapping);
}

static void add_line(Transform *transform, const EditSession *session, uint32_t segment, uint32_t from)
{
    uint32_t to = scene_other_end(session->scene, segment, from);
    Vec3 along = vec3_sub(edit_session_position(session, to), edit_session_position(session, from));
    if (vec3_length(along) > 0 && !scene_is_folded(session->scene, to) && transform->line_count < TRANSFORM_MAX_LINES)
        transform->lines[transform->line_count++] = vec3_normalize(along);
}

// A slide goes along the line that things had at first. But after snapping, or for a segment that had no length at
// first, the line wanted is the one they have now.
static void prepare_slide(Transform *transform, EditSession *session, const Viewport *view, Pixel cursor)
{
    Grip *grip = &transform->grip;
    bool from_here = transform->snap.kind >= SNAP_NODE || transform->kind == TRANSFORM_EXTRUDE;
    for (size_t i = 0; i < grip->count; i++) {
        if (from_here)
            grip->held[i].start = edit_session_position(session, grip->held[i].node);
        else
            grip_place(grip, session, i, grip->held[i].start);
    }
    if (from_here)
        transform->grab = point_under(view, cursor, grip->held[0].start);

    const Scene *scene = session->scene;
    uint32_t anchor = grip->held[0].node;
    transform->line_count = 0;
    if (transform->segment != NO_INDEX)
        add_line(transform, session, transform->segment, scene->segments[transform->segment].nodes[0]);
    else
        for (uint32_t s = scene->nodes[anchor].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, anchor))
            add_line(transform, session, s, anchor);
}

void transform_toggle_lock(Transform *transform, EditSession *session, const Viewport *view, Pixel cursor, Lock lock)
{
    if (session->history.failed || transform->kind == TRANSFORM_RADIUS ||
        (lock == LOCK_LINE && !transform_is_move(transform)))
        return;
    if (lock == LOCK_LINE && transform->lock != LOCK_LINE)
        prepare_slide(transform, session, view, cursor);
    bool possible = lock != LOCK_LINE || transform->line_count > 0;
    transform->lock = transform->lock == lock || !possible ? LOCK_NONE : lock;
}

bool transform_commit(Transform *transform, EditSession *session, Error *error)
{
    if (transform->kind == TRANSFORM_EXTRUDE)
        edit_weld_twins(session, &transform->grip);
    grip_release(&transform->grip);
    return edit_session_commit(session, transform_name(transform), error);
}

void transform_cancel(Transform *transform, EditSession *session)
{
    grip_release(&transform->grip);
    edit_session_cancel(session);
}
