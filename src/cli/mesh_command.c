// segmarch mesh: the surface as triangles.
#include "arguments.h"
#include "console.h"
#include "measure.h"
#include "mesh_file.h"
#include "output_path.h"
#include "scene_input.h"

#include <stdio.h>
#include <string.h>

enum { OUTPUT, CELL, MIN_RADIUS, FIT };

static bool read_min_radius(const char *text, MeshOptions *options, Error *error)
{
    size_t size = strlen(text);
    options->min_radius_is_mm = size > 2 && strcmp(text + size - 2, "mm") == 0;
    if (!arguments_read_number(text, options->min_radius_is_mm ? size - 2 : size, &options->min_radius) ||
        options->min_radius < 0 || options->min_radius > SCENE_MAX_VALUE)
        return error_set(error, "--min-radius must be a number from 0 to %g, with or without mm after it, got \"%s\"",
                         SCENE_MAX_VALUE, text);
    return !options->min_radius_is_mm || options->fit_mm > 0 ||
           error_set(error, "--min-radius %s needs --fit, which says how large a millimetre is", text);
}

static void note_radii(const Scene *scene, MeshOptions options)
{
    if (scene->node_count > 0 && !scene_has_radii(scene))
        console_note("no radii: using %.3g; set it with --radius", scene_stand_in_radius(scene));
    if (options.fit_mm > 0 && options.min_radius > 0 && !options.min_radius_is_mm)
        console_note("--min-radius %g is in the scene's units; for millimetres, write %gmm", options.min_radius,
                     options.min_radius);
}

static void print_report(const MeshReport *report, bool fitted)
{
    printf("triangles  %u\n", report->triangles);
    printf("shells     %u\n", report->shells);
    printf("volume     %.6g%s\n", report->volume, fitted ? " cubic mm" : "");
    printf("size       %.6g x %.6g x %.6g%s\n", report->size.x, report->size.y, report->size.z, fitted ? " mm" : "");
    printf("cell       %.6g", report->cell);
    if (fitted)
        printf(" (%.3g mm)\nscale      %.6g mm to one scene unit", report->cell * report->scale, report->scale);
    printf("\n");
}

static ExitStatus run(const Arguments *arguments, Error *error)
{
    const FlagValue *values = arguments->values;
    MeshExport request = {.path = values[OUTPUT].text,
                          .options = {.cell = values[CELL].number, .fit_mm = values[FIT].number},
                          .warnings = console_warnings()};
    if ((values[MIN_RADIUS].given && !read_min_radius(values[MIN_RADIUS].text, &request.options, error)) ||
        !mesh_path_check(request.path, error) || !output_path_check(request.path, arguments, error))
        return STATUS_ERROR;
    Scene *scene = scene_input_load(arguments, error).scene;
    if (!scene)
        return STATUS_ERROR;
    note_radii(scene, request.options);

    ProgressBar bar;
    request.progress = progress_bar_start(&bar, "Meshing");
    MeshReport report;
    bool ok = mesh_export(scene, request, &report, error);
    progress_bar_finish(&bar);
    scene_destroy(scene);
    if (ok)
        print_report(&report, values[FIT].given);
    return ok ? STATUS_OK : STATUS_ERROR;
}

_Static_assert(MESH_TRIANGLE_BUDGET == 2000000 && MESH_MAX_TRIANGLES == 30000000, "the details below state these");

const Command mesh_command = {
    .name = "mesh",
    .operands = {"FILE..."},
    .summary = "Write the surface as a watertight mesh",
    .details = "OUT's extension picks binary STL, binary PLY with colours, or OBJ. The mesh is closed, manifold and "
               "faces outward, and sealed cavities are filled. It ends by reporting triangles, shells, volume and "
               "size.\n"
               "Without --cell, the grid resolves the radii as far as 2,000,000 triangles allow. A radius under 0.9 "
               "cells is thickened to that, with a warning, so that no branch vanishes. A cell that would make more "
               "than 30,000,000 triangles is refused.",
    .example = "segmarch mesh neuron.swc -o neuron.stl --fit 150 --min-radius 0.6mm",
    .reads_scene = true,
    .flags =
        {
            [OUTPUT] = {"output", FLAG_TEXT, "OUT", "The .stl, .ply or .obj file to write", .letter = 'o',
                        .required = true},
            [CELL] = {"cell", FLAG_POSITIVE, "SIZE", .help = "The grid's spacing, in the scene's units"},
            [MIN_RADIUS] = {"min-radius", FLAG_TEXT, "R",
                            .help = "Thicken every node to at least this, in the scene's units; with --fit, it may "
                                    "be a printed size such as 0.6mm"},
            [FIT] = {"fit", FLAG_POSITIVE, "MM",
                     .help = "Centre the mesh and scale its longest side to this many millimetres"},
        },
    .run = run,
};
