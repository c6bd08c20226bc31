#include "cli/output_path.h"

#include "base/os/platform.h"

#include <string.h>

bool output_path_is_input(const char *path, const Arguments *arguments)
{
    for (const char *const *input = arguments->files; input < arguments->files + arguments->file_count; input++)
        if (strcmp(*input, "-") == 0 ? platform_is_standard_input(path) : platform_same_file(path, *input))
            return true;
    return false;
}

bool output_path_check(const char *path, const Arguments *arguments, Error *error)
{
    // Opening a pipe only to close it would end its reader's input.
    if (platform_status(path).kind == PATH_OTHER)
        return true;
    if (output_path_is_input(path, arguments))
        return error_set(error, "%s: this is the input file; name another for the output", path);
    AtomicFile trial;
    if (!atomic_file_open(&trial, path, error))
        return false;
    atomic_file_abandon(&trial);
    return true;
}
