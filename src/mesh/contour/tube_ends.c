#include "mesh/contour/tube_ends.h"

#include "base/allocate.h"
#include "base/containers/index_table.h"

#include <string.h>

#define END_MARGIN 1e-3 // of an edge, so that no two vertices coincide

// The edges that have been cut, each with its new vertex.
typedef struct {
    uint32_t kept, dropped, vertex;
} Cut;

typedef struct {
    const Tubes *tubes;
    WorkMesh *mesh;
    Cut *cuts, wanted;
    size_t count, capacity;
    IndexTable table;
} Cutter;

static bool is_wanted(const void *key, uint32_t index)
{
    const Cutter *cutter = key;
    return cutter->cuts[index].kept == cutter->wanted.kept && cutter->cuts[index].dropped == cutter->wanted.dropped;
}

static uint32_t cut_edge(Cutter *cutter, uint32_t kept, uint32_t dropped)
{
    WorkMesh *mesh = cutter->mesh;
    cutter->wanted = (Cut){kept, dropped, NO_INDEX};
    uint64_t hash = index_hash(0, (uint64_t)kept << 32 | dropped);
    uint32_t known = index_table_find(&cutter->table, hash, is_wanted, cutter);
    if (known != NO_INDEX)
        return cutter->cuts[known].vertex;
    Vertex vertex = mesh->vertices[dropped];
    const Vertex *outer = &mesh->vertices[kept];
    const Tube *tube = &cutter->tubes->tubes[vertex.tube_end / 2];
    double inner_at = tube_along(tube, vertex.position), outer_at = tube_along(tube, outer->position);
    bool end = outer_at > 0.5 * (tube->from + tube->to);
    double share = ((end ? tube->to : tube->from) - inner_at) / (outer_at - inner_at);
    double most = outer->tube_end == NO_INDEX ? 1 - END_MARGIN : 0.48; // An edge between two tubes keeps its middle.
    vertex.position = vec3_mix(vertex.position, outer->position, share > END_MARGIN ? min_of(share, most) : END_MARGIN);
    vertex.tube_end += end;
    Vec3 normal =
        vec3_normalize(vec3_step(tube_spoke(tube, tube_slot(tube, vertex.position)), tube->axis, -tube->slope));
    vertex.tangents[0] = (Tangent){{(float)normal.x, (float)normal.y, (float)normal.z},
                                   vertex.tangents[0].id,
                                   (float)-vec3_distance(vertex.position, tube_point_beside(tube, vertex.position))};
    cutter->wanted.vertex = work_mesh_add_vertex(mesh, &vertex);
    mesh->failed = mesh->failed || !ARRAY_RESERVE(cutter->cuts, cutter->capacity, cutter->count + 1) ||
                   !index_table_add(&cutter->table, hash, (uint32_t)cutter->count);
    if (!mesh->failed)
        cutter->cuts[cutter->count++] = cutter->wanted;
    return cutter->wanted.vertex;
}

void tube_ends_cut(const Tubes *tubes, WorkMesh *mesh)
{
    Cutter cutter = {.tubes = tubes, .mesh = mesh};
    WorkMesh kept = {0};
    for (uint32_t triangle = 0; triangle < mesh->triangle_count && !mesh->failed; triangle++) {
        const uint32_t *at = mesh->triangles[triangle].vertices;
        uint32_t corners[6], count = 0;
        for (int i = 0; i < 3 && !mesh->failed; i++) {
            uint32_t a = at[i], b = at[(i + 1) % 3];
            uint32_t of_a = mesh->vertices[a].tube_end, of_b = mesh->vertices[b].tube_end;
            if (of_a == NO_INDEX)
                corners[count++] = a;
            else if (of_a != of_b)
                corners[count++] = cut_edge(&cutter, b, a);
            if (of_b != NO_INDEX && of_a != of_b)
                corners[count++] = cut_edge(&cutter, a, b);
        }
        for (uint32_t i = 2; i < count; i++)
            work_mesh_add_triangle(&kept, corners[0], corners[i - 1], corners[i]);
    }
    free(mesh->triangles);
    mesh->triangles = kept.triangles;
    mesh->triangle_count = kept.triangle_count;
    mesh->triangle_capacity = kept.triangle_capacity;
    mesh->failed = mesh->failed || kept.failed;
    free(cutter.cuts);
    index_table_release(&cutter.table);
}

