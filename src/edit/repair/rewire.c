#include "edit/repair/rewire.h"

#include "base/allocate.h"
#include "base/containers/disjoint_sets.h"
#include "base/containers/u32_list.h"
#include "edit/repair/weld.h"
#include "scene/solids.h"

typedef struct {
    uint32_t nodes[2], keys;
    SegmentStyle style; // with `radii` filled in either way
} Subsegment;

typedef struct {
    Subsegment *items;
    size_t count, capacity;
} SubsegmentList;

bool rewiring_start(Rewiring *rewiring, History *history)
{
    *rewiring = (Rewiring){.history = history, .into = disjoint_sets_create(history->scene->node_slots)};
    if (!rewiring->into)
        history_out_of_memory(history);
    return !history->failed;
}

void rewiring_weld(Rewiring *rewiring, uint32_t a, uint32_t b)
{
    a = disjoint_sets_find(rewiring->into, a);
    b = disjoint_sets_find(rewiring->into, b);
    bool a_stays = weld_prefers(rewiring->history->scene, a, b);
    rewiring->into[a_stays ? b : a] = a_stays ? a : b;
}

void rewiring_split(Rewiring *rewiring, SegmentSplit split)
{
    if (ARRAY_RESERVE(rewiring->splits, rewiring->split_capacity, rewiring->split_count + 1))
        rewiring->splits[rewiring->split_count++] = split;
    else
        history_out_of_memory(rewiring->history);
}

static int compare_by_node(const void *first, const void *second)
{
    const SegmentSplit *a = first, *b = second;
    if (a->segment != b->segment)
        return a->segment < b->segment ? -1 : 1;
    return a->node != b->node ? (a->node < b->node ? -1 : 1) : (a->h > b->h) - (a->h < b->h);
}

static int compare_along(const void *first, const void *second)
{
    const SegmentSplit *a = first, *b = second;
    return a->h != b->h ? (a->h < b->h ? -1 : 1) : (a->node > b->node) - (a->node < b->node);
}

// Leaves each segment with one split for each node other than its ends, in order along it.
static void order_splits(Rewiring *rewiring)
{
    SegmentSplit *splits = rewiring->splits;
    size_t count = rewiring->split_count, kept = 0;
    for (size_t i = 0; i < count; i++)
        splits[i].node = disjoint_sets_find(rewiring->into, splits[i].node);
    if (count > 1)
        qsort(splits, count, sizeof *splits, compare_by_node);
    for (size_t i = 0; i < count;) {
        uint32_t segment = splits[i].segment;
        const uint32_t *ends = rewiring->history->scene->segments[segment].nodes;
        uint32_t a = disjoint_sets_find(rewiring->into, ends[0]), b = disjoint_sets_find(rewiring->into, ends[1]);
        size_t first = kept;
        for (; i < count && splits[i].segment == segment; i++)
            if (a != b && splits[i].node != a && splits[i].node != b &&
                (kept == first || splits[kept - 1].node != splits[i].node))
                splits[kept++] = splits[i];
        if (kept - first > 1)
            qsort(splits + first, kept - first, sizeof *splits, compare_along);
    }
    rewiring->split_count = kept;
}

// Lists the segments that are split or lose an end, in order. False when out of memory.
static bool list_changed(const Rewiring *rewiring, U32List *changed)
{
    const Scene *scene = rewiring->history->scene;
    bool ok = true;
    for (size_t i = 0; ok && i < rewiring->split_count; i++)
        ok = u32_list_append(changed, &rewiring->splits[i].segment, 1);
    for (uint32_t node = 0; ok && node < scene->node_slots; node++) {
        if (rewiring->into[node] == node)
            continue;
        for (uint32_t s = scene->nodes[node].first_segment; ok && s != NO_INDEX; s = scene_next_segment(scene, s, node))
            ok = u32_list_append(changed, &s, 1);
    }
    u32_list_make_unique(changed);
    return ok;
}

// Whether all of a node's own segments are welded away, so that none is left to draw its sphere.
static bool is_left_lone(const Rewiring *rewiring, uint32_t node)
{
    const Scene *scene = rewiring->history->scene;
    uint32_t s = scene->nodes[node].first_segment;
    while (s != NO_INDEX && disjoint_sets_find(rewiring->into, scene_other_end(scene, s, node)) == node)
        s = scene_next_segment(scene, s, node);
    return s == NO_INDEX;
}

// A segment that is welded to a lone sphere, such as a soma, takes its radius so that the sphere is not lost.
static double radius_at_end(const Rewiring *rewiring, uint32_t segment, int end)
{
    const Scene *scene = rewiring->history->scene;
    uint32_t node = scene->segments[segment].nodes[end], survivor = disjoint_sets_find(rewiring->into, node);
    double own = scene_segment_radius(scene, segment, end), other = scene->nodes[survivor].data.style.radius;
    return survivor != node && other > own && is_left_lone(rewiring, survivor) ? other : own;
}

