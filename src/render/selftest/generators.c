#include "render/selftest/generators.h"

#include "base/allocate.h"
#include "base/os/platform.h"
#include "render/selftest/twister.h"

#include <stdio.h>
#include <string.h>

static uint32_t add_node(Scene *scene, Vec3 position, double radius, Error *error)
{
    if (scene->node_slots % 1024 == 0)
        thread_yield();
    return scene_add_node(scene, (NodeData){.id = scene->node_slots + 1, .position = position, .style.radius = radius},
                          error);
}

// Adds a node and the segment to it. NO_INDEX on failure, or when the parent is.
static uint32_t extend(Scene *scene, uint32_t parent, Vec3 position, double radius, Error *error)
{
    uint32_t child = parent == NO_INDEX ? NO_INDEX : add_node(scene, position, radius, error);
    return child != NO_INDEX && scene_add_segment(scene, parent, child, 0, error) != NO_INDEX ? child : NO_INDEX;
}

static Vec3 jostle(Twister *twister, Vec3 heading, double deviation)
{
    double x = twister_gauss(twister, deviation), y = twister_gauss(twister, deviation);
    return vec3_add(heading, (Vec3){x, y, twister_gauss(twister, deviation)});
}

typedef struct {
    Scene *scene;
    Twister twister;
    double total; // of segments
    Error *error;
} Growth;

// Grows three segments from a tip, and then shares what is left of the branch's segments between two forks.
static bool grow_branch(Growth *growth, uint32_t tip, Vec3 heading, uint32_t segments)
{
    double step = 1.6 * (0.11 * cbrt(segments / growth->total) + 0.004 * cbrt(1000 / growth->total));
    for (int i = 0; i < 3 && segments > 0; i++, segments--) {
        heading = vec3_normalize(jostle(&growth->twister, heading, 0.2));
        Vec3 position = vec3_step(growth->scene->nodes[tip].data.position, heading, step);
        double radius = 0.05 * pow(max_of(segments, 2) / growth->total, 0.42);
        tip = extend(growth->scene, tip, position, radius, growth->error);
        if (tip == NO_INDEX)
            return false;
    }
    if (segments == 0)
        return true;
    uint32_t first = (uint32_t)(segments * mix(0.35, 0.65, twister_uniform(&growth->twister)));
    Vec3 first_heading = first > 0 ? jostle(&growth->twister, heading, 0.55) : heading;
    return grow_branch(growth, tip, jostle(&growth->twister, heading, 0.55), segments - first) &&
           grow_branch(growth, tip, first_heading, first);
}

static bool make_tree(Scene *scene, uint32_t segments, Error *error)
{
    Growth growth = {scene, twister_make(1), segments, error};
    uint32_t root = add_node(scene, (Vec3){0, -1, 0}, 0.05, error);
    return root != NO_INDEX && grow_branch(&growth, root, (Vec3){0, 1, 0}, segments);
}

static bool make_lattice(Scene *scene, uint32_t side, Error *error)
{
    for (uint32_t x = 0; x < side; x++)
        for (uint32_t y = 0; y < side; y++)
            for (uint32_t z = 0; z < side; z++)
                if (add_node(scene, (Vec3){x, y, z}, 0.1, error) == NO_INDEX)
                    return false;
    const uint32_t strides[] = {side * side, side, 1};
    for (uint32_t node = 0; node < scene->node_slots; node++)
        for (int axis = 0; axis < 3; axis++)
            if (vec3_component(scene->nodes[node].data.position, axis) < side - 1 &&
                scene_add_segment(scene, node, node + strides[axis], 0, error) == NO_INDEX)
                return false;
    return true;
}

static bool make_sticks(Scene *scene, uint32_t segments, Error *error)
{
    Twister twister = twister_make(1);
    for (uint32_t i = 0; i < segments; i++) {
        double x = twister_uniform(&twister) * sqrt(segments), y = twister_uniform(&twister) * sqrt(segments);
        double turn = twister_uniform(&twister) * (2 * PI);
        uint32_t start = add_node(scene, (Vec3){x, y, 0}, 0, error);
        if (extend(scene, start, (Vec3){x + cos(turn), y + sin(turn), 0}, 0, error) == NO_INDEX)
            return false;
    }
    return true;
}

static bool make_hair(Scene *scene, uint32_t segments, Error *error)
{
    Twister twister = twister_make(1);
    double radius = 0.05 / pow(segments, 0.75);
    for (uint32_t i = 0; i < segments; i++) {
        Vec3 ends[2];
        for (int end = 0; end < 2; end++) {
            double x = twister_uniform(&twister), y = twister_uniform(&twister);
            ends[end] = (Vec3){x, y, twister_uniform(&twister)};
        }
        if (extend(scene, add_node(scene, ends[0], radius, error), ends[1], radius, error) == NO_INDEX)
            return false;
    }
    return true;
}