static bool is_on_loop(const Vertex *vertex)
{
    return vertex->tube_end != NO_INDEX && vertex->ring_slot == 0;
}

// The change from one slot to another, the short way round.
static double slot_change(const Tube *tube, double from, double to)
{
    return to - from - tube->sides * rint((to - from) / tube->sides);
}

static uint32_t add_ring(const Tube *tube, WorkMesh *mesh, Vertex vertex)
{
    uint32_t first = mesh->vertex_count;
    int end = (int)(vertex.tube_end % 2);
    Vec3 corner = tube_ring_point(tube, end, 0);
    float offset = (float)(vec3_distance(corner, tube_point_beside(tube, corner)) / hypot(1, tube->slope));
    for (uint32_t slot = 0; slot < tube->sides; slot++) {
        Vec3 normal = vec3_normalize(vec3_step(tube_spoke(tube, slot), tube->axis, -tube->slope));
        vertex.position = tube_ring_point(tube, end, slot);
        vertex.tangents[0] =
            (Tangent){{(float)normal.x, (float)normal.y, (float)normal.z}, vertex.tangents[0].id, offset};
        vertex.ring_slot = (uint8_t)(slot + 1);
        work_mesh_add_vertex(mesh, &vertex);
    }
    return first;
}

// Walks round the loop and the ring together. `turns` is 1 or -1, by the loop's direction.
static void join_to_ring(const Tube *tube, WorkMesh *mesh, const uint32_t *next, uint32_t start, int turns)
{
    uint32_t ring = add_ring(tube, mesh, mesh->vertices[start]), sides = tube->sides, steps = 0;
    double slot = tube_slot(tube, mesh->vertices[start].position), ahead = turns * (slot - rint(slot));
    uint32_t corner = (uint32_t)rint(slot) % sides, vertex = start;
    do {
        double next_slot = tube_slot(tube, mesh->vertices[next[vertex]].position);
        double change = turns * slot_change(tube, slot, next_slot);
        for (bool is_joined = false;;) {
            double reached = ahead + (is_joined ? change : 0.5 * change);
            if (steps < sides && (steps + 0.5 < reached || (is_joined && vertex == start))) {
                uint32_t next_corner = (corner + (turns > 0 ? 1 : sides - 1)) % sides;
                work_mesh_add_triangle(mesh, vertex, ring + corner, ring + next_corner);
                corner = next_corner;
                steps++;
            } else if (!is_joined) {
                work_mesh_add_triangle(mesh, next[vertex], vertex, ring + corner);
                vertex = next[vertex];
                is_joined = true;
            } else {
                break;
            }
        }
        ahead += change;
        slot = next_slot;
    } while (vertex != start);
}

static void close_loop(const Tubes *tubes, WorkMesh *mesh, const uint32_t *next, uint32_t start)
{
    const Tube *tube = &tubes->tubes[mesh->vertices[start].tube_end / 2];
    double total = 0, slot = tube_slot(tube, mesh->vertices[start].position);
    uint32_t vertex = start;
    do {
        vertex = next[vertex];
        double next_slot = tube_slot(tube, mesh->vertices[vertex].position);
        total += slot_change(tube, slot, next_slot);
        slot = next_slot;
    } while (vertex != start);
    if (fabs(total) > 1)
        join_to_ring(tube, mesh, next, start, total > 0 ? 1 : -1);
    else // The plane took only the tip off a bump.
        for (vertex = next[start]; next[vertex] != start; vertex = next[vertex])
            work_mesh_add_triangle(mesh, start, next[vertex], vertex);
    do {
        mesh->vertices[vertex].tube_end = NO_INDEX;
        vertex = next[vertex];
    } while (mesh->vertices[vertex].tube_end != NO_INDEX);
}

