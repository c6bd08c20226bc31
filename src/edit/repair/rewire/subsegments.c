#include "edit/repair/rewire/subsegments.h"

#include "base/allocate.h"
#include "base/containers/disjoint_sets.h"
#include "base/containers/u32_list.h"
#include "edit/repair/rewire/balls.h"
#include "edit/repair/rewire/faces.h"
#include "edit/topology/marks.h"
#include "edit/topology/node_along.h"
#include "geom/gap.h"

typedef struct {
    History *history;
    Repair *repair;
    double reach;
    SubsegmentList spheres; // each has one node twice, and one radius
    uint32_t *moved_to;     // by node: the copy that has taken over its segments in the scope, or itself
} Adding;

void subsegments_append(History *history, SubsegmentList *list, Subsegment subsegment)
{
    if (ARRAY_RESERVE(list->items, list->capacity, list->count + 1))
        list->items[list->count++] = subsegment;
    else
        history_out_of_memory(history);
}

Subsegment subsegment_of(const Repair *repair, uint32_t segment)
{
    const Scene *scene = repair->scope.scene;
    const Segment *held = &scene->segments[segment];
    return (Subsegment){.nodes = {held->nodes[0], held->nodes[1]},
                        .keys = held->keys,
                        .origin = drift_origin(&repair->drift, segment),
                        .group = held->style.group,
                        .has_own_radii = held->style.has_radii,
                        .radii = {scene_segment_radius(scene, segment, 0), scene_segment_radius(scene, segment, 1)}};
}

static void add_segment(Repair *repair, const Subsegment *subsegment)
{
    History *history = repair->history;
    if (history->failed)
        return;
    SegmentStyle style = {{subsegment->radii[0], subsegment->radii[1]}, subsegment->group, subsegment->has_own_radii};
    for (int end = 0; end < 2; end++)
        style.has_radii |=
            radii_differ(style.radii[end], history->scene->nodes[subsegment->nodes[end]].data.style.radius);
    history_add_segment(history, subsegment->nodes[0], subsegment->nodes[1], subsegment->keys,
                        style.has_radii ? style : (SegmentStyle){.group = style.group});
    drift_note_segment(&repair->drift, subsegment->origin);
}

static double radius_at(const Subsegment *subsegment, uint32_t node)
{
    return subsegment->radii[subsegment->nodes[1] == node];
}

static void note_sphere(Adding *adding, Subsegment subsegment, uint32_t node, double radius)
{
    subsegment.nodes[0] = subsegment.nodes[1] = node;
    subsegment.radii[0] = subsegment.radii[1] = radius;
    subsegments_append(adding->history, &adding->spheres, subsegment);
}

// Hands a node's segments and faces in the scope over to a copy of it, and leaves it the others.
static uint32_t move_to_copy(Adding *adding, uint32_t node)
{
    History *history = adding->history;
    const Scene *scene = history->scene;
    NodeData data = scene->nodes[node].data;
    data.style.is_root = data.style.soma_center = data.style.soma_side = false;
    uint32_t copy = history_add_node(history, data);
    for (uint32_t s = scene->nodes[node].first_segment, next; s != NO_INDEX && !history->failed; s = next) {
        next = scene_next_segment(scene, s, node);
        if (scope_has_segment(&adding->repair->scope, s)) {
            Subsegment moved = subsegment_of(adding->repair, s);
            moved.nodes[moved.nodes[1] == node] = copy;
            history_remove_segment(history, s);
            add_segment(adding->repair, &moved);
        }
    }
    if (!history->failed && drift_allows_weld(&adding->repair->drift, node, copy)) // It does, as they coincide.
        faces_move_corner(adding->repair, node, copy);
    return history->failed ? node : copy;
}

// Whether there is a visible cut after the group `first` and before `second`.
static bool cut_lies_between(const Scene *scene, uint16_t first, uint16_t second)
{
    bool after_first = false, cut = false;
    for (uint32_t place = 0; first != second && scene->settings.group_order[place] != second; place++) {
        const SceneGroup *group = &scene->groups[scene->settings.group_order[place]];
        cut |= after_first && group->op == GROUP_CUT && !group->hidden;
        after_first |= scene->settings.group_order[place] == first;
    }
    return cut;
}

// Duplicates between two nodes. Along them, h goes from 0 at `ends[0]` to 1 at `ends[1]`.
typedef struct {
    const Subsegment *items;
    size_t count;
    uint32_t ends[2];
    uint32_t keys, origin; // of them all
} Bundle;

static double radius_along(const Bundle *bundle, size_t i, double h)
{
    return mix(radius_at(&bundle->items[i], bundle->ends[0]), radius_at(&bundle->items[i], bundle->ends[1]), h);
}

