// A scene that is being edited, with what edits need: its shape, its history, the selection and the mirror.
//
// An edit (edit.h, drag_set.h) changes the scene within the history's open step. Finish it with edit_session_commit
// (commit.h) or edit_session_cancel, and call edit_session_refresh before the shape is next used.
#pragma once

#include "edit/history/history.h"
#include "edit/session/selection.h"
#include "field/shape/shape.h"

typedef struct {
    Scene *scene;
    Shape *shape;
    History history;
    Selection selection;
    bool mirror;             // repeat every edit across X = 0
    bool posing;             // a drag bends the chain above its node
    bool soft;               // neighbours follow a move or a change of radius
    double soft_reach;       // along the skeleton; 0 until it is first needed
    uint16_t group;          // the slot of the active group, which takes what grows from nothing
    uint32_t focus;          // the node picked last, as of the last refresh between steps
    IndexSet ghost_parts;    // the shape's that cut or paint, as of the last refresh
    uint64_t selection_seen; // its revision when the active group last followed it
    uint64_t shape_seen;     // the shape's revision when `ghost_parts` last followed it
    Shape *unhidden_shape;   // for edit_session_unhidden_shape; NULL until that is needed

    // In a posed copy, the model's twins by slot, and otherwise NULL. There the mirror only keeps the spine on its
    // plane, and pose_fit.h turns the twins.
    const uint32_t *model_twins;

    // For the open step's commit (coincident.h).
    IndexSet copies;         // nodes that were made on top of others, to be moved away
    uint32_t members_before; // the scene's count of segments and faces when the open step began
    IndexSet meeting_twins;  // pairs of nodes that have been on the mirror together

    // For a scene that was opened with a blend too slow to draw: its Shape.swell then, or else 0, and the reason.
    double slow_swell;
    Error slow_reason;
} EditSession;

// Takes the scene, even on failure. False when out of memory, with nothing to release.
bool edit_session_start(EditSession *session, Scene *scene, Error *error);
void edit_session_release(EditSession *session);

// Brings the shape up to date, and makes the group of a new selection the active one. It fails as shape_update does.
bool edit_session_refresh(EditSession *session, Error *error);

// As history_cancel, history_undo and history_redo, and they keep the selection valid. The last two return the step's
// name, or NULL.
void edit_session_cancel(EditSession *session);
const char *edit_session_undo(EditSession *session);
const char *edit_session_redo(EditSession *session);

// Tidies up after any of those, or a commit. If all that was selected is gone, it selects `focus`.
void edit_session_end_step(EditSession *session, uint32_t focus);

// Notes a new node that was made on top of another, by an extrusion, a copy or a pattern. NO_INDEX is ignored.
void edit_session_note_copy(EditSession *session, uint32_t node);

// Notes two mirror twins that have met on the plane.
void edit_session_note_twins(EditSession *session, uint32_t node, uint32_t twin);

// Releases a set that an edit has used, and fails the open step if the set ran out of memory.
void edit_session_release_set(EditSession *session, IndexSet *set);

// Whether any group is hidden.
bool edit_session_hides_any(const EditSession *session);

// The shape as it would be with every group shown. NULL when out of memory.
const Shape *edit_session_unhidden_shape(EditSession *session);

static inline Vec3 edit_session_position(const EditSession *session, uint32_t node)
{
    return session->scene->nodes[node].data.position;
}

// What a node is drawn with, but for members that have their own radii.
static inline double edit_session_radius(const EditSession *session, uint32_t node)
{
    return shape_node_radius(session->shape, &session->scene->nodes[node].data);
}

// The group and the radii of a segment that grows from a node. It continues one of the node's own members: a segment
// before a face, then one in the active group, and the segment from the parent before others.
SegmentStyle edit_session_style_at(const EditSession *session, uint32_t node);

// The active group, to put a new node in. If it is hidden, this shows it within the open step.
uint16_t edit_session_group_for_new(EditSession *session);

// The group of what was selected last. The selection must not be empty.
uint16_t edit_session_selected_group(const EditSession *session);

// In a scene that has no radii, gives every node the default radius, so that setting one does not collapse the rest.
void edit_session_adopt_default_radius(EditSession *session);

static inline Vec3 scene_within_limits(Vec3 p)
{
    const Vec3 limit = {SCENE_MAX_VALUE, SCENE_MAX_VALUE, SCENE_MAX_VALUE};
    return vec3_min(vec3_max(p, vec3_scale(limit, -1)), limit);
}

static inline Vec3 mirror_point(Vec3 p)
{
    return (Vec3){0 - p.x, p.y, p.z}; // Unlike negation, this never gives -0.
}

// The shown node at a node's mirror image: itself when it lies on the plane, and NO_INDEX when there is none. One in
// the node's own group comes first. It searches the shape, so ask before anything moves.
uint32_t edit_session_find_image(const EditSession *session, uint32_t node);

// The same, but NO_INDEX while the mirror is off.
static inline uint32_t edit_session_twin(const EditSession *session, uint32_t node)
{
    return session->mirror ? edit_session_find_image(session, node) : NO_INDEX;
}

// The shown member between the twins of a member's nodes, or NO_INDEX.
Member edit_session_twin_member(const EditSession *session, Member member);
uint32_t edit_session_twin_segment(const EditSession *session, uint32_t segment);
void edit_session_add_twin_members(const EditSession *session, IndexSet *members);
