// Contacts as flat shapes to draw over a picture: a yellow dot for a crossing, a green bar along an overlap, a magenta
// diamond for a collision and a blue triangle for a near miss. Each has a dark outline, and is faint when something
// else hides it.
#pragma once

#include "contact/contacts.h"
#include "render/camera.h"

enum {
    MARKER_MAX_CORNERS = 16,
    MARKER_MAX_POLYGONS = 6000, // crowded markers are thinned out to fit
};

typedef struct {
    float x_px, y_px;
} MarkerPoint;

// Convex, and clockwise on the screen.
typedef struct {
    MarkerPoint corners[MARKER_MAX_CORNERS];
    int corner_count;
    uint32_t color; // 0xRRGGBB in sRGB
    float opacity;
} MarkerPolygon;

// Starts zeroed. Fill the polygons in order.
typedef struct {
    MarkerPolygon *polygons;
    size_t count, capacity;
} Markers;

typedef struct {
    const Shape *shape; // up to date with the scene that the contacts are of
    Camera camera;
    double scale; // of the markers: at 1 they are about 14 pixels across
} MarkerView;

// Replaces the polygons. The result stays good until the contacts, the shape or the camera change.
// False, with no polygons, when out of memory.
bool markers_build(Markers *markers, const ContactList *contacts, const MarkerView *view);
void markers_release(Markers *markers);

// 0xRRGGBB in sRGB.
uint32_t marker_color(ContactKind kind);

// A kind's shape without its outline, for a legend or a list.
MarkerPolygon marker_symbol(ContactKind kind, MarkerPoint center, double radius_px);
