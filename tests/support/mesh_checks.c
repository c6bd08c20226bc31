#include "mesh_checks.h"

#include "base/allocate.h"
#include "base/containers/disjoint_sets.h"
#include "geom/tree.h"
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

static Box box_of_triangle(const void *context, uint32_t triangle)
{
    const Mesh *mesh = context;
    Box box = box_empty();
    for (int i = 0; i < 3; i++)
        box = box_union(box, box_of_sphere(mesh_position(mesh, mesh->triangles[triangle][i]), 0));
    return box;
}

// 0 for four points in a plane, to within the rounding of doubles.
static int side_of(Vec3 a, Vec3 b, Vec3 c, Vec3 d)
{
    double volume = vec3_tetrahedron_volume(d, a, b, c);
    double noise = 1e-14 * vec3_distance(a, d) * vec3_distance(b, a) * vec3_distance(c, a);
    return (volume > noise) - (volume < -noise);
}

static bool pierces(Vec3 from, Vec3 to, const Vec3 t[3])
{
    if (side_of(t[0], t[1], t[2], from) * side_of(t[0], t[1], t[2], to) >= 0)
        return false;
    return abs(side_of(from, t[0], t[1], to) + side_of(from, t[1], t[2], to) + side_of(from, t[2], t[0], to)) == 3;
}

static Vec3 corners_of(const Mesh *mesh, uint32_t triangle, Vec3 corners[3])
{
    for (int i = 0; i < 3; i++)
        corners[i] = mesh_position(mesh, mesh->triangles[triangle][i]);
    return vec3_normalize(vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0])));
}

void assert_no_crossings(const Mesh *mesh)
{
    Tree tree = {0};
    assert_true(tree_build(&tree, mesh->report.triangles, (TreeSource){box_of_triangle, mesh}));
    for (uint32_t triangle = 0; triangle < mesh->report.triangles; triangle++) {
        Vec3 a[3], b[3], normal = corners_of(mesh, triangle, a);
        Box box = box_of_triangle(mesh, triangle);
        TreeWalk walk;
        tree_walk_start(&walk, &tree, box);
        for (uint32_t other; tree_walk_next(&walk, &other);) {
            if (other == triangle || !box_overlaps(box, box_of_triangle(mesh, other)))
                continue;
            double cosine = vec3_dot(normal, corners_of(mesh, other, b));
            bool shared[3];
            for (int i = 0; i < 3; i++)
                shared[i] = vec3_equal(b[i], a[0]) || vec3_equal(b[i], a[1]) || vec3_equal(b[i], a[2]);
            bool crosses = shared[0] + shared[1] + shared[2] > 1 && cosine < 1e-9 - 1;
            for (int i = 0; i < 3; i++)
                crosses = crosses || (!shared[i] && !shared[(i + 1) % 3] && pierces(b[i], b[(i + 1) % 3], a));
            if (crosses)
                fail_msg("triangles %u and %u cross, near %g %g %g", triangle, other, a[0].x, a[0].y, a[0].z);
        }
    }
    tree_release(&tree);
}

Vec3 mesh_point_in_scene(const Mesh *mesh, Vec3 p)
{
    return vec3_step(mesh->report.origin, mesh->report.turned ? (Vec3){p.x, p.z, -p.y} : p, 1 / mesh->report.scale);
}

double greatest_field_on(const Mesh *mesh, const Scene *scene, uint32_t stride)
{
    Random random = {1};
    double greatest = 0;
    for (uint32_t triangle = 0; triangle < mesh->report.triangles; triangle += stride) {
        Vec3 corners[3];
        corners_of(mesh, triangle, corners);
        for (int i = 0; i < 9; i++) { // at corners, along edges and inside
            Vec3 p = vec3_mix(corners[i % 3], corners[(i + 1) % 3], i < 3 ? 0 : random_between(&random, 0, 1));
            p = vec3_mix(p, corners[(i + 2) % 3], i < 6 ? 0 : random_between(&random, 0, 0.5));
            double field = fabs(defined_field(scene, mesh_point_in_scene(mesh, p)));
            greatest = field <= greatest ? greatest : field;
        }
    }
    return greatest;
}
