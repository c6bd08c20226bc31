#include "chain_bounds.h"

#include "allocate.h"
#include "disjoint_sets.h"
#include "gap.h"

#include <float.h>

#define DOUBT 1.000001 // whatever is this close to a limit is left to the full test

enum { FEW_SHORT_RODS = 64 };

typedef struct StrandPlace {
    double start, end;
    uint32_t strand, clump;
} StrandPlace;

static double length_of(const Rod *rod)
{
    return vec3_length_unflushed(vec3_sub(rod->capsule.b, rod->capsule.a));
}

static bool has_many_short_rods(const Rods *rods, PairRules rules)
{
    uint32_t count = 0;
    for (const Rod *rod = rods->items; rod < rods->items + rods->count && count <= FEW_SHORT_RODS; rod++)
        count += (rod->degrees[0] > 1 || rod->degrees[1] > 1) &&
                 2 * length_of(rod) <= rod->capsule.ra + rules.clearance + rules.tolerance;
    return count > FEW_SHORT_RODS;
}

// Places the segments beyond one end of a strand's first. Distances from that segment's start are rounded up.
static void follow(Strands *strands, const Scene *scene, uint32_t first, int end)
{
    const Rods *rods = strands->rods;
    double along = end ? strands->places[rods->rod_of_segment[first]].end : 0;
    uint32_t segment = first, node = scene->segments[first].nodes[end];
    while (scene->nodes[node].degree == 2) {
        uint32_t head = scene->nodes[node].first_segment;
        segment = head != segment ? head : scene_next_segment(scene, head, node);
        uint32_t rod = rods->rod_of_segment[segment];
        if (strands->places[rod].strand != NO_INDEX) // The strand is a ring.
            return;
        double length = length_of(&rods->items[rod]), next = length > 0 ? nextafter(along + length, INFINITY) : along;
        strands->places[rod] =
            end ? (StrandPlace){along, next, first, NO_INDEX} : (StrandPlace){-next, -along, first, NO_INDEX};
        along = next;
        node = scene_other_end(scene, segment, node);
    }
}

static void place_rods(Strands *strands, const Scene *scene)
{
    const Rods *rods = strands->rods;
    for (uint32_t rod = 0; rod < rods->count; rod++)
        strands->places[rod].strand = NO_INDEX;
    for (uint32_t segment = 0; segment < rods->count; segment++) {
        uint32_t rod = rods->rod_of_segment[segment];
        if (!rods->items[rod].present || strands->places[rod].strand != NO_INDEX)
            continue;
        strands->places[rod] = (StrandPlace){0, length_of(&rods->items[rod]), segment, NO_INDEX};
        follow(strands, scene, segment, 0);
        follow(strands, scene, segment, 1);
    }
}

static bool find_clumps(Strands *strands, const Scene *scene)
{
    const Rods *rods = strands->rods;
    uint32_t *sets = disjoint_sets_create(scene->node_slots);
    if (!sets)
        return false;
    for (const Rod *rod = rods->items; rod < rods->items + rods->count; rod++)
        if (rod->present && length_of(rod) == 0)
            disjoint_sets_join(sets, rod->nodes[0], rod->nodes[1]);
    disjoint_sets_number(sets, scene->node_slots);
    for (uint32_t i = 0; i < rods->count; i++) {
        const Rod *rod = &rods->items[i];
        strands->places[i].clump = rod->present && length_of(rod) == 0 ? sets[rod->nodes[0]] : NO_INDEX;
    }
    free(sets);
    return true;
}

static Stretch stretch_of(const Strands *strands, uint32_t rod)
{
    const Capsule *capsule = &strands->rods->items[rod].capsule;
    StrandPlace place = strands->places[rod];
    return (Stretch){{vec3_min(capsule->a, capsule->b), vec3_max(capsule->a, capsule->b)},
                     place.start,
                     place.end,
                     min_of(capsule->ra, capsule->rb),
                     max_of(capsule->ra, capsule->rb),
                     place.strand,
                     place.clump};
}

static Stretch joined(Stretch a, Stretch b)
{
    return (Stretch){box_union(a.axes, b.axes),
                     min_of(a.start, b.start),
                     max_of(a.end, b.end),
                     min_of(a.thinnest, b.thinnest),
                     max_of(a.thickest, b.thickest),
                     a.strand == b.strand ? a.strand : NO_INDEX,
                     a.clump == b.clump ? a.clump : NO_INDEX};
}

static void sum_up_subtrees(Strands *strands)
{
    const Tree *tree = &strands->rods->tree;
    for (uint32_t index = tree->node_count; index-- > 0;) {
        const TreeNode *node = &tree->nodes[index];
        Stretch all = {.strand = NO_INDEX, .clump = NO_INDEX};
        if (node->left)
            all = joined(strands->below[node->left], strands->below[node->left + 1]);
        for (uint32_t i = 0; !node->left && i < node->count; i++) {
            Stretch one = stretch_of(strands, tree->items[node->first + i]);
            all = i == 0 ? one : joined(all, one);
        }
        strands->below[index] = all;
    }
}

bool strands_build(Strands *strands, const Scene *scene, const Rods *rods, PairRules rules)
{
    *strands = (Strands){.rods = rods, .rules = rules};
    if (!has_many_short_rods(rods, rules))
        return true;
    strands->places = allocate_zeroed(rods->count, sizeof *strands->places);
    strands->below = allocate_zeroed(rods->tree.node_count, sizeof *strands->below);
    if (!strands->places || !strands->below)
        return false;
    place_rods(strands, scene);
    if (!find_clumps(strands, scene))
        return false;
    sum_up_subtrees(strands);
    return true;
}

void strands_release(Strands *strands)
{
    free(strands->places);
    free(strands->below);
    *strands = (Strands){0};
}

static double distance_between(Box a, Box b)
{
    Vec3 gaps = vec3_max(vec3_sub(a.low, b.high), vec3_sub(b.low, a.high));
    return vec3_length(vec3_max(gaps, (Vec3){0, 0, 0}));
}

static bool holds_only_joints(const void *context, uint32_t rod, uint32_t tree_node)
{
    const Strands *strands = context;
    const Stretch *others = &strands->below[tree_node];
    if (others->clump != NO_INDEX && others->clump == strands->places[rod].clump)
        return true;
    if (others->strand != strands->places[rod].strand)
        return false;
    Stretch own = stretch_of(strands, rod);
    double path = DOUBT * (max_of(own.end, others->end) - min_of(own.start, others->start));
    if (path <= strands->rules.tolerance) // Too short to overlap, and a crossing is a joint.
        return true;

    // Otherwise an overlap or a crossing counts however short the path, so the axes must be apart.
    double apart = distance_between(own.axes, others->axes) / DOUBT - 64 * DBL_EPSILON * path;
    bool may_collide = apart <= own.thickest + others->thickest;
    return apart > strands->rules.tolerance &&
           path <= 2 * (own.thinnest + others->thinnest + (may_collide ? 0 : strands->rules.clearance));
}

RodShortcut strands_shortcut(const Strands *strands)
{
    return (RodShortcut){strands->below ? holds_only_joints : NULL, strands};
}
