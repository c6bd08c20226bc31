// Local edits that are each checked against the field, after Hoppe and others, "Mesh optimization", 1993. A general
// simplifier would measure against the grid's triangles. Using the field lets the mesh end closer to the surface than
// it began, and lets the tolerance follow the radius.
//
// Each round divides space into patches (partition.c), which threads edit independently, and the next round has its
// seams elsewhere. The first rounds simplify roughly (rough.c). Later ones collapse edges (collapse.c), follow creases
// and fix faces that are too far out (refine.c), and cut false bridges (handles.c).
#include "mesh/remesh/remesh.h"

#include "base/allocate.h"
#include "base/tasks/parallel.h"
#include "mesh/remesh/collapse.h"
#include "mesh/remesh/fan.h"
#include "mesh/remesh/handles.h"
#include "mesh/remesh/partition.h"
#include "mesh/remesh/refine.h"
#include "mesh/remesh/rough.h"

#include <string.h>

enum { ROUGH_ROUNDS = 2, SIMPLIFYING_ROUNDS = 6, MAX_ROUNDS = 14, FEW_BAD_FACES = 300, BATCH = 32 };

typedef struct {
    WorkMesh mesh;
    ErrorModel model;
    int round, idle_rounds;
    uint32_t edits, bad_faces; // in the latest round
} Remesher;

static bool import_mesh(GridMesh *source, WorkMesh *mesh)
{
    *mesh = (WorkMesh){allocate_zeroed(source->vertex_count, sizeof(Vertex)),
                       allocate_resized(NULL, source->triangle_count, sizeof(MeshFace)), source->vertex_count,
                       source->triangle_count};
    if (!mesh->vertices || !mesh->faces)
        return false;
    for (uint32_t index = 0; index < mesh->face_count; index++) {
        const uint32_t *at = source->triangles[index];
        mesh->faces[index] = (MeshFace){{at[0], at[1], at[2]}, UNMEASURED, 0};
    }
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        mesh->vertices[i] = (Vertex){.position = position_rounded(source->vertices[i]), .rank = 1};
    grid_mesh_release(source);
    return true;
}

// Undoes the rounding of a position on a plane. The second round is for where two planes meet.
static Vec3 onto_planes(const Shape *shape, Vec3 p)
{
    for (uint32_t i = 0; i < 2 * shape->plane_count; i++) {
        ScenePlane plane = shape->planes[i % shape->plane_count];
        if (fabs(plane_distance(plane, p)) <= POSITION_STEP)
            p = vec3_step(p, plane.normal, -plane_distance(plane, p));
    }
    return p;
}

static bool export_mesh(const Shape *shape, const WorkMesh *mesh, GridMesh *result)
{
    *result = (GridMesh){allocate_resized(NULL, mesh->vertex_count, sizeof *result->vertices),
                         allocate_resized(NULL, mesh->face_count, sizeof *result->triangles), mesh->vertex_count,
                         mesh->face_count};
    if (!result->vertices || !result->triangles)
        return false;
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        result->vertices[i] = onto_planes(shape, mesh->vertices[i].position);
    for (uint32_t i = 0; i < mesh->face_count; i++)
        memcpy(result->triangles[i], mesh->faces[i].vertices, sizeof *result->triangles);
    return true;
}

// Tests only about 32 faces, as each test looks at every part in the patch.
static bool is_mostly_crowded(Patch *patch)
{
    int crowded_majority = 0;
    for (uint32_t face = 0; face < patch->face_count; face += 1 + patch->face_count / 32)
        if (patch->faces[face].own)
            crowded_majority += patch_focus(patch, patch->faces[face].box) ? -1 : 1;
    return crowded_majority > 0;
}

