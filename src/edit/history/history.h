// Undo and redo. Changes made through these functions gather in an open step, until that is committed or cancelled.
//
// A step stores what changed, never a copy of the scene. Once a change fails (past a limit, or out of memory) the rest
// of the step does nothing and its commit takes it all back, so an edit needs no error handling of its own.
#pragma once

#include "scene/graph/subgraph.h"

#define HISTORY_MAX_BYTES ((size_t)1 << 30) // past this, the oldest steps are forgotten

typedef struct Change Change;

typedef struct {
    const char *name; // a string that is never freed, such as "Move"
    uint32_t focus;   // a node for the user to carry on from after undoing it, or NO_INDEX
} StepLabel;

typedef struct {
    StepLabel label;
    uint64_t serial;
    Change *changes;
    size_t count;
    size_t animation_bytes; // of the poses and clips when it was made, which it holds if it changed them
} Step;

// Starts zeroed but for the scene.
typedef struct {
    Scene *scene;
    Step *steps;
    size_t step_count, step_capacity;
    size_t done;  // the steps from here on have been undone
    size_t bytes; // held by the steps
    uint64_t last_serial, forgotten_serial;

    Change *open;
    size_t open_count, open_capacity;
    bool kept_settings, kept_animation, adds_nodes, failed;
    Error error;
} History;

void history_release(History *history);

// After these, the thing itself may be changed directly and any number of times, until the step ends. The settings are
// SceneSettings and the groups. False once the step has failed: then leave the thing alone.
bool history_keep_position(History *history, uint32_t node);
bool history_keep_style(History *history, uint32_t node);
bool history_keep_segment_style(History *history, uint32_t segment);
bool history_keep_face_style(History *history, uint32_t face);
bool history_keep_settings(History *history);
// The same for the poses and clips. It returns the scene's, which may be empty, or NULL once the step has failed.
Animation *history_keep_animation(History *history);

// A new node gets the next id, and a new group goes last in the order. All give NO_INDEX once the step has failed.
uint32_t history_add_node(History *history, NodeData data);
uint32_t history_add_segment(History *history, uint32_t parent, uint32_t child, uint32_t keys, SegmentStyle style);
uint32_t history_add_face(History *history, const uint32_t nodes[3], uint32_t keys, FaceStyle style);
uint32_t history_add_group(History *history, SceneGroup group);

// As subgraph_copy, with new ids. If the step fails, `node_of` is incomplete.
void history_add_subgraph(History *history, SubgraphCopy copy);

// For a caller that adds to the scene directly, as adding a file does. Marking keeps the settings and makes room for so
// many nodes, segments and faces, and is false once the step has failed. Those added since then join the step, without
// fail.
typedef struct {
    uint32_t node_slots, segment_slots, face_slots;
} SceneMark;
bool history_mark(History *history, size_t additions, SceneMark *mark);
void history_take_additions(History *history, SceneMark mark);

// Its own radii stay with their nodes.
void history_reverse_segment(History *history, uint32_t segment);
// A node that one of these leaves alone stays in the group of what is removed.
void history_remove_segment(History *history, uint32_t segment);
void history_remove_face(History *history, uint32_t face);
// With its segments and faces.
void history_remove_node(History *history, uint32_t node);

// These fail the open step. Its commit gives the first reason.
void history_fail(History *history, const char *reason);
void history_out_of_memory(History *history);

// Carries what the open step has done to the model into every pose (see scene/poses/retarget.h). The commit does this,
// so call it only, and once, for a step that is never committed.
void history_carry_poses(History *history);

// Ends the open step. One that changed nothing is dropped. False, with the scene as it was, when the step failed.
bool history_commit(History *history, StepLabel label, Error *error);
void history_cancel(History *history);

// Each returns the step that it took back or made again, or NULL when there is none. Any open step is cancelled.
const Step *history_undo(History *history);
const Step *history_redo(History *history);

// The same number whenever undo and redo come back to the same point, and otherwise never. It starts at 0.
uint64_t history_state(const History *history);
