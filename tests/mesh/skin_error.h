// How far a skinned mesh is from the posed field, for the tests and the benchmark.
#pragma once

#include "base/allocate.h"
#include "base/containers/sort.h"
#include "field/field.h"
#include "field/shape/part.h"
#include "mesh/asset/asset.h"
#include "mesh/retopo/corners.h"
#include "mesh/skin/winding.h"
#include "render/selftest/twister.h"
#include "scene/poses/posed_scene.h"

#include <string.h>

// Gives a scene one clip, which is in a new pose at each whole second from 1 to `count`. In each, every node but the
// roots is bent by a random angle of up to `degrees`, with the chance `share`.
static inline bool add_random_bends(Scene *scene, uint32_t count, double degrees, double share)
{
    Twister twister = twister_make(1);
    animation_destroy(scene->animation);
    Animation *animation = scene->animation = allocate_zeroed(1, sizeof *animation);
    Rig rig = {0};
    bool ok = animation && rig_build(&rig, scene) && animation_add_clip(animation, "bends", NULL) == 0 &&
              clip_insert_key(animation->clips, 0, (ClipKey){.pose = POSE_REST});
    for (uint32_t pose = 0; ok && pose < count; pose++) {
        ok = animation_add_pose(animation, message_format("bent%u", pose).text, NULL) == pose &&
             clip_insert_key(animation->clips, pose + 1, (ClipKey){pose + 1, .pose = pose});
        for (uint32_t node = 0; ok && node < scene->node_slots; node++) {
            if (rig.parents[node] == NO_INDEX || twister_uniform(&twister) >= share)
                continue;
            double x = twister_gauss(&twister, 1), y = twister_gauss(&twister, 1), z = twister_gauss(&twister, 1);
            Vec3 along = vec3_normalize(vec3_sub(rig.rest[node], rig.rest[rig.parents[node]]));
            PoseMove move = pose_move_none(node);
            pose_move_set_axis(&move, vec3_square_to(along, (Vec3){x, y, z}), degrees * twister_uniform(&twister));
            ok = pose_append_move(&animation->poses[pose], move);
        }
    }
    rig_release(&rig);
    return ok;
}

// Plays a clip as an engine would. Each joint's motion takes a vertex from rest to where that joint carries it.
static inline void play_sample(const Skin *skin, const SkinClip *clip, uint32_t sample, Placing *motions)
{
    for (uint32_t joint = 0; joint < skin->joint_count; joint++)
        motions[joint] = skin->joints[joint].local;
    for (uint32_t i = 0; i < skin->channel_count; i++) {
        const float *value = clip->values[(size_t)i * clip->sample_count + sample];
        Vec3 v = {value[0], value[1], value[2]};
        if (skin->channels[i].is_translation)
            motions[skin->channels[i].joint].translation = v;
        else
            motions[skin->channels[i].joint].rotation = (Quat){v, value[3]};
    }
    for (uint32_t joint = 1; joint < skin->joint_count; joint++)
        motions[joint] = placing_after(motions[skin->joints[joint].parent], motions[joint]);
    for (uint32_t joint = 0; joint < skin->joint_count; joint++)
        motions[joint] = placing_after(motions[joint], placing_inverse(skin->joints[joint].world));
}

static inline Vec3 point_in_scene(const Asset *asset, Vec3 p)
{
    return skin_point_to_scene(asset->space, p);
}

// `morph_weights` is NULL for the bones alone.
static inline Vec3 skinned_vertex(const Asset *asset, const Placing *motions, const float *morph_weights,
                                  uint32_t vertex)
{
    const VertexWeights *held = &asset->skin.weights[vertex];
    Vec3 bound = mesh_position(asset->mesh, vertex), p = {0, 0, 0};
    for (uint32_t i = 0; morph_weights && i < asset->skin.morph_count; i++) {
        const MorphedVertex *morphed =
            morph_weights[i] != 0 ? skin_morphed_vertex(&asset->skin.morphs[i], vertex) : NULL;
        bound = morphed ? vec3_step(bound, morphed->offset, morph_weights[i]) : bound;
    }
    for (int i = 0; i < SKIN_INFLUENCES; i++)
        p = vec3_step(p, placing_apply(motions[held->joints[i]], bound), (double)held->weights[i] / SKIN_WHOLE_WEIGHT);
    return point_in_scene(asset, p);
}

static inline const float *morph_weights_at(const Skin *skin, const SkinClip *clip, uint32_t sample)
{
    return clip->morph_weights ? clip->morph_weights + (size_t)sample * skin->morph_count : NULL;
}

