// What a mesher is asked for, and what it gives back, in work units.
#pragma once

#include "mesh/accuracy.h"
#include "mesh/triangle_mesh.h"
#include "mesh/work_mesh.h"

typedef enum {
    SURFACE_MADE,
    SURFACE_TOO_LARGE, // it would have more than MESH_MAX_TRIANGLES
    SURFACE_TORN,      // it is not closed; another attempt, with the grid elsewhere, is unlikely to be
    SURFACE_FAILED,    // cancelled, or out of memory; the error says which
} SurfaceOutcome;

typedef struct {
    const Shape *shape;
    Accuracy accuracy;
    double reach; // the surface is within this of the origin along each axis
    Progress progress;
    int attempt;              // how many have failed
    bool is_shaded_by_vertex; // so a crease needs vertices close beside it, or its normal would spread
} SurfaceRequest;

typedef struct {
    PlainMesh mesh;
    double error;  // the greatest distance from the surface that was measured
    Vec3 furthest; // where that is
    Vec3 trouble;  // where it is torn, or else has the finest detail
    Box *suspects; // around the triangles that may not survive rounding
    uint32_t suspect_count;
} MadeSurface;
