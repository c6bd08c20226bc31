#include "contact/search/hub_index.h"

#include "geom/gap.h"

#include <float.h>
#include <stdlib.h>

enum { SPACING = 8 }; // a box of directions fits well within this

// The directions in which another segment could pass within the tolerance of this one's tip. Each hub has its own
// offset along x, so that one tree serves them all.
static Box directions_of(const HubIndex *hubs, uint32_t index, uint32_t end)
{
    const SegmentProxy *proxy = &hubs->segments->items[index];
    Vec3 axis = vec3_scale(vec3_sub(proxy->capsule.b, proxy->capsule.a), end ? -1 : 1);
    double length = vec3_length_unflushed(axis), largest = vec3_max_norm(axis);
    Box box;
    if (2 * length <= hubs->tolerance) {
        // Two segments this short cannot overlap, so each has its own offset along y.
        box = box_of_sphere((Vec3){0, SPACING + (double)index, 0}, 0);
    } else {
        Vec3 direction = vec3_normalize((Vec3){axis.x / largest, axis.y / largest, axis.z / largest});
        box = box_of_sphere(direction, min_of(2, 2 * hubs->tolerance / length) + 16 * DBL_EPSILON);
        if (length <= 2 * hubs->tolerance) // Only one nearly as short can overlap them.
            box.high.y = SPACING + (double)hubs->segments->count;
    }
    box.low.x += SPACING * (double)proxy->nodes[end];
    box.high.x += SPACING * (double)proxy->nodes[end];
    return box;
}

static Box box_of_hub_end(const void *context, uint32_t item)
{
    const HubIndex *hubs = context;
    return directions_of(hubs, hubs->ends.items[item] / 2, hubs->ends.items[item] % 2);
}

bool hub_index_build(HubIndex *hubs, const SegmentTree *segments, double tolerance)
{
    *hubs = (HubIndex){.segments = segments, .tolerance = tolerance};
    for (uint32_t proxy = 0; segments->hub_below && proxy < segments->count; proxy++)
        for (uint32_t end = 0; end < 2; end++)
            if (segments->items[proxy].present && segments->items[proxy].degrees[end] > HUB_DEGREE)
                proxy_list_add(&hubs->ends, 2 * proxy + end);
    return !hubs->ends.failed &&
           tree_build(&hubs->tree, (uint32_t)hubs->ends.count, (TreeSource){box_of_hub_end, hubs});
}

void hub_index_release(HubIndex *hubs)
{
    tree_release(&hubs->tree);
    free(hubs->ends.items);
    *hubs = (HubIndex){0};
}

void hub_index_find_alongside(const HubIndex *hubs, uint32_t proxy, uint32_t end, ProxyList *found)
{
    TreeWalk walk;
    tree_walk_start(&walk, &hubs->tree, directions_of(hubs, proxy, end));
    for (uint32_t item; tree_walk_next(&walk, &item);)
        if (hubs->ends.items[item] / 2 > proxy && box_overlaps(walk.box, box_of_hub_end(hubs, item)))
            proxy_list_add(found, hubs->ends.items[item] / 2);
    found->visits += walk.visits;
}
