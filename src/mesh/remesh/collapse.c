#include "mesh/remesh/collapse.h"

#include "mesh/remesh/sag.h"

#define TINY_EDGE 0.1       // of the tolerance: its ends are as good as one point, so a crease may lose either
#define NARROW_WEDGE (-0.8) // the cosine between its normals
#define WEDGE_SAG 0.6       // of the tolerance
enum { CHOICES = 3 };

static bool keeps_features(const Vertex *gone, const Vertex *kept, double length)
{
    Tangent shared[MOST_SMOOTH_SURFACES];
    if (length < TINY_EDGE * gone->tolerance && kept->rank >= gone->rank)
        return true;
    if (gone->rank == 1)
        return !gone->flats || kept->flats;
    return kept->rank >= gone->rank && vertices_share(gone, kept, shared) == gone->rank;
}

// A wide face that leaves a slab's flat would tilt it.
static bool tilts_a_flat(const Patch *patch, const Facet *facet)
{
    int flat = 0;
    for (int i = 0; i < 3; i++) {
        const Vertex *vertex = patch_vertex(patch, facet->vertices[i]);
        flat += vertex->flats && vertex->flats >> (vertex_tangent_for(vertex, facet->normal) - vertex->tangents) & 1;
    }
    if (flat == 0 || flat == 3)
        return false;
    double cell = INFINITY;
    for (int i = 0; i < 3; i++)
        cell = min_of(cell, patch_vertex(patch, facet->vertices[i])->cell);
    return facet_height(facet) > cell;
}

// Lists the new edges. One between two creases may be on a different surface in each of its faces.
static uint32_t list_chords(const Patch *patch, const Fan *fan, Chord *chords)
{
    const Vertex *apex = patch_vertex(patch, fan->apex);
    uint32_t count = 0;
    for (const Facet *facet = fan->swap.added; facet < fan->swap.added + fan->swap.added_count; facet++) {
        const Vertex *second = patch_vertex(patch, facet->vertices[2]);
        chords[count++] = chord_of(apex, patch_vertex(patch, facet->vertices[1]), facet->normal);
        if (apex->rank > 1 && second->rank > 1)
            chords[count++] = chord_of(apex, second, facet->normal);
    }
    return count;
}

static double old_sag(const Patch *patch, const Fan *fan, const Vertex *gone)
{
    double most = 0;
    for (uint32_t i = 0; i < fan->rim_count; i++) {
        Chord chord = chord_of(gone, patch_vertex(patch, fan->rim[i][0]), patch->faces[fan->swap.removed[i]].normal);
        most = max_of(most, fabs(sag_estimate(&chord).likely));
    }
    return most;
}

// Fitting will move the apex by about the mean sag, so what counts is each edge's difference from some of that.
static bool stays_near(Patch *patch, const Fan *fan, const Vertex *gone, bool is_short)
{
    Chord chords[2 * MOST_SWAPPED];
    double sags[2 * MOST_SWAPPED], mean = 0, longest = 0;
    uint32_t count = list_chords(patch, fan, chords);
    // The contour's own edges can sag too far, and its shortest must go all the same.
    double allowance = is_short ? 1.1 * old_sag(patch, fan, gone) : 0;
    for (uint32_t i = 0; i < count; i++) {
        double length = vec3_distance(chords[i].ends[0]->position, chords[i].ends[1]->position);
        longest = max_of(longest, length);
        if (fabs(sags[i] = sag_estimate(&chords[i]).likely) > max_of(MOST_SAG, allowance))
            return false;
    }
    if (is_short && longest < 2 * gone->cell)
        return true;
    if (longest > patch->accuracy->longest_edge)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (fabs(sags[i] = sag_measure(patch, &chords[i], 0.8).likely) > MOST_SAG)
            return false;
        mean += sags[i] / count;
    }
    for (uint32_t i = 0; i < count; i++)
        if (fabs(sags[i] - 0.75 * mean) > 0.85)
            return false;
    return longest < gone->cell || fan_passes_near(fan, gone->position, MOST_SAG * gone->tolerance);
}

static Vec3 crease_direction(const Vertex *vertex)
{
    return vec3_normalize(vec3_cross(tangent_normal(&vertex->tangents[0]), tangent_normal(&vertex->tangents[1])));
}

