// Intel's Embree 3 drawing a sharp scene's depth pass, each segment as a round linear curve.
#pragma once

#include "render/camera.h"

typedef enum { EMBREE_SINGLE_RAYS, EMBREE_PACKETS_4, EMBREE_PACKETS_8, EMBREE_PACKETS_16, EMBREE_MODES } EmbreeMode;

typedef enum {
    EMBREE_STILL,  // the tree that is best for tracing
    EMBREE_MOVING, // the tree that is quickest to build again
} EmbreeUse;

typedef struct EmbreePeer EmbreePeer;

// Copies the scene, but builds no tree yet. NULL on failure.
EmbreePeer *embree_peer_create(const Scene *scene, EmbreeUse use, Error *error);
void embree_peer_destroy(EmbreePeer *peer);

// Builds the tree, or builds it again after a move.
bool embree_peer_build(EmbreePeer *peer, Error *error);
void embree_peer_move_node(EmbreePeer *peer, uint32_t node, Vec3 position);

// As cpu_depth_draw, for a perspective camera.
void embree_peer_draw(const EmbreePeer *peer, const Camera *camera, EmbreeMode mode, float *distances);

const char *embree_mode_name(EmbreeMode mode);
const char *embree_version(void);
