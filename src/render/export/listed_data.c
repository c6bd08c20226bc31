#include "render/export/scene_data.h"

#include "render/export/literals.h"
#include "scene/color.h"

static void write_nodes(const PartGraph *graph, Text *text)
{
    begin_array(text, "vec4", "NODES", graph->node_count,
                "Each node's centre and radius, after its index here and its id in the scene.");
    for (uint32_t i = 0; i < graph->node_count; i++) {
        const GraphEnd *end = &graph->ends[i];
        next_item(text, i, 1);
        text_printf(text, "/* %u: id %lld */ ", i, (long long)graph->scene->nodes[end->slot].data.id);
        append_vec4(text, in_frame(graph->frame, end->position), end->radius / graph->frame.unit);
    }
    end_array(text);
    if (graph->end_count == graph->node_count)
        return;
    begin_array(text, "vec2", "COPIES", graph->end_count - graph->node_count,
                "Ends with another share, colour or radius than their node's: its index, and that radius or -1.");
    for (uint32_t i = graph->node_count; i < graph->end_count; i++) {
        const GraphEnd *end = &graph->ends[i];
        next_item(text, i - graph->node_count, 4);
        text_printf(text, "/* %u */ vec2(%u, ", i, end->node);
        append_float(text, graph_end_has_own_radius(graph, end) ? end->radius / graph->frame.unit : -1);
        text_append(text, ")");
    }
    end_array(text);
}

static void write_parts(const PartGraph *graph, Text *text)
{
    begin_array(text, "ivec2", "SEGMENTS", graph->part_count,
                "The ends that each part joins. The same one twice is a sphere.");
    for (uint32_t i = 0; i < graph->part_count; i++) {
        next_item(text, i, 6);
        text_printf(text, "ivec2(%u, %u)", graph->parts[i].ends[0], graph->parts[i].ends[1]);
    }
    end_array(text);
    if (!graph->has_faces)
        return;
    begin_array(text, "int", "THIRD_ENDS", graph->part_count, "The third end of each face, and -1 for a capsule.");
    for (uint32_t i = 0; i < graph->part_count; i++) {
        next_item(text, i, 24);
        text_printf(text, "%d", graph->parts[i].ends[2] == NO_INDEX ? -1 : (int)graph->parts[i].ends[2]);
    }
    end_array(text);
}

void listed_data_write(const PartGraph *graph, const ClipData *clip, Text *text)
{
    write_nodes(graph, text);
    write_parts(graph, text);
    begin_array(text, "float", "SHARES", graph->end_count, "(degree - 1) / degree for each end; see blend_term.");
    for (uint32_t i = 0; i < graph->end_count; i++) {
        next_item(text, i, 10);
        append_float(text, graph->ends[i].share);
    }
    end_array(text);
    begin_array(text, "vec4", "COLORS", graph->end_count,
                "Each end's colour, in linear light; none for a cut that keeps what it finds.");
    for (uint32_t i = 0; i < graph->end_count; i++) {
        Vec3 color = color_to_linear(graph->ends[i].color);
        next_item(text, i, 4);
        text_printf(text, "vec4(%.3g, %.3g, %.3g, %d)", color.x, color.y, color.z, graph->ends[i].color != NO_COLOR);
    }
    end_array(text);
    if (!clip)
        return;
    begin_array(text, "int", "NODE_JOINTS", graph->node_count, "The joint that carries each node.");
    for (uint32_t i = 0; i < graph->node_count; i++) {
        next_item(text, i, 24);
        text_printf(text, "%u", clip->joint_of_slot[graph->ends[i].slot]);
    }
    end_array(text);
}

size_t listed_data_rows(const PartGraph *graph)
{
    return (size_t)3 * graph->end_count + graph->node_count + (size_t)2 * graph->part_count;
}
