// Faces and paint, against the field and the colours as the manual defines them.
#include "testing.h"

#include "field/field.h"
#include "field/shape/clipped_bounds.h"
#include "field/shape/neighbours.h"
#include "field/shape/part.h"
#include "field/smooth_surfaces.h"
#include "field/trace/trace.h"
#include "scene/color.h"

#include <stdlib.h>

enum { MOST_PARTS = 200 };

static Vec3 near_a_face(const Scene *scene, Random *random, double distance)
{
    const uint32_t *nodes = scene->faces[random_below(random, scene->face_slots)].nodes;
    Vec3 p = scene->nodes[nodes[0]].data.position;
    for (int i = 1; i < 3; i++)
        p = vec3_mix(p, scene->nodes[nodes[i]].data.position, random_between(random, 0, 1));
    return vec3_add(p, random_point(random, distance));
}

static Ray ray_to_a_face(const Scene *scene, Random *random)
{
    Ray ray = {near_a_face(scene, random, 0.1), vec3_normalize(random_point(random, 1))};
    return (Ray){ray_at(ray, -2), ray.direction};
}

// Every third is far from the origin.
static Scene *scene_of_seed(Random *random, uint32_t node_count)
{
    bool is_far = random->state % 3 == 2;
    Scene *scene = random_faced_scene(random, node_count);
    transform_scene(scene, 1, random_point(random, is_far ? 1e5 : 0));
    return scene;
}

// A cube root makes much of the rounding of a sum that is nearly 0, which is only at the blend's edge.
static void assert_field_is_defined(const Shape *shape, const Scene *scene, Random *random, int points)
{
    for (int i = 0; i < points; i++) {
        Vec3 p = near_a_face(scene, random, i % 8 ? 0.15 : 2);
        double defined = defined_field(scene, p);
        assert_near(field_at(shape, p), defined, defined < 0.04 ? 1e-8 : 1e-6);
    }
}

static void field_matches_its_definition(void **state)
{
    for (uint64_t seed = 0; seed < 90; seed++) {
        Random random = {seed};
        Scene *scene = scene_of_seed(&random, 24);
        Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
        assert_true(tree_validate(&shape->tree, shape_tree_source(shape)));
        assert_field_is_defined(shape, scene, &random, 100);
        shape_destroy(shape);
        scene_destroy(scene);
    }
}

static uint32_t add_between(Scene *scene, uint32_t a, uint32_t b, double h)
{
    NodeData from = scene->nodes[a].data, to = scene->nodes[b].data;
    return add_node(scene, vec3_mix(from.position, to.position, h), mix(from.style.radius, to.style.radius, h));
}

static Scene *lone_face(Random *random, double blend)
{
    Scene *scene = scene_create();
    scene->settings.blend = blend;
    for (int i = 0; i < 3; i++)
        add_node(scene, random_point(random, 1), random_between(random, 0.01, 0.2));
    add_face(scene, 0, 1, 2, (FaceStyle){0});
    return scene;
}

static void a_lone_face_gives_its_distance_back(void **state)
{
    for (uint64_t seed = 0; seed < 30; seed++) {
        Random random = {seed};
        Scene *scene = lone_face(&random, random_between(&random, 0.05, 2));
        if (seed % 2)
            add_segment(scene, 1, 0);
        Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
        assert_int_equal(shape->part_slots, 4);
        for (int i = 0; i < 100; i++) {
            Vec3 p = near_a_face(scene, &random, 0.4);
            assert_near(field_at(shape, p), slab_distance(p, &shape->faces[0].slab), 1e-9);
        }
        shape_destroy(shape);
        scene_destroy(scene);
    }
}

// First from a side to the opposite corner, and then one half about a point inside it.
static void splitting_a_face_changes_nothing(void **state)
{
    for (uint64_t seed = 0; seed < 30; seed++) {
        Random random = {seed};
        Scene *scene = lone_face(&random, 0.3);
        add_segment(scene, 0, add_node(scene, random_point(&random, 1), 0.05));
        add_face(scene, 0, 2, add_node(scene, random_point(&random, 1), 0.03), (FaceStyle){0});
        add_node(scene, near_a_face(scene, &random, 0.2), 0.1);
        Shape *whole = shape_create(scene, (ShapeOptions){0}, NULL);

        uint32_t middle = add_between(scene, 0, 1, random_between(&random, 0.1, 0.9));
        uint32_t scaffold = add_between(scene, middle, 1, 0.4), inner = add_between(scene, scaffold, 2, 0.3);
        scene_set_node_alive(scene, scaffold, false);
        scene_set_face_alive(scene, 0, false);
        add_face(scene, 0, middle, 2, (FaceStyle){0});
        add_face(scene, middle, 1, inner, (FaceStyle){0});
        add_face(scene, 1, 2, inner, (FaceStyle){0});
        add_face(scene, inner, middle, 2, (FaceStyle){0});
        Shape *split = shape_create(scene, (ShapeOptions){0}, NULL);
        for (int i = 0; i < 100; i++) {
            Vec3 p = near_a_face(scene, &random, 0.2);
            assert_near(field_at(split, p), field_at(whole, p), 1e-9);
        }
        shape_destroy(whole);
        shape_destroy(split);
        scene_destroy(scene);
    }
}

