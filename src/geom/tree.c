// Built from the top down, by cutting the box of the items' centres in half across its longest side.
//
// The root's left child holds the items of the last full build, and its right child those added since. Adding an item
// rebuilds only the right, until that grows large enough to be worth a full build.
#include "geom/tree.h"

#include "base/allocate.h"
#include "base/os/platform.h"
#include "base/tasks/parallel.h"

#include <stdatomic.h>

enum {
    SETTLED = 1,           // the root's left child
    RECENT = 2,            // and its right
    MAX_UNEVEN_DEPTH = 64, // below this, halve the count instead, which takes at most 32 more levels
    TASK_ITEMS = 16384,    // fewer are not worth another thread
};

typedef struct {
    Vec3 center;
    uint32_t item;
} Entry;

typedef struct {
    Tree *tree;
    TreeSource source;
    Entry *entries; // entries[0] belongs at items[first]
    uint32_t first;
    atomic_uint node_count;
    bool fits_boxes;
} Builder;

static Box fitted_box(const Tree *tree, const TreeNode *node, TreeSource source)
{
    if (node->left)
        return box_union(tree->nodes[node->left].box, tree->nodes[node->left + 1].box);
    Box box = box_empty();
    for (uint32_t i = node->first; i < node->first + node->count; i++)
        box = box_union(box, source.box_of(source.context, tree->items[i]));
    return box;
}

// Moves the entries on the low side to the front, and returns how many they are.
static uint32_t partition(Entry *entries, uint32_t count)
{
    Box centers = box_empty();
    for (uint32_t i = 0; i < count; i++)
        centers = box_union(centers, (Box){entries[i].center, entries[i].center});
    Vec3 size = box_size(centers);
    int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    double middle = vec3_component(box_center(centers), axis);

    uint32_t low = 0;
    for (uint32_t i = 0; i < count; i++) { // Always swapping is faster than a branch that cannot be predicted.
        Entry entry = entries[i];
        entries[i] = entries[low];
        entries[low] = entry;
        low += vec3_component(entry.center, axis) < middle;
    }
    return low;
}

typedef struct {
    Builder *builder;
    uint32_t left;
    int depth;
} Siblings;

static void build_node(Builder *builder, uint32_t index, int depth);

static void build_sibling(void *context, int side)
{
    const Siblings *siblings = context;
    build_node(siblings->builder, siblings->left + (uint32_t)side, siblings->depth);
}

static void build_node(Builder *builder, uint32_t index, int depth)
{
    Tree *tree = builder->tree;
    TreeNode *node = &tree->nodes[index];
    Entry *entries = builder->entries + (node->first - builder->first);
    if (node->count <= TREE_LEAF_ITEMS) {
        for (uint32_t i = 0; i < node->count; i++) {
            tree->items[node->first + i] = entries[i].item;
            tree->leaf_of[entries[i].item] = index;
        }
    } else {
        uint32_t low = depth < MAX_UNEVEN_DEPTH ? partition(entries, node->count) : 0;
        if (low == 0 || low == node->count)
            low = node->count / 2;
        uint32_t left = node->left = atomic_fetch_add(&builder->node_count, 2);
        tree->nodes[left] = (TreeNode){.first = node->first, .count = low, .parent = index};
        tree->nodes[left + 1] = (TreeNode){.first = node->first + low, .count = node->count - low, .parent = index};
        if (node->count > TASK_ITEMS) {
            thread_yield();
            parallel_for(2, true, build_sibling, &(Siblings){builder, left, depth + 1});
        } else {
            build_node(builder, left, depth + 1);
            build_node(builder, left + 1, depth + 1);
        }
    }
    if (builder->fits_boxes)
        node->box = fitted_box(tree, node, builder->source);
}

static bool reserve(Tree *tree, size_t node_count, size_t item_count)
{
    TreeNode *nodes = allocate_resized(tree->nodes, node_count, sizeof *nodes);
    tree->nodes = nodes ? nodes : tree->nodes;
    uint32_t *items = allocate_resized(tree->items, item_count, sizeof *items);
    tree->items = items ? items : tree->items;
    uint32_t *leaf_of = allocate_resized(tree->leaf_of, item_count, sizeof *leaf_of);
    tree->leaf_of = leaf_of ? leaf_of : tree->leaf_of;
    return nodes && items && leaf_of;
}

static void fill_entries(void *context, size_t first, size_t end)
{
    const Builder *builder = context;
    for (size_t i = first; i < end; i++) {
        uint32_t item = builder->first + (uint32_t)i;
        builder->entries[i] = (Entry){box_center(builder->source.box_of(builder->source.context, item)), item};
    }
}

