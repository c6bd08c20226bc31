// Simplified meshes: how near they are to the surface, their sharp edges, and how they are placed for printing.
#include "mesh_checks.h"
#include "meshers.h"
#include "program.h"
#include "scene_text.h"

#include "base/allocate.h"
#include "base/warning_list.h"
#include "field/field.h"
#include "field/shape/part.h"
#include "field/smooth_surfaces.h"
#include "mesh/octree/cone_pack.h"
#include "mesh/remesh/clearance.h"

static WarningList warned; // by the latest call of mesh_of

static Mesh *mesh_of(const Scene *scene, MeshOptions options, MeshFacts *facts)
{
    warning_list_release(&warned);
    Mesh *mesh = make_mesh(scene, options, warning_list_sink(&warned));
    *facts = assert_watertight(mesh);
    assert_no_crossings(mesh);
    assert_int_equal(mesh->report.shells, facts->solids + facts->cavities);
    return mesh;
}

static void surfaces_have_the_value_and_the_normal_of_the_field(void **state)
{
    uint32_t compared = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        Random random = {seed};
        Scene *scene = random_grouped_scene(&random, 12);
        Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
        Cone *cones = cones_create(shape);
        LocalPart parts[64];
        uint32_t count = 0;
        for (uint32_t part = 0; part < shape->part_slots; part++)
            if (shape->parts[part].alive)
                parts[count++] = local_part_of(shape, part);
        LocalField field = local_field_of(shape, parts, count, false);
        for (int i = 0; i < 1000; i++) {
            Vec3 p = random_point(&random, 1);
            SmoothSurface surface = smooth_surface_at(&field, cones, p), surfaces[MOST_SMOOTH_SURFACES];
            if (fabs(surface.value) > 0.03)
                continue;
            compared++;
            assert_near(surface.value, defined_field(scene, p), 1e-8);
            assert_near(vec3_dot(vec3_normalize(surface.gradient), field_surface(shape, p).normal), 1, 1e-6);
            assert_true(smooth_surfaces_at(&field, cones, p, surfaces) > 0);
            assert_near(surfaces[0].value, surface.value, 1e-12);
        }
        free(cones);
        shape_destroy(shape);
        scene_destroy(scene);
    }
    assert_true(compared > 500);
}

static void a_pack_finds_the_nearest_capsule_and_what_a_line_crosses(void **state)
{
    for (uint64_t seed = 0; seed < 10; seed++) {
        Random random = {seed};
        Scene *scene = random_scene(&random, 8 + (uint32_t)seed, 0);
        Vec3 origin = {1e6, 0, 0};
        transform_scene(scene, 1, origin);
        Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
        Cone *cones = cones_create(shape);
        LocalPart parts[64];
        for (uint32_t part = 0; part < shape->part_slots; part++)
            parts[part] = local_part_of(shape, part);
        LocalField field = local_field_of(shape, parts, shape->part_slots, false);
        field.is_sharp = true;
        ConePack *pack = allocate_zeroed(1, cone_pack_bytes(&field));
        cone_pack_fill(pack, &field, cones, origin);
        for (int i = 0; i < 1000; i++) {
            Vec3 p = vec3_add(origin, random_point(&random, 1));
            assert_near(cone_surface_at(cones, parts[cone_pack_nearest(pack, p)].part, p).value,
                        local_field_at(&field, p), 1e-6);
            Ray ray = {p, vec3_normalize(random_point(&random, 1))};
            float entries[MOST_LISTED], exits[MOST_LISTED];
            cone_pack_spans(pack, ray, entries, exits);
            for (uint32_t part = 0; part < field.count; part++) {
                Interval span = part_span(shape, &shape->parts[parts[part].part], ray, 0);
                assert_near(max_of(exits[part] - entries[part], 0), max_of(span.to - span.from, 0), 0.005);
                if (span.to - span.from > 0.01)
                    assert_near(entries[part], span.from, 0.001);
            }
        }
        free(pack);
        free(cones);
        shape_destroy(shape);
        scene_destroy(scene);
    }
}

