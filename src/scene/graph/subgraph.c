#include "scene/graph/subgraph.h"

#include "base/allocate.h"

static bool has_node(const Scene *scene, const bool *groups, uint32_t node)
{
    const Node *held = &scene->nodes[node];
    if (!groups || held->degree == 0)
        return held->alive && (!groups || groups[held->data.style.group]);
    for (uint32_t s = held->first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
        if (groups[scene->segments[s].style.group])
            return true;
    return false;
}

bool subgraph_of_groups(Subgraph *subgraph, const Scene *scene, const bool *groups)
{
    bool ok = true;
    for (uint32_t node = 0; ok && node < scene->node_slots; node++)
        ok = !has_node(scene, groups, node) || u32_list_append(&subgraph->nodes, &node, 1);
    for (uint32_t s = 0; ok && s < scene->segment_slots; s++)
        if (scene->segments[s].alive && (!groups || groups[scene->segments[s].style.group]))
            ok = u32_list_append(&subgraph->segments, &s, 1);
    return ok;
}

bool subgraph_add_segments(Subgraph *subgraph, const Scene *scene, bool (*takes)(const void *context, uint32_t segment),
                           const void *context)
{
    const U32List *nodes = &subgraph->nodes;
    bool *inside = allocate_zeroed(scene->node_slots, sizeof *inside), ok = inside;
    for (size_t i = 0; ok && i < nodes->count; i++)
        inside[nodes->items[i]] = true;
    for (size_t i = 0; ok && i < nodes->count; i++) {
        uint32_t node = nodes->items[i];
        for (uint32_t s = scene->nodes[node].first_segment; ok && s != NO_INDEX; s = scene_next_segment(scene, s, node))
            if (scene->segments[s].nodes[0] == node && inside[scene->segments[s].nodes[1]] &&
                (!takes || takes(context, s)))
                ok = u32_list_append(&subgraph->segments, &s, 1);
    }
    free(inside);
    return ok;
}

void subgraph_release(Subgraph *subgraph)
{
    free(subgraph->nodes.items);
    free(subgraph->segments.items);
    *subgraph = (Subgraph){0};
}

bool subgraph_reserve(Scene *scene, const Subgraph *subgraph, Error *error)
{
    size_t nodes = subgraph->nodes.count, segments = subgraph->segments.count;
    if (scene->node_count + nodes > SCENE_MAX_COUNT || scene->segment_count + segments > SCENE_MAX_COUNT)
        return error_set(error, "together, more than the limit of 4,000,000 nodes or segments");
    return (ARRAY_RESERVE(scene->nodes, scene->node_capacity, scene->node_slots + nodes) &&
            ARRAY_RESERVE(scene->segments, scene->segment_capacity, scene->segment_slots + segments)) ||
           error_out_of_memory(error);
}

static bool copy_node(Scene *scene, const SubgraphCopy *copy, uint32_t node, Error *error)
{
    NodeData data = copy->from->nodes[node].data;
    if (copy->edit.call && !copy->edit.call(copy->edit.context, node, &data))
        return true;
    data.id = id_shifted(data.id, copy->id_shift);
    if (copy->new_ids && !scene_unused_id(scene, &data.id))
        return error_out_of_memory(error);
    data.style.keys = scene_imported_handle(data.style.keys, copy->text_offset);
    data.style.group = copy->group_of ? copy->group_of[data.style.group] : data.style.group;
    copy->node_of[node] = scene_add_node(scene, data, error);
    return copy->node_of[node] != NO_INDEX;
}

// Nodes before `first_new` were in the scene before the copy began.
static bool copy_segment(Scene *scene, const SubgraphCopy *copy, uint32_t s, uint32_t first_new, Error *error)
{
    Segment segment = copy->from->segments[s];
    uint32_t parent = copy->node_of[segment.nodes[0]], child = copy->node_of[segment.nodes[1]];
    if (parent == child ||
        (parent < first_new && child < first_new && scene_find_segment(scene, parent, child) != NO_INDEX))
        return true;
    uint32_t added =
        scene_add_segment(scene, parent, child, scene_imported_handle(segment.keys, copy->text_offset), error);
    segment.style.group = copy->group_of ? copy->group_of[segment.style.group] : segment.style.group;
    if (added != NO_INDEX)
        scene_set_segment_style(scene, added, segment.style);
    return added != NO_INDEX;
}

bool subgraph_copy(Scene *scene, SubgraphCopy copy, Error *error)
{
    uint32_t first_new = scene->node_slots;
    bool ok = true;
    for (size_t i = 0; ok && i < copy.subgraph->nodes.count; i++)
        ok = copy_node(scene, &copy, copy.subgraph->nodes.items[i], error);
    for (size_t i = 0; ok && i < copy.subgraph->segments.count; i++)
        ok = copy_segment(scene, &copy, copy.subgraph->segments.items[i], first_new, error);
    return ok;
}
