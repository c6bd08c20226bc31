// Looks along one edge of a tetrahedron for where it crosses the surface, and for walls and gaps that its ends miss.
#pragma once

#include "mesh/octree/probe.h"

typedef struct {
    double at; // from 0 to 1
    SmoothSurface surface;
} EdgeSample;

typedef struct {
    const Octree *octree;
    Leaf leaf; // that holds the edge
    Vec3 from, to;
    EdgeSample ends[2];
    double lean; // from 0 to 1: how far along a hidden stretch to split it, where there is a choice
} Edge;

typedef enum {
    EDGE_CLEAR,
    EDGE_CROSSES, // once, at the point that is found
    EDGE_HIDES,   // a wall, a gap or a crease, and the point is well within that
} EdgeFinding;

// `generation` is how many splits led up to the edge. Grazing a lone smooth surface does not count as crossing it.
EdgeFinding edge_examine(const Edge *edge, int generation, EdgeSample *found);

// A point of the surface, strictly between the ends. One of them must be inside, and the other not.
EdgeSample edge_find_root(const Edge *edge);
