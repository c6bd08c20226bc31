// A shape as an exported shader holds it: parts that share their ends, group by group.
#pragma once

#include "render/export/export_frame.h"

// A node as some parts see it. Lengths are in the scene's units.
typedef struct {
    uint32_t slot; // of the scene's node
    uint32_t node; // the index of that node's own end
    uint32_t color;
    uint32_t next; // another end of the same node, or NO_INDEX
    bool is_used;
    double share, radius;
    Vec3 position;
    Box path; // around wherever the position goes; one point unless a clip plays
} GraphEnd;

typedef struct {
    uint32_t ends[3]; // the third is NO_INDEX for a capsule
} GraphPart;

typedef struct {
    const ShapeGroup *settings;
    uint32_t first, count; // its parts
} GraphGroup;

// The first `node_count` ends are the nodes that show, in the scene's order and with their own radii. Each of the
// others is a copy of one, for parts that give it another radius, share or colour.
typedef struct {
    const Scene *scene;
    const Shape *shape;
    ExportFrame frame;
    GraphEnd *ends;
    GraphPart *parts;
    GraphGroup *groups; // those that have parts
    uint32_t node_count, end_count, part_count, group_count;
    bool has_faces, has_paint, has_cuts;
} PartGraph;

// False for an empty scene, one of over `most_parts`, or when out of memory. Release the graph either way.
bool part_graph_build(PartGraph *graph, const Scene *scene, const Shape *shape, uint32_t most_parts, Error *error);
void part_graph_release(PartGraph *graph);

static inline int graph_part_end_count(const GraphPart *part)
{
    return part->ends[2] == NO_INDEX ? 2 : 3;
}

// Around wherever the part goes.
Box graph_part_box(const PartGraph *graph, const GraphPart *part);

// Whether a copy has a radius that does not follow its node's.
static inline bool graph_end_has_own_radius(const PartGraph *graph, const GraphEnd *end)
{
    return end->radius != graph->ends[end->node].radius;
}
