// segmarch convert: a scene from one format to another.
#include "cli/scene_input.h"
#include "cli/scene_output.h"

// `convert *.swc` with no OUT would otherwise take the last of the files for it.
static bool looks_like_another_input(const Arguments *arguments, const char *output)
{
    bool alike = arguments->file_count > 1 && platform_status(output).kind == PATH_FILE;
    for (size_t i = 0; i < arguments->file_count; i++)
        alike = alike && scene_format_of_path(arguments->files[i]) == scene_format_of_path(output) &&
                !platform_same_file(arguments->files[i], output);
    return alike;
}

static ExitStatus run(const Arguments *arguments, Error *error)
{
    const char *output = arguments->operands[1];
    if (!scene_check_output_name(output, error))
        return STATUS_ERROR;
    if (looks_like_another_input(arguments, output)) {
        error_write(error, "%s exists, and looks like one more input; to write over it, remove it first", output);
        return STATUS_ERROR;
    }
    LoadedScene loaded = scene_input_load_for(arguments, INPUT_TO_SAVE, error);
    bool ok = loaded.scene && scene_output_save(loaded, arguments, output, error);
    scene_destroy(loaded.scene);
    return ok ? STATUS_OK : STATUS_ERROR;
}

const Command convert_command = {
    .name = "convert",
    .operands = {"IN...", "OUT"},
    .summary = "Convert a scene from one format to another",
    .details = "Several files become one scene, with a group for each. The extension of OUT chooses the format. Only "
               ".seg holds everything; a warning names whatever another "
               "format leaves out. OUT is written whole or not at all.",
    .example = "segmarch convert neuron.swc neuron.seg",
    .reads_scene = true,
    .run = run,
};