static Patch edit_kd_cell(const Remesher *remesher, const KdCell *kd_cell, bool defers_checks)
{
    Patch patch = patch_load(&remesher->mesh, kd_cell->faces.items, (uint32_t)kd_cell->faces.count, kd_cell->bounds,
                             &remesher->model);
    patch.checks_edits = !defers_checks;
    if (remesher->round < ROUGH_ROUNDS) {
        rough_simplify(&patch);
        return patch;
    }
    if (patch.whole.field.count > CROWDED_PARTS && is_mostly_crowded(&patch))
        return patch;
    refine_creases(&patch);
    if (remesher->round < SIMPLIFYING_ROUNDS) {
        collapse_edges(&patch);
        refine_flips(&patch);
    }
    if (remesher->round > ROUGH_ROUNDS) {
        handles_cut(&patch);
        refine_fit(&patch);
        refine_bad_faces(&patch);
    }
    return patch;
}

// The rough rounds remove most faces and seldom cause an intersection. So it is faster to check only the result, and to
// start again with a check of each edit if that fails.
static Patch edit_kd_cell_safely(const Remesher *remesher, const KdCell *kd_cell)
{
    bool defers_checks = remesher->round < ROUGH_ROUNDS;
    Patch patch = edit_kd_cell(remesher, kd_cell, defers_checks);
    if (!defers_checks || patch.failed || patch_is_clear(&patch))
        return patch;
    patch_release(&patch);
    return edit_kd_cell(remesher, kd_cell, false);
}

// The next round's mesh, as it is put together.
typedef struct {
    WorkMesh mesh;
    size_t vertex_capacity, face_capacity;
    uint32_t *moved_to; // by old vertex, plus 1
    bool *face_taken;   // by old face
} Assembly;

static uint32_t assemble_vertex(Assembly *next, PatchVertex *vertex, uint32_t *new_index)
{
    uint32_t *index = vertex->source == NO_INDEX ? new_index : &next->moved_to[vertex->source];
    if (*index == 0) {
        next->mesh.vertices[next->mesh.vertex_count] = vertex->vertex;
        *index = ++next->mesh.vertex_count;
    }
    return *index - 1;
}

// A face on a seam is in several patches, and is taken from the first.
static bool assemble(Assembly *next, Patch *patch, const KdCell *kd_cell)
{
    uint32_t *new_indices = allocate_zeroed(patch->vertex_count, sizeof *new_indices);
    bool ok =
        new_indices && !patch->failed &&
        ARRAY_RESERVE(next->mesh.vertices, next->vertex_capacity, next->mesh.vertex_count + patch->vertex_count) &&
        ARRAY_RESERVE(next->mesh.faces, next->face_capacity, next->mesh.face_count + patch->face_count);
    for (uint32_t index = 0; ok && index < patch->face_count; index++) {
        const PatchFace *face = &patch->faces[index];
        if (!face->alive || (!face->own && next->face_taken[kd_cell->faces.items[index]]))
            continue;
        if (!face->own)
            next->face_taken[kd_cell->faces.items[index]] = true;
        MeshFace copy = face->face;
        for (int i = 0; i < 3; i++)
            copy.vertices[i] =
                assemble_vertex(next, &patch->vertices[copy.vertices[i]], &new_indices[copy.vertices[i]]);
        next->mesh.faces[next->mesh.face_count++] = copy;
    }
    free(new_indices);
    return ok;
}

typedef struct {
    Remesher *remesher;
    const KdCell *kd_cells;
    Patch *patches;
} Batch;

static void edit_in_batch(void *context, int index)
{
    const Batch *batch = context;
    batch->patches[index] = edit_kd_cell_safely(batch->remesher, &batch->kd_cells[index]);
}

static bool run_batch(Remesher *remesher, const KdCell *kd_cells, int count, Assembly *next)
{
    Patch patches[BATCH];
    parallel_for(count, true, edit_in_batch, &(Batch){remesher, kd_cells, patches});
    bool ok = true;
    for (int i = 0; i < count; i++) {
        ok = ok && assemble(next, &patches[i], &kd_cells[i]);
        remesher->edits += patches[i].edits;
        patch_release(&patches[i]);
    }
    return ok;
}

static void release(WorkMesh *mesh)
{
    free(mesh->vertices);
    free(mesh->faces);
}

