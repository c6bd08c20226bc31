// How far an edge is from the surface. Its ends are on the surface and know its normals, which mostly settles that
// without asking the field.
#pragma once

#include "mesh/remesh/patch.h"

// An edge, as a side of one face.
typedef struct {
    const Vertex *ends[2];
    const Tangent *tangents[2]; // of the surface that the face lies on
} Chord;

// The tangent that is nearest to a face's normal.
static inline const Tangent *vertex_tangent_for(const Vertex *vertex, Vec3 normal)
{
    const Tangent *best = vertex->tangents;
    for (int i = 1; i < vertex->rank; i++)
        if (vec3_dot(tangent_normal(&vertex->tangents[i]), normal) > vec3_dot(tangent_normal(best), normal))
            best = &vertex->tangents[i];
    return best;
}

static inline Chord chord_of(const Vertex *a, const Vertex *b, Vec3 normal)
{
    return (Chord){{a, b}, {vertex_tangent_for(a, normal), vertex_tangent_for(b, normal)}};
}

// Both are over the tolerance, and leave out the offsets of the ends.
typedef struct {
    double likely; // negative where the chord is inside the solid
    double most;   // its size is no more than this, if the surface holds no surprise between the ends
    double at;     // from 0 to 1: where it is greatest
} Sag;

// From the normals alone. Each end is some way from the other's tangent, and the curve stays within the triangle that
// the tangents make. A parabola comes half way to its apex.
static inline Sag sag_estimate(const Chord *chord)
{
    Vec3 along = vec3_sub(chord->ends[1]->position, chord->ends[0]->position);
    double rise = chord->tangents[1]->offset - chord->tangents[0]->offset;
    double a = vec3_dot(tangent_normal(chord->tangents[0]), along) - rise;
    double b = rise - vec3_dot(tangent_normal(chord->tangents[1]), along);
    double per_tolerance = 1 / min_of(chord->ends[0]->tolerance, chord->ends[1]->tolerance);
    if (a * b <= 0) { // It is an S.
        double larger = fabs(a) > fabs(b) ? a : b;
        return (Sag){0.1 * larger * per_tolerance, 0.25 * fabs(larger) * per_tolerance, fabs(a) > fabs(b) ? 0.3 : 0.7};
    }
    double at = b / (a + b), apex = a * at * per_tolerance;
    return (Sag){(0.5 + 0.8 * (at - 0.5) * (at - 0.5)) * apex, fabs(apex), at};
}

// The same, but from samples of the field unless the estimate is sure, or is sure to be under `small`.
Sag sag_measure(Patch *patch, const Chord *chord, double small);

// The tangents that two vertices have in common, in `shared`. Returns how many.
int vertices_share(const Vertex *a, const Vertex *b, Tangent shared[MOST_SMOOTH_SURFACES]);
