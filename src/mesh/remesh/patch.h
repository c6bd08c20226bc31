// The triangles that touch one box of space, copied out to be edited by one thread.
//
// Only triangles that are wholly inside the box may change, and their replacements stay inside it. So patches share no
// data that changes, and cannot come to intersect each other.
#pragma once

#include "mesh/octree/probe.h"
#include "mesh/remesh/clearance.h"
#include "mesh/remesh/deviation.h"
#include "mesh/remesh/small_box.h"

typedef struct {
    Vertex vertex;
    uint32_t source;       // its index in the whole mesh, or NO_INDEX for a new one
    uint32_t first_corner; // NO_INDEX once it is gone. Corner i of face f is 3f + i.
    uint32_t edited;       // Patch.edits when it last gained faces
    float next_cost;       // of the cheapest collapse that it has left to try, or 0 if that is unknown
    bool is_on_seam;       // it has a face that is not the patch's own
    bool is_open;          // it lacks some faces: on a tube's ring, or at the border of a block
    bool is_pending;       // it may yet be collapsed
    bool is_unfitted;      // it is to be given its offsets
} PatchVertex;

// The edits that have been tried on a face since it was made.
enum { TRIED_FLIPS = 1, TRIED_SPLITS = 2, TRIED_CREASES = 4, TRIED_FIT = 8, TRIED_REPAIR = 16, TRIED_ALL = 31 };

typedef struct {
    Triangle triangle;
    uint32_t next_corner[3]; // at the same vertex
    Vec3 normal;
    bool own;    // wholly inside the bounds, so this patch may change it
    bool is_new; // made or moved by this patch
} PatchFace;

enum { BOX_LEVELS = 8 };

typedef struct {
    PatchVertex *vertices;
    PatchFace *faces;
    uint8_t *tried; // for each face, and TRIED_ALL once it is gone. Apart, so that a pass with little to do is quick.
    // A box around each face, each run of 8 faces, each run of 64... Faces that are near in the list are near in space,
    // so this is a cheap BVH.
    SmallBox *boxes[BOX_LEVELS];
    size_t vertex_capacity, face_capacity, tried_capacity;
    uint32_t vertex_count, face_count, edits;
    Box bounds;
    Cursor cursor;
    DeviationMemo *memo; // may be NULL
    const Accuracy *accuracy;
    bool is_careful; // every edit is checked for crossings; otherwise only those on thin walls, until patch_check
    bool failed;     // out of memory
} Patch;

// Copies the listed triangles, or the first `count` if there is no list. They must include all that come within the gap
// of `bounds`. Release the patch even if it has failed.
Patch patch_load(const WorkMesh *mesh, const uint32_t *triangles, uint32_t count, Box bounds, const Octree *octree);
// Writes its own faces back to the mesh that it was loaded from, with the same list and count.
void patch_store(Patch *patch, WorkMesh *mesh, const uint32_t *triangles, uint32_t count);
void patch_release(Patch *patch);

static inline uint32_t patch_next_corner(const Patch *patch, uint32_t corner)
{
    return patch->faces[corner / 3].next_corner[corner % 3];
}

// The vertex at a corner, or `steps` further round its face.
static inline uint32_t patch_vertex_at(const Patch *patch, uint32_t corner, uint32_t steps)
{
    return patch->faces[corner / 3].triangle.vertices[(corner + steps) % 3];
}

static inline const Vertex *patch_vertex(const Patch *patch, uint32_t vertex)
{
    return &patch->vertices[vertex].vertex;
}

static inline Vec3 patch_position(const Patch *patch, uint32_t vertex)
{
    return patch->vertices[vertex].vertex.position;
}

// Whether a vertex is there, and may be moved or removed.
static inline bool patch_is_free(const Patch *patch, uint32_t vertex)
{
    const PatchVertex *held = &patch->vertices[vertex];
    return !held->is_on_seam && !held->is_open && held->first_corner != NO_INDEX;
}

// Whether a face is there, and may be changed.
static inline bool patch_owns(const Patch *patch, uint32_t face)
{
    return patch->faces[face].own && patch->faces[face].triangle.vertices[0] != NO_INDEX;
}

// Whether it owns a face and all those around it. Every edit is possible there, so none is left for a later patch.
static inline bool patch_surrounds(const Patch *patch, uint32_t face)
{
    const uint32_t *at = patch->faces[face].triangle.vertices;
    return patch_owns(patch, face) && !patch->vertices[at[0]].is_on_seam && !patch->vertices[at[1]].is_on_seam &&
           !patch->vertices[at[2]].is_on_seam;
}

// The corner at which an edge leaves `from` for `to`, or NO_INDEX.
static inline uint32_t patch_find_edge(const Patch *patch, uint32_t from, uint32_t to)
{
    uint32_t corner = patch->vertices[from].first_corner;
    while (corner != NO_INDEX && patch_vertex_at(patch, corner, 1) != to)
        corner = patch_next_corner(patch, corner);
    return corner;
}

static inline Facet patch_facet(const Patch *patch, uint32_t face)
{
    const uint32_t *at = patch->faces[face].triangle.vertices;
    return (Facet){{at[0], at[1], at[2]},
                   {patch_position(patch, at[0]), patch_position(patch, at[1]), patch_position(patch, at[2])},
                   patch->faces[face].normal};
}

enum { MOST_SWAPPED = 40 };

// One edit: the faces to remove, and those to add.
typedef struct {
    uint32_t removed[MOST_SWAPPED];
    Facet added[MOST_SWAPPED];
    uint32_t removed_count, added_count;
} Swap;

static inline bool swap_removes(const Swap *swap, uint32_t face)
{
    for (uint32_t i = 0; i < swap->removed_count; i++)
        if (swap->removed[i] == face)
            return true;
    return false;
}

// Makes room for one more vertex and one swap. False when out of memory.
bool patch_reserve(Patch *patch);

// `index` may be vertex_count, which adds a vertex. A swap must then replace all the faces at the vertex.
void patch_set_vertex(Patch *patch, uint32_t index, const Vertex *vertex);
// The new faces get these flags, and take the removed ones' places. After a vertex is only moved, each has its own.
void patch_apply(Patch *patch, const Swap *swap, uint8_t flags);

// Shrinks the boxes, which edits only grow.
void patch_tighten(Patch *patch);

static inline uint32_t patch_boxes_at(const Patch *patch, int level)
{
    return patch->face_count == 0 ? 0 : ((patch->face_count - 1) >> 3 * level) + 1;
}
