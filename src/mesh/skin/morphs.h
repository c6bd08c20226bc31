// Corrective morph targets. Joints pinch a bend, stretch the blend's webs and cannot carve, so where a clip leaves the
// skin visibly off the posed surface, a morph target puts it back.
#pragma once

#include "mesh/skin/skin.h"

// The skin has its weights and its sampled clips, and the mesh is in the file's space. It evaluates the armature's rig.
// Fails when cancelled or out of memory.
bool morphs_find(Skin *skin, Armature *armature, const Scene *scene, MeshedShape meshed, SkinSpace space,
                 Progress progress, Warnings warnings, Error *error);
