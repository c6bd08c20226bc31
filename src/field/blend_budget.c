#include "blend_budget.h"

#include "neighbours.h"

enum { SAMPLE_PARTS = 1024, ROUGH_PARTS = 16 };

// Stops counting once over the limit.
static uint32_t count_neighbours(const Shape *shape, uint32_t part, double blend)
{
    uint32_t count = 0;
    NeighbourWalk walk;
    neighbour_walk_start(&walk, shape, &shape->parts[part].capsule, 2 * blend);
    for (Neighbour found;
         shape->parts[part].alive && count <= BLEND_MAX_NEIGHBOURS && neighbour_walk_next(&walk, &found);)
        count++;
    return count;
}

// Estimated from an even sample. A crowded part in the sample settles it too.
static bool total_fits(const Shape *shape, double blend)
{
    uint32_t stride = shape->part_slots / SAMPLE_PARTS + 1;
    uint64_t total = 0;
    for (uint32_t part = 0; part < shape->part_slots; part += stride) {
        uint32_t count = count_neighbours(shape, part, blend);
        total += (uint64_t)count * stride;
        if (count > BLEND_MAX_NEIGHBOURS || total > BLEND_MAX_ALL_NEIGHBOURS)
            return false;
    }
    return true;
}

// No fewer than the parts that overlap a box, unless that is over the limit anyway.
static uint32_t count_roughly(const Tree *tree, const TreeNode *node, Box box)
{
    if (!box_overlaps(node->box, box))
        return 0;
    if (node->count <= ROUGH_PARTS)
        return node->count;
    uint32_t count = count_roughly(tree, &tree->nodes[node->left], box);
    return count > BLEND_MAX_NEIGHBOURS ? count : count + count_roughly(tree, &tree->nodes[node->left + 1], box);
}

// A part with too many neighbours, or NO_INDEX. Most branches of the tree can be cleared whole.
static uint32_t find_crowded(const Shape *shape, const TreeNode *node, double blend)
{
    const Tree *tree = &shape->tree;
    if (count_roughly(tree, tree->nodes, box_grow(node->box, 2 * blend)) <= BLEND_MAX_NEIGHBOURS)
        return NO_INDEX;
    if (node->left) {
        uint32_t crowded = find_crowded(shape, &tree->nodes[node->left], blend);
        return crowded != NO_INDEX ? crowded : find_crowded(shape, &tree->nodes[node->left + 1], blend);
    }
    for (uint32_t i = node->first; i < node->first + node->count; i++)
        if (count_neighbours(shape, tree->items[i], blend) > BLEND_MAX_NEIGHBOURS)
            return tree->items[i];
    return NO_INDEX;
}

// The next number below x in the series ... 0.7, 1, 1.5, 2, 3, 5, 7, 10 ..., which are easy to type.
static double round_number_below(double x)
{
    static const double steps[] = {70, 50, 30, 20, 15, 10, 7, 5};
    double decade = pow(10, floor(log10(x)) - 1);
    int i = 0;
    while (i < 7 && steps[i] * decade >= 0.999 * x)
        i++;
    return steps[i] * decade;
}

double blend_budget_limit(const Shape *shape, double wanted)
{
    if (wanted == 0 || shape->part_slots <= BLEND_MAX_NEIGHBOURS)
        return wanted;
    double size = box_diagonal(shape_bounds(shape)), blend = wanted;
    uint32_t crowded = NO_INDEX; // at the last blend, and so the likeliest to rule out the next
    do {
        if ((crowded == NO_INDEX || count_neighbours(shape, crowded, blend) <= BLEND_MAX_NEIGHBOURS) &&
            total_fits(shape, blend)) {
            crowded = find_crowded(shape, shape->tree.nodes, blend);
            if (crowded == NO_INDEX)
                return blend;
        }
        blend = size > 0 ? round_number_below(min_of(blend, size)) : 0;
    } while (blend > 1e-9 * size);
    return 0;
}

bool blend_budget_check(const Shape *shape, Error *error)
{
    double limit = blend_budget_limit(shape, shape->blend);
    return limit == shape->blend ||
           error_set(error,
                     "a blend of %g is too wide for this scene: the limit is 2,000 neighbours for one segment and "
                     "64,000,000 in all; --blend %g fits",
                     shape->blend, limit);
}