// In a narrow wedge, a chord can stay close to both surfaces and yet cut across their crease, such as that of a neck.
static bool cuts_across_a_wedge(const Patch *patch, const Fan *fan, const Vertex *gone)
{
    const Vertex *apex = patch_vertex(patch, fan->apex);
    if (gone->rank != 2 || apex->rank != 2 || tangent_cosine(&gone->tangents[0], &gone->tangents[1]) > NARROW_WEDGE)
        return false;
    for (uint32_t i = 0; i < fan->rim_count; i++) {
        Tangent shared[MOST_SMOOTH_SURFACES];
        const Vertex *other = patch_vertex(patch, fan->rim[i][0]);
        if (other == apex || other->rank != 2 || vertices_share(apex, other, shared) != 2)
            continue;
        Vec3 chord = vec3_sub(other->position, apex->position);
        double aside = vec3_length(vec3_cross(chord, crease_direction(apex))) +
                       vec3_length(vec3_cross(chord, crease_direction(other)));
        if (aside / 8 > WEDGE_SAG * gone->tolerance)
            return true;
    }
    return false;
}

static bool collapse_into(Patch *patch, Fan *fan, const Vertex *gone, uint32_t target, double cost)
{
    double length = vec3_distance(gone->position, patch_position(patch, target));
    bool is_tiny = length < 8 * patch->accuracy->gap;
    if (!keeps_features(gone, patch_vertex(patch, target), length) || !fan_may_fill_from(patch, fan, target) ||
        !fan_fill_from(patch, fan, target) || !fan_faces_outward(patch, fan) ||
        (!is_tiny && cuts_across_a_wedge(patch, fan, gone)))
        return false;
    for (uint32_t i = 0; i < fan->swap.added_count && patch->cursor.octree->shape->has_faces; i++)
        if (tilts_a_flat(patch, &fan->swap.added[i]))
            return false;
    if (!stays_near(patch, fan, gone, cost < 0.1 && length < 0.15 * gone->cell) ||
        !(fan_commit(patch, fan, CHECK_WHERE_THIN) || (is_tiny && fan_commit(patch, fan, CHECK_CROSSING_ONLY))))
        return false;
    patch->vertices[target].edited = patch->edits;
    return true;
}

static bool remove_vertex(Patch *patch, uint32_t index, double most_cost)
{
    Fan fan;
    double costs[MOST_SWAPPED];
    const Vertex *vertex = patch_vertex(patch, index);
    uint32_t count = fan_around_vertex(patch, index, &fan) ? fan.rim_count : 0;
    for (uint32_t i = 0; i < count; i++) {
        const Vertex *other = patch_vertex(patch, fan.rim[i][0]);
        Chord chord = chord_of(vertex, other, patch->faces[fan.swap.removed[i]].normal);
        costs[i] = other->rank < vertex->rank
                       ? INFINITY
                       : edge_cost(sag_estimate(&chord).likely, vec3_distance(vertex->position, other->position),
                                   vertex->cell);
    }
    for (int choice = 0; count > 0 && choice < CHOICES; choice++) {
        uint32_t best = 0;
        for (uint32_t i = 1; i < count; i++)
            best = costs[i] < costs[best] ? i : best;
        if (costs[best] == INFINITY)
            break;
        if (costs[best] > most_cost) {
            patch->vertices[index].next_cost = (float)costs[best];
            return false;
        }
        if (collapse_into(patch, &fan, vertex, fan.rim[best][0], costs[best]))
            return true;
        costs[best] = INFINITY;
    }
    patch->vertices[index].is_pending = false;
    return false;
}

// A vertex that has just gained faces waits for the next pass, so that the mesh thins evenly.
uint32_t collapse_pass(Patch *patch, double most_cost)
{
    uint32_t before = patch->edits;
    for (uint32_t index = 0; index < patch->vertex_count && !patch->failed; index++)
        if (patch->vertices[index].is_pending && patch->vertices[index].edited <= before &&
            patch->vertices[index].next_cost <= most_cost)
            remove_vertex(patch, index, most_cost);
    return patch->edits - before;
}
