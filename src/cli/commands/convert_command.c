// segmarch convert: a scene from one format to another.
#include "cli/scene_input.h"
#include "cli/scene_output.h"

static ExitStatus run(const Arguments *arguments, Error *error)
{
    const char *output = arguments->operands[1];
    if (!scene_check_output_name(output, error))
        return STATUS_ERROR;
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
               "format leaves out. OUT is written whole or not at all.\n"
               "The -o may be left out, unless OUT exists and has the inputs' extension, as after a shell pattern such "
               "as *.swc.",
    .example = "segmarch convert neuron.swc -o neuron.seg",
    .reads_scene = true,
    .run = run,
};
