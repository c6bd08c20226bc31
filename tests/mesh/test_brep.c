// Plain unions of capsules, which are meshed from their creases.
#include "mesh_checks.h"
#include "meshers.h"
#include "scene_text.h"
#include "true_distance.h"

#include "base/allocate.h"
#include "mesh/brep/brep.h"
#include "mesh/plan.h"
#include "mesh/surface.h"
#include "render/selftest/generators.h"

// Release the work.
static SurfaceRequest request_for(const Scene *scene, MeshOptions options, WorkShape *work)
{
    MeshPlan plan;
    assert_true(plan_make(&plan, scene, &options, NULL));
    assert_true(work_shape_build(work, &plan.input, plan_frame(&plan, 0), NULL));
    return (SurfaceRequest){work->shape, plan_accuracy(&plan, &options, 1),
                            .is_shaded_by_vertex = options.colors == MESH_COLORS_BY_VERTEX};
}

static SurfaceOutcome outcome_of(SurfaceRequest request, Error *error)
{
    MadeSurface surface;
    SurfaceOutcome outcome = brep_make(request, &(ProgressStage){0}, &surface, error);
    surface_release(&surface);
    return outcome;
}

// Whether the scene needs no octree.
static bool is_direct(const Scene *scene, MeshOptions options)
{
    WorkShape work;
    SurfaceOutcome outcome = outcome_of(request_for(scene, options, &work), NULL);
    work_shape_release(&work);
    return outcome == SURFACE_MADE;
}

static Mesh *direct_mesh(const Scene *scene, MeshOptions options, MeshFacts *facts)
{
    assert_true(is_direct(scene, options));
    Mesh *mesh = make_mesh(scene, options, (Warnings){0});
    *facts = assert_watertight(mesh);
    assert_no_crossings(mesh);
    return mesh;
}

// Destroys the scene.
static MeshFacts direct_facts(Scene *scene)
{
    MeshFacts facts;
    mesh_destroy(direct_mesh(scene, (MeshOptions){0}, &facts));
    scene_destroy(scene);
    return facts;
}

static void add_rod(Scene *scene, Capsule rod)
{
    uint32_t first = add_node(scene, rod.a, rod.ra);
    add_segment(scene, first, add_node(scene, rod.b, rod.rb));
}

static Vec3 grid_point(Random *random)
{
    double x = random_below(random, 4), y = random_below(random, 4);
    return (Vec3){x, y, random_below(random, 2)};
}

// Whole numbers make rods that cross, touch, overlap and repeat exactly. `noise` makes them only nearly do so.
static Scene *rods_on_a_grid(Random *random, double noise)
{
    Scene *scene = scene_create();
    for (int i = 0; i < 12; i++) {
        Vec3 a = grid_point(random);
        Vec3 b = i % 2 ? grid_point(random) : vec3_add(a, (Vec3){1 + random_below(random, 2), 0, 0});
        a = vec3_add(a, random_point(random, noise));
        add_rod(scene, (Capsule){a, b, 0.25, i % 5 ? 0.25 : 0.5});
    }
    return scene;
}

static void unions_are_within_the_error_and_agree_with_the_octree(void **state)
{
    for (uint64_t seed = 0; seed < 9; seed++) {
        Random random = {seed};
        Scene *scene = seed % 3 == 0 ? random_scene(&random, 16, 0) : rods_on_a_grid(&random, seed % 3 == 1 ? 0 : 1e-5);
        MeshOptions options = {.error = seed < 3 ? 0 : 0.005};
        MeshFacts facts;
        Mesh *mesh = direct_mesh(scene, options, &facts),
             *other = make_octree_mesh(scene, (MeshOptions){0}, (Warnings){0});
        double limit = options.error > 0 ? options.error : 3e-4 * box_diagonal(facts.bounds);
        double distance = greatest_true_distance_on(mesh, scene, 2 * limit);
        assert_near(distance, 0, limit);
        assert_near(distance / mesh->report.error, 1, 0.03);
        assert_int_equal(mesh->report.shells, other->report.shells);
        assert_near(facts.volume / other->report.volume, 1, 0.002);
        mesh_destroy(mesh);
        mesh_destroy(other);
        scene_destroy(scene);
    }
}

