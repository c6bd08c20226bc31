// What adds to the shape: everything that is not in a cut or a hidden group. Only that has contacts, or is meshed.
#pragma once

#include "scene/scene.h"

static inline bool group_is_solid(const Scene *scene, uint32_t slot)
{
    return !scene->groups[slot].cut && !scene->groups[slot].hidden;
}

static inline bool segment_is_solid(const Scene *scene, uint32_t segment)
{
    return scene->segments[segment].alive && group_is_solid(scene, scene->segments[segment].style.group);
}

static inline bool is_solid_lone_node(const Scene *scene, uint32_t node)
{
    const Node *held = &scene->nodes[node];
    return held->alive && held->degree == 0 && group_is_solid(scene, held->data.style.group);
}

// Whether it is a solid lone node, or an end of a solid segment.
static inline bool node_is_solid(const Scene *scene, uint32_t node)
{
    if (scene->nodes[node].degree > 0 && scene->settings.group_count == 1) // This saves reading a segment.
        return group_is_solid(scene, scene->settings.group_order[0]);
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
        if (segment_is_solid(scene, s))
            return true;
    return is_solid_lone_node(scene, node);
}
