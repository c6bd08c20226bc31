#include "io/scene_to_write.h"

#include "base/allocate.h"
#include "scene/graph/scene_extract.h"
#include "scene/references.h"
#include "scene/scale.h"
#include "scene/three_point_soma.h"

// The groups that a format leaves out, as losses.
static FormatLosses group_losses(const SceneFormatInfo *format, const SceneGroup *group)
{
    if (group->op != GROUP_ADD)
        return format->is_native ? 0U : group->op == GROUP_CUT ? LOSS_CUTS : LOSS_PAINT;
    return group->hidden && !format->can_hide ? LOSS_HIDDEN : 0U;
}

static bool has_faces_to_lose(const Scene *scene, const SceneFormatInfo *format)
{
    for (uint32_t f = 0; !format->is_native && f < scene->face_slots; f++)
        if (scene->faces[f].alive && !group_losses(format, &scene->groups[scene->faces[f].style.group]))
            return true;
    return false;
}

// A corner that nothing else uses goes too, or it would be written as a sphere.
static void remove_faces(Scene *scene)
{
    for (uint32_t f = 0; f < scene->face_slots; f++) {
        scene_set_face_alive(scene, f, false);
        for (const uint32_t *corner = scene->faces[f].nodes; corner < scene->faces[f].nodes + 3; corner++)
            if (node_is_lone(&scene->nodes[*corner]))
                scene_set_node_alive(scene, *corner, false);
    }
}

// A group of nothing but faces is not kept either.
static Scene *copy_held_groups(const Scene *scene, const SceneFormatInfo *format, Error *error)
{
    bool *keep = allocate_zeroed(scene->group_slots, sizeof *keep),
         *used = allocate_zeroed(scene->group_slots, sizeof *used);
    if (!keep || !used) {
        free(keep);
        free(used);
        error_write(error, "out of memory");
        return NULL;
    }
    for (uint32_t slot = 0; slot < scene->group_slots; slot++)
        keep[slot] = !group_losses(format, &scene->groups[slot]);
    format_mark_used_groups(scene, used);
    for (uint32_t f = 0; f < scene->face_slots; f++)
        keep[scene->faces[f].style.group] &= !scene->faces[f].alive || used[scene->faces[f].style.group];
    Scene *held = scene_extract(scene, keep, false, error);
    free(keep);
    free(used);
    return held;
}

bool scene_format_converts_unit(const Scene *scene, const SceneFormatInfo *format)
{
    return format->is_in_millimetres && unit_factor(scene->settings.unit, UNIT_MILLIMETRE) != 1;
}

bool scene_to_write(const Scene *scene, SceneFormat format, SceneToWrite *result, Error *error)
{
    const SceneFormatInfo *info = scene_format_info(format);
    *result = (SceneToWrite){0};
    for (uint32_t place = 0; place < scene->settings.group_count; place++)
        result->lost |= group_losses(info, &scene->groups[scene->settings.group_order[place]]);
    result->lost |= has_faces_to_lose(scene, info) ? LOSS_FACES : 0U;
    bool leaves_parts_out = result->lost != 0;
    if (!info->is_native)
        result->lost |= (scene->settings.has_sun ? LOSS_SUN : 0U) | (references_exist(scene) ? LOSS_REFERENCES : 0U);
    if (!leaves_parts_out && !scene_format_converts_unit(scene, info)) {
        result->scene = soma_unfolded(scene, &result->copy);
        return result->scene || error_out_of_memory(error);
    }
    result->scene = result->copy = copy_held_groups(scene, info, error);
    if (!result->copy || !(soma_unfold(result->copy) || error_out_of_memory(error)))
        return false;
    remove_faces(result->copy);
    if (result->copy->node_count == 0 && (result->lost & LOSS_HIDDEN))
        return error_set(error, "all that is solid is hidden, and %s cannot hide; name a group with --group",
                         info->type.title);
    if (result->copy->node_count == 0 && (result->lost & LOSS_FACES))
        return error_set(error,
                         "all that is solid is faces, which only .seg can hold; segmarch mesh writes their surface");
    if (result->copy->node_count == 0)
        return error_set(error, "the scene has only %s, which only .seg can hold",
                         !(result->lost & LOSS_PAINT) ? "cuts"
                         : result->lost & LOSS_CUTS   ? "cuts and paint"
                                                      : "paint");
    return !info->is_in_millimetres || scene_convert_unit(result->copy, UNIT_MILLIMETRE, error);
}