static bool run_round(Remesher *remesher, Progress progress, Error *error)
{
    Partition partition;
    Assembly next = {.moved_to = allocate_zeroed(remesher->mesh.vertex_count, sizeof *next.moved_to),
                     .face_taken = allocate_zeroed(remesher->mesh.face_count, sizeof *next.face_taken)};
    bool ok = (partition_build(&partition, &remesher->mesh, remesher->model.gap, (uint32_t)remesher->round + 1) &&
               next.moved_to && next.face_taken) ||
              error_out_of_memory(error);
    remesher->edits = 0;
    for (size_t first = 0; ok && first < partition.count; first += BATCH)
        ok = progress_check(progress, (double)first / (double)partition.count, error) &&
             (run_batch(remesher, partition.kd_cells + first, (int)min_of(BATCH, (double)(partition.count - first)),
                        &next) ||
              error_out_of_memory(error));
    partition_release(&partition);
    free(next.moved_to);
    free(next.face_taken);
    release(&remesher->mesh);
    remesher->mesh = next.mesh;
    return ok;
}

// Faces that lay on a seam in the last rounds may not have been measured yet.
static bool measure(Remesher *remesher, double *measured)
{
    SurfaceError surface_error = {0};
    bool ok = true;
    *measured = 0;
    for (MeshFace *face = remesher->mesh.faces; ok && face < remesher->mesh.faces + remesher->mesh.face_count; face++) {
        Vec3 corners[3];
        Box box = box_empty();
        for (int i = 0; i < 3; i++) {
            corners[i] = remesher->mesh.vertices[face->vertices[i]].position;
            box = box_union(box, box_of_sphere(corners[i], 0));
        }
        if (face->deviation.relative < 0 && (ok = surface_error_from_shape(&surface_error, &remesher->model, box)))
            face->deviation = surface_error_triangle(&surface_error, corners);
        *measured = max_of(*measured, face->deviation.distance);
    }
    surface_error_release(&surface_error);
    return ok;
}

// If there are many bad faces and a round fixes few, they are in crevices that the grid did not resolve, so stop. A
// small number are tried again, as their neighbours may have changed.
static bool needs_another_round(Remesher *remesher)
{
    MeshFace *faces = remesher->mesh.faces, *end = faces + remesher->mesh.face_count;
    uint32_t bad_faces = 0, before = remesher->bad_faces;
    for (const MeshFace *face = faces; face < end; face++)
        bad_faces += face->deviation.relative > 1;
    for (MeshFace *face = faces; face < end && bad_faces < FEW_BAD_FACES; face++)
        face->tried &= (uint8_t)~TRIED_FIX;
    remesher->bad_faces = bad_faces;
    remesher->idle_rounds = remesher->edits == 0 ? remesher->idle_rounds + 1 : 0;
    return remesher->round <= SIMPLIFYING_ROUNDS ||
           (remesher->idle_rounds < 2 && (bad_faces < FEW_BAD_FACES || bad_faces < 0.8 * before));
}

// Each round takes about a third of the time that is left.
static double progress_before(int round)
{
    return 1 - pow(0.7, round);
}

bool remesh(const Shape *shape, GridMesh *mesh, RemeshOptions options, double *measured, Error *error)
{
    double gap = (float)(2 * (POSITION_STEP + options.float_step));
    Cone *cones = cones_create(shape);
    Remesher remesher = {
        .model = {shape, cones, {(float)options.error, options.solid_share, options.cut_share, 2 * gap}, gap}};
    bool ok = (cones && import_mesh(mesh, &remesher.mesh)) || error_out_of_memory(error);
    for (; ok && remesher.round < MAX_ROUNDS && needs_another_round(&remesher); remesher.round++) {
        ProgressStage stage = {options.progress, progress_before(remesher.round), progress_before(remesher.round + 1)};
        ok = run_round(&remesher, progress_of_stage(&stage), error);
    }
    ok = ok &&
         ((measure(&remesher, measured) && export_mesh(shape, &remesher.mesh, mesh)) || error_out_of_memory(error));
    release(&remesher.mesh);
    free(cones);
    return ok;
}
