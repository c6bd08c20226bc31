#include "edit/session/drag_set.h"

#include "base/allocate.h"

// Steps `segment`, which starts as NO_INDEX, through the segments from a soma to its folded sides.
static bool next_side(const Scene *scene, uint32_t soma, uint32_t *segment, uint32_t *side)
{
    uint32_t s = *segment == NO_INDEX ? scene->nodes[soma].first_segment : scene_next_segment(scene, *segment, soma);
    while (s != NO_INDEX && !scene_is_folded(scene, scene_other_end(scene, s, soma)))
        s = scene_next_segment(scene, s, soma);
    *segment = s;
    *side = s != NO_INDEX ? scene_other_end(scene, s, soma) : NO_INDEX;
    return s != NO_INDEX;
}

static void add_moving(DragSet *drag_set, const Scene *scene, uint32_t node)
{
    index_set_add(&drag_set->moving, node);
    for (uint32_t segment = NO_INDEX, side; next_side(scene, node, &segment, &side);)
        index_set_add(&drag_set->moving, side);
}

void drag_set_take(DragSet *drag_set, EditSession *session, uint32_t node, uint32_t twin)
{
    if (session->history.failed || index_set_has(&drag_set->moving, node))
        return;
    if (index_set_has(&drag_set->moving, twin))
        twin = NO_INDEX; // Two nodes in one place have found the same twin.
    add_moving(drag_set, session->scene, node);
    if (twin != NO_INDEX)
        add_moving(drag_set, session->scene, twin);
    Held held = {node,
                 twin,
                 edit_session_position(session, node),
                 own_radius_at(session, node),
                 .first_own_end = (uint32_t)drag_set->own.count,
                 .weight = 1};
    held.resizes_node = own_radius_list_ends(session, node, twin, &drag_set->own);
    held.own_end_count = (uint32_t)drag_set->own.count - held.first_own_end;
    if (drag_set->moving.failed || !ARRAY_RESERVE(drag_set->held, drag_set->capacity, drag_set->count + 1))
        history_out_of_memory(&session->history);
    else
        drag_set->held[drag_set->count++] = held;
}

void drag_set_take_selection(DragSet *drag_set, EditSession *session, uint32_t anchor)
{
    drag_set_take_nodes(drag_set, session, &session->selection.nodes, anchor);
}

void drag_set_take_nodes(DragSet *drag_set, EditSession *session, const IndexSet *nodes, uint32_t anchor)
{
    bool left = edit_session_position(session, anchor).x < 0;
    drag_set_take(drag_set, session, anchor, edit_session_twin(session, anchor));
    for (size_t i = 0; i < nodes->count; i++) {
        uint32_t node = nodes->members[i], twin = edit_session_twin(session, node);
        if (scene_is_folded(session->scene, node))
            continue;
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
    index_set_release(&drag_set->moving);
    *drag_set = (DragSet){0};
}

static bool keep(DragSet *drag_set, EditSession *session, bool *kept, bool (*keep_one)(History *history, uint32_t node))
{
    for (size_t i = 0; !*kept && i < drag_set->moving.count; i++)
        keep_one(&session->history, drag_set->moving.members[i]);
    *kept = true;
    return !session->history.failed;
}

static bool has_other_twin(const Held *held)
{
    return held->twin != NO_INDEX && held->twin != held->node;
}

static void place_node(Scene *scene, uint32_t node, Vec3 position)
{
    Vec3 shift = vec3_sub(position, scene->nodes[node].data.position);
    for (uint32_t segment = NO_INDEX, side; next_side(scene, node, &segment, &side);)
        scene_move_node(scene, side, scene_within_limits(vec3_add(scene->nodes[side].data.position, shift)));
    scene_move_node(scene, node, position);
}

void drag_set_place(DragSet *drag_set, EditSession *session, size_t i, Vec3 position)
{
    const Held *held = &drag_set->held[i];
    position = scene_within_limits(held->reflected ? mirror_point(position) : position);
    if (held->twin == held->node)
        position.x = 0;
    if (!keep(drag_set, session, &drag_set->positions_kept, history_keep_position))
        return;
    place_node(session->scene, held->node, position);
    if (has_other_twin(held))
        place_node(session->scene, held->twin, mirror_point(position));
}

static void set_radius(Scene *scene, uint32_t node, double radius)
{
    NodeData data = scene->nodes[node].data;
    data.style.radius = radius;
    scene_set_node(scene, node, data);
}

static void resize_own_ends(DragSet *drag_set, Scene *scene, const Held *held, double radius)
{
    for (uint32_t i = held->first_own_end; i < held->first_own_end + held->own_end_count; i++) {
        OwnEnd own = drag_set->own.ends[i];
        SegmentStyle style = scene->segments[own.segment].style;
        style.radii[own.end] = min_of(own.share * radius, SCENE_MAX_VALUE);
        scene_set_segment_style(scene, own.segment, style);
    }
}

// A soma's sides lie one radius from its centre and have that radius too, which is how readers know them.
static void resize_node(DragSet *drag_set, EditSession *session, uint32_t node, double radius)
{
    Vec3 center = edit_session_position(session, node);
    for (uint32_t segment = NO_INDEX, side; next_side(session->scene, node, &segment, &side);) {
        if (!keep(drag_set, session, &drag_set->positions_kept, history_keep_position))
            return;
        Vec3 outward = vec3_normalize(vec3_sub(edit_session_position(session, side), center));
        if (radius > 0)
            scene_move_node(session->scene, side, scene_within_limits(vec3_step(center, outward, radius)));
        set_radius(session->scene, side, radius);
    }
    set_radius(session->scene, node, radius);
}

void drag_set_resize(DragSet *drag_set, EditSession *session, size_t i, double radius)
{
    const Held *held = &drag_set->held[i];
    if (!drag_set->styles_kept) {
        edit_session_adopt_default_radius(session);
        for (size_t end = 0; end < drag_set->own.count; end++)
            history_keep_segment_style(&session->history, drag_set->own.ends[end].segment);
    }
    if (!keep(drag_set, session, &drag_set->styles_kept, history_keep_style))
        return;
    radius = clamp(radius, 0, SCENE_MAX_VALUE);
    resize_own_ends(drag_set, session->scene, held, radius);
    if (!held->resizes_node)
        return;
    resize_node(drag_set, session, held->node, radius);
    if (has_other_twin(held))
        resize_node(drag_set, session, held->twin, radius);
}

static void paint_node(Scene *scene, uint32_t node, uint32_t color)
{
    NodeData data = scene->nodes[node].data;
    data.style.color = color;
    data.style.has_color = true;
    scene_set_node(scene, node, data);
}

void drag_set_paint(DragSet *drag_set, EditSession *session, size_t i, uint32_t color)
{
    const Held *held = &drag_set->held[i];
    if (!keep(drag_set, session, &drag_set->styles_kept, history_keep_style))
        return;
    paint_node(session->scene, held->node, color);
    if (has_other_twin(held))
        paint_node(session->scene, held->twin, color);
}
