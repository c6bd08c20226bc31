// The normals, colours and materials that a mesh takes from the field.
#include "io/mesh/mesh_file.h"
#include "program.h"
#include "scene/color.h"
#include "scene_text.h"

static Asset *glb_of(const char *text, MeshOptions options)
{
    Scene *scene = scene_from_text("a.seg", text);
    Asset *asset = asset_create(scene, mesh_options_for_path(".glb", (AssetOptions){.mesh = options}), (Progress){0},
                                (Warnings){0}, NULL);
    assert_non_null(asset);
    scene_destroy(scene);
    return asset;
}

static Vec3 middle_of(const Mesh *mesh, uint32_t triangle)
{
    Vec3 sum = {0, 0, 0};
    for (int i = 0; i < 3; i++)
        sum = vec3_step(sum, mesh_position(mesh, mesh->triangles[triangle][i]), 1.0 / 3);
    return sum;
}

static const ShadedVertex *corner_of(const Asset *asset, uint32_t corner)
{
    return &asset->shading.vertices[asset->shading.triangles[corner / 3][corner % 3]];
}

static Vec3 normal_of(const ShadedVertex *vertex)
{
    return (Vec3){vertex->normal[0], vertex->normal[1], vertex->normal[2]};
}

static void a_coarse_tube_is_smooth(void **state)
{
    Asset *asset = glb_of("node 1 0 0 0 0.1\nnode 2 3 0 0 0.1\nsegment 1 2\n", (MeshOptions){.error = 0.01});
    assert_int_equal(asset->shading.count, asset->mesh->report.vertices);
    for (const ShadedVertex *vertex = asset->shading.vertices; vertex < asset->shading.vertices + asset->shading.count;
         vertex++) {
        Vec3 p = mesh_position(asset->mesh, vertex->source);
        Vec3 outward = vec3_normalize((Vec3){p.x - clamp(p.x, 0, 3), p.y, p.z});
        assert_near(vec3_distance(normal_of(vertex), outward), 0, 1e-3);
    }
    asset_destroy(asset);
}

// Its crease is blunter than the angles between the tube's triangles above.
static void each_side_of_a_crease_has_its_own_normal_and_colour(void **state)
{
    Asset *asset = glb_of("segmarch 2\ngroup left color=ff0000\nnode 1 -0.2 0 0 1\n"
                          "group right color=0000ff finish=metal\nnode 2 0.2 0 0 1\n",
                          (MeshOptions){0});
    for (uint32_t corner = 0; corner < 3 * asset->mesh->report.triangles; corner++) {
        const ShadedVertex *vertex = corner_of(asset, corner);
        double x = middle_of(asset->mesh, corner / 3).x;
        if (fabs(x) < 1e-4) // A sliver along the crease may take either side, but all of it the same.
            x = corner_of(asset, corner - corner % 3)->color == 0xff0000 ? -1 : 1;
        double side = copysign(0.2, x);
        Vec3 outward = vec3_normalize(vec3_sub(mesh_position(asset->mesh, vertex->source), (Vec3){side, 0, 0}));
        assert_near(vec3_distance(normal_of(vertex), outward), 0, 0.05);
        assert_int_equal(vertex->color, side < 0 ? 0xff0000 : 0x0000ff);
    }
    const Material *materials = asset->materials.items;
    assert_int_equal(asset->materials.count, 2);
    assert_string_equal(materials[0].name, "left");
    assert_string_equal(materials[1].name, "right");
    assert_true(materials[0].finish == FINISH_SATIN && materials[1].finish == FINISH_METAL);
    assert_near(vec3_distance(materials[1].base_color, (Vec3){0, 0, 1}), 0, 0);
    assert_false(materials[0].has_vertex_colors || materials[1].has_vertex_colors);
    asset_destroy(asset);
}

static void base_and_vertex_colours_multiply_to_the_surfaces(void **state)
{
    Asset *asset = glb_of("segmarch 2\ngroup body color=c04020\nnode 1 0 0 0 1\n"
                          "group nose color=2060f0 soft=0.3 finish=glossy\nnode 2 1.2 0 0 0.5\n"
                          "group tail\nnode 3 -1 0 0 0.3 color=00ff00\nnode 4 -2 0 0 0.2 color=ffff00\nsegment 3 4\n",
                          (MeshOptions){0});
    const char *names = "";
    for (const Material *material = asset->materials.items; material < asset->materials.items + asset->materials.count;
         material++) {
        names = scratch_printf("%s%s ", names, material->name);
        for (uint32_t i = 0; i < 3 * material->count; i++) {
            uint32_t color = corner_of(asset, 3 * asset->materials.triangles[material->first + i / 3] + i % 3)->color;
            Vec3 own = material->has_vertex_colors ? material_vertex_color(material, color) : (Vec3){1, 1, 1};
            Vec3 base = material->base_color;
            assert_true(vec3_largest(own) <= 1);
            assert_int_equal(color_from_linear((Vec3){own.x * base.x, own.y * base.y, own.z * base.z}), color);
        }
    }
    assert_contains(names, "body ");
    assert_contains(names, " nose ");
    assert_contains(names, " color_");
    asset_destroy(asset);
}

// As an importer that ignores vertex colours shows it.
static void base_colours_alone_are_near_the_surfaces(void **state)
{
    Asset *asset =
        glb_of("node 1 0 0 0 0.3 color=2fb5a0\nnode 2 2 0 0 0.3 color=2fb5a0\nnode 3 3 1 0 0.2 color=f2552c\n"
               "node 4 3 2 0 0.1 color=ffb53a\nsegment 1 2\nsegment 2 3\nsegment 3 4\n",
               (MeshOptions){.cell = 0.05});
    double sum = 0;
    for (const Material *material = asset->materials.items; material < asset->materials.items + asset->materials.count;
         material++) {
        for (uint32_t i = material->first; i < material->first + material->count; i++) {
            uint32_t color = corner_of(asset, 3 * asset->materials.triangles[i])->color;
            sum +=
                8 * look_color_change((Look){.color = color}, (Look){.color = color_from_linear(material->base_color)});
        }
    }
    assert_near(sum / asset->mesh->report.triangles, 0, 10); // steps of 255, in the worst channel
    assert_in_range(asset->materials.count, 3, 16);
    asset_destroy(asset);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_coarse_tube_is_smooth),
        cmocka_unit_test(each_side_of_a_crease_has_its_own_normal_and_colour),
        cmocka_unit_test(base_and_vertex_colours_multiply_to_the_surfaces),
        cmocka_unit_test(base_colours_alone_are_near_the_surfaces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
