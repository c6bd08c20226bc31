// Edits that add nodes to segments and faces without changing the shape. They keep to the contract of edit.h.
#pragma once

#include "edit/session/edit_session.h"

// Splits the segment and the faces on an edge, at h of the way from `a` to `b`. It returns the new node, or NO_INDEX
// when there is no such edge. It ignores the mirror and the selection.
uint32_t split_edge(History *history, uint32_t a, uint32_t b, double h);

// The same as an edit.
void edit_split_edge_at(EditSession *session, uint32_t a, uint32_t b, double h);

// Splits a face in three, at the point with those barycentric weights.
void edit_split_face_at(EditSession *session, uint32_t face, const double weights[3]);

// Splits each selected segment, and each side of a selected face, in the middle. So a face becomes four. Two nodes
// select the side between them. False, having done nothing, when none of those is selected.
bool edit_split(EditSession *session);
