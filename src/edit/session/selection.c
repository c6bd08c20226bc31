#include "edit/session/selection.h"

void selection_release(Selection *selection)
{
    index_set_release(&selection->nodes);
    index_set_release(&selection->segments);
}

void selection_clear(Selection *selection)
{
    index_set_clear(&selection->nodes);
    index_set_clear(&selection->segments);
}

bool selection_can_take(const Scene *scene, uint32_t node)
{
    if (!scene->nodes[node].alive)
        return false;
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
        if (segment_is_shown(scene, s))
            return true;
    return node_is_lone(&scene->nodes[node]) && !scene->groups[scene->nodes[node].data.style.group].hidden;
}

void selection_add_node(Selection *selection, const Scene *scene, uint32_t node)
{
    if (selection_can_take(scene, node))
        index_set_add(&selection->nodes, node);
}

void selection_add_segment(Selection *selection, const Scene *scene, uint32_t segment)
{
    index_set_add(&selection->segments, segment);
    for (int end = 0; end < 2; end++)
        selection_add_node(selection, scene, scene->segments[segment].nodes[end]);
}

void selection_toggle_node(Selection *selection, const Scene *scene, uint32_t node)
{
    if (!index_set_has(&selection->nodes, node)) {
        selection_add_node(selection, scene, node);
        return;
    }
    index_set_remove(&selection->nodes, node);
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
        index_set_remove(&selection->segments, s);
}

void selection_toggle_segment(Selection *selection, const Scene *scene, uint32_t segment)
{
    if (!selection_has_segment(selection, scene, segment)) {
        selection_add_segment(selection, scene, segment);
        return;
    }
    index_set_remove(&selection->segments, segment);
    for (int end = 0; end < 2; end++)
        if (!selection_is_picked_end(selection, scene, scene->segments[segment].nodes[end]))
            index_set_remove(&selection->nodes, scene->segments[segment].nodes[end]);
}

void selection_add_all(Selection *selection, const Scene *scene)
{
    index_set_clear(&selection->segments);
    for (uint32_t node = 0; node < scene->node_slots; node++)
        selection_add_node(selection, scene, node);
}

void selection_add_connected(Selection *selection, const Scene *scene)
{
    index_set_clear(&selection->segments);
    for (size_t i = 0; i < selection->nodes.count; i++) { // The list grows as it is read.
        uint32_t node = selection->nodes.members[i];
        for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
            selection_add_node(selection, scene, scene_other_end(scene, s, node));
    }
}

static bool node_is_selectable(const void *context, uint32_t node)
{
    return selection_can_take(context, node);
}

static bool segment_is_selectable(const void *context, uint32_t segment)
{
    return ((const Scene *)context)->segments[segment].alive && segment_is_shown(context, segment);
}

void selection_prune(Selection *selection, const Scene *scene)
{
    index_set_filter(&selection->nodes, node_is_selectable, scene);
    index_set_filter(&selection->segments, segment_is_selectable, scene);
}

bool selection_has_segment(const Selection *selection, const Scene *scene, uint32_t segment)
{
    const uint32_t *ends = scene->segments[segment].nodes;
    if (selection->segments.count > 0)
        return index_set_has(&selection->segments, segment);
    return index_set_has(&selection->nodes, ends[0]) && index_set_has(&selection->nodes, ends[1]) &&
           segment_is_shown(scene, segment);
}

void selection_gather_segments(const Selection *selection, const Scene *scene, IndexSet *segments)
{
    for (size_t i = 0; i < selection->nodes.count; i++) {
        uint32_t node = selection->nodes.members[i];
        for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
            if (selection_has_segment(selection, scene, s))
                index_set_add(segments, s);
    }
}

bool selection_is_picked_end(const Selection *selection, const Scene *scene, uint32_t node)
{
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
        if (index_set_has(&selection->segments, s))
            return true;
    return false;
}

uint32_t selection_last_node(const Selection *selection)
{
    return selection->nodes.count > 0 ? selection->nodes.members[selection->nodes.count - 1] : NO_INDEX;
}

uint32_t selection_only_segment(const Selection *selection, const Scene *scene)
{
    const IndexSet *nodes = &selection->nodes;
    uint32_t segment = nodes->count == 2 ? scene_find_segment(scene, nodes->members[0], nodes->members[1]) : NO_INDEX;
    return segment != NO_INDEX && segment_is_shown(scene, segment) ? segment : NO_INDEX;
}

Box selection_bounds(const Selection *selection, const Scene *scene)
{
    Box bounds = box_empty();
    for (size_t i = 0; i < selection->nodes.count; i++)
        bounds = box_union(bounds, box_of_sphere(scene->nodes[selection->nodes.members[i]].data.position, 0));
    return bounds;
}
