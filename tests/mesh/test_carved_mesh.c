// Meshes of scenes with groups, cuts, planes and segments' own radii.
#include "base/warning_list.h"
#include "mesh_checks.h"
#include "program.h"

#include <stdlib.h>

static WarningList warned; // by the latest call of mesh_of

static Mesh *mesh_of(const Scene *scene, MeshOptions options)
{
    warning_list_release(&warned);
    Error error;
    Mesh *mesh = mesh_create(scene, options, (Progress){0}, warning_list_sink(&warned), &error);
    if (!mesh)
        fail_msg("%s", error.text);
    return mesh;
}

// Destroys the scene.
static MeshFacts facts_of(Scene *scene, MeshOptions options)
{
    Mesh *mesh = mesh_of(scene, options);
    MeshFacts facts = assert_watertight(mesh);
    assert_no_crossings(mesh);
    assert_int_equal(mesh->report.shells, facts.solids + facts.cavities);
    mesh_destroy(mesh);
    scene_destroy(scene);
    return facts;
}

// In a new group.
static void add_capsule(Scene *scene, SceneGroup group, Vec3 a, Vec3 b, double radius)
{
    SegmentStyle style = {.group = (uint16_t)scene_add_group(scene, group, NULL)};
    uint32_t first = add_node(scene, a, radius);
    scene_set_segment_style(scene, add_segment(scene, first, add_node(scene, b, radius)), style);
}

static Scene *rod(void)
{
    Scene *scene = scene_create();
    add_capsule(scene, (SceneGroup){0}, (Vec3){-3, 0, 0}, (Vec3){3, 0, 0}, 1);
    return scene;
}

static const SceneGroup CUT = {.op = GROUP_CUT};

static void an_unsimplified_mesh_follows_the_defined_field_of_random_scenes(void **state)
{
    for (uint64_t seed = 0; seed < 6; seed++) {
        Random random = {seed};
        Scene *scene = random_grouped_scene(&random, 10);
        double scale = seed % 3 == 1 ? 1e-6 : 1;
        transform_scene(scene, scale, (Vec3){seed % 3 == 2 ? 1e7 : 0, 0, 0});
        Mesh *mesh = mesh_of(scene, (MeshOptions){.cell = 0.04 * scale});
        assert_watertight(mesh);
        for (uint32_t vertex = 0; vertex < mesh->report.vertices; vertex += 37) {
            Vec3 p = vec3_add(mesh->report.origin, mesh_position(mesh, vertex));
            assert_near(defined_field(scene, p) / mesh->report.cell, 0, 0.1);
        }
        mesh_destroy(mesh);
        scene_destroy(scene);
    }
}

static void a_hollow_that_a_cut_made_is_kept(void **state)
{
    Scene *scene = rod();
    add_capsule(scene, CUT, (Vec3){-3, 0, 0}, (Vec3){3, 0, 0}, 0.8);
    MeshFacts facts = facts_of(scene, (MeshOptions){0});
    assert_int_equal(facts.solids, 1);
    assert_int_equal(facts.cavities, 1);
    assert_near(facts.volume / (6 * PI * (1 - 0.64) + 4 * PI / 3 * (1 - 0.512)), 1, 0.01);
    assert_string_equal(warning_list_text(&warned), "");
}

static void cuts_and_planes_may_part_a_segment_and_take_its_nodes(void **state)
{
    Scene *scene = rod();
    add_capsule(scene, CUT, (Vec3){0, -1, 0}, (Vec3){0, 1, 0}, 1.2);
    scene->settings.planes[scene->settings.plane_count++] = (ScenePlane){{0, -5, 0}, -0.3};
    MeshFacts facts = facts_of(scene, (MeshOptions){0});
    assert_int_equal(facts.solids, 2);
    assert_near(facts.bounds.low.y, 0.3, 0.005);
}

static void cuts_are_not_thickened_and_do_not_count_toward_the_size(void **state)
{
    Scene *scene = rod();
    add_capsule(scene, CUT, (Vec3){-9, 0, 0}, (Vec3){9, 0, 0}, 0.5);
    add_capsule(scene, CUT, (Vec3){0, 1e9, 0}, (Vec3){1, 1e9, 0}, 1e8);
    add_capsule(scene, (SceneGroup){.hidden = true}, (Vec3){0, 0, 0}, (Vec3){0, 0, 1e9}, 1e-9);
    Scene *copy = scene_copy(scene);
    MeshFacts facts = facts_of(scene, (MeshOptions){0});
    assert_int_equal(facts.genus, 1);
    assert_string_equal(warning_list_text(&warned), "");
    assert_near(facts_of(scene_copy(copy), (MeshOptions){.min_radius = 0.9}).volume / facts.volume, 1, 0.002);
    assert_int_equal(facts_of(copy, (MeshOptions){.cell = 0.6}).genus, 1);
}

