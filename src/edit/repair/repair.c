// Snap noding. A bend, or the rounding of a new node, can make a new crossing, so it is repeated until the contact
// search finds nothing.
#include "edit/repair/repair.h"

#include "base/allocate.h"
#include "contact/search/segment_tree.h"
#include "edit/repair/noding.h"
#include "edit/repair/prune.h"
#include "edit/topology/node_along.h"
#include "edit/topology/reroot.h"
#include "geom/gap.h"
#include "scene/graph/components.h"

enum {
    STEADY_ROUNDS = 16, // after these the reach grows in each round, so that dense tangles end too
    MAX_ROUNDS = 200,
};
static const double GROWTH_PER_ROUND = 1.2;

static bool is_tracing(const Scene *scene)
{
    uint32_t node = 0;
    while (node < scene->node_slots && !(scene->nodes[node].alive && scene->nodes[node].data.style.has_type))
        node++;
    return node < scene->node_slots;
}

static size_t count_loops(History *history)
{
    Components components;
    if (!components_find(&components, history->scene, NULL))
        history_out_of_memory(history);
    size_t loops = components.cycle_count;
    components_release(&components);
    return loops;
}

// What a scene was like before any joining. All zero unless it is a tracing.
typedef struct {
    bool is_tracing;
    size_t loops;
    IndexSet somata;
} Tracing;

static Tracing tracing_before(History *history)
{
    Tracing tracing = {.is_tracing = is_tracing(history->scene)};
    if (tracing.is_tracing) {
        tracing.loops = count_loops(history);
        reroot_find_somata(history->scene, &tracing.somata);
    }
    if (tracing.somata.failed)
        history_out_of_memory(history);
    return tracing;
}

// Turns the joined trees to hang from their new roots, and returns the number of new loops. Releases `before`.
static size_t tracing_after(History *history, Tracing *before, bool changed)
{
    size_t loops = 0;
    if (before->is_tracing && changed) {
        reroot_all(history, &before->somata);
        loops = count_loops(history);
    }
    index_set_release(&before->somata);
    return loops > before->loops ? loops - before->loops : 0;
}

static void weld_close_nodes(History *history, NodeTree *nodes, double reach, RewireCounts *counts)
{
    Rewiring rewiring;
    if (rewiring_start(&rewiring, history) && !(node_tree_update(nodes) && weld_nodes(nodes, reach, rewiring.into)))
        history_out_of_memory(history);
    rewiring_finish(&rewiring, counts);
}

static void join_crossings(History *history, NodeTree *nodes, RepairOptions options, RewireCounts *counts)
{
    ContactList contacts = {0};
    for (int round = 0; !history->failed; round++) {
        ProgressStage stage = {options.progress, 1 - 0.8 / (round + 1), 1 - 0.8 / (round + 2)};
        ContactSearch search = {.rules = {options.weld, 0},
                                .limit = SCENE_MAX_COUNT / 2, // Most crossings add two segments.
                                .progress = progress_of_stage(&stage)};
        history->failed = !contacts_find_between_axes(history->scene, search, &contacts, &history->error);
        if (contacts.count == 0)
            break;
        if (round == MAX_ROUNDS)
            history->failed = !error_set(&history->error, "segments still cross after %d rounds of joining", round);
        else if (!node_tree_update(nodes))
            history_out_of_memory(history);
        double growth = pow(GROWTH_PER_ROUND, max_of(0, round - STEADY_ROUNDS));
        noding_join(history, &contacts, (NodingRules){options.weld, growth, nodes}, counts);
    }
    contact_list_release(&contacts);
}

RepairReport repair_scene(History *history, RepairOptions options)
{
    RepairReport report = {0};
    Tracing tracing = tracing_before(history);
    NodeTree nodes = {.scene = history->scene};
    weld_close_nodes(history, &nodes, options.weld, &report.changes);
    join_crossings(history, &nodes, options, &report.changes);
    tree_release(&nodes.tree);
    report.loops = tracing_after(history, &tracing, repair_changed_anything(&report));
    report.pruned = options.prune > 0 ? edit_prune(history, options.prune) : 0;
    return report;
}

// One end of a bridge: the node that is at a point of a segment, or is put there.
typedef struct {
    SegmentSplit split;
    double radius;
} BridgeEnd;