// Two equal cylinders whose axes meet have 16 r³ / (3 sin a) in common, and are tangent at two points.
static void crossed_rods_have_their_volume_at_any_angle(void **state)
{
    for (int degrees = 15; degrees <= 90; degrees += 15) {
        double angle = degrees * PI / 180, length = 40;
        Scene *scene = scene_create();
        for (int i = 0; i < 2; i++) {
            Vec3 tip = {length / 2 * cos(i * angle), length / 2 * sin(i * angle), 0};
            add_rod(scene, (Capsule){vec3_scale(tip, -1), tip, 1, 1});
        }
        MeshFacts facts = direct_facts(scene);
        assert_int_equal(facts.solids, 1);
        assert_int_equal(facts.genus, 0);
        assert_near(facts.volume / (2 * PI * (length + 4.0 / 3) - 16 / (3 * sin(angle))), 1, 0.001);
    }
}

static void a_lattice_has_a_hole_for_each_loop(void **state)
{
    Scene *scene = generate_scene("lattice 5", NULL);
    int64_t loops = scene->segment_count - scene->node_count + 1;
    assert_int_equal(direct_facts(scene).genus, loops);
}

// Its joints overlap, so that several struts have the very same ball at a corner between others.
static void a_foam_needs_no_octree(void **state)
{
    assert_int_equal(direct_facts(generate_scene("foam 600", NULL)).solids, 1);
}

static void cones_that_each_pass_through_the_other_meet_in_three_loops(void **state)
{
    Scene *scene = scene_create();
    add_rod(scene, (Capsule){{0, 0, 0}, {20, 0, 0}, 3, 1});
    add_rod(scene, (Capsule){{10, 0, 0}, {-10, 0, 0}, 3, 1});
    MeshFacts facts = direct_facts(scene);
    assert_int_equal(facts.solids, 1);
    assert_int_equal(facts.genus, 0);
}

static Scene *ring_of(uint32_t segments)
{
    Scene *scene = scene_create();
    for (uint32_t i = 0; i < segments; i++)
        add_node(scene, (Vec3){cos(2 * PI * i / segments), sin(2 * PI * i / segments), 0}, 0.1);
    for (uint32_t i = 0; i < segments; i++)
        add_segment(scene, i, (i + 1) % segments);
    return scene;
}

static void triangles_follow_a_curve_and_not_its_samples(void **state)
{
    Scene *scene = ring_of(400);
    Mesh *simplified = make_octree_mesh(scene, (MeshOptions){0}, (Warnings){0});
    scene_destroy(scene);
    for (uint32_t segments = 100; segments <= 3200; segments *= 2) {
        scene = ring_of(segments);
        Mesh *mesh = make_mesh(scene, (MeshOptions){0}, (Warnings){0});
        MeshFacts facts = assert_watertight(mesh);
        assert_int_equal(facts.genus, 1);
        assert_in_range(mesh->report.triangles, 0, 2 * simplified->report.triangles);
        assert_near(facts.volume / (2 * PI * PI * 0.01), 1, 0.002);
        for (uint32_t i = 0; segments > 400 && i < 3 * mesh->report.triangles; i++) {
            const uint32_t *at = mesh->triangles[i / 3];
            Vec3 p = vec3_mix(mesh_position(mesh, at[i % 3]), mesh_position(mesh, at[(i + 1) % 3]), 0.5);
            assert_near(hypot(hypot(p.x, p.y) - 1, p.z), 0.1, mesh->report.error);
        }
        assert_near(mesh->report.error, 0, 3e-4 * box_diagonal(facts.bounds));
        mesh_destroy(mesh);
        scene_destroy(scene);
    }
    mesh_destroy(simplified);
}

