#include "edit/session/drag_set.h"

#include "base/allocate.h"
#include "edit/session/hidden.h"
#include "scene/color.h"

void drag_set_take(DragSet *drag_set, EditSession *session, uint32_t node, uint32_t twin)
{
    if (session->history.failed || index_set_has(&drag_set->moving, node))
        return;
    if (index_set_has(&drag_set->moving, twin))
        twin = NO_INDEX; // Two nodes in one place have found the same twin.
    index_set_add(&drag_set->moving, node);
    if (twin != NO_INDEX)
        index_set_add(&drag_set->moving, twin);
    if (drag_set->moving.failed || !ARRAY_RESERVE(drag_set->held, drag_set->capacity, drag_set->count + 1))
        history_out_of_memory(&session->history);
    else
        drag_set->held[drag_set->count++] =
            (Held){node, twin, edit_session_position(session, node), own_radius_at(session, node), .weight = 1};
}

void drag_set_take_carried(DragSet *drag_set, EditSession *session, uint32_t node, size_t carrier, bool on_twin)
{
    size_t index = drag_set->count;
    bool shown = selection_can_take(session->scene, node);
    drag_set_take(drag_set, session, node, shown ? edit_session_twin(session, node) : NO_INDEX);
    if (drag_set->count == index)
        return;
    Held *held = &drag_set->held[index];
    held->carried = true;
    held->weight = drag_set->held[carrier].weight;
    held->bone = drag_set->held[carrier].bone;
    held->reflected = drag_set->held[carrier].reflected != on_twin;
    held->start = held->reflected ? mirror_point(held->start) : held->start;
}

void drag_set_take_hanging(DragSet *drag_set, EditSession *session)
{
    hidden_find_bodies(drag_set, session);
    const RigidBodies *bodies = &drag_set->bodies;
    for (size_t i = 0, count = drag_set->count; bodies->count > 0 && i < count; i++) {
        for (int on_twin = 0; on_twin < 2; on_twin++) {
            uint32_t number = drag_set->held[i].bodies[on_twin];
            RigidBody body = number > 0 ? bodies->items[number - 1] : (RigidBody){0};
            for (size_t j = body.first; j < body.first + body.count; j++)
                drag_set_take_carried(drag_set, session, bodies->members[j].node, i, on_twin);
        }
    }
}

// Adds the selected nodes that selected ones lead to, from the member `first` of a set on.
static void spread_in_selection(const EditSession *session, IndexSet *nodes, size_t first, bool takes_twins)
{
    const Scene *scene = session->scene;
    for (size_t i = first; i < nodes->count; i++) {
        uint32_t node = nodes->members[i];
        for (Member m = member_first(scene, node); m != NO_INDEX; m = member_next(scene, m, node)) {
            for (int end = 0; end < member_size(m); end++) {
                uint32_t other = member_nodes(scene, m)[end];
                if (index_set_has(&session->selection.nodes, other) &&
                    (takes_twins || !index_set_has(nodes, session->model_twins[other])))
                    index_set_add(nodes, other);
            }
        }
    }
}

static bool is_left_of_twin(const EditSession *session, uint32_t node)
{
    uint32_t twin = session->model_twins[node];
    return edit_session_position(session, node).x <
           (twin == NO_INDEX || twin == node ? 0 : edit_session_position(session, twin).x);
}

