// The steps, in order:
//   mesh_input.c          measures the solids
//   grid/plan.c           chooses the cell, by the triangle counts that grid/estimate.c predicts
//   grid/grid.c           scales the scene to cells, and thickens what is too thin for them
//   grid/marching_cubes.c finds the surface, through an octree (region.c) down to blocks of 4³ cells (block.c)
//   shells.c              drops the shells that do not belong to the skeleton
//   remesh/               simplifies
//   paint.c, placement.c  find the colours, and round to floats
//   walls.c               looks for walls that are too thin to print
#include "mesh/mesh.h"

#include "base/allocate.h"
#include "field/shape/blend_budget.h"
#include "mesh/grid/plan.h"
#include "mesh/paint.h"
#include "mesh/placement.h"
#include "mesh/remesh/remesh.h"
#include "mesh/shells.h"
#include "mesh/walls.h"
#include "scene/scale.h"

#define LEAST_SIDE 1e-100 // so that lengths can be squared and divided by
#define OVERRUN 1.5       // the factor by which a mesh may exceed MESH_MAX_TRIANGLES if the estimate was low
#define RETRY_STEP 1.15   // the factor by which the cell grows when a mesh exceeds its budget

// How far a simplified mesh may be from the surface. Holes must fit what goes through them, so cuts get less.
#define DEFAULT_ERROR 3e-4       // of the diagonal
#define PROMISED_ERROR 1e-3      // of the diagonal; more than this gives a warning
#define DEFAULT_SOLID_SHARE 0.04 // of the radius
#define DEFAULT_CUT_SHARE 0.004
#define MOST_SHARE 0.1        // whatever error is asked for, so that tubes stay round
#define LEAST_ERROR 2e-6      // of the diagonal; a ball would need a million triangles
#define LEAST_THIN_SHARE 1e-3 // of the area, to be worth a warning

// Thickening makes the scene longer, which changes the scale of the fit and so the radius. Iterate to a fixed point.
static double fitted_min_radius(const Scene *scene, MeshOptions options)
{
    double share = options.min_radius / options.fit_mm, radius = 0;
    for (int round = 0; round < 64; round++) {
        double next = share * mesh_input_of(scene, radius).longest_side;
        if (next - radius <= 1e-6 * next)
            return next;
        radius = next;
    }
    return radius;
}

static bool prepare_input(const Scene *scene, MeshOptions options, MeshInput *input, Error *error)
{
    if (scene->node_count == 0)
        return error_set(error, "the scene is empty, so there is nothing to mesh");
    if (options.min_radius_is_mm && !(2 * options.min_radius < options.fit_mm))
        return error_set(error, "a least radius of %g mm needs --fit, with more than twice that", options.min_radius);
    *input = mesh_input_of(scene, options.min_radius_is_mm ? fitted_min_radius(scene, options) : options.min_radius);
    if (input->reach < 0)
        return error_set(error, "every group is a cut or is hidden, so there is nothing to mesh");
    if (input->longest_side < LEAST_SIDE)
        return error_set(error, "the scene is too small to mesh: it is %g across", input->longest_side);
    if (scene->settings.blend == 0 && scene->settings.group_count == 1 &&
        !scene->groups[scene->settings.group_order[0]].has_blend)
        return true;
    Shape *shape = shape_create(scene, (ShapeOptions){0}, error);
    bool ok = shape && blend_budget_check_to_open(shape, error);
    shape_destroy(shape);
    return ok;
}

typedef struct {
    MeshOptions options;
    MeshInput input;
    Unit scene_unit, unit; // the second is the mesh's
    GridUse use;
    double error; // in scene units
    Grid *grid;
    GridMesh surface;
    ShellCounts shells;
    Placement placement;
} Mesher;

static bool choose_error(Mesher *mesher, Error *error)
{
    MeshOptions options = mesher->options;
    double diagonal = vec3_length(mesher->input.size);
    double unit = options.error_is_mm ? mesher->input.longest_side / options.fit_mm : 1;
    mesher->use = options.unsimplified || (options.cell > 0 && options.error == 0) ? GRID_KEPT : GRID_REMESHED;
    mesher->error = options.error > 0 ? options.error * unit : DEFAULT_ERROR * diagonal;
    return mesher->error >= LEAST_ERROR * diagonal ||
           error_set(error, "an error of %g%s would take too many triangles; the least for this scene is %.2g",
                     options.error, options.error_is_mm ? " mm" : "", 1.05 * LEAST_ERROR * diagonal / unit);
}