static void a_coarse_curve_has_few_triangles(void **state)
{
    Scene *scene = ring_of(200);
    Mesh *mesh = make_mesh(scene, (MeshOptions){.error = 0.01}, (Warnings){0});
    assert_in_range(mesh->report.triangles, 0, 1000);
    mesh_destroy(mesh);
    scene_destroy(scene);
}

// A straightened run cuts the corner by more than they overlap it.
static void balls_that_barely_touch_a_fine_curve_stay_on_it(void **state)
{
    Scene *scene = ring_of(3000);
    for (uint32_t node = 0; node < 3000; node += 299)
        add_node(scene, vec3_scale(scene->nodes[node].data.position, 1.2 - 4e-5), 0.1);
    assert_int_equal(direct_facts(scene).solids, 1);
}

static void a_straight_rod_keeps_the_nodes_of_a_stripe(void **state)
{
    Scene *scene = scene_from_text("stripe.seg", "node 1 0 0 0 1\nnode 2 30 0 0 1 color=ff0000\nnode 3 60 0 0 1\n"
                                                 "node 4 90 0 0 1\nnode 5 120 0 0 1\n"
                                                 "segment 1 2\nsegment 2 3\nsegment 3 4\nsegment 4 5\n");
    MeshFacts facts;
    Mesh *mesh = direct_mesh(scene, (MeshOptions){0}, &facts);
    bool has_ring[5] = {false};
    for (uint32_t vertex = 0; vertex < mesh->report.vertices; vertex++)
        has_ring[lroundf(mesh->positions[vertex][0] / 30)] = true;
    assert_true(has_ring[1] && has_ring[2] && !has_ring[3]);
    mesh_destroy(mesh);
    scene_destroy(scene);
}

// The middle of a strut would otherwise be shaded with the normals of the creases at its ends.
static void normals_by_vertex_get_collars_beside_the_creases(void **state)
{
    Scene *scene = scene_create();
    add_rod(scene, (Capsule){{0, -15, 0}, {0, 15, 0}, 1, 1});
    add_rod(scene, (Capsule){{30, -15, 0}, {30, 15, 0}, 1, 1});
    add_rod(scene, (Capsule){{0, 0, 0}, {30, 0, 0}, 0.5, 0.5});
    MeshFacts facts;
    Mesh *mesh = direct_mesh(scene, (MeshOptions){.colors = MESH_COLORS_BY_VERTEX}, &facts);
    for (uint32_t i = 0; i < 3 * mesh->report.triangles; i++) {
        const uint32_t *at = mesh->triangles[i / 3];
        double from = mesh->positions[at[i % 3]][0], to = mesh->positions[at[(i + 1) % 3]][0];
        assert_true(from > 1.05 || to < 3);
    }
    mesh_destroy(mesh);
    scene_destroy(scene);
}

// Its turns are too close for the capsules to grow, and for the vertices between them to move out.
static void a_coarse_spring_with_a_narrow_gap_keeps_its_volume(void **state)
{
    enum { SEGMENTS = 5 * 24 };
    Scene *scene = scene_create();
    for (uint32_t i = 0; i <= SEGMENTS; i++)
        if (add_node(scene, (Vec3){8 * cos(i * PI / 12), 2.02 * i / 24, 8 * sin(i * PI / 12)}, 1) > 0)
            add_segment(scene, i - 1, i);
    double length = SEGMENTS * vec3_distance(scene->nodes[0].data.position, scene->nodes[1].data.position);
    MeshFacts facts;
    mesh_destroy(direct_mesh(scene, (MeshOptions){.error = 0.1}, &facts));
    assert_int_equal(facts.genus, 0);
    assert_near(facts.volume / (PI * (length + 4.0 / 3)), 1, 0.01);
    scene_destroy(scene);
}

// The chord of a crease in a narrow fork is much further from the surface than from either capsule.
static void the_error_counts_the_depth_under_a_crease(void **state)
{
    Random random = {3};
    Scene *scene = scene_create();
    uint32_t hub = add_node(scene, (Vec3){0, 0, 0}, 2);
    for (int i = 0; i < 30; i++)
        add_segment(scene, hub, add_node(scene, vec3_scale(vec3_normalize(random_point(&random, 1)), 30), 0.2));
    MeshFacts facts;
    Mesh *mesh = direct_mesh(scene, (MeshOptions){.error = 0.3}, &facts);
    assert_near(greatest_true_distance_on(mesh, scene, 0.3) / mesh->report.error, 1, 0.03);
    mesh_destroy(mesh);
    scene_destroy(scene);
}

