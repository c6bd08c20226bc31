#include "io/build/parent_links.h"

#include "base/allocate.h"
#include "base/containers/disjoint_sets.h"
#include "io/swc/soma.h"

#include <assert.h>
#include <inttypes.h>

enum { LOOK_AHEAD = 16 };                   // nodes, to fetch their parents early
#define MAX_RESTARTED_ID (INT64_C(1) << 61) // so that no offset overflows

// Finds the parents of the nodes since the last restart, among those. Returns the nodes whose parents are missing.
static Tally find_parents(ParentLinks *links)
{
    const Reader *reader = links->reader;
    Tally orphans = {0};
    for (uint32_t node = links->block_start; node < reader->scene->node_slots; node++) {
        ParentLink *link = &links->links[node];
        if (node + LOOK_AHEAD < reader->scene->node_slots)
            reader_expect_id(reader, link[LOOK_AHEAD].parent_id);
        bool fits = link->parent_id >= 0 && link->parent_id <= INT64_MAX - links->id_offset;
        link->parent = fits ? reader_find_node(reader, link->parent_id + links->id_offset) : NO_INDEX;
        link->parent = link->parent >= links->block_start ? link->parent : NO_INDEX;
        if (link->parent == NO_INDEX && link->parent_id != -1 && link->parent_id != 0 && orphans.count++ == 0)
            orphans.first_line = link->line;
    }
    return orphans;
}

static bool block_is_whole(ParentLinks *links)
{
    return links->reader->scene->node_slots - links->block_start > 1 && find_parents(links).count == 0;
}

bool parent_links_add(ParentLinks *links, NodeData node, int64_t parent_id)
{
    Reader *reader = links->reader;
    const Scene *scene = reader->scene;
    if (node.id < 0)
        return reader_fail(reader, "id must be 0 or more, got %" PRId64, node.id);
    bool is_root = parent_id == -1 || (parent_id == 0 && node.id == 1), fits = node.id <= INT64_MAX - links->id_offset;
    if (fits && is_root && scene->highest_id < MAX_RESTARTED_ID &&
        reader_find_node(reader, node.id + links->id_offset) != NO_INDEX && block_is_whole(links)) {
        reader_count(reader, &links->restarts);
        links->block_start = scene->node_slots;
        links->id_offset = scene->highest_id + (node.id == 0);
    }
    if (!fits || (links->id_offset > 0 && reader_find_node(reader, node.id + links->id_offset) != NO_INDEX))
        return reader_fail(reader, "id %" PRId64 " is repeated", node.id);
    node.id += links->id_offset;
    if (!ARRAY_RESERVE(links->links, links->capacity, scene->node_slots + 1))
        return reader_out_of_memory(reader);
    assert(links->links);
    links->links[scene->node_slots] = (ParentLink){.parent_id = parent_id, .line = (uint32_t)reader->line};
    return reader_add_node(reader, node);
}

// No node has two parents, so any loop at all is a cycle of them.
static bool check_for_cycles(const ParentLinks *links)
{
    Reader *reader = links->reader;
    uint32_t count = reader->scene->node_slots, node = 0;
    uint32_t *sets = disjoint_sets_create(count);
    if (!sets)
        return reader_out_of_memory(reader);
    while (node < count &&
           (links->links[node].parent == NO_INDEX || disjoint_sets_join(sets, node, links->links[node].parent)))
        node++;
    free(sets);
    if (node == count)
        return true;
    reader->line = links->links[node].line;
    return reader_fail(reader, "the parents form a cycle: node %" PRId64 " is its own ancestor",
                       reader->scene->nodes[node].data.id);
}

static bool shape_somas(const ParentLinks *links)
{
    Reader *reader = links->reader;
    Tally fitted = {0};
    for (uint32_t node = 0, count = reader->scene->node_slots; node < count; node++) {
        if (links->links[node].parent != NO_INDEX)
            continue;
        reader->line = links->links[node].line;
        SomaFit fit = soma_make_round(reader->scene, node);
        if (fit == SOMA_OUT_OF_MEMORY)
            return reader_out_of_memory(reader);
        if (fit == SOMA_FITTED)
            reader_count(reader, &fitted);
    }
    reader_warn(reader, fitted,
                "the soma is only an outline of radius 0, so a sphere is fitted to it; SWC is saved without that");
    return true;
}

bool parent_links_join(ParentLinks *links)
{
    Reader *reader = links->reader;
    if (links->restarts.count > 0 && !block_is_whole(links)) {
        reader->line = links->links[links->block_start].line;
        return reader_fail(reader,
                           "id %" PRId64 " is repeated, and the rows from here on are no whole tree of their own",
                           reader->scene->nodes[links->block_start].data.id - links->id_offset);
    }
    Tally orphans = find_parents(links);
    if (!check_for_cycles(links))
        return false;
    for (uint32_t node = 0; node < reader->scene->node_slots; node++) {
        const ParentLink *link = &links->links[node];
        if (node + LOOK_AHEAD < reader->scene->node_slots && link[LOOK_AHEAD].parent != NO_INDEX)
            __builtin_prefetch(&reader->scene->nodes[link[LOOK_AHEAD].parent].first_segment);
        if (link->parent != NO_INDEX && !reader_add_segment(reader, link->parent, node, 0))
            return false;
    }
    reader_warn(reader, links->restarts,
                "the ids start again with a new tree, whose nodes are numbered on from the last");
    reader_warn(reader, orphans, "the parent is missing, so the node becomes a root");
    if (links->restarts.count > 0 || orphans.count > 0)
        reader_leave_behind(reader, orphans.count > 0 ? "the ids of missing parents" : "each tree's own ids");
    return shape_somas(links);
}
