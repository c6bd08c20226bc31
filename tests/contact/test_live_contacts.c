#include "contact_checks.h"

#include "base/allocate.h"
#include "contact/live_contacts.h"
#include "scene_text.h"

// Two lone nodes far apart, so that edits between them leave the default tolerance as it is.
static void pin_bounds(Scene *scene)
{
    add_node(scene, (Vec3){-50, -50, -50}, 0);
    add_node(scene, (Vec3){50, 50, 50}, 0);
}

static void edit_at_random(Scene *scene, Random *random, uint32_t node_count, bool on_grid)
{
    uint32_t node = random_below(random, node_count), other = random_below(random, node_count);
    uint32_t segment = random_below(random, scene->segment_slots), choice = random_below(random, 100);
    const uint32_t *ends = scene->segments[segment].nodes;
    NodeData data = scene->nodes[node].data;
    Vec3 nearby = on_grid ? random_grid_point(random, false) : vec3_add(data.position, random_point(random, 0.1));
    if (choice < 45) {
        scene_move_node(scene, node, nearby);
    } else if (choice < 60) {
        data.style.radius = on_grid ? 0.25 * random_below(random, 5) : random_between(random, 0, 0.15);
        scene_set_node(scene, node, data);
    } else if (choice < 85) {
        if (scene->segments[segment].alive || scene_find_segment(scene, ends[0], ends[1]) == NO_INDEX)
            scene_set_segment_alive(scene, segment, !scene->segments[segment].alive);
    } else if (choice < 92) {
        add_segment(scene, node, add_node(scene, nearby, data.style.radius));
    } else if (choice < 99) {
        if (node != other && scene_find_segment(scene, node, other) == NO_INDEX)
            add_segment(scene, node, other);
    } else {
        scene_set_all_radii(scene, data.style.radius);
    }
}

// Small ones, whose sides are short cuts. Some have a corner that no segment has.
static void edit_a_face(Scene *scene, Random *random, uint32_t node_count)
{
    uint32_t a = random_below(random, node_count), b = NO_INDEX, choice = random_below(random, 4);
    Vec3 here = scene->nodes[a].data.position;
    if (choice > 1 && scene->face_slots > 0) {
        uint32_t face = random_below(random, scene->face_slots), corner = scene->faces[face].nodes[2];
        if (choice == 2)
            scene_set_face_alive(scene, face, !scene->faces[face].alive);
        else
            scene_move_node(scene, corner, vec3_add(scene->nodes[corner].data.position, random_point(random, 0.1)));
        return;
    }
    double least = INFINITY;
    for (uint32_t node = 0; node < node_count; node++) {
        double distance = vec3_distance(scene->nodes[node].data.position, here);
        if (node != a && distance < least && scene_find_segment(scene, a, node) == NO_INDEX) {
            least = distance;
            b = node;
        }
    }
    uint32_t c = choice == 0 || scene->face_slots == 0
                     ? add_node(scene, vec3_add(here, random_point(random, 0.05)), 0.01)
                     : scene->faces[scene->face_slots - 1].nodes[2];
    if (scene_find_face(scene, (uint32_t[]){a, b, c}) == NO_INDEX)
        scene_add_face(scene, (uint32_t[]){a, b, c}, 0, (FaceStyle){0}, NULL);
}

static void assert_as_from_scratch(const LiveContacts *live, const Scene *scene, double clearance)
{
    const LiveContactsState *state = live_contacts_state(live);
    ContactList expected = find_contacts(scene, clearance);
    ContactSiteList places = {0};
    assert_false(state->searching);
    assert_same_contacts(&state->contacts, &expected, 0);
    PairRules rules = {contacts_default_tolerance(scene), clearance};
    assert_true(contact_sites_group(scene, &expected, rules, &places, NULL));
    assert_int_equal(state->places.count, places.count);
    for (size_t i = 0; i < places.count; i++)
        assert_int_equal(state->places.items[i].pairs, places.items[i].pairs);
    contact_site_list_release(&places);
    contact_list_release(&expected);
}

