#include "scene/references.h"

#include <string.h>

const char *reference_view_name(ReferenceView view)
{
    static const char *const names[] = {"front", "side", "top"};
    return names[view];
}

bool references_exist(const Scene *scene)
{
    for (int view = 0; view < REFERENCE_VIEW_COUNT; view++)
        if (scene->settings.references[view].path)
            return true;
    return false;
}

void references_remove_all(Scene *scene)
{
    memset(scene->settings.references, 0, sizeof scene->settings.references);
}

static bool import_text(Scene *scene, const Scene *from, uint32_t *handle)
{
    const char *text = scene_text(from, *handle);
    return !*handle || scene_store_text(scene, text, strlen(text), handle);
}

bool scene_import_reference(Scene *scene, const Scene *from, ReferenceView view)
{
    ReferencePicture picture = from->settings.references[view];
    bool ok = import_text(scene, from, &picture.path) && import_text(scene, from, &picture.keys);
    scene->settings.references[view] = ok ? picture : (ReferencePicture){0};
    return ok;
}