// Each in the pose where it is worst. Distances are shares of the diagonal at rest.
typedef struct {
    double vertices, middles; // the 95th percentile, over the vertices and over the triangles' middles
    double furthest;          // of any triangle's middle
    double within;            // the share of the vertices that are within 1%
    double within_in_sight;   // the same, of those that the mesh itself does not enclose
    double unburied; // the share that their own bone, with no blending, does not carry over 1% deep into another part
} SkinError;

typedef struct {
    bool bones_alone;  // with no morph targets
    bool between_keys; // 5/16 of the way from each key to the next, past the last halving; or else at each key
} SkinTrial;

// One pose of a skin.
typedef struct {
    const Asset *asset;
    const Shape *shape;
    Placing *motions;
    Vec3 *positions, *normals;
    double *errors;
    Winding winding;
    double diagonal;
} PlayedSkin;

static inline bool is_buried(const PlayedSkin *played, uint32_t vertex)
{
    const Asset *asset = played->asset;
    Placing motion = played->motions[asset->skin.weights[vertex].joints[0]];
    Vec3 p = point_in_scene(asset, placing_apply(motion, mesh_position(asset->mesh, vertex)));
    double deep = -0.01 * played->diagonal;
    TreeWalk walk;
    tree_walk_start(&walk, &played->shape->tree, (Box){p, p});
    for (uint32_t index; tree_walk_next(&walk, &index);) {
        const Part *part = &played->shape->parts[index];
        if (part_is_solid(played->shape, part) && part_distance(played->shape, part, p) < deep)
            return field_at(played->shape, p) < deep;
    }
    return false;
}

// Sorts them.
static inline double percentile_95(double *errors, uint32_t count)
{
    sort_doubles(errors, count);
    return errors[(size_t)(0.95 * (count - 1))];
}

static inline void note_skin_error(SkinError *worst, const PlayedSkin *played)
{
    const Mesh *mesh = played->asset->mesh;
    double *errors = played->errors, count = mesh->report.vertices, within = 0, buried = 0, seen = 0, seen_within = 0;
    memset(played->normals, 0, mesh->report.vertices * sizeof *played->normals);
    for (uint32_t triangle = 0; triangle < mesh->report.triangles; triangle++) {
        const uint32_t *at = mesh->triangles[triangle];
        Vec3 a = played->positions[at[0]], u = vec3_sub(played->positions[at[1]], a),
             v = vec3_sub(played->positions[at[2]], a);
        for (int i = 0; i < 3; i++)
            played->normals[at[i]] = vec3_add(played->normals[at[i]], vec3_normalize(vec3_cross(u, v)));
        errors[triangle] = fabs(field_at(played->shape, vec3_step(a, vec3_add(u, v), 1.0 / 3))) / played->diagonal;
    }
    worst->middles = max_of(worst->middles, percentile_95(errors, mesh->report.triangles));
    worst->furthest = max_of(worst->furthest, errors[mesh->report.triangles - 1]);
    for (uint32_t vertex = 0; vertex < mesh->report.vertices; vertex++) {
        Vec3 p = played->positions[vertex];
        Vec3 outside = vec3_step(p, vec3_normalize(played->normals[vertex]), 1e-4 * played->diagonal);
        bool is_seen = winding_number(&played->winding, outside) <= 0;
        errors[vertex] = fabs(field_at(played->shape, p)) / played->diagonal;
        within += errors[vertex] <= 0.01;
        seen += is_seen;
        seen_within += is_seen && errors[vertex] <= 0.01;
        buried += is_buried(played, vertex);
    }
    worst->within = min_of(worst->within, within / count);
    worst->within_in_sight = min_of(worst->within_in_sight, seen_within / seen);
    worst->unburied = min_of(worst->unburied, 1 - buried / count);
    worst->vertices = max_of(worst->vertices, percentile_95(errors, mesh->report.vertices));
}

