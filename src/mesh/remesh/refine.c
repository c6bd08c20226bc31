#include "mesh/remesh/refine.h"

#include "mesh/remesh/collapse.h"
#include "mesh/remesh/deviation.h"
#include "mesh/remesh/sag.h"

#define SPLIT_SAG (1.15 * MOST_SAG)
#define SHORTEST_SPLIT 1.5 // in tolerances

static const Vertex *vertex_at(const Patch *patch, uint32_t corner, uint32_t steps)
{
    return patch_vertex(patch, patch_vertex_at(patch, corner, steps));
}

static Chord chord_at(const Patch *patch, uint32_t corner)
{
    return chord_of(vertex_at(patch, corner, 0), vertex_at(patch, corner, 1), patch->faces[corner / 3].normal);
}

static double chord_length(const Chord *chord)
{
    return vec3_distance(chord->ends[0]->position, chord->ends[1]->position);
}

// Whether an edge's two faces lie on different surfaces.
static bool is_along_crease(const Patch *patch, const Fan *across, const Chord *chord)
{
    Vec3 other = patch->faces[across->swap.removed[1]].normal;
    return chord->ends[0]->rank > 1 && chord->ends[1]->rank > 1 &&
           (vertex_tangent_for(chord->ends[0], other) != chord->tangents[0] ||
            vertex_tangent_for(chord->ends[1], other) != chord->tangents[1]);
}

static bool is_on_flat(const Chord *chord)
{
    return chord->ends[0]->flats && chord->ends[1]->flats;
}

// The new edge must cost clearly less, so that flips cannot cycle, or else mend a face that is tilted.
static bool flip(Patch *patch, uint32_t corner)
{
    Fan fan;
    if (!fan_across_edge(patch, corner, &fan))
        return false;
    Chord old = chord_at(patch, corner);
    Vec3 normal = vec3_add(patch->faces[corner / 3].normal, patch->faces[fan.swap.removed[1]].normal);
    Chord new = chord_of(patch_vertex(patch, fan.rim[0][1]), patch_vertex(patch, fan.rim[2][1]), normal);
    double cell = min_of(old.ends[0]->cell, old.ends[1]->cell), lengths[2] = {chord_length(&old), chord_length(&new)};
    double sags[2] = {sag_estimate(&old).likely, sag_estimate(&new).likely};
    double facing = min_of(face_facing(patch, corner / 3), face_facing(patch, fan.swap.removed[1]));
    bool mends = facing < GOOD_FACING;
    if ((!mends && edge_cost(sags[1], lengths[1], cell) > 0.92 * edge_cost(sags[0], lengths[0], cell)) ||
        lengths[1] > max_of(lengths[0], patch->accuracy->longest_edge) ||
        (!mends && is_along_crease(patch, &fan, &old)) || (is_on_flat(&old) && !is_on_flat(&new)) ||
        !fan_may_fill_from(patch, &fan, fan.rim[0][1]) || !fan_fill_from(patch, &fan, fan.rim[0][1]) ||
        fan.facing < (mends ? facing + 0.05 : GOOD_FACING))
        return false;
    Tangent shared[MOST_SMOOTH_SURFACES];
    if (vertices_share(new.ends[0], new.ends[1], shared) == 0 && vertices_share(old.ends[0], old.ends[1], shared) > 0)
        return false;
    double sag = fabs(sag_measure(patch, &new, 0.8).likely);
    return (sag < (mends ? MOST_SAG : 0.8) || sag < fabs(sag_measure(patch, &old, 0.8).likely)) &&
           fan_commit(patch, &fan, CHECK_WHERE_THIN);
}

// Calls `edit` on each untried face.
static uint32_t sweep(Patch *patch, uint8_t tried, bool (*edit)(Patch *patch, uint32_t face))
{
    uint32_t before = patch->edits;
    for (uint32_t face = 0, end = patch->face_count; face < end && !patch->failed; face++)
        if (!(patch->tried[face] & tried) && patch_owns(patch, face) && !edit(patch, face))
            patch->tried[face] |= tried;
    return patch->edits - before;
}

// An edge is left to its other face if that has yet to be tried.
static bool is_last_to_try(const Patch *patch, uint32_t corner, uint8_t tried)
{
    uint32_t twin = patch_find_edge(patch, patch_vertex_at(patch, corner, 1), patch_vertex_at(patch, corner, 0));
    return twin != NO_INDEX && patch->tried[twin / 3] & tried;
}

static bool flip_any(Patch *patch, uint32_t face)
{
    for (uint32_t corner = 3 * face; corner < 3 * face + 3; corner++)
        if (is_last_to_try(patch, corner, TRIED_FLIPS) && flip(patch, corner))
            return true;
    return false;
}

uint32_t refine_flips(Patch *patch)
{
    return sweep(patch, TRIED_FLIPS, flip_any);
}

static void inherit(Vertex *vertex, const Vertex *a, const Vertex *b)
{
    vertex->is_thin = vertex->is_thin || a->is_thin || b->is_thin;
    vertex->cell = vertex->cell < a->cell || vertex->cell < b->cell ? vertex->cell : fmaxf(a->cell, b->cell);
}

