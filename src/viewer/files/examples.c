#include "viewer/files/examples.h"

LoadedScene example_load(const char *name, Error *error)
{
    const EmbeddedFile *file = embedded_find(example_files, name);
    if (file)
        return scene_parse(name, file->bytes, file->size, (Warnings){0}, error);
    error_write(error, "there is no example named %s", name);
    return (LoadedScene){0};
}
