// Faces in the graph: their lists, undo, replicas, pieces and merging.
#include "base/warning_list.h"
#include "edit/history/history.h"
#include "program.h"
#include "scene/graph/components.h"
#include "scene/graph/gaps.h"
#include "scene/graph/scene_extract.h"
#include "scene/lengths.h"
#include "scene/replica.h"
#include "scene/scene_merge.h"
#include "scene_text.h"

#include <stdlib.h>

static void assert_lists_are_right(const Scene *scene)
{
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        uint32_t listed = 0, expected = 0;
        for (uint32_t f = scene->nodes[node].first_face; f != NO_INDEX; f = scene_next_face(scene, f, node), listed++)
            assert_true(scene->faces[f].alive && face_has_node(&scene->faces[f], node));
        for (uint32_t f = 0; f < scene->face_slots; f++)
            expected += scene->faces[f].alive && face_has_node(&scene->faces[f], node);
        assert_true(listed == expected && scene->nodes[node].face_degree == expected);
    }
}

static void edit_at_random(History *history, Random *random)
{
    Scene *scene = history->scene;
    uint32_t nodes[] = {random_below(random, 5), 5 + random_below(random, 5), 10 + random_below(random, 5)};
    if (!scene->nodes[nodes[0]].alive || !scene->nodes[nodes[1]].alive || !scene->nodes[nodes[2]].alive)
        return;
    FaceStyle style = {{0.1, 0.2, random_between(random, 0, 1)},
                       (uint16_t)random_below(random, scene->group_slots),
                       random_below(random, 2)};
    uint32_t face = scene->nodes[nodes[0]].first_face, choice = random_below(random, 30);
    if (choice == 0)
        history_remove_node(history, nodes[0]);
    else if (choice < 6 && face != NO_INDEX)
        history_remove_face(history, face);
    else if (choice < 12 && face != NO_INDEX && history_keep_face_style(history, face))
        scene_set_face_style(scene, face, style);
    else if (scene_find_face(scene, nodes) == NO_INDEX)
        history_add_face(history, nodes, 0, style);
}

static void edits_of_faces_undo_and_reach_a_replica(void **state)
{
    for (uint64_t seed = 0; seed < 10; seed++) {
        Random random = {seed};
        Scene *scene = random_grouped_scene(&random, 15), *replica = NULL;
        History history = {.scene = scene};
        const char *texts[61] = {scene_to_text(scene)};
        for (int step = 0; step < 60; step++) {
            edit_at_random(&history, &random);
            assert_true(history_commit(&history, (StepLabel){"Edit", NO_INDEX}, NULL) &&
                        replica_update(&replica, scene));
            texts[history.done] = scene_to_text(scene);
            assert_string_equal(scene_to_text(replica), texts[history.done]);
            assert_lists_are_right(replica);
        }
        while (history_undo(&history))
            assert_string_equal(scene_to_text(scene), texts[history.done]);
        while (history_redo(&history))
            assert_string_equal(scene_to_text(scene), texts[history.done]);
        assert_lists_are_right(scene);
        history_release(&history);
        scene_destroy(replica);
        scene_destroy(scene);
    }
}

// Two sticks that a face joins, and a face by itself 5 away.
static const char WING[] =
    "segmarch 3\nnode 1 0 0 0 1\nnode 2 3 0 0 0.1\nnode 3 0 4 0 0.1\nnode 4 0 6 0 0.1\n"
    "segment 1 2\nsegment 3 4\nface 1 2 3\n"
    "group ear\nnode 5 0 11 0 0.1\nnode 6 1 12 0 0.1\nnode 7 0 12 0 0.1\nface 5 6 7 1 2 3 # left\n";

static void faces_join_pieces_but_have_no_length_and_close_no_loop(void **state)
{
    Scene *scene = scene_from_text("a.seg", WING);
    Components components;
    Lengths lengths = {0};
    RootPaths paths = {0};
    Gaps gaps = {0};
    assert_true(components_find(&components, scene, NULL) && lengths_find(&lengths, scene) &&
                root_paths_find(&paths, scene) && gaps_find(&gaps, scene, &paths, (Progress){0}));
    assert_true(components.piece_count == 2 && components.cycle_count == 0 && lengths.total == 5);
    assert_true(lengths.groups[1].faces == 1 && lengths.groups[1].lone_nodes == 0);
    assert_true(paths.roots[3] == 0 && paths.distances[1] == 3 && paths.distances[3] == 2 && paths.roots[4] == 6);
    assert_true(gaps.count == 1 && gaps.items[0].width == 5);
    free(gaps.items);
    root_paths_release(&paths);
    lengths_release(&lengths);
    components_release(&components);
    scene_destroy(scene);
}

static void a_group_is_extracted_with_its_faces(void **state)
{
    Scene *scene = scene_from_text("a.seg", WING), *ear = scene_extract_group(scene, 1, NULL);
    assert_string_equal(scene_to_text(ear), scratch_printf("segmarch 3\n%s", strstr(WING, "group ear")));
    scene_destroy(ear);
    scene_destroy(scene);
}

static void one_radius_for_all_spares_paint(void **state)
{
    Scene *scene = scene_from_text("a.seg", scratch_printf("%sgroup spot op=paint\nface 1 2 4\n", WING));
    scene_set_all_radii(scene, 0.5);
    assert_true(scene_face_radius(scene, 1, 2) == 0.5 && scene_face_radius(scene, 0, 0) == 0.5);
    assert_true(scene_face_radius(scene, 2, 0) == 1 && scene_face_radius(scene, 2, 1) == 0.1);
    assert_int_equal(scene->faces_with_radii, 1);
    scene_destroy(scene);
}

static void paint_colours_only_its_own_file_or_says_so(void **state)
{
    const char *painted = scratch_printf("%sgroup spot op=paint\nface 1 2 4\n", WING),
               *paths[] = {"a.seg", "b.seg", "c.seg"};
    Scene *files[] = {scene_from_text("a.seg", WING), scene_from_text("b.seg", painted),
                      scene_from_text("c.seg", painted)};
    for (size_t count = 2; count <= 3; count++) {
        WarningList warnings = {0};
        Scene *scene = scene_merge((MergeRequest){files, paths, count, .warnings = warning_list_sink(&warnings)}, NULL);
        assert_int_equal(scene->face_count, 3 * count - 1);
        assert_string_equal(scene_group_name(scene, scene->settings.group_order[2]), "b/spot");
        assert_int_equal(warnings.count, count - 2);
        assert_lists_are_right(scene);
        warning_list_release(&warnings);
        scene_destroy(scene);
    }
    for (int i = 0; i < 3; i++)
        scene_destroy(files[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edits_of_faces_undo_and_reach_a_replica),
        cmocka_unit_test(faces_join_pieces_but_have_no_length_and_close_no_loop),
        cmocka_unit_test(a_group_is_extracted_with_its_faces),
        cmocka_unit_test(one_radius_for_all_spares_paint),
        cmocka_unit_test(paint_colours_only_its_own_file_or_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
