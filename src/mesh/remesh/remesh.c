// Local edits, after Hoppe and others, "Mesh optimization", 1993. A general simplifier would measure against the
// contour's triangles. Using the field lets the mesh end closer to the surface than it began, and lets the tolerance
// follow the radius.
//
// Shaping keeps the vertices on the surface: it collapses edges (collapse.c), and flips and splits them (refine.c).
// Finishing moves them off it to keep the volume (fit.c), measures each face, and refines those that are too far out
// (refine.c, then repair.c). Both end by removing folds (folds.c) and mending the faces that floats could not hold
// (untangle.c).
//
// Each round divides space into patches (partition.c), which threads edit independently. What lies on a seam waits for
// the next round, which has its seams elsewhere and larger patches.
#include "mesh/remesh/remesh.h"

#include "base/tasks/parallel.h"
#include "mesh/remesh/collapse.h"
#include "mesh/remesh/crossings.h"
#include "mesh/remesh/fit.h"
#include "mesh/remesh/folds.h"
#include "mesh/remesh/partition.h"
#include "mesh/remesh/refine.h"
#include "mesh/remesh/repair.h"
#include "mesh/remesh/untangle.h"

#define ELBOW_ROOM 1.5 // at first; a face that is still on a seam later may have far longer neighbours
enum { SHAPING_ROUNDS = 2, MOST_ROUNDS = 8, MOST_PASSES = 24, SPLITTING_PASSES = 10 };
enum { QUICK_REPAIRS = 5, MOST_REPAIRS = 16 };
enum { LEAST_PATCH = 3000, MOST_PATCH = 16000, BATCH_FACES = 200000, MOST_BATCH = 64, CHUNK = 1024 };

static void shape_patch(Patch *patch)
{
    for (uint32_t face = 0; face < patch->face_count; face++) {
        const Triangle *triangle = &patch->faces[face].triangle;
        patch->tried[face] = triangle->flags & IS_SHAPED ? TRIED_ALL : 0;
        for (int i = 0; i < 3 && !patch->tried[face]; i++)
            patch->vertices[triangle->vertices[i]].is_pending = true;
    }
    for (int pass = 0; pass < MOST_PASSES && !patch->failed; pass++) {
        uint32_t edits = collapse_pass(patch, 0.05 * pow(2.5, pass));
        if (pass > 0)
            edits += refine_flips(patch);
        if (pass > 0 && pass < SPLITTING_PASSES)
            edits += refine_creases(patch);
        if (pass > 1 && pass < SPLITTING_PASSES)
            edits += refine_splits(patch);
        if (pass > 5 && edits == 0)
            break;
        if (edits > patch->face_count / 64)
            patch_tighten(patch);
    }
}

static void measure_faces(Patch *patch)
{
    for (uint32_t face = 0; face < patch->face_count; face++) {
        Triangle *triangle = &patch->faces[face].triangle;
        if ((triangle->flags & (IS_FITTED | IS_MEASURED)) != IS_FITTED || !patch_owns(patch, face))
            continue;
        const Vertex *corners[3];
        for (int i = 0; i < 3; i++)
            corners[i] = patch_vertex(patch, triangle->vertices[i]);
        fit_measure(&patch->cursor, patch->memo, corners, EFFORT_VERDICT, triangle);
    }
}

// Plain edits are quick, but can make things worse, so they have only the first few passes.
static bool improve(Patch *patch, uint32_t face, int pass)
{
    return (pass < QUICK_REPAIRS && refine_face(patch, face)) || repair_face(patch, face);
}

static void finish_patch(Patch *patch)
{
    DeviationMemo memo = {0};
    patch->memo = &memo;
    for (int repairs = 0; !patch->failed; repairs++) {
        fit_vertices(patch);
        measure_faces(patch);
        uint32_t before = patch->edits;
        for (uint32_t face = 0; face < patch->face_count && repairs < MOST_REPAIRS && !patch->failed; face++)
            if (patch->faces[face].triangle.flags & IS_TOO_FAR && !(patch->tried[face] & TRIED_REPAIR) &&
                patch_surrounds(patch, face) && !improve(patch, face, repairs))
                patch->tried[face] |= TRIED_REPAIR;
        if (patch->edits == before)
            break;
    }
    patch->memo = NULL;
}

// A piece of a mesh, and what is to be done to it.
typedef struct {
    const Octree *octree;
    const WorkMesh *mesh;
    const uint32_t *triangles;
    uint32_t count;
    Box bounds;
    uint8_t goal; // IS_SHAPED or IS_FINISHED
} Task;

static bool has_new_crossing(const Patch *patch)
{
    for (uint32_t face = 0; face < patch->face_count; face++)
        if (patch_owns(patch, face) && patch->faces[face].is_new && patch->faces[face].triangle.flags & IS_SUSPECT &&
            !patch_face_is_clear(patch, face, 0))
            return true;
    return false;
}