// On a tie it is the first that is not carved by a cut that the other escapes.
static size_t thickest_at(const Scene *scene, const Bundle *bundle, double h)
{
    size_t best = 0;
    for (size_t i = 1; i < bundle->count; i++) {
        double own = radius_along(bundle, i, h), most = radius_along(bundle, best, h);
        if (radii_differ(own, most) ? own > most
                                    : cut_lies_between(scene, bundle->items[best].group, bundle->items[i].group))
            best = i;
    }
    return best;
}

// Where another first grows thicker than one of them; 1 or more if none does. `*next` is that other.
static double overtaken_at(const Bundle *bundle, size_t own, size_t *next)
{
    double first = 1;
    for (size_t i = 0; i < bundle->count; i++) {
        double behind = radius_along(bundle, own, 0) - radius_along(bundle, i, 0);
        double ahead = radius_along(bundle, i, 1) - radius_along(bundle, own, 1);
        if (ahead > 0 && radii_differ(radius_along(bundle, i, 1), radius_along(bundle, own, 1))) {
            double h = behind > 0 ? behind / (behind + ahead) : 0;
            *next = h < first ? i : *next;
            first = min_of(first, h);
        }
    }
    return first;
}

// Adds the stretch of one duplicate between two nodes, which are at h[0] and h[1].
static void add_stretch(Adding *adding, const Bundle *bundle, size_t i, const uint32_t nodes[2], const double h[2])
{
    Subsegment stretch = bundle->items[i];
    for (int end = 0; end < 2; end++) {
        stretch.nodes[end] = nodes[end];
        stretch.radii[end] = radius_along(bundle, i, h[end]);
    }
    stretch.keys = bundle->keys;
    stretch.origin = bundle->origin;
    for (size_t other = 0; other < bundle->count; other++)
        adding->repair->stopped_by_cut |=
            cut_lies_between(adding->history->scene, stretch.group, bundle->items[other].group);
    if (adding->repair->stopped_by_cut)
        history_fail(adding->history, "these segments overlap, but a cut carves only one of them");
    add_segment(adding->repair, &stretch);
}

static void add_envelope(Adding *adding, const Bundle *bundle)
{
    History *history = adding->history;
    const Scene *scene = history->scene;
    NodeData a = scene->nodes[bundle->ends[0]].data, b = scene->nodes[bundle->ends[1]].data;
    // A node this close to the one before would be welded again. The sphere there stands for the stretch instead.
    double least = 1.001 * adding->reach / vec3_length_unflushed(vec3_sub(b.position, a.position)) + 1e-9;
    uint32_t nodes[2] = {bundle->ends[0], NO_INDEX};
    double h[2] = {0, 0};
    for (size_t own = thickest_at(scene, bundle, 0), next = own; !history->failed; own = next) {
        h[1] = overtaken_at(bundle, own, &next);
        if (h[1] < 1 && !(h[1] > h[0] + least)) {
            note_sphere(adding, bundle->items[own], nodes[0], radius_along(bundle, own, h[0]));
            continue;
        }
        bool is_last = !(h[1] < 1 - least);
        h[1] = is_last ? 1 : h[1];
        NodeData corner = node_along_line(&a, &b, &scene->groups[bundle->items[own].group], h[1]);
        corner.style.radius = radius_along(bundle, own, h[1]);
        nodes[1] = is_last ? bundle->ends[1] : history_add_node(history, corner);
        if (!is_last && !history->failed) // It lies between two nodes that are within the limit, and so is too.
            drift_allows_split(&adding->repair->drift, bundle->origin, nodes[1]);
        add_stretch(adding, bundle, own, nodes, h);
        if (is_last) {
            size_t thickest = thickest_at(scene, bundle, 1);
            if (radii_differ(radius_along(bundle, thickest, 1), radius_along(bundle, own, 1)))
                note_sphere(adding, bundle->items[thickest], nodes[1], radius_along(bundle, thickest, 1));
            break;
        }
        nodes[0] = nodes[1];
        h[0] = h[1];
    }
}

