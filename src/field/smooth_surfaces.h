// The field as smooth surfaces that meet at creases: each part of an unblended group, each blended group, each
// plane.
#pragma once

#include "field/local_field.h"

typedef enum { SURFACE_SOLID, SURFACE_CUT, SURFACE_PLANE } SmoothSurfaceKind;

typedef struct {
    double value;
    Vec3 gradient;   // of length 1 on a capsule or a plane, and often shorter in a blend
    double radius;   // of the capsules that shape it, as far as a blend swells them; a plane has that of what it cuts
    uint32_t source; // the plane, or the part that shapes it most
    uint8_t kind;    // a SmoothSurfaceKind
    bool is_flat;    // on a plane, or on a slab's flat
} SmoothSurface;

enum { MOST_SMOOTH_SURFACES = 3 };

// Surfaces that meet at less than 20 degrees make no crease.
#define CREASE_COSINE 0.94

// A capsule, precomputed for many distance queries.
typedef struct {
    Vec3 start, axis; // the latter has length 1, or is zero for a sphere
    double length, radius;
    double sine, cosine, tangent; // of the angle at which it widens
    const Slab *slab;             // if the part is one; then only the radius is set, to its greatest
} Cone;

// One for each of the shape's parts; release them with free(). NULL when out of memory.
Cone *cones_create(const Shape *shape);

// That of one solid part alone.
SmoothSurface cone_surface_at(const Cone *cones, uint32_t part, Vec3 p);

// The surface that gives the field its value at p. That is infinite where the field has no parts.
SmoothSurface smooth_surface_at(const LocalField *field, const Cone *cones, Vec3 p);

// That surface, and then those nearest to it in value that would make a crease with it. Returns how many.
int smooth_surfaces_at(const LocalField *field, const Cone *cones, Vec3 p,
                       SmoothSurface surfaces[MOST_SMOOTH_SURFACES]);
