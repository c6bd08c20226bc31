#include "scene/poses/animation_data.h"

#include "base/allocate.h"

#include <string.h>

static const Animation no_animation = {0};

const Animation *animation_or_empty(const Animation *animation)
{
    return animation ? animation : &no_animation;
}

static void *copy_of(const void *items, size_t count, size_t size)
{
    void *copy = allocate_resized(NULL, count, size);
    return copy && count > 0 ? memcpy(copy, items, count * size) : copy;
}

Animation *animation_copy(const Animation *animation)
{
    const Animation *from = animation_or_empty(animation);
    Animation *copy = allocate_zeroed(1, sizeof *copy);
    if (!copy)
        return NULL;
    copy->poses = copy_of(from->poses, copy->pose_capacity = from->pose_count, sizeof(ScenePose));
    copy->clips = copy_of(from->clips, copy->clip_capacity = from->clip_count, sizeof(SceneClip));
    bool ok = copy->poses && copy->clips;
    while (ok && copy->pose_count < from->pose_count) {
        ScenePose *pose = &copy->poses[copy->pose_count++];
        pose->moves = copy_of(pose->moves, pose->move_capacity = pose->move_count, sizeof(PoseMove));
        ok = pose->moves != NULL;
    }
    while (ok && copy->clip_count < from->clip_count) {
        SceneClip *clip = &copy->clips[copy->clip_count++];
        clip->keys = copy_of(clip->keys, clip->key_capacity = clip->key_count, sizeof(ClipKey));
        ok = clip->keys != NULL;
    }
    if (ok)
        return copy;
    animation_destroy(copy);
    return NULL;
}

void animation_destroy(Animation *animation)
{
    if (!animation)
        return;
    for (uint32_t i = 0; i < animation->pose_count; i++)
        free(animation->poses[i].moves);
    for (uint32_t i = 0; i < animation->clip_count; i++)
        free(animation->clips[i].keys);
    free(animation->poses);
    free(animation->clips);
    free(animation);
}

static bool moves_equal(const PoseMove *a, const PoseMove *b)
{
    return a->node == b->node && a->has_turn == b->has_turn && a->has_shift == b->has_shift &&
           a->degrees == b->degrees && vec3_equal(a->axis, b->axis) && vec3_equal(a->shift, b->shift);
}

bool pose_equal(const ScenePose *a, const ScenePose *b)
{
    bool equal = strcmp(a->name, b->name) == 0 && a->move_count == b->move_count;
    for (size_t i = 0; equal && i < a->move_count; i++)
        equal = moves_equal(&a->moves[i], &b->moves[i]);
    return equal;
}

static bool clips_equal(const SceneClip *a, const SceneClip *b)
{
    bool equal = strcmp(a->name, b->name) == 0 && a->loops == b->loops && a->key_count == b->key_count;
    for (size_t i = 0; equal && i < a->key_count; i++)
        equal = a->keys[i].seconds == b->keys[i].seconds && a->keys[i].pose == b->keys[i].pose;
    return equal;
}

bool animation_equal(const Animation *a, const Animation *b)
{
    a = animation_or_empty(a);
    b = animation_or_empty(b);
    bool equal = a->pose_count == b->pose_count && a->clip_count == b->clip_count;
    for (uint32_t i = 0; equal && i < a->pose_count; i++)
        equal = pose_equal(&a->poses[i], &b->poses[i]);
    for (uint32_t i = 0; equal && i < a->clip_count; i++)
        equal = clips_equal(&a->clips[i], &b->clips[i]);
    return equal;
}

size_t animation_move_count(const Animation *animation)
{
    size_t count = 0;
    for (uint32_t i = 0; i < animation_or_empty(animation)->pose_count; i++)
        count += animation->poses[i].move_count;
    return count;
}

size_t animation_bytes(const Animation *animation)
{
    animation = animation_or_empty(animation);
    size_t bytes = sizeof *animation + animation_move_count(animation) * sizeof(PoseMove) +
                   animation->pose_count * sizeof(ScenePose);
    for (uint32_t i = 0; i < animation->clip_count; i++)
        bytes += sizeof(SceneClip) + animation->clips[i].key_count * sizeof(ClipKey);
    return bytes;
}
