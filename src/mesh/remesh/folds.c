// Collapses shrink a handle until a loop of three edges runs round it, which blocks the next collapse. The handle is
// cut there, unless the field has a neck or a hole in that place.
#include "mesh/remesh/folds.h"

#include "mesh/octree/pit.h"
#include "mesh/octree/saddles.h"
#include "mesh/remesh/repair.h"

#include <string.h>

enum { MOST_SWEEPS = 16, SMALL_SIDE = 48, MOST_RIM = MOST_SWAPPED / 2 };

static bool is_folded(const Patch *patch, uint32_t face)
{
    return face_facing(patch, face) < 0;
}

// Counts the corners that face away, among the old faces less the new ones.
static int folds_removed(const Patch *patch, const Fan *fan)
{
    int count = 0;
    for (uint32_t i = 0; i < fan->swap.removed_count; i++)
        count += is_folded(patch, fan->swap.removed[i]);
    for (const Facet *facet = fan->swap.added; facet < fan->swap.added + fan->swap.added_count; facet++) {
        bool faces_away = false;
        for (int corner = 0; corner < 3; corner++)
            faces_away =
                faces_away || vertex_alignment(patch_vertex(patch, facet->vertices[corner]), facet->normal) < 0;
        count -= faces_away;
    }
    return count;
}

// Collapses a corner of the face into any of its neighbours, if that removes at least so many folds.
static bool collapse(Patch *patch, uint32_t face, int least)
{
    Fan fan;
    for (uint32_t corner = 3 * face; corner < 3 * face + 3; corner++) {
        const Vertex *gone = patch_vertex(patch, patch_vertex_at(patch, corner, 0));
        if (!fan_around_vertex(patch, patch_vertex_at(patch, corner, 0), &fan))
            continue;
        for (uint32_t i = 0; i < fan.rim_count; i++)
            if (fan_may_fill_from(patch, &fan, fan.rim[i][0]) && fan_fill_from(patch, &fan, fan.rim[i][0]) &&
                folds_removed(patch, &fan) >= least &&
                (fan_passes_near(&fan, gone->position, gone->tolerance) ||
                 fabs(probe_offset(&patch->cursor, gone->position).distance) > 0.5 * gone->tolerance) &&
                fan_strays_no_further(patch, &fan) && fan_commit(patch, &fan, CHECK_CROSSING_ONLY))
                return true;
    }
    return false;
}

static bool is_in_loop(const uint32_t loop[3], uint32_t vertex)
{
    return vertex == loop[0] || vertex == loop[1] || vertex == loop[2];
}

// The faces on the left of a loop that touch it, and their far edges.
typedef struct {
    uint32_t faces[MOST_RIM], rim[MOST_RIM][2];
    uint32_t face_count, rim_count;
} Side;

static bool find_side(const Patch *patch, const uint32_t loop[3], Side *side)
{
    side->face_count = side->rim_count = 0;
    for (int i = 0; i < 3; i++) {
        uint32_t corner = patch_find_edge(patch, loop[i], loop[(i + 1) % 3]);
        for (; patch_vertex_at(patch, corner, 2) != loop[(i + 2) % 3];
             corner = patch_find_edge(patch, loop[i], patch_vertex_at(patch, corner, 2))) {
            if (side->face_count == MOST_RIM)
                return false;
            side->faces[side->face_count++] = corner / 3;
            uint32_t a = patch_vertex_at(patch, corner, 1), b = patch_vertex_at(patch, corner, 2);
            if (!is_in_loop(loop, a))
                memcpy(side->rim[side->rim_count++], (uint32_t[]){a, b}, sizeof *side->rim);
        }
    }
    for (uint32_t i = 0; i < side->rim_count; i++)
        for (uint32_t j = 0; j < i; j++)
            if (side->rim[i][0] == side->rim[j][0])
                return false;
    return side->rim_count >= 3;
}