// Adds subsegments that share their two nodes with each other, or with a segment of the scene.
static void add_duplicates(Adding *adding, const Subsegment *items, size_t count)
{
    History *history = adding->history;
    const Scene *scene = history->scene;
    uint32_t a = items[0].nodes[0], b = items[0].nodes[1], *moved_to = adding->moved_to;
    uint32_t existing = scene_find_segment(scene, moved_to[a], moved_to[b]);
    if (existing != NO_INDEX && !scope_has_segment(&adding->repair->scope, existing)) {
        moved_to[b] = move_to_copy(adding, b);
        existing = NO_INDEX;
    }
    SubsegmentList all = {0};
    if (existing != NO_INDEX) {
        subsegments_append(history, &all, subsegment_of(adding->repair, existing));
        history_remove_segment(history, existing);
    }
    for (size_t i = 0; i < count; i++) {
        Subsegment moved = items[i];
        for (int end = 0; end < 2; end++)
            moved.nodes[end] = moved_to[moved.nodes[end]];
        subsegments_append(history, &all, moved);
    }
    U32List keys = {0};
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].keys && !u32_list_append(&keys, &all.items[i].keys, 1))
            history_out_of_memory(history);
    if (all.count > 0 && !history->failed) {
        Bundle bundle = {all.items,
                         all.count,
                         {all.items[0].nodes[0], all.items[0].nodes[1]},
                         marks_merge_keys(history, keys.items, keys.count),
                         all.items[0].origin};
        for (size_t i = 1; i < all.count; i++)
            bundle.origin = drift_pair_origins(&adding->repair->drift, bundle.origin, all.items[i].origin);
        add_envelope(adding, &bundle);
        adding->repair->counts.dropped += all.count - 1;
    }
    free(keys.items);
    free(all.items);
}

static uint64_t node_pair(const Subsegment *subsegment)
{
    uint64_t a = subsegment->nodes[0], b = subsegment->nodes[1];
    return a < b ? a << 32 | b : b << 32 | a;
}

// By nodes, and then thickest first. The rest makes the order the same on every system.
static int compare_subsegments(const void *first, const void *second)
{
    const Subsegment *a = first, *b = second;
    if (node_pair(a) != node_pair(b))
        return node_pair(a) < node_pair(b) ? -1 : 1;
    for (int end = 0; end < 2; end++)
        if (a->radii[end] != b->radii[end])
            return a->radii[end] > b->radii[end] ? -1 : 1;
    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    return a->keys != b->keys ? (a->keys < b->keys ? -1 : 1)
                              : (a->nodes[0] > b->nodes[0]) - (a->nodes[0] < b->nodes[0]);
}

static size_t end_of_run(const SubsegmentList *list, size_t first)
{
    size_t end = first + 1;
    while (end < list->count && node_pair(&list->items[end]) == node_pair(&list->items[first]))
        end++;
    return end;
}

// Keeps the spheres at one node, thickest first, that its segments do not draw.
static void keep_spheres(Adding *adding, const Subsegment *spheres, size_t count)
{
    History *history = adding->history;
    uint32_t node = spheres[0].nodes[0];
    bool is_lone = node_is_lone(&history->scene->nodes[node]);
    U32List groups_done = {0};
    for (const Subsegment *sphere = spheres; sphere < spheres + count && !history->failed; sphere++) {
        size_t done = 0;
        while (done < groups_done.count && groups_done.items[done] != sphere->group)
            done++;
        Ball ball = {sphere->radii[0] - sphere->slack, sphere->group};
        if (done < groups_done.count || (!is_lone && ball_is_covered(history->scene, ball, node)))
            continue;
        ball.radius = sphere->radii[0];
        ball_add(history, ball, node, is_lone && groups_done.count == 0);
        if (!u32_list_append(&groups_done, &(uint32_t){sphere->group}, 1))
            history_out_of_memory(history);
    }
    free(groups_done.items);
}

void subsegments_add(Repair *repair, SubsegmentList *list, double reach)
{
    History *history = repair->history;
    Adding adding = {.history = history, .repair = repair, .reach = reach};
    size_t waiting = 0;
    for (size_t i = 0; i < list->count && !history->failed; i++) {
        Subsegment own = list->items[i];
        if (own.nodes[0] == own.nodes[1])
            note_sphere(&adding, own, own.nodes[0], max_of(own.radii[0], own.radii[1]));
        else if (scene_find_segment(history->scene, own.nodes[0], own.nodes[1]) != NO_INDEX)
            list->items[waiting++] = own;
        else
            add_segment(repair, &own);
    }
    repair->counts.dropped += adding.spheres.count;
    list->count = waiting;
    if (waiting > 0 && !(adding.moved_to = disjoint_sets_create(history->scene->node_slots)))
        history_out_of_memory(history);
    if (waiting > 1)
        qsort(list->items, waiting, sizeof *list->items, compare_subsegments);
    for (size_t i = 0; adding.moved_to && i < waiting && !history->failed; i = end_of_run(list, i))
        add_duplicates(&adding, list->items + i, end_of_run(list, i) - i);

    SubsegmentList *spheres = &adding.spheres;
    if (spheres->count > 1)
        qsort(spheres->items, spheres->count, sizeof *spheres->items, compare_subsegments);
    for (size_t i = 0; i < spheres->count && !history->failed; i = end_of_run(spheres, i))
        keep_spheres(&adding, spheres->items + i, end_of_run(spheres, i) - i);
    free(spheres->items);
    free(adding.moved_to);
}
