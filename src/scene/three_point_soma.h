// Keeps the two outer points of a three-point soma out of the graph that is edited and drawn.
//
// A file gives a round soma as a centre and two sides, which together stand for one sphere. Folding removes the sides
// from the graph and marks the centre `soma_center`. The sides keep their slots, so their order, ids, keys and comments
// survive. Unfolding, for a writer, puts them back wherever the centre has gone.
#pragma once

#include "scene/scene.h"

// Folds each node from this slot on that is marked `soma_side` and has one segment, to a node that is not so marked.
// A side that carries a branch stays an ordinary node. When out of memory it is false, and the scene is unchanged.
bool soma_fold(Scene *scene, uint32_t first_node);

// Makes sure that folding cannot fail after nodes of `from` are added to the scene. False when out of memory.
bool soma_reserve(Scene *scene, const Scene *from);

// Puts the sides back. A copy of a centre, which has none yet, gets new ones along Y.
// False when out of memory: destroy the scene then.
bool soma_unfold(Scene *scene);

// The scene as a file holds it: the scene itself if there is nothing to unfold, or else a copy, which is also left in
// `*copy` for the caller to destroy. NULL when out of memory.
const Scene *soma_unfolded(const Scene *scene, Scene **copy);
