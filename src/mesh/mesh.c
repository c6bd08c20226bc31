// The steps, in order:
//   plan.c, work_shape.c  choose the accuracy, and scale the scene to the octree's cells
//   surface.c             makes the triangles:
//     brep/                 straight from the creases, for a plain union of capsules; for anything else:
//     octree/               divides space until the surface is simple in each cell, and leaves out plain tubes
//     contour/              finds the surface in each cell, with its creases, and sweeps the tubes
//     remesh/               turns that into few triangles that are within the tolerance
//   (here)                checks their volume against the field's, and tries again with more care if it is off
//   shells.c              drops the shells that do not belong to the skeleton
//   placement.c           rounds to floats
//   walls.c               looks for walls that are too thin to print
#include "mesh/mesh.h"

#include "base/allocate.h"
#include "field/volume/solid_size.h"
#include "mesh/placement.h"
#include "mesh/plan.h"
#include "mesh/shells.h"
#include "mesh/walls.h"
#include "scene/scale.h"

#define VOLUME_TOLERANCE 0.01
#define ROUGH_VOLUME_TOLERANCE 0.05 // where the field's own volume is not precise
#define PROMISED_ERROR 1e-3         // of the diagonal; by default, more than this gives a warning
#define LEAST_THIN_SHARE 1e-3       // of the area, to be worth a warning
#define TIGHTENING 3                // for each attempt whose volume is off
enum { ATTEMPTS = 3 };

typedef struct {
    MeshOptions options;
    Unit scene_unit, unit; // the second is the mesh's
    MeshPlan plan;
    SolidSize size; // in work units
    double tightening;

    // The latest attempt.
    WorkShape work;
    Accuracy accuracy;
    MadeSurface surface;
    double volume_error; // relative, before any shell is dropped
    ShellCounts shells;
} Mesher;

typedef enum { ATTEMPT_DONE, ATTEMPT_FAILED, ATTEMPT_WRONG_VOLUME, ATTEMPT_TANGLED } AttemptOutcome;

static bool prepare(Mesher *mesher, const Scene *scene, Progress progress, Error *error)
{
    MeshPlan *plan = &mesher->plan;
    return plan_make(plan, scene, &mesher->options, error) &&
           work_shape_build(&mesher->work, &plan->input, plan_frame(plan, 0), error) &&
           ((plan->is_simplified && mesher->options.cell == 0) ||
            solid_size_guess(mesher->work.shape, progress, &mesher->size, error)) &&
           plan_settle_cell(plan, &mesher->options, mesher->size.area * plan->frame.unit * plan->frame.unit, error);
}

static Message place_name(const Mesher *mesher, Vec3 in_work)
{
    Vec3 p = vec3_step(mesher->work.origin, in_work, mesher->work.unit);
    int digits = (int)clamp(4 + log10(1 + vec3_length(p) / mesher->plan.diagonal), 5, 17);
    return message_format("(%.*g, %.*g, %.*g)", digits, p.x, digits, p.y, digits, p.z);
}

static void refuse_too_large(const Mesher *mesher, Error *error)
{
    const MeshPlan *plan = &mesher->plan;
    error_write(
        error,
        "the mesh would have more than 30,000,000 triangles, with its finest detail near %s; mesh a part of the "
        "scene, or try --error %.2g, or --min-radius %.2g to merge its branches",
        place_name(mesher, mesher->surface.trouble).text, 4 * plan->error,
        max_of(4 * max_of(plan->input.usual_radius, plan->input.min_radius), plan->diagonal / 200));
}

static bool has_true_volume(const Mesher *mesher)
{
    return fabs(mesher->volume_error) <= (mesher->size.is_precise ? VOLUME_TOLERANCE : ROUGH_VOLUME_TOLERANCE);
}

