// The scene as solid geometry: one capsule for each segment and each lone node, in a spatial tree.
//
// Renderers, picking and meshing work on this. It holds no pointer to the scene, so another thread can use a shape of
// its own while the scene is edited.
#pragma once

#include "capsule.h"
#include "scene.h"
#include "tree.h"

typedef struct {
    Capsule capsule;
    uint32_t degrees[2]; // of the end nodes; 1 for a lone node
    uint32_t colors[2];  // 0xRRGGBB in sRGB
    uint32_t nodes[2];   // the same twice for a lone node
    uint32_t segment;    // NO_INDEX for a lone node
    bool alive;          // the part of something removed keeps its slot
} Part;

typedef struct {
    double min_radius; // thicken every node to at least this
    bool no_stand_in;  // leave a scene that has no radii without any
} ShapeOptions;

typedef struct {
    Part *parts; // in the tree's order when built, so parts that are close here are mostly close in space
    uint32_t part_slots;
    Tree tree; // over the parts' own boxes, not grown by the blend
    double blend;
    double stand_in_radius; // what every node is drawn with when the scene has no radii, and otherwise 0
    Journal journal;        // of part indices; a new blend is not listed
    uint64_t serial;        // differs between any two shapes, even at one address

    ShapeOptions options;
    uint64_t scene_revision;
    uint32_t *part_of_node, *part_of_segment; // NO_INDEX where there is none
    size_t part_capacity, known_nodes, known_segments;
} Shape;

// NULL when out of memory.
Shape *shape_create(const Scene *scene, ShapeOptions options, Error *error);
void shape_destroy(Shape *shape);

// Catches up with edits to the scene that it was made from, in time that follows their size. After a failure (out of
// memory) the shape may only be updated again or destroyed.
bool shape_update(Shape *shape, const Scene *scene, Error *error);

// The box around the capsules. A blend swells the surface by less than the blend distance beyond it.
static inline Box shape_bounds(const Shape *shape)
{
    return shape->tree.nodes[0].box;
}

// The radius that a node is drawn with.
double shape_node_radius(const Shape *shape, const NodeData *node);
