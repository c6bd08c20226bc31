#include "hard_cases.h"
#include "mesh_checks.h"
#include "meshers.h"
#include "program.h"

#include "base/allocate.h"
#include "base/warning_list.h"
#include "field/field.h"

static WarningList warned; // by the latest call of mesh_of

// Checks that the mesh is watertight and that its report is true.
static Mesh *mesh_of(const Scene *scene, MeshOptions options, MeshFacts *facts)
{
    warning_list_release(&warned);
    Mesh *mesh = make_mesh(scene, options, warning_list_sink(&warned));
    MeshFacts found = assert_watertight(mesh);
    assert_no_crossings(mesh);
    assert_int_equal(mesh->report.shells, found.solids + found.cavities);
    assert_near(mesh->report.volume / found.volume, 1, 1e-6);
    assert_true(vec3_equal(mesh->report.size, box_size(found.bounds)));
    if (facts)
        *facts = found;
    return mesh;
}

// Destroys the scene.
static MeshFacts facts_of(Scene *scene, MeshOptions options)
{
    MeshFacts facts;
    mesh_destroy(mesh_of(scene, options, &facts));
    scene_destroy(scene);
    return facts;
}

static void assert_one_solid(MeshFacts facts)
{
    assert_int_equal(facts.solids, 1);
    assert_int_equal(facts.cavities, 0);
}

static void assert_on_surface(const Mesh *mesh, const Scene *scene)
{
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    for (uint32_t vertex = 0; vertex < mesh->report.vertices; vertex += 1 + mesh->report.vertices / 20000) {
        Vec3 p = vec3_step(mesh->report.origin, mesh_position(mesh, vertex), 1 / mesh->report.scale);
        assert_near(field_at(shape, p), 0, mesh->report.error > 0 ? 1.1 * mesh->report.error : 0.1 * mesh->report.cell);
    }
    shape_destroy(shape);
}

static Scene *capsule_scene(Capsule capsule)
{
    Scene *scene = scene_create();
    uint32_t first = add_node(scene, capsule.a, capsule.ra);
    add_segment(scene, first, add_node(scene, capsule.b, capsule.rb));
    return scene;
}

static Scene *polyline(const Vec3 *points, uint32_t count, double radius, double blend)
{
    Scene *scene = scene_create();
    scene->settings.blend = blend;
    for (uint32_t i = 0; i < count; i++)
        if (add_node(scene, points[i], radius) > 0)
            add_segment(scene, i - 1, i);
    return scene;
}

// Two caps and the cone that touches both.
static double capsule_volume(Capsule capsule)
{
    double length = vec3_distance(capsule.a, capsule.b), ra = capsule.ra, rb = capsule.rb;
    if (length <= fabs(ra - rb))
        return 4 * PI / 3 * pow(fmax(ra, rb), 3);
    double sine = (ra - rb) / length, cosine_sq = 1 - sine * sine, ha = ra * (1 + sine), hb = rb * (1 - sine);
    return PI / 3 *
           (ha * ha * (3 * ra - ha) + hb * hb * (3 * rb - hb) +
            length * cosine_sq * cosine_sq * (ra * ra + ra * rb + rb * rb));
}

static void one_capsule_has_the_right_volume_and_surface(void **state)
{
    const Capsule capsules[] = {{{0, 0, 0}, {1, 0, 0}, 0.25, 0.25},
                                {{0, 0, 0}, {3, 3, 3}, 0.1, 0.1},
                                {{1, 2, 3}, {1, 2, 3}, 2, 2},
                                {{0, 0, 0}, {0, 0.1, 0}, 1, 1},
                                {{0, 0, 0}, {1, 2, 0}, 0.5, 0.1},
                                {{0, 0, 0}, {0.2, 0, 0}, 1, 0.3},
                                {{0, 0, 0}, {11000, 9000, 14000}, 1, 1},
                                {{1e6, -1e6, 1e6}, {1e6 + 1, -1e6, 1e6}, 0.1, 0.1}};
    for (size_t i = 0; i < COUNT_OF(capsules); i++) {
        Scene *scene = capsule_scene(capsules[i]);
        MeshFacts facts;
        Mesh *mesh = mesh_of(scene, (MeshOptions){0}, &facts);
        assert_one_solid(facts);
        assert_int_equal(facts.genus, 0);
        assert_int_equal(mesh->report.thickened, 0);
        assert_near(facts.volume / capsule_volume(capsules[i]), 1, 0.01);
        assert_on_surface(mesh, scene);
        mesh_destroy(mesh);
        scene_destroy(scene);
    }
}