static AttemptOutcome place(Mesher *mesher, Mesh *mesh, Error *error)
{
    MadeSurface *surface = &mesher->surface;
    Placement placement = {&mesher->work, &mesher->options, unit_factor(mesher->scene_unit, mesher->unit),
                           mesher->accuracy.gap, mesher->plan.is_centered};
    uint32_t harmed;
    if (!(shells_keep_solids(&mesher->work, &mesher->accuracy, &surface->mesh, &mesher->shells) ||
          error_out_of_memory(error)) ||
        !(mesher->shells.kept > 0 || error_set(error, "the cuts and planes leave nothing to mesh")) ||
        !placement_apply(placement, &surface->mesh, mesh, error) ||
        !(placement_check(surface, placement.gap, mesh, &harmed) || error_out_of_memory(error)))
        return ATTEMPT_FAILED;
    if (harmed == NO_INDEX)
        return ATTEMPT_DONE;
    surface->trouble = surface->mesh.vertices[surface->mesh.triangles[harmed][0]];
    free(mesh->positions);
    mesh->positions = NULL;
    return ATTEMPT_TANGLED;
}

static AttemptOutcome attempt(Mesher *mesher, int number, Progress progress, Mesh *mesh, Error *error)
{
    mesher->accuracy = plan_accuracy(&mesher->plan, &mesher->options, mesher->tightening);
    ProgressStage making = {progress, 0, 0.9}, checking = {progress, 0.9, 1};
    SurfaceRequest request = {.shape = mesher->work.shape,
                              .accuracy = mesher->accuracy,
                              .reach = plan_reach(&mesher->plan),
                              .progress = progress_of_stage(&making),
                              .attempt = number,
                              .is_shaded_by_vertex = mesher->options.colors == MESH_COLORS_BY_VERTEX};
    surface_release(&mesher->surface);
    SurfaceOutcome outcome = surface_make(request, &mesher->surface, error);
    if (outcome == SURFACE_TOO_LARGE)
        refuse_too_large(mesher, error);
    if (outcome != SURFACE_MADE)
        return outcome == SURFACE_TORN ? ATTEMPT_TANGLED : ATTEMPT_FAILED;
    double volume = plain_mesh_volume(&mesher->surface.mesh);
    if (!solid_size_check(mesher->work.shape, volume, progress_of_stage(&checking), &mesher->size, error))
        return ATTEMPT_FAILED;
    mesher->volume_error = volume == mesher->size.volume ? 0 : volume / mesher->size.volume - 1;
    if (!has_true_volume(mesher) && !(mesher->plan.is_coarse && volume > 0))
        return ATTEMPT_WRONG_VOLUME;
    return place(mesher, mesh, error);
}

// Later attempts are rare, and share the last tenth of the progress.
static bool make_true_mesh(Mesher *mesher, Progress progress, Mesh *mesh, Error *error)
{
    AttemptOutcome outcome = ATTEMPT_FAILED;
    for (int number = 0; number < ATTEMPTS; number++) {
        ProgressStage stage = {progress, number == 0 ? 0 : 0.85 + 0.05 * number, 0.9 + 0.05 * number};
        if (number > 0) {
            mesher->tightening *= outcome == ATTEMPT_WRONG_VOLUME ? TIGHTENING : 1;
            work_shape_release(&mesher->work);
            if (!work_shape_build(&mesher->work, &mesher->plan.input, plan_frame(&mesher->plan, number), error))
                return false;
        }
        outcome = attempt(mesher, number, progress_of_stage(&stage), mesh, error);
        if (outcome == ATTEMPT_DONE || outcome == ATTEMPT_FAILED)
            return outcome == ATTEMPT_DONE;
    }
    double thinnest = mesher->accuracy.thinnest * mesher->tightening * mesher->work.unit;
    if (outcome == ATTEMPT_TANGLED)
        return error_set(error,
                         "surfaces near %s are too close for the mesh's floats to keep apart; overlap them, or part "
                         "them by %.2g",
                         place_name(mesher, mesher->surface.trouble).text, thinnest);
    return error_set(error,
                     "the mesh would have %.1f%% of the solid's volume, as a wall or a gap near %s is too thin for the "
                     "size of the part; make it at least %.2g, or mesh a smaller piece",
                     100 * (1 + mesher->volume_error), place_name(mesher, mesher->surface.trouble).text, thinnest);
}

