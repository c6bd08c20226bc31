// The field as a measuring tool, in grid units: how far points, edges and triangles are from the surface, and where
// its creases are.
#pragma once

#include "sheets.h"

// How far the mesh may be from the surface: the least of the first three, but never less than the last.
typedef struct {
    double error;
    double solid_share, cut_share; // of the radius there
    double least;
} Tolerance;

enum { GAUGE_CROWD = 300 }; // with more parts than this, readings are too slow to take many

// What all gauges on one surface share.
typedef struct {
    const Shape *shape;
    const Cone *cones;
    Tolerance tolerance;
    double gap; // that triangles keep between them, and the least height of one
} Standard;

// Starts zeroed. It is right within its box.
typedef struct {
    LocalField field;
    Box box;
    const Standard *standard;
    bool prefers_tree; // the shape's tree finds the parts in a smaller box sooner than this list would
    LocalPart *room, *found;
    size_t room_capacity, found_capacity;
} Gauge;

// Set a gauge to a box, around some of the mesh, from the whole shape or from a gauge that holds the box. False when
// out of memory.
bool gauge_from_shape(Gauge *gauge, const Standard *standard, Box box);
bool gauge_narrow(Gauge *gauge, const Gauge *whole, Box box);
void gauge_release(Gauge *gauge);

typedef struct {
    double distance; // to the surface, negative inside
    Vec3 normal;
    double tolerance, radius;
    bool is_flat; // on a plane
} Reading;

Reading gauge_read(const Gauge *gauge, Vec3 p);

// Reads each of the sheets that meet near p, the field's own first, and returns how many.
int gauge_read_sheets(const Gauge *gauge, Vec3 p, Reading readings[MOST_SHEETS]);

// The shortest step that changes the distances to `count` sheets by these amounts. False if they are near parallel.
bool gauge_step(const Reading *readings, const double *changes, int count, Vec3 *step);

// Moves p onto the surface (`rank` 1), a crease (2) or a corner (3), and reads the sheets there. False if there is
// none.
bool gauge_settle(const Gauge *gauge, Vec3 *p, int rank, Reading readings[MOST_SHEETS]);

// The worst of some readings.
typedef struct {
    float share;    // of the tolerance
    float distance; // the greatest, which may be elsewhere
} Miss;

static inline Miss miss_of(Reading reading)
{
    return (Miss){(float)(fabs(reading.distance) / reading.tolerance), (float)fabs(reading.distance)};
}

static inline Miss miss_worse(Miss a, Miss b)
{
    return (Miss){a.share > b.share ? a.share : b.share, a.distance > b.distance ? a.distance : b.distance};
}

typedef struct {
    Miss miss;
    double at; // where its share is worst, from 0 to 1
} EdgeMiss;

// Between the ends. It stops early once the share is past `enough`.
EdgeMiss gauge_edge(const Gauge *gauge, Vec3 a, Vec3 b, double enough);

// Over the whole triangle, with more readings.
Miss gauge_triangle(const Gauge *gauge, const Vec3 corners[3]);