static bool find_surface(Mesher *mesher, Progress progress, Error *error)
{
    double cell = mesher->options.cell;
    uint32_t budget = mesher->options.triangle_budget ? mesher->options.triangle_budget : MESH_TRIANGLE_BUDGET;
    uint32_t most = cell == 0 ? budget : (uint32_t)(OVERRUN * MESH_MAX_TRIANGLES);
    PlanRequest request = {&mesher->input, mesher->use, budget, mesher->error, progress};
    for (Plan plan = cell == 0 ? plan_choose(request, error) : plan_with_cell(request, cell, error); plan.grid;) {
        MarchOutcome outcome =
            march_grid(plan.grid, (MarchOptions){plan.expected_triangles, most, progress}, &mesher->surface);
        if (outcome == MARCH_DONE) {
            mesher->grid = plan.grid;
            return true;
        }
        double coarser = plan.grid->cell * RETRY_STEP;
        grid_destroy(plan.grid);
        if (outcome != MARCH_TOO_LARGE)
            return error_set(error, "%s", outcome == MARCH_CANCELLED ? "cancelled" : "out of memory");
        if (cell > 0)
            return error_set(error, "a cell of %g makes too many triangles; try --cell %.2g", cell, 2 * cell);
        plan = plan_within_budget(request, coarser, error);
    }
    return false;
}

static bool keep_solids(Mesher *mesher, Error *error)
{
    if (!shells_keep_solids(mesher->grid, &mesher->surface, &mesher->shells))
        return error_out_of_memory(error);
    if (mesher->shells.kept == 0)
        return error_set(error, "the cuts and planes leave nothing to mesh");
    mesher->placement =
        placement_choose(mesher->grid, &mesher->surface, mesher->options.fit_mm, mesher->options.upright);
    mesher->placement.scale = unit_factor(mesher->scene_unit, mesher->unit);
    if (mesher->options.error == 0) // Cuts and planes may have left much less than the scene.
        mesher->error = min_of(mesher->error, DEFAULT_ERROR * mesher->placement.diagonal * mesher->grid->cell);
    return true;
}

static bool simplify(Mesher *mesher, Progress progress, MeshReport *report, Error *error)
{
    if (mesher->use == GRID_KEPT)
        return true;
    bool given = mesher->options.error > 0;
    RemeshOptions options = {mesher->error / mesher->grid->cell, given ? MOST_SHARE : DEFAULT_SOLID_SHARE,
                             given ? MOST_SHARE : DEFAULT_CUT_SHARE, mesher->placement.float_step, progress};
    bool ok = remesh(mesher->grid->shape, &mesher->surface, options, &report->error, error);
    report->error *= mesher->grid->cell;
    ShellCounts left; // Cutting false bridges can split shells, and leave crumbs.
    if (!ok || !(shells_keep_solids(mesher->grid, &mesher->surface, &left) || error_out_of_memory(error)))
        return false;
    mesher->shells.kept = left.kept;
    mesher->shells.kept_cavities = left.kept_cavities;
    return left.kept > 0 || error_set(error, "the cuts and planes leave nothing to mesh");
}

static void finish(Mesher *mesher, Mesh *mesh)
{
    MeshReport *report = &mesh->report;
    report->unit = mesher->unit;
    if (mesher->options.nozzle > 0)
        report->thin_share = walls_thin_share(mesher->grid->shape, &mesher->surface,
                                              mesher->options.nozzle * unit_factor(UNIT_MILLIMETRE, mesher->unit) /
                                                  (report->scale * report->cell));
    report->thin_share = report->thin_share < LEAST_THIN_SHARE ? 0 : report->thin_share;
    mesh->triangles = mesher->surface.triangles;
    mesher->surface.triangles = NULL;
    report->triangles = mesher->surface.triangle_count;
    report->vertices = mesher->surface.vertex_count;
    report->shells = mesher->shells.kept;
    report->pieces = mesher->shells.kept - mesher->shells.kept_cavities;
    report->thickened = mesher->grid->thickened;
}

static const char *plural(uint32_t count, const char *one, const char *several)
{
    return count == 1 ? one : several;
}