static void a_segment_with_thin_radii_of_its_own_keeps_them(void **state)
{
    Scene *scene = rod();
    uint32_t wire = add_segment(scene, 1, add_node(scene, (Vec3){9, 2, 1}, 1));
    scene_set_segment_style(scene, wire, (SegmentStyle){{0.5, 0}, .has_radii = true});
    MeshFacts facts = facts_of(scene, (MeshOptions){.cell = 0.1});
    assert_int_equal(facts.solids, 1);
    assert_near(facts.bounds.high.x, 9, 1e-3);
    assert_string_equal(warning_list_text(&warned), "");
}

static Scene *hollow_ball(double wall)
{
    Scene *scene = scene_create();
    add_capsule(scene, (SceneGroup){0}, (Vec3){0, 0, 0}, (Vec3){0, 0, 0}, 1);
    add_capsule(scene, CUT, (Vec3){0, 0, 0}, (Vec3){0, 0, 0}, 1 - wall);
    return scene;
}

static void a_wall_that_floats_cannot_hold_is_refused_with_its_place(void **state)
{
    Error error;
    Scene *scene = scene_create();
    add_capsule(scene, (SceneGroup){0}, (Vec3){0, 1000, 0}, (Vec3){0, 1000, 0}, 10);
    scene->settings.planes[scene->settings.plane_count++] = (ScenePlane){{0, 1, 0}, 1000.00001};
    scene->settings.planes[scene->settings.plane_count++] = (ScenePlane){{0, -1, 0}, -1000};
    assert_null(mesh_create(scene, (MeshOptions){0}, (Progress){0}, (Warnings){0}, &error));
    assert_contains(error.text, "of the solid's volume");
    assert_contains(error.text, "make it at least 0.02");
    char *place = strchr(error.text, '(');
    assert_non_null(place);
    assert_near(strtod(strchr(place, ',') + 1, NULL), 1000, 4);
    scene_destroy(scene);
}

static void a_coarse_mesh_keeps_its_wall_and_says_if_its_volume_is_off(void **state)
{
    MeshFacts facts = facts_of(hollow_ball(0.02), (MeshOptions){.error = 0.1});
    assert_int_equal(facts.solids, 1);
    assert_int_equal(facts.cavities, 1);
    double off = fabs(facts.volume / (4 * PI / 3 * (1 - pow(0.98, 3))) - 1);
    assert_true(strstr(warning_list_text(&warned), "this coarse mesh has") ? off > 0.005 : off < 0.015);
}

static void a_scene_with_nothing_solid_is_refused(void **state)
{
    Error error;
    Scene *scene = rod();
    scene->settings.planes[scene->settings.plane_count++] = (ScenePlane){{0, 1, 0}, -2};
    assert_null(mesh_create(scene, (MeshOptions){0}, (Progress){0}, (Warnings){0}, &error));
    assert_contains(error.text, "leave nothing");
    scene->groups[1].hidden = true;
    assert_null(mesh_create(scene, (MeshOptions){0}, (Progress){0}, (Warnings){0}, &error));
    assert_contains(error.text, "is hidden");
    scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unsimplified_mesh_follows_the_defined_field_of_random_scenes),
        cmocka_unit_test(a_hollow_that_a_cut_made_is_kept),
        cmocka_unit_test(cuts_and_planes_may_part_a_segment_and_take_its_nodes),
        cmocka_unit_test(cuts_are_not_thickened_and_do_not_count_toward_the_size),
        cmocka_unit_test(a_segment_with_thin_radii_of_its_own_keeps_them),
        cmocka_unit_test(a_wall_that_floats_cannot_hold_is_refused_with_its_place),
        cmocka_unit_test(a_coarse_mesh_keeps_its_wall_and_says_if_its_volume_is_off),
        cmocka_unit_test(a_scene_with_nothing_solid_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
