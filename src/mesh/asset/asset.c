#include "mesh/asset/asset.h"

#include "base/allocate.h"
#include "mesh/asset/copied_shells.h"
#include "mesh/asset/look.h"
#include "mesh/asset/paint.h"
#include "mesh/retopo/borders.h"
#include "mesh/retopo/joints.h"
#include "mesh/retopo/reduce.h"
#include "mesh/retopo/seams.h"
#include "mesh/skin/morphs.h"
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

static bool has_corner_colors(const Maker *maker)
{
    return maker->options.mesh.colors == MESH_COLORS_BY_CORNER;
}

static bool make_mesh(Maker *maker, Progress progress)
{
    MeshOptions options = maker->options.mesh;
    options.beside = box_is_empty(maker->copied_bounds) ? options.beside : maker->copied_bounds;
    maker->asset->mesh = mesh_create(maker->scene, options, progress, maker->warnings, maker->error);
    return maker->asset->mesh != NULL;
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
    return maker->shape != NULL;
}

static bool add_copied_shells(Maker *maker)
{
    Asset *asset = maker->asset;
    Mesh *mesh = asset->mesh;
    MeshedShape own = maker->meshed = (MeshedShape){mesh, maker->shape, mesh->report.vertices, mesh->report.triangles};
    if (!copied_shells_add(mesh, maker->options.mesh.colors, maker->scene))
        return error_out_of_memory(maker->error);
    asset->copied_triangles = mesh->report.triangles - own.own_triangles;
    return !asset->skin.weights || weights_extend(&maker->armature, maker->meshed, &asset->skin.weights,
                                                  own.own_vertices, (Progress){0}, maker->error);
}

static bool reduce_to(Maker *maker, uint32_t most, Progress progress)
{
    Asset *asset = maker->asset;
    return asset->mesh->report.triangles <= most ||
           reduce_mesh((Reduction){asset->mesh, &maker->meshed, &asset->shading, asset->skin.weights, most}, progress,
                       maker->error);
}

// The caps come last, since they cross the mesh, and the budget makes room for them.
static bool part_seams(Maker *maker, uint32_t most, Progress progress)
{
    Asset *asset = maker->asset;
    const MeshReport *report = &asset->mesh->report;
    if (!asset->skin.weights || asset->copied_triangles > 0)
        return true;
    Parting parting = {asset->mesh,          maker->shape,     &asset->shading,
                       &asset->skin.weights, &maker->armature, maker->scene->animation,
                       maker->options.rig};
    for (;;) {
        uint32_t room = most - report->triangles, needed;
        if (!seams_part(parting, room, &needed))
            return error_out_of_memory(maker->error);
        if (needed <= room || needed >= most)
            break;
        if (!reduce_to(maker, most - needed, progress))
            return false;
    }
    maker->meshed.own_vertices = report->vertices;
    maker->meshed.own_triangles = report->triangles;
    return true;
}

static bool meet_budget(Maker *maker, Progress progress)
{
    const MeshReport *report = &maker->asset->mesh->report, full = *report;
    uint32_t most = maker->options.most_triangles ? maker->options.most_triangles : UINT32_MAX;
    ProgressStage reducing = {progress, 0, 0.95}, parting = {progress, reducing.end, 1};
    if (!reduce_to(maker, most, progress_of_stage(&reducing)) || !part_seams(maker, most, progress_of_stage(&parting)))
        return false;
    if (fabs(report->volume / full.volume - 1) > 0.01)
        warnings_add(maker->warnings, "in %u triangles, the mesh has %.1f%% %s volume than in all %u",
                     report->triangles, 100 * fabs(report->volume / full.volume - 1),
                     report->volume < full.volume ? "less" : "more", full.triangles);
    return true;
}

