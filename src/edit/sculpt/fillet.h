// Rounding corners: each becomes an arc that touches both of its edges, a fillet. It is made within the session's open
// step, and can then be laid out at any radius.
//
// A corner is a node where just two edges meet at an angle, counting segments and the sides on a sheet's rim.
#pragma once

#include "edit/session/drag_set.h"

// A node of an arc is at corner + radius * offset.
typedef struct {
    Vec3 corner, offset;
} FilletPoint;

// Starts zeroed. Free `points`.
typedef struct {
    FilletPoint *points; // for each held node
    size_t capacity;
    double largest; // radius at which the arcs all fit their edges
} FilletSet;

// Rounds the selected corners and their twins. The arcs' nodes are taken into an empty drag set, and selected.
void fillets_make(FilletSet *fillets, DragSet *drag_set, EditSession *session);

void fillets_lay(const FilletSet *fillets, DragSet *drag_set, EditSession *session, double radius);
