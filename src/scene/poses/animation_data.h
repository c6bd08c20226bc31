// A scene's poses and clips, as its file holds them. animation.h has the functions that change them.
//
// The nodes stay at rest. A pose lists how some of them are turned and shifted against their parents, so it survives
// edits of the model. A clip is a list of poses at given times.
#pragma once

#include "geom/quaternion.h"

#include <stddef.h>
#include <stdint.h>

#define POSE_REST UINT32_MAX // in place of a pose's index: the scene as modelled
#define POSE_REST_NAME "rest"
#define CLIP_MAX_SECONDS 86400.0
#define CLIP_MIN_STEP 0.001 // seconds from one key to the next

enum {
    ANIMATION_MAX_POSES = 1000,
    ANIMATION_MAX_CLIPS = 1000,
    ANIMATION_MAX_MOVES = 1000000, // in all poses together
    CLIP_MAX_KEYS = 10000,
    ANIMATION_NAME_CAPACITY = 64, // with the NUL
};

// A record's `#` comments, for scene_text. Those above it are one text, with a newline between them.
typedef struct {
    uint32_t above, trailing;
} RecordComments;

// A node's turn and shift against its parent.
typedef struct {
    Quat turn;
    Vec3 shift;
} LocalMove;

// A node's `turn` and `shift`, in the axes of the scene at rest. Make one with pose_move_none.
typedef struct {
    uint32_t node;
    bool has_turn, has_shift; // whether the file has that record
    Quat turn;
    Vec3 shift;
    Vec3 axis; // the turn as the file has it
    double degrees;
    RecordComments turn_comments, shift_comments;
} PoseMove;

typedef struct {
    char name[ANIMATION_NAME_CAPACITY];
    PoseMove *moves; // in order of their nodes' slots; those of removed nodes mean nothing
    size_t move_count, move_capacity;
    uint32_t keys; // unknown `key=value` fields, as in NodeStyle
    RecordComments comments;
} ScenePose;

typedef struct {
    double seconds;
    uint32_t pose; // or POSE_REST
    RecordComments comments;
} ClipKey;

typedef struct {
    char name[ANIMATION_NAME_CAPACITY];
    bool loops;    // then its last key has the pose of its first
    ClipKey *keys; // at least one, in order of time, and the first is at 0
    size_t key_count, key_capacity;
    uint32_t unknown_keys; // as ScenePose.keys
    RecordComments comments;
} SceneClip;

typedef struct Animation {
    ScenePose *poses;
    SceneClip *clips;
    uint32_t pose_count, clip_count;
    size_t pose_capacity, clip_capacity;
} Animation;

// Here an animation may be NULL, which has no poses or clips.

const Animation *animation_or_empty(const Animation *animation);

// NULL only when out of memory.
Animation *animation_copy(const Animation *animation);
void animation_destroy(Animation *animation);
bool animation_equal(const Animation *a, const Animation *b);
size_t animation_bytes(const Animation *animation);
size_t animation_move_count(const Animation *animation);

bool pose_equal(const ScenePose *a, const ScenePose *b); // in name and moves
