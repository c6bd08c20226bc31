#include "edit/repair/rewire/rewire.h"

#include "base/allocate.h"
#include "base/containers/disjoint_sets.h"
#include "base/containers/u32_list.h"
#include "edit/repair/rewire/faces.h"
#include "edit/repair/rewire/subsegments.h"
#include "edit/repair/rewire/weld.h"
#include "edit/topology/marks.h"
#include "geom/gap.h"

// A sliver is less than this share of its segment, and less than SLIVER_SHARE_OF_MEAN of the mean subsegment.
static const double SLIVER_SHARE = 0.02, SLIVER_SHARE_OF_MEAN = 0.1;

bool rewiring_start(Rewiring *rewiring, Repair *repair, double reach)
{
    uint32_t slots = repair->scope.scene->node_slots;
    *rewiring = (Rewiring){repair, reach, slots, .into = disjoint_sets_create(slots)};
    if (!rewiring->into)
        history_out_of_memory(repair->history);
    return !repair->history->failed;
}

void rewiring_weld_into(Rewiring *rewiring, uint32_t goes, uint32_t stays)
{
    rewiring->into[goes] = drift_allows_weld(&rewiring->repair->drift, goes, stays) ? stays : goes;
}

void rewiring_weld(Rewiring *rewiring, uint32_t a, uint32_t b)
{
    a = disjoint_sets_find(rewiring->into, a);
    b = disjoint_sets_find(rewiring->into, b);
    bool a_stays = weld_prefers(&rewiring->repair->scope, a, b);
    rewiring_weld_into(rewiring, a_stays ? b : a, a_stays ? a : b);
}

void rewiring_split(Rewiring *rewiring, SegmentSplit split)
{
    Drift *drift = &rewiring->repair->drift;
    if (rewiring->repair->history->failed ||
        !drift_allows_split(drift, drift_origin(drift, split.segment), disjoint_sets_find(rewiring->into, split.node)))
        return;
    if (ARRAY_RESERVE(rewiring->splits, rewiring->split_capacity, rewiring->split_count + 1))
        rewiring->splits[rewiring->split_count++] = split;
    else
        history_out_of_memory(rewiring->repair->history);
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
        splits[i].node = rewiring->into[splits[i].node];
    if (count > 1)
        qsort(splits, count, sizeof *splits, compare_by_node);
    for (size_t i = 0; i < count;) {
        uint32_t segment = splits[i].segment;
        const uint32_t *ends = rewiring->repair->scope.scene->segments[segment].nodes;
        uint32_t a = rewiring->into[ends[0]], b = rewiring->into[ends[1]];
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
    const Scene *scene = rewiring->repair->scope.scene;
    bool ok = true;
    for (size_t i = 0; ok && i < rewiring->split_count; i++)
        ok = u32_list_append(changed, &rewiring->splits[i].segment, 1);
    for (uint32_t node = 0; ok && node < scene->node_slots; node++) {
        if (rewiring->into[node] == node)
            continue;
        for (uint32_t s = scene->nodes[node].first_segment; ok && s != NO_INDEX; s = scene_next_segment(scene, s, node))
            ok = !scope_has_segment(&rewiring->repair->scope, s) || u32_list_append(changed, &s, 1);
    }
    u32_list_make_unique(changed);
    return ok;
}

static double distance_between(const Scene *scene, uint32_t a, uint32_t b)
{
    return vec3_length_unflushed(vec3_sub(scene->nodes[a].data.position, scene->nodes[b].data.position));
}

// For a segment whose ends are welded together. One that had no length was put there for its sphere, which is kept
// exactly.
static double slack_of(const Rewiring *rewiring, const Subsegment *whole)
{
    const Scene *scene = rewiring->repair->scope.scene;
    uint32_t a = whole->nodes[0], b = whole->nodes[1], survivor = rewiring->into[a];
    double moved = max_of(distance_between(scene, a, survivor), distance_between(scene, b, survivor));
    return distance_between(scene, a, b) > 0 ? max_of(0, rewiring->reach - moved) : 0;
}

static void note_slivers(Repair *repair, const Subsegment *whole, const SegmentSplit *splits, size_t count)
{
    double share = min_of(SLIVER_SHARE, SLIVER_SHARE_OF_MEAN / (double)(count + 1));
    for (int end = 0; end < 2; end++) {
        const SegmentSplit *split = &splits[end ? count - 1 : 0];
        if ((end ? 1 - split->h : split->h) >= share)
            continue;
        if (ARRAY_RESERVE(repair->slivers, repair->sliver_capacity, repair->sliver_count + 1))
            repair->slivers[repair->sliver_count++] =
                (Sliver){whole->nodes[end], distance_between(repair->scope.scene, whole->nodes[end], split->node)};
        else
            history_out_of_memory(repair->history);
    }
}

// Cuts a segment at the splits from `*next` on, and moves that past them.
static void plan_subsegments(const Rewiring *rewiring, uint32_t segment, size_t *next, SubsegmentList *subsegments)
{
    Repair *repair = rewiring->repair;
    Subsegment whole = subsegment_of(repair, segment), subsegment = whole;
    subsegment.nodes[1] = rewiring->into[whole.nodes[0]];
    subsegment.radii[1] = whole.radii[0];
    subsegment.slack = subsegment.nodes[1] == rewiring->into[whole.nodes[1]] ? (float)slack_of(rewiring, &whole) : 0;
    size_t first = *next;
    for (bool more = true; more;) {
        more = *next < rewiring->split_count && rewiring->splits[*next].segment == segment;
        const SegmentSplit *split = more ? &rewiring->splits[(*next)++] : NULL;
        subsegment.nodes[0] = subsegment.nodes[1];
        subsegment.nodes[1] = split ? split->node : rewiring->into[whole.nodes[1]];
        subsegment.radii[0] = subsegment.radii[1];
        subsegment.radii[1] = split ? mix(whole.radii[0], whole.radii[1], split->h) : whole.radii[1];
        subsegments_append(repair->history, subsegments, subsegment);
    }
    if (*next > first)
        note_slivers(repair, &whole, &rewiring->splits[first], *next - first);
}

// A node that was added for a split is left over if that is refused or its segment is welded away. It must not stay as
// a sphere.
static void remove_unused(const Rewiring *rewiring, const SubsegmentList *subsegments)
{
    History *history = rewiring->repair->history;
    const Scene *scene = history->scene;
    uint32_t first = rewiring->first_new;
    bool *used = allocate_zeroed(scene->node_slots - first, sizeof *used);
    if (!used) {
        history_out_of_memory(history);
        return;
    }
    for (size_t i = 0; i < 2 * subsegments->count; i++)
        if (subsegments->items[i / 2].nodes[i % 2] >= first)
            used[subsegments->items[i / 2].nodes[i % 2] - first] = true;
    for (uint32_t node = first; node < scene->node_slots; node++)
        if (!used[node - first] && scene->nodes[node].face_degree == 0)
            history_remove_node(history, node);
    free(used);
}

// Call it while the welded nodes still have their segments. A node that only keeps a face has not changed.
static void weld_faces(const Rewiring *rewiring)
{
    Repair *repair = rewiring->repair;
    const Scene *scene = repair->scope.scene;
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        if (rewiring->into[node] == node)
            continue;
        bool changes = faces_follow_welds(repair, rewiring->into, node) > 0 || scene->nodes[node].face_degree == 0;
        for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX && !changes;
             s = scene_next_segment(scene, s, node))
            changes = scope_has_segment(&repair->scope, s);
        repair->counts.welded += changes;
    }
}