static void warn_of_changes(const Mesher *mesher, const MeshReport *report, Warnings warnings)
{
    ShellCounts shells = mesher->shells;
    if (mesher->options.fit_mm == 0 && report->scale != 1)
        warnings_add(warnings, "%s", scene_conversion_phrase(mesher->scene_unit, mesher->unit).text);
    if (report->thickened > 0)
        warnings_add(warnings, "thickened %u %s to a radius of %.3g, the least that a cell of %.3g can hold",
                     report->thickened, plural(report->thickened, "segment or lone node", "segments or lone nodes"),
                     GRID_MIN_RADIUS * report->cell, report->cell);
    if (shells.filled_cavities > 0)
        warnings_add(warnings, "filled %u sealed %s", shells.filled_cavities,
                     plural(shells.filled_cavities, "cavity", "cavities"));
    if (shells.blobs > 0)
        warnings_add(warnings, "dropped %u loose %s of blend with no segment inside", shells.blobs,
                     plural(shells.blobs, "blob", "blobs"));
    if (shells.crumbs > 0)
        warnings_add(warnings, "dropped %u %s thinner than a cell that the cuts left", shells.crumbs,
                     plural(shells.crumbs, "crumb", "crumbs"));
    if (mesher->grid->thin_cuts > 0)
        warnings_add(warnings, "%u %s too thin for a cell of %.3g, and may be lost; try a smaller --cell",
                     mesher->grid->thin_cuts, plural(mesher->grid->thin_cuts, "cut is", "cuts are"), report->cell);
    double promised = mesher->error * (mesher->options.error > 0 ? 1 : PROMISED_ERROR / DEFAULT_ERROR);
    if (report->error > promised)
        warnings_add(warnings,
                     "in places the mesh is %.2g from the surface, and not within %.2g, as a cell of %.3g "
                     "misses the finest gaps",
                     report->error, promised, report->cell);
    if (mesher->placement.centered && mesher->options.fit_mm == 0 && !mesher->options.upright)
        warnings_add(warnings,
                     "centred the mesh, as floats are too coarse where the scene is; add (%.17g, %.17g, %.17g) to put "
                     "it back",
                     report->origin.x * report->scale, report->origin.y * report->scale,
                     report->origin.z * report->scale);
}

static void warn_of_printing(const MeshReport *report, double nozzle, Warnings warnings)
{
    if (nozzle > 0 && report->pieces > 1)
        warnings_add(warnings, "the mesh is %u separate shells, which will print as loose pieces", report->pieces);
    if (report->thin_share > 0)
        warnings_add(warnings, "%.*f%% of the surface is on walls or branches thinner than a nozzle of %g",
                     report->thin_share < 0.1, 100 * report->thin_share, nozzle);
}

// With no fit, it is the scene's unit that says how long a millimetre is.
static MeshOptions in_scene_units(MeshOptions options, Unit unit)
{
    if (options.fit_mm > 0 || unit == UNIT_UNKNOWN)
        return options;
    options.error *= options.error_is_mm ? unit_factor(UNIT_MILLIMETRE, unit) : 1;
    options.min_radius *= options.min_radius_is_mm ? unit_factor(UNIT_MILLIMETRE, unit) : 1;
    options.error_is_mm = options.min_radius_is_mm = false;
    return options;
}

Mesh *mesh_create(const Scene *scene, MeshOptions options, Progress progress, Warnings warnings, Error *error)
{
    Unit unit = scene->settings.unit;
    options = in_scene_units(options, unit);
    bool in_millimetres = options.fit_mm > 0 || (options.in_millimetres && unit != UNIT_UNKNOWN);
    Mesher mesher = {.options = options, .scene_unit = unit, .unit = in_millimetres ? UNIT_MILLIMETRE : unit};
    if (!prepare_input(scene, options, &mesher.input, error) || !choose_error(&mesher, error))
        return NULL;
    double found = mesher.use == GRID_REMESHED ? 0.15 : options.colors ? 0.7 : 0.95;
    ProgressStage marching = {progress, 0, found};
    ProgressStage simplifying = {progress, found, mesher.use == GRID_REMESHED ? 0.93 : found};
    ProgressStage painting = {progress, simplifying.end, 0.95};
    Mesh *mesh = allocate_zeroed(1, sizeof *mesh);
    bool ok =
        (mesh || error_out_of_memory(error)) && find_surface(&mesher, progress_of_stage(&marching), error) &&
        keep_solids(&mesher, error) && simplify(&mesher, progress_of_stage(&simplifying), &mesh->report, error) &&
        paint_mesh(mesher.grid->shape, &mesher.surface, options.colors, progress_of_stage(&painting), mesh, error) &&
        placement_apply(mesher.grid, &mesher.surface, mesher.placement, mesh, error) &&
        progress_check(progress, 1, error);
    if (ok) {
        finish(&mesher, mesh);
        warn_of_changes(&mesher, &mesh->report, warnings);
        warn_of_printing(&mesh->report, options.nozzle, warnings);
    } else {
        mesh_destroy(mesh);
    }
    grid_mesh_release(&mesher.surface);
    grid_destroy(mesher.grid);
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