static bool make_hatch(Scene *scene, uint32_t segments, Error *error)
{
    for (uint32_t i = 0; i < segments; i++) {
        double x = (double)i / segments, radius = 0.1 / segments;
        if (extend(scene, add_node(scene, (Vec3){x, 0, 0}, radius, error), (Vec3){x + 1, 1, 1}, radius, error) ==
            NO_INDEX)
            return false;
    }
    return true;
}

// A foam is the edges of the Voronoi cells of some seeds. Those are jostled from a body-centred lattice of side 4, so
// each node is still equally far from the same four, and has the neighbours that it has in Kelvin's foam.
typedef struct {
    Vec3 seed;     // near this whole point, if the lattice has one here
    uint32_t node; // plus 1, or 0
} FoamPoint;

typedef struct {
    Growth growth;
    int size[3];       // of the bar that has nodes
    FoamPoint *points; // in that, and a margin round it
} Foam;

enum { FOAM_MARGIN = 2 };

static FoamPoint *foam_point(const Foam *foam, const int at[3])
{
    size_t index = 0;
    for (int axis = 0; axis < 3; axis++)
        index = index * (size_t)(foam->size[axis] + 2 * FOAM_MARGIN) + (size_t)(at[axis] + FOAM_MARGIN);
    return &foam->points[index];
}

// Kelvin's nodes are 0, 1 and 2 from a multiple of 4, in some order.
static bool has_foam_node(const Foam *foam, const int at[3])
{
    int seen = 0;
    for (int axis = 0; axis < 3; axis++)
        seen |= at[axis] < 0 || at[axis] >= foam->size[axis] ? 0 : 1 << (at[axis] % 2 ? 1 : at[axis] % 4);
    return seen == 7;
}

static Vec3 foam_seed(Foam *foam, const int at[3])
{
    Vec3 *seed = &foam_point(foam, at)->seed;
    if (vec3_equal(*seed, (Vec3){0, 0, 0})) {
        double moved[3];
        for (int axis = 0; axis < 3; axis++)
            moved[axis] = at[axis] + mix(-0.6, 0.6, twister_uniform(&foam->growth.twister));
        *seed = (Vec3){moved[0], moved[1], moved[2]};
    }
    return *seed;
}

static Vec3 circumcenter(const Vec3 corners[4])
{
    Vec3 sides[3], sum = {0, 0, 0};
    for (int i = 0; i < 3; i++)
        sides[i] = vec3_sub(corners[i + 1], corners[0]);
    for (int i = 0; i < 3; i++)
        sum = vec3_step(sum, vec3_cross(sides[(i + 1) % 3], sides[(i + 2) % 3]), vec3_dot(sides[i], sides[i]));
    return vec3_step(corners[0], sum, 0.5 / vec3_dot(sides[0], vec3_cross(sides[1], sides[2])));
}

// The node at a point of Kelvin's foam, which is made if need be. Its seeds are √5 away.
static uint32_t foam_node(Foam *foam, const int at[3])
{
    FoamPoint *point = foam_point(foam, at);
    if (point->node)
        return point->node - 1;
    Vec3 seeds[4] = {0};
    for (int i = 0, count = 0; i < 125 && count < 4; i++) {
        int x = i / 25 - 2, y = i / 5 % 5 - 2, z = i % 5 - 2, near[3] = {at[0] + x, at[1] + y, at[2] + z};
        if (x * x + y * y + z * z == 5 && near[0] % 2 == 0 && (near[0] - near[1]) % 4 == 0 &&
            (near[0] - near[2]) % 4 == 0)
            seeds[count++] = foam_seed(foam, near);
    }
    point->node = add_node(foam->growth.scene, circumcenter(seeds), 0.93, foam->growth.error) + 1;
    return point->node - 1;
}

// Joins a node to those that are √2 away and come before it.
static bool grow_foam_at(Foam *foam, const int at[3])
{
    Scene *scene = foam->growth.scene;
    for (int i = 0; i < 13 && scene->segment_count < foam->growth.total; i++) {
        int x = i / 9 - 1, y = i / 3 % 3 - 1, z = i % 3 - 1, other[3] = {at[0] + x, at[1] + y, at[2] + z};
        if (x * x + y * y + z * z != 2 || !has_foam_node(foam, other))
            continue;
        uint32_t from = foam_node(foam, other), to = from == NO_INDEX ? NO_INDEX : foam_node(foam, at);
        if (to == NO_INDEX || scene_add_segment(scene, from, to, 0, foam->growth.error) == NO_INDEX)
            return false;
    }
    return true;
}

