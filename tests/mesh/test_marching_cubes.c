#include "mesh_checks.h"
#include "testing.h"

#include "field/field.h"
#include "mesh/grid/estimate.h"
#include "mesh/grid/marching_cubes.h"

enum { SIDE = 24, POINTS = SIDE * SIDE * SIDE };

static const int strides[3] = {1, SIDE, SIDE *SIDE};

static int corner_of(int point, int corner)
{
    return point + (corner & 1) * strides[0] + (corner >> 1 & 1) * strides[1] + (corner >> 2 & 1) * strides[2];
}

// The vertex in the middle of a cube's edge, which is added on first use.
static uint32_t vertex_at(Mesh *mesh, uint32_t (*numbers)[3], int point, int edge)
{
    int start = corner_of(point, edge % 8);
    uint32_t *number = &numbers[start][edge / 8];
    if (*number == 0) {
        for (int axis = 0; axis < 3; axis++)
            mesh->positions[mesh->report.vertices][axis] =
                (float)(2 * (start / strides[axis] % SIDE) + (axis == edge / 8));
        *number = ++mesh->report.vertices;
    }
    return *number - 1;
}

// The noise has each case beside each one that can share a face with it, many times over.
static void any_pattern_of_signs_gives_a_closed_manifold(void **state)
{
    static float positions[3 * POINTS][3];
    static uint32_t triangles[CUBE_MAX_TRIANGLES * POINTS][3];
    CubeCase cases[256];
    cube_cases_build(cases);
    for (uint64_t seed = 0; seed < 10; seed++) {
        Random random = {seed};
        bool inside[POINTS + SIDE * SIDE + SIDE + 1] = {0};
        for (int point = SIDE * SIDE; point < POINTS; point++)
            inside[point] = point % SIDE > 0 && point / SIDE % SIDE > 0 && random_below(&random, 2);
        uint32_t numbers[sizeof inside][3] = {0};
        Mesh mesh = {.positions = positions, .triangles = triangles};
        for (int point = 0; point < POINTS; point++) {
            int corners = 0;
            for (int corner = 0; corner < 8; corner++)
                corners |= inside[corner_of(point, corner)] << corner;
            for (int i = 0; i < cases[corners].count; i++, mesh.report.triangles++)
                for (int j = 0; j < 3; j++)
                    triangles[mesh.report.triangles][j] = vertex_at(&mesh, numbers, point, cases[corners].edges[i][j]);
        }
        assert_watertight(&mesh);
    }
}

static uint32_t count_sign_changes(const Grid *grid)
{
    enum { MOST = 128 };
    static bool inside[MOST][MOST][MOST];
    Box box = box_grow(shape_bounds(grid->shape), grid->shape->swell + 2);
    Vec3 low = {floor(box.low.x), floor(box.low.y), floor(box.low.z)}, size = box_size(box);
    assert_true(vec3_largest(size) < MOST);
    uint32_t count = 0;
    for (int z = 0; z < size.z; z++)
        for (int y = 0; y < size.y; y++)
            for (int x = 0; x < size.x; x++) {
                bool here = inside[z][y][x] = field_at(grid->shape, vec3_add(low, (Vec3){x, y, z})) < 0;
                if (x > 0 && y > 0 && z > 0)
                    count +=
                        (here != inside[z][y][x - 1]) + (here != inside[z][y - 1][x]) + (here != inside[z - 1][y][x]);
            }
    return count;
}

static void skipping_regions_loses_no_crossing(void **state)
{
    for (uint64_t seed = 0; seed < 12; seed++) {
        Random random = {seed};
        Scene *scene =
            seed < 8 ? random_scene(&random, 14, 0.2 * (double)(seed % 4)) : random_grouped_scene(&random, 14);
        MeshInput input = mesh_input_of(scene, 0);
        Grid *grid = grid_create(&input, input.reach / 32, GRID_KEPT, NULL);
        GridMesh mesh;
        assert_int_equal(march_grid(grid, (MarchOptions){1, UINT32_MAX, {0}}, &mesh), MARCH_DONE);
        assert_int_equal(mesh.vertex_count, count_sign_changes(grid));
        grid_mesh_release(&mesh);
        grid_destroy(grid);
        scene_destroy(scene);
    }
}

static void the_estimate_is_within_a_tenth_and_the_limit_is_exact(void **state)
{
    Random random = {3};
    Scene *scene = random_scene(&random, 200, 0.02);
    MeshInput input = mesh_input_of(scene, 0);
    Grid *grid = grid_create(&input, 0.01, GRID_KEPT, NULL);
    Cost cost;
    assert_true(estimate_cost(grid, (Progress){0}, &cost, NULL));
    GridMesh mesh;
    assert_int_equal(march_grid(grid, (MarchOptions){1, UINT32_MAX, {0}}, &mesh), MARCH_DONE);
    uint32_t count = mesh.triangle_count;
    assert_true(count > 200000); // so that the estimate had to sample
    assert_near(cost.triangles / count, 1, 0.1);
    grid_mesh_release(&mesh);
    assert_int_equal(march_grid(grid, (MarchOptions){1, count - 1, {0}}, &mesh), MARCH_TOO_LARGE);
    grid_mesh_release(&mesh);
    grid_destroy(grid);
    scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_pattern_of_signs_gives_a_closed_manifold),
        cmocka_unit_test(skipping_regions_loses_no_crossing),
        cmocka_unit_test(the_estimate_is_within_a_tenth_and_the_limit_is_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
