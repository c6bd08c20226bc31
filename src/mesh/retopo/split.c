#include "mesh/retopo/split.h"

#include "base/allocate.h"
#include "base/tasks/parallel.h"
#include "mesh/retopo/corners.h"

#include <float.h>
#include <string.h>

enum { CHUNK = 512, LEAST_FLOAT_STEPS = 4 };

typedef struct {
    Mesh *mesh;
    SplitRule rule;
    uint32_t first_vertex;
    CornerLists lists;
    float *shares;     // by corner, for the edges that run to a later vertex
    uint32_t *middles; // by corner: the new vertex on its edge, or 0
} Splitter;

double facet_least_height(const Facet *facet)
{
    Box box = facet_box(facet);
    return LEAST_FLOAT_STEPS * (double)FLT_EPSILON * vec3_largest(vec3_max(box.high, vec3_scale(box.low, -1)));
}

// Another of its edges may be split as unevenly.
static bool has_room(const Mesh *mesh, uint32_t triangle, double share)
{
    Facet facet = mesh_facet(mesh, mesh->triangles[triangle]);
    double shorter = min_of(share, 1 - share);
    return facet_height(&facet) * shorter * shorter > facet_least_height(&facet);
}

static void ask_rule(void *context, size_t first, size_t end)
{
    const Splitter *splitter = context;
    const Mesh *mesh = splitter->mesh;
    for (uint32_t corner = (uint32_t)first; corner < end; corner++) {
        uint32_t a = corner_vertex(mesh, corner), b = corner_vertex(mesh, corner_next(corner));
        double share = a < b && b >= splitter->first_vertex ? splitter->rule.share(splitter->rule.context, a, b) : 0;
        if (share > 0 && has_room(mesh, corner / 3, share) &&
            has_room(mesh, corner_twin(&splitter->lists, mesh, corner) / 3, share))
            splitter->shares[corner] = (float)share;
    }
}

static void add_vertices(const Splitter *splitter)
{
    Mesh *mesh = splitter->mesh;
    for (uint32_t corner = 0; corner < 3 * mesh->report.triangles; corner++) {
        if (splitter->shares[corner] == 0)
            continue;
        uint32_t vertex = mesh->report.vertices++;
        Vec3 p = vec3_mix(mesh_position(mesh, corner_vertex(mesh, corner)),
                          mesh_position(mesh, corner_vertex(mesh, corner_next(corner))), splitter->shares[corner]);
        memcpy(mesh->positions[vertex], (float[]){(float)p.x, (float)p.y, (float)p.z}, sizeof *mesh->positions);
        splitter->middles[corner] = splitter->middles[corner_twin(&splitter->lists, mesh, corner)] = vertex;
    }
}

static void add_triangle(Mesh *mesh, uint32_t a, uint32_t b, uint32_t c)
{
    memcpy(mesh->triangles[mesh->report.triangles++], (uint32_t[]){a, b, c}, sizeof *mesh->triangles);
}

// New vertices are joined to each other, so that a border through them becomes an edge.
static void add_pieces(Mesh *mesh, const uint32_t *at, const uint32_t *middles)
{
    int first = 0, count = !!middles[0] + !!middles[1] + !!middles[2];
    while (count % 3 != 0 && (!middles[first] || middles[(first + 2) % 3]))
        first++;
    uint32_t a = at[first], b = at[(first + 1) % 3], c = at[(first + 2) % 3];
    uint32_t ab = middles[first], bc = middles[(first + 1) % 3], ca = middles[(first + 2) % 3];
    if (count == 0) {
        add_triangle(mesh, a, b, c);
    } else if (count == 1) {
        add_triangle(mesh, a, ab, c);
        add_triangle(mesh, ab, b, c);
    } else if (count == 2) {
        bool from_a = vec3_distance(mesh_position(mesh, a), mesh_position(mesh, bc)) <
                      vec3_distance(mesh_position(mesh, c), mesh_position(mesh, ab));
        add_triangle(mesh, ab, b, bc);
        add_triangle(mesh, a, ab, from_a ? bc : c);
        add_triangle(mesh, from_a ? a : ab, bc, c);
    } else {
        add_triangle(mesh, a, ab, ca);
        add_triangle(mesh, ab, b, bc);
        add_triangle(mesh, ca, bc, c);
        add_triangle(mesh, ab, bc, ca);
    }
}

static bool apply(const Splitter *splitter)
{
    Mesh *mesh = splitter->mesh;
    size_t count = mesh->report.triangles, splits = 0;
    for (size_t corner = 0; corner < 3 * count; corner++)
        splits += splitter->shares[corner] > 0;
    if (splits == 0 || count + 2 * splits > MESH_MAX_TRIANGLES)
        return true;
    void *positions = allocate_resized(mesh->positions, mesh->report.vertices + splits, sizeof *mesh->positions);
    if (!positions)
        return false;
    mesh->positions = positions;
    uint32_t(*old)[3] = mesh->triangles, (*pieces)[3] = allocate_zeroed(count + 2 * splits, sizeof *pieces);
    if (!pieces)
        return false;
    add_vertices(splitter);
    mesh->triangles = pieces;
    mesh->report.triangles = 0;
    for (size_t triangle = 0; triangle < count; triangle++)
        add_pieces(mesh, old[triangle], splitter->middles + 3 * triangle);
    free(old);
    return true;
}

bool split_edges(Mesh *mesh, SplitRule rule, uint32_t first_vertex)
{
    size_t corners = 3 * (size_t)mesh->report.triangles;
    Splitter splitter = {mesh, rule, first_vertex, .shares = allocate_zeroed(corners, sizeof *splitter.shares),
                         .middles = allocate_zeroed(corners, sizeof *splitter.middles)};
    bool ok = splitter.shares && splitter.middles && corner_lists_build(&splitter.lists, mesh);
    if (ok)
        parallel_for_chunks(corners, CHUNK, ask_rule, &splitter);
    ok = ok && apply(&splitter);
    corner_lists_release(&splitter.lists);
    free(splitter.shares);
    free(splitter.middles);
    return ok;
}