static void one_update_after_random_edits_equals_a_fresh_search(void **state)
{
    Random random = {1};
    for (int trial = 0; trial < 30; trial++) {
        bool on_grid = trial % 3 == 0;
        uint32_t node_count = on_grid ? 55 : 150;
        Scene *scene = on_grid ? grid_scene(&random, node_count, false) : random_scene(&random, node_count, 0);
        pin_bounds(scene);
        for (uint32_t node = 0; node < node_count; node += 2) // Edits leave some of these lone, and join others.
            scene->nodes[node].data.style =
                (NodeStyle){.radius = scene->nodes[node].data.style.radius, .type = 1, .has_type = true};
        LiveContacts *live = live_contacts_create();
        LiveContactsOptions options = {.clearance = trial % 2 ? 0.12 : 0};
        assert_true(live_contacts_finish(live, scene, options, NULL));
        for (int step = 0; step < 80; step++) {
            for (uint32_t edits = 1 + random_below(&random, 3); edits > 0; edits--)
                edit_at_random(scene, &random, node_count, on_grid);
            if (trial >= 18)
                edit_a_face(scene, &random, node_count);
            options.dragging = step % 2;
            assert_true(live_contacts_update(live, scene, options, NULL));
            assert_as_from_scratch(live, scene, options.clearance);
        }
        live_contacts_destroy(live);
        scene_destroy(scene);
    }
}

static void cutting_a_path_turns_a_joint_into_a_collision(void **state)
{
    Scene *scene = scene_create();
    for (uint32_t i = 0; i < 6; i++)
        if (add_node(scene, (Vec3){0.1 * i, 0, 0}, 1) > 0)
            add_segment(scene, i - 1, i);
    LiveContacts *live = live_contacts_create();
    assert_true(live_contacts_finish(live, scene, (LiveContactsOptions){0}, NULL));
    for (int alive = 0; alive < 2; alive++) {
        uint64_t revision = live_contacts_state(live)->revision;
        scene_set_segment_alive(scene, 2, alive);
        assert_true(live_contacts_update(live, scene, (LiveContactsOptions){0}, NULL));
        assert_int_equal(live_contacts_state(live)->contacts.counts[CONTACT_COLLIDE], alive ? 0 : 4);
        assert_int_not_equal(live_contacts_state(live)->revision, revision);
    }
    live_contacts_destroy(live);
    scene_destroy(scene);
}

static void an_ear_that_ends_in_the_head_is_joined_by_its_face(void **state)
{
    Scene *scene = scene_from_text("a.seg", "segmarch 3\nnode 1 0 -3 0 .5\nnode 2 0 0 0 1\nnode 3 -.3 .8 0 .1\n"
                                            "node 4 .5 3 0 .1\nnode 5 .6 .6 0 .1\nsegment 1 2\nsegment 2 3\n"
                                            "segment 3 4\nsegment 4 5\nface 3 4 5\n");
    LiveContacts *live = live_contacts_create();
    assert_true(live_contacts_finish(live, scene, (LiveContactsOptions){0}, NULL));
    assert_int_equal(live_contacts_state(live)->contacts.count, 0);
    scene_set_face_alive(scene, 0, false);
    assert_true(live_contacts_update(live, scene, (LiveContactsOptions){0}, NULL));
    assert_int_equal(live_contacts_state(live)->contacts.counts[CONTACT_COLLIDE], 2);
    live_contacts_destroy(live);
    scene_destroy(scene);
}

static void edits_and_options_during_a_search_are_caught_up(void **state)
{
    Random random = {2};
    Scene *scene = random_scene(&random, 2500, 0);
    LiveContacts *live = live_contacts_create();
    LiveContactsOptions options = {0};
    for (int round = 0; round < 4; round++) {
        options.clearance = 0.002 * (round + 1);
        assert_true(live_contacts_update(live, scene, (LiveContactsOptions){.clearance = 0.1}, NULL));
        assert_true(live_contacts_state(live)->searching);
        for (int step = 0; step < 10; step++) {
            assert_true(live_contacts_update(live, scene, options, NULL));
            scene_move_node(scene, random_below(&random, 2500), random_point(&random, 1 + round));
        }
        assert_true(live_contacts_finish(live, scene, options, NULL));
        assert_as_from_scratch(live, scene, options.clearance);
    }
    assert_true(live_contacts_update(live, scene, (LiveContactsOptions){.clearance = 1}, NULL));
    live_contacts_destroy(live); // in the middle of that search
    scene_destroy(scene);
}

