#include "scene/graph/subgraph.h"

#include "base/allocate.h"

static bool has_node(const Scene *scene, const bool *groups, uint32_t node)
{
    const Node *held = &scene->nodes[node];
    if (!groups || !held->alive || node_is_lone(held))
        return held->alive && (!groups || groups[held->data.style.group]);
    for (uint32_t s = held->first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
        if (groups[scene->segments[s].style.group])
            return true;
    for (uint32_t f = held->first_face; f != NO_INDEX; f = scene_next_face(scene, f, node))
        if (groups[scene->faces[f].style.group])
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
    for (uint32_t f = 0; ok && f < scene->face_slots; f++)
        if (scene->faces[f].alive && (!groups || groups[scene->faces[f].style.group]))
            ok = u32_list_append(&subgraph->faces, &f, 1);
    return ok;
}

// Whether each slot is in the list. NULL when out of memory.
static bool *mark_nodes(const Scene *scene, const U32List *nodes)
{
    bool *inside = allocate_zeroed(scene->node_slots, sizeof *inside);
    for (size_t i = 0; inside && i < nodes->count; i++)
        inside[nodes->items[i]] = true;
    return inside;
}

bool subgraph_add_segments(Subgraph *subgraph, const Scene *scene, bool (*takes)(const void *context, uint32_t segment),
                           const void *context)
{
    const U32List *nodes = &subgraph->nodes;
    bool *inside = mark_nodes(scene, nodes), ok = inside;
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

bool subgraph_add_faces(Subgraph *subgraph, const Scene *scene, bool (*takes)(const void *context, uint32_t face),
                        const void *context)
{
    if (scene->face_count == 0)
        return true;
    const U32List *nodes = &subgraph->nodes;
    bool *inside = mark_nodes(scene, nodes), ok = inside;
    for (size_t i = 0; ok && i < nodes->count; i++) {
        uint32_t node = nodes->items[i];
        for (uint32_t f = scene->nodes[node].first_face; ok && f != NO_INDEX; f = scene_next_face(scene, f, node)) {
            const uint32_t *corners = scene->faces[f].nodes;
            if (corners[0] == node && inside[corners[1]] && inside[corners[2]] && (!takes || takes(context, f)))
                ok = u32_list_append(&subgraph->faces, &f, 1);
        }
    }
    free(inside);
    return ok;
}

void subgraph_release(Subgraph *subgraph)
{
    free(subgraph->nodes.items);
    free(subgraph->segments.items);
    free(subgraph->faces.items);
    *subgraph = (Subgraph){0};
}

bool subgraph_reserve(Scene *scene, const Subgraph *subgraph, Error *error)
{
    size_t nodes = subgraph->nodes.count, segments = subgraph->segments.count, faces = subgraph->faces.count;
    if (scene->node_count + nodes > SCENE_MAX_COUNT || scene->segment_count + segments > SCENE_MAX_COUNT)
        return error_set(error, "together, more than the limit of 4,000,000 nodes or segments");
    if (scene->face_count + faces > SCENE_MAX_COUNT)
        return error_set(error, "together, more than the limit of 4,000,000 faces");
    return (ARRAY_RESERVE(scene->faces, scene->face_capacity, scene->face_slots + faces) &&
            ARRAY_RESERVE(scene->nodes, scene->node_capacity, scene->node_slots + nodes) &&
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

static bool copy_face(Scene *scene, const SubgraphCopy *copy, uint32_t f, uint32_t first_new, Error *error)
{
    Face face = copy->from->faces[f];
    uint32_t a = copy->node_of[face.nodes[0]], b = copy->node_of[face.nodes[1]], c = copy->node_of[face.nodes[2]];
    const uint32_t nodes[] = {a, b, c};
    if (a == b || b == c || c == a ||
        ((a < first_new || b < first_new || c < first_new) && scene_find_face(scene, nodes) != NO_INDEX))
        return true;
    face.style.group = copy->group_of ? copy->group_of[face.style.group] : face.style.group;
    return scene_add_face(scene, nodes, scene_imported_handle(face.keys, copy->text_offset), face.style, error) !=
           NO_INDEX;
}

bool subgraph_copy(Scene *scene, SubgraphCopy copy, Error *error)
{
    uint32_t first_new = scene->node_slots;
    bool ok = true;
    for (size_t i = 0; ok && i < copy.subgraph->nodes.count; i++)
        ok = copy_node(scene, &copy, copy.subgraph->nodes.items[i], error);
    for (size_t i = 0; ok && i < copy.subgraph->segments.count; i++)
        ok = copy_segment(scene, &copy, copy.subgraph->segments.items[i], first_new, error);
    for (size_t i = 0; ok && i < copy.subgraph->faces.count; i++)
        ok = copy_face(scene, &copy, copy.subgraph->faces.items[i], first_new, error);
    return ok;
}
