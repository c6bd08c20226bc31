#include "grip.h"

#include "allocate.h"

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

static void add_moving(Grip *grip, const Scene *scene, uint32_t node)
{
    index_set_add(&grip->moving, node);
    for (uint32_t segment = NO_INDEX, side; next_side(scene, node, &segment, &side);)
        index_set_add(&grip->moving, side);
}

void grip_take(Grip *grip, Draft *draft, uint32_t node, uint32_t twin)
{
    if (draft->history.failed || index_set_has(&grip->moving, node))
        return;
    if (index_set_has(&grip->moving, twin))
        twin = NO_INDEX; // Two nodes in one place have found the same twin.
    add_moving(grip, draft->scene, node);
    if (twin != NO_INDEX)
        add_moving(grip, draft->scene, twin);
    if (grip->moving.failed || !ARRAY_RESERVE(grip->held, grip->capacity, grip->count + 1))
        history_out_of_memory(&draft->history);
    else
        grip->held[grip->count++] = (Held){node, twin, draft_position(draft, node), draft_radius(draft, node)};
}

void grip_take_selection(Grip *grip, Draft *draft, uint32_t anchor)
{
    const IndexSet *selected = &draft->selection.nodes;
    bool left = draft_position(draft, anchor).x < 0;
    grip_take(grip, draft, anchor, draft_twin(draft, anchor));
    for (size_t i = 0; i < selected->count; i++) {
        uint32_t node = selected->members[i], twin = draft_twin(draft, node);
        if (twin != node && index_set_has(selected, twin) && (draft_position(draft, node).x < 0) != left)
            grip_take(grip, draft, twin, node);
        grip_take(grip, draft, node, twin);
    }
}

void grip_release(Grip *grip)
{
    free(grip->held);
    index_set_release(&grip->moving);
    *grip = (Grip){0};
}

static bool keep(Grip *grip, Draft *draft, bool *kept, bool (*keep_one)(History *history, uint32_t node))
{
    for (size_t i = 0; !*kept && i < grip->moving.count; i++)
        keep_one(&draft->history, grip->moving.members[i]);
    *kept = true;
    return !draft->history.failed;
}

static Vec3 within_limits(Vec3 p)
{
    const Vec3 limit = {SCENE_MAX_VALUE, SCENE_MAX_VALUE, SCENE_MAX_VALUE};
    return vec3_min(vec3_max(p, vec3_scale(limit, -1)), limit);
}

static bool has_other_twin(const Held *held)
{
    return held->twin != NO_INDEX && held->twin != held->node;
}

static void place_node(Scene *scene, uint32_t node, Vec3 position)
{
    Vec3 shift = vec3_sub(position, scene->nodes[node].data.position);
    for (uint32_t segment = NO_INDEX, side; next_side(scene, node, &segment, &side);)
        scene_move_node(scene, side, within_limits(vec3_add(scene->nodes[side].data.position, shift)));
    scene_move_node(scene, node, position);
}

void grip_place(Grip *grip, Draft *draft, size_t i, Vec3 position)
{
    const Held *held = &grip->held[i];
    position = within_limits(position);
    if (held->twin == held->node)
        position.x = 0;
    if (!keep(grip, draft, &grip->positions_kept, history_keep_position))
        return;
    place_node(draft->scene, held->node, position);
    if (has_other_twin(held))
        place_node(draft->scene, held->twin, mirror_point(position));
}

static void set_radius(Scene *scene, uint32_t node, double radius)
{
    NodeData data = scene->nodes[node].data;
    data.radius = radius;
    scene_set_node(scene, node, data);
}

static void adopt_stand_in(Draft *draft)
{
    for (uint32_t node = 0; node < draft->scene->node_slots; node++)
        if (draft->scene->nodes[node].alive && history_keep_style(&draft->history, node))
            set_radius(draft->scene, node, min_of(draft->shape->stand_in_radius, SCENE_MAX_VALUE));
}

// A soma's sides lie one radius from its centre and have that radius too, which is how readers know them.
static void resize_node(Grip *grip, Draft *draft, uint32_t node, double radius)
{
    Vec3 center = draft_position(draft, node);
    for (uint32_t segment = NO_INDEX, side; next_side(draft->scene, node, &segment, &side);) {
        if (!keep(grip, draft, &grip->positions_kept, history_keep_position))
            return;
        Vec3 outward = vec3_normalize(vec3_sub(draft_position(draft, side), center));
        if (radius > 0)
            scene_move_node(draft->scene, side, within_limits(vec3_step(center, outward, radius)));
        set_radius(draft->scene, side, radius);
    }
    set_radius(draft->scene, node, radius);
}

void grip_resize(Grip *grip, Draft *draft, size_t i, double radius)
{
    const Held *held = &grip->held[i];
    if (!grip->styles_kept && draft->scene->nodes_with_radius == 0)
        adopt_stand_in(draft);
    if (!keep(grip, draft, &grip->styles_kept, history_keep_style))
        return;
    radius = clamp(radius, 0, SCENE_MAX_VALUE);
    resize_node(grip, draft, held->node, radius);
    if (has_other_twin(held))
        resize_node(grip, draft, held->twin, radius);
}

static void paint_node(Scene *scene, uint32_t node, uint32_t color)
{
    NodeData data = scene->nodes[node].data;
    data.color = color;
    data.has_color = true;
    scene_set_node(scene, node, data);
}

void grip_paint(Grip *grip, Draft *draft, size_t i, uint32_t color)
{
    const Held *held = &grip->held[i];
    if (!keep(grip, draft, &grip->styles_kept, history_keep_style))
        return;
    paint_node(draft->scene, held->node, color);
    if (has_other_twin(held))
        paint_node(draft->scene, held->twin, color);
}
