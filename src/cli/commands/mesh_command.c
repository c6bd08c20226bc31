// segmarch mesh: the surface as triangles.
#include "cli/console.h"
#include "cli/output_path.h"
#include "cli/scene_input.h"
#include "cli/usage/arguments.h"
#include "io/mesh/mesh_file.h"
#include "scene/measure.h"

#include <stdio.h>
#include <string.h>

enum { OUTPUT, CELL, ERROR_BOUND, MIN_RADIUS, FIT, UPRIGHT, NOZZLE, TRIANGLES, RIG, UNCLIPPED };

// A length in the scene's units, or with "mm" after it in those of the print.
static bool read_length(const Arguments *arguments, int flag, double *length, bool *is_mm, Error *error)
{
    if (!arguments->values[flag].given)
        return true;
    const char *text = arguments->values[flag].text, *name = flag == MIN_RADIUS ? "min-radius" : "error";
    size_t size = strlen(text);
    *is_mm = size > 2 && strcmp(text + size - 2, "mm") == 0;
    if (!arguments_read_number(text, *is_mm ? size - 2 : size, length) || *length < 0 || *length > SCENE_MAX_VALUE)
        return error_set(error, "--%s must be a number from 0 to %g, with or without mm after it, got \"%s\"", name,
                         SCENE_MAX_VALUE, text);
    return true;
}

static bool read_options(const Arguments *arguments, MeshOptions *options, Error *error)
{
    const FlagValue *values = arguments->values;
    *options = (MeshOptions){.cell = values[CELL].number,
                             .fit_mm = values[FIT].number,
                             .nozzle = values[NOZZLE].number,
                             .upright = values[UPRIGHT].given};
    bool ok = read_length(arguments, MIN_RADIUS, &options->min_radius, &options->min_radius_is_mm, error) &&
              read_length(arguments, ERROR_BOUND, &options->error, &options->error_is_mm, error);
    options->unsimplified = values[ERROR_BOUND].given && options->error == 0;
    return ok;
}

static bool check_millimetres(const Scene *scene, MeshOptions options, const FlagValue *values, Error *error)
{
    if (options.fit_mm > 0 || scene->settings.unit != UNIT_UNKNOWN ||
        !(options.min_radius_is_mm || options.error_is_mm))
        return true;
    return error_set(error, "--%s %s needs --fit or --unit, to say how large a millimetre is",
                     options.min_radius_is_mm ? "min-radius" : "error",
                     values[options.min_radius_is_mm ? MIN_RADIUS : ERROR_BOUND].text);
}

// `mesh -o *.obj` would put the mesh of the second skeleton over the first.
static bool check_not_a_sibling(const Arguments *arguments, Error *error)
{
    const FlagValue *output = &arguments->values[OUTPUT];
    SceneFormat format = scene_format_of_path(output->text);
    if (output->follows_a_file || format == FORMAT_UNKNOWN || format != scene_format_of_path(arguments->files[0]) ||
        platform_status(output->text).kind != PATH_FILE)
        return true;
    LoadedScene existing = scene_load(output->text, (Warnings){0}, NULL);
    bool is_earlier_mesh = !existing.scene || (existing.left_behind && strcmp(existing.left_behind, "faces") == 0);
    scene_destroy(existing.scene);
    return is_earlier_mesh ||
           error_set(error, "%s exists, and looks like one more input; to write over it, put -o after the inputs",
                     output->text);
}

static bool check_rig(MeshExport request, Error *error)
{
    return !request.options.rig || mesh_options_for_path(request.path, request.options).for_games ||
           error_set(error, "--rig needs a .glb file, as %s cannot hold a skin", request.path);
}

static void note_radii(const Scene *scene, MeshOptions options)
{
    if (scene->node_count > 0 && !scene_has_radii(scene))
        console_note("no radii: using %.3g; set it with --radius", scene_default_radius(scene));
    if (options.fit_mm > 0 && options.min_radius > 0 && !options.min_radius_is_mm)
        console_note("--min-radius %g is in the scene's units; for millimetres, write %gmm", options.min_radius,
                     options.min_radius);
}

// A scaled mesh also gives it in the scene's units, which the flags take.
static void print_length(const char *label, int digits, double length, const MeshReport *report, Unit scene_unit,
                         bool fitted)
{
    printf("%-10s ", label);
    if (fitted)
        printf("%.*g (%.3g %s)\n", digits, length, length * report->scale, unit_name(report->unit));
    else if (report->unit != scene_unit)
        printf("%.*g %s (%.*g %s)\n", digits, length * report->scale, unit_name(report->unit), digits, length,
               unit_name(scene_unit));
    else
        printf("%.*g%s%s\n", digits, length, scene_unit ? " " : "", unit_name(scene_unit));
}

