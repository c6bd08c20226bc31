#include "mesh/skin/skin.h"

#include "base/allocate.h"

#include <string.h>

#define SAMPLES_A_SECOND 30.0
#define LEAST_STEPS 8.0 // from one key to the next
#define MOST_STEPS 120.0
#define STILL 1e-7 // in radians, or of the armature's size: a change that is only rounding

Placing skin_joint_placing(const Armature *armature, uint32_t joint, SkinSpace space)
{
    if (joint == 0)
        return (Placing){QUAT_IDENTITY, {0, 0, 0}};
    NodeFrame frame = armature_frame(armature, joint);
    return (Placing){quat_normalize(quat_after(space.turn, quat_after(frame.turn, armature->joints[joint].aim))),
                     quat_apply(space.turn, vec3_scale(vec3_sub(frame.position, space.origin), space.scale))};
}

static Placing local_placing(const Armature *armature, uint32_t joint, SkinSpace space)
{
    uint32_t parent = joint > 0 ? armature->joints[joint].parent : 0;
    return placing_after(placing_inverse(skin_joint_placing(armature, parent, space)),
                         skin_joint_placing(armature, joint, space));
}

uint32_t skin_steps_after(const SceneClip *clip, size_t key)
{
    double seconds = clip->keys[key + 1].seconds - clip->keys[key].seconds;
    return (uint32_t)clamp(ceil(SAMPLES_A_SECOND * seconds - 1e-9), LEAST_STEPS, MOST_STEPS);
}

static size_t most_samples(const SceneClip *clip)
{
    size_t count = 1;
    for (size_t key = 0; key + 1 < clip->key_count; key++)
        count += skin_steps_after(clip, key);
    return count;
}

static double samples_in_all(const Scene *scene)
{
    double count = 0;
    for (uint32_t clip = 0; clip < scene_clip_count(scene); clip++)
        count += (double)most_samples(&scene->animation->clips[clip]);
    return count;
}

bool skin_check_clips(const Armature *armature, const Scene *scene, Error *error)
{
    return samples_in_all(scene) * armature->joint_count <= SKIN_MAX_SAMPLES ||
           error_set(error,
                     "the clips need %.0f samples for each of %u joints, which passes the limit of 20,000,000 in all; "
                     "remove some clips or keys",
                     samples_in_all(scene), armature->joint_count);
}

// Late in a long clip, floats may be too coarse to tell two steps apart.
static bool choose_times(SkinClip *sampled, const SceneClip *clip)
{
    memcpy(sampled->name, clip->name, sizeof sampled->name);
    sampled->loops = clip->loops;
    sampled->seconds = allocate_zeroed(most_samples(clip), sizeof *sampled->seconds);
    sampled->sample_count = 1;
    for (size_t key = 0; sampled->seconds && key + 1 < clip->key_count; key++) {
        for (uint32_t step = 1, steps = skin_steps_after(clip, key); step <= steps; step++) {
            float seconds = (float)mix(clip->keys[key].seconds, clip->keys[key + 1].seconds, (double)step / steps);
            if (seconds > sampled->seconds[sampled->sample_count - 1])
                sampled->seconds[sampled->sample_count++] = seconds;
        }
    }
    return sampled->seconds != NULL;
}

typedef struct {
    Skin *skin;
    Armature *armature;
    const Scene *scene;
    SkinSpace space;
    double size;      // in the file's unit
    bool (*moves)[2]; // by joint: whether any clip changes its rotation, and its translation
} Sampler;

static void note_motion(const Sampler *sampler, SkinClip *clip, uint32_t sample)
{
    (void)clip;
    (void)sample;
    for (uint32_t joint = 1; joint < sampler->skin->joint_count; joint++) {
        Placing now = local_placing(sampler->armature, joint, sampler->space),
                rest = sampler->skin->joints[joint].local;
        sampler->moves[joint][0] |= quat_angle(quat_after(now.rotation, quat_inverse(rest.rotation))) > STILL;
        sampler->moves[joint][1] |= vec3_distance(now.translation, rest.translation) > STILL * sampler->size;
    }
}

static void store_values(const Sampler *sampler, SkinClip *clip, uint32_t sample)
{
    for (uint32_t i = 0; i < sampler->skin->channel_count; i++) {
        SkinChannel channel = sampler->skin->channels[i];
        Placing now = local_placing(sampler->armature, channel.joint, sampler->space);
        float(*value)[4] = &clip->values[(size_t)i * clip->sample_count + sample];
        Quat last = sample > 0 ? (Quat){{value[-1][0], value[-1][1], value[-1][2]}, value[-1][3]}
                               : sampler->skin->joints[channel.joint].local.rotation;
        Quat q = channel.is_translation ? (Quat){now.translation, 0} // Not every player takes the shorter arc.
                                        : quat_scale(now.rotation, quat_dot(now.rotation, last) < 0 ? -1 : 1);
        memcpy(value, (float[]){(float)q.v.x, (float)q.v.y, (float)q.v.z, (float)q.w}, sizeof *value);
    }
}

