// Which faces of a patch are refused as edits, and marked as suspects if they are there already.
#include "testing.h"

#include "mesh/remesh/fan.h"

#define GAP 1e-6

static const Tube TUBE = {.axis = {0, 0, 1}, .from = 0, .to = 10, .radius = 1, .sides = 8};

// Whether the last triangle passes, which both checks must agree on. Releases the mesh.
static bool last_is_clear(WorkMesh *mesh)
{
    Tube tube = TUBE;
    Octree octree = {.tubes = &(Tubes){.tubes = &tube, .count = 1}, .accuracy.gap = GAP, .half = 128};
    uint32_t last = mesh->triangle_count - 1;
    Patch patch = patch_load(mesh, NULL, mesh->triangle_count, box_of_sphere((Vec3){0, 0, 0}, 128), &octree);
    patch_check(&patch);
    assert_false(patch.failed);
    bool is_clear = patch_face_is_clear(&patch, last, GAP);
    assert_int_equal(patch.faces[last].triangle.flags, IS_CHECKED | (is_clear ? 0 : IS_SUSPECT));
    patch_release(&patch);
    work_mesh_release(mesh);
    return is_clear;
}

static uint32_t add_vertex(WorkMesh *mesh, Vec3 p)
{
    return work_mesh_add_vertex(mesh, &(Vertex){.position = p, .tube_end = NO_INDEX});
}

static uint32_t add_ring_vertex(WorkMesh *mesh, int end, uint32_t slot)
{
    Vertex vertex = {tube_ring_point(&TUBE, end, slot), .tube_end = (uint32_t)end, .ring_slot = (uint8_t)(slot + 1)};
    return work_mesh_add_vertex(mesh, &vertex);
}

static void a_face_at_a_ring_may_not_reach_over_the_swept_tube(void **state)
{
    for (int end = 0; end < 2; end++) {
        for (int is_over = 0; is_over < 2; is_over++) {
            WorkMesh mesh = {0};
            Vec3 far = vec3_step(tube_ring_point(&TUBE, end, 1), TUBE.axis, end == is_over ? -0.5 : 0.5);
            uint32_t a = add_ring_vertex(&mesh, end, 0), b = add_vertex(&mesh, far), c = add_ring_vertex(&mesh, end, 1);
            work_mesh_add_triangle(&mesh, a, b, c);
            assert_int_equal(last_is_clear(&mesh), !is_over);
        }
    }
}

static void wide_faces_may_not_fold_flat_although_they_keep_the_gap(void **state)
{
    for (int is_flat = 0; is_flat < 2; is_flat++) {
        WorkMesh mesh = {0};
        uint32_t a = add_vertex(&mesh, (Vec3){20, 0, 0}), b = add_vertex(&mesh, (Vec3){21, 0, 0});
        work_mesh_add_triangle(&mesh, a, b, add_vertex(&mesh, (Vec3){20, 1, 0}));
        work_mesh_add_triangle(&mesh, b, a, add_vertex(&mesh, (Vec3){20, 1, is_flat ? -20 * GAP : -0.001}));
        assert_int_equal(last_is_clear(&mesh), !is_flat);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_face_at_a_ring_may_not_reach_over_the_swept_tube),
        cmocka_unit_test(wide_faces_may_not_fold_flat_although_they_keep_the_gap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
