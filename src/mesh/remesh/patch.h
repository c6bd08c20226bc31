// The triangles that touch one box of space, copied out to be edited by one thread.
//
// Only triangles that are wholly inside the box may change, and their replacements stay inside it. So patches share no
// data that changes, and cannot come to intersect each other.
#pragma once

#include "mesh/remesh/clearance.h"
#include "mesh/remesh/surface_error.h"

typedef struct {
    Vec3 position;
    Vec3 normal;             // the surface's, roughly
    float tolerance, radius; // at this vertex; 0 until they are sampled
    uint8_t rank;            // how many surfaces it is on: 2 on a crease, and 3 at a corner
    bool fitted;             // offset from the surface so that its faces straddle it
} Vertex;

// Flags for the edits that have failed on a face. The first two have a bit for each edge.
enum { TRIED_COLLAPSE = 1, TRIED_FLIP = 8, TRIED_CREASES = 64, TRIED_FIX = 128 };

#define UNMEASURED ((Deviation){-1, 0})

// Edge i runs from vertex i to the next.
typedef struct {
    uint32_t vertices[3];
    Deviation deviation;
    uint8_t tried;
} MeshFace;

typedef struct {
    Vertex *vertices;
    MeshFace *faces;
    uint32_t vertex_count, face_count;
} WorkMesh;

typedef struct {
    Vertex vertex;
    uint32_t source;       // its index in the whole mesh, or NO_INDEX for a new one
    uint32_t first_corner; // NO_INDEX once it is gone. Corner i of face f is 3f + i.
    uint32_t edited;       // Patch.edits when it last moved
    bool fixed;            // it has a face that is not the patch's own
} PatchVertex;

typedef struct {
    MeshFace face;
    uint32_t next_corner[3]; // at the same vertex
    bool alive, is_new;
    bool own; // wholly inside the bounds, so this patch may change it
    Box box;
} PatchFace;

typedef struct {
    PatchVertex *vertices;
    PatchFace *faces;
    Box *run_boxes; // around each run of faces
    size_t vertex_capacity, face_capacity, run_capacity;
    Box bounds;
    double gap;
    SurfaceError whole, local; // for the whole patch, and for the current edit
    uint32_t vertex_count, face_count, edits;
    bool checks_edits; // for intersections; if false, call patch_is_clear afterwards
    bool failed;       // out of memory
} Patch;

// Copies the listed faces, which must include all that come within the gap of `bounds`. Release the patch even if it
// has failed.
Patch patch_load(const WorkMesh *mesh, const uint32_t *faces, uint32_t count, Box bounds, const ErrorModel *model);
void patch_release(Patch *patch);

static inline uint32_t patch_next_corner(const Patch *patch, uint32_t corner)
{
    return patch->faces[corner / 3].next_corner[corner % 3];
}

// The vertex at a corner, or `steps` further round its face.
static inline uint32_t patch_vertex_at(const Patch *patch, uint32_t corner, uint32_t steps)
{
    return patch->faces[corner / 3].face.vertices[(corner + steps) % 3];
}

static inline Vec3 patch_position(const Patch *patch, uint32_t vertex)
{
    return patch->vertices[vertex].vertex.position;
}

// The corner at which an edge leaves `from` for `to`, or NO_INDEX.
uint32_t patch_find_edge(const Patch *patch, uint32_t from, uint32_t to);

Facet patch_facet(const Patch *patch, uint32_t face);

// Prepares `local` for samples in a box. False when out of memory, or if too many parts reach the box to edit there.
bool patch_focus(Patch *patch, Box box);

// The result is cached. The patch must be focused on a box that holds the face.
Deviation patch_deviation(Patch *patch, uint32_t face);

enum { MOST_SWAPPED = 64 };

// One edit: the faces to remove, and those to add.
typedef struct {
    uint32_t removed[MOST_SWAPPED];
    Facet added[MOST_SWAPPED];
    uint32_t removed_count, added_count;
} Swap;

// False if the face would be too thin to survive rounding to floats.
bool swap_add(Swap *swap, const uint32_t vertices[3], const Vec3 corners[3], double gap);

// Whether the new faces would keep clear of each other and of all that stay.
bool patch_allows(const Patch *patch, const Swap *swap);

// Makes room for this many more vertices and one swap. False when out of memory.
bool patch_reserve(Patch *patch, uint32_t vertices);

// `index` may be vertex_count, which adds a vertex. A swap must then replace all the faces at the vertex.
void patch_set_vertex(Patch *patch, uint32_t index, Vertex vertex);
void patch_apply(Patch *patch, const Swap *swap);

// Whether every new face is clear of every other face.
bool patch_is_clear(Patch *patch);
