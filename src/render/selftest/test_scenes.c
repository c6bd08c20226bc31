#include "render/selftest/test_scenes.h"

#include "base/allocate.h"
#include "render/selftest/generators.h"

enum { WIDTH = 160, HEIGHT = 120 };

const char *const test_scene_names[TEST_SCENE_COUNT] = {
    [TEST_CAPSULES] = "capsules",
    [TEST_BLEND] = "blend",
    [TEST_CROWDED_BLEND] = "crowded blend",
    [TEST_FINISHES] = "groups and finishes",
    [TEST_CUTS] = "cuts",
    [TEST_PLANE] = "plane",
    [TEST_FACES] = "faces",
    [TEST_CARVED_FACES] = "blended and cut faces",
    [TEST_PAINT] = "paint",
    [TEST_ORTHOGRAPHIC] = "orthographic",
    [TEST_FAR_AWAY] = "far from the origin",
    [TEST_THIN_LINES] = "thin lines",
    [TEST_MANY_PARTS] = "many parts",
};

typedef struct {
    Vec3 position;
    double radius;
    uint32_t color;
    int parent; // how many rows above it is; 0 for none
} NodeRow;

// Tapered limbs about a joint, and a lone sphere.
static const NodeRow body[] = {{{0, 0, 0}, 0.42, 0xe07a5f, 0},        {{-0.95, -0.5, 0.3}, 0.25, 0xf2cc8f, 1},
                               {{0.9, -0.45, 0.2}, 0.3, 0x3d85c6, 2}, {{0.1, 0.8, -0.2}, 0.2, 0x81b29a, 3},
                               {{0.8, 0.9, 0.1}, 0.07, 0xf4f1de, 1},  {{-0.8, 0.55, 0}, 0.28, 0x9b5de5, 0}};

typedef struct {
    SceneGroup group;
    NodeRow nodes[2];
} GroupRow;

static const GroupRow finishes[] = {
    {{.finish = FINISH_METAL, .soft = 0.2}, {{{-0.3, -0.6, 0.7}, 0.3, 0xd4af37, 0}, {{0, 0, 0.4}, 0.2, 0xd4af37, 1}}},
    {{.finish = FINISH_GLOSSY}, {{{0.7, 0.2, 0.4}, 0.3, 0xc02030, 0}, {{1.2, 0.3, 0}, 0.2, 0xc02030, 1}}},
    {{.finish = FINISH_MATTE}, {{{-0.7, 0.1, 0.5}, 0.2, 0x40a060, 0}, {{-1.3, 0.2, 0}, 0.25, 0x40a060, 1}}},
};

static const GroupRow cuts[] = {
    {{.op = GROUP_CUT, .has_blend = true}, {{{0.1, 0.1, 1}, 0.25, 0xffe060, 0}, {{-0.1, 0, -1}, 0.15, 0xffe060, 1}}},
    {{.op = GROUP_CUT, .soft = 0.1}, {{{0.9, -0.2, 0.5}, 0.25, 0x2040a0, 0}, {{0.5, -0.6, 0.5}, 0.2, 0x2040a0, 1}}},
};

// A crisp stripe, a soft glossy patch, and between them a limb that only the patch may colour.
static const GroupRow paints[] = {
    {{.op = GROUP_PAINT}, {{{-1.1, -0.2, 0.4}, 0.2, 0x202060, 0}, {{1, 0.1, 0.3}, 0.25, 0xf0f0f0, 1}}},
    {{.soft = 0.15}, {{{-0.3, -0.6, 0.7}, 0.2, 0x40a060, 0}, {{0, 0.1, 0.4}, 0.15, 0x40a060, 1}}},
    {{.op = GROUP_PAINT, .soft = 0.2, .finish = FINISH_GLOSSY},
     {{{-0.3, -0.5, 0.8}, 0.25, 0xc02030, 0}, {{-0.8, 0.6, 0.2}, 0.2, 0xc02030, 1}}},
};

static bool add_nodes(Scene *scene, const NodeRow *rows, size_t count, uint16_t group, Error *error)
{
    for (const NodeRow *row = rows; row < rows + count; row++) {
        NodeStyle style = {.radius = row->radius, .color = row->color, .has_color = true, .group = group};
        uint32_t node = scene_add_node(scene, (NodeData){scene->node_slots + 1, row->position, style}, error);
        if (node == NO_INDEX)
            return false;
        if (row->parent == 0)
            continue;
        uint32_t segment = scene_add_segment(scene, node - (uint32_t)row->parent, node, 0, error);
        if (segment == NO_INDEX)
            return false;
        scene_set_segment_style(scene, segment, (SegmentStyle){.group = group});
    }
    return true;
}