static Facet facet_at(uint32_t a, uint32_t b, uint32_t c)
{
    static const Vec3 points[] = {{0, 0, 0}, {4, 0, 0},  {0, 4, 0},  {1, 1, -1},    {1, 1, 1}, {5, 5, 0},
                                  {1, 1, 0}, {-4, 0, 0}, {0, -4, 0}, {1, 1, 0.005}, {9, 1, 3}, {1, 9, 3}};
    Vec3 normal = vec3_cross(vec3_sub(points[b], points[a]), vec3_sub(points[c], points[a]));
    return (Facet){{a, b, c}, {points[a], points[b], points[c]}, vec3_normalize(normal)};
}

static void triangles_are_clear_unless_they_cross_fold_or_nearly_touch(void **state)
{
    const struct {
        uint32_t a, b, c;
        bool clear;
    } cases[] = {{3, 4, 5, false}, {0, 3, 4, false}, {1, 0, 6, false},   {0, 6, 5, false},  {0, 2, 1, false},
                 {0, 7, 8, true},  {1, 0, 8, true},  {9, 10, 11, false}, {4, 10, 11, true}, {1, 0, 4, true}};
    Facet base = facet_at(0, 1, 2);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Facet other = facet_at(cases[i].a, cases[i].b, cases[i].c);
        assert_int_equal(facets_are_clear(&base, &other, 0.01), cases[i].clear);
        assert_int_equal(facets_are_clear(&other, &base, 0.01), cases[i].clear);
    }
}

static void random_scenes_are_as_near_to_the_defined_field_as_reported(void **state)
{
    for (uint64_t seed = 3; seed < 10; seed++) {
        Random random = {seed};
        Scene *scene = random_grouped_scene(&random, 10);
        double scale = seed % 3 == 1 ? 1e-6 : 1;
        transform_scene(scene, scale, (Vec3){seed % 3 == 2 ? 1e7 : 0, 0, 0});
        MeshFacts facts;
        Mesh *mesh = mesh_of(scene, (MeshOptions){.upright = seed % 2}, &facts);
        assert_near(greatest_field_on(mesh, scene, 3), 0, mesh->report.error);
        assert_near(mesh->report.error, 0, 3e-4 * box_diagonal(facts.bounds));
        assert_null(strstr(warning_list_text(&warned), "from the surface"));
        mesh_destroy(mesh);
        scene_destroy(scene);
    }
}

// A bar of 60 mm with a flat base and a hole of 4 mm.
static const char PART[] = "segmarch 2\nplane 0 -1 0 2.5\nnode 1 -22 0 0 8\nnode 2 22 0 0 8\nsegment 1 2\n"
                           "group hole op=cut\nnode 3 5 -20 1 2\nnode 4 5 20 1 2\nsegment 3 4\n";

static void a_hole_is_round_a_base_is_flat_and_their_edges_are_sharp(void **state)
{
    Scene *scene = scene_from_text("part.seg", PART);
    MeshFacts facts;
    Mesh *mesh = mesh_of(scene, (MeshOptions){.upright = true}, &facts);
    assert_int_equal(facts.genus, 1);
    assert_true(facts.bounds.low.z == 0);
    assert_near(facts.bounds.high.z, 10.5, 0.02);
    double base_area = 0, wall_area = 0;
    for (uint32_t triangle = 0; triangle < mesh->report.triangles; triangle++) {
        Vec3 p[3];
        for (int i = 0; i < 3; i++)
            p[i] = mesh_position(mesh, mesh->triangles[triangle][i]);
        Vec3 area = vec3_scale(vec3_cross(vec3_sub(p[1], p[0]), vec3_sub(p[2], p[0])), 0.5);
        Vec3 middle = vec3_mix(vec3_mix(p[0], p[1], 0.5), p[2], 1.0 / 3);
        if (p[0].z == 0 && p[1].z == 0 && p[2].z == 0) {
            base_area -= area.z;
        } else if (hypot(middle.x - 5, middle.y + 1) < 2.01 && fabs(vec3_normalize(area).z) < 0.5) {
            wall_area += vec3_length(area);
            for (int i = 0; i < 6; i++) {
                Vec3 at = vec3_mix(p[i % 3], p[(i + 1) % 3], i < 3 ? 0 : 0.5);
                assert_near(2 * hypot(at.x - 5, at.y + 1), 4, 0.02);
            }
        } else { // A chamfer would face down further than the bar's side ever does.
            assert_true(vec3_normalize(area).z > -0.6);
        }
    }
    double half_width = sqrt(64 - 2.5 * 2.5);
    assert_near(base_area / (88 * half_width + PI * half_width * half_width - 4 * PI), 1, 0.003);
    assert_near(wall_area / (4 * PI * 10.3), 1, 0.01);
    assert_true(mesh->report.triangles < 3000);
    mesh_destroy(mesh);
    scene_destroy(scene);
}

