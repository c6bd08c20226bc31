#include "console.h"
#include "examples.h"
#include "platform.h"
#include "scene_input.h"
#include "viewer.h"

enum { SIZE, SHADERS };

static LoadedScene load(const Arguments *arguments, Error *error)
{
    LoadedScene loaded =
        arguments->operands[0] ? scene_input_load(arguments, error) : example_load(EXAMPLE_DEFAULT, error);
    if (loaded.scene && !arguments->operands[0])
        scene_input_override(arguments, loaded.scene);
    if (arguments->radius.given && loaded.format != FORMAT_SEG && !loaded.left_behind)
        loaded.left_behind = "its own radii";
    return loaded;
}

static ExitStatus run(const Arguments *arguments, Error *error)
{
    const char *path = arguments->operands[0], *shaders = arguments->values[SHADERS].text;
    if (shaders && platform_status(shaders).kind != PATH_FOLDER) {
        error_write(error, "--shaders: there is no folder named \"%s\"", shaders);
        return STATUS_ERROR;
    }
    bool from_file = path && strcmp(path, "-") != 0 && platform_status(path).kind == PATH_FILE;
    ViewerOptions options = {.loaded = load(arguments, error),
                             .path = from_file ? path : NULL,
                             .name = path ? "untitled.seg" : EXAMPLE_DEFAULT,
                             .width = arguments->values[SIZE].width,
                             .height = arguments->values[SIZE].height,
                             .shader_folder = shaders,
                             .warnings = console_warnings()};
    return options.loaded.scene && viewer_run(options, error) ? STATUS_OK : STATUS_ERROR;
}

const Command view_command = {
    .name = "view",
    .operands = {"[FILE]"},
    .summary = "Look at a scene and edit it, in a window",
    .details = "This is what runs when no command is named. With no FILE it opens an example. In the window, ? lists "
               "the controls.",
    .example = "segmarch neuron.swc",
    .reads_scene = true,
    .flags = {[SIZE] = {"size", FLAG_SIZE, "WxH", .help = "The window's size"},
              [SHADERS] = {"shaders", FLAG_TEXT, "DIR",
                           .help = "Use the shaders in this folder, and reload them on every save"}},
    .run = run};