// Over all clips. False when out of memory.
static inline bool measure_skin_error(const Scene *scene, const Asset *asset, SkinTrial trial, SkinError *worst)
{
    const MeshReport *report = &asset->mesh->report;
    *worst = (SkinError){.within = 1, .within_in_sight = 1, .unburied = 1};
    PlayedSkin played = {asset,
                         .motions = allocate_zeroed(asset->skin.joint_count, sizeof *played.motions),
                         .positions = allocate_zeroed(report->vertices, sizeof *played.positions),
                         .normals = allocate_zeroed(report->vertices, sizeof *played.normals),
                         .errors = allocate_zeroed((size_t)report->triangles + report->vertices, sizeof *played.errors),
                         .diagonal = vec3_length(report->size) / asset->space.scale};
    played.winding = (Winding){played.positions, asset->mesh->triangles, .triangle_count = report->triangles};
    PosedScene posed;
    bool ok =
        posed_scene_start(&posed, scene, NULL) && played.motions && played.positions && played.normals && played.errors;
    for (uint32_t index = 0; index < asset->skin.clip_count; index++) {
        const SkinClip *clip = &asset->skin.clips[index];
        const SceneClip *keyed = &scene->animation->clips[index];
        for (uint32_t sample = 0, key = trial.between_keys; ok && key < keyed->key_count; key++) {
            double seconds = keyed->keys[key].seconds;
            while (clip->seconds[sample] <
                   (float)(trial.between_keys ? mix(keyed->keys[key - 1].seconds, seconds, 0.3125) : seconds))
                sample++;
            posed_scene_show(&posed, scene->animation, stance_of_clip(index, clip->seconds[sample]));
            play_sample(&asset->skin, clip, sample, played.motions);
            const float *morph_weights = trial.bones_alone ? NULL : morph_weights_at(&asset->skin, clip, sample);
            for (uint32_t vertex = 0; vertex < report->vertices; vertex++)
                played.positions[vertex] = skinned_vertex(asset, played.motions, morph_weights, vertex);
            Shape *shape = shape_create(posed.scene, (ShapeOptions){0}, NULL);
            played.shape = shape;
            ok = shape && winding_update(&played.winding);
            if (ok)
                note_skin_error(worst, &played);
            shape_destroy(shape);
        }
    }
    posed_scene_release(&posed);
    winding_release(&played.winding);
    free(played.motions);
    free(played.positions);
    free(played.normals);
    free(played.errors);
    return ok;
}

static inline Vec3 played_normal(const Winding *winding, uint32_t triangle)
{
    const uint32_t *at = winding->triangles[triangle];
    Vec3 a = winding->positions[at[0]];
    return vec3_normalize(vec3_cross(vec3_sub(winding->positions[at[1]], a), vec3_sub(winding->positions[at[2]], a)));
}

static inline bool is_in_sight(const Winding *winding, uint32_t triangle, double diagonal)
{
    Vec3 p = vec3_scale(played_normal(winding, triangle), 1e-5 * diagonal);
    for (int i = 0; i < 3; i++)
        p = vec3_step(p, winding->positions[winding->triangles[triangle][i]], 1.0 / 3);
    return winding_number(winding, p) <= 0;
}

// The edges in sight that are folded past a right angle, as one beside a flipped triangle is. Those that are nearly so
// at rest do not count. It is -1 when out of memory.
static inline int count_folds(const Asset *asset, const SkinClip *clip, uint32_t sample, bool bones_alone)
{
    const Mesh *mesh = asset->mesh;
    Placing *motions = allocate_zeroed(asset->skin.joint_count, sizeof *motions);
    Vec3 *positions = allocate_zeroed(2 * (size_t)mesh->report.vertices, sizeof *positions);
    Winding posed = {positions, mesh->triangles, .triangle_count = mesh->report.triangles}, rest = posed;
    CornerLists lists = {0};
    int count = -1;
    if (motions && positions && corner_lists_build(&lists, mesh)) {
        play_sample(&asset->skin, clip, sample, motions);
        rest.positions += mesh->report.vertices;
        for (uint32_t vertex = 0; vertex < mesh->report.vertices; vertex++) {
            positions[vertex] = skinned_vertex(
                asset, motions, bones_alone ? NULL : morph_weights_at(&asset->skin, clip, sample), vertex);
            positions[mesh->report.vertices + vertex] = mesh_position(mesh, vertex);
        }
        count = winding_update(&posed) ? 0 : -1;
    }
    double diagonal = vec3_length(mesh->report.size) / asset->space.scale;
    for (uint32_t corner = 0; count >= 0 && corner < 3 * mesh->report.triangles; corner++) {
        uint32_t a = corner / 3, b = corner_twin(&lists, mesh, corner) / 3;
        count += a < b && vec3_dot(played_normal(&posed, a), played_normal(&posed, b)) < 0 &&
                 vec3_dot(played_normal(&rest, a), played_normal(&rest, b)) > 0.5 &&
                 (is_in_sight(&posed, a, diagonal) || is_in_sight(&posed, b, diagonal));
    }
    corner_lists_release(&lists);
    winding_release(&posed);
    free(motions);
    free(positions);
    return count;
}
