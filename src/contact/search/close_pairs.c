#include "contact/search/close_pairs.h"

#include "base/allocate.h"
#include "geom/gap.h"

enum {
    MIN_SAMPLES = 8, // unless the scene is small
    MAX_SAMPLES = 256,
    PROXIES_PER_SAMPLE = 64, // at least, so that sampling costs little beside the search
    // Work is counted in visits to the BVH's nodes.
    WORK_OF_A_PROXY = 250, // the least that partitioning costs
    WORK_OF_A_CLOSE_PAIR = 40,
    MAX_CLOSE_PAIRS = 1 << 24,
};

// What the BVH costs for some proxies, and how many close pairs it finds for that.
typedef struct {
    double proxies, work, close_pairs;
    bool failed; // out of memory
} Sample;

static void add_to_sample(Sample *sample, const SegmentTree *segments, uint32_t proxy, double margin, ProxyList *found)
{
    const SegmentProxy *own = &segments->items[proxy];
    sample->proxies++;
    if (!own->present || proxy_hub(own) != NO_INDEX)
        return;
    found->count = found->visits = 0;
    segment_tree_find_near(segments, proxy, margin, true, (SubtreeFilter){0}, found);
    for (size_t i = 0; i < found->count; i++)
        sample->close_pairs += !gap_clearly_exceeds(&own->capsule, &segments->items[found->items[i]].capsule, margin);
    sample->work += (double)(found->visits + 2 * found->count);
}

static Sample take_sample(const SegmentTree *segments, double margin)
{
    const double golden_step = 0.6180339887498949; // spreads the samples evenly, however soon they stop
    double wanted = min_of(floor(segments->count / (double)PROXIES_PER_SAMPLE), MAX_SAMPLES);
    Sample sample = {0};
    ProxyList found = {0};
    while (sample.proxies < wanted && (sample.proxies < MIN_SAMPLES || sample.work < 2 * wanted * WORK_OF_A_PROXY))
        add_to_sample(&sample, segments, (uint32_t)(fmod(0.5 + golden_step * sample.proxies, 1) * segments->count),
                      margin, &found);
    free(found.items);
    sample.failed = found.failed;
    return sample;
}

static bool lists_would_be_faster(Sample sample, uint32_t proxy_count)
{
    return sample.close_pairs * proxy_count <= sample.proxies * MAX_CLOSE_PAIRS / 4 &&
           sample.work > sample.proxies * WORK_OF_A_PROXY + sample.close_pairs * WORK_OF_A_CLOSE_PAIR;
}

static int compare_pairs(const void *a, const void *b)
{
    const uint32_t *x = a, *y = b;
    int side = x[0] == y[0];
    return (x[side] > y[side]) - (x[side] < y[side]);
}

static bool index_by_proxy(ClosePairs *close, ProxyPairList *pairs, uint32_t proxy_count)
{
    close->ends = allocate_zeroed(proxy_count, sizeof *close->ends);
    close->others = allocate_zeroed(pairs->count, sizeof *close->others);
    if (!close->ends || !close->others)
        return false;
    if (pairs->count > 1)
        qsort(pairs->items, pairs->count, sizeof *pairs->items, compare_pairs);
    for (uint32_t proxy = 0, next = 0; proxy < proxy_count; close->ends[proxy++] = next)
        for (; next < pairs->count && pairs->items[next][0] == proxy; next++)
            close->others[next] = pairs->items[next][1];
    return true;
}

PartitionOutcome close_pairs_build(ClosePairs *close, const SegmentTree *segments, double margin, Progress progress)
{
    *close = (ClosePairs){0};
    Sample sample = take_sample(segments, margin);
    if (sample.failed)
        return PARTITION_OUT_OF_MEMORY;
    if (!lists_would_be_faster(sample, segments->count))
        return PARTITION_DONE;
    ProxyPairList pairs = {0};
    PartitionOutcome outcome =
        space_partition_find_pairs(segments, (PartitionSearch){margin, MAX_CLOSE_PAIRS, progress}, &pairs);
    if (outcome == PARTITION_DONE && !index_by_proxy(close, &pairs, segments->count))
        outcome = PARTITION_OUT_OF_MEMORY;
    free(pairs.items);
    return outcome;
}

void close_pairs_release(ClosePairs *close)
{
    free(close->ends);
    free(close->others);
    *close = (ClosePairs){0};
}

void close_pairs_find_near(const ClosePairs *close, const SegmentTree *segments, uint32_t proxy, double margin,
                           ProxyList *found)
{
    if (proxy_hub(&segments->items[proxy]) == NO_INDEX) {
        uint32_t first = proxy > 0 ? close->ends[proxy - 1] : 0;
        for (uint32_t i = first; i < close->ends[proxy]; i++)
            if (i == first || close->others[i] != close->others[i - 1])
                proxy_list_add(found, close->others[i]);
        return;
    }
    // The lists leave out segments at hubs, so those use the BVH. A pair of two such segments is kept by the earlier
    // one.
    size_t kept = found->count;
    segment_tree_find_near(segments, proxy, margin, false, (SubtreeFilter){0}, found);
    for (size_t i = kept; i < found->count; i++)
        if (found->items[i] > proxy || proxy_hub(&segments->items[found->items[i]]) == NO_INDEX)
            found->items[kept++] = found->items[i];
    found->count = kept;
}