// Cuts a segment at the splits from `*next` on, and moves that past them. False when out of memory.
static bool plan_subsegments(const Rewiring *rewiring, uint32_t segment, size_t *next, SubsegmentList *subsegments)
{
    const Segment *whole = &rewiring->history->scene->segments[segment];
    double radii[2] = {radius_at_end(rewiring, segment, 0), radius_at_end(rewiring, segment, 1)};
    Subsegment subsegment = {
        {NO_INDEX, disjoint_sets_find(rewiring->into, whole->nodes[0])}, whole->keys, whole->style};
    subsegment.style.radii[1] = radii[0];
    for (bool more = true; more;) {
        more = *next < rewiring->split_count && rewiring->splits[*next].segment == segment;
        const SegmentSplit *split = more ? &rewiring->splits[(*next)++] : NULL;
        subsegment.nodes[0] = subsegment.nodes[1];
        subsegment.nodes[1] = split ? split->node : disjoint_sets_find(rewiring->into, whole->nodes[1]);
        subsegment.style.radii[0] = subsegment.style.radii[1];
        subsegment.style.radii[1] = split ? mix(radii[0], radii[1], split->h) : radii[1];
        if (!ARRAY_RESERVE(subsegments->items, subsegments->capacity, subsegments->count + 1))
            return false;
        subsegments->items[subsegments->count++] = subsegment;
    }
    return true;
}

static void restyle(History *history, uint32_t node, NodeData data)
{
    if (history_keep_style(history, node))
        scene_set_node(history->scene, node, data);
}

static void remove_welded(History *history, uint32_t node, uint32_t survivor)
{
    const Node *nodes = history->scene->nodes;
    NodeData kept = nodes[survivor].data;
    kept.style = node_style_inherit(kept.style, nodes[node].data.style, INHERIT_WELD);
    if (!node_style_equal(&kept.style, &nodes[survivor].data.style))
        restyle(history, survivor, kept);
    history_remove_node(history, node);
}

// Whether a subsegment should replace the segment that already joins its nodes.
static bool outranks(const Scene *scene, const Subsegment *subsegment, uint32_t segment)
{
    bool is_solid = group_is_solid(scene, subsegment->style.group);
    if (is_solid != group_is_solid(scene, scene->segments[segment].style.group))
        return is_solid;
    return subsegment->style.radii[0] + subsegment->style.radii[1] >
           scene_segment_radius(scene, segment, 0) + scene_segment_radius(scene, segment, 1);
}

static bool differ(double a, double b)
{
    return fabs(a - b) > 1e-12 * max_of(a, b); // Less is only the rounding of an interpolation.
}

// False if a segment is dropped: this one, or the duplicate that it replaces.
static bool add_subsegment(History *history, Subsegment subsegment)
{
    const Scene *scene = history->scene;
    if (subsegment.nodes[0] == subsegment.nodes[1])
        return false;
    uint32_t duplicate = scene_find_segment(scene, subsegment.nodes[0], subsegment.nodes[1]);
    if (duplicate != NO_INDEX && !outranks(scene, &subsegment, duplicate))
        return false;
    if (duplicate != NO_INDEX)
        history_remove_segment(history, duplicate);
    for (int end = 0; end < 2; end++)
        subsegment.style.has_radii |=
            differ(subsegment.style.radii[end], scene->nodes[subsegment.nodes[end]].data.style.radius);
    history_add_segment(history, subsegment.nodes[0], subsegment.nodes[1], subsegment.keys,
                        subsegment.style.has_radii ? subsegment.style
                                                   : (SegmentStyle){.group = subsegment.style.group});
    return duplicate == NO_INDEX;
}

// A loose segment of zero length is a sphere. When it is dropped, its node keeps that radius.
static void keep_sphere(History *history, const Subsegment *subsegment)
{
    Node node = history->scene->nodes[subsegment->nodes[0]];
    double radius = max_of(subsegment->style.radii[0], subsegment->style.radii[1]);
    if (node.degree == 0 && radius > node.data.style.radius) {
        node.data.style.radius = radius;
        restyle(history, subsegment->nodes[0], node.data);
    }
}

static void replace(Rewiring *rewiring, const U32List *changed, const SubsegmentList *subsegments, RewireCounts *counts)
{
    History *history = rewiring->history;
    for (size_t i = 0; i < changed->count; i++)
        history_remove_segment(history, changed->items[i]);
    for (uint32_t node = 0; node < history->scene->node_slots && !history->failed; node++) {
        if (rewiring->into[node] != node) {
            remove_welded(history, node, disjoint_sets_find(rewiring->into, node));
            counts->welded++;
        }
    }
    for (size_t i = 0; i < subsegments->count && !history->failed; i++)
        counts->dropped += !add_subsegment(history, subsegments->items[i]);
    for (size_t i = 0; i < subsegments->count && !history->failed; i++)
        if (subsegments->items[i].nodes[0] == subsegments->items[i].nodes[1])
            keep_sphere(history, &subsegments->items[i]);
    counts->split += rewiring->split_count;
}

void rewiring_finish(Rewiring *rewiring, RewireCounts *counts)
{
    U32List changed = {0};
    SubsegmentList subsegments = {0};
    if (!rewiring->history->failed) {
        order_splits(rewiring);
        bool ok = list_changed(rewiring, &changed);
        for (size_t i = 0, next = 0; ok && i < changed.count; i++)
            ok = plan_subsegments(rewiring, changed.items[i], &next, &subsegments);
        if (ok)
            replace(rewiring, &changed, &subsegments, counts);
        else
            history_out_of_memory(rewiring->history);
    }
    free(changed.items);
    free(subsegments.items);
    free(rewiring->into);
    free(rewiring->splits);
    *rewiring = (Rewiring){0};
}