// A flat bar, which grows along its length. Its measures follow those of a printed spinal implant.
static bool make_foam(Scene *scene, uint32_t segments, Error *error)
{
    int depth = (int)max_of(0.35 * cbrt(segments), 4), size[3] = {48 * depth, 15 * depth / 4, depth};
    size_t count = 1;
    for (int axis = 0; axis < 3; axis++)
        count *= (size_t)(size[axis] + 2 * FOAM_MARGIN);
    Foam foam = {{scene, twister_make(1), segments, error},
                 {size[0], size[1], size[2]},
                 allocate_zeroed(count, sizeof *foam.points)};
    bool ok = foam.points || error_out_of_memory(error);
    for (int i = 0; ok && scene->segment_count < segments && i < size[0] * size[1] * size[2]; i++) {
        int at[3] = {i / size[2] / size[1], i / size[2] % size[1], i % size[2]};
        ok = !has_foam_node(&foam, at) || grow_foam_at(&foam, at);
    }
    free(foam.points);
    return ok;
}

static bool make_coil(Scene *scene, uint32_t groups, Error *error)
{
    uint32_t tip = add_node(scene, (Vec3){1, 0, 0}, 0.04, error);
    for (uint32_t i = 1; i <= groups; i++) {
        double turns = i / 100.0;
        tip = extend(scene, tip, (Vec3){cos(2 * PI * turns), 0.2 * turns, sin(2 * PI * turns)}, 0.04, error);
        Message name = message_format("link%u", i);
        SceneGroup group = {.soft = 0.03};
        if (tip == NO_INDEX ||
            !(scene_store_text(scene, name.text, strlen(name.text), &group.name) || error_out_of_memory(error)))
            return false;
        uint32_t slot = i == 1 ? 0 : scene_add_group(scene, group, error);
        if (slot == NO_INDEX)
            return false;
        scene_set_segment_style(scene, i - 1, (SegmentStyle){.group = (uint16_t)slot});
    }
    return true;
}

// The tips are a Fibonacci lattice on a sphere.
static bool make_hub(Scene *scene, uint32_t spokes, Error *error)
{
    double radius = 0.3 / sqrt(spokes);
    uint32_t hub = add_node(scene, (Vec3){0, 0, 0}, radius, error);
    for (uint32_t i = 0; i < spokes; i++) {
        double y = 1 - (2.0 * i + 1) / spokes, across = sqrt(1 - y * y), angle = PI * (3 - sqrt(5)) * i;
        if (extend(scene, hub, (Vec3){across * cos(angle), y, across * sin(angle)}, radius, error) == NO_INDEX)
            return false;
    }
    return true;
}

// Two faces for each square of a grid, which ripples.
static bool make_sheet(Scene *scene, uint32_t faces, Error *error)
{
    uint32_t columns = (uint32_t)ceil(sqrt(0.5 * faces)), across = columns + 1;
    uint32_t rows = (faces + 2 * columns - 1) / (2 * columns);
    for (uint32_t node = 0; node < across * (rows + 1); node++) {
        uint32_t row = node / across;
        double x = (double)(node % across) / columns, y = (double)row / columns;
        if (add_node(scene, (Vec3){x, y, 0.06 * sin(9 * x) * cos(7 * y)}, 0.1 / columns, error) == NO_INDEX)
            return false;
    }
    for (uint32_t face = 0; face < faces; face++) {
        uint32_t corner = face / 2 / columns * across + face / 2 % columns;
        const uint32_t nodes[3] = {corner, corner + (face % 2 ? across : 1), corner + across + 1};
        if (scene_add_face(scene, nodes, 0, (FaceStyle){0}, error) == NO_INDEX)
            return false;
    }
    return true;
}

