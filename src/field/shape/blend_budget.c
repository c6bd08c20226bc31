#include "field/shape/blend_budget.h"

#include "field/shape/neighbours.h"

enum {
    SAMPLE_PARTS = 1024,
    LEAST_SAMPLE = 64,
    TANGLED_VISITS = 5000, // for one part; past this it gets no fillets (field/fillet_bounds.c)
    ROUGH_PARTS = 16,
    MOST_VISITS = 15000000, // to the tree's nodes, in the sample and again in the full search: under a second each
};

typedef struct {
    const Shape *shape;
    double blend;   // to try
    uint32_t group; // on this group; NO_INDEX for all, and past the last for none
    bool allows_tangles;
    uint64_t visits;
    double tangled; // the neighbours so far of the parts that are in a tangle
} Trial;

// Stops counting once over the limit.
static uint32_t count_neighbours(Trial *trial, uint32_t index)
{
    const Part *part = &trial->shape->parts[index];
    bool tried = trial->group == NO_INDEX || trial->group == part->group;
    double blend = tried ? trial->blend : trial->shape->groups[part->group].blend;
    uint32_t count = 0;
    NeighbourWalk walk;
    neighbour_walk_start_blend(&walk, trial->shape, part, blend);
    for (Neighbour found;
         part->alive && blend > 0 && count <= BLEND_MAX_NEIGHBOURS && neighbour_walk_next(&walk, &found);)
        count++;
    // In a tangle the boxes say little, so the walk is long for what it finds. A blend that is thinner than a line, in
    // a picture of the whole scene, is not drawn there.
    uint32_t visits = walk.tree_walk.visits;
    if (!trial->allows_tangles && visits > TANGLED_VISITS && visits > 10 * count &&
        blend > box_diagonal(shape_bounds(trial->shape)) / 3000)
        trial->tangled += count;
    trial->visits += visits;
    return count;
}

// Estimated from a sample that stays uniform if it is stopped early. One crowded part in it also decides the answer.
static bool total_fits(Trial *trial)
{
    double slots = trial->shape->part_slots, total = 0;
    int sampled = 0;
    trial->tangled = 0;
    for (trial->visits = 0; sampled < SAMPLE_PARTS && trial->visits < MOST_VISITS; sampled++) {
        uint32_t count = count_neighbours(trial, (uint32_t)(fmod(sampled * 0.6180339887498949, 1) * slots));
        if (count > BLEND_MAX_NEIGHBOURS)
            return false;
        total += count;
        if (sampled >= LEAST_SAMPLE && trial->tangled / (sampled + 1) * slots > BLEND_MAX_TANGLED_NEIGHBOURS)
            return false;
    }
    return total / sampled * slots <= BLEND_MAX_ALL_NEIGHBOURS;
}

// An upper bound on the number of parts that overlap a box. It stops counting past the limit.
static uint32_t count_roughly(Trial *trial, const TreeNode *node, Box box)
{
    trial->visits++;
    if (!box_overlaps(node->box, box))
        return 0;
    if (node->count <= ROUGH_PARTS)
        return node->count;
    const TreeNode *children = &trial->shape->tree.nodes[node->left];
    uint32_t count = count_roughly(trial, &children[0], box);
    return count > BLEND_MAX_NEIGHBOURS ? count : count + count_roughly(trial, &children[1], box);
}

// A part with too many neighbours, or NO_INDEX. Most subtrees can be ruled out whole.
static uint32_t find_crowded(Trial *trial, const TreeNode *node, double widest)
{
    const Tree *tree = &trial->shape->tree;
    if (trial->visits > MOST_VISITS ||
        count_roughly(trial, tree->nodes, box_grow(node->box, 2 * widest)) <= BLEND_MAX_NEIGHBOURS)
        return NO_INDEX;
    if (node->left) {
        uint32_t crowded = find_crowded(trial, &tree->nodes[node->left], widest);
        return crowded != NO_INDEX ? crowded : find_crowded(trial, &tree->nodes[node->left + 1], widest);
    }
    for (uint32_t i = node->first; i < node->first + node->count; i++)
        if (count_neighbours(trial, tree->items[i]) > BLEND_MAX_NEIGHBOURS)
            return tree->items[i];
    return NO_INDEX;
}

// `crowded` is the part that ruled out the last trial, and so the likeliest to rule out this one.
static bool fits(Trial trial, uint32_t *crowded)
{
    const Shape *shape = trial.shape;
    double widest = trial.blend;
    for (uint32_t group = 0; trial.group != NO_INDEX && group < shape->group_count; group++)
        widest = max_of(widest, group == trial.group ? 0 : shape->groups[group].blend);
    if (widest == 0 || shape->part_slots <= BLEND_MAX_NEIGHBOURS)
        return true;
    if ((*crowded != NO_INDEX && count_neighbours(&trial, *crowded) > BLEND_MAX_NEIGHBOURS) || !total_fits(&trial))
        return false;
    trial.visits = 0;
    *crowded = find_crowded(&trial, shape->tree.nodes, widest);
    return *crowded == NO_INDEX;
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

double blend_budget_limit(const Shape *shape, uint32_t group, double wanted)
{
    double size = box_diagonal(shape->tree.nodes[0].box), blend = wanted;
    uint32_t crowded = NO_INDEX;
    do {
        if (fits((Trial){shape, blend, .group = group}, &crowded))
            return blend;
        blend = size > 0 && blend > 0 ? round_number_below(min_of(blend, size)) : 0;
    } while (blend > 1e-9 * size);
    return 0;
}

static bool check(const Shape *shape, bool allows_tangles, Error *error)
{
    double widest = 0;
    for (const ShapeGroup *group = shape->groups; group < shape->groups + shape->group_count; group++)
        widest = max_of(widest, group->hidden ? 0 : group->blend);
    return fits((Trial){shape, .group = shape->group_count, allows_tangles}, &(uint32_t){NO_INDEX}) ||
           error_set(error,
                     "a blend of %g is too wide for this scene: the limit is 2,000 neighbours for one segment and "
                     "64,000,000 in all, or 8,000,000 in a tangle of long segments; --blend %g fits",
                     widest, blend_budget_limit(shape, NO_INDEX, round_number_below(widest)));
}

bool blend_budget_check(const Shape *shape, Error *error)
{
    return check(shape, false, error);
}

bool blend_budget_check_to_open(const Shape *shape, Error *error)
{
    return check(shape, true, error);
}
