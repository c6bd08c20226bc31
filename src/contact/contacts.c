// The search builds a BVH (search/segment_tree.c), probes each segment against it (search/contact_probe.c), classifies
// each close pair (geom/pair.c) and drops the joints (search/skeleton_path.c). Three structures keep special cases from
// costing n²: hub_index.c for fans, chain_bounds.c for finely sampled tubes, and close_pairs.c for long segments.
//
// The proxies are probed in blocks, which threads take in order. A truncated list is the first contacts in that order:
// once the threads have enough between them they all stop, and one finishes the blocks that are still needed.
#include "contact/contacts.h"

#include "base/allocate.h"
#include "base/tasks/parallel.h"
#include "contact/search/chain_bounds.h"
#include "contact/search/contact_probe.h"
#include "contact/search/lone_somata.h"
#include "geom/gap.h"
#include "scene/measure.h"

#include <float.h>
#include <stdatomic.h>

enum {
    BLOCK_PROXIES = 512,
    WORK_BETWEEN_REPORTS = 1 << 18,
};

typedef struct {
    ContactList found;
    uint32_t proxies_done;
} Block;

typedef struct {
    ContactProbe fresh_probe; // each thread works with a copy
    ContactSearch search;
    Block *blocks;
    uint32_t block_count;
    atomic_uint next_block;
    atomic_size_t total;
    atomic_bool failed, cancelled;
    ParallelLock progress_lock;
} Sweep;

double contacts_default_tolerance(const Scene *scene)
{
    Box box = scene_bounds(scene);
    double largest = box_is_empty(box) ? 0 : max_of(vec3_max_norm(box.low), vec3_max_norm(box.high));
    return max_of(1e-9 * vec3_length_unflushed(box_size(box)), 4 * DBL_EPSILON * largest);
}

ContactSide contact_side(const Scene *scene, uint32_t entry)
{
    if (!contact_side_is_soma(entry)) {
        SegmentProxy proxy = proxy_from_scene(scene, entry);
        return (ContactSide){proxy.capsule, {proxy.nodes[0], proxy.nodes[1]}, proxy.group};
    }
    uint32_t node = entry - CONTACT_SOMA;
    const NodeData *data = &scene->nodes[node].data;
    return (ContactSide){
        {data->position, data->position, data->style.radius, data->style.radius}, {node, node}, data->style.group};
}

static bool should_stop(const Sweep *sweep)
{
    return sweep->failed || sweep->cancelled || sweep->total > sweep->search.limit;
}

static void report(Sweep *sweep)
{
    double swept = (sweep->next_block - 1.0) / sweep->block_count;
    double fraction = max_of(swept, (double)sweep->total / ((double)sweep->search.limit + 1));
    parallel_lock(&sweep->progress_lock);
    if (!progress_update(sweep->search.progress, min_of(fraction, 1)))
        sweep->cancelled = true;
    parallel_unlock(&sweep->progress_lock);
}

// Resumes the block where it was left.
static void sweep_block(Sweep *sweep, ContactProbe *probe, uint32_t index)
{
    Block block = sweep->blocks[index]; // A copy, to avoid false sharing.
    while (block.proxies_done < BLOCK_PROXIES && !should_stop(sweep)) {
        uint32_t proxy = index * BLOCK_PROXIES + block.proxies_done++;
        if (proxy >= probe->segments->count)
            break;
        size_t count = block.found.count;
        uint64_t work = contact_probe_work(probe);
        if (!contact_probe_proxy(probe, proxy, &block.found))
            sweep->failed = true;
        // Small counts are added once, at the end of the block, to limit contention on the total.
        if (block.found.count > BLOCK_PROXIES)
            sweep->total += block.found.count - (count > BLOCK_PROXIES ? count : 0);
        if (contact_probe_work(probe) / WORK_BETWEEN_REPORTS != work / WORK_BETWEEN_REPORTS)
            report(sweep);
    }
    if (block.found.count <= BLOCK_PROXIES)
        sweep->total += block.found.count;
    sweep->blocks[index] = block;
}

// One thread's share of the sweep.
static void sweep_blocks(void *context, int thread)
{
    (void)thread;
    Sweep *sweep = context;
    ContactProbe probe = sweep->fresh_probe;
    for (uint32_t index; !should_stop(sweep) && (index = sweep->next_block++) < sweep->block_count;)
        sweep_block(sweep, &probe, index);
    contact_probe_release(&probe);
}

// Leaves the blocks holding just the first `limit` contacts. True if there are more.
static bool cut_at_limit(Sweep *sweep)
{
    ContactProbe probe = sweep->fresh_probe;
    size_t kept = 0;
    bool more = false;
    for (uint32_t index = 0; index < sweep->block_count; index++) {
        Block *block = &sweep->blocks[index];
        size_t room = sweep->search.limit - kept;
        while (!more && !sweep->failed && block->found.count <= room && block->proxies_done < BLOCK_PROXIES) {
            uint32_t proxy = index * BLOCK_PROXIES + block->proxies_done++;
            sweep->failed = proxy < probe.segments->count && !contact_probe_proxy(&probe, proxy, &block->found);
        }
        more = more || block->found.count > room;
        block->found.count = block->found.count > room ? room : block->found.count;
        kept += block->found.count;
    }
    contact_probe_release(&probe);
    return more;
}

