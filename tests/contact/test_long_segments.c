#include "contact_checks.h"

#include "base/allocate.h"
#include "contact/search/close_pairs.h"

enum { SEGMENTS = 2500 };
typedef enum { HATCH, CROSS_HATCH, HAIR, HAIR_ON_A_GRID, HAIR_AND_HUBS, SCENE_KINDS } SceneKind;

static Vec3 grid_point(Random *random)
{
    Vec3 p = random_point(random, 24);
    return (Vec3){round(p.x) / 32, round(p.y) / 32, round(p.z) / 32};
}

static Scene *long_segments(Random *random, SceneKind kind)
{
    Scene *scene = scene_create();
    uint32_t hubs[] = {add_node(scene, (Vec3){0.1, 0, 0}, 0), add_node(scene, (Vec3){0, 0.5, 0}, 1e-3)};
    for (int i = 0; i < SEGMENTS; i++) {
        double x = (double)i / SEGMENTS,
               radius = random_between(random, 0, (kind == CROSS_HATCH ? 1 : 0.55) / SEGMENTS);
        if (kind == HATCH || (kind == CROSS_HATCH && i % 2))
            add_stick(scene, (Vec3){x, 0, 0}, (Vec3){x + 1, 1, 1}, radius);
        else if (kind == CROSS_HATCH)
            add_stick(scene, (Vec3){x + 1, 0, 0.01}, (Vec3){x, 1, 1.01}, radius);
        else if (kind == HAIR_ON_A_GRID)
            add_stick(scene, grid_point(random), grid_point(random), 0);
        else if (kind == HAIR_AND_HUBS && i % 10 == 0)
            add_segment(scene, hubs[i / 10 % 2], add_node(scene, random_point(random, 1), radius));
        else
            add_stick(scene, random_point(random, 1), random_point(random, 1), radius);
    }
    return scene;
}

static bool gets_lists(const Scene *scene, double margin)
{
    SegmentTree segments = {0};
    ClosePairs close;
    assert_true(segment_tree_build(&segments, scene));
    assert_int_equal(close_pairs_build(&close, &segments, margin, (Progress){0}), PARTITION_DONE);
    bool has_lists = close.ends != NULL;
    close_pairs_release(&close);
    segment_tree_release(&segments);
    return has_lists;
}

// In these scenes only segments that share a node make a joint.
static ContactList try_all_pairs(const Scene *scene, PairRules rules)
{
    ContactList list = {0};
    for (uint32_t a = 0; a < scene->segment_slots; a++) {
        SegmentProxy p = proxy_from_scene(scene, a);
        for (uint32_t b = a + 1; b < scene->segment_slots; b++) {
            SegmentProxy q = proxy_from_scene(scene, b);
            Pair pair = pair_examine(&p.capsule, &q.capsule, rules);
            if (pair.kind == CONTACT_NONE || p.nodes[0] == q.nodes[0])
                continue;
            assert_true(ARRAY_RESERVE(list.items, list.capacity, list.count + 1));
            list.items[list.count++] = (Contact){pair.kind, {a, b}, 0, {pair.points[0], pair.points[1]}, pair.gap};
        }
    }
    return list;
}

static void partitioning_finds_what_trying_all_pairs_does(void **state)
{
    for (SceneKind kind = 0; kind < SCENE_KINDS; kind++) {
        for (int far = 0; far < 2; far++) {
            Random random = {2 * kind + far};
            Scene *scene = long_segments(&random, kind);
            double scale = far ? 0x1p-10 : 1;
            transform_scene(scene, scale, far ? (Vec3){4096, -512, 0} : (Vec3){0, 0, 0});
            PairRules rules = {kind == HAIR_ON_A_GRID ? 0 : 1e-5 * scale,
                               far && kind != HAIR_ON_A_GRID ? 2e-4 * scale : 0};
            assert_true(gets_lists(scene, max_of(rules.tolerance, rules.clearance)));
            ContactList found = {0}, expected = try_all_pairs(scene, rules);
            assert_true(contacts_find(scene, (ContactSearch){rules, .limit = SIZE_MAX}, &found, NULL));
            assert_true(expected.count > 5);
            assert_same_contacts(&found, &expected, 0);
            contact_list_release(&found);
            contact_list_release(&expected);
            scene_destroy(scene);
        }
    }
}

static void short_segments_are_left_to_the_bvh(void **state)
{
    Random random = {1};
    Scene *scene = scene_create();
    for (int i = 0; i < SEGMENTS; i++) {
        Vec3 start = random_point(&random, 1);
        add_stick(scene, start, vec3_add(start, random_point(&random, 0.1)), 0.01);
    }
    assert_false(gets_lists(scene, 0));
    scene_destroy(scene);
}

static bool stop_once_under_way(void *context, double fraction)
{
    return fraction == 0;
}

static void partitioning_can_be_cancelled_and_can_run_out_of_memory(void **state)
{
    Random random = {1};
    Scene *scene = long_segments(&random, HATCH);
    ContactList list = {0};
    Error error;
    ContactSearch search = {.limit = SIZE_MAX, .progress = {stop_once_under_way, NULL}};
    assert_false(contacts_find(scene, search, &list, &error));
    assert_string_equal(error.text, "the search was cancelled");
    search.progress = (Progress){0};
    assert_true(contacts_find(scene, search, &list, NULL));
    size_t count = list.count;
    for (long allowed = 0, left = -1; left < 0; allowed += 1 + allowed / 30) {
        allocate_fail_after(allowed);
        bool ok = contacts_find(scene, search, &list, NULL);
        left = allocate_fail_after(-1);
        assert_int_equal(list.count, ok ? count : 0);
    }
    contact_list_release(&list);
    scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(partitioning_finds_what_trying_all_pairs_does),
        cmocka_unit_test(short_segments_are_left_to_the_bvh),
        cmocka_unit_test(partitioning_can_be_cancelled_and_can_run_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
