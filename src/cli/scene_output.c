#include "cli/scene_output.h"

#include "cli/console.h"
#include "cli/output_path.h"

#include <string.h>

// A pipe does not name its source. Assume it is this file if the sizes match and both would lose the same thing.
static bool was_piped_in(const char *path, LoadedScene input)
{
    if (input.source.kind != PATH_OTHER || platform_status(path).size != input.source.size)
        return false;
    LoadedScene existing = scene_load(path, (Warnings){0}, NULL);
    scene_destroy(existing.scene);
    return existing.left_behind && strcmp(existing.left_behind, input.left_behind) == 0;
}

bool scene_output_save(LoadedScene loaded, const Arguments *arguments, const char *output, Error *error)
{
    bool is_input = output_path_is_input(output, arguments);
    if (is_input && arguments->file_count > 1)
        return error_set(error, "%s: this is one of the input files; name another for the output", output);
    if (loaded.left_behind && (is_input || was_piped_in(output, loaded)))
        return error_set(error, "%s: writing over the input would destroy its %s; name another file", output,
                         loaded.left_behind);
    return scene_save(loaded.scene, output, console_warnings(), error);
}
