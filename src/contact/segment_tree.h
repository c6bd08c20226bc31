// The scene's segments as the contact search wants them: with their true radii, in a spatial tree that can pass over a
// whole fan of segments at once.
#pragma once

#include "capsule.h"
#include "scene.h"
#include "tree.h"

enum { HUB_DEGREE = 32 }; // a node with more segments than this is a hub

typedef struct {
    Capsule capsule;
    uint32_t nodes[2];
    uint32_t degrees[2];
    uint32_t segment;
    bool present; // neither removed nor the folded side of a soma
} Rod;

// Starts zeroed.
typedef struct {
    Rod *items; // one for each of the scene's segment slots; in the tree's order when built
    uint32_t *rod_of_segment;
    uint32_t count;
    Tree tree;
    uint32_t *hub_below; // by tree node: a hub that all its rods end at, or NO_INDEX; NULL when there are no hubs
    size_t capacity, segment_capacity;
} Rods;

Rod rod_from_scene(const Scene *scene, uint32_t segment);

// Both are false when out of memory, and the rods may then only be released.
bool rods_build(Rods *rods, const Scene *scene);
// Takes in the segments that are new to it.
bool rods_grow(Rods *rods, const Scene *scene);

// Replaces the rod of the same segment.
void rods_store(Rods *rods, const Rod *rod);
void rods_release(Rods *rods);

// Indices of rods. Starts zeroed; release `items` with free().
typedef struct {
    uint32_t *items;
    size_t count, capacity;
    uint64_t visits; // tree nodes looked at so far
    bool failed;     // out of memory
} RodList;

void rod_list_add(RodList *list, uint32_t rod);

// Says which subtrees a rod's search may pass over. Zeroed, it is none.
typedef struct {
    bool (*skips)(const void *context, uint32_t rod, uint32_t tree_node);
    const void *context;
} RodShortcut;

// Lists every rod that may come within `margin` of one rod's surface, except those that share a node with it.
// `later_only` leaves out those before it, and needs rods that have not grown since they were built.
void rods_find_near(const Rods *rods, uint32_t rod, double margin, bool later_only, RodShortcut shortcut,
                    RodList *found);

// Lists every rod whose axis comes within `margin`, plus `radii` times its own greater radius, of a point.
void rods_find_reaching(const Rods *rods, Vec3 point, double margin, double radii, RodList *found);