static void a_tube_of_two_cells_radius_keeps_its_volume(void **state)
{
    const Capsule capsules[] = {{{0, 0, 0}, {300, 0, 0}, 1, 1}, {{0, 0, 0}, {200, 74, 142}, 1, 1}};
    for (size_t i = 0; i < COUNT_OF(capsules); i++)
        assert_near(facts_of(capsule_scene(capsules[i]), (MeshOptions){.cell = 0.5}).volume /
                        capsule_volume(capsules[i]),
                    1, 0.01);
}

static void a_spike_keeps_its_tip(void **state)
{
    Capsule spike = {{0, 0, 0}, {10, 1, 2}, 1, 0};
    MeshFacts facts = facts_of(capsule_scene(spike), (MeshOptions){0});
    assert_string_equal(warning_list_text(&warned), "");
    assert_near(facts.volume / capsule_volume(spike), 1, 0.01);
    assert_near(facts.bounds.high.x, 10, 1e-3);
}

static void awkward_skeletons_are_one_solid(void **state)
{
    double angle = 5 * PI / 180;
    const Vec3 fork[] = {{3, 0, 0}, {0, 0, 0}, {3 * cos(angle), 2.4 * sin(angle), 1.8 * sin(angle)}};
    const Vec3 stub[] = {{-1, 0, 0}, {0, 0, 0}, {0, 0.03, 0}};
    const Vec3 hairpin[] = {{0, 0, 0}, {2, 1, 0}, {2, 1.05, 0.2}, {0, 0, 0.2}};
    const double cells[] = {0, 0.05, 0.3}, blends[] = {0, 0.08};
    for (size_t i = 0; i < COUNT_OF(cells) * COUNT_OF(blends); i++) {
        MeshOptions options = {.cell = cells[i / 2], .error = i == 2 ? 0.01 : 0};
        assert_one_solid(facts_of(polyline(fork, 3, 0.1, blends[i % 2]), options));
        assert_one_solid(facts_of(polyline(stub, 3, 0.1, blends[i % 2]), options));
        assert_one_solid(facts_of(polyline(hairpin, 4, 0.1, blends[i % 2]), options));
    }
}

static Scene *ring(double radius, double blend)
{
    Vec3 points[24];
    for (size_t i = 0; i < COUNT_OF(points); i++)
        points[i] = (Vec3){cos((double)i * PI / 12), sin((double)i * PI / 12), 0};
    Scene *scene = polyline(points, COUNT_OF(points), radius, blend);
    add_segment(scene, COUNT_OF(points) - 1, 0);
    return scene;
}

static void a_ring_has_one_hole(void **state)
{
    MeshFacts facts = facts_of(ring(0.2, 0.2), (MeshOptions){0});
    assert_one_solid(facts);
    assert_int_equal(facts.genus, 1);
}

// From -1 to 1.
static Scene *lattice(uint32_t side, double radius, double blend)
{
    Scene *scene = scene_create();
    scene->settings.blend = blend;
    for (uint32_t node = 0; node < side * side * side; node++) {
        uint32_t at[3] = {node % side, node / side % side, node / side / side};
        add_node(scene, vec3_step((Vec3){-1, -1, -1}, (Vec3){at[0], at[1], at[2]}, 2.0 / (side - 1)), radius);
        for (uint32_t axis = 0, stride = 1; axis < 3; axis++, stride *= side)
            if (at[axis] > 0)
                add_segment(scene, node - stride, node);
    }
    return scene;
}

static void a_blended_lattice_has_a_hole_for_each_loop(void **state)
{
    Scene *scene = lattice(4, 0.06, 0.08);
    MeshFacts facts;
    Mesh *mesh = mesh_of(scene, (MeshOptions){0}, &facts);
    assert_one_solid(facts);
    assert_int_equal(facts.genus, scene->segment_count - scene->node_count + 1);
    assert_on_surface(mesh, scene);
    mesh_destroy(mesh);
    scene_destroy(scene);
}

