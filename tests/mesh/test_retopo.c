// Borders between colours, and a budget of triangles.
#include "base/allocate.h"
#include "io/mesh/mesh_file.h"
#include "io/scene_file.h"
#include "mesh/retopo/split.h"
#include "mesh_checks.h"
#include "program.h"
#include "scene_text.h"

static Error error;

static Asset *asset_of(const Scene *scene, const char *path, uint32_t most)
{
    return asset_create(scene, mesh_options_for_path(path, (AssetOptions){.most_triangles = most}), (Progress){0},
                        (Warnings){0}, &error);
}

static MeshFacts assert_sound(const Asset *asset)
{
    if (!asset)
        fail_msg("%s", error.text);
    assert_no_crossings(asset->mesh);
    for (uint32_t corner = 0; asset->shading.triangles && corner < 3 * asset->mesh->report.triangles; corner++)
        assert_int_equal(asset->shading.vertices[asset->shading.triangles[corner / 3][corner % 3]].source,
                         asset->mesh->triangles[corner / 3][corner % 3]);
    return assert_watertight(asset->mesh);
}

// Of the triangles that have a colour at all their corners, and of those that have it at only some.
typedef struct {
    double whole, smeared;
} Areas;

static Areas areas_of(const Mesh *mesh, uint32_t color, MeshColors kind)
{
    Areas areas = {0, 0};
    for (size_t triangle = 0; triangle < mesh->report.triangles; triangle++) {
        const uint32_t *at = mesh->triangles[triangle];
        Vec3 a = mesh_position(mesh, at[0]);
        double area = 0.5 * vec3_length(vec3_cross(vec3_sub(mesh_position(mesh, at[1]), a),
                                                   vec3_sub(mesh_position(mesh, at[2]), a)));
        int count = 0;
        for (size_t i = 0; i < 3; i++)
            count += mesh->colors[kind == MESH_COLORS_BY_VERTEX ? at[i] : 3 * triangle + i] == color;
        *(count == 3 ? &areas.whole : &areas.smeared) += count > 0 ? area : 0;
    }
    return areas;
}

// Each spot is far smaller than the triangles under it.
static void paint_has_its_area_and_a_sharp_border(void **state)
{
    const struct {
        const char *solid;
        double area;
    } cases[] = {{"node 1 -4 0 0 0.3\nnode 2 5 0 0 0.3\nsegment 1 2\n", 2 * PI * 0.3 * 2 * 0.4},
                 {"node 1 -4 -3 0 0.3\nnode 2 5 -3 0 0.3\nnode 3 0 6 0 0.3\nface 1 2 3\n", 2 * PI * 0.4 * 0.4}};
    for (int i = 0; i < 4; i++) {
        Scene *scene = scene_from_text(
            "a.seg",
            scratch_printf("segmarch 3\ngroup a color=ffffff\n%sgroup b op=paint color=ff0000\nnode 4 0 0 0 0.5\n",
                           cases[i % 2].solid));
        Asset *asset = asset_of(scene, i % 2 ? "a.3mf" : "a.glb", i < 2 ? 0 : 200);
        assert_sound(asset);
        Areas red = areas_of(asset->mesh, 0xff0000, MESH_COLORS_BY_CORNER);
        assert_near(red.whole / cases[i % 2].area, 1, i < 2 ? 0.03 : 0.1);
        assert_near(red.smeared, 0, 0);
        asset_destroy(asset);
        scene_destroy(scene);
    }
}

// A band of paint, and a red strut between two others. With the plane, each is meshed in the octree.
static void colours_by_vertex_neither_vanish_nor_spread_along_a_strut(void **state)
{
    const struct {
        const char *text;
        double area;
    } cases[] = {{"node 1 0 0 0 2\nnode 2 30 0 0 2\nsegment 1 2\ngroup b op=paint color=ff0000\nnode 3 11 0 0 3\n",
                  4 * PI * 2 * sqrt(5)},
                 {"node 1 0 0 0 2\nnode 2 10 0 0 2\nnode 3 20 0 0 2\nnode 4 30 0 0 2\nsegment 1 2\nsegment 3 4\n"
                  "group b color=ff0000\nsegment 2 3\n",
                  4 * PI * 10}};
    for (int i = 0; i < 4; i++) {
        Scene *scene = scene_from_text("a.seg", scratch_printf("segmarch 3\n%sgroup a color=ffffff\n%s",
                                                               i < 2 ? "" : "plane 0 1 0 9\n", cases[i % 2].text));
        Asset *asset = asset_of(scene, "a.ply", 0);
        assert_sound(asset);
        Areas red = areas_of(asset->mesh, 0xff0000, MESH_COLORS_BY_VERTEX);
        assert_near(red.whole / cases[i % 2].area, 1, 0.1);
        assert_near(red.smeared / cases[i % 2].area, 0, 0.15);
        asset_destroy(asset);
        scene_destroy(scene);
    }
}