static void an_unblended_joint_has_edges_along_its_crease(void **state)
{
    Scene *scene = scene_from_text("tee.seg", "node 1 -4 0 0 1\nnode 2 4 0 0 1\nnode 3 0 0 0 0.5\n"
                                              "node 4 0 4 0 0.5\nsegment 1 2\nsegment 3 4\n");
    MeshFacts facts;
    Mesh *mesh = mesh_of(scene, (MeshOptions){0}, &facts);
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    for (uint32_t triangle = 0; triangle < mesh->report.triangles; triangle++) {
        double furthest[2] = {0, 0};
        for (int i = 0; i < 6; i++) {
            Vec3 p = mesh_position(mesh, mesh->triangles[triangle][i % 3]);
            furthest[i / 3] = fmax(furthest[i / 3], fabs(capsule_distance(p, &shape->parts[i / 3].capsule)));
        }
        assert_near(fmin(furthest[0], furthest[1]), 0, 1.01 * mesh->report.error); // It is all on one tube.
    }
    shape_destroy(shape);
    mesh_destroy(mesh);
    scene_destroy(scene);
}

static void narrow_forks_have_no_pinholes(void **state)
{
    int64_t pinholes = 0;
    for (uint64_t seed = 0; seed < 6; seed++) {
        Random random = {seed};
        Scene *scene = scene_create();
        Vec3 tip = vec3_scale(vec3_normalize(random_point(&random, 1)), 3);
        Vec3 across = vec3_normalize(vec3_cross(tip, random_point(&random, 1)));
        uint32_t root = add_node(scene, (Vec3){0, 0, 0}, 0.1);
        add_segment(scene, root, add_node(scene, tip, 0.1));
        add_segment(scene, root, add_node(scene, vec3_step(tip, across, 0.26 + 0.05 * (double)seed), 0.1));
        MeshFacts facts;
        Mesh *mesh = mesh_of(scene, (MeshOptions){0}, &facts);
        assert_int_equal(facts.solids, 1);
        pinholes += facts.genus;
        mesh_destroy(mesh);
        scene_destroy(scene);
    }
    assert_int_equal(pinholes, 0);
}

// Their gaps thin to nothing, and leave long, narrow pits. The solid is star-shaped, so it has no hole.
static void crowded_spokes_have_no_pinholes(void **state)
{
    Scene *scene = scene_create();
    uint32_t hub = add_node(scene, (Vec3){0, 0, 0}, 0.01);
    for (int i = 0; i < 80; i++) {
        double y = 1 - (2 * i + 1) / 1000.0, across = sqrt(1 - y * y), angle = PI * (3 - sqrt(5)) * i;
        add_segment(scene, hub, add_node(scene, (Vec3){across * cos(angle), y, across * sin(angle)}, 0.01));
    }
    add_segment(scene, hub, add_node(scene, (Vec3){1, -1, 1}, 0.01));
    MeshFacts facts;
    mesh_destroy(mesh_of(scene, (MeshOptions){0}, &facts));
    assert_int_equal(facts.genus, 0);
    assert_string_equal(warning_list_text(&warned), "");
    scene_destroy(scene);
}

