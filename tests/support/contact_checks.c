#include "contact_checks.h"

uint32_t add_stick(Scene *scene, Vec3 a, Vec3 b, double radius)
{
    uint32_t first = add_node(scene, a, radius);
    return add_segment(scene, first, add_node(scene, b, radius));
}

ContactList find_contacts(const Scene *scene, double clearance)
{
    ContactList list = {0};
    ContactSearch search = {{contacts_default_tolerance(scene), clearance}, .limit = CONTACT_DEFAULT_LIMIT};
    assert_true(contacts_find(scene, search, &list, NULL));
    return list;
}

Vec3 random_grid_point(Random *random, bool flat)
{
    double x = random_below(random, 6), y = random_below(random, 6);
    return (Vec3){x, y, flat ? 0 : random_below(random, 4)};
}

Scene *grid_scene(Random *random, uint32_t node_count, bool flat)
{
    Scene *scene = scene_create();
    bool has_hub = random_below(random, 2), has_radii = random_below(random, 3);
    for (uint32_t node = 0; node < node_count; node++) {
        uint32_t parent = node == 0 || (has_hub && random_below(random, 3)) ? 0 : random_below(random, node);
        bool coincides = node > 0 && random_below(random, 6) == 0;
        Vec3 position = coincides ? scene->nodes[parent].data.position : random_grid_point(random, flat);
        add_node(scene, position, has_radii ? 0.25 * random_below(random, 3) : 0);
        if (node > 0 && random_below(random, 8))
            add_segment(scene, parent, node);
        if (parent > 0 && random_below(random, 8) == 0)
            add_segment(scene, node, parent - 1);
    }
    return scene;
}

void assert_same_contacts(const ContactList *actual, const ContactList *expected, double tolerance)
{
    size_t counts[CONTACT_KINDS] = {0};
    for (size_t i = 0; i < actual->count && i < expected->count; i++) {
        const Contact *a = &actual->items[i], *b = &expected->items[i];
        if (a->kind != b->kind || a->segments[0] != b->segments[0] || a->segments[1] != b->segments[1])
            fail_msg("contact %zu is %s %u %u, not %s %u %u", i, contact_kind_name(a->kind), a->segments[0],
                     a->segments[1], contact_kind_name(b->kind), b->segments[0], b->segments[1]);
        assert_near(a->gap, b->gap, tolerance);
        assert_near(vec3_distance(a->points[0], b->points[0]), 0, tolerance);
        assert_near(vec3_distance(a->points[1], b->points[1]), 0, tolerance);
        counts[a->kind]++;
    }
    assert_int_equal(actual->count, expected->count);
    assert_int_equal(actual->truncated, expected->truncated);
    assert_memory_equal(actual->counts, counts, sizeof counts);
}