static void very_large_edit_goes_to_the_background(void **state)
{
    Random random = {3};
    Scene *scene = scene_create();
    for (int i = 0; i < 45000; i++) {
        Vec3 start = random_point(&random, 1);
        add_stick(scene, start, vec3_add(start, random_point(&random, 0.02)), 0.001);
    }
    LiveContacts *live = live_contacts_create();
    const LiveContactsState *shown = live_contacts_state(live);
    assert_true(live_contacts_finish(live, scene, (LiveContactsOptions){0}, NULL));
    assert_true(shown->contacts.count > 0);
    scene_set_all_radii(scene, 0.002);
    assert_true(live_contacts_update(live, scene, (LiveContactsOptions){.dragging = true}, NULL));
    assert_true(shown->searching && shown->contacts.count == 0 && shown->places.count == 0);
    assert_true(live_contacts_finish(live, scene, (LiveContactsOptions){0}, NULL));
    assert_as_from_scratch(live, scene, 0);
    live_contacts_destroy(live);
    scene_destroy(scene);
}

static void truncated_list_fills_up_again_after_edits(void **state)
{
    Scene *scene = scene_create();
    for (int i = 0; i < 6; i++)
        add_stick(scene, (Vec3){-1, -i, 0}, (Vec3){1, i, 0}, 0);
    pin_bounds(scene);
    LiveContacts *live = live_contacts_create();
    const ContactList *list = &live_contacts_state(live)->contacts;
    static const size_t counts[] = {7, 7, 6, 3, 1};
    for (uint32_t removed = 0; removed < COUNT_OF(counts); removed++) {
        assert_true(live_contacts_finish(live, scene, (LiveContactsOptions){.limit = 7}, NULL));
        assert_true(list->count == counts[removed] && list->truncated == (removed < 2));
        scene_set_segment_alive(scene, removed, false);
    }
    for (uint32_t segment = 0; segment < COUNT_OF(counts); segment++)
        scene_set_segment_alive(scene, segment, true);
    assert_true(live_contacts_update(live, scene, (LiveContactsOptions){.limit = 7, .dragging = true}, NULL));
    assert_true(list->count == 7 && list->counts[CONTACT_CROSS] == 7 && list->truncated);
    live_contacts_destroy(live);
    scene_destroy(scene);
}

static void failed_allocation_empties_the_lists_until_the_next_edit(void **state)
{
    LiveContactsOptions options = {.clearance = 0.2};
    for (long successes = 0, left = -1; left < 0; successes++) {
        Random random = {4};
        Scene *scene = grid_scene(&random, 20, true);
        LiveContacts *live = live_contacts_create();
        allocate_fail_after(successes);
        bool ok = live_contacts_finish(live, scene, options, NULL);
        left = allocate_fail_after(-1);
        add_stick(scene, (Vec3){1, 1, 0}, (Vec3){4, 3, 0}, 0.1);
        allocate_fail_after(left);
        ok = ok && live_contacts_finish(live, scene, options, NULL);
        left = allocate_fail_after(-1);
        assert_true(ok || left < 0); // Doing without a thread is no failure.
        assert_int_equal(live_contacts_state(live)->contacts.count > 0, ok);
        if (ok)
            assert_as_from_scratch(live, scene, options.clearance);
        scene_move_node(scene, 0, (Vec3){2, 2, 0});
        assert_true(live_contacts_finish(live, scene, options, NULL));
        assert_as_from_scratch(live, scene, options.clearance);
        live_contacts_destroy(live);
        scene_destroy(scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_update_after_random_edits_equals_a_fresh_search),
        cmocka_unit_test(cutting_a_path_turns_a_joint_into_a_collision),
        cmocka_unit_test(an_ear_that_ends_in_the_head_is_joined_by_its_face),
        cmocka_unit_test(edits_and_options_during_a_search_are_caught_up),
        cmocka_unit_test(very_large_edit_goes_to_the_background),
        cmocka_unit_test(truncated_list_fills_up_again_after_edits),
        cmocka_unit_test(failed_allocation_empties_the_lists_until_the_next_edit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