// A counting sort by the first segment, and then each segment's few contacts by the second.
static bool gather(const Sweep *sweep, ContactList *list)
{
    uint32_t segment_count = sweep->fresh_probe.segments->count;
    size_t *next = allocate_zeroed((size_t)segment_count + 1, sizeof *next);
    for (const Block *block = sweep->blocks; next && block < sweep->blocks + sweep->block_count; block++) {
        for (size_t i = 0; i < block->found.count; i++) {
            next[block->found.items[i].segments[0] + 1]++;
            list->counts[block->found.items[i].kind]++;
        }
        list->count += block->found.count;
    }
    if (!next || !ARRAY_RESERVE(list->items, list->capacity, list->count)) {
        free(next);
        return false;
    }
    for (uint32_t segment = 0; segment < segment_count; segment++)
        next[segment + 1] += next[segment];
    for (const Block *block = sweep->blocks; block < sweep->blocks + sweep->block_count; block++)
        for (size_t i = 0; i < block->found.count; i++)
            list->items[next[block->found.items[i].segments[0]]++] = block->found.items[i];
    for (size_t segment = 0, first = 0; segment < segment_count; first = next[segment++])
        if (next[segment] - first > 1)
            qsort(list->items + first, next[segment] - first, sizeof(Contact), contact_compare);
    free(next);
    return true;
}

// Building the close-pair lists takes 90% of the progress bar. The sweep then reports through `rest`.
static void list_close_pairs(Sweep *sweep, ProgressStage *rest)
{
    if (should_stop(sweep))
        return;
    ContactProbe *probe = &sweep->fresh_probe;
    ProgressStage listing = {sweep->search.progress, 0, 0.9};
    PartitionOutcome outcome =
        close_pairs_build(&probe->close, probe->segments, max_of(probe->rules.tolerance, probe->rules.clearance),
                          progress_of_stage(&listing));
    sweep->failed = outcome == PARTITION_OUT_OF_MEMORY;
    sweep->cancelled = outcome == PARTITION_CANCELLED;
    *rest = (ProgressStage){sweep->search.progress, probe->close.ends ? listing.end : 0, 1};
    sweep->search.progress = progress_of_stage(rest);
}

// Their contacts take whatever room the limit leaves.
static bool add_somata(const Scene *scene, const SegmentTree *segments, ContactSearch search, ContactList *list)
{
    IndexSet somata = {0};
    ContactList found = {0};
    lone_somata_update(&somata, scene, (JournalChanges){.everything = true});
    search.limit -= list->count;
    bool ok = lone_somata_probe(scene, &somata, segments, search, &found);
    if (found.count > 1)
        qsort(found.items, found.count, sizeof(Contact), contact_compare);
    ok = ok && contact_list_merge(list, &found, SIZE_MAX);
    list->truncated |= found.truncated;
    contact_list_release(&found);
    index_set_release(&somata);
    return ok;
}

bool contacts_find_among(const Scene *scene, const SegmentTree *segments, ContactSearch search, ContactList *list,
                         Error *error)
{
    contact_list_release(list);
    HubIndex hubs;
    ChainBounds chains;
    Sweep sweep = {.fresh_probe = {.segments = segments,
                                   .rules = search.rules,
                                   .pair_filter = search.filter,
                                   .hubs = &hubs,
                                   .paths = {.scene = scene}},
                   .search = search,
                   .block_count = (segments->count + BLOCK_PROXIES - 1) / BLOCK_PROXIES};
    sweep.blocks = allocate_zeroed(sweep.block_count, sizeof *sweep.blocks);
    sweep.failed = !hub_index_build(&hubs, segments, search.rules.tolerance) || !sweep.blocks;
    sweep.failed = !chain_bounds_build(&chains, scene, segments, search.rules) || sweep.failed;
    sweep.fresh_probe.filter = chain_bounds_filter(&chains);
    sweep.cancelled = !progress_update(search.progress, 0);
    ProgressStage stage;
    list_close_pairs(&sweep, &stage);
    parallel_for(parallel_thread_count(), sweep.block_count > 4, sweep_blocks, &sweep);
    if (!sweep.failed && !sweep.cancelled)
        list->truncated = cut_at_limit(&sweep);
    bool ok = !sweep.failed && !sweep.cancelled && gather(&sweep, list) && add_somata(scene, segments, search, list);

    for (uint32_t index = 0; sweep.blocks && index < sweep.block_count; index++)
        contact_list_release(&sweep.blocks[index].found);
    free(sweep.blocks);
    close_pairs_release(&sweep.fresh_probe.close);
    hub_index_release(&hubs);
    chain_bounds_release(&chains);
    if (!ok)
        contact_list_release(list);
    return ok || (sweep.cancelled ? error_set(error, "the search was cancelled") : error_out_of_memory(error));
}

static bool find(const Scene *scene, ContactSearch search, bool axes_only, ContactList *list, Error *error)
{
    SegmentTree segments = {0};
    contact_list_release(list);
    bool ok =
        (segment_tree_build(&segments, scene) && (!search.between || segment_tree_keep_groups_apart(&segments))) ||
        error_out_of_memory(error);
    if (ok && axes_only && scene_has_radii(scene))
        segment_tree_drop_radii(&segments);
    ok = ok && contacts_find_among(scene, &segments, search, list, error);
    segment_tree_release(&segments);
    return ok;
}

bool contacts_find(const Scene *scene, ContactSearch search, ContactList *list, Error *error)
{
    return find(scene, search, false, list, error);
}

bool contacts_find_between_axes(const Scene *scene, ContactSearch search, ContactList *list, Error *error)
{
    return find(scene, search, true, list, error);
}

void contact_list_release(ContactList *list)
{
    free(list->items);
    *list = (ContactList){0};
}
