#include "scene/poses/posed_scene.h"

bool posed_scene_start(PosedScene *posed, const Scene *scene, Error *error)
{
    Scene model = *scene;
    model.animation = NULL;
    *posed = (PosedScene){.scene = scene_copy(&model)};
    return (posed->scene && rig_build(&posed->rig, scene)) || error_out_of_memory(error);
}

void posed_scene_release(PosedScene *posed)
{
    scene_destroy(posed->scene);
    rig_release(&posed->rig);
    *posed = (PosedScene){0};
}

void rig_place_nodes(const Rig *rig, Scene *scene)
{
    const Vec3 limit = {SCENE_MAX_VALUE, SCENE_MAX_VALUE, SCENE_MAX_VALUE};
    for (uint32_t node = 0; node < rig->node_slots; node++) {
        Vec3 position = vec3_min(vec3_max(rig->frames[node].position, vec3_scale(limit, -1)), limit);
        if (scene->nodes[node].alive && !vec3_equal(position, scene->nodes[node].data.position))
            scene_move_node(scene, node, position);
    }
}

void posed_scene_show(PosedScene *posed, const Animation *animation, Stance stance)
{
    rig_evaluate(&posed->rig, animation, stance);
    rig_place_nodes(&posed->rig, posed->scene);
}

bool scene_apply_stance(Scene *scene, Stance stance, Error *error)
{
    Rig rig = {0};
    bool ok = stance.kind == STANCE_REST || rig_build(&rig, scene);
    if (ok) {
        rig_evaluate(&rig, scene->animation, stance);
        rig_place_nodes(&rig, scene);
        animation_destroy(scene->animation);
        scene->animation = NULL;
    }
    rig_release(&rig);
    return ok || error_out_of_memory(error);
}
