#include "mesh/remesh/handles.h"

#include "mesh/remesh/fan.h"

enum { MOST_SIDE = (MOST_SWAPPED - 2) / 2 };

// Three edges that go round a handle, and the faces that touch them from one side.
typedef struct {
    uint32_t loop[3]; // with that side on the left
    uint32_t faces[MOST_SIDE], face_count;
    Vec3 away;     // from the loop to the faces' other vertices
    double spread; // how far those steps lead out from the middle of the loop
} Side;

static int place_in(const uint32_t loop[3], uint32_t vertex)
{
    return vertex == loop[0] ? 0 : vertex == loop[1] ? 1 : vertex == loop[2] ? 2 : -1;
}

// Turns round each vertex of the loop, from the edge that leaves it to the edge that comes in.
static bool find_side(const Patch *patch, Vec3 middle, Side *side)
{
    for (int i = 0; i < 3; i++) {
        uint32_t vertex = side->loop[i], before = side->loop[(i + 2) % 3];
        uint32_t corner = patch_find_edge(patch, vertex, side->loop[(i + 1) % 3]);
        for (uint32_t other; (other = patch_vertex_at(patch, corner, 2)) != before;
             corner = patch_find_edge(patch, vertex, other)) {
            if (side->face_count == MOST_SIDE)
                return false;
            side->faces[side->face_count++] = corner / 3;
            Vec3 step = vec3_normalize(vec3_sub(patch_position(patch, other), patch_position(patch, vertex)));
            side->away = vec3_add(side->away, step);
            side->spread += vec3_dot(step, vec3_normalize(vec3_sub(patch_position(patch, vertex), middle)));
        }
    }
    return side->spread > 0; // Otherwise the loop bounds a disc, and no handle.
}

// Merges the loop's vertices into one new vertex, and removes the faces that had an edge of the loop.
static bool close_side(const Patch *patch, const Side *side, uint32_t apex, Vec3 position, Swap *swap)
{
    for (uint32_t i = 0; i < side->face_count; i++) {
        Facet facet = patch_facet(patch, side->faces[i]);
        int on_loop = 0;
        for (int j = 0; j < 3; j++) {
            if (place_in(side->loop, facet.vertices[j]) < 0)
                continue;
            on_loop++;
            facet.vertices[j] = apex;
            facet.corners[j] = position;
        }
        swap->removed[swap->removed_count++] = side->faces[i];
        if (on_loop == 1 && !swap_add(swap, facet.vertices, facet.corners, patch->gap))
            return false;
    }
    return true;
}

// Each new vertex must have one ring of at least three faces.
static bool is_one_ring(const Facet *added, uint32_t count, uint32_t apex)
{
    uint32_t next[MOST_SIDE];
    for (uint32_t i = 0; i < count; i++) {
        next[i] = added[i].vertices[added[i].vertices[0] == apex ? 1 : added[i].vertices[1] == apex ? 2 : 0];
        for (uint32_t j = 0; j < i; j++)
            if (next[j] == next[i])
                return false;
    }
    return count >= 3;
}

// Whether the mesh is solid inside the loop, rather than round it.
static bool is_bridge(const Patch *patch, const Side sides[2])
{
    Vec3 a = patch_position(patch, sides[0].loop[0]);
    Vec3 axis = vec3_cross(vec3_sub(patch_position(patch, sides[0].loop[1]), a),
                           vec3_sub(patch_position(patch, sides[0].loop[2]), a));
    return vec3_dot(axis, vec3_sub(sides[0].away, sides[1].away)) > 0;
}

static bool cut(Patch *patch, uint32_t a, uint32_t b, uint32_t c)
{
    Side sides[2] = {{.loop = {a, b, c}}, {.loop = {a, c, b}}};
    Vec3 middle =
        vec3_mix(vec3_mix(patch_position(patch, a), patch_position(patch, b), 0.5), patch_position(patch, c), 1.0 / 3);
    if (patch->vertices[c].fixed || !find_side(patch, middle, &sides[0]) || !find_side(patch, middle, &sides[1]) ||
        !patch_focus(patch, box_of_sphere(middle, 1)))
        return false;
    SurfaceSample sample = surface_error_sample(&patch->local, middle);
    if ((is_bridge(patch, sides) ? -sample.distance : sample.distance) > sample.tolerance)
        return false; // The true surface has this handle too.
    Vec3 apart = vec3_normalize(vec3_sub(vec3_normalize(sides[0].away), vec3_normalize(sides[1].away)));
    double least = max_of(0.02, patch->gap);
    for (int times = 1; times * least < 0.7; times *= 3) {
        double step = times * least;
        Swap swap;
        swap.removed_count = swap.added_count = 0;
        Vertex apexes[2];
        bool ok = true;
        for (uint32_t i = 0; i < 2 && ok; i++) {
            uint32_t first = swap.added_count, apex = patch->vertex_count + i;
            apexes[i] = (Vertex){.position = position_rounded(vec3_step(middle, apart, i ? -step : step)), .rank = 1};
            ok = box_contains(patch->bounds, box_of_sphere(apexes[i].position, 0)) &&
                 close_side(patch, &sides[i], apex, apexes[i].position, &swap) &&
                 is_one_ring(swap.added + first, swap.added_count - first, apex);
        }
        if (ok && patch_allows(patch, &swap) && patch_reserve(patch, 2)) {
            patch_set_vertex(patch, patch->vertex_count, apexes[0]);
            patch_set_vertex(patch, patch->vertex_count, apexes[1]);
            patch_apply(patch, &swap);
            return true;
        }
    }
    return false;
}

// Looks for a cycle of three edges that is not a face.
static bool cut_at_edge(Patch *patch, uint32_t corner)
{
    uint32_t a = patch_vertex_at(patch, corner, 0), b = patch_vertex_at(patch, corner, 1);
    if (a > b || patch->vertices[a].fixed || patch->vertices[b].fixed)
        return false;
    for (uint32_t c = patch->vertices[a].first_corner; c != NO_INDEX; c = patch_next_corner(patch, c)) {
        uint32_t third = patch_vertex_at(patch, c, 1);
        if (third > b && third != patch_vertex_at(patch, corner, 2) && patch_vertex_at(patch, c, 2) != b &&
            patch_find_edge(patch, b, third) != NO_INDEX && cut(patch, a, b, third))
            return true;
    }
    return false;
}

void handles_cut(Patch *patch)
{
    for (uint32_t corner = 0; corner < 3 * patch->face_count && !patch->failed; corner++)
        if (patch->faces[corner / 3].alive && patch->faces[corner / 3].own)
            cut_at_edge(patch, corner);
}

bool handles_cut_at(Patch *patch, uint32_t face)
{
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t vertex = patch_vertex_at(patch, 3 * face, i);
        for (uint32_t c = patch->vertices[vertex].first_corner; c != NO_INDEX; c = patch_next_corner(patch, c))
            if (cut_at_edge(patch, c))
                return true;
    }
    return false;
}
