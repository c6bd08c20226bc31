// A shape's parts in clusters of 64 that follow each other in its BVH, so that a pass culls, sorts and costs a cluster
// at a time. Each cluster knows which of its parts are drawn which way, as a bit for each.
//
// What takes a search to find out, the fillets and what the cuts reach, waits until a pass needs that cluster.
#pragma once

#include "base/containers/u32_list.h"
#include "field/shape/shape.h"

enum { CLUSTER_PARTS = 64 };

// The stretch of a part between two values of h.
typedef struct {
    uint32_t part;
    double from, to;
} Stretch;

// Sums that give the cost of drawing some capsules at any distance. Each is weighted by the parts that it marches.
typedef struct {
    float area, length, count; // in scene units, seen from the side
} Coverage;

// What every pass reads comes first.
typedef struct {
    Vec3 center; // of a sphere around its solid capsules
    double radius;
    uint64_t solid;     // alive, and not a cut
    uint64_t carved;    // a cut or a plane may reach it, so it is drawn as uncut_spans, and its wounds as cells
    uint64_t oversized; // too large for floats in this view, so it is drawn in fragments, and its blend as cells
    Coverage capsules, fillets;
    float thickest;                      // its greatest radius
    uint32_t fillet_first, fillet_count; // in Fillets.words
    bool carving_known, fillets_known;

    uint64_t seeds; // cells are needed around it: it is soft, crowded, oversized, or carved but not wholly
    uint64_t soft, gone, crowded;
    Stretch *uncut_spans; // what no cut reaches of its carved parts
    uint32_t uncut_span_count;
    uint32_t fillet_words, fillet_room;
    uint32_t revision; // changes with its parts, and is never 0
    float largest;     // its greatest radius or length
} Cluster;

// Starts zeroed.
typedef struct {
    Cluster *items;
    size_t count, capacity;
    Capsule *before; // each part as it was at the last update; NULL when nothing depends on what is nearby
    size_t before_count, before_capacity;
    uint64_t group_revision, plane_revision;
    uint32_t measured;
    Vec3 target; // of the view, which decides what is oversized
    double distance;
    bool has_oversized;
    bool seeded_changed; // some cluster has gained its first seed or lost its last
    float largest;       // no less than any cluster's

    // For the cells, which empty these: where the field or the seeds have changed.
    Capsule *changes;
    size_t change_count, change_capacity;
    bool all_changed;
} Clusters;

// Follows changes to the listed parts, or to all for NULL, and to the view. False when out of memory.
bool clusters_update(Clusters *clusters, const Shape *shape, const U32List *changed, Viewpoint viewpoint);
void clusters_release(Clusters *clusters);

// Works out `carved`, `gone` and the remnants, if they are not known. False when out of memory.
bool clusters_find_carving(Clusters *clusters, const Shape *shape, uint32_t index);

// Call this after changing any of the masks that `seeds` is made of.
void clusters_update_seeds(Clusters *clusters, const Shape *shape, uint32_t index);

// No remnant stops further than this from what a cut reaches.
static inline double uncut_span_grain(const Capsule *capsule)
{
    return max_of(vec3_distance(capsule->a, capsule->b) / 256, 0.5 * min_of(capsule->ra, capsule->rb));
}

// How far a capsule's surface is from the target, or else the eye is. Floats fail at some hundred times this.
static inline double clusters_view_size(const Clusters *clusters, const Capsule *capsule)
{
    return max_of(clusters->distance, capsule_distance(clusters->target, capsule));
}

#define OVERSIZED_VIEWS 100

static inline uint64_t part_bit(uint32_t part)
{
    return UINT64_C(1) << part % CLUSTER_PARTS;
}

// for (uint64_t rest = mask; rest; rest &= rest - 1) { uint32_t part = first_part(index, rest); ... }
static inline uint32_t first_part(uint32_t cluster, uint64_t mask)
{
    return cluster * CLUSTER_PARTS + (uint32_t)__builtin_ctzll(mask);
}

static inline void coverage_add(Coverage *coverage, double length, double radius, double weight)
{
    coverage->area += (float)(weight * 2 * radius * (length + 2 * radius));
    coverage->length += (float)(weight * (length + 4 * radius));
    coverage->count += (float)weight;
}
