#include "mesh.h"

#include "allocate.h"
#include "blend_budget.h"
#include "color.h"
#include "field.h"
#include "placement.h"
#include "plan.h"
#include "shells.h"

#define LEAST_SIDE 1e-100 // so that lengths can be squared and divided by
#define OVERRUN 1.5       // how far a mesh may pass MESH_MAX_TRIANGLES when the estimate was low
#define RETRY_STEP 1.15   // of the cell, when a mesh turns out to be over its budget

// Thickening makes the scene longer, and so changes the scale that the fit will give. The two are settled together.
static double fitted_min_radius(const Scene *scene, MeshOptions options)
{
    double share = options.min_radius / options.fit_mm, radius = 0;
    for (int round = 0; round < 64; round++) {
        double next = share * subject_of(scene, radius).longest_side;
        if (next - radius <= 1e-6 * next)
            return next;
        radius = next;
    }
    return radius;
}

static bool find_subject(const Scene *scene, MeshOptions options, Subject *subject, Error *error)
{
    if (scene->node_count == 0)
        return error_set(error, "the scene is empty, so there is nothing to mesh");
    if (options.min_radius_is_mm && !(2 * options.min_radius < options.fit_mm))
        return error_set(error, "a least radius of %g mm needs --fit, with more than twice that", options.min_radius);
    *subject = subject_of(scene, options.min_radius_is_mm ? fitted_min_radius(scene, options) : options.min_radius);
    if (subject->reach < 0)
        return error_set(error, "every group is a cut or is hidden, so there is nothing to mesh");
    if (subject->longest_side < LEAST_SIDE)
        return error_set(error, "the scene is too small to mesh: it is %g across", subject->longest_side);
    if (scene->blend == 0 && scene->group_count == 1 && !scene->groups[scene->group_order[0]].has_blend)
        return true;
    Shape *shape = shape_create(scene, (ShapeOptions){0}, error);
    bool ok = shape && blend_budget_check(shape, error);
    shape_destroy(shape);
    return ok;
}

// The grid that the surface was found on, or NULL.
static Grid *find_surface(const Subject *subject, MeshOptions options, Progress progress, GridMesh *surface,
                          Error *error)
{
    bool chosen = options.cell == 0;
    uint32_t budget = options.triangle_budget ? options.triangle_budget : MESH_TRIANGLE_BUDGET;
    uint32_t most = chosen ? budget : (uint32_t)(OVERRUN * MESH_MAX_TRIANGLES);
    double cell = chosen ? plan_ideal_cell(subject) : options.cell;
    for (;;) {
        Plan plan = chosen ? plan_within_budget(subject, cell, budget, progress, error)
                           : plan_with_cell(subject, cell, progress, error);
        if (!plan.grid)
            return NULL;
        MarchOutcome outcome = march_grid(plan.grid, (MarchOptions){plan.expected_triangles, most, progress}, surface);
        if (outcome == MARCH_DONE)
            return plan.grid;
        cell = plan.grid->cell * RETRY_STEP;
        grid_destroy(plan.grid);
        if (outcome == MARCH_TOO_LARGE && chosen)
            continue;
        if (outcome == MARCH_TOO_LARGE)
            error_write(error, "a cell of %g makes too many triangles; try --cell %.2g", options.cell,
                        2 * options.cell);
        else
            error_write(error, "%s", outcome == MARCH_CANCELLED ? "cancelled" : "out of memory");
        return NULL;
    }
}

static bool paint(const Grid *grid, const GridMesh *surface, Progress progress, Mesh *mesh, Error *error)
{
    enum { BATCH = 1 << 15 };
    mesh->colors = allocate_resized(NULL, surface->vertex_count, sizeof *mesh->colors);
    if (!mesh->colors)
        return error_out_of_memory(error);
    for (uint32_t first = 0; first < surface->vertex_count; first += BATCH) {
        if (!progress_check(progress, (double)first / surface->vertex_count, error))
            return false;
        uint32_t end = first + BATCH < surface->vertex_count ? first + BATCH : surface->vertex_count;
#pragma omp parallel for schedule(dynamic, 256)
        for (uint32_t vertex = first; vertex < end; vertex++)
            mesh->colors[vertex] = color_from_linear(field_surface(grid->shape, surface->vertices[vertex]).color);
    }
    return true;
}