// The rod is straight, so the octree's triangles run its whole length.
static void every_stripe_of_a_rod_with_a_flat_has_its_area(void **state)
{
    const char *text = "segmarch 3\nplane 0 1 0 0\n";
    for (int i = 1; i <= 14; i++)
        text = scratch_printf("%snode %d %d 0 0 2\n", text, i, 3 * i);
    for (int is_red = 0; is_red < 2; is_red++) {
        text = scratch_printf("%sgroup g%d color=%s\n", text, is_red, is_red ? "ff0000" : "ffffff");
        for (int i = 1; i < 14; i++)
            if ((i == 2 || i == 7 || i == 12) == is_red)
                text = scratch_printf("%ssegment %d %d\n", text, i, i + 1);
    }
    Scene *scene = scene_from_text("a.seg", text);
    Asset *asset = asset_of(scene, "a.3mf", 0);
    assert_sound(asset);
    assert_near(areas_of(asset->mesh, 0xff0000, MESH_COLORS_BY_CORNER).whole / (9 * (2 * PI + 4)), 1, 0.03);
    asset_destroy(asset);
    scene_destroy(scene);
}

// Seen from below, the border runs from the inner corner to the node, and then straight across the first strut's end.
static void a_border_keeps_its_corner_on_a_flat(void **state)
{
    Scene *scene = scene_from_text("a.seg", "segmarch 3\nup z\nplane 0 0 -1 0\nnode 1 0 0 0 2\nnode 2 20 0 0 2\n"
                                            "node 3 0 20 0 2\ngroup a color=ff0000\nsegment 1 2\n"
                                            "group b color=00ff00\nsegment 1 3\n");
    Asset *asset = asset_of(scene, "a.3mf", 0);
    assert_sound(asset);
    const Mesh *mesh = asset->mesh;
    for (size_t corner = 0; corner < 3 * (size_t)mesh->report.triangles; corner++) {
        Vec3 p = mesh_position(mesh, mesh->triangles[corner / 3][corner % 3]);
        double into_green = p.y - max_of(p.x, 0);
        assert_true(mesh->colors[corner] == 0x00ff00 ? into_green > -0.2 : into_green < 0.2);
    }
    asset_destroy(asset);
    scene_destroy(scene);
}

static void a_budget_keeps_colours_by_vertex_in_their_stripes(void **state)
{
    Scene *scene = scene_from_text("a.seg", "segmarch 3\ngroup a color=0000ff\nnode 1 0 0 0 2\nnode 2 10 0 0 2\n"
                                            "node 3 20 0 0 2\nnode 4 30 0 0 2\nsegment 1 2\nsegment 3 4\n"
                                            "group b color=ff0000\nsegment 2 3\n");
    Asset *asset = asset_of(scene, "a.ply", 400);
    assert_sound(asset);
    assert_near(areas_of(asset->mesh, 0xff0000, MESH_COLORS_BY_VERTEX).whole / (4 * PI * 10), 1, 0.2);
    asset_destroy(asset);
    scene_destroy(scene);
}

static void at_3000_triangles_the_dragon_keeps_its_pupils_borders_and_volume(void **state)
{
    Scene *scene = scene_load(SOURCE_FOLDER "/assets/creature.seg", (Warnings){0}, NULL).scene;
    Asset *full = asset_of(scene, "a.3mf", 0), *light = asset_of(scene, "a.glb", 3000);
    assert_int_equal(assert_sound(light).genus, assert_sound(full).genus);
    assert_int_equal(light->mesh->report.triangles, 3000);
    assert_near(light->mesh->report.volume / full->mesh->report.volume, 1, 0.003);
    const uint32_t colors[] = {0x07080d, 0xf08a10, 0xffe7b0}; // the pupils, the irises and the belly
    for (int i = 0; i < 3; i++) {
        Areas areas = areas_of(light->mesh, colors[i], MESH_COLORS_BY_CORNER);
        assert_near(areas.whole / areas_of(full->mesh, colors[i], MESH_COLORS_BY_CORNER).whole, 1, 0.15);
        assert_near(areas.smeared / areas.whole, 0, 0.02);
    }
    asset_destroy(full);
    asset_destroy(light);
    scene_destroy(scene);
}