static void assert_same_part(const Shape *updated, uint32_t index, const Shape *fresh, uint32_t fresh_index)
{
    assert_int_equal(index != NO_INDEX && updated->parts[index].alive, fresh_index != NO_INDEX);
    if (fresh_index == NO_INDEX)
        return;
    const Part *a = &updated->parts[index], *b = &fresh->parts[fresh_index];
    assert_memory_equal(a, b, offsetof(Part, alive));
    if (a->kind == PART_SLAB)
        assert_memory_equal(&updated->faces[a->face], &fresh->faces[a->face], sizeof(ShapeFace));
}

static void assert_update_is_a_rebuild(Shape *shape, const Scene *scene)
{
    assert_true(shape_update(shape, scene, NULL) && tree_validate(&shape->tree, shape_tree_source(shape)));
    Shape *fresh = shape_create(scene, (ShapeOptions){0}, NULL);
    for (uint32_t node = 0; node < scene->node_slots; node++)
        assert_same_part(shape, shape->part_of_node[node], fresh, fresh->part_of_node[node]);
    for (uint32_t s = 0; s < scene->segment_slots; s++)
        assert_same_part(shape, shape->part_of_segment[s], fresh, fresh->part_of_segment[s]);
    for (uint32_t i = 0; i < FACE_PARTS * scene->face_slots; i++)
        assert_same_part(shape, shape->parts_of_face[i], fresh, fresh->parts_of_face[i]);
    shape_destroy(fresh);
}

// Radii come from two values, so that sides often become the same as others, and different again.
static void edit_at_random(Scene *scene, Random *random)
{
    uint32_t face = random_below(random, scene->face_slots), segment = random_below(random, scene->segment_slots);
    Face held = scene->faces[face];
    uint32_t node = held.nodes[random_below(random, 3)], kind = random_below(random, 8);
    double radius = random_below(random, 4) ? 0.03 : 0.05;
    NodeData data = scene->nodes[node].data;
    data.style.radius = radius;
    if (kind == 0)
        scene_move_node(scene, node, vec3_add(data.position, random_point(random, 0.1)));
    else if (kind == 1)
        scene_set_face_alive(scene, face, !held.alive);
    else if (kind == 2)
        scene_set_segment_alive(scene, segment, !scene->segments[segment].alive);
    else if (kind == 3 && held.alive)
        scene_set_face_style(scene, face, (FaceStyle){{radius, radius, radius}, held.style.group, true});
    else if (kind == 4 && scene_find_segment(scene, held.nodes[0], held.nodes[1]) == NO_INDEX && held.alive)
        add_face(scene, held.nodes[0], held.nodes[1], add_node(scene, random_point(random, 1), radius), held.style);
    else
        scene_set_node(scene, node, data);
}

static void an_update_gives_what_a_rebuild_does(void **state)
{
    int followed = 0;
    for (uint64_t seed = 0; seed < 20; seed++) {
        Random random = {seed};
        Scene *scene = random_faced_scene(&random, 16);
        Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
        for (int round = 0; round < 150; round++) {
            uint64_t revision = shape->journal.revision;
            for (uint32_t count = 1 + random_below(&random, 2); count > 0; count--)
                edit_at_random(scene, &random);
            assert_update_is_a_rebuild(shape, scene);
            followed += !journal_since(&shape->journal, revision).everything;
        }
        assert_field_is_defined(shape, scene, &random, 30);
        shape_destroy(shape);
        scene_destroy(scene);
    }
    assert_true(followed > 2500);
}