// Strokes of 12 segments in four colours, on a ball.
static bool make_strokes(Scene *scene, uint32_t strokes, Error *error)
{
    static const uint32_t colors[] = {0xd1495b, 0x00798c, 0xedae49, 0x30638e};
    Twister twister = twister_make(1);
    bool ok = add_node(scene, (Vec3){0, 0, 0}, 1, error) != NO_INDEX;
    uint32_t group = 0;
    for (uint32_t i = 0; ok && i < strokes; i++) {
        uint32_t color = (uint32_t)(COUNT_OF(colors) * i / strokes);
        if (color == group) {
            SceneGroup paint = {.op = GROUP_PAINT, .color = colors[color], .has_color = true};
            Message name = message_format("paint%u", color + 1);
            if (!scene_store_text(scene, name.text, strlen(name.text), &paint.name))
                return error_out_of_memory(error);
            group = scene_add_group(scene, paint, error);
        }
        Vec3 p = vec3_normalize(jostle(&twister, (Vec3){0, 0, 0}, 1)), heading = jostle(&twister, (Vec3){0, 0, 0}, 1);
        uint32_t tip = group != NO_INDEX ? add_node(scene, p, 0.02, error) : NO_INDEX;
        for (int step = 0; tip != NO_INDEX && step < 12; step++) {
            heading = vec3_normalize(vec3_cross(vec3_cross(p, jostle(&twister, heading, 0.25)), p));
            p = vec3_normalize(vec3_step(p, heading, 0.04));
            tip = extend(scene, tip, p, 0.02, error);
            if (tip != NO_INDEX)
                scene_set_segment_style(scene, scene->segment_slots - 1, (SegmentStyle){.group = (uint16_t)group});
        }
        ok = tip != NO_INDEX;
    }
    return ok;
}

static double rounded(double value, int digits)
{
    char text[32];
    (void)snprintf(text, sizeof text, "%.*g", digits, value);
    return strtod(text, NULL);
}

static void fit_to_cube(Scene *scene)
{
    Box bounds = box_empty();
    for (uint32_t node = 0; node < scene->node_slots; node++)
        bounds = box_union(bounds, box_of_sphere(scene->nodes[node].data.position, 0));
    Vec3 size = box_size(bounds), center = vec3_scale(vec3_add(bounds.low, bounds.high), 0.5);
    double scale = 2 / max_of(size.x, max_of(size.y, size.z));
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        NodeData data = scene->nodes[node].data;
        data.position = vec3_scale(vec3_sub(data.position, center), scale);
        data.style.radius *= scale;
        scene_set_node(scene, node, data);
    }
    for (uint32_t slot = 0; slot < scene->group_slots; slot++)
        scene->groups[slot].soft *= scale;
}

static const struct {
    const char *name;
    bool (*make)(Scene *scene, uint32_t size, Error *error);
    long least_size;
} MAKERS[] = {{"tree ", make_tree, 1},      {"lattice ", make_lattice, 2}, {"sticks ", make_sticks, 1},
              {"hair ", make_hair, 1},      {"hatch ", make_hatch, 1},     {"foam ", make_foam, 1},
              {"coil ", make_coil, 1},      {"hub ", make_hub, 1},         {"sheet ", make_sheet, 1},
              {"strokes ", make_strokes, 4}};

static bool follow_recipe(Scene *scene, const char *recipe, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(MAKERS); i++) {
        if (strncmp(recipe, MAKERS[i].name, strlen(MAKERS[i].name)) != 0)
            continue;
        char *rest = NULL;
        long size = strtol(recipe + strlen(MAKERS[i].name), &rest, 10);
        scene->settings.blend = *rest == ' ' ? strtod(rest, &rest) : 0;
        if (!*rest && size >= MAKERS[i].least_size && size <= SCENE_MAX_COUNT && scene->settings.blend >= 0 &&
            scene->settings.blend <= SCENE_MAX_VALUE)
            return MAKERS[i].make(scene, (uint32_t)size, error);
    }
    return error_set(error,
                     "expected tree, sticks, hair, hatch, foam, coil or hub SEGMENTS [BLEND], lattice SIDE [BLEND], "
                     "sheet FACES [BLEND] or strokes COUNT, got \"%s\"",
                     recipe);
}

Scene *generate_unrounded_scene(const char *recipe, Error *error)
{
    Scene *scene = scene_create();
    if (!(scene ? follow_recipe(scene, recipe, error) : error_out_of_memory(error))) {
        scene_destroy(scene);
        return NULL;
    }
    fit_to_cube(scene);
    scene->viewpoint = (Viewpoint){.eye = {1.7, 0, -2.9445}, .fov_degrees = 45.24};
    scene->has_viewpoint = true;
    return scene;
}

// With as many digits as real files have, a saved scene is a fair test of loading.
Scene *generate_scene(const char *recipe, Error *error)
{
    Scene *scene = generate_unrounded_scene(recipe, error);
    for (uint32_t node = 0; scene && node < scene->node_slots; node++) {
        NodeData data = scene->nodes[node].data;
        data.position = (Vec3){rounded(data.position.x, 9), rounded(data.position.y, 9), rounded(data.position.z, 9)};
        data.style.radius = rounded(data.style.radius, 6);
        scene_set_node(scene, node, data);
    }
    return scene;
}
