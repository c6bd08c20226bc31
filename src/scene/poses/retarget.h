// Carries an edit of the model into the poses, whatever the edit was.
//
// A node that keeps its parent keeps its turn and shift, so moving it at rest moves it in every pose. A node with a new
// parent gets the move that leaves it where the pose had it. A new node that takes the place of a segment or a face
// stays on that, and any other new node, or a piece that was not posed, follows what it is joined to.
#pragma once

#include "scene/poses/rig.h"

// `after` is `before` edited, so that they share their slots. It may have more, and the animation may already move
// those. On failure, past the limit or out of memory, some poses may have changed.
bool animation_retarget(Animation *animation, const Scene *before, const Scene *after, Error *error);

// The scene's animation for only some of its groups, which move as they do in the whole. `keep` is by slot, and the
// nodes keep their slots. NULL on failure.
Animation *animation_for_groups(const Scene *scene, const bool *keep, Error *error);