static void any_format_meets_a_budget_and_keeps_a_thin_wall(void **state)
{
    Scene *scene = scene_from_text("a.seg", "segmarch 2\nplane 0 1 0 0.3\nnode 1 0 0 0 1\nnode 3 3 0 0 0.2\n"
                                            "group hollow op=cut\nnode 2 0 0 0 0.97\n");
    const char *paths[] = {"a.stl", "a.ply", "a.obj"};
    for (uint32_t i = 0; i < 3; i++) {
        Asset *asset = asset_of(scene, paths[i], 301 + 200 * i);
        MeshFacts facts = assert_sound(asset);
        assert_int_equal(asset->mesh->report.triangles, 300 + 200 * i);
        assert_true(facts.solids == 2 && facts.genus == 0);
        assert_near(asset->mesh->report.volume, facts.volume, 1e-6);
        assert_near(asset->mesh->report.error / greatest_field_on(asset->mesh, scene, 1), 1, 0.25);
        asset_destroy(asset);
    }
    scene_destroy(scene);
}

static void a_budget_keeps_the_volume_within_the_same_box_and_a_flat_stays_flat(void **state)
{
    Scene *scene = scene_from_text("a.seg", "segmarch 2\nplane 0 1 0 0.3\nnode 1 0 0 0 1\n");
    Asset *full = asset_of(scene, "a.stl", 0), *light = asset_of(scene, "a.stl", 200);
    assert_near(assert_sound(light).volume / full->mesh->report.volume, 1, 0.003);
    assert_true(vec3_largest(vec3_sub(light->mesh->report.size, full->mesh->report.size)) <= 0);
    double flat = 0;
    for (uint32_t triangle = 0; triangle < light->mesh->report.triangles; triangle++) {
        Facet facet = mesh_facet(light->mesh, light->mesh->triangles[triangle]);
        const Vec3 *at = facet.corners;
        if (hypot(facet.normal.x, facet.normal.z) < 1e-5)
            flat += vec3_cross(vec3_sub(at[1], at[0]), vec3_sub(at[2], at[0])).y / 2;
    }
    assert_near(flat / (PI * (1 - 0.3 * 0.3)), 1, 0.06); // Its rim has about ten sides.
    asset_destroy(full);
    asset_destroy(light);
    scene_destroy(scene);
}

static void a_budget_that_is_too_small_names_one_that_would_do(void **state)
{
    Scene *scene = scene_from_text("a.seg", "node 1 0 0 0 1\nnode 2 3 0 0 1\n");
    assert_null(asset_of(scene, "a.stl", 7));
    assert_contains(error.text, "in 7 triangles; ");
    Asset *asset = asset_of(scene, "a.stl", (uint32_t)strtoul(strchr(error.text, ';') + 1, NULL, 10));
    assert_int_equal(assert_sound(asset).solids, 2);
    asset_destroy(asset);
    scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paint_has_its_area_and_a_sharp_border),
        cmocka_unit_test(colours_by_vertex_neither_vanish_nor_spread_along_a_strut),
        cmocka_unit_test(every_stripe_of_a_rod_with_a_flat_has_its_area),
        cmocka_unit_test(a_border_keeps_its_corner_on_a_flat),
        cmocka_unit_test(a_budget_keeps_colours_by_vertex_in_their_stripes),
        cmocka_unit_test(at_3000_triangles_the_dragon_keeps_its_pupils_borders_and_volume),
        cmocka_unit_test(any_format_meets_a_budget_and_keeps_a_thin_wall),
        cmocka_unit_test(a_budget_keeps_the_volume_within_the_same_box_and_a_flat_stays_flat),
        cmocka_unit_test(a_budget_that_is_too_small_names_one_that_would_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
