#include "edit/pose/head.h"

#include "edit/pose/limb.h"

static const double SHORT_REACH = 3; // of a short branch, in radii of the branch point
static const double BULB = 1.1;      // a head's radius over its neck's
static const double ALIKE = 0.1;     // the relative difference in length and radius between look-alikes

static double distance_between(const Scene *scene, uint32_t a, uint32_t b)
{
    return vec3_distance(scene->nodes[a].data.position, scene->nodes[b].data.position);
}

// Adds a fork's branch to a set that holds the fork. False, stopping early, when the branch is not short.
static bool add_short_branch(const EditSession *session, uint32_t fork, uint32_t branch, IndexSet *nodes)
{
    const Scene *scene = session->scene;
    double reach = SHORT_REACH * edit_session_radius(session, fork);
    size_t first = nodes->count;
    index_set_add(nodes, branch);
    for (size_t i = first; i < nodes->count; i++) {
        uint32_t node = nodes->members[i];
        if (distance_between(scene, fork, node) > reach)
            return false;
        for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
            index_set_add(nodes, scene_other_end(scene, s, node));
    }
    return true;
}

static bool is_short(EditSession *session, uint32_t fork, uint32_t branch)
{
    IndexSet nodes = {0};
    index_set_add(&nodes, fork);
    bool found = add_short_branch(session, fork, branch, &nodes);
    edit_session_release_set(session, &nodes);
    return found;
}

static bool are_close(double a, double b)
{
    return fabs(a - b) <= ALIKE * max_of(a, b);
}

static bool has_look_alike(const EditSession *session, uint32_t fork, uint32_t branch, uint32_t neck)
{
    const Scene *scene = session->scene;
    for (uint32_t s = scene->nodes[fork].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, fork)) {
        uint32_t other = scene_other_end(scene, s, fork);
        if (other != branch && other != neck && scene->nodes[other].degree == scene->nodes[branch].degree &&
            are_close(distance_between(scene, fork, other), distance_between(scene, fork, branch)) &&
            are_close(edit_session_radius(session, other), edit_session_radius(session, branch)))
            return true;
    }
    return false;
}

// The number of a fork's branches that are not short, leaving out `neck`. `found` gets one of them.
static int count_long_branches(EditSession *session, uint32_t fork, uint32_t neck, uint32_t *found)
{
    const Scene *scene = session->scene;
    int count = 0;
    for (uint32_t s = scene->nodes[fork].first_segment; s != NO_INDEX && count < 2;
         s = scene_next_segment(scene, s, fork)) {
        uint32_t other = scene_other_end(scene, s, fork);
        if (other != neck && !is_short(session, fork, other)) {
            *found = other;
            count++;
        }
    }
    return count;
}

bool head_find(EditSession *session, uint32_t fork, uint32_t branch, uint32_t dragged, IndexSet *nodes)
{
    const Scene *scene = session->scene;
    const NodeStyle *style = &scene->nodes[fork].data.style;
    if (scene->nodes[fork].degree < 3 || style->pinned || style->is_root || !is_short(session, fork, branch))
        return false;
    Limb limb;
    if (!limb_find(&limb, scene, fork))
        history_out_of_memory(&session->history);
    double radius = edit_session_radius(session, fork);
    uint32_t neck = limb.parent, long_branch = NO_INDEX;
    int long_count = count_long_branches(session, fork, neck, &long_branch);
    bool is_head = limb.parents == 1 ? long_count == 0 || radius >= BULB * edit_session_radius(session, neck)
                                     : limb.parents == 0 && long_count == 1; // A head is often the thickest node.
    bool is_buried = distance_between(scene, fork, dragged) < radius;
    is_head = is_head && (is_buried || !has_look_alike(session, fork, branch, limb.parents ? neck : long_branch));
    if (is_head && limb.parents == 0) {
        index_set_add(nodes, fork);
        for (uint32_t s = scene->nodes[fork].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, fork))
            if (scene_other_end(scene, s, fork) != long_branch)
                add_short_branch(session, fork, scene_other_end(scene, s, fork), nodes);
    }
    for (size_t i = 0; is_head && limb.parents == 1 && i < limb.nodes.count; i++)
        index_set_add(nodes, limb.nodes.members[i]);
    limb_release(&limb);
    return is_head;
}
