// No tree is stored: each cell is split, searched and freed. n segments that span the scene in random directions give
// about n^1.5 fragments, and parallel ones about n.
#include "contact/search/space_partition.h"

#include "base/allocate.h"
#include "base/tasks/parallel.h"
#include "geom/gap.h"

#include <float.h>
#include <stdatomic.h>

enum {
    LEAF_FRAGMENTS = 40,     // a cell with no more than this is tested pair by pair
    MAX_SAMPLES = 48,        // fragments on which a splitting plane is tried
    FRAGMENTS_PER_TRY = 100, // one more slanted plane is tried for each so many
    TASK_FRAGMENTS = 2048,   // fewer are not worth another thread, or a report
    POOR_SPLITS = 6,         // splits that save no pairs, allowed on the way to a leaf; the first few seldom save any
    MAX_DEPTH = 100,
};

typedef struct {
    Vec3 start, axis;
    double length; // or a little more
    double reach;  // from the axis: the radius, half the margin, and the rounding
} Line;

// The part of a line that is within reach of a cell.
typedef struct {
    double from, to;
    uint32_t proxy;
} Fragment;

typedef struct {
    const Fragment *fragments; // in the order of their proxies
    size_t count;
    int depth, poor_splits;
    double share; // of the whole work
} Cell;

typedef struct {
    Vec3 normal; // of length 1, or zero
    double offset;
} Plane;

typedef struct {
    const SegmentTree *segments;
    PartitionSearch search;
    Line *lines; // by proxy
    ProxyPairList *pairs;
    double done;
    ParallelLock pairs_lock, progress_lock;
    _Atomic PartitionOutcome outcome;
} Partition;

static Vec3 middle_of(const Partition *partition, const Fragment *fragment)
{
    const Line *line = &partition->lines[fragment->proxy];
    return vec3_step(line->start, line->axis, 0.5 * (fragment->from + fragment->to));
}

// Adds a fragment to each side of the plane that it comes within reach of. The sides must have room.
static inline void clip(const Line *line, Fragment fragment, Plane plane, Fragment *const sides[2], size_t counts[2])
{
    double height = vec3_dot(line->start, plane.normal) - plane.offset, slope = vec3_dot(line->axis, plane.normal);
    for (int side = 0; side < 2; side++) {
        // The part to keep is where excess + rise * t is not above 0.
        double excess = (side ? -height : height) - line->reach, rise = side ? -slope : slope;
        bool keeps_from = excess + rise * fragment.from <= 0, keeps_to = excess + rise * fragment.to <= 0;
        double edge = clamp(-excess / rise, fragment.from, fragment.to); // unused when the rise is 0
        sides[side][counts[side]] =
            (Fragment){keeps_from ? fragment.from : edge, keeps_to ? fragment.to : edge, fragment.proxy};
        counts[side] += keeps_from | keeps_to;
    }
}

// The number of pairs after a split, as a fraction of the number before it.
static double share_of_pairs(const size_t counts[2], size_t whole)
{
    double low = (double)counts[0] / (double)whole, high = (double)counts[1] / (double)whole;
    return low * low + high * high;
}

// A few of a cell's fragments, and the best plane that has been tried on them.
typedef struct {
    const Line *lines;
    Fragment fragments[MAX_SAMPLES];
    Vec3 middles[MAX_SAMPLES];
    size_t count;
    Plane best;
    double least_cost;
} PlaneChoice;

static Vec3 normal_along(Vec3 direction)
{
    double largest = vec3_max_norm(direction);
    return largest > DBL_MIN ? vec3_normalize(vec3_scale(direction, 1 / largest)) : (Vec3){0, 0, 0};
}

// Halfway between the outermost middles.
static Plane halving_plane(const PlaneChoice *choice, Vec3 normal)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < choice->count; i++) {
        low = min_of(low, vec3_dot(choice->middles[i], normal));
        high = max_of(high, vec3_dot(choice->middles[i], normal));
    }
    return (Plane){normal, 0.5 * (low + high)};
}

static void try_plane(PlaneChoice *choice, Plane plane, double penalty)
{
    Fragment clipped[2][MAX_SAMPLES];
    size_t counts[2] = {0};
    for (size_t i = 0; i < choice->count; i++)
        clip(&choice->lines[choice->fragments[i].proxy], choice->fragments[i], plane,
             (Fragment *[]){clipped[0], clipped[1]}, counts);
    double cost = share_of_pairs(counts, choice->count) + penalty;
    if (cost < choice->least_cost) {
        choice->least_cost = cost;
        choice->best = plane;
    }
}