// Whether the loop only encloses a few vertices, and so is round no handle.
static bool is_small_disc(const Patch *patch, const uint32_t loop[3], uint32_t start, uint32_t beyond)
{
    uint32_t found[SMALL_SIDE] = {start}, count = 1;
    for (uint32_t next = 0; next < count; next++) {
        if (!patch_is_free(patch, found[next]) || found[next] == beyond)
            return false;
        for (uint32_t c = patch->vertices[found[next]].first_corner; c != NO_INDEX; c = patch_next_corner(patch, c)) {
            uint32_t vertex = patch_vertex_at(patch, c, 1), known = 0;
            while (known < count && found[known] != vertex)
                known++;
            if (known < count || is_in_loop(loop, vertex))
                continue;
            if (count == SMALL_SIDE)
                return false;
            found[count++] = vertex;
        }
    }
    return true;
}

// Where two capsules barely overlap, the surface's normals lie along the neck, and all of it is within the tolerance.
static bool is_near_a_neck(Patch *patch, const Facet *loop)
{
    Box box = facet_box(loop);
    Leaf leaf = cursor_find(&patch->cursor, box_center(box));
    if (!leaf_is_union(leaf))
        return false;
    LocalField field = cell_local_field(patch->cursor.octree, leaf.field);
    // The loop may have shrunk toward one side of a wider neck.
    double reach = 2 * max_of(box_diagonal(box), leaf_size(patch->cursor.octree, leaf));
    return saddles_have_neck(&(SaddleSearch){&field, box_center(box), .reach = reach, .narrow = reach});
}

// Round a true neck or hole, the surface's normals at the loop's edges all point out of the loop, or all into it. A
// loop that is askew can fail that test, but what it spans is then well away from the surface, or leads through.
static bool is_real(Patch *patch, const Facet *loop)
{
    int outward = 0;
    for (int i = 0; i < 3; i++) {
        Vec3 a = loop->corners[i], b = loop->corners[(i + 1) % 3];
        Offset within = probe_offset(&patch->cursor, vec3_mix(vec3_mix(a, b, 0.5), loop->corners[(i + 2) % 3], 0.25));
        if (fabs(within.distance) > within.tolerance)
            return true;
        double cosine = vec3_dot(probe_normal(&patch->cursor, vec3_mix(a, b, 0.5)),
                                 vec3_normalize(vec3_cross(vec3_sub(b, a), loop->normal)));
        outward += cosine > 0.3 ? 1 : cosine < -0.3 ? -1 : 0;
    }
    Vec3 middle = vec3_mix(vec3_mix(loop->corners[0], loop->corners[1], 0.5), loop->corners[2], 1.0 / 3);
    return outward == 3 || outward == -3 || pit_must_stay_open(&patch->cursor, middle, loop->normal);
}

// Closes one side with a fan, whose apex is a share of the way from the loop's middle to the rim's.
static Vertex cap(const Patch *patch, const Side *side, uint32_t apex, Vec3 middle, double share, Swap *swap)
{
    Vec3 far = {0, 0, 0};
    for (uint32_t i = 0; i < side->rim_count; i++)
        far = vec3_step(far, patch_position(patch, side->rim[i][0]), 1.0 / side->rim_count);
    Vertex vertex = *patch_vertex(patch, side->rim[0][0]);
    vertex = (Vertex){vec3_mix(middle, far, share),
                      {vertex.tangents[0]},
                      vertex.tolerance,
                      vertex.cell,
                      NO_INDEX,
                      .rank = 1,
                      .is_thin = true};
    for (uint32_t i = 0; i < side->face_count; i++)
        swap->removed[swap->removed_count++] = side->faces[i];
    for (uint32_t i = 0; i < side->rim_count; i++)
        swap->added[swap->added_count++] =
            facet_of((uint32_t[]){apex, side->rim[i][0], side->rim[i][1]}, vertex.position,
                     patch_position(patch, side->rim[i][0]), patch_position(patch, side->rim[i][1]));
    return vertex;
}

