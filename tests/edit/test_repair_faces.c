// Repair and contacts in scenes that have faces and paint.
#include "edit/repair/repair.h"
#include "edit/session/adopt_copy.h"
#include "scene/solids.h"
#include "scene_text.h"
#include "scratch.h"
#include "testing.h"

#include <string.h>

static RepairReport repair(Scene *scene, RepairOptions options)
{
    History history = {.scene = scene};
    RepairReport report = repair_scene(&history, options);
    if (history.failed)
        fail_msg("%s", history.error.text);
    history_release(&history);
    return report;
}

static Scene *scene_of(const char *records)
{
    return scene_from_text(
        "a.seg", scratch_printf("segmarch 3\nnode 1 0 0 0 0.1\nnode 2 2 0 0 0.1\nnode 3 0 2 0 0.1\n%s", records));
}

static void assert_repaired(const char *records, RepairOptions options, const char *expected)
{
    Scene *scene = scene_of(records);
    repair(scene, options);
    assert_string_equal(strstr(scene_to_text(scene), "node 3 0 2 0 0.1\n") + strlen("node 3 0 2 0 0.1\n"), expected);
    assert_false(repair_changed_anything((RepairReport[]){repair(scene, options)}));
    scene_destroy(scene);
}

static void corners_are_welded_and_keep_their_radii(void **state)
{
    RepairOptions options = {.weld = 0.01};
    assert_repaired("node 4 2 0 0 0.1\nnode 5 0 2 0 0.05\nnode 6 2 2 0 0.1\nface 1 2 3\nface 4 5 6 a=b\n", options,
                    "node 6 2 2 0 0.1\nface 1 2 3\nface 2 3 6 0.1 0.05 0.1 a=b\n");
    assert_repaired("node 4 2 0 0 0.05\nface 1 2 3\nface 1 4 3\n", options, "face 1 2 3\n");
    assert_repaired("node 4 2 0 0 0.1\nface 1 2 3\nface 1 2 4\n", options, "face 1 2 3\n");
}

static void a_face_that_cannot_be_welded_stays(void **state)
{
    const char *cases[] = {"node 4 2 0 0 0.1\nsegment 2 3\nface 1 2 4\n",
                           "node 4 2 0 0 0.1\nface 1 2 3\ngroup a\nface 1 4 3\n",
                           "node 4 2 0 0 0.1\nsegment 1 2\ngroup a op=paint\nface 1 4 3\n"};
    for (int i = 0; i < 3; i++)
        assert_repaired(cases[i], (RepairOptions){.weld = 0.01}, cases[i]);
}

static void a_face_is_split_with_the_segment_along_its_side(void **state)
{
    assert_repaired(
        "node 4 1 0 0 0.1\nnode 5 1 -1 0 0.1\nsegment 1 2\nsegment 4 5\nface 1 2 3\n", (RepairOptions){.weld = 0.01},
        "node 4 1 0 0 0.1\nnode 5 1 -1 0 0.1\nsegment 4 5\nsegment 1 4\nsegment 4 2\nface 1 4 3\nface 4 2 3\n");
}

static void pruning_spares_a_twig_that_holds_a_face(void **state)
{
    const char *hand = "node 4 -2 0 0 0.1\nnode 5 0 0 0.1 0.1\nsegment 1 2\nsegment 1 4\nsegment 1 5\nface 2 3 5\n";
    assert_repaired(hand, (RepairOptions){.weld = 0.01, .prune = 0.5}, hand);
}

static void sides_corners_and_paint_have_no_contacts(void **state)
{
    Scene *scene =
        scene_of("node 4 1 -1 0 0.1\nnode 5 1 1 0 0.1\nnode 6 1 0.5 0 0.5 type=1\nsegment 4 5\nface 1 2 3\nface 1 2 6\n"
                 "group a op=paint\nsegment 1 2\n");
    ContactList contacts = {0};
    assert_true(contacts_find(scene, (ContactSearch){{0.01, 0.1}, .limit = 100}, &contacts, NULL));
    assert_int_equal(contacts.count, 0);
    contact_list_release(&contacts);
    scene_destroy(scene);
}

// Faces and sticks on a small grid, so that many share corners or sides, in groups of every kind.
static Scene *crowded_sheet(Random *random, double noise)
{
    Scene *scene = scene_create();
    for (uint32_t count = random_below(random, 4); count > 0; count--) {
        SceneGroup group = {.op = random_below(random, 2) ? GROUP_ADD : 1 + random_below(random, 2),
                            .hidden = random_below(random, 6) == 0};
        assert_true(scene_store_text(scene, (char[]){'g', (char)('0' + count)}, 2, &group.name));
        scene_add_group(scene, group, NULL);
    }
    for (uint32_t i = 0; i < 24; i++) {
        Vec3 point = {random_below(random, 3), random_below(random, 3), random_below(random, 8) == 0};
        add_node(scene, vec3_add(point, random_point(random, noise / 2)), 0.1 * (1 + random_below(random, 3)));
        FaceStyle style = {{random_between(random, 0, 0.4), 0.1, 0.2},
                           (uint16_t)random_below(random, scene->group_slots),
                           random_below(random, 3) == 0};
        uint32_t nodes[] = {i, i ? i - 1 : 0, i > 1 ? random_below(random, i - 1) : 0};
        if (i > 1 && random_below(random, 3))
            scene_add_face(scene, nodes, 0, style, NULL);
        if (i > 0 && random_below(random, 2))
            scene_set_segment_style(scene, add_segment(scene, i - 1, i),
                                    (SegmentStyle){.group = random_below(random, scene->group_slots)});
    }
    return scene;
}

static void the_surface_stays_and_a_second_repair_finds_nothing(void **state)
{
    for (uint64_t seed = 0; seed < 450; seed++) {
        Random random = {seed};
        double weld = (double[]){1e-9, 0.01, 0.1}[seed % 3];
        Scene *scene = crowded_sheet(&random, seed % 3 ? weld / 2 : 0), *before = scene_copy(scene);
        repair(scene, (RepairOptions){.weld = weld});
        for (int i = 0; i < 100; i++) {
            Vec3 p = vec3_add((Vec3){1, 1, 0}, random_point(&random, 1.3));
            double now = defined_field(scene, p), then = defined_field(before, p);
            if (now != then && !(fabs(now - then) <= weld))
                fail_msg("seed %d: the field went from %g to %g", (int)seed, then, now);
        }
        for (uint32_t f = 0; f < before->face_slots; f++)
            assert_true(scene->faces[f].alive || face_is_solid(before, f));

        History history = {.scene = before}; // The viewer repairs a copy, and then adopts it.
        adopt_copy(&history, scene, (SlotCounts){before->node_slots, before->segment_slots, before->face_slots});
        assert_true(!history.failed && before->face_count == scene->face_count &&
                    before->node_count == scene->node_count);
        history_release(&history);

        RepairReport again = repair(scene, (RepairOptions){.weld = weld});
        if (seed % 3 == 0 && repair_changed_anything(&again))
            fail_msg("seed %d: %s", (int)seed, repair_summary(&again).text);
        scene_destroy(before);
        scene_destroy(scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(corners_are_welded_and_keep_their_radii),
        cmocka_unit_test(a_face_that_cannot_be_welded_stays),
        cmocka_unit_test(a_face_is_split_with_the_segment_along_its_side),
        cmocka_unit_test(pruning_spares_a_twig_that_holds_a_face),
        cmocka_unit_test(sides_corners_and_paint_have_no_contacts),
        cmocka_unit_test(the_surface_stays_and_a_second_repair_finds_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
