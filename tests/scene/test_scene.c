#include "testing.h"

#include "scene/measure.h"
#include "scene/replica.h"

static void what_is_removed_is_not_measured(void **state)
{
    Scene *scene = scene_create();
    uint32_t a = add_node(scene, (Vec3){0, 0, 0}, 1), b = add_node(scene, (Vec3){3, 4, 0}, 1);
    uint32_t far = add_node(scene, (Vec3){3, 4, 12}, 1);
    add_segment(scene, a, b);
    uint32_t last = add_segment(scene, b, far);
    assert_near(scene_total_length(scene), 17, 0);
    assert_near(box_diagonal(scene_bounds(scene)), 13, 0);
    scene_set_segment_alive(scene, last, false);
    scene_set_node_alive(scene, far, false);
    assert_near(scene_total_length(scene), 5, 0);
    assert_near(box_diagonal(scene_bounds(scene)), 5, 0);
    scene_destroy(scene);
}

static void assert_same_segments_at(const Scene *scene, const Scene *replica, uint32_t node)
{
    assert_int_equal(replica->nodes[node].first_segment, scene->nodes[node].first_segment);
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
        assert_int_equal(scene_next_segment(replica, s, node), scene_next_segment(scene, s, node));
}

static void a_replica_follows_the_links_around_a_removed_segment(void **state)
{
    Scene *scene = scene_create(), *replica = NULL;
    uint32_t center = add_node(scene, (Vec3){0, 0, 0}, 1), segments[5];
    for (int i = 0; i < 5; i++)
        segments[i] = add_segment(scene, center, add_node(scene, (Vec3){1, i, 0}, 1));
    assert_true(replica_update(&replica, scene));
    for (int i = 0; i < 10; i++) {
        scene_set_segment_alive(scene, segments[(2 + 2 * i) % 5], i >= 5);
        assert_true(replica_update(&replica, scene));
        assert_int_equal(replica->segment_count, scene->segment_count);
        assert_same_segments_at(scene, replica, center);
    }
    scene_destroy(replica);
    scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_removed_is_not_measured),
        cmocka_unit_test(a_replica_follows_the_links_around_a_removed_segment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