// Tries two planes. One contains the first sample and faces the second, which suits hatching or a fan. The other is
// parallel to both, which suits layers.
static void try_slanted_planes(PlaneChoice *choice, size_t first, size_t second)
{
    const double penalty = 0.15; // Slanted planes leave awkward cells, and can win by chance among few samples.
    Vec3 direction = vec3_normalize(choice->lines[choice->fragments[first].proxy].axis);
    Vec3 facing = normal_along(
        vec3_cross(direction, vec3_cross(direction, vec3_sub(choice->middles[second], choice->middles[first]))));
    try_plane(choice, (Plane){facing, vec3_dot(choice->middles[first], facing)}, penalty);
    Vec3 across = normal_along(vec3_cross(direction, choice->lines[choice->fragments[second].proxy].axis));
    try_plane(choice, halving_plane(choice, across), penalty);
}

static Plane choose_plane(const Partition *partition, Cell cell)
{
    PlaneChoice choice;
    choice.lines = partition->lines;
    choice.count = cell.count / 4 < MAX_SAMPLES ? cell.count / 4 : MAX_SAMPLES;
    choice.best = (Plane){0};
    choice.least_cost = INFINITY;
    Box box = box_empty();
    for (size_t i = 0; i < choice.count; i++) {
        choice.fragments[i] = cell.fragments[(2 * i + 1) * cell.count / (2 * choice.count)];
        choice.middles[i] = middle_of(partition, &choice.fragments[i]);
        box = box_union(box, (Box){choice.middles[i], choice.middles[i]});
    }
    Vec3 size = box_size(box);
    int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    try_plane(&choice, halving_plane(&choice, (Vec3){axis == 0, axis == 1, axis == 2}), 0);
    // Neighbours in the list are near each other, so those in its middle tend to halve the cell.
    for (size_t i = 0; i <= cell.count / FRAGMENTS_PER_TRY && i < choice.count / 4; i++) {
        size_t first = (choice.count / 2 + 7 * i) % choice.count;
        try_slanted_planes(&choice, first,
                           (first + 1 + (5 * i + (size_t)cell.depth) % (choice.count - 1)) % choice.count);
    }
    return choice.best;
}

// Whether the infinite lines are clearly apart along their common perpendicular.
static inline bool lines_miss(const Line *p, const Line *q)
{
    Vec3 across = vec3_cross(p->axis, q->axis), offset = vec3_sub(q->start, p->start);
    double rounding = 16 * DBL_EPSILON * p->length * q->length * (fabs(offset.x) + fabs(offset.y) + fabs(offset.z));
    return fabs(vec3_dot(offset, across)) >
           (p->reach + q->reach) * (fabs(across.x) + fabs(across.y) + fabs(across.z)) + rounding + 1e-280;
}

static void stop(Partition *partition, PartitionOutcome outcome)
{
    PartitionOutcome running = PARTITION_DONE;
    atomic_compare_exchange_strong(&partition->outcome, &running, outcome);
}

static void consider_pair(Partition *partition, uint32_t earlier, uint32_t later)
{
    const SegmentProxy *p = &partition->segments->items[earlier], *q = &partition->segments->items[later];
    if ((partition->segments->group_below && p->group == q->group) ||
        gap_clearly_exceeds(&p->capsule, &q->capsule, partition->search.margin) || proxy_ends_at(p, q->nodes[0]) ||
        proxy_ends_at(p, q->nodes[1]))
        return;
    ProxyPairList *pairs = partition->pairs;
    parallel_lock(&partition->pairs_lock);
    if (pairs->count == partition->search.limit) {
        stop(partition, PARTITION_PAST_LIMIT);
    } else if (!ARRAY_RESERVE(pairs->items, pairs->capacity, pairs->count + 1)) {
        stop(partition, PARTITION_OUT_OF_MEMORY);
    } else {
        pairs->items[pairs->count][0] = earlier;
        pairs->items[pairs->count++][1] = later;
    }
    parallel_unlock(&partition->pairs_lock);
}

