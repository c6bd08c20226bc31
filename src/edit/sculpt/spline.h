// The curve that Smooth puts in place of a segment: a cubic Hermite spline for the axis, and another for the radius.
#pragma once

#include "edit/session/edit_session.h"

enum { SPLINE_MAX_SUBSEGMENTS = 64 };
#define SPLINE_DEFAULT_DEGREES 1.5

typedef struct {
    Vec3 start, chord;
    Vec3 tangents[2]; // at the ends, for a parameter that runs from 0 to 1
    double start_radius, radius_change;
    double radius_slopes[2]; // at the ends, per chord length
} Spline;

typedef struct {
    Vec3 position;
    double radius;
    double h; // how far along the chord it lies, from 0 to 1
} SplinePoint;

// The spline runs on smoothly into the segment's continuation at each end. At a branch point, two segments continue
// each other when each is the other's best match in direction, thickness and group. `smoothed` breaks ties.
Spline spline_fit(const EditSession *session, const IndexSet *smoothed, uint32_t segment);

SplinePoint spline_at(const Spline *spline, double t);

// Chooses where to cut a spline so that its surface turns by about `degrees` at each joint. Returns the number of
// subsegments, which is 1 for a straight one, and fills in one parameter fewer than that.
int spline_place_cuts(const Spline *spline, double degrees, double cuts[SPLINE_MAX_SUBSEGMENTS]);