static void scenes_that_are_hard_to_draw_are_watertight(void **state)
{
    for (size_t i = 0; i < 2 * HARD_CASE_COUNT; i++)
        assert_true(facts_of(hard_case_scene(&HARD_CASES[i / 2], i % 2), (MeshOptions){0}).solids);
}

static void a_hairline_tree_neither_vanishes_nor_breaks(void **state)
{
    for (uint64_t seed = 0; seed < 4; seed++) {
        Random random = {seed};
        Scene *scene = scene_create();
        scene->settings.blend = seed % 2 ? random_between(&random, 0, 0.5) : 0;
        Box nodes = box_empty();
        for (uint32_t node = 0; node < 5; node++) {
            Vec3 position = random_point(&random, 1);
            nodes = box_union(nodes, box_of_sphere(position, 0));
            if (add_node(scene, position, node % 7 == 0 ? 1e-9 : 0) > 0)
                add_segment(scene, random_below(&random, node), node);
        }
        MeshFacts facts = facts_of(scene, (MeshOptions){.cell = seed < 2 ? 0 : 0.2});
        assert_one_solid(facts);
        assert_contains(warning_list_text(&warned), "thickened 4 segments");
        assert_true(box_contains(facts.bounds, nodes));
    }
}

static void a_sealed_cavity_is_filled_unless_something_is_loose_in_it(void **state)
{
    // Beams of radius 1.2 close the faces of a cube of side 2, but do not reach its middle.
    assert_one_solid(facts_of(lattice(2, 1.2, 0), (MeshOptions){0}));
    assert_contains(warning_list_text(&warned), "filled 1 sealed cavity");

    Scene *rattle = lattice(2, 1.1, 0);
    add_node(rattle, (Vec3){0, 0, 0}, 0.15);
    MeshFacts facts = facts_of(rattle, (MeshOptions){0});
    assert_int_equal(facts.solids, 2);
    assert_int_equal(facts.cavities, 1);
}

static void a_blob_of_pure_blend_is_dropped(void **state)
{
    // At this blend, the weights of six balls just add up to 1 in the space between them.
    Scene *scene = scene_create();
    scene->settings.blend = 2.1136;
    for (uint32_t i = 0; i < 6; i++) {
        double sign = i < 3 ? 1 : -1;
        add_node(scene, (Vec3){sign * (i % 3 == 0), sign * (i % 3 == 1), sign * (i % 3 == 2)}, 0.05);
    }
    assert_int_equal(facts_of(scene, (MeshOptions){0}).solids, 6);
    assert_contains(warning_list_text(&warned), "dropped 1 loose blob");
}

static void transform(Scene *scene, double scale, double offset)
{
    scene->settings.blend *= scale;
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        NodeData data = scene->nodes[node].data;
        data.position = vec3_step((Vec3){offset, offset, offset}, data.position, scale);
        data.style.radius *= scale;
        scene_set_node(scene, node, data);
    }
}

static void assert_same_mesh(const Mesh *a, const Mesh *b, double scale, double tolerance)
{
    assert_int_equal(a->report.triangles, b->report.triangles);
    assert_int_equal(a->report.thickened, b->report.thickened);
    assert_true(memcmp(a->triangles, b->triangles, a->report.triangles * sizeof *a->triangles) == 0);
    for (uint32_t vertex = 0; vertex < a->report.vertices; vertex++)
        assert_near(vec3_distance(vec3_scale(mesh_position(b, vertex), 1 / scale), mesh_position(a, vertex)), 0,
                    tolerance);
}

static void vanishing_blend_gives_sharp_joints(void **state)
{
    const Vec3 corner[] = {{3, 0, 0}, {0, 0, 0}, {0, 3, 0}};
    const double blends[] = {1e-20, 1e-200, 1e-320};
    MeshFacts sharp = facts_of(polyline(corner, 3, 1, 0), (MeshOptions){0});
    for (size_t i = 0; i < COUNT_OF(blends); i++)
        assert_near(facts_of(polyline(corner, 3, 1, blends[i]), (MeshOptions){0}).volume / sharp.volume, 1, 1e-4);
}

