#include "edit/topology/node_along.h"

#include "scene/color.h"

NodeData node_along_line(const NodeData *parent, const NodeData *child, const SceneGroup *group, double h)
{
    NodeData data = *child;
    data.position = vec3_mix(parent->position, child->position, h);
    data.style = node_style_derive(child->style, INHERIT_SPLIT);
    data.style.radius = mix(parent->style.radius, child->style.radius, h);
    uint32_t from = color_in_group(parent, group), to = color_in_group(child, group);
    if (from != to && (parent->style.has_color || child->style.has_color)) {
        data.style.color = color_from_linear(vec3_mix(color_to_linear(from), color_to_linear(to), h));
        data.style.has_color = true;
    }
    return data;
}

NodeData node_along_segment(const Scene *scene, uint32_t segment, double h)
{
    const Segment *whole = &scene->segments[segment];
    return node_along_line(&scene->nodes[whole->nodes[0]].data, &scene->nodes[whole->nodes[1]].data,
                           &scene->groups[whole->style.group], h);
}
