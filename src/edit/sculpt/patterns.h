// Rings, arcs and rows of copies. Each is made within the session's open step, taken into an empty drag set, and
// selected. It can then be laid out any number of times. With the mirror on it has a mirror image, unless it is its
// own.
#pragma once

#include "edit/session/drag_set.h"

enum { PATTERN_MAX_COUNT = 1000 };

// `count` nodes like `model`, in the active group, each joined to the next. They start at the model's position.
void pattern_make_ring(DragSet *drag_set, EditSession *session, NodeData model, int count, bool closed);

typedef struct {
    Vec3 center;
    Vec3 axis;  // of length 1
    Vec3 first; // from the centre to the first node, perpendicular to the axis
    double step_degrees;
} Circle;

void pattern_lay_circle(DragSet *drag_set, EditSession *session, Circle circle);

// A chain of `count` new nodes between the two selected ones, in place of any segment that joins them. Faces on that
// edge follow the chain.
void pattern_make_arc(DragSet *drag_set, EditSession *session, int count);

// Lays it along a circle's arc from a to b that turns through so many degrees (less than 360), bulging toward `side`.
void pattern_lay_arc(DragSet *drag_set, EditSession *session, const Vec3 ends[2], Vec3 side, double degrees);

// Copies the selection until there are `count` of it. Each held node's `weight` is the number of its copy, from 1.
// Unless `joint` is NO_INDEX, it is not copied, and every copy is joined to it as the selection is.
void pattern_make_copies(DragSet *drag_set, EditSession *session, int count, uint32_t joint);
