// The skeleton as a hierarchy, which turns a pose's local moves into a frame for every node (forward kinematics).
//
//     Rig rig;
//     if (rig_build(&rig, scene))
//         rig_evaluate(&rig, scene->animation, stance_of_clip(0, 0.25)); // now read rig.frames[node]
//     rig_release(&rig);
//
// A node's parent is the next node on its shortest way to the root of its piece. That way takes the sides of faces only
// where segments cannot reach, and ties go to the lower id. A piece that rests on another (resting.h) is carried by it.
#pragma once

#include "scene/poses/clip_curve.h"
#include "scene/poses/rig_state.h"

// False when out of memory. Release the rig either way.
bool rig_build(Rig *rig, const Scene *scene);
void rig_release(Rig *rig);

// Sets the moves and the frames. `animation` may be NULL for the scene at rest.
void rig_evaluate(Rig *rig, const Animation *animation, Stance stance);

// Sets the frames from moves that the caller has set.
void rig_apply_moves(Rig *rig);

// The node whose frame leads a node's: its parent, or for a root the first node of its carrier. NO_INDEX for neither.
// These links make a forest, as a skin's joints need.
uint32_t rig_leader(const Rig *rig, uint32_t node);

// The frame that a node would have if it had no move of its own, given those of the nodes before it.
NodeFrame rig_carried_frame(const Rig *rig, uint32_t node);

// The frame that its move gives it, likewise.
NodeFrame rig_frame_from_move(const Rig *rig, uint32_t node);

// The inverse of that: the move that gives a node the frame that it has now.
LocalMove rig_move_from_frames(const Rig *rig, uint32_t node);

// The turn nearest to `turn` that lays a node's bone along the line from its parent's frame to its own.
Quat rig_aimed_turn(const Rig *rig, uint32_t node, Quat turn);

// Makes the rig's moves a pose's. Records that they leave as they were stay as they were. False when out of memory.
bool rig_store_moves(const Rig *rig, ScenePose *pose);

// The length against which a node's shift is only rounding error, for pose_move_set.
double rig_size_at(const Rig *rig, uint32_t node);
