// Keeps creases sharp within a tetrahedron, after Ho and others, "Cubical marching squares", 2005: find where they pass
// through its faces, and join those points. Nothing leaves the tetrahedron, so no two tetrahedra's triangles cross.
#pragma once

#include "mesh/octree/probe.h"

enum { MOST_FACE_CREASES = 2, MOST_LOOP = 4 * (1 + MOST_FACE_CREASES) };

// A face whose corner 0 is on one side of the surface, and whose others are on the other.
typedef struct {
    Vec3 corners[3];
    Vertex roots[2]; // on the edges from corner 0 to corners 1 and 2
} CrossedFace;

// Finds the creases that pass strictly within the face, in order from root 0 to root 1, and returns how many.
int creases_in_face(Cursor *cursor, const CrossedFace *face, Vertex found[MOST_FACE_CREASES]);

// Where the surface meets a tetrahedron's faces, anticlockwise from outside the solid.
typedef struct {
    uint32_t vertices[MOST_LOOP];
    uint8_t faces[MOST_LOOP]; // a bit for each face that the vertex is in: two for a root, and one for a crease
    int count;
} Loop;

// Adds triangles that span the loop.
void loop_fill(const Loop *loop, WorkMesh *mesh);
