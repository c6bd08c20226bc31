// Posing: moving a limb with every length kept. limb.h says what a limb is.
//
// What is taken includes the loose pieces that rest on it (attachments.h). A lack of memory fails the session's open
// step.
#pragma once

#include "edit/pose/chain_solver.h"
#include "edit/session/drag_set.h"

// Adds each selected node's limb to the selection. The node picked last stays the last.
void pose_select_limbs(EditSession *session);

// The one joint at which shown segments join the held nodes to the rest of their piece, or NO_INDEX. Where one segment
// joins them, the joint is its held end if that is the anchor of several nodes, or if segments were picked. Otherwise
// it is the other end.
uint32_t pose_joint_of(const DragSet *drag_set, const EditSession *session);

// Takes what should turn or scale, and returns the joint to do it about, or NO_INDEX when the selection is no limb. One
// selected node stands for its limb.
uint32_t pose_take_swing(DragSet *drag_set, EditSession *session, uint32_t anchor);

// A node that is being dragged, with the chain above it. Starts zeroed.
typedef struct {
    Chain chain;        // with no bones when the node is a root, whose piece moves whole
    uint32_t base;      // the node that the chain hangs from
    int forks_passed;   // as asked for, unless the chain ran out first
    bool turns_head;    // the node is a snout, and its whole head is the last bone (head.h)
    bool can_pass_more; // the base is a branch point with more above it
} Pose;

typedef struct {
    uint32_t node;
    int forks_to_pass; // branch points that the chain goes on past, carrying their other branches
    Vec3 facing;       // as in chain_prepare
} PoseRequest;

// The chain ends at a branch point other than a head, a pinned node, a hidden segment, the root, or the mirror if it
// starts off that. Nodes within the branch point's ball count as part of it. The node becomes held[0] of an empty drag
// set. False, having taken nothing, when it is in a loop or hangs from a hidden segment.
bool pose_take(Pose *pose, DragSet *drag_set, EditSession *session, PoseRequest request);

// Brings the node as near to a target as its chain allows.
void pose_reach(Pose *pose, DragSet *drag_set, EditSession *session, Vec3 target);
void pose_release(Pose *pose);

// Of a segment's two ends, the one further from the root.
uint32_t pose_outer_end(const Scene *scene, uint32_t segment);

// The rest work within the session's open step.

// Pins the selected nodes and their twins, or frees them if all are pinned. Returns whether they are pinned now.
bool pose_toggle_pins(EditSession *session);

// Makes a node the root of its piece. A tracing is turned to hang from it, which SWC can hold; any other node is
// marked.
void pose_set_root(EditSession *session, uint32_t node);
