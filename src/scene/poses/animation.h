// Finding, adding and changing a scene's poses and clips. rig.h turns them into positions.
#pragma once

#include "scene/poses/animation_data.h"
#include "scene/scene.h"

// A pose, or a clip at a time. Zeroed, it is the scene at rest.
typedef struct {
    enum { STANCE_REST, STANCE_POSE, STANCE_CLIP } kind;
    uint32_t index; // of the pose or the clip
    double seconds; // any finite number: it wraps in a loop, and is clamped otherwise
} Stance;

static inline Stance stance_of_pose(uint32_t pose)
{
    return pose == POSE_REST ? (Stance){0} : (Stance){STANCE_POSE, pose, 0};
}

static inline Stance stance_of_clip(uint32_t clip, double seconds)
{
    return (Stance){STANCE_CLIP, clip, seconds};
}

static inline uint32_t scene_pose_count(const Scene *scene)
{
    return scene->animation ? scene->animation->pose_count : 0;
}

static inline uint32_t scene_clip_count(const Scene *scene)
{
    return scene->animation ? scene->animation->clip_count : 0;
}

// Whether it has a pose or a clip.
static inline bool scene_is_animated(const Scene *scene)
{
    return scene_pose_count(scene) > 0 || scene_clip_count(scene) > 0;
}

static inline double clip_duration(const SceneClip *clip)
{
    return clip->keys[clip->key_count - 1].seconds;
}

// An animation that is only read may be NULL, which has no poses or clips.

// NO_INDEX when there is none of that name.
uint32_t animation_find_pose(const Animation *animation, const char *name);
uint32_t animation_find_clip(const Animation *animation, const char *name);
const char *animation_pose_name(const Animation *animation, uint32_t pose); // also of POSE_REST

// The stance that a user has named. At most one name is not NULL, and neither gives the scene at rest. The error lists
// the names that there are.
bool animation_find_stance(const Animation *animation, const char *pose, const char *clip, double seconds,
                           Stance *stance, Error *error);

// Why a pose or a clip cannot have this name, or NULL if it can. It does not look for others of that name.
const char *animation_name_fault(const char *name);

// `wanted` if no pose has that name, and otherwise the first free one of wanted_2, wanted_3 and so on.
Message animation_unused_pose_name(const Animation *animation, const char *wanted);
Message animation_unused_clip_name(const Animation *animation, const char *wanted);

// Each adds an empty one last and returns its index, or NO_INDEX with an error past the limit or when out of memory.
// The caller ensures that the name is good and unused, and gives a clip its keys.
uint32_t animation_add_pose(Animation *animation, const char *name, Error *error);
uint32_t animation_add_clip(Animation *animation, const char *name, Error *error);

// Later ones move up. Keys that had the pose are then at rest.
void animation_remove_pose(Animation *animation, uint32_t pose);
void animation_remove_clip(Animation *animation, uint32_t clip);

// Adds another scene's poses and clips after the scene's own, numbering any name that is taken. `node_of` has the
// scene's node for each of the other's slots, or NO_INDEX, and `text_offset` is from scene_import_text. The result is
// new, and NULL on failure.
Animation *animation_joined(const Animation *own, const Animation *other, const uint32_t *node_of, uint32_t text_offset,
                            Error *error);

static inline PoseMove pose_move_none(uint32_t node)
{
    return (PoseMove){.node = node, .turn = QUAT_IDENTITY};
}

// The axis may have any length but 0.
void pose_move_set_axis(PoseMove *move, Vec3 axis, double degrees);

// Sets a turn and a shift that were computed. They are rounded to twelve digits, so that a quarter turn is written as
// 90. What is only rounding error is dropped, which for the shift is judged against `size`, a length.
void pose_move_set(PoseMove *move, Quat turn, Vec3 shift, double size);

// The same, but a turn or a shift that is all but unchanged stays as the file had it.
void pose_move_update(PoseMove *move, LocalMove local, double size);

// A node's move, or else pose_move_none. The pose may be NULL.
PoseMove pose_move_of(const ScenePose *pose, uint32_t node);

// Adds a move last, unless it has neither a turn nor a shift. False when out of memory.
bool pose_append_move(ScenePose *pose, PoseMove move);
void pose_sort_moves(ScenePose *pose);

// Puts a key at a place in the list. False when out of memory.
bool clip_insert_key(SceneClip *clip, size_t place, ClipKey key);
void clip_remove_key(SceneClip *clip, size_t place);
