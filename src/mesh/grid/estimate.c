// Subdivides regions as the mesher does, but follows only a weighted sample of each level (Knuth, "Estimating the
// efficiency of backtrack programs", 1975). So the estimate allows for overlaps, thickening and the blend.
#include "mesh/grid/estimate.h"

#include "base/allocate.h"
#include "base/tasks/parallel.h"
#include "mesh/grid/block.h"

#include <stdatomic.h>

enum {
    MAX_SAMPLE = 4096,
    MIN_SAMPLE = 256,
    SAMPLE_PARTS = 100000, // the sample shrinks until its regions list about this many parts in all
};

typedef struct {
    Region *regions;
    size_t count;
    double weight; // how many regions each stands for
} Sample;

static void release_regions(Sample *sample)
{
    for (size_t i = 0; i < sample->count; i++)
        free(sample->regions[i].field.parts);
    free(sample->regions);
}

static double count_parts(const Sample *sample)
{
    double parts = 0;
    for (size_t i = 0; i < sample->count; i++)
        parts += sample->regions[i].field.count;
    return parts;
}

// Stratified sampling: keeps one region from each run of equal length. Its position in the run varies, to avoid
// aliasing with a regular lattice.
static void thin_out(Sample *sample)
{
    double affordable = SAMPLE_PARTS * (double)sample->count / max_of(count_parts(sample), 1);
    size_t wanted = (size_t)clamp(affordable, MIN_SAMPLE, MAX_SAMPLE);
    if (sample->count <= wanted)
        return;
    size_t run = (sample->count + wanted - 1) / wanted, kept = 0;
    for (size_t first = 0; first < sample->count; first += run) {
        size_t chosen = first + (size_t)((uint64_t)(kept + 1) * UINT64_C(0x9e3779b97f4a7c15) >> 40) % run;
        for (size_t i = first; i < first + run && i < sample->count; i++) {
            if (i == chosen)
                sample->regions[kept++] = sample->regions[i];
            else
                free(sample->regions[i].field.parts);
        }
    }
    sample->count = kept;
    sample->weight *= (double)run;
}

typedef struct {
    const Region *parents;
    Region *children; // eight for each parent
    atomic_bool failed;
} Subdivision;

static void find_child(void *context, int index)
{
    Subdivision *subdivision = context;
    if (!region_octant(&subdivision->parents[index / 8], index % 8, &subdivision->children[index]))
        subdivision->failed = true;
}

static bool descend(Sample *sample)
{
    size_t count = 8 * sample->count;
    Sample next = {allocate_zeroed(count, sizeof(Region)), 0, sample->weight};
    if (!next.regions)
        return false;
    Subdivision subdivision = {sample->regions, next.regions, false};
    parallel_for((int)count, count_parts(sample) > 10000, find_child, &subdivision);
    for (size_t i = 0; i < count; i++)
        if (next.regions[i].field.count > 0)
            next.regions[next.count++] = next.regions[i];
    release_regions(sample);
    *sample = next;
    thin_out(sample);
    return !subdivision.failed;
}

typedef struct {
    const Grid *grid;
    const Region *regions;
    atomic_uint_least64_t triangles, work;
} BlockTotals;

static void add_block(void *context, int index)
{
    enum { POINTS = BLOCK_POINTS * BLOCK_POINTS * BLOCK_POINTS, ROOT_STEPS = 5 };
    BlockTotals *totals = context;
    uint64_t per_vertex = totals->grid->shape->swell > 1 ? 1 + ROOT_STEPS : 1;
    Block block = block_sample(totals->grid, &totals->regions[index]);
    totals->triangles += block.triangle_count;
    totals->work += totals->regions[index].field.count * (POINTS / 2 + per_vertex * block_vertex_count(&block));
}

static void add_blocks(const Grid *grid, const Sample *sample, Cost *cost)
{
    BlockTotals totals = {grid, sample->regions, 0, 0};
    parallel_for((int)sample->count, true, add_block, &totals);
    cost->triangles += sample->weight * (double)totals.triangles;
    cost->work += sample->weight * (double)totals.work;
}

bool estimate_cost(const Grid *grid, Progress progress, Cost *cost, Error *error)
{
    Sample sample = {allocate_zeroed(1, sizeof(Region)), 1, 1};
    if (!sample.regions)
        return error_out_of_memory(error);
    *cost = (Cost){0};
    bool ok = region_whole(grid, sample.regions) || error_out_of_memory(error);
    for (int32_t side = sample.regions->side; ok && side > BLOCK_SIDE; side /= 2) {
        cost->work += 8 * sample.weight * count_parts(&sample);
        ok = (descend(&sample) || error_out_of_memory(error)) && progress_check(progress, 0, error);
    }
    if (ok)
        add_blocks(grid, &sample, cost);
    release_regions(&sample);
    return ok;
}
