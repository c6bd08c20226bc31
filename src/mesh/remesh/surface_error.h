// The field as a measuring tool, in grid units: how far points, edges and triangles are from the surface, and where
// its creases are.
#pragma once

#include "field/smooth_surfaces.h"

// How far the mesh may be from the surface: the least of the first three, but never less than the last.
typedef struct {
    double error;
    double solid_share, cut_share; // of the radius there
    double least;
} Tolerance;

enum { SURFACE_ERROR_CROWD = 300 }; // with more parts than this, readings are too slow to take many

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
} SurfaceError;

// Set a gauge to a box, around some of the mesh, from the whole shape or from a gauge that holds the box. False when
// out of memory.
bool surface_error_from_shape(SurfaceError *surface_error, const Standard *standard, Box box);
bool surface_error_narrow(SurfaceError *surface_error, const SurfaceError *whole, Box box);
void surface_error_release(SurfaceError *surface_error);

typedef struct {
    double distance; // to the surface, negative inside
    Vec3 normal;
    double tolerance, radius;
    bool is_flat; // on a plane
} Reading;

Reading surface_error_read(const SurfaceError *surface_error, Vec3 p);

// Reads each of the sheets that meet near p, the field's own first, and returns how many.
int surface_error_read_surfaces(const SurfaceError *surface_error, Vec3 p, Reading readings[MOST_SMOOTH_SURFACES]);

// The shortest step that changes the distances to `count` sheets by these amounts. False if they are near parallel.
bool surface_error_step(const Reading *readings, const double *changes, int count, Vec3 *step);

// Moves p onto the surface (`rank` 1), a crease (2) or a corner (3), and reads the sheets there. False if there is
// none.
bool surface_error_settle(const SurfaceError *surface_error, Vec3 *p, int rank, Reading readings[MOST_SMOOTH_SURFACES]);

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
EdgeMiss surface_error_edge(const SurfaceError *surface_error, Vec3 a, Vec3 b, double enough);

// Over the whole triangle, with more readings.
Miss surface_error_triangle(const SurfaceError *surface_error, const Vec3 corners[3]);
