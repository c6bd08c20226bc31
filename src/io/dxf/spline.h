// NURBS curves, and cubic curves through points, as chords.
#pragma once

#include "geom/vec3.h"

#include <stddef.h>

enum { SPLINE_MAX_DEGREE = 25 }; // as in AutoCAD
enum { CHORDS_PER_CIRCLE = 64 }; // A spline's chords are at least as close to it as these are to a circle.

typedef struct {
    size_t degree, count;
    const Vec3 *points;    // `count` control points
    const double *weights; // as many, or NULL
    const double *knots;   // count + degree + 1
} Spline;

// Takes the chords in order. Returns false to stop.
typedef struct {
    bool (*add)(void *context, Vec3 from, Vec3 to);
    void *context;
} ChordSink;

// Whether it has more points than its degree, weights above 0, and knots that never fall.
bool spline_is_valid(const Spline *spline);

// Every knot is the end of a chord, and no chord has length 0. False if the sink stops it.
bool spline_flatten(const Spline *spline, ChordSink sink);

// The cubic with continuous curvature through the points, parametrised by chord length.
typedef struct {
    const Vec3 *points; // at least two, each differing from the next, and a loop's last from its first
    size_t count;
    bool closed;
    Vec3 end_tangents[2]; // of any length; zero for an end with no curvature
} FitSpline;

// Every point is the end of a chord. `tangents` is scratch space, one for each point.
bool spline_flatten_fit(const FitSpline *fit, Vec3 *tangents, ChordSink sink);