static void dragging_a_sheet_costs_what_it_moves(void **state)
{
    Scene *scene = sheet_scene(60, 60, 0.1, 0.1);
    scene_set_face_style(scene, 1000, (FaceStyle){{0.2, 0.2, 0.2}, 0, true});
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    assert_int_equal(shape->part_slots, 2 * 60 * 60 + 3 * 60 * 60 + 2 * 60 + 3);
    uint64_t revision = shape->journal.revision;
    scene_move_node(scene, 1000, (Vec3){24, 16, 1});
    assert_update_is_a_rebuild(shape, scene);
    JournalChanges changes = journal_since(&shape->journal, revision);
    assert_true(!changes.everything && changes.count <= (size_t)6 * FACE_PARTS);
    for (int round = 0; round < 2; round++) { // Large edits: a move, and one that changes radii too.
        for (uint32_t node = 0; node < 2500; node++) {
            NodeData data = scene->nodes[node].data;
            data.position.z += 0.5;
            data.style.radius += 0.1 * round;
            scene_set_node(scene, node, data);
        }
        assert_update_is_a_rebuild(shape, scene);
    }
    shape_destroy(shape);
    scene_destroy(scene);
}

static void a_subset_is_the_scene_without_some_nodes(void **state)
{
    for (uint64_t seed = 0; seed < 30; seed++) {
        Random random = {seed};
        Scene *scene = seed % 2 ? sheet_scene(2, 2, 0.1, 0.3) : lone_face(&random, 0.3);
        add_segment(scene, 0, 1);
        Shape *whole = shape_create(scene, (ShapeOptions){0}, NULL);
        uint32_t node = random_below(&random, scene->node_slots), parts[MOST_PARTS];
        for (uint32_t i = 0; i < whole->part_slots; i++)
            parts[i] = i;
        IndexSet without = {0};
        index_set_add(&without, node);
        Shape *subset = shape_create_subset(whole, scene, parts, whole->part_slots, &without);
        while (scene->nodes[node].face_degree > 0)
            scene_set_face_alive(scene, scene->nodes[node].first_face, false);
        if (node < 2)
            scene_set_segment_alive(scene, 0, false);
        scene_set_node_alive(scene, node, false);
        assert_field_is_defined(subset, scene, &random, 50);
        index_set_release(&without);
        shape_destroy(subset);
        shape_destroy(whole);
        scene_destroy(scene);
    }
}

static LocalField field_of_all(const Shape *shape, LocalPart *parts, bool cancels)
{
    assert_true(shape->part_slots <= MOST_PARTS);
    for (uint32_t i = 0; i < shape->part_slots; i++)
        parts[i] = local_part_of(shape, i);
    return local_field_of(shape, parts, shape->part_slots, cancels);
}

static void narrowing_keeps_the_surface(void **state)
{
    double kept = 0, crossed = 0;
    for (uint64_t seed = 0; seed < 300; seed++) {
        Random random = {seed};
        Scene *scene = scene_of_seed(&random, 12);
        Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
        LocalPart lists[2][MOST_PARTS];
        LocalField field = field_of_all(shape, lists[0], seed % 4 > 0);
        Ray ray = ray_to_a_face(scene, &random);
        Vec3 target = ray_at(ray, trace_ray(shape, ray, INFINITY, (Hairline){0}).distance);
        for (int level = 1; level < 9; level++) {
            double half = pow(2.5, 1 - level);
            Extent extent = {vec3_add(target, random_point(&random, 0.4 * half)), {half, half, half}, false};
            LocalField whole = field;
            assert_true(local_field_narrow(&whole, &extent, lists[level % 2], &field));
            for (int i = 0; i < 12; i++) {
                Vec3 offset = i < 8 ? box_corner(box_of_sphere((Vec3){0, 0, 0}, half), i) : random_point(&random, half);
                Vec3 p = vec3_add(extent.center, offset);
                double defined = defined_field(scene, p), flat = vec3_dot(field.bounds.gradient, offset);
                if (defined < -1e-8)
                    assert_true(field.bounds.least < 0 && flat + field.bounds.low < 0 && local_field_at(&field, p) < 0);
                if (defined > 1e-8)
                    assert_true(field.bounds.most > 0 && flat + field.bounds.high > 0 && local_field_at(&field, p) > 0);
            }
        }
        crossed += local_field_may_cross(&field);
        kept += field.count;
        shape_destroy(shape);
        scene_destroy(scene);
    }
    assert_true(crossed > 200 && kept < 8 * crossed);
}

