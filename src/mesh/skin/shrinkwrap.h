// Finds how a skin's vertices must move, in one pose, to lie on that pose's own surface.
#pragma once

#include "mesh/skin/folds.h"
#include "scene/poses/posed_scene.h"

typedef struct WrappedVertex WrappedVertex;

typedef struct {
    MeshedShape meshed; // with the mesh in the file's space
    const VertexWeights *weights;
    Armature *armature;
    const Scene *scene;
    SkinSpace space;

    PosedSheet skin; // in the scene, as is all below
    PosedScene posed;
    Shape *shape;     // in the pose
    Placing *motions; // by joint
    WrappedVertex *vertices;
    uint32_t *loose, loose_count; // the vertices that a step works on
} Shrinkwrap;

// Fill in the first five, with the rest zeroed. These two are false when out of memory; release it either way.
bool shrinkwrap_start(Shrinkwrap *wrap);
// Fills in the morph's vertices, which the caller frees. It evaluates the armature's rig.
bool shrinkwrap_find(Shrinkwrap *wrap, Stance stance, SkinMorph *morph);
// Those in sight, with `count` morph targets at these weights. It comes after shrinkwrap_find, and evaluates the rig
// too.
uint32_t shrinkwrap_count_folds(Shrinkwrap *wrap, Stance stance, const SkinMorph *morphs, const float *weights,
                                uint32_t count);
void shrinkwrap_release(Shrinkwrap *wrap);
