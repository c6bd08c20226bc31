#include "scene/graph/root_rank.h"

static bool is_root_of_tracing(const Scene *scene, uint32_t node)
{
    if (!scene->nodes[node].data.style.has_type)
        return false;
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
        if (scene->segments[s].nodes[1] == node)
            return false;
    return true;
}

RootRank root_rank_of(const Scene *scene, uint32_t node)
{
    const Node *held = &scene->nodes[node];
    RootRank rank = {held->data.style.is_root ? 2 : is_root_of_tracing(scene, node), held->data.style.radius, node};
    if (scene_is_folded(scene, node))
        rank.standing = -1;
    if (scene->segments_with_radii == 0 || held->degree == 0)
        return rank;
    rank.radius = 0;
    for (uint32_t s = held->first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
        rank.radius = max_of(rank.radius, scene_segment_radius(scene, s, scene->segments[s].nodes[1] == node));
    return rank;
}

bool root_rank_is_above(RootRank a, RootRank b)
{
    if (a.standing != b.standing)
        return a.standing > b.standing;
    return a.radius != b.radius ? a.radius > b.radius : a.node < b.node;
}
