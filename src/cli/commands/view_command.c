#include "base/os/platform.h"
#include "base/warning_list.h"
#include "cli/command.h"
#include "cli/commands/drawing.h"
#include "cli/console.h"
#include "cli/figure_flags.h"
#include "cli/scene_input.h"
#include "viewer/files/examples.h"
#include "viewer/viewer.h"

enum { SIZE, RENDERER, TUNED_FOR, SHADERS, COLOR_BY, SCALE_BAR, LINE_WIDTH };

static ExitStatus run(const Arguments *arguments, Error *error)
{
    const char *path = arguments->operands[0], *shaders = arguments->values[SHADERS].text;
    if (shaders && platform_status(shaders).kind != PATH_FOLDER) {
        error_write(error, "--shaders: there is no folder named \"%s\"", shaders);
        return STATUS_ERROR;
    }
    const FlagValue *values = arguments->values;
    FigureOptions figure;
    if (!figure_flags_read(values[COLOR_BY], values[SCALE_BAR], values[LINE_WIDTH], &figure, error))
        return STATUS_ERROR;
    if (!path && arguments->group_count > 0) {
        error_write(error, "--group needs a FILE to choose from");
        return STATUS_ERROR;
    }
    // Several files, or part of one, make a new scene, which is never saved over any of them.
    bool from_file = path && arguments->file_count == 1 && arguments->group_count == 0 && strcmp(path, "-") != 0 &&
                     platform_status(path).kind == PATH_FILE;
    WarningList warnings = {0};
    LoadedScene loaded = path ? scene_input_read(arguments, INPUT_TO_DRAW, warning_list_sink(&warnings), error)
                              : example_load(EXAMPLE_DEFAULT, error);
    scene_input_explain_unit(arguments, loaded.scene, warning_list_sink(&warnings));
    Message line;
    for (size_t at = 0; warning_list_next(&warnings, &at, &line);)
        console_note("%s", line.text);
    ViewerOptions options = {.loaded = loaded,
                             .load_warnings = &warnings,
                             .overrides = scene_input_overrides(arguments),
                             .path = from_file ? path : NULL,
                             .name = path ? "untitled.seg" : EXAMPLE_DEFAULT,
                             .sources = arguments->files,
                             .source_count =
                                 arguments->file_count > 1 || arguments->group_count > 0 ? arguments->file_count : 0,
                             .width = arguments->values[SIZE].width,
                             .height = arguments->values[SIZE].height,
                             .picture = {(RendererKind)values[RENDERER].choice, (TunedFor)values[TUNED_FOR].choice},
                             .shader_folder = shaders,
                             .figure = figure,
                             .warnings = console_warnings()};
    options.plays = arguments->clip.given && !arguments->time.given;
    bool ok = loaded.scene && scene_input_stance(arguments, loaded.scene, &options.stance, error);
    if (!ok)
        scene_destroy(loaded.scene);
    ok = ok && viewer_run(options, error);
    warning_list_release(&warnings);
    return ok ? STATUS_OK : STATUS_ERROR;
}

const Command view_command = {
    .name = "view",
    .operands = {"[FILE...]"},
    .summary = "Look at a scene and edit it, in a window",
    .details = "This is what runs when no command is named. With no FILE it opens an example, and several make one "
               "scene. In the window, ? lists "
               "the controls.",
    .example = "segmarch neuron.swc",
    .reads_scene = true,
    .plays_clips = true,
    .flags = {[SIZE] = {"size", FLAG_SIZE, "WxH", .help = "The window's size"},
              [RENDERER] = {"renderer", FLAG_CHOICE, "gpu|plain", "The tuned shader, or the textbook one",
                            .fallback = "gpu"},
              [TUNED_FOR] = TUNED_FOR_FLAG,
              [SHADERS] = {"shaders", FLAG_TEXT, "DIR",
                           .help = "Use the shaders in this folder, and reload them on every save"},
              [COLOR_BY] = COLOR_BY_FLAG,
              [SCALE_BAR] = SCALE_BAR_FLAG,
              [LINE_WIDTH] = LINE_WIDTH_FLAG},
    .run = run};
