#include "contact/search/chain_bounds.h"

#include "base/allocate.h"
#include "geom/gap.h"
#include "scene/graph/components.h"

#include <float.h>

#define SAFETY_FACTOR 1.000001 // a value this close to a limit is left to the full test

enum { FEW_SHORT_SEGMENTS = 64 };

typedef struct ChainPosition {
    double start, end;
    uint32_t chain, cluster;
} ChainPosition;

static double length_of(const SegmentProxy *proxy)
{
    return vec3_length_unflushed(vec3_sub(proxy->capsule.b, proxy->capsule.a));
}

static bool has_many_short_segments(const SegmentTree *segments, PairRules rules)
{
    uint32_t count = 0;
    for (const SegmentProxy *proxy = segments->items;
         proxy < segments->items + segments->count && count <= FEW_SHORT_SEGMENTS; proxy++)
        count += (proxy->degrees[0] > 1 || proxy->degrees[1] > 1) &&
                 2 * length_of(proxy) <= proxy->capsule.ra + rules.clearance + rules.tolerance;
    return count > FEW_SHORT_SEGMENTS;
}

// Measures the segments beyond one end of a chain's first. Distances from that segment's start are rounded up.
static void measure_beyond(ChainBounds *chains, const Scene *scene, uint32_t first, int end)
{
    const SegmentTree *segments = chains->segments;
    double along = end ? chains->positions[segments->proxy_of_segment[first]].end : 0;
    uint32_t segment = first, node = scene->segments[first].nodes[end];
    while (scene->nodes[node].degree == 2) {
        uint32_t head = scene->nodes[node].first_segment;
        segment = head != segment ? head : scene_next_segment(scene, head, node);
        uint32_t proxy = segments->proxy_of_segment[segment];
        if (chains->positions[proxy].chain != NO_INDEX || !segments->items[proxy].present) // A ring, or a gap.
            return;
        double length = length_of(&segments->items[proxy]),
               next = length > 0 ? nextafter(along + length, INFINITY) : along;
        chains->positions[proxy] =
            end ? (ChainPosition){along, next, first, NO_INDEX} : (ChainPosition){-next, -along, first, NO_INDEX};
        along = next;
        node = scene_other_end(scene, segment, node);
    }
}

static void measure_chains(ChainBounds *chains, const Scene *scene)
{
    const SegmentTree *segments = chains->segments;
    for (uint32_t proxy = 0; proxy < segments->count; proxy++)
        chains->positions[proxy].chain = NO_INDEX;
    for (uint32_t segment = 0; segment < segments->count; segment++) {
        uint32_t proxy = segments->proxy_of_segment[segment];
        if (!segments->items[proxy].present || chains->positions[proxy].chain != NO_INDEX)
            continue;
        chains->positions[proxy] = (ChainPosition){0, length_of(&segments->items[proxy]), segment, NO_INDEX};
        measure_beyond(chains, scene, segment, 0);
        measure_beyond(chains, scene, segment, 1);
    }
}

static bool is_in_a_cluster(const Scene *scene, uint32_t segment)
{
    const Segment *held = &scene->segments[segment];
    return segment_is_solid(scene, segment) &&
           vec3_equal(scene->nodes[held->nodes[0]].data.position, scene->nodes[held->nodes[1]].data.position);
}

static bool find_clusters(ChainBounds *chains, const Scene *scene)
{
    Components clusters;
    bool ok = components_find(&clusters, scene, is_in_a_cluster);
    for (uint32_t i = 0; ok && i < chains->segments->count; i++) {
        const SegmentProxy *proxy = &chains->segments->items[i];
        bool is_point = proxy->present && length_of(proxy) == 0;
        chains->positions[i].cluster = is_point ? clusters.piece_of[proxy->nodes[0]] : NO_INDEX;
    }
    components_release(&clusters);
    return ok;
}