// Its box and its bounding capsule are thousands of times as thick as it is.
static void a_thin_slab_has_tight_bounds(void **state)
{
    Scene *scene = scene_create();
    add_face(scene, add_node(scene, (Vec3){30, 0, 0}, 0.001), add_node(scene, (Vec3){0, 30, 0}, 0.001),
             add_node(scene, (Vec3){0, 0, 30}, 0.001), (FaceStyle){0});
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    LocalPart lists[2][MOST_PARTS];
    LocalField whole = field_of_all(shape, lists[0], true), field;
    assert_true(local_field_narrow(&whole, &(Extent){{11.1, 11.1, 11.1}, {1.09, 1.09, 1.09}, false}, lists[1], &field));
    assert_false(local_field_may_cross(&field));
    assert_true(local_field_narrow(&whole, &(Extent){{10.1, 10.1, 10.1}, {1, -1, 0}, true}, lists[1], &field));
    assert_true(field.count == 0 || field.bounds.high == field.bounds.low);
    NeighbourWalk walk;
    neighbour_walk_start(&walk, shape, &(Capsule){{12, 9, 10}, {9, 12, 10}, 0.1, 0.1}, 0.4);
    assert_false(neighbour_walk_next(&walk, &(Neighbour){0}));
    shape_destroy(shape);
    scene_destroy(scene);
}

static void neighbours_include_all_that_come_near(void **state)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        Random random = {seed};
        Scene *scene = random_faced_scene(&random, 10);
        Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
        for (const Part *own = shape->parts; own < shape->parts + shape->part_slots; own++) {
            double gaps[MOST_PARTS];
            for (uint32_t i = 0; i < shape->part_slots; i++)
                gaps[i] = 0.2;
            NeighbourWalk walk;
            neighbour_walk_start_part(&walk, shape, own, 0.05, 0.2);
            for (Neighbour found; neighbour_walk_next(&walk, &found);)
                gaps[found.part] = found.gap;
            for (int round = 0; round < 20; round++) { // From points of the grown part's surface.
                Vec3 p = vec3_add(own->capsule.a, random_point(&random, 1));
                PartPoint nearest = part_sample(shape, own, p);
                p = vec3_step(p, nearest.normal, 0.05 - nearest.distance);
                for (uint32_t i = 0; i < shape->part_slots; i++)
                    assert_true(shape_group_of(shape, i)->paint ||
                                max_of(part_distance(shape, &shape->parts[i], p), 0) >= gaps[i] - 1e-9);
            }
        }
        shape_destroy(shape);
        scene_destroy(scene);
    }
}

// The normal, and the mesher's smooth surface, against the slope of the field, unless the point is on a crease.
static bool assert_slopes_agree(const Scene *scene, const Shape *shape, Vec3 p)
{
    const double step = 1e-5;
    double slopes[3], bend = 0;
    for (int axis = 0; axis < 3; axis++) {
        Vec3 way = {axis == 0, axis == 1, axis == 2};
        double ahead = defined_field(scene, vec3_step(p, way, step)),
               behind = defined_field(scene, vec3_step(p, way, -step));
        slopes[axis] = (ahead - behind) / (2 * step);
        bend += fabs(ahead + behind) / step;
    }
    if (bend > 0.01)
        return false;
    Vec3 slope = {slopes[0], slopes[1], slopes[2]};
    LocalPart parts[MOST_PARTS];
    LocalField field = field_of_all(shape, parts, false);
    Cone *cones = cones_create(shape);
    SmoothSurface smooth = smooth_surface_at(&field, cones, p);
    free(cones);
    assert_near(smooth.value, 0, 1e-7);
    assert_near(vec3_distance(smooth.gradient, slope), 0, 0.01);
    assert_near(vec3_distance(field_surface(shape, p).normal, vec3_normalize(slope)), 0, 0.01 / vec3_length(slope));
    return true;
}

static void rays_stop_at_the_first_root_and_see_its_colour(void **state)
{
    int hits = 0, on_slabs = 0, other_colors = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        Random random = {seed};
        Scene *scene = scene_of_seed(&random, 12);
        Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
        for (int i = 0; i < 25; i++) {
            Ray ray = ray_to_a_face(scene, &random);
            RayHit hit = trace_ray(shape, ray, INFINITY, (Hairline){0});
            for (double t = 0; t < (hit.hit ? hit.distance : 4);) {
                double field = defined_field(scene, ray_at(ray, t));
                assert_true(field > -1e-7);
                t += max_of(0.3 * field, 1e-3);
            }
            if (!hit.hit || hit.distance == 0)
                continue;
            Vec3 p = ray_at(ray, hit.distance);
            assert_near(defined_field(scene, p), 0, 1e-7);
            assert_true(group_adds(shape_group_of(shape, hit.part)));
            hits += assert_slopes_agree(scene, shape, p);
            on_slabs += shape->parts[hit.part].kind == PART_SLAB;
            // Where parts of two colours have the same surface, rounding chooses between them.
            other_colors += !(vec3_distance(field_surface(shape, p).color, defined_color(scene, p)) < 1e-5);
        }
        shape_destroy(shape);
        scene_destroy(scene);
    }
    assert_true(hits > 800 && on_slabs > 400);
    assert_in_range(other_colors, 0, hits / 100);
}

