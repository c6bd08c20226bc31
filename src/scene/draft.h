// A scene that is being edited, with what edits need: its shape, its history, the selection and the mirror.
//
// An edit (edit.h, grip.h) changes the scene within the history's open step. Finish it with draft_commit or
// draft_cancel, and call draft_refresh before the shape is next used.
#pragma once

#include "history.h"
#include "selection.h"
#include "shape.h"

typedef struct {
    Scene *scene;
    Shape *shape;
    History history;
    Selection selection;
    bool mirror;    // repeat every edit across X = 0
    uint32_t focus; // the node picked last, as of the last refresh between steps
} Draft;

// Takes the scene, even on failure. False when out of memory, with nothing to release.
bool draft_start(Draft *draft, Scene *scene, Error *error);
void draft_release(Draft *draft);

// Brings the shape up to date. It fails as shape_update does.
bool draft_refresh(Draft *draft, Error *error);

// As history_commit, history_cancel, history_undo and history_redo, and they keep the selection valid.
// The last two return the step's name, or NULL.
bool draft_commit(Draft *draft, const char *name, Error *error);
void draft_cancel(Draft *draft);
const char *draft_undo(Draft *draft);
const char *draft_redo(Draft *draft);

static inline Vec3 draft_position(const Draft *draft, uint32_t node)
{
    return draft->scene->nodes[node].data.position;
}

// What a node is drawn with.
static inline double draft_radius(const Draft *draft, uint32_t node)
{
    return shape_node_radius(draft->shape, &draft->scene->nodes[node].data);
}

static inline Vec3 mirror_point(Vec3 p)
{
    return (Vec3){0 - p.x, p.y, p.z}; // Unlike negation, this never gives -0.
}

// The node at a node's mirror image: itself when it lies on the plane, and NO_INDEX when there is none or the mirror is
// off. It searches the shape, so ask before anything moves.
uint32_t draft_twin(const Draft *draft, uint32_t node);

// The segment between the twins of a segment's ends, or NO_INDEX.
uint32_t draft_twin_segment(const Draft *draft, uint32_t segment);
