#include "hub_index.h"

#include "gap.h"

#include <float.h>
#include <stdlib.h>

enum { SPACING = 8 }; // a box of directions fits well within this

// The directions in which another spoke could pass within the tolerance of this one's tip. Each hub has its own place
// along x, so that one tree serves them all.
static Box directions_of(const Spokes *spokes, uint32_t index, uint32_t end)
{
    const Rod *rod = &spokes->rods->items[index];
    Vec3 axis = vec3_scale(vec3_sub(rod->capsule.b, rod->capsule.a), end ? -1 : 1);
    double length = vec3_length_unflushed(axis), largest = vec3_max_norm(axis);
    Box box;
    if (2 * length <= spokes->tolerance) {
        // Two spokes this short cannot overlap, so each has a place of its own along y.
        box = box_of_sphere((Vec3){0, SPACING + (double)index, 0}, 0);
    } else {
        Vec3 direction = vec3_normalize((Vec3){axis.x / largest, axis.y / largest, axis.z / largest});
        box = box_of_sphere(direction, min_of(2, 2 * spokes->tolerance / length) + 16 * DBL_EPSILON);
        if (length <= 2 * spokes->tolerance) // Only one nearly as short can overlap them.
            box.high.y = SPACING + (double)spokes->rods->count;
    }
    box.low.x += SPACING * (double)rod->nodes[end];
    box.high.x += SPACING * (double)rod->nodes[end];
    return box;
}

static Box box_of_spoke(const void *context, uint32_t item)
{
    const Spokes *spokes = context;
    return directions_of(spokes, spokes->ends.items[item] / 2, spokes->ends.items[item] % 2);
}

bool spokes_build(Spokes *spokes, const Rods *rods, double tolerance)
{
    *spokes = (Spokes){.rods = rods, .tolerance = tolerance};
    for (uint32_t rod = 0; rods->hub_below && rod < rods->count; rod++)
        for (uint32_t end = 0; end < 2; end++)
            if (rods->items[rod].present && rods->items[rod].degrees[end] > HUB_DEGREE)
                rod_list_add(&spokes->ends, 2 * rod + end);
    return !spokes->ends.failed &&
           tree_build(&spokes->tree, (uint32_t)spokes->ends.count, (TreeSource){box_of_spoke, spokes});
}

void spokes_release(Spokes *spokes)
{
    tree_release(&spokes->tree);
    free(spokes->ends.items);
    *spokes = (Spokes){0};
}

void spokes_find_alongside(const Spokes *spokes, uint32_t rod, uint32_t end, RodList *found)
{
    TreeWalk walk;
    tree_walk_start(&walk, &spokes->tree, directions_of(spokes, rod, end));
    for (uint32_t item; tree_walk_next(&walk, &item);)
        if (spokes->ends.items[item] / 2 > rod && box_overlaps(walk.box, box_of_spoke(spokes, item)))
            rod_list_add(found, spokes->ends.items[item] / 2);
    found->visits += walk.visits;
}