static void report(Partition *partition, double share)
{
    parallel_lock(&partition->progress_lock);
    if (!progress_update(partition->search.progress, min_of(partition->done += share, 1)))
        stop(partition, PARTITION_CANCELLED);
    parallel_unlock(&partition->progress_lock);
}

static void search_leaf(Partition *partition, Cell cell)
{
    for (size_t i = 0; i < cell.count && partition->outcome == PARTITION_DONE; i++) {
        Line own = partition->lines[cell.fragments[i].proxy];
        for (size_t j = i + 1; j < cell.count; j++)
            if (!lines_miss(&own, &partition->lines[cell.fragments[j].proxy]))
                consider_pair(partition, cell.fragments[i].proxy, cell.fragments[j].proxy);
        if (cell.count > TASK_FRAGMENTS)
            report(partition, cell.share / (double)cell.count);
    }
}

static void search_cell(Partition *partition, Cell cell);

typedef struct {
    Partition *partition;
    Cell halves[2];
    bool is_large; // so each half is a task, and a small half reports when it is done
} Split;

static void search_half(void *context, int side)
{
    const Split *split = context;
    Cell half = split->halves[side];
    search_cell(split->partition, half);
    if (split->is_large && half.count <= TASK_FRAGMENTS)
        report(split->partition, half.share);
}

static void search_cell(Partition *partition, Cell cell)
{
    if (cell.count <= LEAF_FRAGMENTS || cell.depth == MAX_DEPTH || partition->outcome != PARTITION_DONE) {
        search_leaf(partition, cell);
        return;
    }
    Fragment *buffer = allocate_resized(NULL, 2 * cell.count, sizeof *buffer);
    if (!buffer) {
        stop(partition, PARTITION_OUT_OF_MEMORY);
        return;
    }
    Fragment *sides[2] = {buffer, buffer + cell.count};
    size_t counts[2] = {0};
    Plane plane = choose_plane(partition, cell);
    for (size_t i = 0; i < cell.count; i++)
        clip(&partition->lines[cell.fragments[i].proxy], cell.fragments[i], plane, sides, counts);
    double left = share_of_pairs(counts, cell.count);
    bool is_poor = left > 1;
    if (is_poor && (cell.poor_splits == POOR_SPLITS || left > 1.6 || cell.count / 2 < LEAF_FRAGMENTS)) {
        search_leaf(partition, cell);
    } else {
        Split split = {.partition = partition, .is_large = cell.count > TASK_FRAGMENTS};
        for (int side = 0; side < 2; side++)
            split.halves[side] = (Cell){sides[side], counts[side], cell.depth + 1, cell.poor_splits + is_poor,
                                        cell.share * (double)counts[side] / (double)(counts[0] + counts[1])};
        parallel_for(2, split.is_large, search_half, &split);
    }
    free(buffer);
}

static Line line_of(const Capsule *capsule, double margin)
{
    Vec3 axis = vec3_sub(capsule->b, capsule->a);
    double reach = max_of(capsule->ra, capsule->rb) + 0.5 * margin;
    reach += 64 * DBL_EPSILON * (reach + max_of(vec3_max_norm(capsule->a), vec3_max_norm(capsule->b))) + DBL_MIN;
    return (Line){capsule->a, axis, fabs(axis.x) + fabs(axis.y) + fabs(axis.z), reach};
}

PartitionOutcome space_partition_find_pairs(const SegmentTree *segments, PartitionSearch search, ProxyPairList *pairs)
{
    Partition partition = {.segments = segments, .search = search, .pairs = pairs};
    partition.lines = allocate_zeroed(segments->count, sizeof *partition.lines);
    Fragment *fragments = allocate_zeroed(segments->count, sizeof *fragments);
    if (!partition.lines || !fragments)
        partition.outcome = PARTITION_OUT_OF_MEMORY;
    Cell whole = {.fragments = fragments, .share = 1};
    for (uint32_t proxy = 0; partition.lines && fragments && proxy < segments->count; proxy++) {
        if (segments->items[proxy].present && proxy_hub(&segments->items[proxy]) == NO_INDEX) {
            partition.lines[proxy] = line_of(&segments->items[proxy].capsule, search.margin);
            fragments[whole.count++] = (Fragment){0, 1, proxy};
        }
    }
    search_cell(&partition, whole);
    free(partition.lines);
    free(fragments);
    return partition.outcome;
}
