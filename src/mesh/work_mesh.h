// A mesh while it is being made, in work units (see work_shape.h). Its vertices know which surfaces they are on.
#pragma once

#include "field/smooth_surfaces.h"

// One of the field's smooth surfaces, at a vertex.
typedef struct {
    float normal[3];
    uint32_t id;  // equal at two vertices on the same part, blended group or plane
    float offset; // how far the vertex has been moved off it, outward
} Tangent;

// An id is a part's index, or one of these plus that of a blended group or of a plane.
#define GROUP_IDS 0x80000000U
#define PLANE_IDS 0xC0000000U

typedef struct {
    Vec3 position;
    Tangent tangents[MOST_SMOOTH_SURFACES];
    float tolerance;
    float cell;        // the size of the octree's cell here, or less once the mesh has been refined
    uint32_t tube_end; // 2 * tube + end, where the mesh stops for a swept tube (see tubes.h); otherwise NO_INDEX
    uint8_t rank;      // how many surfaces it is on: 2 on a crease, and 3 at a corner
    uint8_t ring_slot; // from 1, on the ring that ends a swept tube, which pins it; otherwise 0
    bool is_thin;      // another sheet of the surface may be near, so edits here must be checked for crossings
    uint8_t flats;     // a bit for each tangent whose surface is flat here
} Vertex;

// What is known of a triangle. An edit clears them all.
enum {
    IS_SHAPED = 1,  // its edges need no more collapses, flips or splits
    IS_CHECKED = 2, // against its neighbours
    IS_SUSPECT = 4, // it is too thin, or too near another, to be sure to survive rounding
    HAS_SAG = 8,
    IS_FITTED = 16, // its vertices have their offsets
    IS_MEASURED = 32,
    IS_TOO_FAR = 64, // from the surface
    IS_FINISHED = 128,
};

// Edge i runs from vertex i to the next.
typedef struct {
    uint32_t vertices[3]; // the first is NO_INDEX once it is gone
    float sag;            // its mean distance from the surface if its vertices had no offsets, negative inside
    float distance;       // its greatest
    uint8_t flags;
} Triangle;

// Starts zeroed. An addition that runs out of memory sets `failed`, after which the mesh may only be released.
typedef struct {
    Vertex *vertices;
    Triangle *triangles;
    uint32_t vertex_count, triangle_count;
    size_t vertex_capacity, triangle_capacity;
    bool failed;
} WorkMesh;

// The new vertex's index, or NO_INDEX.
uint32_t work_mesh_add_vertex(WorkMesh *mesh, const Vertex *vertex);
void work_mesh_add_triangle(WorkMesh *mesh, uint32_t a, uint32_t b, uint32_t c);
// Drops the triangles that are gone, and the vertices that no triangle uses.
void work_mesh_compact(WorkMesh *mesh);
void work_mesh_release(WorkMesh *mesh);

static inline Vec3 tangent_normal(const Tangent *tangent)
{
    return (Vec3){tangent->normal[0], tangent->normal[1], tangent->normal[2]};
}

static inline float tangent_cosine(const Tangent *a, const Tangent *b)
{
    return a->normal[0] * b->normal[0] + a->normal[1] * b->normal[1] + a->normal[2] * b->normal[2];
}

// Whether no crease need lie between two nearby points. The two flats of a slab have one id.
static inline bool tangents_agree(const Tangent *a, const Tangent *b)
{
    return tangent_cosine(a, b) > (a->id == b->id ? 0 : CREASE_COSINE);
}

// The cosine between a direction and the nearest of the vertex's normals.
static inline double vertex_alignment(const Vertex *vertex, Vec3 direction)
{
    double best = vec3_dot(tangent_normal(vertex->tangents), direction);
    for (int i = 1; i < vertex->rank; i++)
        best = max_of(best, vec3_dot(tangent_normal(&vertex->tangents[i]), direction));
    return best;
}

// An order that does not depend on how vertices are numbered.
static inline bool position_before(Vec3 a, Vec3 b)
{
    return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z < b.z;
}

// Only positions and triangles: what is left to colour and to round to floats.
typedef struct {
    Vec3 *vertices;
    uint32_t (*triangles)[3]; // anticlockwise, seen from outside
    uint32_t vertex_count, triangle_count;
} PlainMesh;

void plain_mesh_release(PlainMesh *mesh);
Box plain_mesh_bounds(const PlainMesh *mesh);
Box plain_mesh_triangle_box(const PlainMesh *mesh, uint32_t triangle);
double plain_mesh_volume(const PlainMesh *mesh);
