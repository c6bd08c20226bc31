// A shape's parts in clusters of 64, in the order of its BVH, so that a pass can cull, sort and cost a cluster at a
// time. Each cluster has bit masks that say how its parts are drawn. The clusters have a BVH of their own, so that a
// pass over a small region, or a small edit, visits only those near it.
//
// Fillets, and the carving (what the cuts reach), take a search to find. They wait until a pass needs that cluster.
#pragma once

#include "base/containers/u32_list.h"
#include "field/shape/shape.h"

enum { CLUSTER_PARTS = 64 };

// The span of a part between two values of h.
typedef struct {
    uint32_t part;
    double from, to;
} PartSpan;

// Sums from which to estimate the cost of drawing some capsules at any distance. Each capsule is weighted by the number
// of parts that its shader marches.
typedef struct {
    float area, length, count; // in scene units, seen from the side
} Coverage;

// The fields that every pass reads come first, to share a cache line.
typedef struct {
    Vec3 center; // of a sphere around its solid capsules
    double radius;
    uint64_t solid;     // alive, and neither a cut nor paint
    uint64_t faces;     // solid, and a face's slab or side
    uint64_t carved;    // a cut or a plane may reach it: its uncut spans are drawn as fragments, the rest by cells
    uint64_t oversized; // too large for floats in this view, so it is drawn as fragments, and its blend by cells
    Coverage capsules, fillets;
    float thickest;                      // its greatest radius
    uint32_t fillet_first, fillet_count; // in Fillets.words
    bool carving_known, fillets_known;

    uint64_t slabs;        // of the faces' parts. Cells draw all of one that is carved or oversized.
    Coverage sides, flats; // of those parts, which `capsules` leaves out
    uint64_t soft;         // its group joins the others with a smooth minimum
    uint64_t cut_away;     // carved, with nothing left
    uint64_t crowded;      // it has too many neighbours for fillets
    uint64_t needs_cells;  // soft, crowded, oversized or carved, and not cut away
    PartSpan *uncut_spans; // of its carved parts
    uint32_t uncut_span_count;
    uint32_t fillet_words, fillet_room; // used and reserved in Fillets.words
    uint32_t revision;                  // changes with its parts, and is never 0
    float largest;                      // its greatest radius or length
    Box box;                            // around its solid capsules
} Cluster;

// Starts zeroed.
typedef struct {
    Cluster *items;
    size_t count, capacity;
    Tree tree;       // over the clusters' boxes
    Capsule *before; // each part's capsule as it was at the last update; NULL when nothing depends on what is nearby
    size_t before_count, before_capacity;
    uint64_t group_revision, plane_revision;
    uint32_t measured; // a counter for the clusters' revisions
    Vec3 target;       // of the view, which decides what is oversized
    double distance;
    bool has_oversized;
    bool with_cells_changed; // some cluster's `needs_cells` has changed to or from 0
    float largest;           // no less than any cluster's

    // Where cells are out of date. cells_update reads and clears these.
    Capsule *changes;
    size_t change_count, change_capacity;
    bool all_changed;
} Clusters;

// Follows changes to the view, and to the listed parts, in rising order, or to all for NULL. False when out of memory,
// and then the next update must be of all.
bool clusters_update(Clusters *clusters, const Shape *shape, const U32List *changed, Viewpoint viewpoint);
void clusters_release(Clusters *clusters);

// Works out `carved`, `cut_away` and the uncut spans, if they are not known. False when out of memory.
bool clusters_find_carving(Clusters *clusters, const Shape *shape, uint32_t index);

// Call this after changing any of the masks that `needs_cells` is made of.
void clusters_update_needs_cells(Clusters *clusters, const Shape *shape, uint32_t index);

// An uncut span ends within this distance of where a cut's reach begins.
static inline double uncut_span_tolerance(const Capsule *capsule)
{
    return max_of(vec3_distance(capsule->a, capsule->b) / 256, 0.5 * min_of(capsule->ra, capsule->rb));
}

// The scale at which a capsule is seen: its distance from the view's target, or the eye's if that is greater.
static inline double clusters_view_size(const Clusters *clusters, const Capsule *capsule)
{
    return max_of(clusters->distance, capsule_distance(clusters->target, capsule));
}

// A part this many times its view size is oversized: floats cannot place its surface to within a pixel.
#define OVERSIZED_VIEWS 100

// The parts that are drawn in one piece. The cluster's carving must be known.
static inline uint64_t cluster_whole_parts(const Cluster *cluster)
{
    return cluster->solid & ~(cluster->carved | cluster->oversized);
}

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
