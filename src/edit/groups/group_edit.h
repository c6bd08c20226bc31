// Edits of groups: making them, filling them, ordering them and deleting them. Each works within the session's open
// step. Groups are identified by their slots.
#pragma once

#include "edit/session/edit_session.h"

// A group's place in the scene's order, or NO_INDEX when it has been deleted.
uint32_t group_edit_place(const Scene *scene, uint32_t slot);

bool group_edit_is_empty(const Scene *scene, uint32_t slot);

// Puts an empty group last, named `stem` with a number if that is taken, and makes it the active one.
void group_edit_add(EditSession *session, const char *stem, SceneGroup settings);

// Moves the selection, and its mirror image, to a group. A selected node with no selected member brings all of its
// own.
void group_edit_assign(EditSession *session, uint32_t slot);

typedef enum {
    NEW_GROUP_ALIKE, // with the settings of the group that it leaves and right after it, so that the same cuts carve it
    NEW_GROUP_CUT,   // last, so that it carves everything
    NEW_GROUP_CRISP, // last and with no blend, so that nothing carves it or melts into it
    NEW_GROUP_PAINT, // last, so that it colours everything
} NewGroupKind;

// Makes an active group of the selection, which must not be empty. A selection that is a whole group already becomes a
// cut, a crisp part or paint under its own name. Where a new cut or paint hangs from a solid node, it is made no
// thicker than at its thinnest.
void group_edit_from_selection(EditSession *session, NewGroupKind kind);

// False, having done nothing, when the name is empty or another group's.
bool group_edit_rename(EditSession *session, uint32_t slot, const char *name);
void group_edit_set(EditSession *session, uint32_t slot, SceneGroup settings);
void group_edit_move(EditSession *session, uint32_t slot, uint32_t place);

// Removes a group with its members, and the nodes that no other group uses. The only group is just emptied.
void group_edit_delete(EditSession *session, uint32_t slot);

// Selects a group's members in place of the selection. This does not change the scene.
void group_edit_select(EditSession *session, uint32_t slot);