// In a pose, a twin that is not held gets the mirrored move afterwards. Both are held only where the spine carries
// them.
static void take_one_side(DragSet *drag_set, EditSession *session, uint32_t anchor)
{
    const IndexSet *selected = &session->selection.nodes;
    const uint32_t *twins = session->model_twins;
    IndexSet nodes = {0};
    for (size_t i = 0; i < selected->count; i++)
        if (twins[selected->members[i]] == selected->members[i])
            index_set_add(&nodes, selected->members[i]);
    spread_in_selection(session, &nodes, 0, true);
    for (size_t i = 0; i <= selected->count; i++) {
        uint32_t node = i == 0 ? anchor : selected->members[i - 1];
        size_t first = nodes.count;
        if (index_set_has(&nodes, node) || index_set_has(&nodes, twins[node]))
            continue;
        bool has_twin = index_set_has(selected, twins[node]);
        bool twin_leads = has_twin && is_left_of_twin(session, node) != is_left_of_twin(session, anchor);
        drag_set->straddles |= has_twin;
        index_set_add(&nodes, twin_leads ? twins[node] : node);
        spread_in_selection(session, &nodes, first, false);
    }
    drag_set_take_nodes(drag_set, session, &nodes, anchor);
    edit_session_release_set(session, &nodes);
}

void drag_set_take_selection(DragSet *drag_set, EditSession *session, uint32_t anchor)
{
    if (session->mirror && session->model_twins)
        take_one_side(drag_set, session, anchor);
    else
        drag_set_take_nodes(drag_set, session, &session->selection.nodes, anchor);
}

void drag_set_take_nodes(DragSet *drag_set, EditSession *session, const IndexSet *nodes, uint32_t anchor)
{
    bool left = edit_session_position(session, anchor).x < 0;
    drag_set_take(drag_set, session, anchor, edit_session_twin(session, anchor));
    for (size_t i = 0; i < nodes->count; i++) {
        uint32_t node = nodes->members[i], twin = edit_session_twin(session, node);
        drag_set->straddles |= index_set_has(nodes, twin);
        if (twin != node && index_set_has(nodes, twin) && (edit_session_position(session, node).x < 0) != left)
            drag_set_take(drag_set, session, twin, node);
        drag_set_take(drag_set, session, node, twin);
    }
}

void drag_set_release(DragSet *drag_set)
{
    free(drag_set->held);
    free(drag_set->own.ends);
    hidden_release_bodies(&drag_set->bodies);
    index_set_release(&drag_set->moving);
    *drag_set = (DragSet){0};
}

bool drag_set_is_on_mirror(const DragSet *drag_set)
{
    for (size_t i = 0; i < drag_set->count; i++)
        if (!drag_set->held[i].carried && drag_set->held[i].twin != drag_set->held[i].node)
            return false;
    return true;
}

static bool has_other_twin(const Held *held)
{
    return held->twin != NO_INDEX && held->twin != held->node;
}

// Records the positions for undo, once. False when the step has failed.
static bool keep_positions(DragSet *drag_set, EditSession *session)
{
    if (!drag_set->positions_kept) {
        hidden_find_bodies(drag_set, session);
        for (size_t i = 0; i < drag_set->bodies.member_count; i++)
            index_set_add(&drag_set->moving, drag_set->bodies.members[i].node);
        if (drag_set->moving.failed)
            history_out_of_memory(&session->history);
        for (size_t i = 0; i < drag_set->moving.count; i++)
            history_keep_position(&session->history, drag_set->moving.members[i]);
    }
    drag_set->positions_kept = true;
    return !session->history.failed;
}

// A body that spans the mirror stays symmetric: it moves within the plane, and turns only about X.
static void place_body(const DragSet *drag_set, Scene *scene, const RigidBody *body, Vec3 position, bool reflected)
{
    const BodyMember *members = drag_set->bodies.members + body->first;
    Vec3 origin = members[0].start;
    if (body->spans_mirror)
        origin.x = position.x = 0;
    const Basis *turn = &drag_set->turn;
    bool turns = drag_set->turns && (!body->spans_mirror || hypot(turn->x.y, turn->x.z) < 1e-9);
    for (size_t i = 0; i < body->count; i++) {
        Vec3 offset = vec3_sub(members[i].start, origin), turned = offset;
        if (turns)
            turned = reflected ? mirror_point(basis_apply(turn, mirror_point(offset))) : basis_apply(turn, offset);
        Vec3 shift = vec3_add(vec3_sub(position, origin), vec3_sub(turned, offset));
        bool leads = i == 0 && !body->spans_mirror;
        scene_move_node(scene, members[i].node,
                        leads ? position : scene_within_limits(vec3_add(members[i].start, shift)));
    }
}

