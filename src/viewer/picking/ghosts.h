// A cut cannot be seen, so the viewer shows its capsules as ghosts: those of the active group, and those near the
// cursor.
#pragma once

#include "edit/session/edit_session.h"
#include "field/trace/trace.h"
#include "viewer/input/viewport.h"

enum { GHOST_MAX_COUNT = 256 };

typedef struct {
    const Part *part;
    Capsule outline; // in the picture, in pixels, with z = 0
    double strength; // from 0 to 1: less for one that the cursor is only approaching
} Ghost;

// Fills in up to GHOST_MAX_COUNT that are in the picture, and returns their number. `cursor` may be NULL.
size_t ghosts_find(const EditSession *session, const Viewport *view, const Pixel *cursor, Ghost *ghosts);

// How strongly a node's handle shows: 1 unless only cuts use it, and then as its ghosts do.
double ghost_strength_of_node(const EditSession *session, const Viewport *view, const Pixel *cursor, uint32_t node);

// The cut that a click means, given what the pixel's ray hit, or NULL. A cut is taken by the face that it has carved or
// by its axis, and in the active group by any part of its ghost.
const Part *ghost_at(const EditSession *session, const Viewport *view, Pixel pixel, RayHit hit);
