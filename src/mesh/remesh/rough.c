// Collapses vertices into their neighbours, and flips edges. The grid's vertices are on the surface, so the normals at
// an edge's ends tell how far it sags from the surface without asking the field.
#include "mesh/remesh/rough.h"

#define SAG_SHARE 0.85    // of the tolerance
#define GRID_SAG 0.25     // how far marching cubes may stray from a tube of radius 1
#define LEAST_FACING 0.55 // the cosine between a face's normal and each of its vertices'
#define LENGTH_COST 2e-3  // so that short edges go first where the surface is flat
enum { MOST_RING = 16, MOST_RING_AFTER = 11, MAX_PASSES = 24, SAMPLE_RUN = 64, CHOICES = 3 };

static const Vertex *vertex_of(const Patch *patch, uint32_t index)
{
    return &patch->vertices[index].vertex;
}

static void sample_vertices(Patch *patch)
{
    for (uint32_t first = 0; first < patch->face_count; first += SAMPLE_RUN) {
        const PatchFace *start = patch->faces + first;
        const PatchFace *end =
            patch->faces + (first + SAMPLE_RUN < patch->face_count ? first + SAMPLE_RUN : patch->face_count);
        Box box = box_empty();
        for (const PatchFace *face = start; face < end; face++)
            box = face->own ? box_union(box, face->box) : box;
        if (box_is_empty(box) || (!patch_focus(patch, box) && patch->failed))
            continue;
        for (const PatchFace *face = start; face < end; face++) {
            for (int i = 0; i < 3 && face->own; i++) {
                Vertex *vertex = &patch->vertices[face->face.vertices[i]].vertex;
                if (vertex->radius > 0)
                    continue;
                SurfaceSample sample = surface_error_sample(&patch->local, vertex->position);
                *vertex = (Vertex){vertex->position,
                                   sample.normal,
                                   (float)sample.tolerance,
                                   (float)max_of(sample.radius, 1),
                                   1,
                                   false};
            }
        }
    }
}

// The greatest distance from an edge to the surface, as a fraction of the tolerance. For a parabola, that is a quarter
// of the distance from one end to the tangent at the other.
static double sag_between(const Vertex *a, const Vertex *b)
{
    Vec3 along = vec3_sub(b->position, a->position);
    return 0.25 *
           max_of(fabs(vec3_dot(a->normal, along)) / a->tolerance, fabs(vec3_dot(b->normal, along)) / b->tolerance);
}

static bool add_face(const Patch *patch, Swap *swap, const uint32_t vertices[3])
{
    Vec3 corners[3] = {patch_position(patch, vertices[0]), patch_position(patch, vertices[1]),
                       patch_position(patch, vertices[2])};
    if (!swap_add(swap, vertices, corners, patch->gap))
        return false;
    for (int i = 0; i < 3; i++)
        if (vec3_dot(swap->added[swap->added_count - 1].normal, vertex_of(patch, vertices[i])->normal) < LEAST_FACING)
            return false;
    return true;
}

static bool commit(Patch *patch, const Swap *swap)
{
    if (patch->checks_edits && !patch_allows(patch, swap))
        return false;
    patch_apply(patch, swap);
    return true;
}

typedef struct {
    uint32_t corners[MOST_RING], count;
    double sags[MOST_RING], costs[MOST_RING]; // of the edge that leaves by each corner
    double limit;                             // on the sag of a new edge
} Ring;

// Around a thin tube the grid's own edges exceed the tolerance, so there a new edge only has to be no worse.
static bool find_ring(const Patch *patch, uint32_t index, Ring *ring)
{
    const Vertex *vertex = vertex_of(patch, index);
    double worst = 0;
    ring->count = 0;
    for (uint32_t c = patch->vertices[index].first_corner; c != NO_INDEX; c = patch_next_corner(patch, c)) {
        if (ring->count == MOST_RING)
            return false;
        const Vertex *other = vertex_of(patch, patch_vertex_at(patch, c, 1));
        Vec3 along = vec3_sub(other->position, vertex->position);
        double sag = ring->sags[ring->count] = sag_between(vertex, other);
        ring->costs[ring->count] = sag * vertex->tolerance + LENGTH_COST * vec3_dot(along, along);
        ring->corners[ring->count++] = c;
        worst = max_of(worst, sag);
    }
    ring->limit = max_of(SAG_SHARE, min_of(worst, GRID_SAG / (vertex->radius * vertex->tolerance)));
    return ring->count > 0;
}

