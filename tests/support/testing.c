#include "testing.h"

#include "base/os/platform.h"

// SplitMix64, by Steele, Lea and Flood.
static uint64_t random_bits(Random *random)
{
    uint64_t bits = random->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

uint32_t random_below(Random *random, uint32_t bound)
{
    return (uint32_t)(random_bits(random) % bound);
}

double random_between(Random *random, double low, double high)
{
    return mix(low, high, (double)(random_bits(random) >> 11) * 0x1p-53);
}

Vec3 random_point(Random *random, double extent)
{
    double x = random_between(random, -extent, extent), y = random_between(random, -extent, extent);
    return (Vec3){x, y, random_between(random, -extent, extent)};
}

uint32_t add_node(Scene *scene, Vec3 position, double radius)
{
    NodeData data = {.position = position, .style.radius = radius};
    assert_true(scene_unused_id(scene, &data.id));
    uint32_t node = scene_add_node(scene, data, NULL);
    assert_int_not_equal(node, NO_INDEX);
    return node;
}

uint32_t add_segment(Scene *scene, uint32_t parent, uint32_t child)
{
    uint32_t segment = scene_add_segment(scene, parent, child, 0, NULL);
    assert_int_not_equal(segment, NO_INDEX);
    return segment;
}

Scene *random_scene(Random *random, uint32_t node_count, double blend)
{
    Scene *scene = scene_create();
    scene->settings.blend = blend;
    double step = 1.2 / cbrt(node_count);
    for (uint32_t node = 0; node < node_count; node++) {
        double radius = step * random_between(random, 0.04, 0.25);
        if (node == 0 || random_below(random, 8) == 0) {
            add_node(scene, random_point(random, 0.8), radius);
            continue;
        }
        uint32_t parent = random_below(random, 2) ? node - 1 : random_below(random, node);
        Vec3 offset = random_point(random, random_below(random, 10) ? step : 0.05 * step);
        add_node(scene, vec3_add(scene->nodes[parent].data.position, offset), radius);
        add_segment(scene, parent, node);
        if (parent > 0 && random_below(random, 12) == 0)
            add_segment(scene, parent - 1, node);
    }
    return scene;
}

const char *real_data_path(const char *name)
{
    static char path[4096];
    if (platform_status(SOURCE_FOLDER "/../shared/data").kind != PATH_FOLDER)
        skip_because("the folder of real data is not there");
    (void)snprintf(path, sizeof path, "%s/../shared/data/%s", SOURCE_FOLDER, name);
    return path;
}
