#include "edit/animation/animation_edit.h"

#include "scene/poses/parents.h"

#include <stdlib.h>

static const double LEAST_NEW_DURATION = 1, NEW_KEY_STEP = 0.25; // of a new clip, in seconds

static void mark_roots(History *history)
{
    Scene *scene = history->scene;
    bool *is_root = parents_find_roots(scene);
    if (!is_root)
        history_out_of_memory(history);
    for (uint32_t node = 0; is_root && node < scene->node_slots; node++) {
        NodeData data = scene->nodes[node].data;
        if (is_root[node] && !data.style.is_root && history_keep_style(history, node)) {
            data.style.is_root = true;
            scene_set_node(scene, node, data);
        }
    }
    free(is_root);
}

uint32_t animation_edit_add_pose(History *history, const char *name, const Rig *rig)
{
    mark_roots(history);
    Animation *animation = history_keep_animation(history);
    if (!animation)
        return NO_INDEX;
    uint32_t pose = animation_add_pose(animation, animation_unused_pose_name(animation, name).text, &history->error);
    history->failed = pose == NO_INDEX;
    if (rig)
        animation_edit_set_pose(history, pose, rig);
    return history->failed ? NO_INDEX : pose;
}

void animation_edit_set_pose(History *history, uint32_t pose, const Rig *rig)
{
    Animation *animation = history_keep_animation(history);
    if (animation && !rig_store_moves(rig, &animation->poses[pose]))
        history_out_of_memory(history);
    else if (animation_move_count(animation) > ANIMATION_MAX_MOVES)
        history_fail(history, "the poses would move more than the limit of 1,000,000 nodes");
}

static SceneClip *keep_clip(History *history, uint32_t clip)
{
    Animation *animation = history_keep_animation(history);
    return animation ? &animation->clips[clip] : NULL;
}

// So that a file has 0.3, and not 0.30000000000000004.
static double tidy_time(double seconds)
{
    return round(seconds * 1e6) / 1e6;
}

// Fails the step if the clip could not be saved.
static void check_times(History *history, const SceneClip *clip)
{
    for (size_t key = 1; key < clip->key_count; key++)
        if (clip->keys[key].seconds - clip->keys[key - 1].seconds < 0.9995 * CLIP_MIN_STEP)
            history_fail(history, "keys must be at least 0.001 seconds apart");
    if (clip_duration(clip) > CLIP_MAX_SECONDS)
        history_fail(history, "a clip lasts at most 86,400 seconds");
    if (clip->key_count > CLIP_MAX_KEYS)
        history_fail(history, "more than the limit of 10,000 keys in a clip");
}

static void insert_key(History *history, SceneClip *clip, size_t place, ClipKey key)
{
    if (clip_insert_key(clip, place, key))
        check_times(history, clip);
    else
        history_out_of_memory(history);
}

uint32_t animation_edit_add_clip(History *history, const char *name, uint32_t pose)
{
    Animation *animation = history_keep_animation(history);
    if (!animation)
        return NO_INDEX;
    bool used[ANIMATION_MAX_POSES] = {false};
    for (uint32_t i = 0; i < animation->clip_count; i++)
        for (size_t key = 0; key < animation->clips[i].key_count; key++)
            if (animation->clips[i].keys[key].pose != POSE_REST)
                used[animation->clips[i].keys[key].pose] = true;
    uint32_t poses[ANIMATION_MAX_POSES + 1] = {POSE_REST, pose}, count = 0;
    for (uint32_t i = 0; i < animation->pose_count; i++)
        if (!used[i])
            poses[++count] = i;
    const uint32_t *first = count > 1 ? poses + 1 : poses;
    count = count > 1 ? count : 2;
    uint32_t index = animation_add_clip(animation, animation_unused_clip_name(animation, name).text, &history->error);
    history->failed = index == NO_INDEX;
    double step = max_of(NEW_KEY_STEP, round(100 * LEAST_NEW_DURATION / count) / 100);
    for (uint32_t key = 0; key <= count && !history->failed; key++) {
        animation->clips[index].loops = true;
        insert_key(history, &animation->clips[index], key,
                   (ClipKey){tidy_time(key * step), .pose = first[key % count]});
    }
    return history->failed ? NO_INDEX : index;
}

uint32_t clip_key_at(const SceneClip *clip, double seconds)
{
    for (uint32_t key = 0; key < clip->key_count; key++)
        if (fabs(clip->keys[key].seconds - seconds) < 0.5 * CLIP_MIN_STEP)
            return key;
    return NO_INDEX;
}

void animation_edit_set_key(History *history, uint32_t index, double seconds, uint32_t pose)
{
    SceneClip *clip = keep_clip(history, index);
    if (!clip)
        return;
    uint32_t key = clip_key_at(clip, seconds), place = 0, last = (uint32_t)clip->key_count - 1;
    while (place <= last && clip->keys[place].seconds < seconds)
        place++;
    if (key == NO_INDEX)
        insert_key(history, clip, place, (ClipKey){tidy_time(seconds), .pose = pose});
    else if (clip->loops && (key == 0 || key == last))
        clip->keys[0].pose = clip->keys[last].pose = pose;
    else
        clip->keys[key].pose = pose;
}

double animation_edit_move_key(History *history, uint32_t index, uint32_t key, double seconds)
{
    const double GAP = 10 * CLIP_MIN_STEP;
    SceneClip *clip = key > 0 ? keep_clip(history, index) : NULL;
    if (!clip)
        return 0;
    double low = clip->keys[key - 1].seconds + GAP;
    double high = key + 1 < clip->key_count ? clip->keys[key + 1].seconds - GAP : CLIP_MAX_SECONDS;
    if (low <= high)
        clip->keys[key].seconds = tidy_time(clamp(seconds, low, high));
    return clip->keys[key].seconds;
}

void animation_edit_remove_key(History *history, uint32_t index, uint32_t key)
{
    SceneClip *clip = keep_clip(history, index);
    if (!clip)
        return;
    clip_remove_key(clip, key);
    for (size_t i = clip->key_count; key == 0 && i-- > 0;)
        clip->keys[i].seconds = tidy_time(clip->keys[i].seconds - clip->keys[0].seconds);
    if (clip->loops)
        clip->keys[clip->key_count - 1].pose = clip->keys[0].pose;
    check_times(history, clip);
}

void animation_edit_set_loop(History *history, uint32_t index, bool loops)
{
    SceneClip *clip = keep_clip(history, index);
    if (!clip)
        return;
    clip->loops = loops;
    size_t last = clip->key_count - 1;
    if (loops && clip->keys[last].pose != clip->keys[0].pose)
        insert_key(history, clip, last + 1,
                   (ClipKey){tidy_time(clip_duration(clip) * (1 + 1 / (double)last)), .pose = clip->keys[0].pose});
}

void animation_edit_set_duration(History *history, uint32_t index, double seconds)
{
    SceneClip *clip = keep_clip(history, index);
    if (!clip)
        return;
    if (clip->key_count == 1) {
        insert_key(history, clip, 1, (ClipKey){seconds, .pose = clip->keys[0].pose});
        return;
    }
    double factor = seconds / clip_duration(clip);
    for (size_t key = 0; key < clip->key_count; key++)
        clip->keys[key].seconds = tidy_time(clip->keys[key].seconds * factor);
    check_times(history, clip);
}