// Finds the point of the surface, or of the crease, that an edge is to be split at.
static bool find_split(Patch *patch, const Fan *fan, const Chord *chord, double at, Vertex *vertex)
{
    Target target = {.rank = 1, .furthest = 0.6 * chord_length(chord)};
    if (vertices_share(chord->ends[0], chord->ends[1], target.tangents) == 0) {
        // It may cut across a crease, and a vertex anywhere else would leave a web.
        Target crease = {{*chord->tangents[0], *chord->tangents[1]}, 2, .furthest = 2 * chord_length(chord)};
        if (probe_project(&patch->cursor, vec3_mix(chord->ends[0]->position, chord->ends[1]->position, at), &crease,
                          vertex)) {
            inherit(vertex, chord->ends[0], chord->ends[1]);
            return true;
        }
    }
    if (is_along_crease(patch, fan, chord))
        target.rank = vertices_share(chord->ends[0], chord->ends[1], target.tangents) > 1 ? 2 : 1;
    Vec3 start = vec3_mix(chord->ends[0]->position, chord->ends[1]->position, clamp(at, 0.2, 0.8));
    Vec3 normal = vec3_add(tangent_normal(chord->tangents[0]), tangent_normal(chord->tangents[1]));
    bool found = probe_project(&patch->cursor, start, &target, vertex);
    if (target.rank == 1 && (!found || vertex_alignment(vertex, normal) < 0)) { // The far side of a wall was nearer.
        double sag = sag_estimate(chord).likely * min_of(chord->ends[0]->tolerance, chord->ends[1]->tolerance);
        found = probe_project(&patch->cursor, vec3_step(start, vec3_normalize(normal), -sag), &target, vertex) &&
                vertex_alignment(vertex, normal) > 0;
    }
    if (!found && target.rank == 2) { // The crease fades out, or another surface covers it.
        target.rank = 1;
        found = probe_project(&patch->cursor, start, &target, vertex);
    }
    if (found)
        inherit(vertex, chord->ends[0], chord->ends[1]);
    return found;
}

// A sliver beside the edge tilts when it is split. Flips mend that later, so only a fold is refused.
static bool commit_unless_folded(Patch *patch, Fan *fan, const Vertex *apex)
{
    return fan_fill_around(patch, fan, apex) && (fan->facing > 0.2 || fan_faces_outward(patch, fan)) &&
           fan_commit(patch, fan, CHECK_WHERE_THIN);
}

static bool split(Patch *patch, uint32_t corner, double at)
{
    Fan fan;
    Vertex vertex;
    Chord chord = chord_at(patch, corner);
    return chord_length(&chord) > SHORTEST_SPLIT * min_of(chord.ends[0]->tolerance, chord.ends[1]->tolerance) &&
           fan_across_edge(patch, corner, &fan) && find_split(patch, &fan, &chord, at, &vertex) &&
           commit_unless_folded(patch, &fan, &vertex);
}

// Splits the edge that sags most, if that is over `least`. `edges` has a bit for each that may be chosen.
static bool split_worst(Patch *patch, uint32_t face, int edges, double least, int choices)
{
    Sag sags[3] = {0};
    for (uint32_t i = 0; i < 3; i++) {
        if (!(edges >> i & 1))
            continue;
        Chord chord = chord_at(patch, 3 * face + i);
        sags[i] = sag_measure(patch, &chord, least);
        sags[i].most = fabs(sags[i].likely);
        if (chord_length(&chord) > patch->accuracy->longest_edge)
            sags[i] = (Sag){0, SPLIT_SAG * chord_length(&chord) / patch->accuracy->longest_edge, 0.5};
    }
    while (choices-- > 0) {
        uint32_t worst = sags[1].most > sags[0].most;
        worst = sags[2].most > sags[worst].most ? 2 : worst;
        if (sags[worst].most <= least)
            return false;
        if (split(patch, 3 * face + worst, sags[worst].at))
            return true;
        sags[worst].most = -1;
    }
    return false;
}

static bool split_if_sagging(Patch *patch, uint32_t face)
{
    int edges = 0;
    for (uint32_t i = 0; i < 3; i++)
        edges |= is_last_to_try(patch, 3 * face + i, TRIED_SPLITS) << i;
    return split_worst(patch, face, edges, SPLIT_SAG, 2);
}

uint32_t refine_splits(Patch *patch)
{
    return sweep(patch, TRIED_SPLITS, split_if_sagging);
}

