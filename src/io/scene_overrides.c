#include "io/scene_overrides.h"

#include "scene/scale.h"

bool scene_override(LoadedScene *loaded, SceneOverrides overrides, Error *error)
{
    Scene *scene = loaded->scene;
    if (!scene || (overrides.scale > 0 && !scene_scale(scene, overrides.scale, error))) {
        scene_destroy(scene);
        loaded->scene = NULL;
        return false;
    }
    if (overrides.unit != UNIT_UNKNOWN)
        scene->settings.unit = overrides.unit;
    if (overrides.has_blend)
        scene_set_all_blends(scene, overrides.blend);
    if (overrides.has_radius)
        scene_set_all_radii(scene, overrides.radius);
    if (overrides.has_up)
        scene->settings.z_up = overrides.z_up;
    return true;
}
