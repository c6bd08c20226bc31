// Makes a scene's segments, lone nodes and faces into parts, with the shares that the blend subtracts at their joints.
#pragma once

#include "field/shape/shape.h"

// The thickest ends among one group's segments and sides at a node.
typedef struct {
    uint32_t node, group;
    uint32_t count; // 0 until it is worked out
    bool is_busy;
    double radius;
} Joint;

enum { JOINTS_KEPT = 251 };

// Lasts for one update. It caches joints, since that of a busy node would cost the square of its degree.
typedef struct {
    const Shape *shape; // whose groups and default radius are up to date
    const Scene *scene;
    const IndexSet *without; // nodes to leave out with their segments and faces, or NULL
    bool same_joints;        // no share has changed, and no side has come or gone, since the shape's parts were made
    Joint joints[JOINTS_KEPT];
} PartMaker;

static inline double drawn_radius(const Shape *shape, double radius)
{
    return max_of(max_of(radius, shape->default_radius), shape->options.min_radius);
}

bool leaves_out_segment(const PartMaker *maker, uint32_t segment);
bool leaves_out_face(const PartMaker *maker, uint32_t face);

// The colour of a node in the group at `place`. The segment is the one that it is an end of, or NO_INDEX.
uint32_t part_color(const PartMaker *maker, uint16_t place, uint32_t node, uint32_t segment);

// Each is dead if what it stands for is removed or hidden, or has no part.
Part part_of_segment(PartMaker *maker, uint32_t segment);
Part part_of_node(const PartMaker *maker, uint32_t node);
Part part_of_side(PartMaker *maker, uint32_t face, int side);
Part part_of_slab(const PartMaker *maker, uint32_t face, ShapeFace *rest);

// Whether part_of_side would be alive.
bool side_has_part(const PartMaker *maker, uint32_t face, int side);
