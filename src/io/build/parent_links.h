// Joining nodes that each name their parent, which may come later, as in SWC and in tables of nodes.
#pragma once

#include "io/text/reader.h"

typedef struct {
    int64_t parent_id;
    uint32_t parent, line;
} ParentLink;

// Starts zeroed but for the reader. Release `links` with free().
typedef struct {
    Reader *reader;
    ParentLink *links; // one a node
    size_t capacity;
    // In concatenated files the ids start again with each tree.
    uint32_t block_start; // the first node since they last started again
    int64_t id_offset;    // which makes those nodes' ids unique
    Tally restarts;
} ParentLinks;

// A parent of -1 marks a root, and so does 0 when no node has that id.
bool parent_links_add(ParentLinks *links, NodeData node, int64_t parent_id);

// Adds the segments, and makes the somas round. Fails on a cycle. Call it once, with at least one node.
bool parent_links_join(ParentLinks *links);
