#include "mesh/surface.h"

#include "base/allocate.h"
#include "mesh/brep/brep.h"
#include "mesh/contour/blocks.h"
#include "mesh/contour/tube_ends.h"
#include "mesh/remesh/remesh.h"

#include <string.h>

enum { TRIANGLES_PER_SIDE = 6 }; // of a tube: its own two, and at least as many at each end

static SurfaceOutcome outcome_of(OctreeOutcome outcome, Error *error)
{
    if (outcome == OCTREE_BUILT || outcome == OCTREE_TOO_LARGE)
        return outcome == OCTREE_BUILT ? SURFACE_MADE : SURFACE_TOO_LARGE;
    error_write(error, outcome == OCTREE_CANCELLED ? "cancelled" : "out of memory");
    return SURFACE_FAILED;
}

static uint64_t count_sides(const Tubes *tubes)
{
    uint64_t sides = 0;
    for (uint32_t i = 0; i < tubes->count; i++)
        sides += tubes->tubes[i].sides;
    return sides;
}

static bool is_suspect(const Triangle *triangle)
{
    return (triangle->flags & (IS_CHECKED | IS_SUSPECT)) != IS_CHECKED;
}

static bool copy_mesh(const WorkMesh *mesh, MadeSurface *surface)
{
    uint32_t suspects = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        suspects += is_suspect(&mesh->triangles[i]);
    PlainMesh *plain = &surface->mesh;
    *plain = (PlainMesh){allocate_resized(NULL, mesh->vertex_count, sizeof *plain->vertices),
                         allocate_resized(NULL, mesh->triangle_count, sizeof *plain->triangles), mesh->vertex_count,
                         mesh->triangle_count};
    surface->suspects = allocate_resized(NULL, suspects, sizeof *surface->suspects);
    if (!plain->vertices || !plain->triangles || !surface->suspects)
        return false;
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        plain->vertices[i] = mesh->vertices[i].position;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        const Triangle *triangle = &mesh->triangles[i];
        memcpy(plain->triangles[i], triangle->vertices, sizeof *plain->triangles);
        if (is_suspect(triangle))
            surface->suspects[surface->suspect_count++] = plain_mesh_triangle_box(plain, i);
        if (triangle->distance > surface->error)
            surface->furthest = plain->vertices[triangle->vertices[0]];
        surface->error = max_of(surface->error, triangle->distance);
    }
    return true;
}

// Round a closed vertex, each neighbour comes once before it in a triangle and once after it.
static SurfaceOutcome check_closed(MadeSurface *surface, Error *error)
{
    const PlainMesh *mesh = &surface->mesh;
    uint64_t *sums = allocate_zeroed(mesh->vertex_count, sizeof *sums);
    if (!sums)
        return outcome_of(OCTREE_OUT_OF_MEMORY, error);
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        for (int corner = 0; corner < 3; corner++) {
            uint64_t after = mesh->triangles[i][(corner + 1) % 3], before = mesh->triangles[i][(corner + 2) % 3];
            sums[mesh->triangles[i][corner]] += after * after * (after + 1) - before * before * (before + 1);
        }
    }
    uint32_t open = 0;
    while (open < mesh->vertex_count && sums[open] == 0)
        open++;
    free(sums);
    surface->trouble = open < mesh->vertex_count ? mesh->vertices[open] : surface->trouble;
    return open < mesh->vertex_count ? SURFACE_TORN : SURFACE_MADE;
}

static SurfaceOutcome join_tubes(const Tubes *tubes, const WorkMesh *mesh, MadeSurface *surface, Error *error)
{
    uint32_t broken;
    if (!tube_ends_join(tubes, mesh, &surface->mesh, &broken))
        return outcome_of(OCTREE_OUT_OF_MEMORY, error);
    for (uint32_t i = 0; i < tubes->count; i++)
        surface->error = max_of(surface->error, tube_error(&tubes->tubes[i]));
    if (broken == NO_INDEX)
        return check_closed(surface, error);
    surface->trouble = tube_ring_point(&tubes->tubes[broken], 0, 0);
    return SURFACE_TORN;
}

static SurfaceOutcome make_with(SurfaceRequest request, Octree *octree, WorkMesh *mesh, MadeSurface *surface,
                                Error *error)
{
    ProgressStage stages[] = {{request.progress, 0, 0.1}, {request.progress, 0.1, 0.6}, {request.progress, 0.6, 1}};
    uint64_t sides = count_sides(octree->tubes);
    if (TRIANGLES_PER_SIDE * sides > MESH_MAX_TRIANGLES)
        return SURFACE_TOO_LARGE;
    OctreeOutcome outcome = octree_build(octree, request.reach, progress_of_stage(&stages[0]), &surface->trouble);
    if (outcome == OCTREE_BUILT && octree->root)
        outcome = blocks_contour(octree, MESH_MAX_TRIANGLES - 2 * (uint32_t)sides, progress_of_stage(&stages[1]), mesh);
    if (outcome != OCTREE_BUILT || !octree->root)
        return outcome_of(outcome, error);
    if (!remesh(octree, mesh, progress_of_stage(&stages[2]), error))
        return SURFACE_FAILED;
    if (mesh->triangle_count + 2 * sides > MESH_MAX_TRIANGLES)
        return SURFACE_TOO_LARGE;
    if (!copy_mesh(mesh, surface))
        return outcome_of(OCTREE_OUT_OF_MEMORY, error);
    return join_tubes(octree->tubes, mesh, surface, error);
}

static SurfaceOutcome make_from_octree(SurfaceRequest request, MadeSurface *surface, Error *error)
{
    Tubes tubes = {0};
    Octree octree = {request.shape, &tubes, .accuracy = request.accuracy};
    WorkMesh mesh = {0};
    SurfaceOutcome outcome = tubes_find(&tubes, request.shape, &request.accuracy)
                                 ? make_with(request, &octree, &mesh, surface, error)
                                 : outcome_of(OCTREE_OUT_OF_MEMORY, error);
    work_mesh_release(&mesh);
    octree_release(&octree);
    tubes_release(&tubes);
    return outcome;
}

SurfaceOutcome surface_make(SurfaceRequest request, MadeSurface *surface, Error *error)
{
    ProgressStage stage = {request.progress, 0, 1};
    SurfaceOutcome outcome = brep_make(request, &stage, surface, error);
    if (outcome == SURFACE_MADE)
        outcome = check_closed(surface, error);
    if (outcome != SURFACE_TORN)
        return outcome;
    surface_release(surface);
    request.progress = progress_of_stage(&stage);
    return make_from_octree(request, surface, error);
}

void surface_release(MadeSurface *surface)
{
    plain_mesh_release(&surface->mesh);
    free(surface->suspects);
    *surface = (MadeSurface){0};
}