// A face across a tunnel that was missed would be too far out as well. The lone node makes the radius set the
// tolerance.
static void a_jumble_of_short_struts_is_within_the_tolerance(void **state)
{
    enum { NODES = 250 };
    Random random = {1};
    Scene *scene = scene_create();
    for (uint32_t node = 0; node < NODES; node++) {
        add_node(scene, random_point(&random, 8), 1);
        for (uint32_t other = 0; other < node; other++)
            if (vec3_distance(scene->nodes[node].data.position, scene->nodes[other].data.position) < 2.8)
                add_segment(scene, other, node);
    }
    add_node(scene, (Vec3){150, 0, 0}, 1);
    MeshFacts facts;
    Mesh *mesh = mesh_of(scene, (MeshOptions){0}, &facts);
    assert_near(mesh->report.error, 0, 0.04);
    mesh_destroy(mesh);
    scene_destroy(scene);
}

static void a_smaller_error_is_met_with_more_triangles(void **state)
{
    Scene *scene = scene_from_text("part.seg", PART);
    uint32_t triangles = 0;
    for (int finer = 0; finer < 3; finer++) {
        double error = 0.2 / pow(6, finer);
        MeshFacts facts;
        Mesh *mesh = mesh_of(scene, (MeshOptions){.cell = 0.7, .error = error}, &facts);
        assert_near(mesh->report.error, 0.75 * error, 0.25 * error);
        assert_near(greatest_field_on(mesh, scene, 1), 0, error);
        assert_true(mesh->report.triangles > 2 * triangles);
        triangles = mesh->report.triangles;
        mesh_destroy(mesh);
    }
    Error error;
    assert_null(mesh_create(scene, (MeshOptions){.error = 1e-9}, (Progress){0}, (Warnings){0}, &error));
    assert_contains(error.text, "the least for this scene is 0.00013");
    scene_destroy(scene);
}

static void twigs_stay_tubes_of_the_right_volume(void **state)
{
    Scene *scene = scene_from_text("twig.seg", "node 1 0 0 0 0.1\nnode 2 60 23 11 0.1\n"
                                               "node 3 0 9 0 0.1\nnode 4 70 9 0 0.1\nsegment 1 2\nsegment 3 4\n");
    double volume = 0.01 * PI * (sqrt(60 * 60 + 23 * 23 + 11 * 11) + 70 + 0.8 / 3);
    for (int finer = 0; finer < 3; finer++) {
        double cell = 0.11 / pow(1.7, finer);
        MeshFacts facts;
        Mesh *mesh = mesh_of(scene, (MeshOptions){.cell = cell, .error = 0.008}, &facts);
        assert_near(facts.volume / volume, 1, 0.01);
        assert_near(greatest_field_on(mesh, scene, 1), 0, 0.0085);
        assert_true(mesh->report.triangles < 2000);
        mesh_destroy(mesh);
    }
    scene_destroy(scene);
}

static void a_scene_with_z_up_is_stood_without_turning(void **state)
{
    Scene *scene = scene_from_text("post.seg", "segmarch 2\nup z\nnode 1 5 6 7 1\nnode 2 5 6 15 1\nsegment 1 2\n");
    MeshFacts facts;
    mesh_destroy(mesh_of(scene, (MeshOptions){.upright = true}, &facts));
    assert_true(facts.bounds.low.z == 0);
    assert_near(vec3_distance(facts.bounds.high, (Vec3){6, 7, 10}), 0, 0.02);
    scene->settings.z_up = false;
    mesh_destroy(mesh_of(scene, (MeshOptions){.upright = true, .fit_mm = 100, .unsimplified = true}, &facts));
    assert_true(facts.bounds.low.z == 0);
    assert_near(vec3_distance(facts.bounds.high, (Vec3){10, 50, 20}), 0, 0.2);
    scene_destroy(scene);
}