static void place_node(const DragSet *drag_set, Scene *scene, const Held *held, bool on_twin, Vec3 position)
{
    const RigidBodies *bodies = &drag_set->bodies;
    uint32_t node = on_twin ? held->twin : held->node, body = held->bodies[on_twin];
    if (body > 0)
        place_body(drag_set, scene, &bodies->items[body - 1], position, held->reflected != on_twin);
    else if (!index_set_has(&bodies->followers, node) && !index_set_has(&bodies->locked, node))
        scene_move_node(scene, node, position);
}

void drag_set_place(DragSet *drag_set, EditSession *session, size_t i, Vec3 position)
{
    if (!keep_positions(drag_set, session))
        return;
    const Held *held = &drag_set->held[i];
    position = scene_within_limits(held->reflected ? mirror_point(position) : position);
    // Rounding must not keep twins apart: 0.1 + 0.2 - 0.3 is on the mirror.
    bool twins_meet = has_other_twin(held) && fabs(position.x) <= 1e-9 * fabs(held->start.x);
    if (held->twin == held->node || twins_meet)
        position.x = 0;
    if (twins_meet)
        edit_session_note_twins(session, held->node, held->twin);
    place_node(drag_set, session->scene, held, false, position);
    if (has_other_twin(held))
        place_node(drag_set, session->scene, held, true, mirror_point(position));
}

bool drag_one_node(EditSession *session, uint32_t node, Vec3 position)
{
    if (vec3_equal(position, edit_session_position(session, node)))
        return true;
    if (!hidden_needs_node(session->scene, node)) { // A drag set costs memory in proportion to the scene.
        if (history_keep_position(&session->history, node))
            scene_move_node(session->scene, node, position);
        return true;
    }
    DragSet drag_set = {0};
    drag_set_take(&drag_set, session, node, NO_INDEX);
    if (drag_set.count > 0)
        drag_set_place(&drag_set, session, 0, position);
    bool moved = !drag_set_is_locked(&drag_set);
    drag_set_release(&drag_set);
    return moved;
}

// Finds the radii that a resize changes and records them for undo, once. False when the step has failed.
static bool keep_radii(DragSet *drag_set, EditSession *session)
{
    if (drag_set->styles_kept)
        return !session->history.failed;
    drag_set->styles_kept = true;
    edit_session_adopt_default_radius(session);
    ResizeScope scope = {&drag_set->moving, drag_set->scales ? &drag_set->bodies.locked : NULL};
    for (Held *held = drag_set->held; held < drag_set->held + drag_set->count; held++)
        held->targets = own_radius_find_targets(session, held->node, held->twin, scope, &drag_set->own);
    for (size_t end = 0; end < drag_set->own.count; end++)
        member_keep_style(&session->history, drag_set->own.ends[end].member);
    for (size_t i = 0; i < drag_set->moving.count; i++)
        history_keep_style(&session->history, drag_set->moving.members[i]);
    return !session->history.failed;
}

static void set_node_radius(Scene *scene, uint32_t node, double radius)
{
    NodeData data = scene->nodes[node].data;
    data.style.radius = radius;
    scene_set_node(scene, node, data);
}

// Radii that were held->radius become `radius` exactly, and the others are multiplied by `factor`. NaN sets them all.
static double resized(const Held *held, double start, double radius, double factor)
{
    return clamp(start == held->radius || isnan(factor) ? radius : start * factor, 0, SCENE_MAX_VALUE);
}

