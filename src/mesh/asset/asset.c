#include "mesh/asset/asset.h"

#include "base/allocate.h"
#include "mesh/asset/copied_shells.h"
#include "scene/scale.h"

#include <float.h>

typedef struct {
    const Scene *scene;
    AssetOptions options;
    Warnings warnings;
    Error *error;
    Asset *asset;
    Box copied_bounds;
    Shape *shape;
    Armature armature; // with no joints, unless there is to be a skin
    MeshedShape meshed;
} Maker;

const char *asset_clipped_group(const Scene *scene)
{
    for (uint32_t place = 0; place < scene->settings.group_count; place++) {
        uint32_t slot = scene->settings.group_order[place];
        if (scene->groups[slot].is_clipped && !scene->groups[slot].hidden)
            return scene_group_name(scene, slot);
    }
    return NULL;
}

static bool check_clipping(const Maker *maker)
{
    const char *group = maker->options.unclipped ? NULL : asset_clipped_group(maker->scene);
    return !group || error_set(maker->error,
                               "the clipping mesh of \"%s\" is not applied, so the mesh would be more than the part; "
                               "--unclipped meshes its whole beams",
                               group);
}

static bool plan_skin(Maker *maker)
{
    if (!maker->options.for_games || !(maker->options.rig || scene_is_animated(maker->scene)))
        return true;
    maker->shape = shape_create(maker->scene, (ShapeOptions){0}, maker->error);
    return maker->shape &&
           (armature_build(&maker->armature, maker->scene, maker->shape, maker->warnings) ||
            error_out_of_memory(maker->error)) &&
           skin_check_clips(&maker->armature, maker->scene, maker->error);
}

static bool make_mesh(Maker *maker, Progress progress)
{
    Asset *asset = maker->asset;
    MeshOptions options = maker->options.mesh;
    asset->mesh = mesh_create(maker->scene, options, progress, maker->warnings, maker->error);
    if (!asset->mesh)
        return false;
    maker->meshed = (MeshedShape){asset->mesh, NULL, asset->mesh->report.vertices, asset->mesh->report.triangles};
    if (!copied_shells_add(asset->mesh, options.colors, maker->scene))
        return error_out_of_memory(maker->error);
    asset->copied_triangles = asset->mesh->report.triangles - maker->meshed.own_triangles;
    return true;
}

// The shape that was meshed, with what was thickened.
static bool find_shape(Maker *maker)
{
    const MeshReport *report = &maker->asset->mesh->report;
    double min_radius = maker->options.mesh.min_radius;
    if (maker->options.mesh.min_radius_is_mm)
        min_radius *= unit_factor(UNIT_MILLIMETRE, report->unit) / report->scale;
    if (!maker->shape || min_radius > 0) {
        shape_destroy(maker->shape);
        maker->shape = shape_create(maker->scene, (ShapeOptions){.min_radius = min_radius}, maker->error);
    }
    maker->meshed.shape = maker->shape;
    return maker->shape != NULL;
}

static void turn_z_to_y(float v[3])
{
    float up = v[2];
    v[2] = 0 - v[1];
    v[1] = up;
}

static bool convert_for_games(const Maker *maker)
{
    Asset *asset = maker->asset;
    MeshReport *report = &asset->mesh->report;
    bool z_is_up = maker->options.mesh.upright || maker->scene->settings.z_up;
    double factor = unit_factor(report->unit, UNIT_METRE), longest = factor * vec3_largest(report->size);
    if (longest < sqrtf(FLT_MIN) || longest > sqrtf(FLT_MAX))
        return error_set(maker->error, "the mesh would be %.3g across, which engines' floats cannot square; use --fit",
                         longest);
    if (factor != 1 && maker->options.mesh.fit_mm == 0)
        warnings_add(maker->warnings, "%s", scene_conversion_phrase(report->unit, UNIT_METRE).text);
    for (uint32_t vertex = 0; vertex < report->vertices; vertex++) {
        for (int axis = 0; axis < 3; axis++)
            asset->mesh->positions[vertex][axis] = (float)(factor * asset->mesh->positions[vertex][axis]);
        if (z_is_up)
            turn_z_to_y(asset->mesh->positions[vertex]);
    }
    for (size_t i = 0; z_is_up && i < asset->shading.count; i++)
        turn_z_to_y(asset->shading.vertices[i].normal);
    report->size = vec3_scale(z_is_up ? (Vec3){report->size.x, report->size.z, report->size.y} : report->size, factor);
    report->volume *= factor * factor * factor;
    report->scale *= factor;
    report->unit = report->unit == UNIT_UNKNOWN ? UNIT_UNKNOWN : UNIT_METRE;
    asset->space = (SkinSpace){report->origin, report->scale,
                               quat_by_degrees((Vec3){1, 0, 0}, maker->scene->settings.z_up ? -90 : 0)};
    return true;
}

static bool prepare_for_games(Maker *maker, Progress progress)
{
    Asset *asset = maker->asset;
    if (!materials_find(&asset->materials, maker->scene, maker->meshed, &asset->shading))
        return error_out_of_memory(maker->error);
    if (!maker->armature.joints)
        return convert_for_games(maker);
    ProgressStage weighing = {progress, 0, 0.8}, sampling = {progress, weighing.end, 1};
    asset->skin.weights = allocate_zeroed(asset->mesh->report.vertices, sizeof *asset->skin.weights);
    return (asset->skin.weights || error_out_of_memory(maker->error)) &&
           weights_find(&maker->armature, maker->meshed, asset->skin.weights, progress_of_stage(&weighing),
                        maker->error) &&
           convert_for_games(maker) &&
           skin_sample(&asset->skin, &maker->armature, maker->scene, asset->space, progress_of_stage(&sampling),
                       maker->error);
}

Asset *asset_create(const Scene *scene, AssetOptions options, Progress progress, Warnings warnings, Error *error)
{
    Maker maker = {scene, options, warnings, error, .asset = allocate_zeroed(1, sizeof *maker.asset)};
    ProgressStage meshing = {progress, 0, options.for_games ? 0.8 : options.shading ? 0.9 : 1};
    ProgressStage shading = {progress, meshing.end, meshing.end + 0.1}, rigging = {progress, shading.end, 1};
    bool ok = (maker.asset || error_out_of_memory(error)) && check_clipping(&maker) &&
              copied_shells_bounds(scene, &maker.copied_bounds, error) && plan_skin(&maker) &&
              make_mesh(&maker, progress_of_stage(&meshing));
    if (ok && options.shading)
        ok = find_shape(&maker) &&
             shading_find(&maker.asset->shading, maker.meshed, options.shading, progress_of_stage(&shading), error);
    ok = ok && (!options.for_games || prepare_for_games(&maker, progress_of_stage(&rigging))) &&
         progress_check(progress, 1, error);
    armature_release(&maker.armature);
    shape_destroy(maker.shape);
    if (!ok)
        asset_destroy(maker.asset);
    return ok ? maker.asset : NULL;
}

void asset_destroy(Asset *asset)
{
    if (!asset)
        return;
    mesh_destroy(asset->mesh);
    shading_release(&asset->shading);
    materials_release(&asset->materials);
    skin_release(&asset->skin);
    free(asset);
}