static void scaling_the_scene_changes_nothing(void **state)
{
    const double scales[] = {1000, 0.001, 1e12};
    for (size_t i = 0; i < 2 * COUNT_OF(scales); i++) {
        Random random = {i};
        Scene *scene = i % 2 ? lattice(2, 0.1, 0.1) : random_scene(&random, 8, 0.1);
        MeshOptions options = {0};
        Mesh *mesh = mesh_of(scene, options, NULL);
        transform(scene, scales[i / 2], 0);
        Mesh *scaled = mesh_of(scene, options, NULL);
        assert_same_mesh(mesh, scaled, scales[i / 2], 1e-3 * mesh->report.cell);
        mesh_destroy(mesh);
        mesh_destroy(scaled);
        scene_destroy(scene);
    }
}

static void a_far_scene_stays_in_place_while_floats_allow(void **state)
{
    // Floats near 1,000,000 are 1/16 apart, and an error of a tenth of a cell needs about 16 of them.
    const double cells[] = {10, 9, 1e-3};
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        Scene *scene = ring(0.2, 0.1);
        transform(scene, 40 * cells[i], 1e6);
        MeshFacts facts;
        Mesh *mesh = mesh_of(scene, (MeshOptions){.cell = cells[i]}, &facts);
        assert_int_equal(facts.genus, 1);
        assert_near(box_center(facts.bounds).x, i == 0 ? 1e6 : 0, cells[i]);
        assert_int_equal(strstr(warning_list_text(&warned), "centred the mesh") != NULL, i > 0);
        assert_on_surface(mesh, scene);
        mesh_destroy(mesh);
        scene_destroy(scene);
    }
}

static void cost_follows_the_surface_and_not_the_box(void **state)
{
    // The box holds 1e15 cells.
    Scene *scene = capsule_scene((Capsule){{0, 0, 0}, {4, 1, 0}, 2, 2});
    add_node(scene, (Vec3){1e5, 1e5, 1e5}, 2);
    MeshFacts facts = facts_of(scene, (MeshOptions){.cell = 1});
    assert_int_equal(facts.solids, 2);
    assert_int_equal(facts.genus, 0);
}

static void fit_and_least_radius_give_printed_sizes(void **state)
{
    Capsule wire = {{500, 0, 0}, {510, 0, 0}, 0.001, 0.001};
    MeshFacts facts = facts_of(capsule_scene(wire), (MeshOptions){.min_radius = 0.5});
    assert_string_equal(warning_list_text(&warned), "");
    assert_near(vec3_distance(box_size(facts.bounds), (Vec3){11, 1, 1}), 0, 0.01);

    facts = facts_of(capsule_scene(wire), (MeshOptions){.min_radius = 0.5, .fit_mm = 110});
    assert_near(box_size(facts.bounds).x, 110, 1e-4);
    assert_near(box_size(facts.bounds).y, 10, 2 * 3e-4 * 111); // Vertices straddle the surface, within the error.
    assert_near(vec3_length(box_center(facts.bounds)), 0, 1e-4);

    facts = facts_of(capsule_scene(wire), (MeshOptions){.min_radius = 8, .min_radius_is_mm = true, .fit_mm = 80});
    assert_near(vec3_distance(box_size(facts.bounds), (Vec3){80, 16, 16}), 0, 0.1);
}

static void removed_things_are_left_out(void **state)
{
    Scene *scene = capsule_scene((Capsule){{0, 0, 0}, {9, 0, 0}, 1, 1e-6});
    scene_set_segment_alive(scene, 0, false);
    scene_set_node_alive(scene, 1, false);
    assert_near(facts_of(scene, (MeshOptions){0}).volume, 4 * PI / 3, 0.02);
}

static void assert_fails(const Scene *scene, MeshOptions options, Error *error, const char *part)
{
    assert_null(mesh_create(scene, options, (Progress){0}, (Warnings){0}, error));
    assert_contains(error->text, part);
}

static void impossible_requests_are_refused(void **state)
{
    Error error;
    Scene *scene = scene_create();
    assert_fails(scene, (MeshOptions){0}, &error, "empty");
    add_node(scene, (Vec3){0, 0, 0}, 1e-300);
    assert_fails(scene, (MeshOptions){0}, &error, "too small");
    scene_set_all_radii(scene, 1e-40);
    assert_fails(scene, (MeshOptions){0}, &error, "--fit");
    assert_one_solid(facts_of(scene, (MeshOptions){.fit_mm = 10}));

    scene = lattice(14, 0.01, 3);
    assert_fails(scene, (MeshOptions){0}, &error, "too wide");
    assert_fails(scene, (MeshOptions){.min_radius = 5, .min_radius_is_mm = true, .fit_mm = 10}, &error, "twice");
    scene_destroy(scene);
}