static void resize(DragSet *drag_set, EditSession *session, size_t i, double radius, double factor)
{
    if (!keep_radii(drag_set, session))
        return;
    Scene *scene = session->scene;
    const Held *held = &drag_set->held[i];
    ResizeTargets targets = held->targets;
    for (uint32_t j = targets.first_end; j < targets.first_end + targets.end_count; j++) {
        OwnEnd own = drag_set->own.ends[j];
        FaceStyle style = member_style(scene, own.member);
        style.radii[own.end] = resized(held, own.start, radius, factor);
        member_set_style(scene, own.member, style);
    }
    if (!targets.node)
        return;
    radius = resized(held, targets.node_start, radius, factor);
    set_node_radius(scene, held->node, radius);
    if (has_other_twin(held))
        set_node_radius(scene, held->twin, radius);
}

void drag_set_resize(DragSet *drag_set, EditSession *session, size_t i, double radius)
{
    double start = drag_set->held[i].radius;
    resize(drag_set, session, i, radius, start > 0 ? min_of(radius / start, 1e300) : 1);
}

void drag_set_set_radius(DragSet *drag_set, EditSession *session, size_t i, double radius)
{
    resize(drag_set, session, i, radius, NAN);
}

void drag_set_rotate(DragSet *drag_set, EditSession *session, Vec3 pivot, Rotation rotation)
{
    drag_set->turns = true;
    drag_set->turn = basis_rotated(basis_scaling(1), rotation);
    for (size_t i = 0; i < drag_set->count; i++) {
        Vec3 start = drag_set->held[i].start;
        drag_set_place(drag_set, session, i, vec3_add(start, rotation_shift(rotation, vec3_sub(start, pivot))));
    }
}

// Call it before anything moves, since it looks for twins.
static void scale_radii(DragSet *drag_set, EditSession *session, double factor)
{
    if (!drag_set->scales) {
        drag_set->scales = true;
        drag_set_take_hanging(drag_set, session);
        if (scene_has_radii(session->scene))
            keep_radii(drag_set, session);
    }
    for (size_t i = 0; drag_set->styles_kept && i < drag_set->count; i++)
        resize(drag_set, session, i, drag_set->held[i].radius * factor, factor);
}

void drag_set_scale(DragSet *drag_set, EditSession *session, Vec3 pivot, double factor)
{
    scale_radii(drag_set, session, fabs(factor));
    drag_set->turns = true;
    drag_set->turn = basis_scaling(factor);
    for (size_t i = 0; i < drag_set->count; i++) {
        Vec3 start = drag_set->held[i].start;
        drag_set_place(drag_set, session, i, vec3_step(start, vec3_sub(start, pivot), factor - 1));
    }
}

void drag_set_stretch(DragSet *drag_set, EditSession *session, Vec3 pivot, Vec3 axis, double factor)
{
    scale_radii(drag_set, session, 1);
    drag_set->turns = false;
    for (size_t i = 0; i < drag_set->count; i++) {
        Vec3 start = drag_set->held[i].start;
        drag_set_place(drag_set, session, i,
                       vec3_step(start, axis, vec3_dot(vec3_sub(start, pivot), axis) * (factor - 1)));
    }
}

static void paint(DragSet *drag_set, EditSession *session, const Held *held, bool has_color, uint32_t color)
{
    for (int side = 0; side <= has_other_twin(held); side++) {
        uint32_t node = side ? held->twin : held->node;
        NodeData data = session->scene->nodes[node].data;
        if (data.style.has_color == has_color && data.style.color == color)
            continue;
        data.style.color = color;
        data.style.has_color = has_color;
        if (drag_set->styles_kept ? !session->history.failed : history_keep_style(&session->history, node))
            scene_set_node(session->scene, node, data);
    }
}

void drag_set_paint(DragSet *drag_set, EditSession *session, size_t i, uint32_t color)
{
    paint(drag_set, session, &drag_set->held[i], true, color);
}

void drag_set_match_color(DragSet *drag_set, EditSession *session, size_t i, uint32_t color)
{
    NodeData plain = session->scene->nodes[drag_set->held[i].node].data;
    plain.style.has_color = false;
    bool differs = color != color_in_group(&plain, &session->scene->groups[plain.style.group]);
    paint(drag_set, session, &drag_set->held[i], differs, differs ? color : 0);
}
