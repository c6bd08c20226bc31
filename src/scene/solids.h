// What adds to the shape: everything that is not in a cut, paint or a hidden group. Only that has contacts, or is
// meshed.
#pragma once

#include "scene/scene.h"

static inline bool group_is_solid(const Scene *scene, uint32_t slot)
{
    return scene->groups[slot].op == GROUP_ADD && !scene->groups[slot].hidden;
}

static inline bool segment_is_solid(const Scene *scene, uint32_t segment)
{
    return scene->segments[segment].alive && group_is_solid(scene, scene->segments[segment].style.group);
}

static inline bool face_is_solid(const Scene *scene, uint32_t face)
{
    return scene->faces[face].alive && group_is_solid(scene, scene->faces[face].style.group);
}

static inline bool is_solid_lone_node(const Scene *scene, uint32_t node)
{
    const Node *held = &scene->nodes[node];
    return node_is_lone(held) && group_is_solid(scene, held->data.style.group);
}

// Whether it is a solid lone node, an end of a solid segment, or a corner of a solid face.
static inline bool node_is_solid(const Scene *scene, uint32_t node)
{
    if (scene->nodes[node].degree > 0 && scene->settings.group_count == 1) // This saves reading a segment.
        return group_is_solid(scene, scene->settings.group_order[0]);
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
        if (segment_is_solid(scene, s))
            return true;
    for (uint32_t f = scene->nodes[node].first_face; f != NO_INDEX; f = scene_next_face(scene, f, node))
        if (face_is_solid(scene, f))
            return true;
    return is_solid_lone_node(scene, node);
}
