// Each block is remeshed as soon as it is contoured, so the contour's many triangles are never all in memory.
#include "mesh/contour/blocks.h"

#include "base/allocate.h"
#include "base/containers/index_table.h"
#include "base/tasks/parallel.h"
#include "mesh/contour/contour.h"
#include "mesh/contour/tube_ends.h"
#include "mesh/remesh/remesh.h"

enum { BLOCK_LEAVES = 1500, BATCH = 64 };

typedef struct {
    Block *items;
    size_t count, capacity;
} BlockList;

static bool list_blocks(const Branch *branch, Cube cube, BlockList *list)
{
    for (int child = 0; child < 8; child++) {
        const Branch *below = branch->kinds[child] == CELL_BRANCH ? branch->children[child].branch : NULL;
        if (below && below->leaves > BLOCK_LEAVES) {
            if (!list_blocks(below, cube_child(cube, child), list))
                return false;
        } else if (below ? below->leaves > 0 : branch->kinds[child] >= CELL_SMOOTH) {
            if (!ARRAY_RESERVE(list->items, list->capacity, list->count + 1))
                return false;
            list->items[list->count++] = (Block){branch, child, cube_child(cube, child)};
        }
    }
    return true;
}

typedef struct {
    const Octree *octree;
    const Block *blocks;
    WorkMesh meshes[BATCH];
} Batch;

static void contour_in_batch(void *context, int index)
{
    Batch *batch = context;
    WorkMesh *mesh = &batch->meshes[index];
    contour_block(batch->octree, batch->blocks[index], mesh);
    tube_ends_add_rings(batch->octree->tubes, mesh);
    remesh_block(batch->octree, batch->blocks[index].cube, mesh);
}

typedef struct {
    WorkMesh *mesh;
    IndexTable borders; // the vertices on the sides of blocks
    Vec3 wanted;
} Welder;

static bool is_wanted(const void *key, uint32_t index)
{
    const Welder *welder = key;
    return vec3_equal(welder->mesh->vertices[index].position, welder->wanted);
}

static uint32_t weld_vertex(Welder *welder, const Vertex *vertex, Cube cube)
{
    Vec3 p = vertex->position, offset = vec3_sub(p, cube.center);
    if (vec3_largest(vec3_max(offset, vec3_scale(offset, -1))) < cube.half * (1 - 1e-7))
        return work_mesh_add_vertex(welder->mesh, vertex);
    uint64_t hash = index_hash_doubles(0, (double[]){p.x, p.y, p.z}, 3);
    welder->wanted = p;
    uint32_t index = index_table_find(&welder->borders, hash, is_wanted, welder);
    if (index == NO_INDEX && (index = work_mesh_add_vertex(welder->mesh, vertex)) != NO_INDEX)
        welder->mesh->failed = !index_table_add(&welder->borders, hash, index);
    return index;
}

static void weld_block(Welder *welder, const WorkMesh *block, Cube cube)
{
    WorkMesh *mesh = welder->mesh;
    uint32_t *moved_to = allocate_resized(NULL, block->vertex_count, sizeof *moved_to);
    mesh->failed =
        mesh->failed || block->failed || !moved_to ||
        !ARRAY_RESERVE(mesh->triangles, mesh->triangle_capacity, (size_t)mesh->triangle_count + block->triangle_count);
    for (uint32_t i = 0; i < block->vertex_count && !mesh->failed; i++)
        moved_to[i] = weld_vertex(welder, &block->vertices[i], cube);
    for (uint32_t i = 0; i < block->triangle_count && !mesh->failed; i++) {
        Triangle triangle = block->triangles[i];
        for (int corner = 0; corner < 3; corner++)
            triangle.vertices[corner] = moved_to[triangle.vertices[corner]];
        mesh->triangles[mesh->triangle_count++] = triangle;
    }
    free(moved_to);
}

static uint32_t leaves_in(Block block)
{
    return block.parent->kinds[block.child] == CELL_BRANCH ? block.parent->children[block.child].branch->leaves : 1;
}

// From a fair sample, so that a refusal does not wait for all the memory to be used.
static bool is_sure_to_exceed(uint32_t triangles, double done, uint32_t most)
{
    return triangles > most || (triangles > most / 100 && triangles > 1.5 * most * done);
}

OctreeOutcome blocks_contour(const Octree *octree, uint32_t most_triangles, Progress progress, WorkMesh *mesh)
{
    BlockList list = {0};
    Welder welder = {.mesh = mesh};
    OctreeOutcome outcome = OCTREE_BUILT;
    double leaves = 0; // that are done
    *mesh = (WorkMesh){.failed = !list_blocks(octree->root, (Cube){.half = octree->half}, &list)};
    for (size_t first = 0; first < list.count && !mesh->failed && outcome == OCTREE_BUILT; first += BATCH) {
        Batch batch = {octree, .blocks = list.items + first};
        size_t count = list.count - first < BATCH ? list.count - first : BATCH;
        parallel_for((int)count, true, contour_in_batch, &batch);
        for (size_t i = 0; i < count; i++) {
            weld_block(&welder, &batch.meshes[i], batch.blocks[i].cube);
            work_mesh_release(&batch.meshes[i]);
            leaves += leaves_in(batch.blocks[i]);
        }
        if (is_sure_to_exceed(mesh->triangle_count, leaves / octree->root->leaves, most_triangles))
            outcome = OCTREE_TOO_LARGE;
        else if (!progress_update(progress, leaves / octree->root->leaves))
            outcome = OCTREE_CANCELLED;
    }
    free(list.items);
    index_table_release(&welder.borders);
    if (outcome == OCTREE_BUILT)
        tube_ends_add_rings(octree->tubes, mesh);
    return outcome == OCTREE_BUILT && mesh->failed ? OCTREE_OUT_OF_MEMORY : outcome;
}
