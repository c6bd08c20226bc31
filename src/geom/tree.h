// A bounding volume hierarchy (BVH) over numbered items, which can be refitted and added to while a scene is edited.
#pragma once

#include "geom/box.h"

#include <stddef.h>
#include <stdint.h>

enum {
    TREE_LEAF_ITEMS = 4,  // at most
    TREE_MAX_DEPTH = 100, // the builder guarantees it, so a stack of this size cannot overflow
};

// Gives the items' boxes, from several threads at once. An item with an empty box is as good as absent.
typedef struct {
    Box (*box_of)(const void *context, uint32_t item);
    const void *context;
} TreeSource;

typedef struct {
    Box box;
    uint32_t first, count; // everything below this node, as a range of Tree.items
    uint32_t left;         // the children are left and left + 1; 0 in a leaf
    uint32_t parent;
} TreeNode;

// Starts zeroed. Once built, nodes[0] is the root, even when there are no items.
typedef struct {
    TreeNode *nodes;
    uint32_t *items;   // leaf after leaf, so items that are close here are close in space
    uint32_t *leaf_of; // by item
    uint32_t node_count, item_count;
    uint32_t settled_nodes, settled_items; // what the last full build made; later items are in the root's right child
} Tree;

// Builds the tree over items 0 to count - 1. False when out of memory, which leaves it released.
bool tree_build(Tree *tree, uint32_t count, TreeSource source);
// The same, but the boxes mean nothing until tree_refit. It reads each item once, in order, which is much quicker.
bool tree_arrange(Tree *tree, uint32_t count, TreeSource source);
// Takes in the items from item_count to count - 1, usually without touching the rest. Fails as tree_build does.
bool tree_grow(Tree *tree, uint32_t count, TreeSource source);
void tree_release(Tree *tree);

// Renames each item to its place in `items`. Call it after a build, once the caller's data is in that order.
void tree_renumber(Tree *tree);

// Follow changed boxes: of one item, or of all.
void tree_refit_item(Tree *tree, uint32_t item, TreeSource source);
void tree_refit(Tree *tree, TreeSource source);

// The sum of the squares of all the boxes' diagonals. It grows as refitting makes the tree worse to search.
double tree_spread(const Tree *tree);
// Follows the boxes of the items that are marked, and adds the change in tree_spread to `spread`. For many items it is
// quicker than tree_refit_item. False when out of memory, with nothing done.
bool tree_refit_marked(Tree *tree, const bool *marked, TreeSource source, double *spread);

// True when every item is in one leaf and every box is tight.
bool tree_validate(const Tree *tree, TreeSource source);

// Visits the items of every leaf that overlaps a box. The caller tests the items themselves:
//
//     TreeWalk walk;
//     tree_walk_start(&walk, &tree, box);
//     for (uint32_t item; tree_walk_next(&walk, &item);)
typedef struct {
    const Tree *tree;
    Box box; // may be shrunk along the way
    uint32_t next, end;
    uint32_t visits; // nodes looked at so far
    int depth;
    uint32_t stack[TREE_MAX_DEPTH];
} TreeWalk;

static inline void tree_walk_start(TreeWalk *walk, const Tree *tree, Box box)
{
    walk->tree = tree;
    walk->box = box;
    walk->next = walk->end = walk->visits = walk->stack[0] = 0;
    walk->depth = 1;
}

static inline bool tree_walk_next(TreeWalk *walk, uint32_t *item)
{
    while (walk->next == walk->end) {
        if (walk->depth == 0)
            return false;
        const TreeNode *node = &walk->tree->nodes[walk->stack[--walk->depth]];
        walk->visits++;
        if (!box_overlaps(node->box, walk->box))
            continue;
        if (node->left) {
            walk->stack[walk->depth++] = node->left + 1;
            walk->stack[walk->depth++] = node->left;
        } else {
            walk->next = node->first;
            walk->end = node->first + node->count;
        }
    }
    *item = walk->tree->items[walk->next++];
    return true;
}
