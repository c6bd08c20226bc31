#include "edit/topology/reroot.h"

#include "base/containers/index_set.h"
#include "scene/swc_types.h"

// A segment other than `except` that leads to a node from a parent, or NO_INDEX.
static uint32_t segment_from_parent(const Scene *scene, uint32_t node, uint32_t except)
{
    uint32_t s = scene->nodes[node].first_segment;
    while (s != NO_INDEX && (s == except || scene->segments[s].nodes[1] != node))
        s = scene_next_segment(scene, s, node);
    return s;
}

// NO_INDEX when the parents go round in a ring, which Brent's method notices without marking anything.
static uint32_t root_of(const Scene *scene, uint32_t node)
{
    uint32_t landmark = node;
    for (uint64_t steps = 1;; steps++) {
        uint32_t up = segment_from_parent(scene, node, NO_INDEX);
        if (up == NO_INDEX)
            return node;
        node = scene->segments[up].nodes[0];
        if (node == landmark)
            return NO_INDEX;
        if ((steps & (steps - 1)) == 0)
            landmark = node;
    }
}

// Reverses the path that comes down from a root and ends with the segment `last`.
static void reverse_path(History *history, uint32_t last)
{
    while (last != NO_INDEX && !history->failed) {
        uint32_t above = segment_from_parent(history->scene, history->scene->segments[last].nodes[0], NO_INDEX);
        history_reverse_segment(history, last);
        last = above;
    }
}

// A tree keeps its root if that is a soma; failing that, if the other tree is joined by its root anyway.
static int seniority(const Scene *scene, uint32_t node, uint32_t root)
{
    const NodeData *data = &scene->nodes[root].data;
    return 2 * swc_is_soma(data) + (node != root);
}

uint32_t reroot_prepare_join(History *history, uint32_t a, uint32_t b)
{
    const Scene *scene = history->scene;
    uint32_t root_a = root_of(scene, a), root_b = root_of(scene, b);
    if (root_a == root_b || root_a == NO_INDEX || root_b == NO_INDEX)
        return a;
    int lead = seniority(scene, a, root_a) - seniority(scene, b, root_b);
    bool a_leads = lead != 0 ? lead > 0 : root_a < root_b;
    reverse_path(history, segment_from_parent(scene, a_leads ? b : a, NO_INDEX));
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
            if (child != node && segment_from_parent(scene, child, s) != NO_INDEX)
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
    if (!scene->nodes[orphan].data.style.has_type || segment_from_parent(scene, orphan, NO_INDEX) != NO_INDEX)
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
    if (root_of(history->scene, node) != NO_INDEX)
        reverse_path(history, segment_from_parent(history->scene, node, NO_INDEX));
}

// Adds all that hangs from the members from `next` on, and lists the segments that lead into them from elsewhere.
static void gather_below(const Scene *scene, IndexSet *reached, size_t next, IndexSet *inlets)
{
    for (; next < reached->count; next++) {
        uint32_t node = reached->members[next];
        for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
            index_set_add(reached, scene->segments[s].nodes[1]);
            if (!index_set_has(reached, scene->segments[s].nodes[0]))
                index_set_add(inlets, s);
        }
    }
}

static void hang_piece_from(History *history, uint32_t root, IndexSet *reached, IndexSet *inlets)
{
    const Scene *scene = history->scene;
    index_set_clear(inlets);
    index_set_add(reached, root);
    gather_below(scene, reached, reached->count - 1, inlets);
    for (size_t i = 0; i < inlets->count && !reached->failed; i++) {
        uint32_t parent = scene->segments[inlets->members[i]].nodes[0];
        if (index_set_has(reached, parent))
            continue;
        history_reverse_segment(history, inlets->members[i]);
        index_set_add(reached, parent);
        gather_below(scene, reached, reached->count - 1, inlets);
    }
    if (reached->failed || inlets->failed)
        history_out_of_memory(history);
}

static bool is_typed_root(const Scene *scene, uint32_t node)
{
    return scene->nodes[node].alive && scene->nodes[node].data.style.has_type &&
           segment_from_parent(scene, node, NO_INDEX) == NO_INDEX;
}

void reroot_find_somata(const Scene *scene, IndexSet *somata)
{
    for (uint32_t node = 0; node < scene->node_slots; node++)
        if (scene->nodes[node].data.style.type == SWC_SOMA && is_typed_root(scene, node))
            index_set_add(somata, node);
}

void reroot_all(History *history, const IndexSet *somata)
{
    const Scene *scene = history->scene;
    IndexSet reached = {0}, inlets = {0};
    for (size_t i = 0; i < somata->count && !history->failed; i++)
        if (scene->nodes[somata->members[i]].alive && !index_set_has(&reached, somata->members[i]))
            hang_piece_from(history, somata->members[i], &reached, &inlets);
    for (uint32_t node = 0; node < scene->node_slots && !history->failed; node++)
        if (!index_set_has(&reached, node) && is_typed_root(scene, node))
            hang_piece_from(history, node, &reached, &inlets);
    index_set_release(&reached);
    index_set_release(&inlets);
}