void tube_ends_add_rings(const Tubes *tubes, WorkMesh *mesh)
{
    uint32_t count = mesh->vertex_count;
    if (tubes->count == 0 || mesh->failed)
        return;
    uint32_t *next = allocate_resized(NULL, count, sizeof *next); // along a loop
    if (!next) {
        mesh->failed = true;
        return;
    }
    memset(next, 0xff, count * sizeof *next);
    for (const Triangle *triangle = mesh->triangles; triangle < mesh->triangles + mesh->triangle_count; triangle++) {
        for (int i = 0; i < 3; i++) {
            uint32_t a = triangle->vertices[i], b = triangle->vertices[(i + 1) % 3];
            if (is_on_loop(&mesh->vertices[a]) && is_on_loop(&mesh->vertices[b]) &&
                mesh->vertices[a].tube_end == mesh->vertices[b].tube_end)
                next[a] = b;
        }
    }
    for (uint32_t start = 0; start < count && !mesh->failed; start++) {
        if (next[start] == NO_INDEX || !is_on_loop(&mesh->vertices[start]))
            continue;
        uint32_t vertex = next[start];
        for (uint32_t steps = 0; vertex != NO_INDEX && vertex != start && steps < count; steps++)
            vertex = next[vertex];
        if (vertex == start)
            close_loop(tubes, mesh, next, start);
    }
    free(next);
}

bool tube_ends_join(const Tubes *tubes, const WorkMesh *mesh, PlainMesh *plain, uint32_t *broken)
{
    uint32_t *firsts = allocate_zeroed(tubes->count + 1, sizeof *firsts); // of each tube's two rings, in `rings`
    for (uint32_t i = 0; firsts && i < tubes->count; i++)
        firsts[i + 1] = firsts[i] + 2 * tubes->tubes[i].sides;
    uint32_t *rings = firsts ? allocate_zeroed(firsts[tubes->count], sizeof *rings) : NULL; // vertices, plus 1
    void *grown = rings ? allocate_resized(plain->triangles, (size_t)plain->triangle_count + firsts[tubes->count],
                                           sizeof *plain->triangles)
                        : NULL;
    *broken = NO_INDEX;
    plain->triangles = grown ? grown : plain->triangles;
    for (uint32_t i = 0; grown && i < mesh->vertex_count; i++) {
        const Vertex *vertex = &mesh->vertices[i];
        if (vertex->tube_end == NO_INDEX)
            continue;
        uint32_t *slot =
            vertex->ring_slot == 0
                ? NULL
                : &rings[firsts[vertex->tube_end / 2] + 2 * (vertex->ring_slot - 1U) + vertex->tube_end % 2];
        if (!slot || *slot)
            *broken = vertex->tube_end / 2;
        else
            *slot = i + 1;
    }
    for (uint32_t tube = 0; grown && tube < tubes->count; tube++) {
        const uint32_t *ring = rings + firsts[tube];
        for (uint32_t i = 0, count = 2 * tubes->tubes[tube].sides; i < count; i += 2) {
            uint32_t j = (i + 2) % count, quad[4] = {ring[i] - 1, ring[j] - 1, ring[j + 1] - 1, ring[i + 1] - 1};
            *broken = ring[i] && ring[i + 1] ? *broken : tube;
            memcpy(plain->triangles[plain->triangle_count++], quad, sizeof *plain->triangles);
            memcpy(plain->triangles[plain->triangle_count++], (uint32_t[]){quad[0], quad[2], quad[3]},
                   sizeof *plain->triangles);
        }
    }
    free(firsts);
    free(rings);
    return grown != NULL;
}