static Scene *make_body(double blend, const GroupRow *groups, size_t group_count, Error *error)
{
    Scene *scene = scene_create();
    bool ok = scene ? add_nodes(scene, body, COUNT_OF(body), 0, error) : error_out_of_memory(error);
    for (const GroupRow *row = groups; ok && group_count > 0; row++, group_count--) {
        uint32_t slot = scene_add_group(scene, row->group, error);
        ok = slot != NO_INDEX && add_nodes(scene, row->nodes, COUNT_OF(row->nodes), (uint16_t)slot, error);
    }
    if (!ok) {
        scene_destroy(scene);
        return NULL;
    }
    scene->settings.blend = blend;
    scene->viewpoint = (Viewpoint){.eye = {0.6, 1, 3.2}, .target = {0, 0.1, 0}, .fov_degrees = 40};
    return scene;
}

// Webs between the body's limbs: two thin ones, and one with its nodes' radii. The last may be paint.
static Scene *with_faces(Scene *scene, uint16_t last_group, Error *error)
{
    static const uint32_t corners[][3] = {{0, 1, 3}, {0, 2, 4}, {0, 3, 4}};
    for (size_t i = 0; scene && i < COUNT_OF(corners); i++) {
        FaceStyle style = {.radii = {0.06, 0.03, 0.02}, .has_radii = i < 2, .group = i < 2 ? 0 : last_group};
        if (scene_add_face(scene, corners[i], 0, style, error) == NO_INDEX) {
            scene_destroy(scene);
            return NULL;
        }
    }
    return scene;
}

static Scene *make_scene(TestScene which, Error *error)
{
    switch (which) {
    case TEST_CAPSULES:
        return make_body(0, NULL, 0, error);
    case TEST_FINISHES:
        return make_body(0.15, finishes, COUNT_OF(finishes), error);
    case TEST_CUTS:
        return make_body(0.15, cuts, COUNT_OF(cuts), error);
    case TEST_FACES:
        return with_faces(make_body(0, NULL, 0, error), 0, error);
    case TEST_CARVED_FACES:
        return with_faces(make_body(0.15, cuts, COUNT_OF(cuts), error), 0, error);
    case TEST_PAINT:
        return with_faces(make_body(0, paints, COUNT_OF(paints), error), 1, error);
    case TEST_CROWDED_BLEND:
        return generate_unrounded_scene("lattice 3 0.6", error);
    case TEST_THIN_LINES: // more parts than a uniform block holds
        return generate_unrounded_scene("tree 2000", error);
    case TEST_MANY_PARTS: // more than a short int counts
        return generate_unrounded_scene("lattice 26", error);
    default:
        return make_body(0.3, NULL, 0, error);
    }
}

// Far enough that a float could not tell the scene's pixels apart.
static void move_far_away(Scene *scene)
{
    const Vec3 offset = {3e6, -2e6, 1e6};
    for (uint32_t node = 0; node < scene->node_slots; node++)
        scene_move_node(scene, node, vec3_add(scene->nodes[node].data.position, offset));
    scene->viewpoint.eye = vec3_add(scene->viewpoint.eye, offset);
    scene->viewpoint.target = vec3_add(scene->viewpoint.target, offset);
}

static bool complete(Specimen *specimen, int width, int height, Error *error)
{
    specimen->settings = (RenderSettings){.viewpoint = specimen->scene->viewpoint, .width = width, .height = height};
    specimen->shape = shape_create(specimen->scene, (ShapeOptions){0}, error);
    return specimen->shape != NULL;
}

bool specimen_make(Specimen *specimen, TestScene which, Error *error)
{
    Scene *scene = make_scene(which, error);
    *specimen = (Specimen){.scene = scene};
    if (!scene)
        return false;
    if (which == TEST_PLANE)
        scene->settings.planes[scene->settings.plane_count++] = (ScenePlane){{0.2, 0.1, 1}, 0.2};
    if (which == TEST_FAR_AWAY)
        move_far_away(scene);
    if (which == TEST_MANY_PARTS) // close enough for a part to be a few pixels wide
        scene->viewpoint = (Viewpoint){.eye = {1.25, 1.2, 1.45}, .target = {0.8, 0.8, 0.8}, .fov_degrees = 20};
    scene->viewpoint.orthographic = which == TEST_ORTHOGRAPHIC;
    return complete(specimen, WIDTH, HEIGHT, error);
}

bool specimen_make_tree(Specimen *specimen, uint32_t segments, int width, int height, Error *error)
{
    *specimen = (Specimen){.scene = generate_unrounded_scene(message_format("tree %u", segments).text, error)};
    return specimen->scene && complete(specimen, width, height, error);
}

void specimen_release(Specimen *specimen)
{
    shape_destroy(specimen->shape);
    scene_destroy(specimen->scene);
    *specimen = (Specimen){0};
}

bool specimen_nudge(Specimen *specimen, uint32_t node, double right_px, double up_px, Error *error)
{
    const RenderSettings *settings = &specimen->settings;
    Camera camera = camera_make(settings->viewpoint, settings->width, settings->height);
    Projected seen = camera_project(&camera, specimen->scene->nodes[node].data.position);
    seen.x_px += right_px;
    seen.y_px -= up_px;
    scene_move_node(specimen->scene, node, camera_unproject(&camera, seen));
    return shape_update(specimen->shape, specimen->scene, error);
}
