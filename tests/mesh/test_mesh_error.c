// The true distance from a mesh to the surface, where walls, gaps and pits thin to nothing. Every scene has a plane, so
// that it is meshed in the octree.
#include "mesh_checks.h"
#include "meshers.h"
#include "true_distance.h"

static Mesh *checked_mesh(const Scene *scene, MeshFacts *facts)
{
    Mesh *mesh = make_mesh(scene, (MeshOptions){0}, (Warnings){0});
    *facts = assert_watertight(mesh);
    assert_no_crossings(mesh);
    return mesh;
}

// The struts have radius 1. The lone node makes that set the tolerance.
static Scene *jumble_scene(uint64_t seed)
{
    enum { NODES = 60 };
    Random random = {seed};
    Scene *scene = scene_create();
    double half = 8 * cbrt(NODES / 250.0);
    for (uint32_t node = 0; node < NODES; node++) {
        add_node(scene, random_point(&random, half), 1);
        for (uint32_t other = 0; other < node; other++)
            if (vec3_distance(scene->nodes[node].data.position, scene->nodes[other].data.position) < 2.8)
                add_segment(scene, other, node);
    }
    add_node(scene, (Vec3){150, 0, 0}, 1);
    scene->settings.planes[scene->settings.plane_count++] = (ScenePlane){{0, -1, 0}, half};
    return scene;
}

static void narrow_gaps_between_struts_are_within_the_limit_and_the_reported_error(void **state)
{
    for (uint64_t seed = 0; seed < 3; seed++) {
        Scene *scene = jumble_scene(seed);
        MeshFacts facts;
        Mesh *mesh = checked_mesh(scene, &facts);
        assert_near(greatest_true_distance_on(mesh, scene, 0.1), 0, mesh->report.error);
        assert_near(mesh->report.error, 0, 0.04);
        mesh_destroy(mesh);
        scene_destroy(scene);
    }
}

static Scene *carved_scene(uint64_t seed)
{
    Random random = {seed};
    Scene *scene = random_grouped_scene(&random, 10);
    if (scene->settings.plane_count == 0)
        scene->settings.planes[scene->settings.plane_count++] = (ScenePlane){{0, -1, 0}, 0.9};
    return scene;
}

static void knife_edges_that_cuts_leave_are_within_the_limit_and_the_reported_error(void **state)
{
    static const uint64_t SEEDS[] = {0, 4, 9, 37};
    for (size_t i = 0; i < sizeof SEEDS / sizeof *SEEDS; i++) {
        Scene *scene = carved_scene(SEEDS[i]);
        scene->settings.blend = 0;
        for (uint32_t group = 0; group < scene->settings.group_count; group++)
            scene->groups[group].blend = scene->groups[group].soft = 0;
        MeshFacts facts;
        Mesh *mesh = checked_mesh(scene, &facts);
        assert_near(greatest_true_distance_on(mesh, scene, 3 * mesh->report.error), 0, mesh->report.error);
        assert_near(mesh->report.error, 0, 3e-4 * box_diagonal(facts.bounds));
        mesh_destroy(mesh);
        scene_destroy(scene);
    }
}

// The brute-force distance cannot follow a blend, so this takes the field.
static void tight_fillets_are_within_the_reported_error(void **state)
{
    static const uint64_t SEEDS[] = {4, 7, 24};
    for (size_t i = 0; i < sizeof SEEDS / sizeof *SEEDS; i++) {
        Scene *scene = carved_scene(SEEDS[i]);
        MeshFacts facts;
        Mesh *mesh = checked_mesh(scene, &facts);
        assert_near(greatest_field_on(mesh, scene, 1), 0, mesh->report.error);
        mesh_destroy(mesh);
        scene_destroy(scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(narrow_gaps_between_struts_are_within_the_limit_and_the_reported_error),
        cmocka_unit_test(knife_edges_that_cuts_leave_are_within_the_limit_and_the_reported_error),
        cmocka_unit_test(tight_fillets_are_within_the_reported_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
