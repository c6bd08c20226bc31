// The clusters that a pass has to draw, from front to back: frustum culling, and the level of detail.
#pragma once

#include "render/scene/clusters.h"
#include "render/scene/shader_view.h"

typedef struct {
    uint32_t index;
    uint8_t stride; // LOD: only one part in this many is drawn, as a proxy
    bool carving_known;
    bool has_fillets; // false only if it is known to have no visible ones
    bool has_faces;
    float cost;     // of its capsules
    uint64_t parts; // as seen_capsules, if the carving is known
    Footprint footprint;
} SeenCluster;

// Starts zeroed, and keeps its memory from pass to pass.
typedef struct {
    SeenCluster *items, *unsorted;
    size_t count, capacity, unsorted_capacity;
    U32List found;       // the clusters whose boxes reach the frustum
    double capsule_cost; // of them all, ignoring occlusion
    size_t visits;       // to clusters and to nodes of their tree, in finding them
} Visible;

// False when out of memory.
bool visible_find(Visible *visible, const Clusters *clusters, const Shape *shape, const ShaderView *view);
void visible_release(Visible *visible);

// The segments and lone nodes of a cluster that are drawn as whole capsules. Its carving must be known. Faces have no
// LOD, since a sheet would show a hole for each part left out.
uint64_t seen_capsules(const SeenCluster *seen, const Cluster *cluster);

// About what it costs to draw a cluster's capsules or fillets: their pixels, times the parts that each marches.
double seen_cost(const SeenCluster *seen, const Cluster *cluster, Coverage coverage, const View *view);
