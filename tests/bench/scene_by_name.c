#include "scene_by_name.h"

#include "io/scene_file.h"
#include "render/selftest/generators.h"

#include <stdlib.h>
#include <string.h>

Scene *scene_by_name(const char *name, Error *error)
{
    int length = (int)strcspn(name, " ");
    if (!strstr(name, ".seg"))
        return generate_scene(name, error);
    Scene *scene =
        scene_load(message_format(SOURCE_FOLDER "/assets/%.*s", length, name).text, (Warnings){0}, error).scene;
    if (scene && name[length])
        scene->settings.blend = strtod(name + length, NULL);
    return scene;
}