// Puts a vertex at a point of a crease or a corner, by moving the nearest one there or by splitting an edge.
static bool insert(Patch *patch, uint32_t face, Vertex *vertex)
{
    double distances[3], sides[3];
    for (uint32_t i = 0; i < 3; i++) {
        Vec3 a = vertex_at(patch, 3 * face, i)->position, b = vertex_at(patch, 3 * face, i + 1)->position;
        distances[i] = vec3_distance(vertex->position, a);
        sides[i] = distanceToSegment(vertex->position, a, b);
        inherit(vertex, vertex_at(patch, 3 * face, i), vertex_at(patch, 3 * face, i));
    }
    Fan fan;
    for (int choice = 0; choice < 3; choice++) {
        uint32_t nearest = distances[1] < distances[0];
        nearest = distances[2] < distances[nearest] ? 2 : nearest;
        distances[nearest] = INFINITY;
        const Vertex *old = vertex_at(patch, 3 * face, nearest);
        Tangent shared[MOST_SMOOTH_SURFACES];
        if (old->rank < vertex->rank && vertices_share(old, vertex, shared) == old->rank &&
            fan_around_vertex(patch, patch_vertex_at(patch, 3 * face, nearest), &fan) &&
            fan_fill_around(patch, &fan, vertex) && fan_faces_outward(patch, &fan) &&
            fan_commit(patch, &fan, CHECK_WHERE_THIN))
            return true;
    }
    uint32_t side = sides[1] < sides[0];
    side = sides[2] < sides[side] ? 2 : side;
    for (uint32_t i = 0; i < 3; i++)
        if (vec3_distance(vertex->position, vertex_at(patch, 3 * face, i)->position) < 0.3 * vertex->tolerance)
            return false;
    return fan_across_edge(patch, 3 * face + side, &fan) && commit_unless_folded(patch, &fan, vertex);
}

// The surfaces at a face's corners. Returns how many, or 0 if one of them is at all three.
static int list_surfaces(const Patch *patch, uint32_t face, Tangent surfaces[3 * MOST_SMOOTH_SURFACES])
{
    int count = 0, corners[3 * MOST_SMOOTH_SURFACES] = {0};
    for (uint32_t corner = 0; corner < 3; corner++) {
        const Vertex *vertex = vertex_at(patch, 3 * face, corner);
        for (const Tangent *tangent = vertex->tangents; tangent < vertex->tangents + vertex->rank; tangent++) {
            int known = 0;
            while (known < count && (corners[known] >> corner & 1 || !tangents_agree(&surfaces[known], tangent)))
                known++;
            surfaces[known] = *tangent;
            count += known == count;
            if ((corners[known] |= 1 << corner) == 7)
                return 0;
        }
    }
    return count;
}

// A face with no one surface at all of its corners cuts across a crease or a corner.
static bool follow_crease(Patch *patch, uint32_t face)
{
    Tangent surfaces[3 * MOST_SMOOTH_SURFACES], shared[MOST_SMOOTH_SURFACES];
    int count = list_surfaces(patch, face, surfaces);
    if (count == 0)
        return false;
    Facet facet = patch_facet(patch, face);
    Vertex vertex;
    Target target = {
        {surfaces[0], surfaces[1], surfaces[count > 2 ? 2 : 0]}, 3, .furthest = box_diagonal(facet_box(&facet))};
    if (count == 3 &&
        probe_project(&patch->cursor,
                      vec3_mix(vec3_mix(facet.corners[0], facet.corners[1], 0.5), facet.corners[2], 1.0 / 3), &target,
                      &vertex) &&
        insert(patch, face, &vertex))
        return true;
    for (uint32_t corner = 3 * face; corner < 3 * face + 3; corner++) {
        Chord chord = chord_at(patch, corner);
        int common = vertices_share(chord.ends[0], chord.ends[1], shared);
        if (common > 0 &&
            (chord.ends[0]->rank + chord.ends[1]->rank > 2 || chord.tangents[0]->id == chord.tangents[1]->id ||
             tangents_agree(chord.tangents[0], chord.tangents[1])))
            continue;
        target = (Target){{*chord.tangents[0], *chord.tangents[1]}, 2, .furthest = chord_length(&chord)};
        Vec3 start = vec3_mix(chord.ends[0]->position, chord.ends[1]->position, sag_estimate(&chord).at);
        if (probe_project(&patch->cursor, start, &target, &vertex) && insert(patch, face, &vertex))
            return true;
    }
    return false;
}

uint32_t refine_creases(Patch *patch)
{
    return sweep(patch, TRIED_CREASES, follow_crease);
}

bool refine_face(Patch *patch, uint32_t face)
{
    if (flip(patch, 3 * face) || flip(patch, 3 * face + 1) || flip(patch, 3 * face + 2) || follow_crease(patch, face))
        return true;
    Facet facet = patch_facet(patch, face);
    Deviation deviation =
        deviation_of(&patch->cursor, patch->memo, facet.corners, vertex_at(patch, 3 * face, 0)->cell, EFFORT_VERDICT);
    for (uint32_t edge = 0; edge < 3; edge++) {
        Vec3 a = facet.corners[edge], b = facet.corners[(edge + 1) % 3];
        double at = segment_projection(deviation.worst, a, b);
        if (at > 0.001 && at < 0.999 && distanceToSegment(deviation.worst, a, b) < 0.01 * patch->accuracy->gap)
            return split(patch, 3 * face + edge, at);
    }
    return split_worst(patch, face, 7, 0.3, 1);
}
