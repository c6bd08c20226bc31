#include "scene/poses/animation.h"

#include "base/allocate.h"
#include "base/text/number.h"

#include <stdio.h>
#include <string.h>

static const double NEGLIGIBLE = 1e-11; // in radians, or as a share of a length

static RecordComments imported(RecordComments comments, uint32_t offset)
{
    return (RecordComments){scene_imported_handle(comments.above, offset),
                            scene_imported_handle(comments.trailing, offset)};
}

// `node_of` may be NULL, to keep the slots.
static bool import_pose(ScenePose *pose, const ScenePose *from, const uint32_t *node_of, uint32_t text_offset)
{
    pose->keys = scene_imported_handle(from->keys, text_offset);
    pose->comments = imported(from->comments, text_offset);
    if (!ARRAY_RESERVE(pose->moves, pose->move_capacity, from->move_count))
        return false;
    for (size_t i = 0; i < from->move_count; i++) {
        PoseMove move = from->moves[i];
        move.node = node_of ? node_of[move.node] : move.node;
        move.turn_comments = imported(move.turn_comments, text_offset);
        move.shift_comments = imported(move.shift_comments, text_offset);
        if (move.node != NO_INDEX)
            pose->moves[pose->move_count++] = move;
    }
    if (node_of)
        pose_sort_moves(pose);
    return true;
}

static bool import_clip(SceneClip *clip, const SceneClip *from, uint32_t first_pose, uint32_t text_offset)
{
    clip->loops = from->loops;
    clip->unknown_keys = scene_imported_handle(from->unknown_keys, text_offset);
    clip->comments = imported(from->comments, text_offset);
    for (size_t i = 0; i < from->key_count; i++) {
        ClipKey key = from->keys[i];
        key.pose = key.pose == POSE_REST ? POSE_REST : first_pose + key.pose;
        key.comments = imported(key.comments, text_offset);
        if (!clip_insert_key(clip, i, key))
            return false;
    }
    return true;
}

static bool import(Animation *animation, const Animation *from, const uint32_t *node_of, uint32_t text_offset,
                   Error *error)
{
    uint32_t first_pose = animation->pose_count, first_clip = animation->clip_count;
    for (uint32_t i = 0; i < from->pose_count; i++) {
        const char *name = from->poses[i].name;
        if (animation_add_pose(animation, first_pose ? animation_unused_pose_name(animation, name).text : name,
                               error) == NO_INDEX)
            return false;
        if (!import_pose(&animation->poses[first_pose + i], &from->poses[i], node_of, text_offset))
            return error_out_of_memory(error);
    }
    for (uint32_t i = 0; i < from->clip_count; i++) {
        const char *name = from->clips[i].name;
        if (animation_add_clip(animation, first_clip ? animation_unused_clip_name(animation, name).text : name,
                               error) == NO_INDEX)
            return false;
        if (!import_clip(&animation->clips[first_clip + i], &from->clips[i], first_pose, text_offset))
            return error_out_of_memory(error);
    }
    return true;
}

Animation *animation_joined(const Animation *own, const Animation *other, const uint32_t *node_of, uint32_t text_offset,
                            Error *error)
{
    Animation *joined = allocate_zeroed(1, sizeof *joined);
    bool ok = (joined || error_out_of_memory(error)) && import(joined, animation_or_empty(own), NULL, 0, error) &&
              import(joined, animation_or_empty(other), node_of, text_offset, error) &&
              (animation_move_count(joined) <= ANIMATION_MAX_MOVES ||
               error_set(error, "together, the poses move more than the limit of 1,000,000 nodes"));
    if (ok)
        return joined;
    animation_destroy(joined);
    return NULL;
}

uint32_t animation_find_pose(const Animation *animation, const char *name)
{
    for (uint32_t i = 0; i < animation_or_empty(animation)->pose_count; i++)
        if (strcmp(animation->poses[i].name, name) == 0)
            return i;
    return NO_INDEX;
}

uint32_t animation_find_clip(const Animation *animation, const char *name)
{
    for (uint32_t i = 0; i < animation_or_empty(animation)->clip_count; i++)
        if (strcmp(animation->clips[i].name, name) == 0)
            return i;
    return NO_INDEX;
}

const char *animation_pose_name(const Animation *animation, uint32_t pose)
{
    return pose == POSE_REST ? POSE_REST_NAME : animation->poses[pose].name;
}

