// Copies some nodes, segments and faces into another scene, or into their own. Merging, extracting, copy and paste, and
// duplicating all come down to this.
#pragma once

#include "base/containers/u32_list.h"
#include "scene/scene.h"

// Slots, in the order in which they are copied. The nodes include the segments' ends and the faces' corners. Starts
// zeroed.
typedef struct {
    U32List nodes, segments, faces;
} Subgraph;

// The members of some groups: their segments and faces with the nodes of those, and their lone nodes. `groups` is by
// slot, or NULL for all. False when out of memory. Release the subgraph either way.
bool subgraph_of_groups(Subgraph *subgraph, const Scene *scene, const bool *groups);

// Adds the segments that join two of the subgraph's nodes and that `takes` accepts. False when out of memory.
bool subgraph_add_segments(Subgraph *subgraph, const Scene *scene, bool (*takes)(const void *context, uint32_t segment),
                           const void *context);
// The same for the faces that span three of them.
bool subgraph_add_faces(Subgraph *subgraph, const Scene *scene, bool (*takes)(const void *context, uint32_t face),
                        const void *context);
void subgraph_release(Subgraph *subgraph);

// Adjusts the copy of a node before it is added. Returning false makes no copy, and `node_of[node]` is used instead.
typedef struct {
    bool (*call)(void *context, uint32_t node, NodeData *copy);
    void *context;
} NodeEditor;

typedef struct {
    const Scene *from;
    const Subgraph *subgraph;
    uint32_t *node_of;        // by slot of `from`; receives each node's copy
    const uint16_t *group_of; // by slot of `from`; NULL keeps the slots
    uint32_t text_offset;     // from scene_import_text; 0 within one scene
    int64_t id_shift;         // added to each id; sums wrap round
    bool new_ids;             // give each copy an unused id instead
    NodeEditor edit;          // optional; it sees group slots and text handles as `from` has them
} SubgraphCopy;

// Checks the limits and allocates, so that copying cannot then fail unless it needs new ids.
bool subgraph_reserve(Scene *scene, const Subgraph *subgraph, Error *error);

// The copies take the scene's next slots. A segment or a face that is there already is left out, and so is one with a
// node twice.
bool subgraph_copy(Scene *scene, SubgraphCopy copy, Error *error);

static inline int64_t id_shifted(int64_t id, int64_t shift)
{
    return (int64_t)((uint64_t)id + (uint64_t)shift);
}

static inline int64_t id_unshifted(int64_t id, int64_t shift)
{
    return (int64_t)((uint64_t)id - (uint64_t)shift);
}
