#include "mesh_checks.h"

#include "allocate.h"
#include "disjoint_sets.h"
#include "testing.h"

#include <string.h>

static int compare_positions(const void *a, const void *b)
{
    const float *p = a, *q = b;
    int axis = p[0] != q[0] ? 0 : p[1] != q[1] ? 1 : 2;
    return (p[axis] > q[axis]) - (p[axis] < q[axis]);
}

static void assert_vertices_differ(const Mesh *mesh)
{
    size_t count = mesh->report.vertices;
    float(*sorted)[3] = allocate_zeroed(count, sizeof *sorted);
    assert_non_null(sorted);
    memcpy(sorted, mesh->positions, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_positions);
    for (size_t i = 1; i < count; i++)
        if (compare_positions(sorted[i - 1], sorted[i]) == 0)
            fail_msg("two vertices are at %.9g %.9g %.9g", sorted[i][0], sorted[i][1], sorted[i][2]);
    free(sorted);
}

// The far side of one triangle at a vertex.
typedef struct {
    uint32_t from, to;
} Rim;

// Each step must find exactly one way on, and the walk must use up every rim just as it comes back to its start.
static void assert_one_fan(const Rim *rims, uint32_t count)
{
    assert_true(count >= 3);
    uint32_t at = rims[0].from;
    for (uint32_t step = 1; step <= count; step++) {
        uint32_t ways = 0, next = 0;
        for (uint32_t i = 0; i < count; i++) {
            ways += rims[i].from == at;
            next = rims[i].from == at ? rims[i].to : next;
        }
        at = next;
        if (ways != 1 || (at == rims[0].from) != (step == count))
            fail_msg("the %u triangles at a vertex are not one closed fan", count);
    }
}

static void assert_manifold(const Mesh *mesh)
{
    uint32_t vertex_count = mesh->report.vertices, corner_count = 3 * mesh->report.triangles;
    uint32_t *starts = allocate_zeroed(vertex_count + 1, sizeof *starts);
    Rim *rims = allocate_zeroed(corner_count, sizeof *rims);
    assert_non_null(starts);
    assert_non_null(rims);
    for (uint32_t i = 0; i < corner_count; i++) {
        assert_true(mesh->triangles[i / 3][i % 3] < vertex_count);
        starts[mesh->triangles[i / 3][i % 3]]++;
    }
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++)
        starts[vertex + 1] += starts[vertex];
    for (uint32_t i = 0; i < corner_count; i++) {
        const uint32_t *corners = mesh->triangles[i / 3];
        rims[--starts[corners[i % 3]]] = (Rim){corners[(i + 1) % 3], corners[(i + 2) % 3]};
    }
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++)
        assert_one_fan(rims + starts[vertex], starts[vertex + 1] - starts[vertex]);
    free(starts);
    free(rims);
}

MeshFacts assert_watertight(const Mesh *mesh)
{
    assert_non_null(mesh);
    assert_true(mesh->report.triangles > 0);
    assert_vertices_differ(mesh);
    assert_manifold(mesh);

    uint32_t *shell_of = disjoint_sets_create(mesh->report.vertices);
    assert_non_null(shell_of);
    for (uint32_t i = 0; i < 3 * mesh->report.triangles; i++)
        disjoint_sets_join(shell_of, mesh->triangles[i / 3][0], mesh->triangles[i / 3][i % 3]);
    uint32_t shells = disjoint_sets_number(shell_of, mesh->report.vertices);
    double *volumes = allocate_zeroed(shells, sizeof *volumes);
    assert_non_null(volumes);

    MeshFacts facts = {.genus = shells - ((int64_t)mesh->report.vertices - mesh->report.triangles / 2) / 2,
                       .bounds = box_empty()};
    for (uint32_t triangle = 0; triangle < mesh->report.triangles; triangle++) {
        const uint32_t *at = mesh->triangles[triangle];
        Vec3 a = mesh_position(mesh, at[0]), b = mesh_position(mesh, at[1]), c = mesh_position(mesh, at[2]);
        Vec3 normal = vec3_cross(vec3_sub(b, a), vec3_sub(c, a));
        assert_true(vec3_length(normal) > 0);
        volumes[shell_of[at[0]]] += (a.x + b.x + c.x) * normal.x / 6; // The flux of (x, 0, 0).
    }
    for (uint32_t vertex = 0; vertex < mesh->report.vertices; vertex++)
        facts.bounds = box_union(facts.bounds, box_of_sphere(mesh_position(mesh, vertex), 0));
    for (uint32_t shell = 0; shell < shells; shell++) {
        facts.solids += volumes[shell] > 0;
        facts.cavities += volumes[shell] < 0;
        facts.volume += volumes[shell];
    }
    free(shell_of);
    free(volumes);
    return facts;
}
