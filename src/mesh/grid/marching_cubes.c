#include "mesh/grid/marching_cubes.h"

#include "base/allocate.h"
#include "base/tasks/parallel.h"
#include "mesh/grid/block.h"

#include <assert.h>
#include <stdatomic.h>
#include <string.h>

enum { TASK_SIDE = 16 }; // smaller regions stay on their parent's thread

// The blocks that the surface enters and their vertices, in the order that the threads found them.
typedef struct {
    const Grid *grid;
    MarchOptions options;
    _Atomic MarchOutcome outcome;
    Block *blocks;
    Vec3 *vertices;
    size_t block_count, block_capacity, vertex_capacity;
    uint32_t vertex_count;
    atomic_uint triangle_count;
    ParallelLock store_lock, progress_lock;
} March;

static void store_block(March *march, Block block, const Vec3 *vertices)
{
    uint32_t count = block_vertex_count(&block);
    if (march->triangle_count + block.triangle_count > march->options.max_triangles) {
        march->outcome = MARCH_TOO_LARGE;
    } else if (!ARRAY_RESERVE(march->blocks, march->block_capacity, march->block_count + 1) ||
               !ARRAY_RESERVE(march->vertices, march->vertex_capacity, march->vertex_count + count + 1)) {
        march->outcome = MARCH_OUT_OF_MEMORY;
    } else {
        block.first_vertex = march->vertex_count;
        march->blocks[march->block_count++] = block;
        memcpy(march->vertices + march->vertex_count, vertices, count * sizeof *vertices);
        march->vertex_count += count;
        march->triangle_count += block.triangle_count;
    }
}

static void visit_block(March *march, const Region *region)
{
    Block block = block_sample(march->grid, region);
    if (block.triangle_count == 0)
        return;
    Vec3 vertices[3 * BLOCK_CELLS];
    if (!block_find_vertices(region, &block, vertices)) {
        march->outcome = MARCH_OUT_OF_MEMORY;
        return;
    }
    parallel_lock(&march->store_lock);
    if (march->outcome == MARCH_DONE)
        store_block(march, block, vertices);
    parallel_unlock(&march->store_lock);
}

static void report_progress(March *march)
{
    parallel_lock(&march->progress_lock);
    if (march->outcome == MARCH_DONE &&
        !progress_update(march->options.progress, min_of(1, march->triangle_count / march->options.expected_triangles)))
        march->outcome = MARCH_CANCELLED;
    parallel_unlock(&march->progress_lock);
}

typedef struct {
    March *march;
    const Region *region;
} Octants;

static void visit(March *march, Region region);

static void visit_octant(void *context, int octant)
{
    const Octants *octants = context;
    Region child;
    if (octants->march->outcome != MARCH_DONE)
        return;
    if (!region_octant(octants->region, octant, &child))
        octants->march->outcome = MARCH_OUT_OF_MEMORY;
    else if (child.field.count > 0)
        visit(octants->march, child);
}

// Releases the region.
static void visit(March *march, Region region)
{
    if (region.side == TASK_SIDE)
        report_progress(march);
    if (region.side == BLOCK_SIDE)
        visit_block(march, &region);
    else
        parallel_for(8, region.side > TASK_SIDE, visit_octant, &(Octants){march, &region});
    free(region.field.parts);
}

static int compare_blocks(const void *a, const void *b)
{
    const int32_t *p = ((const Block *)a)->low, *q = ((const Block *)b)->low;
    int axis = p[2] != q[2] ? 2 : p[1] != q[1] ? 1 : 0;
    return (p[axis] > q[axis]) - (p[axis] < q[axis]);
}

static void put_in_order(March *march, GridMesh *mesh)
{
    if (march->block_count > 0)
        qsort(march->blocks, march->block_count, sizeof *march->blocks, compare_blocks);
    for (Block *block = march->blocks; block < march->blocks + march->block_count; block++) {
        uint32_t count = block_vertex_count(block);
        memcpy(mesh->vertices + mesh->vertex_count, march->vertices + block->first_vertex, count * sizeof(Vec3));
        block->first_vertex = mesh->vertex_count;
        block->first_triangle = mesh->triangle_count;
        mesh->vertex_count += count;
        mesh->triangle_count += block->triangle_count;
    }
}

// `owners` holds the block and its seven higher neighbours, numbered like a cube's corners and found when first needed.
static uint32_t vertex_on_edge(const March *march, const Block **owners, int cell, int edge)
{
    int neighbor = 0, owner_cell = 0;
    int32_t low[3];
    for (int axis = 0; axis < 3; axis++) {
        int at = (cell >> 2 * axis & 3) + (edge >> axis & 1);
        neighbor |= (at / BLOCK_SIDE) << axis;
        owner_cell |= (at % BLOCK_SIDE) << 2 * axis;
        low[axis] = owners[0]->low[axis] + at / BLOCK_SIDE * BLOCK_SIDE;
    }
    if (!owners[neighbor])
        owners[neighbor] = bsearch(&(Block){.low = {low[0], low[1], low[2]}}, march->blocks, march->block_count,
                                   sizeof(Block), compare_blocks);
    assert(owners[neighbor] && owners[neighbor]->crossed[edge / 8] >> owner_cell & 1);
    return owners[neighbor]->first_vertex + block_vertex_number(owners[neighbor], edge / 8, owner_cell);
}

static void write_triangles(const March *march, const Block *block, GridMesh *mesh)
{
    const Block *owners[8] = {block};
    uint32_t triangle = block->first_triangle;
    for (int cell = 0; cell < BLOCK_CELLS; cell++) {
        const CubeCase *cube = &march->grid->cases[block_case(block, cell)];
        for (int i = 0; i < cube->count; i++, triangle++)
            for (int corner = 0; corner < 3; corner++)
                mesh->triangles[triangle][corner] = vertex_on_edge(march, owners, cell, cube->edges[i][corner]);
    }
}

typedef struct {
    const March *march;
    GridMesh *mesh;
} Joining;

static void write_blocks(void *context, size_t first, size_t end)
{
    const Joining *joining = context;
    for (size_t i = first; i < end; i++)
        write_triangles(joining->march, &joining->march->blocks[i], joining->mesh);
}

static bool join_blocks(March *march, GridMesh *mesh)
{
    mesh->vertices = allocate_resized(NULL, march->vertex_count, sizeof *mesh->vertices);
    if (!mesh->vertices)
        return false;
    put_in_order(march, mesh);
    free(march->vertices);
    march->vertices = NULL;
    mesh->triangles = allocate_resized(NULL, mesh->triangle_count, sizeof *mesh->triangles);
    if (!mesh->triangles)
        return false;
    parallel_for_chunks(march->block_count, 1024, write_blocks, &(Joining){march, mesh});
    return true;
}

MarchOutcome march_grid(const Grid *grid, MarchOptions options, GridMesh *mesh)
{
    *mesh = (GridMesh){0};
    March march = {.grid = grid, .options = options, .outcome = MARCH_DONE};
    Region whole;
    if (!region_whole(grid, &whole))
        return MARCH_OUT_OF_MEMORY;
    visit(&march, whole);

    MarchOutcome outcome = march.outcome;
    if (outcome == MARCH_DONE && !join_blocks(&march, mesh))
        outcome = MARCH_OUT_OF_MEMORY;
    free(march.blocks);
    free(march.vertices);
    return outcome;
}

void grid_mesh_release(GridMesh *mesh)
{
    free(mesh->vertices);
    free(mesh->triangles);
    *mesh = (GridMesh){0};
}
