// The part of a scene that one pass of a repair may change.
#pragma once

#include "scene/solids.h"

// Zeroed but for the scene, it is all that is solid.
typedef struct {
    const Scene *scene;
    const bool *groups; // by slot: the solid groups that take part; NULL for all of them
    const bool *traced; // by node, up to `traced_count`: it is in a tracing, which takes no part
    uint32_t traced_count;
} RepairScope;

static inline bool scope_has_group(const RepairScope *scope, uint32_t slot)
{
    return scope->groups ? scope->groups[slot] : group_is_solid(scope->scene, slot);
}

static inline bool scope_is_traced(const RepairScope *scope, uint32_t node)
{
    return node < scope->traced_count && scope->traced[node];
}

static inline bool scope_has_segment(const RepairScope *scope, uint32_t segment)
{
    const Segment *held = &scope->scene->segments[segment];
    return scope_has_group(scope, held->style.group) && !scope_is_traced(scope, held->nodes[0]);
}

static inline bool scope_has_face(const RepairScope *scope, uint32_t face)
{
    const Face *held = &scope->scene->faces[face];
    return scope_has_group(scope, held->style.group) && !scope_is_traced(scope, held->nodes[0]);
}

// Whether a node has a segment or a face that is in the scope, or with `inside` false, one that is not.
static inline bool scope_node_has_part(const RepairScope *scope, uint32_t node, bool inside)
{
    const Scene *scene = scope->scene;
    if (scene->settings.group_count == 1) // This saves reading a segment.
        return scene->nodes[node].degree + scene->nodes[node].face_degree > 0 &&
               inside == (scope_has_group(scope, scene->settings.group_order[0]) && !scope_is_traced(scope, node));
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
        if (scope_has_segment(scope, s) == inside)
            return true;
    for (uint32_t f = scene->nodes[node].first_face; f != NO_INDEX; f = scene_next_face(scene, f, node))
        if (scope_has_face(scope, f) == inside)
            return true;
    return false;
}
