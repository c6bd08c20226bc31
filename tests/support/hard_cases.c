#include "hard_cases.h"

#include "base/allocate.h"
#include "testing.h"

static void add_capsule(Scene *scene, Vec3 a, double ra, Vec3 b, double rb)
{
    uint32_t first = add_node(scene, a, ra);
    add_segment(scene, first, add_node(scene, b, rb));
}

static void equal_endpoints(Scene *scene)
{
    add_capsule(scene, (Vec3){-0.6, 0, 0}, 0.5, (Vec3){-0.6, 0, 0}, 0.5);
    add_capsule(scene, (Vec3){0.5, 0, 0}, 0.2, (Vec3){0.5, 0, 0}, 0.5);
}

static void swallowed_end(Scene *scene)
{
    add_capsule(scene, (Vec3){0, 0, 0}, 5, (Vec3){0.1, 0, 0}, 1);
}

static void lone_node(Scene *scene)
{
    add_node(scene, (Vec3){0, 0, 0}, 1);
}

// Along z: one even, one that narrows away from +z and one that widens.
static void along_z(Scene *scene)
{
    add_capsule(scene, (Vec3){0, 0, -1}, 0.3, (Vec3){0, 0, 1}, 0.3);
    add_capsule(scene, (Vec3){-0.8, 0, -1}, 0.1, (Vec3){-0.8, 0, 1}, 0.4);
    add_capsule(scene, (Vec3){0.8, 0, -1}, 0.4, (Vec3){0.8, 0, 1}, 0.1);
}

static void passing_the_eye(Scene *scene)
{
    add_capsule(scene, (Vec3){0.1, -0.2, -1}, 0.2, (Vec3){0.4, -0.1, 6}, 0.15);
    add_capsule(scene, (Vec3){-0.3, 0.1, 6}, 0.2, (Vec3){-0.3, 0.1, -1}, 0.2);
    add_capsule(scene, (Vec3){-1, 0, 5}, 0.3, (Vec3){1, 0, 5}, 0.3);
}

static void hub(Scene *scene)
{
    const int spokes = 40;
    uint32_t center = add_node(scene, (Vec3){0, 0, 0}, 0.08);
    for (int i = 0; i < spokes; i++) {
        double y = 1 - (2 * i + 1.0) / spokes, level = sqrt(1 - y * y), turn = i * PI * (3 - sqrt(5));
        add_segment(scene, center, add_node(scene, (Vec3){level * cos(turn), y, level * sin(turn)}, 0.04));
    }
}

// Unjoined segments swell into each other far more than joined ones, and the field gets steep.
static void sheaf(Scene *scene)
{
    for (int i = 0; i < 12; i++) {
        Vec3 low = {0.6 * cos(i * PI / 6), -1, 0.6 * sin(i * PI / 6)};
        add_capsule(scene, low, 0.03, (Vec3){0.6 * cos(i * PI / 6 + 2.4), 1, 0.6 * sin(i * PI / 6 + 2.4)}, 0.03);
    }
}

static void figure(Scene *scene)
{
    uint32_t hip = add_node(scene, (Vec3){0, -0.3, 0}, 0.25), neck = add_node(scene, (Vec3){0.1, 0.5, 0}, 0.15);
    add_segment(scene, hip, neck);
    add_segment(scene, hip, add_node(scene, (Vec3){-0.7, -0.9, 0.3}, 0.1));
    add_segment(scene, hip, add_node(scene, (Vec3){0.7, -0.9, -0.3}, 0.25));
    add_segment(scene, neck, add_node(scene, (Vec3){-0.9, 0.7, -0.2}, 0.05));
    add_capsule(scene, (Vec3){-0.8, 0.1, 0.35}, 0.08, (Vec3){0.9, 0.2, 0.35}, 0.08);
    add_node(scene, (Vec3){0.3, 0.85, 0}, 0.2);
}

// clang-format off
#define FROM(x, y, z) {.eye = {x, y, z}, .fov_degrees = 40}
#define FLAT_FROM(x, y, z) {.eye = {x, y, z}, .fov_degrees = 40, .orthographic = true}

const HardCase HARD_CASES[] = {
    {"equal endpoints",                  equal_endpoints, FROM(0.5, 1, 3),     0.3,  0,    0},
    {"radii 5 and 1 on a length of 0.1", swallowed_end,   FROM(12, 3, 12),     1,    0,    0},
    {"a lone node",                      lone_node,       FROM(0, 0, 4),       0.3,  0,    0},
    {"end-on",                           along_z,         FROM(0, 0, 4),       0.4,  0,    0},
    {"end-on, orthographic",             along_z,         FLAT_FROM(0, 0, 3),  0.4,  0,    0},
    {"along the side",                   along_z,         FROM(0, 0.3, 1.6),   0.4,  0,    0},
    {"side-on, from straight above",     along_z,         FLAT_FROM(0, 4, 0),  0.4,  0,    0},
    {"passing behind the eye",           passing_the_eye, FROM(0, 0, 3),       0.15, 0,    0},
    {"moved by 1,000,000",               figure,          FROM(1, 0.5, 3.5),   0.2,  0,    1e6},
    {"scaled by 1e-4",                   figure,          FROM(1, 0.5, 3.5),   0.2,  1e-4, 0},
    {"scaled by 1e4",                    figure,          FROM(1, 0.5, 3.5),   0.2,  1e4,  0},
    {"40 segments at one node",          hub,             FROM(1, 0.5, 3),     0.15, 0,    0},
    {"a sheaf of unjoined segments",     sheaf,           FROM(1, 1, 3.5),     0.3,  0,    0},
};
// clang-format on

const size_t HARD_CASE_COUNT = COUNT_OF(HARD_CASES);

Scene *hard_case_scene(const HardCase *hard_case, bool blended)
{
    double scale = hard_case->scale > 0 ? hard_case->scale : 1;
    Vec3 offset = {hard_case->offset, hard_case->offset, hard_case->offset};
    Scene *scene = scene_create();
    assert_non_null(scene);
    hard_case->build(scene);
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        NodeData data = scene->nodes[node].data;
        data.position = vec3_step(offset, data.position, scale);
        data.style.radius *= scale;
        scene_set_node(scene, node, data);
    }
    scene->settings.blend = blended ? hard_case->blend * scale : 0;
    scene->viewpoint = hard_case->viewpoint;
    scene->viewpoint.eye = vec3_step(offset, hard_case->viewpoint.eye, scale);
    scene->viewpoint.target = vec3_step(offset, hard_case->viewpoint.target, scale);
    scene->has_viewpoint = true;
    return scene;
}
