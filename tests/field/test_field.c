#include "testing.h"

#include "field/field.h"

static void assert_field_is(const Shape *shape, const Scene *scene, Random *random)
{
    for (int i = 0; i < 200; i++) {
        Vec3 near = scene->nodes[random_below(random, scene->node_slots)].data.position;
        Vec3 p = vec3_add(near, random_point(random, i % 4 ? 0.2 : 2));
        assert_near(field_at(shape, p), defined_field(scene, p), 1e-9);
    }
}

static void field_matches_its_definition(void **state)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        Random random = {seed};
        Scene *scene = random_scene(&random, 60, 0.1 * (double)(seed % 4));
        Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
        assert_field_is(shape, scene, &random);
        shape_destroy(shape);
        scene_destroy(scene);
    }
}

static void split(Scene *scene, uint32_t segment, double h)
{
    uint32_t from = scene->segments[segment].nodes[0], to = scene->segments[segment].nodes[1];
    NodeData a = scene->nodes[from].data, b = scene->nodes[to].data;
    uint32_t middle = add_node(scene, vec3_mix(a.position, b.position, h), mix(a.style.radius, b.style.radius, h));
    scene_set_segment_alive(scene, segment, false);
    add_segment(scene, from, middle);
    add_segment(scene, middle, to);
}

static void splitting_segments_leaves_the_field_unchanged(void **state)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        Random random = {seed};
        Scene *scene = random_scene(&random, 40, 0.1 * (double)(seed % 4)), *cut = scene_copy(scene);
        for (int i = 0; i < 60; i++) {
            uint32_t segment = random_below(&random, cut->segment_slots);
            if (cut->segments[segment].alive)
                split(cut, segment, random_between(&random, 0, 1));
        }
        Shape *shape = shape_create(cut, (ShapeOptions){0}, NULL);
        assert_field_is(shape, scene, &random);
        shape_destroy(shape);
        scene_destroy(cut);
        scene_destroy(scene);
    }
}

static void shuffle(Random *random, uint32_t *order, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = random_below(random, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
}

static void order_leaves_the_field_unchanged(void **state)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        Random random = {seed};
        Scene *scene = random_scene(&random, 50, 0.2), *shuffled = scene_create();
        shuffled->settings.blend = scene->settings.blend;
        uint32_t order[100] = {0}, place[50] = {0};
        shuffle(&random, order, scene->node_slots);
        for (uint32_t i = 0; i < scene->node_slots; i++)
            place[order[i]] = scene_add_node(shuffled, scene->nodes[order[i]].data, NULL);
        shuffle(&random, order, scene->segment_slots);
        for (uint32_t i = 0; i < scene->segment_slots; i++)
            add_segment(shuffled, place[scene->segments[order[i]].nodes[i % 2]],
                        place[scene->segments[order[i]].nodes[1 - i % 2]]);
        Shape *shape = shape_create(shuffled, (ShapeOptions){0}, NULL);
        assert_field_is(shape, scene, &random);
        shape_destroy(shape);
        scene_destroy(shuffled);
        scene_destroy(scene);
    }
}

static void updated_shape_follows_edits(void **state)
{
    Random random = {7};
    Scene *scene = random_scene(&random, 120, 0.1);
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    for (int i = 0; i < 120; i++) {
        uint32_t node = random_below(&random, scene->node_slots), first = scene->nodes[node].first_segment;
        if (!scene->nodes[node].alive)
            scene_set_node_alive(scene, node, true);
        else if (i % 3 == 0)
            scene_move_node(scene, node, random_point(&random, 1));
        else if (i % 3 == 1)
            add_segment(scene, node, add_node(scene, random_point(&random, 1), 0.05));
        else if (first != NO_INDEX)
            scene_set_segment_alive(scene, first, false);
        else
            scene_set_node_alive(scene, node, false);
        assert_true(shape_update(shape, scene, NULL));
        assert_field_is(shape, scene, &random);
    }
    shape_destroy(shape);
    scene_destroy(scene);
}

static void normal_is_the_slope_of_the_field(void **state)
{
    Random random = {3};
    Scene *scene = random_scene(&random, 40, 0.2);
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    for (int i = 0; i < 2000; i++) {
        Vec3 p = vec3_add(scene->nodes[i % 40].data.position, random_point(&random, 0.2));
        const double e = 1e-7;
        Vec3 slope = {field_at(shape, (Vec3){p.x + e, p.y, p.z}) - field_at(shape, (Vec3){p.x - e, p.y, p.z}),
                      field_at(shape, (Vec3){p.x, p.y + e, p.z}) - field_at(shape, (Vec3){p.x, p.y - e, p.z}),
                      field_at(shape, (Vec3){p.x, p.y, p.z + e}) - field_at(shape, (Vec3){p.x, p.y, p.z - e})};
        assert_near(vec3_dot(field_surface(shape, p).normal, vec3_normalize(slope)), 1, 1e-6);
    }
    shape_destroy(shape);
    scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(field_matches_its_definition),
        cmocka_unit_test(splitting_segments_leaves_the_field_unchanged),
        cmocka_unit_test(order_leaves_the_field_unchanged),
        cmocka_unit_test(updated_shape_follows_edits),
        cmocka_unit_test(normal_is_the_slope_of_the_field),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