bool animation_find_stance(const Animation *animation, const char *pose, const char *clip, double seconds,
                           Stance *stance, Error *error)
{
    enum { LISTED = 8 };
    animation = animation_or_empty(animation);
    *stance = (Stance){0};
    if (!clip && (!pose || strcmp(pose, POSE_REST_NAME) == 0))
        return true;
    uint32_t index = clip ? animation_find_clip(animation, clip) : animation_find_pose(animation, pose);
    if (index != NO_INDEX) {
        *stance = clip ? stance_of_clip(index, seconds) : stance_of_pose(index);
        return true;
    }
    uint32_t count = clip ? animation->clip_count : animation->pose_count;
    Message names = message_format("%s", count > 0 ? "" : "none");
    for (uint32_t i = 0; i < count && i < LISTED; i++)
        names = message_format("%s%s%s", names.text, i > 0 ? ", " : "",
                               clip ? animation->clips[i].name : animation->poses[i].name);
    return error_set(error, "no %s is named \"%s\"; the scene has %s%s", clip ? "clip" : "pose", clip ? clip : pose,
                     names.text, count > LISTED ? " and more" : "");
}

const char *animation_name_fault(const char *name)
{
    if (!name[0])
        return "a name is needed";
    if (strlen(name) >= ANIMATION_NAME_CAPACITY)
        return "a name has at most 63 bytes";
    if (strpbrk(name, " #=,") || strcmp(message_format("%s", name).text, name) != 0)
        return "a name is one word, with no #, = or comma";
    return strcmp(name, POSE_REST_NAME) == 0 ? "the name \"" POSE_REST_NAME "\" stands for the model itself" : NULL;
}

static Message unused_name(const Animation *animation, const char *wanted,
                           uint32_t (*find)(const Animation *animation, const char *name))
{
    Message name = message_format("%s", wanted);
    size_t stem = strlen(name.text);
    if (stem < ANIMATION_NAME_CAPACITY && find(animation, name.text) == NO_INDEX)
        return name;
    const char *suffix = strrchr(name.text, '_');
    if (suffix && suffix[1] && strspn(suffix + 1, "0123456789") == strlen(suffix + 1))
        stem = (size_t)(suffix - name.text);
    while (stem + sizeof "_1001" > ANIMATION_NAME_CAPACITY || (name.text[stem] & 0xc0) == 0x80) // Keep UTF-8 whole.
        stem--;
    for (int number = 2;; number++) {
        Message numbered = message_format("%.*s_%d", (int)stem, name.text, number);
        if (find(animation, numbered.text) == NO_INDEX)
            return numbered;
    }
}

Message animation_unused_pose_name(const Animation *animation, const char *wanted)
{
    return unused_name(animation, wanted, animation_find_pose);
}

Message animation_unused_clip_name(const Animation *animation, const char *wanted)
{
    return unused_name(animation, wanted, animation_find_clip);
}

uint32_t animation_add_pose(Animation *animation, const char *name, Error *error)
{
    bool full = animation->pose_count == ANIMATION_MAX_POSES;
    if (full || !ARRAY_RESERVE(animation->poses, animation->pose_capacity, animation->pose_count + 1)) {
        error_write(error, "%s", full ? "more than the limit of 1,000 poses" : "out of memory");
        return NO_INDEX;
    }
    ScenePose *pose = &animation->poses[animation->pose_count];
    *pose = (ScenePose){0};
    (void)snprintf(pose->name, sizeof pose->name, "%.63s", name);
    return animation->pose_count++;
}

uint32_t animation_add_clip(Animation *animation, const char *name, Error *error)
{
    bool full = animation->clip_count == ANIMATION_MAX_CLIPS;
    if (full || !ARRAY_RESERVE(animation->clips, animation->clip_capacity, animation->clip_count + 1)) {
        error_write(error, "%s", full ? "more than the limit of 1,000 clips" : "out of memory");
        return NO_INDEX;
    }
    SceneClip *clip = &animation->clips[animation->clip_count];
    *clip = (SceneClip){0};
    (void)snprintf(clip->name, sizeof clip->name, "%.63s", name);
    return animation->clip_count++;
}

void animation_remove_pose(Animation *animation, uint32_t pose)
{
    free(animation->poses[pose].moves);
    memmove(animation->poses + pose, animation->poses + pose + 1, (--animation->pose_count - pose) * sizeof(ScenePose));
    for (uint32_t i = 0; i < animation->clip_count; i++) {
        for (size_t place = 0; place < animation->clips[i].key_count; place++) {
            uint32_t *held = &animation->clips[i].keys[place].pose;
            if (*held != POSE_REST && *held >= pose)
                *held = *held == pose ? POSE_REST : *held - 1;
        }
    }
}

