// How far a skinned mesh is from the posed field, for the tests and the benchmark.
#pragma once

#include "base/allocate.h"
#include "base/containers/sort.h"
#include "field/field.h"
#include "mesh/asset/asset.h"
#include "render/selftest/twister.h"
#include "scene/poses/posed_scene.h"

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
    return vec3_step(asset->space.origin, quat_apply(quat_inverse(asset->space.turn), p), 1 / asset->space.scale);
}

static inline Vec3 skinned_vertex(const Asset *asset, const Placing *motions, uint32_t vertex)
{
    const VertexWeights *held = &asset->skin.weights[vertex];
    Vec3 p = {0, 0, 0};
    for (int i = 0; i < SKIN_INFLUENCES; i++)
        p = vec3_step(p, placing_apply(motions[held->joints[i]], mesh_position(asset->mesh, vertex)),
                      (double)held->weights[i] / SKIN_WHOLE_WEIGHT);
    return point_in_scene(asset, p);
}

// Where its main bone alone would carry it.
static inline Vec3 rigid_vertex(const Asset *asset, const Placing *motions, uint32_t vertex)
{
    Placing motion = motions[asset->skin.weights[vertex].joints[0]];
    return point_in_scene(asset, placing_apply(motion, mesh_position(asset->mesh, vertex)));
}

// Of the diagonal at rest, each in the pose where it is worst.
typedef struct {
    double vertices, middles; // the 95th percentile, over the vertices and over the triangles' middles
    double furthest;          // of any triangle's middle
    double within;            // the share of the vertices that are within 1%
    double within_or_sunk;    // or that the pose itself drives further than that into another limb, out of sight
} SkinError;

// Sorts them.
static inline double percentile_95(double *errors, uint32_t count)
{
    sort_doubles(errors, count);
    return errors[(size_t)(0.95 * (count - 1))];
}

static inline void note_skin_error(SkinError *worst, const Asset *asset, const Shape *posed, const Placing *motions,
                                   double *errors)
{
    const MeshReport *report = &asset->mesh->report;
    double diagonal = vec3_length(report->size) / asset->space.scale, within = 0, sunk = 0;
    for (uint32_t vertex = 0; vertex < report->vertices; vertex++) {
        double error = field_at(posed, skinned_vertex(asset, motions, vertex)) / diagonal;
        errors[vertex] = fabs(error);
        within += errors[vertex] <= 0.01;
        sunk += error < -0.01 && field_at(posed, rigid_vertex(asset, motions, vertex)) / diagonal < -0.01;
    }
    worst->within_or_sunk = min_of(worst->within_or_sunk, (within + sunk) / report->vertices);
    worst->within = min_of(worst->within, within / report->vertices);
    worst->vertices = max_of(worst->vertices, percentile_95(errors, report->vertices));
    for (uint32_t triangle = 0; triangle < report->triangles; triangle++) {
        Vec3 middle = {0, 0, 0};
        for (int i = 0; i < 3; i++)
            middle = vec3_step(middle, skinned_vertex(asset, motions, asset->mesh->triangles[triangle][i]), 1.0 / 3);
        errors[triangle] = fabs(field_at(posed, middle)) / diagonal;
    }
    worst->middles = max_of(worst->middles, percentile_95(errors, report->triangles));
    worst->furthest = max_of(worst->furthest, errors[report->triangles - 1]);
}

// At each key of each clip. False when out of memory.
static inline bool measure_skin_error(const Scene *scene, const Asset *asset, SkinError *worst)
{
    *worst = (SkinError){.within = 1, .within_or_sunk = 1};
    PosedScene posed;
    Placing *motions = allocate_zeroed(asset->skin.joint_count, sizeof *motions);
    double *errors =
        allocate_zeroed((size_t)asset->mesh->report.triangles + asset->mesh->report.vertices, sizeof *errors);
    bool ok = posed_scene_start(&posed, scene, NULL) && motions && errors;
    for (uint32_t index = 0; index < asset->skin.clip_count; index++) {
        const SkinClip *clip = &asset->skin.clips[index];
        for (uint32_t sample = 0, key = 0; ok && sample < clip->sample_count; sample++) {
            if (clip->seconds[sample] < (float)scene->animation->clips[index].keys[key].seconds)
                continue;
            key++;
            posed_scene_show(&posed, scene->animation, stance_of_clip(index, clip->seconds[sample]));
            Shape *shape = shape_create(posed.scene, (ShapeOptions){0}, NULL);
            play_sample(&asset->skin, clip, sample, motions);
            ok = shape != NULL;
            if (ok)
                note_skin_error(worst, asset, shape, motions, errors);
            shape_destroy(shape);
        }
    }
    posed_scene_release(&posed);
    free(motions);
    free(errors);
    return ok;
}