static bool cut(Patch *patch, const uint32_t loop[3])
{
    Side sides[2];
    Facet facet =
        facet_of(loop, patch_position(patch, loop[0]), patch_position(patch, loop[1]), patch_position(patch, loop[2]));
    if (!find_side(patch, loop, &sides[0]) || !find_side(patch, (uint32_t[]){loop[0], loop[2], loop[1]}, &sides[1]) ||
        is_real(patch, &facet) || is_near_a_neck(patch, &facet) ||
        is_small_disc(patch, loop, sides[0].rim[0][0], sides[1].rim[0][0]) ||
        is_small_disc(patch, loop, sides[1].rim[0][0], sides[0].rim[0][0]))
        return false;
    Vec3 middle = vec3_mix(vec3_mix(facet.corners[0], facet.corners[1], 0.5), facet.corners[2], 1.0 / 3);
    static const double SHARES[] = {1, 0.5, 0.1, 0.01, 0.001};
    for (size_t i = 0; i < sizeof SHARES / sizeof *SHARES; i++) {
        Swap swap;
        swap.removed_count = swap.added_count = 0;
        Vertex first = cap(patch, &sides[0], loop[0], middle, SHARES[i], &swap);
        Vertex second = cap(patch, &sides[1], loop[1], middle, SHARES[i], &swap);
        if (!patch_allows(patch, &swap, 0))
            continue;
        patch_set_vertex(patch, loop[0], &first);
        patch_set_vertex(patch, loop[1], &second);
        patch_apply(patch, &swap, 0);
        return true;
    }
    return false;
}

// Looks for a loop through a corner of the face.
static bool cut_any(Patch *patch, uint32_t face)
{
    for (uint32_t corner = 3 * face; corner < 3 * face + 3; corner++) {
        uint32_t a = patch_vertex_at(patch, corner, 0);
        for (uint32_t c = patch->vertices[a].first_corner; c != NO_INDEX; c = patch_next_corner(patch, c)) {
            for (uint32_t d = patch_next_corner(patch, c); d != NO_INDEX; d = patch_next_corner(patch, d)) {
                uint32_t loop[3] = {a, patch_vertex_at(patch, c, 1), patch_vertex_at(patch, d, 1)};
                if (loop[2] != patch_vertex_at(patch, c, 2) && loop[1] != patch_vertex_at(patch, d, 2) &&
                    patch_is_free(patch, a) && patch_is_free(patch, loop[1]) && patch_is_free(patch, loop[2]) &&
                    patch_find_edge(patch, loop[1], loop[2]) != NO_INDEX && cut(patch, loop))
                    return true;
            }
        }
    }
    return false;
}

// A graze can leave a small shell lying on the surface, which the faces under it could then not reach. The surface's
// normals all agree there, as they could not round a true shell.
static bool remove_flake(Patch *patch, uint32_t face)
{
    Swap swap = {.removed = {face}, .removed_count = 1};
    const Tangent *first = patch_vertex(patch, patch_vertex_at(patch, 3 * face, 0))->tangents;
    for (uint32_t next = 0; next < 3 * swap.removed_count; next++) {
        uint32_t vertex = patch_vertex_at(patch, 3 * swap.removed[next / 3], next % 3);
        if (!patch_is_free(patch, vertex) || tangent_cosine(patch_vertex(patch, vertex)->tangents, first) < 0)
            return false;
        for (uint32_t c = patch->vertices[vertex].first_corner; c != NO_INDEX; c = patch_next_corner(patch, c)) {
            if (swap_removes(&swap, c / 3))
                continue;
            if (swap.removed_count == MOST_SWAPPED)
                return false;
            swap.removed[swap.removed_count++] = c / 3;
        }
    }
    patch_apply(patch, &swap, 0);
    return true;
}

void folds_remove(Patch *patch)
{
    for (int sweep = 0; sweep < MOST_SWEEPS; sweep++) {
        uint32_t before = patch->edits;
        for (uint32_t face = 0; face < patch->face_count; face++)
            if (patch_owns(patch, face) && is_folded(patch, face) && !remove_flake(patch, face) &&
                !cut_any(patch, face) && !collapse(patch, face, 1))
                collapse(patch, face, 0);
        if (patch->edits == before)
            break;
    }
}