static bool visit_samples(const Sampler *sampler, void (*visit)(const Sampler *, SkinClip *, uint32_t),
                          ProgressStage stage, Error *error)
{
    double done = 0, total = samples_in_all(sampler->scene);
    for (uint32_t index = 0; index < sampler->skin->clip_count; index++) {
        SkinClip *clip = &sampler->skin->clips[index];
        for (uint32_t sample = 0; sample < clip->sample_count; sample++) {
            if (!progress_check(progress_of_stage(&stage), done++ / total, error))
                return false;
            double seconds = min_of(clip->seconds[sample], clip_duration(&sampler->scene->animation->clips[index]));
            rig_evaluate(&sampler->armature->rig, sampler->scene->animation, stance_of_clip(index, seconds));
            visit(sampler, clip, sample);
        }
    }
    return true;
}

static bool choose_channels(const Sampler *sampler)
{
    Skin *skin = sampler->skin;
    for (uint32_t i = 0; i < 2 * skin->joint_count; i++)
        if (sampler->moves[i / 2][i % 2])
            skin->channels[skin->channel_count++] = (SkinChannel){i / 2, i % 2};
    if (skin->channel_count == 0) // glTF has no empty animation.
        skin->channels[skin->channel_count++] = (SkinChannel){0, false};
    for (SkinClip *clip = skin->clips; clip < skin->clips + skin->clip_count; clip++) {
        clip->values = allocate_zeroed((size_t)skin->channel_count * clip->sample_count, sizeof *clip->values);
        if (!clip->values)
            return false;
    }
    return true;
}

static bool start(Sampler *sampler)
{
    Skin *skin = sampler->skin;
    const Armature *armature = sampler->armature;
    skin->joints = allocate_zeroed(armature->joint_count, sizeof *skin->joints);
    skin->channels = allocate_zeroed(2 * (size_t)armature->joint_count, sizeof *skin->channels);
    skin->clips = allocate_zeroed(scene_clip_count(sampler->scene), sizeof *skin->clips);
    sampler->moves = allocate_zeroed(armature->joint_count, sizeof *sampler->moves);
    if (!skin->joints || !skin->channels || !skin->clips || !sampler->moves)
        return false;
    skin->joint_count = armature->joint_count;
    skin->clip_count = scene_clip_count(sampler->scene);
    rig_evaluate(&sampler->armature->rig, NULL, (Stance){0});
    for (uint32_t i = 0; i < skin->joint_count; i++) {
        SkinJoint *joint = &skin->joints[i];
        *joint = (SkinJoint){"", armature->joints[i].parent, local_placing(armature, i, sampler->space),
                             skin_joint_placing(armature, i, sampler->space)};
        memcpy(joint->name, armature->joints[i].name, sizeof joint->name);
        sampler->size = max_of(sampler->size, vec3_length(joint->world.translation));
    }
    for (uint32_t i = 0; i < skin->clip_count; i++)
        if (!choose_times(&skin->clips[i], &sampler->scene->animation->clips[i]))
            return false;
    return true;
}

bool skin_sample(Skin *skin, Armature *armature, const Scene *scene, SkinSpace space, Progress progress, Error *error)
{
    Sampler sampler = {skin, armature, scene, .space = space};
    bool ok = (start(&sampler) || error_out_of_memory(error)) &&
              visit_samples(&sampler, note_motion, (ProgressStage){progress, 0, 0.5}, error) &&
              (choose_channels(&sampler) || error_out_of_memory(error)) &&
              visit_samples(&sampler, store_values, (ProgressStage){progress, 0.5, 1}, error);
    free(sampler.moves);
    return ok;
}

static int compare_to_morphed(const void *vertex, const void *morphed)
{
    uint32_t a = *(const uint32_t *)vertex, b = ((const MorphedVertex *)morphed)->vertex;
    return (a > b) - (a < b);
}

const MorphedVertex *skin_morphed_vertex(const SkinMorph *morph, uint32_t vertex)
{
    return bsearch(&vertex, morph->vertices, morph->count, sizeof *morph->vertices, compare_to_morphed);
}

void skin_release(Skin *skin)
{
    for (uint32_t i = 0; i < skin->clip_count; i++) {
        free(skin->clips[i].seconds);
        free(skin->clips[i].values);
        free(skin->clips[i].morph_weights);
    }
    for (uint32_t i = 0; i < skin->morph_count; i++)
        free(skin->morphs[i].vertices);
    free(skin->morphs);
    free(skin->joints);
    free(skin->weights);
    free(skin->channels);
    free(skin->clips);
    *skin = (Skin){0};
}