static void split_faces(const Rewiring *rewiring)
{
    const Scene *scene = rewiring->repair->scope.scene;
    for (size_t first = 0, end = 0; scene->face_count > 0 && first < rewiring->split_count; first = end) {
        uint32_t segment = rewiring->splits[first].segment;
        while (end < rewiring->split_count && rewiring->splits[end].segment == segment)
            end++;
        const uint32_t *ends = scene->segments[segment].nodes;
        faces_follow_splits(rewiring->repair, rewiring->into[ends[0]], rewiring->into[ends[1]],
                            &rewiring->splits[first], end - first);
    }
}

static bool welds_a_corner(const Rewiring *rewiring)
{
    const Scene *scene = rewiring->repair->scope.scene;
    for (uint32_t node = 0; scene->face_count > 0 && node < scene->node_slots; node++)
        if (rewiring->into[node] != node && scene->nodes[node].face_degree > 0)
            return true;
    return false;
}

static void replace(Rewiring *rewiring, const U32List *changed, SubsegmentList *subsegments)
{
    Repair *repair = rewiring->repair;
    History *history = repair->history;
    const Scene *scene = history->scene;
    uint32_t node_slots = scene->node_slots;
    weld_faces(rewiring);
    split_faces(rewiring);
    for (size_t i = 0; i < changed->count; i++)
        history_remove_segment(history, changed->items[i]);
    marks_inherit_all(history, rewiring->into, scene->node_slots);
    for (uint32_t node = 0; node < node_slots; node++)
        if (rewiring->into[node] != node && node_is_lone(&scene->nodes[node]))
            history_remove_node(history, node);
    remove_unused(rewiring, subsegments);
    subsegments_add(repair, subsegments, rewiring->reach);
    faces_drop_covered(repair, rewiring->into, node_slots);
    repair->counts.split += rewiring->split_count;
}

void rewiring_finish(Rewiring *rewiring)
{
    History *history = rewiring->repair->history;
    U32List changed = {0};
    SubsegmentList subsegments = {0};
    if (!history->failed) {
        for (uint32_t node = 0; node < history->scene->node_slots; node++)
            rewiring->into[node] = disjoint_sets_find(rewiring->into, node);
        order_splits(rewiring);
        if (!list_changed(rewiring, &changed))
            history_out_of_memory(history);
    }
    for (size_t i = 0, next = 0; i < changed.count && !history->failed; i++)
        plan_subsegments(rewiring, changed.items[i], &next, &subsegments);
    if (!history->failed && (changed.count > 0 || welds_a_corner(rewiring)))
        replace(rewiring, &changed, &subsegments);
    else if (!history->failed && rewiring->first_new < history->scene->node_slots)
        remove_unused(rewiring, &subsegments);
    free(changed.items);
    free(subsegments.items);
    free(rewiring->into);
    free(rewiring->splits);
    *rewiring = (Rewiring){0};
}
