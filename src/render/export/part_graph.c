#include "render/export/part_graph.h"

#include "base/allocate.h"

#include <string.h>

typedef struct {
    uint32_t slot, color;
    double radius, share; // a negative share for a slab, which has no use for one
} Corner;

static int corners_of(const Shape *shape, const Part *part, Corner corners[3])
{
    if (part->kind == PART_SLAB) {
        const ShapeFace *face = &shape->faces[part->face];
        for (int i = 0; i < 3; i++)
            corners[i] = (Corner){face->nodes[i], face->colors[i], face->slab.radii[i], -1};
        return 3;
    }
    corners[0] = (Corner){part->nodes[0], part->colors[0], part->capsule.ra, part->shares[0]};
    corners[1] = (Corner){part->nodes[1], part->colors[1], part->capsule.rb, part->shares[1]};
    return 2;
}

// Lists the live parts of one of the shape's tables, which keeps the file's order.
static uint32_t list_parts(const Shape *shape, const uint32_t *table, size_t size, bool slabs, uint32_t *list)
{
    uint32_t count = 0;
    for (size_t i = 0; i < size; i++)
        if (table[i] != NO_INDEX && shape->parts[table[i]].alive && (shape->parts[table[i]].kind == PART_SLAB) == slabs)
            list[count++] = table[i];
    return count;
}

static void add_nodes(PartGraph *graph, const uint32_t *list, uint32_t count, uint32_t *end_of_slot)
{
    for (uint32_t i = 0; i < count; i++) {
        Corner corners[3];
        for (int corner = corners_of(graph->shape, &graph->shape->parts[list[i]], corners); corner-- > 0;)
            end_of_slot[corners[corner].slot] = 1;
    }
    for (uint32_t slot = 0; slot < graph->scene->node_slots; slot++) {
        if (!end_of_slot[slot])
            continue;
        const NodeData *data = &graph->scene->nodes[slot].data;
        end_of_slot[slot] = graph->end_count;
        graph->ends[graph->end_count++] = (GraphEnd){.slot = slot,
                                                     .node = end_of_slot[slot],
                                                     .color = NO_COLOR,
                                                     .next = NO_INDEX,
                                                     .radius = shape_node_radius(graph->shape, data),
                                                     .position = data->position,
                                                     .path = {data->position, data->position}};
    }
    graph->node_count = graph->end_count;
}

static uint32_t end_for(PartGraph *graph, uint32_t node, Corner corner)
{
    GraphEnd *ends = graph->ends;
    for (uint32_t i = node; i != NO_INDEX; i = ends[i].next)
        if (ends[i].is_used && ends[i].radius == corner.radius && ends[i].color == corner.color &&
            (corner.share < 0 || ends[i].share == corner.share))
            return i;
    uint32_t index = node;
    if (ends[node].is_used || ends[node].radius != corner.radius) {
        index = graph->end_count++;
        ends[index] = ends[node];
        ends[node].next = index;
    }
    ends[index].is_used = true;
    ends[index].radius = corner.radius;
    ends[index].color = corner.color;
    ends[index].share = max_of(corner.share, 0);
    return index;
}

static void add_group(PartGraph *graph, uint32_t place, const uint32_t *list, uint32_t count,
                      const uint32_t *end_of_slot)
{
    const Shape *shape = graph->shape;
    uint32_t first = graph->part_count;
    for (uint32_t i = 0; i < count; i++) {
        if (shape->parts[list[i]].group != place)
            continue;
        Corner corners[3];
        GraphPart part = {.ends[2] = NO_INDEX};
        int corner_count = corners_of(shape, &shape->parts[list[i]], corners);
        for (int corner = 0; corner < corner_count; corner++)
            part.ends[corner] = end_for(graph, end_of_slot[corners[corner].slot], corners[corner]);
        graph->parts[graph->part_count++] = part;
        graph->has_faces = graph->has_faces || corner_count == 3;
        graph->has_paint = graph->has_paint || shape->groups[place].paint;
        graph->has_cuts = graph->has_cuts || shape->groups[place].cut;
    }
    if (graph->part_count > first)
        graph->groups[graph->group_count++] = (GraphGroup){&shape->groups[place], first, graph->part_count - first};
}

bool part_graph_build(PartGraph *graph, const Scene *scene, const Shape *shape, uint32_t most_parts, Error *error)
{
    *graph = (PartGraph){.scene = scene, .shape = shape, .frame = export_frame_of(shape)};
    uint32_t count = 0;
    for (uint32_t i = 0; i < shape->part_slots; i++)
        count += shape->parts[i].alive;
    if (count > most_parts)
        return error_set(error,
                         "the scene has %u parts (segments, lone nodes, faces and their sides), and a shader may have "
                         "at most %u; use render or mesh for it",
                         count, most_parts);
    if (count == 0 || !(box_diagonal(box_grow(shape_bounds(shape), shape->swell)) > 0))
        return error_set(error, "the scene is empty, so there is nothing for a shader to draw");

    uint32_t *list = allocate_zeroed(count, sizeof *list);
    uint32_t *end_of_slot = allocate_zeroed(scene->node_slots, sizeof *end_of_slot);
    graph->ends = allocate_zeroed((size_t)6 * count, sizeof *graph->ends); // a node and a copy at each corner
    graph->parts = allocate_zeroed(count, sizeof *graph->parts);
    graph->groups = allocate_zeroed(shape->group_count, sizeof *graph->groups);
    bool ok = (list && end_of_slot && graph->ends && graph->parts && graph->groups) || error_out_of_memory(error);
    if (ok) {
        count = list_parts(shape, shape->part_of_segment, shape->known_segments, false, list);
        count += list_parts(shape, shape->part_of_node, shape->known_nodes, false, list + count);
        count += list_parts(shape, shape->parts_of_face, shape->known_face_parts, false, list + count);
        count += list_parts(shape, shape->parts_of_face, shape->known_face_parts, true, list + count);
        add_nodes(graph, list, count, end_of_slot);
        for (uint32_t place = 0; place < shape->group_count; place++)
            add_group(graph, place, list, count, end_of_slot);
    }
    free(list);
    free(end_of_slot);
    return ok;
}

void part_graph_release(PartGraph *graph)
{
    free(graph->ends);
    free(graph->parts);
    free(graph->groups);
    *graph = (PartGraph){0};
}

Box graph_part_box(const PartGraph *graph, const GraphPart *part)
{
    Box box = box_empty();
    for (int i = 0; i < graph_part_end_count(part); i++) {
        const GraphEnd *end = &graph->ends[part->ends[i]];
        box = box_union(box, box_grow(graph->ends[end->node].path, end->radius));
    }
    return box;
}