static void print_report(const MeshReport *report, Unit scene_unit, bool fitted)
{
    const char *unit = unit_name(report->unit);
    printf("triangles  %u\n", report->triangles);
    printf("shells     %u\n", report->shells);
    printf("volume     %.6g%s%s\n", report->volume, unit[0] ? " cubic " : "", unit);
    printf("size       %.6g x %.6g x %.6g%s%s\n", report->size.x, report->size.y, report->size.z, unit[0] ? " " : "",
           unit);
    print_length("cell", 6, report->cell, report, scene_unit, fitted);
    if (fitted || report->unit != scene_unit)
        printf("scale      %.6g %s to one scene unit\n", report->scale, unit);
    if (report->error > 0)
        print_length("error", 3, report->error, report, scene_unit, fitted);
}

static ExitStatus run(const Arguments *arguments, Error *error)
{
    const FlagValue *values = arguments->values;
    MeshExport request = {values[OUTPUT].text,
                          {.most_triangles = (uint32_t)values[TRIANGLES].number,
                           .rig = values[RIG].given,
                           .unclipped = values[UNCLIPPED].given},
                          .warnings = console_warnings()};
    if (!read_options(arguments, &request.options.mesh, error) || !mesh_path_check(request.path, error) ||
        !check_rig(request, error) || !output_path_check(request.path, arguments, error) ||
        !check_not_a_sibling(arguments, error))
        return STATUS_ERROR;
    Scene *scene = scene_input_load_for(arguments, INPUT_TO_MESH, error).scene;
    if (!scene || !check_millimetres(scene, request.options.mesh, values, error)) {
        scene_destroy(scene);
        return STATUS_ERROR;
    }
    Unit unit = scene->settings.unit;
    note_radii(scene, request.options.mesh);

    ProgressBar bar;
    request.progress = progress_bar_start(&bar, "Meshing");
    MeshReport report;
    bool ok = mesh_export(scene, request, &report, error);
    progress_bar_finish(&bar);
    scene_destroy(scene);
    if (ok)
        print_report(&report, unit, values[FIT].given);
    return ok ? STATUS_OK : STATUS_ERROR;
}

_Static_assert(MESH_MAX_TRIANGLES == 30000000, "the details below state these");

const Command mesh_command = {
    .name = "mesh",
    .operands = {"FILE..."},
    .summary = "Write the surface as a watertight mesh",
    .details = "OUT's extension picks the format, with colours if it can hold them. The mesh is closed, manifold "
               "and faces outward, and sealed cavities are filled unless a cut made them. It ends by reporting "
               "triangles, shells, volume, size and the error that it measured.\n"
               "The mesh is simplified to within 0.03% of the scene's diagonal and 4% of each radius, with sharp edges "
               "kept. With --error 0, or with --cell and no --error, its triangles are all about one cell across.\n"
               "Slicers take Z as up, so give --upright for printing. 3MF is always upright. If the scene has a unit, "
               "STL and 3MF are scaled to millimetres. A 3MF input's own triangles are copied as they are.\n"
               "GLB is for game engines: Y up, in metres if the scene has a unit, with normals and materials. If the "
               "scene has poses it also has a skin, of up to 4,096 joints, and an animation for each clip.\n"
               "Walls and gaps are kept down to a thousandth of the diagonal, and branches keep their radii. The "
               "volume is checked against the solid's: if it is more than 1% off, or the mesh would have more than "
               "30,000,000 triangles, nothing is written. A coarse --cell or --error only warns of its volume.",
    .example = "segmarch mesh neuron.swc -o neuron.stl --fit 150 --min-radius 0.6mm",
    .reads_scene = true,
    .flags =
        {
            [OUTPUT] = {"output", FLAG_TEXT, "OUT", "The mesh to write", .file_types = mesh_file_type, .letter = 'o',
                        .required = true},
            [CELL] = {"cell", FLAG_POSITIVE, "SIZE",
                      .help = "About how long the edges are before simplifying, in the scene's units"},
            [ERROR_BOUND] = {"error", FLAG_TEXT, "E",
                             .help = "Simplify to within this of the surface, in the scene's units or printed, "
                                     "such as 0.05mm; 0 does not simplify"},
            [UPRIGHT] = {"upright", FLAG_SWITCH, .help = "Turn the scene's up axis to +Z, and stand the mesh on z = 0"},
            [NOZZLE] = {"nozzle", FLAG_POSITIVE, "MM",
                        .help = "Warn of walls thinner than this, and of separate shells"},
            [MIN_RADIUS] = {"min-radius", FLAG_TEXT, "R",
                            .help =
                                "Thicken every node to at least this, in the scene's units or printed, such as 0.6mm"},
            [FIT] = {"fit", FLAG_POSITIVE, "MM",
                     .help = "Centre the mesh and scale its longest side to this many millimetres"},
            [TRIANGLES] = {"triangles", FLAG_COUNT, "N", "At most this many, keeping the borders between colours",
                           .limit = MESH_MAX_TRIANGLES},
            [RIG] = {"rig", FLAG_SWITCH, .help = "Give a GLB joints and a skin, even if the scene has no poses"},
            [UNCLIPPED] = {"unclipped", FLAG_SWITCH,
                           .help = "Mesh a 3MF lattice although its clipping mesh is not applied"},
        },
    .run = run,
};
