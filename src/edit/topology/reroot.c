#include "edit/topology/reroot.h"

#include "scene/graph/roots.h"
#include "scene/swc_types.h"

static bool has_other_parent(const Scene *scene, uint32_t segment)
{
    uint32_t child = scene->segments[segment].nodes[1];
    for (uint32_t s = scene->nodes[child].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, child))
        if (s != segment && scene->segments[s].nodes[1] == child)
            return true;
    return false;
}

// Follows parents to a node that has none. NO_INDEX if they form a cycle, which Brent's algorithm detects.
static uint32_t top_ancestor(const Scene *scene, uint32_t node)
{
    uint32_t checkpoint = node;
    for (uint64_t steps = 1;; steps++) {
        uint32_t up = segment_from_parent(scene, node);
        if (up == NO_INDEX)
            return node;
        node = scene->segments[up].nodes[0];
        if (node == checkpoint)
            return NO_INDEX;
        if ((steps & (steps - 1)) == 0)
            checkpoint = node;
    }
}

// Reverses the path that comes down from a root and ends with the segment `last`.
static void reverse_path(History *history, uint32_t last)
{
    while (last != NO_INDEX && !history->failed) {
        uint32_t above = segment_from_parent(history->scene, history->scene->segments[last].nodes[0]);
        history_reverse_segment(history, last);
        last = above;
    }
}

// Of two trees that are joined, the one with the higher priority keeps its direction: first one that hangs from a soma,
// and then one that would have to be turned.
static int priority(const Scene *scene, uint32_t node, uint32_t root)
{
    const NodeData *data = &scene->nodes[root].data;
    return 2 * swc_is_soma(data) + (node != root);
}

uint32_t reroot_prepare_join(History *history, uint32_t a, uint32_t b)
{
    const Scene *scene = history->scene;
    uint32_t top_a = top_ancestor(scene, a), top_b = top_ancestor(scene, b);
    if (top_a == top_b || top_a == NO_INDEX || top_b == NO_INDEX)
        return a;
    int lead = priority(scene, a, top_a) - priority(scene, b, top_b);
    bool a_leads = lead != 0 ? lead > 0 : top_a < top_b;
    reverse_path(history, segment_from_parent(scene, a_leads ? b : a));
    return a_leads ? a : b;
}

// The first segment below a root whose child has another parent too, or NO_INDEX.
static uint32_t find_other_attachment(const Scene *scene, uint32_t root, IndexSet *below)
{
    index_set_add(below, root);
    for (size_t i = 0; i < below->count; i++) {
        uint32_t node = below->members[i];
        for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
            uint32_t child = scene->segments[s].nodes[1];
            if (child != node && has_other_parent(scene, s))
                return s;
            index_set_add(below, child);
        }
    }
    return NO_INDEX;
}

void reroot_rehang(History *history, uint32_t orphan)
{
    const Scene *scene = history->scene;
    // Only in a tracing do parents mean anything. A truss has nodes with several, and is best left as it is.
    if (!is_root_of_tracing(scene, orphan))
        return;
    IndexSet below = {0};
    uint32_t attachment = find_other_attachment(scene, orphan, &below);
    if (below.failed)
        history_out_of_memory(history);
    reverse_path(history, attachment);
    index_set_release(&below);
}

void reroot_at(History *history, uint32_t node)
{
    if (top_ancestor(history->scene, node) != NO_INDEX)
        reverse_path(history, segment_from_parent(history->scene, node));
}

// Adds the descendants of the members from index `next` on, and lists the segments that enter them from other parents.
static void gather_below(const Scene *scene, IndexSet *reached, size_t next, IndexSet *entering)
{
    for (; next < reached->count; next++) {
        uint32_t node = reached->members[next];
        for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
            index_set_add(reached, scene->segments[s].nodes[1]);
            if (!index_set_has(reached, scene->segments[s].nodes[0]))
                index_set_add(entering, s);
        }
    }
}

static void hang_piece_from(History *history, uint32_t root, IndexSet *reached, IndexSet *entering)
{
    const Scene *scene = history->scene;
    index_set_clear(entering);
    index_set_add(reached, root);
    gather_below(scene, reached, reached->count - 1, entering);
    for (size_t i = 0; i < entering->count && !reached->failed; i++) {
        uint32_t parent = scene->segments[entering->members[i]].nodes[0];
        if (index_set_has(reached, parent))
            continue;
        history_reverse_segment(history, entering->members[i]);
        index_set_add(reached, parent);
        gather_below(scene, reached, reached->count - 1, entering);
    }
    if (reached->failed || entering->failed)
        history_out_of_memory(history);
}

void reroot_find_somata(const Scene *scene, IndexSet *somata)
{
    for (uint32_t node = 0; node < scene->node_slots; node++)
        if (scene->nodes[node].data.style.type == SWC_SOMA && is_root_of_tracing(scene, node))
            index_set_add(somata, node);
}

void reroot_all(History *history, const IndexSet *somata)
{
    const Scene *scene = history->scene;
    IndexSet reached = {0}, entering = {0};
    for (size_t i = 0; i < somata->count && !history->failed; i++)
        if (scene->nodes[somata->members[i]].alive && !index_set_has(&reached, somata->members[i]))
            hang_piece_from(history, somata->members[i], &reached, &entering);
    for (uint32_t node = 0; node < scene->node_slots && !history->failed; node++)
        if (!index_set_has(&reached, node) && is_root_of_tracing(scene, node))
            hang_piece_from(history, node, &reached, &entering);
    index_set_release(&reached);
    index_set_release(&entering);
}