static void too_fine_a_cell_is_refused_with_one_that_would_do(void **state)
{
    Scene *scene = scene_create();
    add_node(scene, (Vec3){0, 0, 0}, 1);
    const double cells[] = {1e-3, 1e-5, 1e-300};
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        Error error;
        assert_fails(scene, (MeshOptions){.cell = cells[i]}, &error, "--cell ");
        double cell = strtod(strstr(error.text, "--cell ") + strlen("--cell "), NULL);
        // A ball has three triangles for each square cell of its area.
        assert_in_range((uint64_t)(3 * 4 * PI / (cell * cell)), MESH_MAX_TRIANGLES / 4, MESH_MAX_TRIANGLES);
    }
    scene_destroy(scene);
}

typedef struct {
    double cancel_at, latest;
    bool went_back, cancelled, called_again;
} Watch;

static bool watch_progress(void *context, double fraction)
{
    Watch *watch = context;
    watch->went_back |= fraction < watch->latest;
    watch->called_again |= watch->cancelled;
    watch->cancelled = fraction >= watch->cancel_at;
    watch->latest = fraction;
    return !watch->cancelled;
}

static void progress_rises_and_can_cancel(void **state)
{
    Scene *scene = ring(0.2, 0);
    const double stops[] = {0, 0.3, 0.7, 1, 2};
    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        Watch watch = {.cancel_at = stops[i]};
        Error error = {""};
        Mesh *mesh = mesh_create(scene, (MeshOptions){.cell = i % 2 ? 0.1 : 0, .colors = MESH_COLORS_BY_VERTEX},
                                 (Progress){watch_progress, &watch}, (Warnings){0}, &error);
        assert_int_equal(mesh != NULL, stops[i] > 1);
        assert_string_equal(error.text, mesh ? "" : "cancelled");
        assert_true(watch.latest >= fmin(stops[i], 1));
        assert_false(watch.went_back || watch.called_again);
        mesh_destroy(mesh);
    }
    scene_destroy(scene);
}

static void every_failed_allocation_is_an_error(void **state)
{
    Scene *scene = capsule_scene((Capsule){{0, 0, 0}, {6, 0, 0}, 1, 0.8});
    scene->settings.blend = 0.5;
    for (long allowed = 0, left = -1; left < 0; allowed++) {
        Error error = {""};
        allocate_fail_after(allowed);
        Mesh *mesh = mesh_create(scene, (MeshOptions){.error = 0.1, .colors = MESH_COLORS_BY_VERTEX}, (Progress){0},
                                 (Warnings){0}, &error);
        left = allocate_fail_after(-1);
        assert_string_equal(error.text, left < 0 ? "out of memory" : "");
        assert_int_equal(mesh == NULL, left < 0);
        mesh_destroy(mesh);
    }
    scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_both_meshers(one_capsule_has_the_right_volume_and_surface),
        cmocka_unit_test(a_tube_of_two_cells_radius_keeps_its_volume),
        test_both_meshers(a_spike_keeps_its_tip),
        test_both_meshers(awkward_skeletons_are_one_solid),
        cmocka_unit_test(a_ring_has_one_hole),
        cmocka_unit_test(a_blended_lattice_has_a_hole_for_each_loop),
        cmocka_unit_test(scenes_that_are_hard_to_draw_are_watertight),
        test_both_meshers(a_hairline_tree_neither_vanishes_nor_breaks),
        test_both_meshers(a_sealed_cavity_is_filled_unless_something_is_loose_in_it),
        cmocka_unit_test(a_blob_of_pure_blend_is_dropped),
        cmocka_unit_test(vanishing_blend_gives_sharp_joints),
        cmocka_unit_test(scaling_the_scene_changes_nothing),
        cmocka_unit_test(a_far_scene_stays_in_place_while_floats_allow),
        cmocka_unit_test(cost_follows_the_surface_and_not_the_box),
        cmocka_unit_test(fit_and_least_radius_give_printed_sizes),
        cmocka_unit_test(removed_things_are_left_out),
        cmocka_unit_test(impossible_requests_are_refused),
        cmocka_unit_test(too_fine_a_cell_is_refused_with_one_that_would_do),
        cmocka_unit_test(progress_rises_and_can_cancel),
        cmocka_unit_test(every_failed_allocation_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