static bool collapse_into(Patch *patch, const Ring *ring, uint32_t corner)
{
    uint32_t target = patch_vertex_at(patch, corner, 1), side = patch_vertex_at(patch, corner, 2);
    uint32_t neighbours[MOST_RING_AFTER], degree = 0;
    for (uint32_t c = patch->vertices[target].first_corner; c != NO_INDEX; c = patch_next_corner(patch, c)) {
        if (degree + ring->count - 4 == MOST_RING_AFTER || degree == MOST_RING_AFTER)
            return false;
        neighbours[degree++] = patch_vertex_at(patch, c, 1);
    }
    for (uint32_t i = 0; i < ring->count; i++) {
        uint32_t other = patch_vertex_at(patch, ring->corners[i], 1);
        if (other == target || other == side || patch_vertex_at(patch, ring->corners[i], 2) == target)
            continue;
        if (sag_between(vertex_of(patch, target), vertex_of(patch, other)) > ring->limit)
            return false;
        for (uint32_t j = 0; j < degree; j++)
            if (neighbours[j] == other) // The link condition fails.
                return false;
    }
    Swap swap;
    swap.removed_count = swap.added_count = 0;
    for (uint32_t i = 0; i < ring->count; i++) {
        uint32_t a = patch_vertex_at(patch, ring->corners[i], 1), b = patch_vertex_at(patch, ring->corners[i], 2);
        swap.removed[swap.removed_count++] = ring->corners[i] / 3;
        if (a != target && b != target && !add_face(patch, &swap, (uint32_t[]){target, a, b}))
            return false;
    }
    if (degree + ring->count < 7 || !commit(patch, &swap))
        return false;
    patch->vertices[target].edited = patch->edits;
    return true;
}

static void remove_vertex(Patch *patch, uint32_t index)
{
    Ring ring;
    if (!find_ring(patch, index, &ring))
        return;
    for (int choice = 0; choice < CHOICES; choice++) {
        uint32_t best = 0;
        for (uint32_t i = 1; i < ring.count; i++)
            best = ring.costs[i] < ring.costs[best] ? i : best;
        if (ring.sags[best] > 0.5 * ring.limit || collapse_into(patch, &ring, ring.corners[best]))
            return;
        ring.costs[best] = INFINITY;
    }
}

static void flip_if_better(Patch *patch, uint32_t corner)
{
    uint32_t a = patch_vertex_at(patch, corner, 0), b = patch_vertex_at(patch, corner, 1);
    double sag = sag_between(vertex_of(patch, a), vertex_of(patch, b));
    uint32_t twin = sag > 0.4 ? patch_find_edge(patch, b, a) : NO_INDEX;
    if (twin == NO_INDEX || !patch->faces[twin / 3].own)
        return;
    uint32_t c = patch_vertex_at(patch, corner, 2), d = patch_vertex_at(patch, twin, 2);
    if (sag_between(vertex_of(patch, c), vertex_of(patch, d)) > 0.9 * sag || patch_find_edge(patch, c, d) != NO_INDEX)
        return;
    Swap swap;
    swap.removed[0] = corner / 3;
    swap.removed[1] = twin / 3;
    swap.removed_count = 2;
    swap.added_count = 0;
    if (add_face(patch, &swap, (uint32_t[]){c, a, d}) && add_face(patch, &swap, (uint32_t[]){c, d, b}))
        commit(patch, &swap);
}

void rough_simplify(Patch *patch)
{
    sample_vertices(patch);
    for (int pass = 0; pass < MAX_PASSES && !patch->failed; pass++) {
        uint32_t edits_before = patch->edits, tried = 0;
        for (uint32_t index = 0; index < patch->vertex_count; index++) {
            const PatchVertex *vertex = &patch->vertices[index];
            if (vertex->fixed || vertex->first_corner == NO_INDEX || vertex->edited > edits_before)
                continue;
            remove_vertex(patch, index);
            tried++;
        }
        if (12 * (patch->edits - edits_before) <= tried)
            return;
        for (uint32_t face = 0; face < patch->face_count; face++)
            for (uint32_t c = 3 * face; c < 3 * face + 3 && patch->faces[face].alive && patch->faces[face].own; c++)
                if (patch_vertex_at(patch, c, 0) < patch_vertex_at(patch, c, 1))
                    flip_if_better(patch, c);
    }
}