static void warn_of_changes(const MeshReport *report, ShellCounts shells, bool fitted, Warnings warnings)
{
    if (report->thickened > 0)
        warnings_add(warnings, "thickened %u %s to a radius of %.3g, the least that a cell of %.3g can hold",
                     report->thickened, report->thickened == 1 ? "segment or lone node" : "segments or lone nodes",
                     GRID_MIN_RADIUS * report->cell, report->cell);
    if (shells.cavities > 0)
        warnings_add(warnings, "filled %u sealed %s", shells.cavities, shells.cavities == 1 ? "cavity" : "cavities");
    if (shells.islands > 0)
        warnings_add(warnings, "dropped %u loose %s of blend with no segment inside", shells.islands,
                     shells.islands == 1 ? "blob" : "blobs");
    if (shells.crumbs > 0)
        warnings_add(warnings, "dropped %u %s thinner than a cell that the cuts left", shells.crumbs,
                     shells.crumbs == 1 ? "crumb" : "crumbs");
    if (report->thin_cuts > 0)
        warnings_add(warnings, "%u %s too thin for a cell of %.3g, and may be lost; try a smaller --cell",
                     report->thin_cuts, report->thin_cuts == 1 ? "cut is" : "cuts are", report->cell);
    if (!fitted && !vec3_equal(report->origin, (Vec3){0, 0, 0}))
        warnings_add(warnings,
                     "centred the mesh, as floats are too coarse where the scene is; add (%.17g, %.17g, %.17g) to put "
                     "it back",
                     report->origin.x, report->origin.y, report->origin.z);
}

Mesh *mesh_create(const Scene *scene, MeshOptions options, Progress progress, Warnings warnings, Error *error)
{
    Subject subject;
    if (!find_subject(scene, options, &subject, error))
        return NULL;
    ProgressStage marching = {progress, 0, options.no_colors ? 0.95 : 0.7}, painting = {progress, marching.end, 0.95};
    GridMesh surface = {0};
    ShellCounts shells;
    Mesh *mesh = allocate_zeroed(1, sizeof *mesh);
    Grid *grid = NULL;
    bool ok = (mesh || error_out_of_memory(error)) &&
              (grid = find_surface(&subject, options, progress_of_stage(&marching), &surface, error)) != NULL &&
              (shells_keep_solids(grid, &surface, &shells) || error_out_of_memory(error)) &&
              (shells.kept > 0 || error_set(error, "the cuts and planes leave nothing to mesh")) &&
              (options.no_colors || paint(grid, &surface, progress_of_stage(&painting), mesh, error)) &&
              placement_apply(grid, &surface, options.fit_mm, mesh, error) && progress_check(progress, 1, error);
    if (ok) {
        mesh->triangles = surface.triangles;
        surface.triangles = NULL;
        mesh->report.triangles = surface.triangle_count;
        mesh->report.vertices = surface.vertex_count;
        mesh->report.shells = shells.kept;
        mesh->report.thickened = grid->thickened;
        mesh->report.thin_cuts = grid->thin_cuts;
        warn_of_changes(&mesh->report, shells, options.fit_mm > 0, warnings);
    } else {
        mesh_destroy(mesh);
    }
    grid_mesh_release(&surface);
    grid_destroy(grid);
    return ok ? mesh : NULL;
}

void mesh_destroy(Mesh *mesh)
{
    if (!mesh)
        return;
    free(mesh->positions);
    free(mesh->colors);
    free(mesh->triangles);
    free(mesh);
}
