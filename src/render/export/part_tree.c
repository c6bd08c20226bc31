#include "render/export/part_tree.h"

#include "base/allocate.h"

typedef struct {
    GraphPart part;
    Box box;
    double key;
    uint32_t index; // breaks ties, so that every system writes the same shader
} Item;

int part_tree_depth(uint32_t part_count, uint32_t leaf_parts)
{
    int depth = 0;
    while (leaf_parts << depth < part_count)
        depth++;
    return depth;
}

static int by_key(const void *left, const void *right)
{
    const Item *a = left, *b = right;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : (a->index > b->index) - (a->index < b->index);
}

static void sort_along(Item *items, uint32_t count, int axis)
{
    for (uint32_t i = 0; i < count; i++)
        items[i].key = vec3_component(box_center(items[i].box), axis);
    qsort(items, count, sizeof *items, by_key);
}

static Box box_of_items(const Item *items, uint32_t count)
{
    Box box = box_empty();
    for (uint32_t i = 0; i < count; i++)
        box = box_union(box, items[i].box);
    return box;
}

static double half_area(Box box)
{
    Vec3 size = box_size(box);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

// Where the parts of a branch start. It may be one past the last of its level.
static uint32_t first_part(uint32_t part_count, uint32_t branch, int level)
{
    return part_count * (branch - (1U << level)) >> level;
}

// Halves each branch along the axis that gives its children the least area.
static void split(PartTree *tree, Item *all, uint32_t part_count, uint32_t branch, int level)
{
    uint32_t first = first_part(part_count, branch, level), count = first_part(part_count, branch + 1, level) - first;
    Item *items = all + first;
    tree->boxes[branch] = box_of_items(items, count);
    if (level == tree->depth)
        return;
    uint32_t half = first_part(part_count, 2 * branch + 1, level + 1) - first;
    double least = INFINITY;
    int best = 0;
    for (int axis = 0; axis < 3; axis++) {
        sort_along(items, count, axis);
        double area = half_area(box_of_items(items, half)) + half_area(box_of_items(items + half, count - half));
        best = area < least ? axis : best;
        least = min_of(least, area);
    }
    sort_along(items, count, best);
    split(tree, all, part_count, 2 * branch, level + 1);
    split(tree, all, part_count, 2 * branch + 1, level + 1);
}

bool part_tree_build(PartTree *tree, PartGraph *graph, const GraphGroup *group, int depth)
{
    GraphPart *parts = graph->parts + group->first;
    Item *items = allocate_zeroed(group->count, sizeof *items);
    *tree = (PartTree){depth, allocate_zeroed((size_t)2 << depth, sizeof *tree->boxes)};
    bool ok = items && tree->boxes;
    if (ok) {
        for (uint32_t i = 0; i < group->count; i++)
            items[i] = (Item){parts[i], graph_part_box(graph, &parts[i]), .index = i};
        split(tree, items, group->count, 1, 0);
        for (uint32_t i = 0; i < group->count; i++)
            parts[i] = items[i].part;
    }
    free(items);
    return ok;
}

static uint32_t count_near(const PartTree *tree, uint32_t part_count, uint32_t branch, int level, Vec3 p, double radius)
{
    if (box_distance(tree->boxes[branch], p) > radius)
        return 0;
    if (level == tree->depth)
        return first_part(part_count, branch + 1, level) - first_part(part_count, branch, level);
    return count_near(tree, part_count, 2 * branch, level + 1, p, radius) +
           count_near(tree, part_count, 2 * branch + 1, level + 1, p, radius);
}

uint32_t part_tree_count_near(const PartTree *tree, const GraphGroup *group, Vec3 p, double radius)
{
    return count_near(tree, group->count, 1, 0, p, radius);
}
