#include "render/export/scene_data.h"

#include "render/export/literals.h"

#include <float.h>

static void write_groups(const PartGraph *graph, Text *text)
{
    const GraphGroup *groups = graph->groups;
    uint32_t count = graph->group_count;
    text_printf(text, "const int GROUP_COUNT = %u;\nconst int GROUP_STARTS[%u] = int[](", count, count + 1);
    for (uint32_t i = 0; i < count; i++)
        text_printf(text, "%u, ", groups[i].first);
    text_printf(text, "%u); // among the parts\n", graph->part_count);
    if (graph->has_paint) {
        text_printf(text, "const bool PAINTS[%u] = bool[](", count);
        for (uint32_t i = 0; i < count; i++)
            text_printf(text, "%s%s", i > 0 ? ", " : "", groups[i].settings->paint ? "true" : "false");
        text_append(text, ");\n");
    }
    begin_array(text, "Group", "GROUPS", count,
                "Each group's blend distance, its softness, whether it cuts, and its finish.");
    for (uint32_t i = 0; i < count; i++) {
        const ShapeGroup *group = groups[i].settings;
        next_item(text, i, 1);
        text_append(text, "Group(");
        if (graph->scene->groups[group->slot].has_blend)
            append_float(text, group->blend / graph->frame.unit);
        else
            text_append(text, "BLEND");
        text_append(text, ", ");
        append_float(text, group->soft / graph->frame.unit);
        text_printf(text, ", %s, %d)", group->cut ? "true" : "false", (int)group->finish);
    }
    end_array(text);
}

void group_data_write(const PartGraph *graph, Text *text)
{
    const Shape *shape = graph->shape;
    ExportFrame frame = graph->frame;
    Box bounds = shape_bounds(shape);
    double furthest = vec3_length(in_frame(frame, box_center(bounds))) + box_diagonal(bounds) / frame.unit;
    declare_float(text, "BLEND", graph->scene->settings.blend / frame.unit, "the blend distance; 0 gives sharp joints");
    text_printf(text, "const float ROUNDING = %.1e; // about the error of a distance, in floats\n",
                2 * FLT_EPSILON * furthest);
    write_groups(graph, text);
    text_append(text, "// Positive where a plane takes the shape away.\nfloat beyond_planes(vec3 p)\n{\n"
                      "    float d = -FAR;\n");
    for (const ScenePlane *plane = shape->planes; plane < shape->planes + shape->plane_count; plane++) {
        text_append(text, "    d = max(d, dot(vec4(p, 1.0), ");
        append_vec4(text, plane->normal, plane_distance(*plane, frame.origin) / frame.unit);
        text_append(text, "));\n");
    }
    text_append(text, "    return d;\n}\n\n");
}

// A compiler may give each of a group's four settings a row, and there are two more for its tree.
size_t group_data_rows(const PartGraph *graph)
{
    return (size_t)8 * graph->group_count + 1;
}
