// Snap noding. A bend, or the rounding of a new node, can make a new crossing, so it is repeated until the contact
// search finds nothing.
#include "edit/repair/repair.h"

#include "base/allocate.h"
#include "edit/repair/bridge.h"
#include "edit/repair/graft.h"
#include "edit/repair/noding.h"
#include "edit/repair/prune.h"
#include "edit/repair/result_size.h"
#include "edit/repair/rewire/balls.h"
#include "edit/topology/reroot.h"
#include "geom/gap.h"
#include "scene/graph/components.h"

enum {
    STEADY_ROUNDS = 16, // after these the reach grows in each round, so that dense tangles end too
    MAX_ROUNDS = 200,
    MAX_IDLE_ROUNDS = 3, // that refuse joins, and leave no fewer contacts than before
    MAX_STALLS = 2,
    MAX_RESTARTS = 6, // of the rounds, after nodes have moved or joins were refused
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

static size_t count_changes(const Repair *repair)
{
    return repair->counts.welded + repair->counts.split + repair->counts.dropped + repair->counts.dropped_faces;
}

static void weld_close_nodes(Repair *repair, NodeTree *nodes, double reach)
{
    Rewiring rewiring;
    if (rewiring_start(&rewiring, repair, reach) &&
        !(node_tree_update(nodes) && weld_nodes(nodes, reach, rewiring.into)))
        history_out_of_memory(repair->history);
    for (uint32_t node = 0; node < rewiring.first_new && !repair->history->failed; node++)
        rewiring_weld_into(&rewiring, node, rewiring.into[node]);
    rewiring_finish(&rewiring);
}

static bool are_in_scope(const void *scope, uint32_t a, uint32_t b)
{
    return !contact_side_is_soma(a) && !contact_side_is_soma(b) && scope_has_segment(scope, a) &&
           scope_has_segment(scope, b);
}

static bool are_segments(const void *unused, uint32_t a, uint32_t b)
{
    (void)unused;
    return !contact_side_is_soma(a) && !contact_side_is_soma(b);
}

static ContactSearch search_in_scope(const RepairScope *scope, double tolerance, Progress progress)
{
    return (ContactSearch){.rules = {tolerance, 0},
                           .limit = SCENE_MAX_COUNT / 2, // Most crossings add two segments.
                           .progress = progress,
                           .filter = {scope->groups || scope->traced ? are_in_scope : are_segments, scope}};
}

// False if it stalled, since joins were refused.
static bool join_crossings(Repair *repair, NodeTree *nodes, RepairOptions options)
{
    History *history = repair->history;
    ContactList contacts = {0};
    size_t moves_in_tree = 0, fewest = SIZE_MAX;
    int idle_rounds = 0;
    bool stalled = false;
    for (int round = 0; !history->failed && !stalled; round++) {
        ProgressStage stage = {options.progress, 1 - 0.8 / (round + 1), 1 - 0.8 / (round + 2)};
        ContactSearch search = search_in_scope(&repair->scope, options.weld, progress_of_stage(&stage));
        history->failed = !contacts_find_between_axes(history->scene, search, &contacts, &history->error);
        if (contacts.count == 0)
            break;
        stage.start = stage.end;
        if (round == 0)
            result_size_check(history, search, &contacts);
        if (history->failed)
            break;
        if (moves_in_tree != repair->drift.moves)
            tree_release(&nodes->tree);
        moves_in_tree = repair->drift.moves;
        if (round == MAX_ROUNDS)
            history->failed = !error_set(&history->error, "segments still cross after %d rounds of joining", round);
        else if (!node_tree_update(nodes))
            history_out_of_memory(history);
        double growth = pow(GROWTH_PER_ROUND, max_of(0, round - STEADY_ROUNDS));
        size_t changes = count_changes(repair), refusals = repair->drift.refusals;
        noding_join(repair, &contacts, (NodingRules){options.weld, growth, nodes});
        idle_rounds += contacts.count >= fewest;
        fewest = contacts.count < fewest ? contacts.count : fewest;
        stalled = repair->drift.refusals > refusals &&
                  (count_changes(repair) == changes || idle_rounds >= MAX_IDLE_ROUNDS || round >= STEADY_ROUNDS);
    }
    contact_list_release(&contacts);
    return !stalled;
}

// What could not be welded is linked, and what truly crosses gets a node there. Neither moves anything.
static void join_crowded(Repair *repair, RepairOptions options, double rounding)
{
    History *history = repair->history;
    ContactList contacts = {0};
    ProgressStage stage = {options.progress, 1, 1};
    ContactSearch search = search_in_scope(&repair->scope, options.weld, progress_of_stage(&stage));
    history->failed = !contacts_find_between_axes(history->scene, search, &contacts, &history->error);
    if (!history->failed)
        repair->linked += bridge_near_misses(repair, &contacts, options.weld, rounding);
    contact_list_release(&contacts);
    NodeTree nodes = {.scope = &repair->scope};
    join_crossings(repair, &nodes, (RepairOptions){.weld = rounding, .progress = search.progress});
    tree_release(&nodes.tree);
    repair->crowded = true;
}

static void join_scope(Repair *repair, RepairOptions options)
{
    const Scene *scene = repair->scope.scene;
    Drift *drift = &repair->drift;
    double rounding = contacts_default_tolerance(scene);
    if (options.weld > rounding) // A finer drift is only rounding.
        drift_start(drift, repair->history, &repair->scope, options.weld);
    bool is_unsettled, may_do_more;
    int restarts = 0, stalls = 0;
    do {
        uint64_t revision = scene->journal.revision;
        size_t changes = count_changes(repair), setbacks = drift->moves + drift->refusals;
        NodeTree nodes = {.scope = &repair->scope};
        weld_close_nodes(repair, &nodes, options.weld);
        stalls += !join_crossings(repair, &nodes, options);
        tree_release(&nodes.tree);
        is_unsettled = drift->moves + drift->refusals > setbacks;
        // A face that could not be welded may be, once those around it have changed.
        may_do_more = is_unsettled ? count_changes(repair) > changes
                                   : scene->face_count > 0 && scene->journal.revision != revision;
    } while (may_do_more && stalls < MAX_STALLS && restarts++ < MAX_RESTARTS && !repair->history->failed);
    drift_release(drift);
    if (is_unsettled && !repair->history->failed)
        join_crowded(repair, options, rounding);
}

// Whether some visible cut has solid groups both before and after it.
static bool has_cut_among_solids(const Scene *scene)
{
    bool solid = false, cut = false;
    for (uint32_t place = 0; place < scene->settings.group_count; place++) {
        uint32_t slot = scene->settings.group_order[place];
        if (cut && group_is_solid(scene, slot))
            return true;
        solid |= group_is_solid(scene, slot);
        cut |= solid && scene->groups[slot].op == GROUP_CUT && !scene->groups[slot].hidden;
    }
    return false;
}

// Of two duplicates one has to go, which is wrong if a cut would uncover it. A trial on a copy tells.
static bool is_stopped_by_cut(const Repair *repair, RepairOptions options)
{
    if (!has_cut_among_solids(repair->scope.scene))
        return false;
    History history = {.scene = scene_copy(repair->scope.scene)};
    Repair trial = {.history = &history, .scope = repair->scope};
    trial.scope.scene = history.scene;
    if (!history.scene)
        history_out_of_memory(repair->history);
    else
        join_scope(&trial, options);
    if (history.failed && !trial.stopped_by_cut)
        history_fail(repair->history, history.error.text);
    Scene *copy = history.scene;
    history_release(&history);
    scene_destroy(copy);
    free(trial.slivers);
    return trial.stopped_by_cut;
}

// Takes each run of groups between two visible cuts on its own.
static void join_between_cuts(Repair *repair, RepairOptions options)
{
    const Scene *scene = repair->scope.scene;
    for (uint32_t place = 0; place < scene->settings.group_count && !repair->history->failed; place++) {
        bool *groups = allocate_zeroed(scene->group_slots, sizeof *groups), any = false;
        for (; groups && place < scene->settings.group_count; place++) {
            uint32_t slot = scene->settings.group_order[place];
            if (scene->groups[slot].op == GROUP_CUT && !scene->groups[slot].hidden)
                break;
            groups[slot] = group_is_solid(scene, slot);
            any |= groups[slot];
        }
        repair->scope.groups = groups;
        if (!groups)
            history_out_of_memory(repair->history);
        else if (any)
            join_scope(repair, options);
        repair->scope.groups = NULL;
        free(groups);
    }
}

// Joins all but the nodes that are `traced`, which may be NULL. True if the groups had to be kept apart.
static bool join_untraced(Repair *repair, const bool *traced, RepairOptions options)
{
    const Scene *scene = repair->scope.scene;
    repair->scope = (RepairScope){scene, NULL, traced, traced ? scene->node_slots : 0};
    bool kept_apart = is_stopped_by_cut(repair, options);
    if (kept_apart)
        join_between_cuts(repair, options);
    else
        join_scope(repair, options);
    repair->scope = (RepairScope){.scene = scene};
    return kept_apart;
}

// Counts the slivers that no weld or pruning has taken since, and releases the repair.
static void finish(Repair *repair, RepairReport *report)
{
    const Scene *scene = repair->scope.scene;
    for (size_t i = 0; i < repair->sliver_count; i++) {
        Sliver sliver = repair->slivers[i];
        const Node *node = &scene->nodes[sliver.node];
        uint32_t s = node->first_segment;
        while (s != NO_INDEX &&
               vec3_length_unflushed(
                   vec3_sub(node->data.position, scene->nodes[scene_other_end(scene, s, sliver.node)].data.position)) >
                   sliver.length)
            s = scene_next_segment(scene, s, sliver.node);
        if (s != NO_INDEX) {
            report->slivers++;
            report->longest_sliver = max_of(report->longest_sliver, sliver.length);
        }
    }
    report->changes = repair->counts;
    report->linked += repair->linked;
    report->crowded = repair->crowded;
    free(repair->slivers);
}

RepairReport repair_scene(History *history, RepairOptions options)
{
    RepairReport report = {0};
    Repair repair = {.history = history, .scope = {.scene = history->scene}};
    Tracing tracing = tracing_before(history);
    uint64_t revision = history->scene->journal.revision;
    ContactSearch search = {{options.weld, 0}, CONTACT_DEFAULT_LIMIT, .progress = options.progress};
    bool keeps_trees = tracing.is_tracing && !options.loops;
    bool needs_steps = tracing.is_tracing && options.radius_steps && history->scene->segments_with_radii == 0;
    if (tracing.is_tracing && options.loops)
        report.linked = graft_pieces(&repair, search, true);
    bool *traced = keeps_trees ? graft_find_traced(history) : NULL;
    report.kept_apart = join_untraced(&repair, traced, options);
    free(traced);
    if (keeps_trees) {
        tracing.loops = count_loops(history); // Any so far are outside the tracings.
        report.linked = graft_pieces(&repair, search, false);
    }
    if (needs_steps)
        graft_add_radius_steps(history, 0);
    report.loops = tracing_after(history, &tracing, history->scene->journal.revision != revision);
    repair.counts.welded += balls_weld_covered(history, options.weld);
    report.pruned = options.prune > 0 ? edit_prune(history, options.prune) : 0;
    report.kept = keeps_trees ? graft_count_crossings(&repair, search) : 0;
    finish(&repair, &report);
    return report;
}

bool repair_needs_bridge(const Contact *contact)
{
    return contact->kind > CONTACT_CROSS || contact_side_is_soma(contact->segments[1]);
}

RepairReport repair_join(History *history, const ContactList *contacts, double tolerance)
{
    const Scene *scene = history->scene;
    RepairReport report = {0};
    Repair repair = {.history = history, .scope = {.scene = scene}};
    Tracing tracing = tracing_before(history);
    bool needs_steps = tracing.is_tracing && scene->segments_with_radii == 0;
    uint32_t first_new = scene->segment_slots;
    if (contacts->count > 0 && repair_needs_bridge(&contacts->items[0]))
        bridge_contacts(&repair, contacts->items, contacts->count, (BridgeRules){tolerance, 0.5, false});
    else
        noding_join(&repair, contacts, (NodingRules){tolerance, 1, NULL});
    if (needs_steps)
        graft_add_radius_steps(history, first_new);
    report.loops = tracing_after(history, &tracing, true);
    finish(&repair, &report);
    return report;
}

bool repair_changed_anything(const RepairReport *report)
{
    return report->changes.welded + report->changes.split + report->changes.dropped + report->changes.dropped_faces +
               report->linked + report->pruned >
           0;
}

Message repair_summary(const RepairReport *report)
{
    const struct {
        const char *verb, *noun;
        size_t count;
    } parts[] = {{"welded", "node", report->changes.welded},
                 {"made", "split", report->changes.split},
                 {"dropped", "segment", report->changes.dropped},
                 {"dropped", "face", report->changes.dropped_faces},
                 {"added", "link", report->linked},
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

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

Message repair_note(const RepairReport *report, RepairNote note)
{
    if (note == REPAIR_NOTE_LOOPS && report->loops > 0)
        return message_format(
            "joining branches made %zu loop%s, so the tracing is no longer a tree, and SWC cannot hold it",
            report->loops, plural(report->loops));
    if (note == REPAIR_NOTE_SLIVERS && report->slivers > 0) // Two digits of 1.1 times a length are more than it.
        return message_format(
            "overshoots left %zu sliver%s, up to %.3g long; a weld distance of %.2g leaves none of those",
            report->slivers, plural(report->slivers), report->longest_sliver, 1.1 * report->longest_sliver);
    if (note == REPAIR_NOTE_CROWDED && report->crowded)
        return message_format("some segments crowd so that welding them all would move them further than the weld "
                              "distance, so they keep separate nodes, with short links between them");
    if (note == REPAIR_NOTE_KEPT_APART && report->kept_apart)
        return message_format("groups with a cut between them overlap, so those were not joined to each other");
    if (note == REPAIR_NOTE_KEPT && report->kept > 0)
        return message_format("a tracing stays a tree, so it keeps its own crossings (%zu pair%s of segments)",
                              report->kept, plural(report->kept));
    return (Message){""};
}
