// The boundary representation of a union of capsules: a face for each body, and the creases between the faces.
#pragma once

#include "base/containers/u32_list.h"
#include "base/report.h"
#include "mesh/accuracy.h"
#include "mesh/brep/crease.h"
#include "mesh/remesh/clearance.h"
#include "mesh/remesh/small_box.h"
#include "mesh/triangle_mesh.h"

#include <stdatomic.h>

// A bare stretch of a crease. It runs with the face of its first body on the left.
typedef struct {
    uint32_t bodies[2];  // the lesser first
    uint32_t thirds[2];  // the body that it meets at each end; NO_INDEX twice for a whole loop
    uint32_t corners[2]; // the vertices there
    uint32_t first_knot, knot_count;
} Arc;

// The chord of a part of an arc.
typedef struct {
    const Arc *arc;
    uint32_t vertices[2];
    double along[2]; // where they are on the arc
    double sag;      // how far the arc is from it
} Edge;

// A triangle, with a box that is larger by the accuracy's gap.
typedef struct {
    uint32_t vertices[3]; // the first is NO_INDEX once it is removed
    uint32_t body;
    SmallBox box;
    float room; // how much deeper it could be
} Tile;

// A request to divide an edge where it is nearest to a point.
typedef struct {
    uint32_t edge;
    Vec3 near;
} Split;

typedef struct {
    Vec3 *items;
    size_t count, capacity;
} Vec3List;

#define NEW_VERTEX 0x80000000U // plus an index into BodyFace.inner, for a vertex that the model does not have yet

// What the other bodies leave bare of one body's surface.
typedef struct {
    U32List neighbours; // in order: the bodies whose triangles may touch its own
    Arc *arcs;          // those that it is the first body of, in order of the second
    Knot *knots;
    U32List edges;
    Tile *tiles;
    SmallBox box; // around the tiles
    Split *splits;
    Vec3List inner; // the vertices that its latest tiles added
    Vec3List hints; // where it must have a vertex
    size_t arc_count, arc_capacity, knot_count, knot_capacity, tile_count, split_count, split_capacity;
    bool is_stale;     // its tiles are yet to be made
    bool is_unchecked; // they are yet to be checked for crossings
    bool is_troubled;  // it lies in a way that is too near to a tie for doubles, so its balls should be moved
} BodyFace;

typedef struct {
    Accuracy accuracy;
    bool has_collars; // see SurfaceRequest.is_shaded_by_vertex
    Body *bodies;
    BodyFace *faces; // one for each body
    uint32_t count;
    Vec3List vertices;
    Edge *edges;
    size_t edge_count, edge_capacity;
    Progress progress;
    double done; // as last reported
    double foreseen_tiles;
    atomic_size_t tile_count;
    atomic_bool is_out_of_memory;
    bool is_cancelled;
} Model;

// Keeps the tiles, and what is needed to move them.
void model_release_edges(Model *model);
void model_release(Model *model);

// Passes on whether an allocation succeeded, and remembers a failure.
static inline bool model_allocated(Model *model, bool succeeded)
{
    if (!succeeded)
        model->is_out_of_memory = true;
    return succeeded;
}

// An edge has a tile on each side.
static inline bool model_is_too_large(const Model *model)
{
    return model->foreseen_tiles > MESH_MAX_TRIANGLES || model->tile_count > MESH_MAX_TRIANGLES ||
           2 * model->edge_count > MESH_MAX_TRIANGLES;
}

static inline bool model_has_failed(const Model *model)
{
    return model->is_out_of_memory || model->is_cancelled || model_is_too_large(model);
}

bool model_is_troubled(const Model *model);

// Runs `run` on all the bodies, some at a time and on all cores, while the progress goes from `start` to `end`. False
// if the model has failed or is troubled.
bool model_run(Model *model, double start, double end, void (*run)(void *context, size_t first, size_t end),
               void *context);

void model_report(Model *model, double done);

bool vec3_list_append(Vec3List *list, Vec3 item);
void face_request_split(Model *model, BodyFace *face, uint32_t edge, Vec3 near);

static inline bool tile_is_alive(const Tile *tile)
{
    return tile->vertices[0] != UINT32_MAX;
}

// -1 if it does not have the vertex.
static inline int tile_corner_of(const Tile *tile, uint32_t vertex)
{
    return tile->vertices[0] == vertex ? 0 : tile->vertices[1] == vertex ? 1 : tile->vertices[2] == vertex ? 2 : -1;
}

static inline Facet tile_facet(const Model *model, const Tile *tile)
{
    const Vec3 *at = model->vertices.items;
    return facet_of(tile->vertices, at[tile->vertices[0]], at[tile->vertices[1]], at[tile->vertices[2]]);
}

// Makes the tile's box fit these corners, and its face's box hold that.
void tile_fit_box(Model *model, Tile *tile, const Vec3 corners[3]);
