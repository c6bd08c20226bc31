// A cut or paint has no surface of its own, so the viewer draws its parts as translucent outlines, or ghosts. It does
// so for the active group, and near the cursor.
#pragma once

#include "edit/session/edit_session.h"
#include "field/trace/trace.h"
#include "viewer/input/viewport.h"

enum { GHOST_MAX_COUNT = 256 };

typedef struct {
    const Part *part;
    Capsule outline; // in the picture, in pixels, with z = 0
    Slab flat;       // the same for a slab, in place of `outline`
    double strength; // opacity from 0 to 1, which fades with the distance from the cursor
} Ghost;

// From a pixel to the outline, in pixels. Negative inside.
double ghost_distance(const Ghost *ghost, Pixel pixel);

// Fills in up to GHOST_MAX_COUNT that are in the picture, and returns their number. `cursor` may be NULL.
size_t ghosts_find(const EditSession *session, const Viewport *view, const Pixel *cursor, Ghost *ghosts);

// The opacity of a node's handle: 1, or that of its ghosts if only cuts and paint use it.
double ghost_strength_of_node(const EditSession *session, const Viewport *view, const Pixel *cursor, uint32_t node);

// The cut or paint that a click means, given what the pixel's ray hit, or NULL. Each is picked by the surface that it
// has carved or coloured, and in the active group by any part of its ghost. A cut is also picked by its axis.
const Part *ghost_at(const EditSession *session, const Viewport *view, Pixel pixel, RayHit hit);