static ChainRange range_of(const ChainBounds *chains, uint32_t proxy)
{
    const Capsule *capsule = &chains->segments->items[proxy].capsule;
    ChainPosition position = chains->positions[proxy];
    return (ChainRange){{vec3_min(capsule->a, capsule->b), vec3_max(capsule->a, capsule->b)},
                        position.start,
                        position.end,
                        min_of(capsule->ra, capsule->rb),
                        max_of(capsule->ra, capsule->rb),
                        position.chain,
                        position.cluster};
}

static ChainRange joined(ChainRange a, ChainRange b)
{
    return (ChainRange){box_union(a.axes, b.axes),
                        min_of(a.start, b.start),
                        max_of(a.end, b.end),
                        min_of(a.thinnest, b.thinnest),
                        max_of(a.thickest, b.thickest),
                        a.chain == b.chain ? a.chain : NO_INDEX,
                        a.cluster == b.cluster ? a.cluster : NO_INDEX};
}

static void sum_up_subtrees(ChainBounds *chains)
{
    const Tree *tree = &chains->segments->tree;
    for (uint32_t index = tree->node_count; index-- > 0;) {
        const TreeNode *node = &tree->nodes[index];
        ChainRange all = {.chain = NO_INDEX, .cluster = NO_INDEX};
        if (node->left)
            all = joined(chains->below[node->left], chains->below[node->left + 1]);
        for (uint32_t i = 0; !node->left && i < node->count; i++) {
            ChainRange one = range_of(chains, tree->items[node->first + i]);
            all = i == 0 ? one : joined(all, one);
        }
        chains->below[index] = all;
    }
}

bool chain_bounds_build(ChainBounds *chains, const Scene *scene, const SegmentTree *segments, PairRules rules)
{
    *chains = (ChainBounds){.segments = segments, .rules = rules};
    if (!has_many_short_segments(segments, rules))
        return true;
    chains->positions = allocate_zeroed(segments->count, sizeof *chains->positions);
    chains->below = allocate_zeroed(segments->tree.node_count, sizeof *chains->below);
    if (!chains->positions || !chains->below)
        return false;
    measure_chains(chains, scene);
    if (!find_clusters(chains, scene))
        return false;
    sum_up_subtrees(chains);
    return true;
}

void chain_bounds_release(ChainBounds *chains)
{
    free(chains->positions);
    free(chains->below);
    *chains = (ChainBounds){0};
}

static double distance_between(Box a, Box b)
{
    Vec3 gaps = vec3_max(vec3_sub(a.low, b.high), vec3_sub(b.low, a.high));
    return vec3_length(vec3_max(gaps, (Vec3){0, 0, 0}));
}

static bool holds_only_joints(const void *context, uint32_t proxy, uint32_t tree_node)
{
    const ChainBounds *chains = context;
    const ChainRange *others = &chains->below[tree_node];
    if (others->cluster != NO_INDEX && others->cluster == chains->positions[proxy].cluster)
        return true;
    if (others->chain != chains->positions[proxy].chain)
        return false;
    ChainRange own = range_of(chains, proxy);
    double path = SAFETY_FACTOR * (max_of(own.end, others->end) - min_of(own.start, others->start));
    if (path <= chains->rules.tolerance) // Too short to overlap, and a crossing is a joint.
        return true;

    // Otherwise an overlap or a crossing counts however short the path, so the axes must be apart.
    double apart = distance_between(own.axes, others->axes) / SAFETY_FACTOR - 64 * DBL_EPSILON * path;
    bool may_collide = apart <= own.thickest + others->thickest;
    return apart > chains->rules.tolerance &&
           path <= 2 * (own.thinnest + others->thinnest + (may_collide ? 0 : chains->rules.clearance));
}

SubtreeFilter chain_bounds_filter(const ChainBounds *chains)
{
    return (SubtreeFilter){chains->below ? holds_only_joints : NULL, chains};
}