static BridgeEnd bridge_end(History *history, uint32_t segment, Vec3 point, double tolerance)
{
    const Scene *scene = history->scene;
    Capsule capsule = proxy_from_scene(scene, segment).capsule;
    double h = gap_between(&(Capsule){capsule.a, capsule.b, 0, 0}, &(Capsule){point, point, 0, 0}, 0).at[0];
    double radius = mix(capsule.ra, capsule.rb, h);
    bool at_end = vec3_distance(point, h < 0.5 ? capsule.a : capsule.b) <= max_of(tolerance, 0.5 * radius);
    uint32_t node = at_end ? scene->segments[segment].nodes[h >= 0.5]
                           : history_add_node(history, node_along_segment(scene, segment, h));
    return (BridgeEnd){{segment, node, h}, radius};
}

static void add_bridge(History *history, const Contact *contact, const BridgeEnd ends[2])
{
    const Scene *scene = history->scene;
    uint32_t a = ends[0].split.node, b = ends[1].split.node;
    if (history->failed || a == b || scene_find_segment(scene, a, b) != NO_INDEX)
        return;
    SegmentStyle styles[2] = {scene->segments[contact->segments[0]].style, scene->segments[contact->segments[1]].style};
    SegmentStyle style = {.group = styles[ends[1].radius < ends[0].radius].group};
    if (styles[0].has_radii || styles[1].has_radii)
        style = (SegmentStyle){{ends[0].radius, ends[1].radius}, style.group, true};
    history_add_segment(history, a, b, 0, style);
}

static void bridge_contacts(History *history, const ContactList *contacts, double tolerance, RewireCounts *counts)
{
    BridgeEnd *ends = allocate_zeroed(2 * contacts->count, sizeof *ends);
    if (!ends) {
        history_out_of_memory(history);
        return;
    }
    for (size_t i = 0; i < 2 * contacts->count; i++) {
        const Contact *contact = &contacts->items[i / 2];
        ends[i] = bridge_end(history, contact->segments[i % 2], contact->points[i % 2], tolerance);
    }
    Rewiring rewiring;
    rewiring_start(&rewiring, history);
    for (size_t i = 0; i < 2 * contacts->count; i++)
        rewiring_split(&rewiring, ends[i].split);
    rewiring_finish(&rewiring, counts);
    for (size_t i = 0; i < contacts->count; i++)
        add_bridge(history, &contacts->items[i], &ends[2 * i]);
    free(ends);
}

RepairReport repair_join(History *history, const ContactList *contacts, double tolerance)
{
    RepairReport report = {0};
    Tracing tracing = tracing_before(history);
    if (contacts->count > 0 && contacts->items[0].kind > CONTACT_CROSS)
        bridge_contacts(history, contacts, tolerance, &report.changes);
    else
        noding_join(history, contacts, (NodingRules){tolerance, 1, NULL}, &report.changes);
    report.loops = tracing_after(history, &tracing, true);
    return report;
}

bool repair_changed_anything(const RepairReport *report)
{
    return report->changes.welded + report->changes.split + report->changes.dropped + report->pruned > 0;
}

Message repair_summary(const RepairReport *report)
{
    const struct {
        const char *verb, *noun;
        size_t count;
    } parts[] = {{"welded", "node", report->changes.welded},
                 {"made", "split", report->changes.split},
                 {"dropped", "segment", report->changes.dropped},
                 {"pruned", "twig", report->pruned}};
    size_t left = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        left += parts[i].count > 0;
    if (left == 0)
        return message_format("Nothing to repair");
    Message line = {""};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (parts[i].count == 0)
            continue;
        left--;
        line = message_format("%s%s %zu %s%s%s", line.text, parts[i].verb, parts[i].count, parts[i].noun,
                              parts[i].count == 1 ? "" : "s",
                              left > 1    ? ", "
                              : left == 1 ? " and "
                                          : "");
    }
    line.text[0] += 'A' - 'a';
    return line;
}

Message repair_loop_warning(const RepairReport *report)
{
    return message_format(
        "joining branches made %zu loop%s, so the tracing is no longer a tree, and SWC cannot hold it", report->loops,
        report->loops == 1 ? "" : "s");
}