static void finish(Mesher *mesher, Mesh *mesh)
{
    MeshReport *report = &mesh->report;
    PlainMesh *plain = &mesher->surface.mesh;
    report->unit = mesher->unit;
    report->cell = mesher->plan.cell;
    report->error =
        mesher->plan.is_simplified ? max_of(mesher->surface.error, mesher->accuracy.gap) * mesher->work.unit : 0;
    if (mesher->options.nozzle > 0)
        report->thin_share = walls_thin_share(mesher->work.shape, plain,
                                              mesher->options.nozzle * unit_factor(UNIT_MILLIMETRE, mesher->unit) /
                                                  (report->scale * mesher->work.unit));
    report->thin_share = report->thin_share < LEAST_THIN_SHARE ? 0 : report->thin_share;
    mesh->triangles = plain->triangles;
    plain->triangles = NULL;
    report->triangles = plain->triangle_count;
    report->vertices = plain->vertex_count;
    report->shells = mesher->shells.kept;
    report->pieces = mesher->shells.kept - mesher->shells.kept_cavities;
    report->thickened = mesher->work.thickened;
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
        warnings_add(warnings, "thickened %u %s with next to no radius to %.3g; --min-radius sets another",
                     report->thickened,
                     plural(report->thickened, "segment, face or lone node", "segments, faces or lone nodes"),
                     mesher->plan.frame.hairline_radius);
    if (shells.filled_cavities > 0)
        warnings_add(warnings, "filled %u sealed %s", shells.filled_cavities,
                     plural(shells.filled_cavities, "cavity", "cavities"));
    if (shells.blobs > 0)
        warnings_add(warnings, "dropped %u loose %s of blend with no segment inside", shells.blobs,
                     plural(shells.blobs, "blob", "blobs"));
    if (shells.crumbs > 0)
        warnings_add(warnings, "dropped %u tiny %s that the cuts left", shells.crumbs,
                     plural(shells.crumbs, "crumb", "crumbs"));
    if (mesher->plan.is_centered && mesher->options.fit_mm == 0 && !mesher->options.upright)
        warnings_add(warnings,
                     "centred the mesh, as floats are too coarse where the scene is; add (%.17g, %.17g, %.17g) to put "
                     "it back",
                     report->origin.x * report->scale, report->origin.y * report->scale,
                     report->origin.z * report->scale);
}

static void warn_of_losses(const Mesher *mesher, const MeshReport *report, Warnings warnings)
{
    double promised = mesher->options.error > 0 ? mesher->plan.error : PROMISED_ERROR * mesher->plan.diagonal;
    const MeshInput *input = &mesher->plan.input;
    if (input->is_thickened && report->pieces < mesher->shells.skeleton_pieces)
        warnings_add(warnings, "at a least radius of %.3g, the skeleton's %u pieces touch and make %u %s",
                     input->min_radius, mesher->shells.skeleton_pieces, report->pieces,
                     plural(report->pieces, "shell", "shells"));
    if (!has_true_volume(mesher))
        warnings_add(warnings, "this coarse mesh has %.1f%% %s volume than the solid", 100 * fabs(mesher->volume_error),
                     mesher->volume_error < 0 ? "less" : "more");
    if (report->error > promised)
        warnings_add(warnings, "near %s the mesh is %.2g from the surface, and not within %.2g",
                     place_name(mesher, mesher->surface.furthest).text, report->error, promised);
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
    Mesher mesher = {options, unit, in_millimetres ? UNIT_MILLIMETRE : unit, .tightening = 1};
    ProgressStage stages[] = {{progress, 0, 0.02}, {progress, 0.02, 1}};
    Mesh *mesh = allocate_zeroed(1, sizeof *mesh);
    bool ok = (mesh || error_out_of_memory(error)) && prepare(&mesher, scene, progress_of_stage(&stages[0]), error) &&
              make_true_mesh(&mesher, progress_of_stage(&stages[1]), mesh, error) && progress_check(progress, 1, error);
    if (ok) {
        finish(&mesher, mesh);
        warn_of_changes(&mesher, &mesh->report, warnings);
        warn_of_losses(&mesher, &mesh->report, warnings);
        warn_of_printing(&mesh->report, options.nozzle, warnings);
    } else {
        mesh_destroy(mesh);
    }
    surface_release(&mesher.surface);
    work_shape_release(&mesher.work);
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