static void one_thick_part_at_a_fine_error_needs_no_octree(void **state)
{
    Scene *scene = generate_scene("lattice 3", NULL);
    add_node(scene, (Vec3){0, 0, 0}, 0.5);
    assert_true(is_direct(scene, (MeshOptions){.error = 5e-4}));
    scene_destroy(scene);
}

static void a_scaled_union_has_the_same_triangles(void **state)
{
    Scene *scene = generate_scene("foam 100", NULL);
    MeshFacts facts;
    Mesh *mesh = direct_mesh(scene, (MeshOptions){0}, &facts);
    transform_scene(scene, 1000, (Vec3){0, 0, 0});
    Mesh *scaled = direct_mesh(scene, (MeshOptions){0}, &facts);
    assert_int_equal(mesh->report.triangles, scaled->report.triangles);
    assert_memory_equal(mesh->triangles, scaled->triangles, mesh->report.triangles * sizeof *mesh->triangles);
    mesh_destroy(mesh);
    mesh_destroy(scaled);
    scene_destroy(scene);
}

static void a_crowded_hub_is_left_to_the_octree(void **state)
{
    Scene *scene = generate_scene("hub 1000", NULL);
    assert_false(is_direct(scene, (MeshOptions){0}));
    scene_destroy(scene);
}

static void every_failed_allocation_is_an_error(void **state)
{
    Scene *scene = scene_from_text("fork.seg", "node 1 0 0 0 1\nnode 2 5 0 0 1\nnode 3 9 0 0 1\nnode 4 0 7 0 1\n"
                                               "node 5 0 0 8 1\nsegment 1 2\nsegment 2 3\nsegment 1 4\nsegment 1 5\n");
    WorkShape work;
    SurfaceRequest request = request_for(scene, (MeshOptions){.error = 0.1, .colors = MESH_COLORS_BY_VERTEX}, &work);
    for (long allowed = 0, left = -1; left < 0; allowed++) {
        Error error = {""};
        allocate_fail_after(allowed);
        SurfaceOutcome outcome = outcome_of(request, &error);
        left = allocate_fail_after(-1);
        assert_string_equal(error.text, left < 0 ? "out of memory" : "");
        assert_int_equal(outcome, left < 0 ? SURFACE_FAILED : SURFACE_MADE);
    }
    work_shape_release(&work);
    scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unions_are_within_the_error_and_agree_with_the_octree),
        cmocka_unit_test(crossed_rods_have_their_volume_at_any_angle),
        cmocka_unit_test(a_lattice_has_a_hole_for_each_loop),
        cmocka_unit_test(a_foam_needs_no_octree),
        cmocka_unit_test(cones_that_each_pass_through_the_other_meet_in_three_loops),
        cmocka_unit_test(triangles_follow_a_curve_and_not_its_samples),
        cmocka_unit_test(a_coarse_curve_has_few_triangles),
        cmocka_unit_test(balls_that_barely_touch_a_fine_curve_stay_on_it),
        cmocka_unit_test(a_straight_rod_keeps_the_nodes_of_a_stripe),
        cmocka_unit_test(normals_by_vertex_get_collars_beside_the_creases),
        cmocka_unit_test(a_coarse_spring_with_a_narrow_gap_keeps_its_volume),
        cmocka_unit_test(the_error_counts_the_depth_under_a_crease),
        cmocka_unit_test(one_thick_part_at_a_fine_error_needs_no_octree),
        cmocka_unit_test(a_scaled_union_has_the_same_triangles),
        cmocka_unit_test(a_crowded_hub_is_left_to_the_octree),
        cmocka_unit_test(every_failed_allocation_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
