// No tree is kept: a cell is split, searched and forgotten. Among n segments that each span the scene in a random
// direction there come to be about n^1.5 pieces, and among parallel ones n.
#include "contact/search/space_partition.h"

#include "base/allocate.h"
#include "base/tasks/parallel.h"
#include "geom/gap.h"

#include <float.h>
#include <stdatomic.h>

enum {
    LEAF_PIECES = 40,     // so few are quicker to test pair by pair
    MAX_SAMPLES = 48,     // by which a plane is chosen
    PIECES_PER_TRY = 100, // a larger cell is worth more tries at a slanted plane
    TASK_PIECES = 2048,   // fewer are not worth another thread, or a report
    POOR_SPLITS = 6,      // that save no pairs are allowed on the way to a leaf, as the first few seldom do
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
} Piece;

typedef struct {
    const Piece *pieces; // in the order of their proxies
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

static Vec3 middle_of(const Partition *partition, const Piece *piece)
{
    const Line *line = &partition->lines[piece->proxy];
    return vec3_step(line->start, line->axis, 0.5 * (piece->from + piece->to));
}

// Adds a piece to each side of the plane that it comes within reach of. The sides must have room.
static inline void clip(const Line *line, Piece piece, Plane plane, Piece *const sides[2], size_t counts[2])
{
    double height = vec3_dot(line->start, plane.normal) - plane.offset, slope = vec3_dot(line->axis, plane.normal);
    for (int side = 0; side < 2; side++) {
        // The part to keep is where excess + rise * t is not above 0.
        double excess = (side ? -height : height) - line->reach, rise = side ? -slope : slope;
        bool keeps_from = excess + rise * piece.from <= 0, keeps_to = excess + rise * piece.to <= 0;
        double edge = clamp(-excess / rise, piece.from, piece.to); // unused when the rise is 0
        sides[side][counts[side]] = (Piece){keeps_from ? piece.from : edge, keeps_to ? piece.to : edge, piece.proxy};
        counts[side] += keeps_from | keeps_to;
    }
}

// The pairs that a split leaves, as a share of those before it.
static double share_of_pairs(const size_t counts[2], size_t whole)
{
    double low = (double)counts[0] / (double)whole, high = (double)counts[1] / (double)whole;
    return low * low + high * high;
}

// A few of a cell's pieces, and the best plane that has been tried on them.
typedef struct {
    const Line *lines;
    Piece pieces[MAX_SAMPLES];
    Vec3 middles[MAX_SAMPLES];
    size_t count;
    Plane best;
    double least_cost;
} Trial;

static Vec3 normal_along(Vec3 direction)
{
    double largest = vec3_max_norm(direction);
    return largest > DBL_MIN ? vec3_normalize(vec3_scale(direction, 1 / largest)) : (Vec3){0, 0, 0};
}

// Halfway between the outermost middles.
static Plane halving_plane(const Trial *trial, Vec3 normal)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < trial->count; i++) {
        low = min_of(low, vec3_dot(trial->middles[i], normal));
        high = max_of(high, vec3_dot(trial->middles[i], normal));
    }
    return (Plane){normal, 0.5 * (low + high)};
}

static void try_plane(Trial *trial, Plane plane, double handicap)
{
    Piece clipped[2][MAX_SAMPLES];
    size_t counts[2] = {0};
    for (size_t i = 0; i < trial->count; i++)
        clip(&trial->lines[trial->pieces[i].proxy], trial->pieces[i], plane, (Piece *[]){clipped[0], clipped[1]},
             counts);
    double cost = share_of_pairs(counts, trial->count) + handicap;
    if (cost < trial->least_cost) {
        trial->least_cost = cost;
        trial->best = plane;
    }
}

// One that holds the first sample and faces the second, which suits a hatch or a fan, and one parallel to both, which
// suits layers.
static void try_slanted_planes(Trial *trial, size_t first, size_t second)
{
    const double handicap = 0.15; // They leave awkward cells, and among few samples they may win by chance.
    Vec3 way = vec3_normalize(trial->lines[trial->pieces[first].proxy].axis);
    Vec3 facing =
        normal_along(vec3_cross(way, vec3_cross(way, vec3_sub(trial->middles[second], trial->middles[first]))));
    try_plane(trial, (Plane){facing, vec3_dot(trial->middles[first], facing)}, handicap);
    Vec3 across = normal_along(vec3_cross(way, trial->lines[trial->pieces[second].proxy].axis));
    try_plane(trial, halving_plane(trial, across), handicap);
}

