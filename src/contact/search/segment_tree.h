// A BVH of the scene's segments for the contact search, with their true radii. A query can skip a subtree whose
// segments all end at one of its own nodes, or are all in its own group.
#pragma once

#include "geom/capsule.h"
#include "geom/tree.h"
#include "scene/solids.h"

enum { HUB_DEGREE = 32 }; // a node with more segments than this is a hub

// A segment as the BVH holds it: a copy of all that the narrow phase reads.
typedef struct {
    Capsule capsule;
    uint32_t nodes[2];
    uint32_t degrees[2];
    uint32_t segment;
    uint16_t group;
    bool present; // false if it is removed, or in a group that is cut or hidden
} SegmentProxy;

// Starts zeroed.
typedef struct {
    SegmentProxy *items; // one for each of the scene's segment slots; in the tree's order when built
    uint32_t *proxy_of_segment;
    uint32_t count;
    Tree tree;
    uint32_t *hub_below;   // by tree node: a hub that all its proxies end at, or NO_INDEX; NULL when there are no hubs
    uint32_t *group_below; // likewise the group that they are all in; NULL unless the groups are kept apart
    bool axes_only;        // the radii have been dropped
    size_t capacity, segment_capacity;
} SegmentTree;

SegmentProxy proxy_from_scene(const Scene *scene, uint32_t segment);

// Its end of higher degree if that is a hub, and otherwise NO_INDEX.
static inline uint32_t proxy_hub(const SegmentProxy *proxy)
{
    int busier = proxy->degrees[1] > proxy->degrees[0];
    return proxy->degrees[busier] > HUB_DEGREE ? proxy->nodes[busier] : NO_INDEX;
}

static inline bool proxy_ends_at(const SegmentProxy *proxy, uint32_t node)
{
    return proxy->nodes[0] == node || proxy->nodes[1] == node;
}

// Both are false when out of memory, and the tree may then only be released.
bool segment_tree_build(SegmentTree *segments, const Scene *scene);
// Takes in the segments that are new to it.
bool segment_tree_grow(SegmentTree *segments, const Scene *scene);

// Makes searches find only pairs from different groups. False when out of memory.
bool segment_tree_keep_groups_apart(SegmentTree *segments);

// Sets every radius to 0.
void segment_tree_drop_radii(SegmentTree *segments);

// Replaces the proxy of the same segment.
void segment_tree_store(SegmentTree *segments, const SegmentProxy *proxy);
void segment_tree_release(SegmentTree *segments);

// Indices of proxies. Starts zeroed; release `items` with free().
typedef struct {
    uint32_t *items;
    size_t count, capacity;
    uint64_t visits; // tree nodes looked at so far
    bool failed;     // out of memory
} ProxyList;

void proxy_list_add(ProxyList *list, uint32_t proxy);

// Says which subtrees a proxy's search may pass over. Zeroed, it is none.
typedef struct {
    bool (*skips)(const void *context, uint32_t proxy, uint32_t tree_node);
    const void *context;
} SubtreeFilter;

// Lists every proxy that may come within `margin` of one proxy's surface, except those that share a node with it.
// `later_only` leaves out those before it, and needs a tree that has not grown since it was built.
void segment_tree_find_near(const SegmentTree *segments, uint32_t proxy, double margin, bool later_only,
                            SubtreeFilter filter, ProxyList *found);

// Lists every proxy whose axis comes within `margin`, plus `radii` times its own greater radius, of a point.
void segment_tree_find_reaching(const SegmentTree *segments, Vec3 point, double margin, double radii, ProxyList *found);