// Edits seldom cause a crossing. So it is faster to check only the result, and to start again with a check of each edit
// if that fails.
static Patch edit_patch(Task task)
{
    for (bool is_careful = false;; is_careful = true) {
        Patch patch = patch_load(task.mesh, task.triangles, task.count, task.bounds, task.octree);
        patch.is_careful = is_careful;
        if (!patch.failed)
            (task.goal == IS_SHAPED ? shape_patch : finish_patch)(&patch);
        if (!patch.failed) {
            folds_remove(&patch);
            patch_check(&patch);
            untangle(&patch);
        }
        if (!patch.failed && !is_careful && has_new_crossing(&patch)) {
            patch_release(&patch);
            continue;
        }
        // A face that is still too far out gets another chance in each round.
        for (uint32_t face = 0; face < patch.face_count && !patch.failed; face++)
            if (patch_surrounds(&patch, face) &&
                (task.goal == IS_SHAPED ||
                 (patch.faces[face].triangle.flags & (IS_MEASURED | IS_TOO_FAR)) == IS_MEASURED))
                patch.faces[face].triangle.flags |= task.goal;
        return patch;
    }
}

void remesh_block(const Octree *octree, Cube cube, WorkMesh *mesh)
{
    uint32_t count = mesh->triangle_count;
    if (count == 0 || mesh->failed)
        return;
    // The bounds are a little generous, as a vertex on the cube's side can be rounded to beyond it.
    Box bounds = box_of_sphere(cube.center, cube.half + 0.01 * octree->accuracy.gap);
    Patch patch = edit_patch((Task){octree, mesh, NULL, count, bounds, IS_SHAPED});
    bounds = box_grow(bounds, -2 * octree->accuracy.gap);
    for (uint32_t face = 0; face < patch.face_count && !patch.failed; face++) {
        if (!patch_owns(&patch, face))
            continue;
        Facet facet = patch_facet(&patch, face);
        if (!box_contains(bounds, facet_box(&facet))) // The next block's faces may be near.
            patch.faces[face].triangle.flags &= (uint8_t)~IS_CHECKED;
    }
    patch_store(&patch, mesh, NULL, count);
    patch_release(&patch);
    work_mesh_compact(mesh);
}

typedef struct {
    Task task;
    const KdCell *cells;
    Patch patches[MOST_BATCH];
} Batch;

static void edit_in_batch(void *context, int index)
{
    Batch *batch = context;
    const KdCell *cell = &batch->cells[index];
    Task task = batch->task;
    task.triangles = cell->faces.items;
    task.count = (uint32_t)cell->faces.count;
    task.bounds = cell->bounds;
    batch->patches[index] = edit_patch(task);
}

static bool run_round(Task task, WorkMesh *mesh, int round, Progress progress, Error *error)
{
    Partition partition;
    int widening = round <= SHAPING_ROUNDS ? 0 : round - SHAPING_ROUNDS;
    PartitionOptions options = {task.octree->accuracy.gap, (uint32_t)round + 1, task.goal | IS_CHECKED,
                                (uint32_t)clamp(mesh->triangle_count / 16.0, LEAST_PATCH, MOST_PATCH) << widening,
                                ELBOW_ROOM * (1 << (widening > 1 ? widening - 1 : 0))};
    bool ok = partition_build(&partition, mesh, options) || error_out_of_memory(error);
    for (size_t first = 0, count; ok && first < partition.count; first += count) {
        Batch batch = {task, .cells = partition.kd_cells + first};
        count = 0;
        for (size_t faces = 0; first + count < partition.count && count < MOST_BATCH && faces < BATCH_FACES; count++)
            faces += batch.cells[count].faces.count;
        parallel_for((int)count, true, edit_in_batch, &batch);
        for (size_t i = 0; i < count; i++) {
            patch_store(&batch.patches[i], mesh, batch.cells[i].faces.items, (uint32_t)batch.cells[i].faces.count);
            patch_release(&batch.patches[i]);
        }
        ok = (!mesh->failed || error_out_of_memory(error)) &&
             progress_check(progress, (double)(first + count) / (double)partition.count, error);
    }
    partition_release(&partition);
    work_mesh_compact(mesh);
    return ok && (!mesh->failed || error_out_of_memory(error));
}

static void measure_chunk(void *context, size_t first, size_t end)
{
    const Task *task = context;
    Cursor cursor = cursor_of(task->octree);
    const Vertex *vertices = task->mesh->vertices;
    for (Triangle *triangle = task->mesh->triangles + first; triangle < task->mesh->triangles + end; triangle++) {
        const uint32_t *at = triangle->vertices;
        if ((triangle->flags & (IS_MEASURED | IS_TOO_FAR)) != IS_MEASURED)
            fit_measure(&cursor, NULL, (const Vertex *[]){&vertices[at[0]], &vertices[at[1]], &vertices[at[2]]},
                        EFFORT_MAXIMUM, triangle);
        // The swept tubes are clear only of faces that are within the tolerance.
        if (triangle->flags & IS_TOO_FAR)
            triangle->flags |= IS_SUSPECT;
    }
}

bool remesh(const Octree *octree, WorkMesh *mesh, Progress progress, Error *error)
{
    static const double DONE_BEFORE[MOST_ROUNDS + 1] = {0, 0.25, 0.35, 0.8, 0.9, 0.95, 0.97, 0.99, 1};
    Task task = {.octree = octree, .mesh = mesh};
    for (int round = 0; round < MOST_ROUNDS; round++) {
        ProgressStage stage = {progress, DONE_BEFORE[round], DONE_BEFORE[round + 1]};
        task.goal = round < SHAPING_ROUNDS ? IS_SHAPED : IS_FINISHED;
        if (!run_round(task, mesh, round, progress_of_stage(&stage), error))
            return false;
    }
    parallel_for_chunks(mesh->triangle_count, CHUNK, measure_chunk, &task);
    return true;
}
