// Finds how a skin's vertices must move, in one pose, to lie on that pose's own surface.
#pragma once

#include "mesh/retopo/corners.h"
#include "mesh/skin/skin.h"
#include "mesh/skin/winding.h"
#include "scene/poses/posed_scene.h"

typedef struct WrappedVertex WrappedVertex;

typedef struct {
    MeshedShape meshed; // with the mesh in the file's space
    const VertexWeights *weights;
    Armature *armature;
    const Scene *scene;
    SkinSpace space;

    double diagonal; // in the scene, as is all below
    PosedScene posed;
    Shape *shape; // in the pose
    CornerLists lists;
    Placing *motions; // by joint
    Vec3 *places;     // by vertex
    WrappedVertex *vertices;
    uint32_t *loose, loose_count; // the vertices that move, in order
    Winding winding;
} Shrinkwrap;

// Fill in the first five, with the rest zeroed. These two are false when out of memory; release it either way.
bool shrinkwrap_start(Shrinkwrap *wrap);
// Fills in the morph's vertices, which the caller frees. It evaluates the armature's rig.
bool shrinkwrap_find(Shrinkwrap *wrap, Stance stance, SkinMorph *morph);
void shrinkwrap_release(Shrinkwrap *wrap);
