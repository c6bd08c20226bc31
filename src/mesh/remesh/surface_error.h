// Measures how far points, edges and triangles are from the surface, in grid units, and finds its creases. A crease is
// where two smooth surfaces (see field/smooth_surfaces.h) meet, and a corner is where three do.
#pragma once

#include "field/smooth_surfaces.h"

// How far the mesh may be from the surface: min(error, share * radius), but never less than `least`.
typedef struct {
    double error;
    double solid_share, cut_share; // of the radius there
    double least;
} Tolerance;

enum { CROWDED_PARTS = 300 }; // where more parts than this reach a box, samples are too slow to take many

// The surface and its tolerances, shared by all threads.
typedef struct {
    const Shape *shape;
    const Cone *cones;
    Tolerance tolerance;
    double gap; // the least distance between triangles, and the least height of one
} ErrorModel;

// The field within one box, reduced to the parts that matter there. Starts zeroed.
typedef struct {
    LocalField field;
    Box box;
    const ErrorModel *model;
    bool prefers_tree; // for a smaller box, searching the shape's tree is faster than filtering this list
    LocalPart *kept, *found;
    size_t kept_capacity, found_capacity;
} SurfaceError;

// Both prepare for samples in a box, the second from a SurfaceError whose own box contains it. False when out of
// memory.
bool surface_error_from_shape(SurfaceError *surface_error, const ErrorModel *model, Box box);
bool surface_error_narrow(SurfaceError *surface_error, const SurfaceError *whole, Box box);
void surface_error_release(SurfaceError *surface_error);

typedef struct {
    double distance; // to the surface, negative inside
    Vec3 normal;
    double tolerance, radius;
    bool is_flat; // on a plane
} SurfaceSample;

SurfaceSample surface_error_sample(const SurfaceError *surface_error, Vec3 p);

// Samples each smooth surface near p, starting with the one that gives the field its value. Returns their number.
int surface_error_sample_surfaces(const SurfaceError *surface_error, Vec3 p,
                                  SurfaceSample samples[MOST_SMOOTH_SURFACES]);

// The shortest step that changes the distances to `count` surfaces by `changes`. False if they are nearly parallel.
bool surface_error_step(const SurfaceSample *samples, const double *changes, int count, Vec3 *step);

// Projects p onto the surface (`rank` 1), a crease (2) or a corner (3) by Newton's method, and samples the surfaces
// there. False if that does not converge within the box.
bool surface_error_project(const SurfaceError *surface_error, Vec3 *p, int rank,
                           SurfaceSample samples[MOST_SMOOTH_SURFACES]);

// The greatest distance from the surface among some samples.
typedef struct {
    float relative; // divided by the local tolerance, so above 1 is too far
    float distance; // in cells; this maximum may come from another sample
} Deviation;

static inline Deviation deviation_of(SurfaceSample sample)
{
    return (Deviation){(float)(fabs(sample.distance) / sample.tolerance), (float)fabs(sample.distance)};
}

static inline Deviation deviation_max(Deviation a, Deviation b)
{
    return (Deviation){a.relative > b.relative ? a.relative : b.relative,
                       a.distance > b.distance ? a.distance : b.distance};
}

typedef struct {
    Deviation deviation;
    double at; // where the relative deviation is greatest, from 0 to 1
} EdgeDeviation;

// Leaves out the endpoints. It stops early once the relative deviation exceeds `enough`.
EdgeDeviation surface_error_edge(const SurfaceError *surface_error, Vec3 a, Vec3 b, double enough);

// Includes the edges and corners, and takes more samples.
Deviation surface_error_triangle(const SurfaceError *surface_error, const Vec3 corners[3]);