void animation_remove_clip(Animation *animation, uint32_t clip)
{
    free(animation->clips[clip].keys);
    memmove(animation->clips + clip, animation->clips + clip + 1, (--animation->clip_count - clip) * sizeof(SceneClip));
}

void pose_move_set_axis(PoseMove *move, Vec3 axis, double degrees)
{
    double largest = max_of(fabs(axis.x), max_of(fabs(axis.y), fabs(axis.z))); // Its square may not fit a double.
    move->turn = quat_by_degrees(vec3_normalize((Vec3){axis.x / largest, axis.y / largest, axis.z / largest}), degrees);
    move->axis = axis;
    move->degrees = degrees;
    move->has_turn = true;
}

// To twelve digits of `size`. Dividing by a power of ten gives the double nearest to that decimal.
static double rounded(double value, double size)
{
    double digits = clamp(11 - floor(log10(size)), 0, 300), scale = pow(10, digits);
    return round(value * scale) / scale + 0;
}

static Vec3 rounded_vector(Vec3 v, double size)
{
    return (Vec3){rounded(v.x, size), rounded(v.y, size), rounded(v.z, size)};
}

void pose_move_set(PoseMove *move, Quat turn, Vec3 shift, double size)
{
    PoseMove set = pose_move_none(move->node);
    set.turn_comments = move->turn_comments;
    set.shift_comments = move->shift_comments;
    double angle = quat_angle(turn), length = vec3_length(shift);
    if (angle > NEGLIGIBLE)
        pose_move_set_axis(&set, rounded_vector(vec3_normalize(vec3_scale(turn.v, turn.w < 0 ? -1 : 1)), 0.1),
                           rounded(angle * 180 / PI, 10));
    set.has_shift = length > NEGLIGIBLE * size;
    if (set.has_shift) {
        const Vec3 limit = {SCENE_MAX_VALUE, SCENE_MAX_VALUE, SCENE_MAX_VALUE};
        set.shift = vec3_min(vec3_max(rounded_vector(shift, length), vec3_scale(limit, -1)), limit);
    }
    *move = set;
}

void pose_move_update(PoseMove *move, LocalMove local, double size)
{
    PoseMove was = *move;
    pose_move_set(move, local.turn, local.shift, size);
    if (quat_angle(quat_after(quat_inverse(was.turn), local.turn)) <= NEGLIGIBLE) {
        move->has_turn = was.has_turn;
        move->turn = was.turn;
        move->axis = was.axis;
        move->degrees = was.degrees;
    }
    if (vec3_distance(was.shift, local.shift) <= NEGLIGIBLE * size) {
        move->has_shift = was.has_shift;
        move->shift = was.shift;
    }
}

static int compare_moves(const void *first, const void *second)
{
    const PoseMove *a = first, *b = second;
    return (a->node > b->node) - (a->node < b->node);
}

PoseMove pose_move_of(const ScenePose *pose, uint32_t node)
{
    PoseMove none = pose_move_none(node);
    const PoseMove *found =
        pose && pose->move_count > 0 ? bsearch(&none, pose->moves, pose->move_count, sizeof none, compare_moves) : NULL;
    return found ? *found : none;
}

bool pose_append_move(ScenePose *pose, PoseMove move)
{
    if (!move.has_turn && !move.has_shift)
        return true;
    if (!ARRAY_RESERVE(pose->moves, pose->move_capacity, pose->move_count + 1))
        return false;
    pose->moves[pose->move_count++] = move;
    return true;
}

void pose_sort_moves(ScenePose *pose)
{
    if (pose->move_count > 1)
        qsort(pose->moves, pose->move_count, sizeof *pose->moves, compare_moves);
}

bool clip_insert_key(SceneClip *clip, size_t place, ClipKey key)
{
    if (!ARRAY_RESERVE(clip->keys, clip->key_capacity, clip->key_count + 1))
        return false;
    memmove(clip->keys + place + 1, clip->keys + place, (clip->key_count++ - place) * sizeof key);
    clip->keys[place] = key;
    return true;
}

void clip_remove_key(SceneClip *clip, size_t place)
{
    memmove(clip->keys + place, clip->keys + place + 1, (--clip->key_count - place) * sizeof *clip->keys);
}