static uint32_t add_sphere(Scene *scene, SceneGroup group, Vec3 position, double radius)
{
    group.has_color = group.op != GROUP_CUT;
    uint16_t slot = (uint16_t)scene_add_group(scene, group, NULL);
    return scene_add_node(scene, (NodeData){.position = position, .style.radius = radius, .style.group = slot}, NULL);
}

static void paint_colours_the_groups_before_it_and_adds_nothing(void **state)
{
    Scene *scene = scene_create();
    add_sphere(scene, (SceneGroup){.color = 0x000000, .finish = FINISH_METAL}, (Vec3){0, 0, 0}, 1);
    add_sphere(scene, (SceneGroup){.op = GROUP_PAINT, .color = 0xff0000}, (Vec3){1, 0, 0}, 1);
    add_sphere(scene, (SceneGroup){.op = GROUP_PAINT, .color = 0xffffff, .soft = 0.4}, (Vec3){-3, 0, 0}, 2);
    add_sphere(scene, (SceneGroup){.color = 0x0000ff}, (Vec3){1, 0, 0}, 0.1);
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    assert_true(shape_bounds(shape).low.x == -1 && clipped_bounds(shape).high.x == 1.1 && shape->reach == 0);
    assert_near(field_at(shape, (Vec3){-3, 0, 0}), 2, 0);
    assert_true(shape->groups[3].paint && shape->paint_bounds.low.x == -5 && shape->paint_bounds.high.x == 2);
    assert_near(trace_ray(shape, (Ray){{-3, 0, 0}, {1, 0, 0}}, INFINITY, (Hairline){0}).distance, 2, 0);

    Surface inside = field_surface(shape, (Vec3){cos(PI / 3 - 1e-4), sin(PI / 3 - 1e-4), 0});
    Surface outside = field_surface(shape, (Vec3){cos(PI / 3 + 1e-4), sin(PI / 3 + 1e-4), 0});
    assert_true(color_from_linear(inside.color) == 0xff0000 && inside.finish == FINISH_SATIN);
    assert_true(color_from_linear(outside.color) == 0 && outside.finish == FINISH_METAL);
    assert_near(field_surface(shape, (Vec3){-1, 0, 0}).color.y, 0.5, 1e-12);
    assert_int_equal(color_from_linear(field_surface(shape, (Vec3){1.1, 0, 0}).color), 0x0000ff);
    shape_destroy(shape);
    scene_destroy(scene);
}

static void paint_that_lies_on_the_surface_covers_it(void **state)
{
    Random random = {1};
    Scene *scene = scene_create();
    add_sphere(scene, (SceneGroup){.color = 0x000000}, (Vec3){0.3, 0.1, 0.7}, 0.9);
    add_sphere(scene, (SceneGroup){.op = GROUP_PAINT, .color = 0x00ff00}, (Vec3){0.3, 0.1, 0.7}, 0.9);
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    for (int i = 0; i < 200; i++) {
        Vec3 p = vec3_step((Vec3){0.3, 0.1, 0.7}, vec3_normalize(random_point(&random, 1)), 0.9 + 1e-3 * (i % 3 - 1));
        assert_int_equal(color_from_linear(field_surface(shape, p).color), 0x00ff00);
    }
    shape_destroy(shape);
    scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(field_matches_its_definition),
        cmocka_unit_test(a_lone_face_gives_its_distance_back),
        cmocka_unit_test(splitting_a_face_changes_nothing),
        cmocka_unit_test(an_update_gives_what_a_rebuild_does),
        cmocka_unit_test(dragging_a_sheet_costs_what_it_moves),
        cmocka_unit_test(a_subset_is_the_scene_without_some_nodes),
        cmocka_unit_test(narrowing_keeps_the_surface),
        cmocka_unit_test(a_thin_slab_has_tight_bounds),
        cmocka_unit_test(neighbours_include_all_that_come_near),
        cmocka_unit_test(rays_stop_at_the_first_root_and_see_its_colour),
        cmocka_unit_test(paint_colours_the_groups_before_it_and_adds_nothing),
        cmocka_unit_test(paint_that_lies_on_the_surface_covers_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