// The shading holds the colours by corner while the triangles change.
static bool shade_within_budget(Maker *maker, Progress progress)
{
    Mesh *mesh = maker->asset->mesh;
    Shading *shading = &maker->asset->shading;
    ProgressStage finding = {progress, 0, maker->options.most_triangles ? 0.3 : 1},
                  reducing = {progress, finding.end, 1};
    Look uniform = {0};
    bool has_borders =
        has_corner_colors(maker) && (maker->asset->copied_triangles > 0 || !look_is_uniform(maker->shape, &uniform));
    ShadingKind kind = has_borders ? SHADING_NORMALS_AND_COLORS : maker->options.shading;
    if (kind && !shading_find(shading, maker->meshed, kind, progress_of_stage(&finding), maker->error))
        return false;
    if (!has_corner_colors(maker))
        return meet_budget(maker, progress_of_stage(&reducing));
    free(mesh->colors);
    mesh->colors = NULL;
    if (!meet_budget(maker, progress_of_stage(&reducing)))
        return false;
    mesh->colors = allocate_zeroed(3 * (size_t)mesh->report.triangles, sizeof *mesh->colors);
    for (uint32_t corner = 0; mesh->colors && corner < 3 * mesh->report.triangles; corner++)
        mesh->colors[corner] =
            has_borders ? shading->vertices[shading->triangles[corner / 3][corner % 3]].color : uniform.color;
    return mesh->colors || error_out_of_memory(maker->error);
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
    ProgressStage sampling = {progress, 0, 0.1}, morphing = {progress, sampling.end, 1};
    return (materials_find(&asset->materials, maker->scene, maker->meshed, &asset->shading) ||
            error_out_of_memory(maker->error)) &&
           convert_for_games(maker) &&
           (!maker->armature.joints ||
            (skin_sample(&asset->skin, &maker->armature, maker->scene, asset->space, progress_of_stage(&sampling),
                         maker->error) &&
             morphs_find(&asset->skin, &maker->armature, maker->scene, maker->meshed, asset->space,
                         progress_of_stage(&morphing), maker->warnings, maker->error)));
}

static bool make(Maker *maker, Progress progress)
{
    Asset *asset = maker->asset;
    MeshColors colors = maker->options.mesh.colors;
    bool needs_field = colors || maker->options.shading || maker->options.most_triangles;
    double still = maker->armature.joints && scene_clip_count(maker->scene) > 0 ? 0.6 : 1; // the share before the clips
    ProgressStage meshing = {progress, 0, needs_field ? 0.7 * still : 1},
                  cutting = {progress, meshing.end, 0.77 * still}, rigging = {progress, cutting.end, 0.81 * still},
                  painting = {progress, rigging.end, 0.83 * still}, shading = {progress, painting.end, 0.98 * still},
                  sampling = {progress, shading.end, 1};
    return make_mesh(maker, progress_of_stage(&meshing)) && (!needs_field || find_shape(maker)) &&
           (!colors || borders_cut(asset->mesh, maker->shape, colors, progress_of_stage(&cutting), maker->error)) &&
           (!maker->armature.joints || joints_refine(asset->mesh, maker->shape, &maker->armature, &asset->skin.weights,
                                                     progress_of_stage(&rigging), maker->error)) &&
           (colors != MESH_COLORS_BY_VERTEX ||
            paint_vertices(asset->mesh, maker->shape, progress_of_stage(&painting), maker->error)) &&
           add_copied_shells(maker) && shade_within_budget(maker, progress_of_stage(&shading)) &&
           (!maker->options.for_games || prepare_for_games(maker, progress_of_stage(&sampling)));
}

Asset *asset_create(const Scene *scene, AssetOptions options, Progress progress, Warnings warnings, Error *error)
{
    Maker maker = {scene, options, warnings, error, .asset = allocate_zeroed(1, sizeof *maker.asset)};
    bool ok = (maker.asset || error_out_of_memory(error)) && check_clipping(&maker) &&
              copied_shells_bounds(scene, &maker.copied_bounds, error) && plan_skin(&maker) && make(&maker, progress) &&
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