static void thin_walls_and_loose_pieces_are_warned_of_but_sharp_edges_are_not(void **state)
{
    MeshFacts facts;
    Scene *scene = scene_from_text("part.seg", PART);
    mesh_destroy(mesh_of(scene, (MeshOptions){.cell = 1, .error = 0.05, .nozzle = 0.8}, &facts));
    assert_string_equal(warning_list_text(&warned), "");
    scene_destroy(scene);

    // The hollow ball has a wall of 0.3, and 25 + 4.7² of the 25 + 4.7² + 4 parts of the area.
    scene =
        scene_from_text("balls.seg", "segmarch 2\nnode 1 0 0 0 5\nnode 2 9 0 0 2\ngroup a op=cut\nnode 3 0 0 0 4.7\n");
    for (int i = 0; i < 2; i++) {
        Mesh *mesh = mesh_of(scene, (MeshOptions){.cell = 0.15, .error = 0.03, .nozzle = i ? 0.32 : 0.28}, &facts);
        assert_contains(warning_list_text(&warned), "2 separate shells");
        assert_near(mesh->report.thin_share, i ? 0.922 : 0, 0.01);
        mesh_destroy(mesh);
    }
    assert_contains(warning_list_text(&warned), "92% of the surface");
    scene_destroy(scene);
}

static void a_wall_of_just_the_nozzle_is_not_too_thin(void **state)
{
    MeshFacts facts;
    Scene *scene = scene_from_text("ball.seg", "segmarch 2\nnode 1 0 0 0 5\ngroup a op=cut\nnode 2 0 0 0 4.6\n");
    mesh_destroy(mesh_of(scene, (MeshOptions){.error = 0.03, .nozzle = 0.4}, &facts));
    assert_string_equal(warning_list_text(&warned), "");
    scene_destroy(scene);
}

static void pieces_that_a_least_radius_joins_are_warned_of(void **state)
{
    MeshFacts facts;
    Scene *scene = scene_from_text("pair.seg", "node 1 0 0 0 1\nnode 2 3 0 0 1\n");
    mesh_destroy(mesh_of(scene, (MeshOptions){.min_radius = 1.2}, &facts));
    assert_string_equal(warning_list_text(&warned), "");
    mesh_destroy(mesh_of(scene, (MeshOptions){.min_radius = 2}, &facts));
    assert_contains(warning_list_text(&warned), "2 pieces touch and make 1 shell");
    scene_destroy(scene);
}

static void nothing_passes_a_plane_that_the_surface_only_touches(void **state)
{
    MeshFacts facts;
    Scene *scene =
        scene_from_text("rod.seg", "segmarch 2\nplane 0 -1 0 2\nnode 1 0 0 0 2\nnode 2 9 0 0 2\nsegment 1 2\n");
    mesh_destroy(mesh_of(scene, (MeshOptions){0}, &facts));
    assert_true(facts.bounds.low.y >= -2);
    scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(surfaces_have_the_value_and_the_normal_of_the_field),
        cmocka_unit_test(a_pack_finds_the_nearest_capsule_and_what_a_line_crosses),
        cmocka_unit_test(triangles_are_clear_unless_they_cross_fold_or_nearly_touch),
        cmocka_unit_test(random_scenes_are_as_near_to_the_defined_field_as_reported),
        cmocka_unit_test(a_hole_is_round_a_base_is_flat_and_their_edges_are_sharp),
        test_both_meshers(an_unblended_joint_has_edges_along_its_crease),
        test_both_meshers(narrow_forks_have_no_pinholes),
        test_both_meshers(crowded_spokes_have_no_pinholes),
        test_both_meshers(a_jumble_of_short_struts_is_within_the_tolerance),
        cmocka_unit_test(a_smaller_error_is_met_with_more_triangles),
        test_both_meshers(twigs_stay_tubes_of_the_right_volume),
        cmocka_unit_test(a_scene_with_z_up_is_stood_without_turning),
        cmocka_unit_test(thin_walls_and_loose_pieces_are_warned_of_but_sharp_edges_are_not),
        cmocka_unit_test(a_wall_of_just_the_nozzle_is_not_too_thin),
        cmocka_unit_test(pieces_that_a_least_radius_joins_are_warned_of),
        cmocka_unit_test(nothing_passes_a_plane_that_the_surface_only_touches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
