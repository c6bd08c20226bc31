// Contacts in scenes with groups and with segments that have radii of their own.
#include "contact/live_contacts.h"
#include "contact/search/segment_tree.h"
#include "contact_checks.h"

#include <stdlib.h>

static ContactList find_between(const Scene *scene, double clearance, bool between)
{
    ContactList list = {0};
    ContactSearch search = {{contacts_default_tolerance(scene), clearance}, CONTACT_DEFAULT_LIMIT, .between = between};
    assert_true(contacts_find(scene, search, &list, NULL));
    return list;
}

static void own_radii_decide_the_gap(void **state)
{
    Scene *scene = scene_create();
    add_stick(scene, (Vec3){-1, 0, 0}, (Vec3){1, 0, 0}, 0.125);
    add_stick(scene, (Vec3){0, -1, 1}, (Vec3){0, 1, 1}, 0.125);
    scene_set_segment_style(scene, 1, (SegmentStyle){{1, 1}, .has_radii = true});
    ContactList list = find_contacts(scene, 0);
    assert_int_equal(list.counts[CONTACT_COLLIDE], 1);
    assert_near(list.items[0].gap, -0.125, 1e-12);
    contact_list_release(&list);
    scene_destroy(scene);
}

static void cut_and_hidden_groups_are_as_good_as_removed_and_between_only_filters(void **state)
{
    Random random = {3};
    size_t total = 0;
    for (int round = 0; round < 60; round++) {
        Scene *scene = random_grouped_scene(&random, 150), *bare = scene_copy(scene);
        for (uint32_t s = 0; s < bare->segment_slots; s++)
            if (bare->groups[bare->segments[s].style.group].op != GROUP_ADD ||
                bare->groups[bare->segments[s].style.group].hidden)
                scene_set_segment_alive(bare, s, false);
        ContactList all = find_between(scene, 0.05, false), between = find_between(scene, 0.05, true),
                    expected = find_contacts(bare, 0.05);
        assert_same_contacts(&all, &expected, 0);
        expected.count = 0;
        for (size_t i = 0; i < all.count; i++)
            if (scene->segments[all.items[i].segments[0]].style.group !=
                scene->segments[all.items[i].segments[1]].style.group)
                expected.items[expected.count++] = all.items[i];
        assert_same_contacts(&between, &expected, 0);
        total += between.count;
        contact_list_release(&all);
        contact_list_release(&between);
        contact_list_release(&expected);
        scene_destroy(bare);
        scene_destroy(scene);
    }
    assert_true(total > 100);
}

static void a_search_between_groups_skips_its_own_group_whole(void **state)
{
    Random random = {4};
    Scene *scene = scene_create();
    for (int i = 0; i < 2000; i++)
        add_stick(scene, random_point(&random, 1), random_point(&random, 1), 1);
    scene_set_segment_style(scene, 0, (SegmentStyle){.group = (uint16_t)scene_add_group(scene, (SceneGroup){0}, NULL)});
    SegmentTree tree = {0};
    assert_true(segment_tree_build(&tree, scene) && segment_tree_keep_groups_apart(&tree));
    ProxyList found = {0};
    segment_tree_find_near(&tree, tree.proxy_of_segment[1], 0, false, (SubtreeFilter){0}, &found);
    assert_in_range(found.count, 1, TREE_LEAF_ITEMS);
    assert_in_range(found.visits, 1, 100);
    free(found.items);
    segment_tree_release(&tree);
    scene_destroy(scene);
}

static void change_something(Random *random, Scene *scene, LiveContactsOptions *options)
{
    uint32_t slot = random_below(random, scene->settings.group_count), s = random_below(random, scene->segment_slots);
    switch (random_below(random, 8)) {
    case 0:
        scene->groups[slot].hidden = random_below(random, 3) == 0;
        break;
    case 1:
        scene->groups[slot].op = random_below(random, 3) == 0 ? GROUP_CUT : GROUP_ADD;
        break;
    case 2:
        options->between = !options->between;
        break;
    case 3:
        add_stick(scene, random_point(random, 0.5), random_point(random, 0.5), 0.05);
        break;
    default:
        scene_set_segment_style(scene, s, (SegmentStyle){{0.2, 0.05}, (uint16_t)slot, random_below(random, 3) == 0});
    }
}

static void live_contacts_follow_groups(void **state)
{
    Random random = {5};
    for (int round = 0; round < 10; round++) {
        Scene *scene = random_grouped_scene(&random, 60);
        LiveContacts *live = live_contacts_create();
        LiveContactsOptions options = {.clearance = 0.05};
        for (int step = 0; step < 60; step++) {
            for (int change = 0; change < 2; change++) { // The second may come while a search is under way.
                change_something(&random, scene, &options);
                assert_true(live_contacts_update(live, scene, options, NULL));
            }
            assert_true(live_contacts_finish(live, scene, options, NULL));
            ContactList expected = find_between(scene, options.clearance, options.between);
            assert_same_contacts(&live_contacts_state(live)->contacts, &expected, 1e-12);
            contact_list_release(&expected);
        }
        live_contacts_destroy(live);
        scene_destroy(scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(own_radii_decide_the_gap),
        cmocka_unit_test(cut_and_hidden_groups_are_as_good_as_removed_and_between_only_filters),
        cmocka_unit_test(a_search_between_groups_skips_its_own_group_whole),
        cmocka_unit_test(live_contacts_follow_groups),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
