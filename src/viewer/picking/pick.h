// What is under the cursor, and which nodes have a handle to grab.
#pragma once

#include "edit/session/edit_session.h"
#include "viewer/input/viewport.h"

enum {
    PICK_SPARSE_NODES = 300, // up to this many, every node has a handle, even behind something
    PICK_MAX_HANDLES = PICK_SPARSE_NODES,
};

typedef enum { PICK_NOTHING, PICK_NODE, PICK_SEGMENT, PICK_SIDE, PICK_FACE } PickKind;

typedef struct {
    PickKind kind;
    uint32_t index;    // of the node, the segment or the face
    double h;          // along a segment or a side, from 0 to 1
    Vec3 point;        // the node, or that point of the axis or the triangle
    uint32_t ends[2];  // of a segment or a side
    double weights[3]; // barycentric, in a face
} Pick;

Pick pick_at(const EditSession *session, const Viewport *view, Pixel pixel);

bool pick_is_selected(const EditSession *session, Pick pick);

// Adds it to the selection, or takes it out. A side is selected as its two nodes.
void pick_toggle(EditSession *session, Pick pick);

// The node itself, or the nearest one of a segment, a side or a face.
Pick pick_as_node(const EditSession *session, Pick pick);

// The node nearest to a pixel on screen, however far that is, or NO_INDEX.
uint32_t pick_nearest_node(const EditSession *session, const Viewport *view, Pixel pixel);

// Whether a visible node lies exactly at p.
bool pick_has_node_at(const EditSession *session, Vec3 p);

typedef struct {
    uint32_t node;
    Pixel pixel;
    double strength; // opacity from 0 to 1: less when occluded, or far from the cursor in a dense scene
} Handle;

// Fills in up to PICK_MAX_HANDLES and returns their number. In a dense scene they are only near the cursor, spaced out,
// and there are none when `cursor` is NULL.
size_t pick_handles(const EditSession *session, const Viewport *view, const Pixel *cursor, Handle *handles);

// Where on the line through a and b a pixel's ray passes closest: 0 at a, 1 at b, and 0.5 when it is seen end-on.
double pick_along(const Viewport *view, Pixel pixel, Vec3 a, Vec3 b);