static Plane choose_plane(const Partition *partition, Cell cell)
{
    Trial trial;
    trial.lines = partition->lines;
    trial.count = cell.count / 4 < MAX_SAMPLES ? cell.count / 4 : MAX_SAMPLES;
    trial.best = (Plane){0};
    trial.least_cost = INFINITY;
    Box box = box_empty();
    for (size_t i = 0; i < trial.count; i++) {
        trial.pieces[i] = cell.pieces[(2 * i + 1) * cell.count / (2 * trial.count)];
        trial.middles[i] = middle_of(partition, &trial.pieces[i]);
        box = box_union(box, (Box){trial.middles[i], trial.middles[i]});
    }
    Vec3 size = box_size(box);
    int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    try_plane(&trial, halving_plane(&trial, (Vec3){axis == 0, axis == 1, axis == 2}), 0);
    // Neighbours in the list are near each other, so those in its middle tend to halve the cell.
    for (size_t i = 0; i <= cell.count / PIECES_PER_TRY && i < trial.count / 4; i++) {
        size_t first = (trial.count / 2 + 7 * i) % trial.count;
        try_slanted_planes(&trial, first, (first + 1 + (5 * i + (size_t)cell.depth) % (trial.count - 1)) % trial.count);
    }
    return trial.best;
}

// Whether the whole lines are clearly apart, along the direction that is square to both.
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
        Line own = partition->lines[cell.pieces[i].proxy];
        for (size_t j = i + 1; j < cell.count; j++)
            if (!lines_miss(&own, &partition->lines[cell.pieces[j].proxy]))
                consider_pair(partition, cell.pieces[i].proxy, cell.pieces[j].proxy);
        if (cell.count > TASK_PIECES)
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
    if (split->is_large && half.count <= TASK_PIECES)
        report(split->partition, half.share);
}

static void search_cell(Partition *partition, Cell cell)
{
    if (cell.count <= LEAF_PIECES || cell.depth == MAX_DEPTH || partition->outcome != PARTITION_DONE) {
        search_leaf(partition, cell);
        return;
    }
    Piece *room = allocate_resized(NULL, 2 * cell.count, sizeof *room);
    if (!room) {
        stop(partition, PARTITION_OUT_OF_MEMORY);
        return;
    }
    Piece *sides[2] = {room, room + cell.count};
    size_t counts[2] = {0};
    Plane plane = choose_plane(partition, cell);
    for (size_t i = 0; i < cell.count; i++)
        clip(&partition->lines[cell.pieces[i].proxy], cell.pieces[i], plane, sides, counts);
    double left = share_of_pairs(counts, cell.count);
    bool is_poor = left > 1;
    if (is_poor && (cell.poor_splits == POOR_SPLITS || left > 1.6 || cell.count / 2 < LEAF_PIECES)) {
        search_leaf(partition, cell);
    } else {
        Split split = {.partition = partition, .is_large = cell.count > TASK_PIECES};
        for (int side = 0; side < 2; side++)
            split.halves[side] = (Cell){sides[side], counts[side], cell.depth + 1, cell.poor_splits + is_poor,
                                        cell.share * (double)counts[side] / (double)(counts[0] + counts[1])};
        parallel_for(2, split.is_large, search_half, &split);
    }
    free(room);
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
    Piece *pieces = allocate_zeroed(segments->count, sizeof *pieces);
    if (!partition.lines || !pieces)
        partition.outcome = PARTITION_OUT_OF_MEMORY;
    Cell whole = {.pieces = pieces, .share = 1};
    for (uint32_t proxy = 0; partition.lines && pieces && proxy < segments->count; proxy++) {
        if (segments->items[proxy].present && proxy_hub(&segments->items[proxy]) == NO_INDEX) {
            partition.lines[proxy] = line_of(&segments->items[proxy].capsule, search.margin);
            pieces[whole.count++] = (Piece){0, 1, proxy};
        }
    }
    search_cell(&partition, whole);
    free(partition.lines);
    free(pieces);
    return partition.outcome;
}