// Builds one child of the root over the items from settled_items to end - 1, with nodes from settled_nodes on.
static bool build_child(Tree *tree, uint32_t child, uint32_t end, TreeSource source, bool fits_boxes)
{
    uint32_t first = tree->settled_items, count = end - first;
    Entry *entries = allocate_zeroed(count, sizeof *entries);
    Builder builder = {tree, source, entries, first, tree->settled_nodes, fits_boxes};
    if (!builder.entries || !reserve(tree, tree->settled_nodes + 2 * (size_t)count, end)) {
        free(builder.entries);
        tree_release(tree);
        return false;
    }
    tree->nodes[child] = (TreeNode){.first = first, .count = count};
    parallel_for_chunks(count, TASK_ITEMS, fill_entries, &builder);
    build_node(&builder, child, 1);
    free(builder.entries);
    tree->node_count = builder.node_count;
    tree->item_count = end;
    return true;
}

static bool build_all(Tree *tree, uint32_t count, TreeSource source, bool fits_boxes)
{
    tree->settled_nodes = RECENT + 1;
    tree->settled_items = 0;
    if (!build_child(tree, SETTLED, count, source, fits_boxes))
        return false;
    tree->settled_nodes = tree->node_count;
    tree->settled_items = count;
    tree->nodes[RECENT] = (TreeNode){.box = box_empty(), .first = count};
    tree->nodes[0] = (TreeNode){.box = tree->nodes[SETTLED].box, .count = count, .left = SETTLED};
    return true;
}

bool tree_build(Tree *tree, uint32_t count, TreeSource source)
{
    return build_all(tree, count, source, true);
}

bool tree_arrange(Tree *tree, uint32_t count, TreeSource source)
{
    return build_all(tree, count, source, false);
}

bool tree_grow(Tree *tree, uint32_t count, TreeSource source)
{
    if (count == tree->item_count)
        return true;
    if (count - tree->settled_items > tree->settled_items / 16)
        return tree_build(tree, count, source);
    if (!build_child(tree, RECENT, count, source, true))
        return false;
    tree->nodes[0].count = count;
    tree->nodes[0].box = fitted_box(tree, &tree->nodes[0], source);
    return true;
}

void tree_release(Tree *tree)
{
    free(tree->nodes);
    free(tree->items);
    free(tree->leaf_of);
    *tree = (Tree){0};
}

void tree_renumber(Tree *tree)
{
    for (uint32_t index = 0; index < tree->node_count; index++) {
        const TreeNode *node = &tree->nodes[index];
        for (uint32_t i = node->first; !node->left && i < node->first + node->count; i++) {
            tree->items[i] = i;
            tree->leaf_of[i] = index;
        }
    }
}

void tree_refit_item(Tree *tree, uint32_t item, TreeSource source)
{
    for (uint32_t index = tree->leaf_of[item];; index = tree->nodes[index].parent) {
        tree->nodes[index].box = fitted_box(tree, &tree->nodes[index], source);
        if (index == 0)
            return;
    }
}

void tree_refit(Tree *tree, TreeSource source)
{
    for (uint32_t index = tree->node_count; index-- > 0;) // Children always come after their parent.
        tree->nodes[index].box = fitted_box(tree, &tree->nodes[index], source);
}

// A proxy for the cost of visiting a node. Unlike the surface area, it is not 0 for items on one line.
static double spread_of(Box box)
{
    return box_is_empty(box) ? 0 : vec3_dot(box_size(box), box_size(box));
}

double tree_spread(const Tree *tree)
{
    double spread = 0;
    for (uint32_t index = 0; index < tree->node_count; index++)
        spread += spread_of(tree->nodes[index].box);
    return spread;
}

bool tree_refit_marked(Tree *tree, const bool *marked, TreeSource source, double *spread)
{
    bool *stale = allocate_zeroed(tree->node_count, sizeof *stale);
    if (!stale)
        return false;
    for (uint32_t item = 0; item < tree->item_count; item++)
        if (marked[item])
            stale[tree->leaf_of[item]] = true;
    for (uint32_t index = tree->node_count; index-- > 0;) {
        if (!stale[index])
            continue;
        TreeNode *node = &tree->nodes[index];
        Box box = fitted_box(tree, node, source);
        *spread += spread_of(box) - spread_of(node->box);
        node->box = box;
        stale[node->parent] = true;
    }
    free(stale);
    return true;
}

static bool node_is_valid(const Tree *tree, uint32_t index, int depth, TreeSource source)
{
    const TreeNode *node = &tree->nodes[index];
    Box fitted = fitted_box(tree, node, source);
    if (depth >= TREE_MAX_DEPTH || !vec3_equal(fitted.low, node->box.low) || !vec3_equal(fitted.high, node->box.high))
        return false;
    if (!node->left) {
        for (uint32_t i = node->first; i < node->first + node->count; i++)
            if (tree->leaf_of[tree->items[i]] != index)
                return false;
        return node->count <= TREE_LEAF_ITEMS;
    }
    const TreeNode *left = &tree->nodes[node->left], *right = left + 1;
    return left->parent == index && right->parent == index && left->first == node->first &&
           right->first == left->first + left->count && left->count + right->count == node->count &&
           node_is_valid(tree, node->left, depth + 1, source) && node_is_valid(tree, node->left + 1, depth + 1, source);
}

bool tree_validate(const Tree *tree, TreeSource source)
{
    return tree->nodes[0].count == tree->item_count && node_is_valid(tree, 0, 0, source);
}
