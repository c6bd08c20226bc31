// What a game engine needs to pose a mesh: joints, weights, morph targets, and each clip as samples of their motion.
#pragma once

#include "mesh/skin/weights.h"

#define SKIN_MAX_SAMPLES 20000000 // of all joints in all clips
enum { SKIN_MAX_MORPHS = 64 };

// A rigid motion: p goes to translation + rotation p.
typedef struct {
    Quat rotation;
    Vec3 translation;
} Placing;

// A scene's point p is at turn (p - origin) scale in the file.
typedef struct {
    Vec3 origin;
    double scale;
    Quat turn;
} SkinSpace;

typedef struct {
    char name[JOINT_NAME_CAPACITY];
    uint32_t parent;      // as in Joint
    Placing local, world; // at rest: against its parent, and in the file
} SkinJoint;

// What some clip changes. Every clip has them all, so that it leaves nothing as another had it.
typedef struct {
    uint32_t joint;
    bool is_translation; // or else the rotation
} SkinChannel;

typedef struct {
    char name[ANIMATION_NAME_CAPACITY];
    bool loops;
    uint32_t sample_count;
    float *seconds;       // rising from 0; interpolate linearly
    float (*values)[4];   // all the first channel's, then the next's. A translation has 0 last.
    float *morph_weights; // all the first sample's, then the next's; NULL if there are no morph targets
} SkinClip;

// In the bind pose, in the file's space.
typedef struct {
    uint32_t vertex;    // of the mesh
    float normal_share; // how far its normals go toward `normal`
    Vec3 offset, normal;
} MorphedVertex;

typedef struct {
    char name[ANIMATION_NAME_CAPACITY + 16];
    MorphedVertex *vertices; // those that it moves, in order
    uint32_t count;
} SkinMorph;

// Starts zeroed, which is no skin.
typedef struct {
    SkinJoint *joints;
    VertexWeights *weights; // by the mesh's vertex
    SkinChannel *channels;
    SkinClip *clips;
    SkinMorph *morphs;
    uint32_t joint_count, channel_count, clip_count, morph_count;
} Skin;

// How many even steps a clip is sampled in, from a key to the next.
uint32_t skin_steps_after(const SceneClip *clip, size_t key);

// Refuses clips that would need more than SKIN_MAX_SAMPLES.
bool skin_check_clips(const Armature *armature, const Scene *scene, Error *error);

// Fills in the joints and clips, and evaluates the armature's rig as it goes. Fails when cancelled or out of memory.
bool skin_sample(Skin *skin, Armature *armature, const Scene *scene, SkinSpace space, Progress progress, Error *error);
void skin_release(Skin *skin);

// Where a joint is in the file, in the pose that the rig was last evaluated in.
Placing skin_joint_placing(const Armature *armature, uint32_t joint, SkinSpace space);

// NULL if the morph target leaves that vertex alone.
const MorphedVertex *skin_morphed_vertex(const SkinMorph *morph, uint32_t vertex);

static inline Vec3 skin_point_to_scene(SkinSpace space, Vec3 p)
{
    return vec3_step(space.origin, quat_apply(quat_inverse(space.turn), p), 1 / space.scale);
}

static inline Vec3 placing_apply(Placing placing, Vec3 p)
{
    return vec3_add(placing.translation, quat_apply(placing.rotation, p));
}

// `inner`, and then `outer`.
static inline Placing placing_after(Placing outer, Placing inner)
{
    return (Placing){quat_normalize(quat_after(outer.rotation, inner.rotation)),
                     placing_apply(outer, inner.translation)};
}

static inline Placing placing_inverse(Placing placing)
{
    Quat back = quat_inverse(placing.rotation);
    return (Placing){back, quat_apply(back, vec3_scale(placing.translation, -1))};
}
