#include "io/swc/soma.h"

#include "scene/graph/roots.h"
#include "scene/swc_types.h"

enum { MAX_ROOT_DEGREE = 256 };

static const double ROUNDING = 0.05;  // of the radius; coordinates are often rounded to two places
static const double UNCHANGED = 1e-6; // of the radius; the rounding error of moving a whole soma

typedef struct {
    Vec3 center;
    double radius; // 0 if there is none
} Sphere;

// Counts a node's neighbours of type 1, apart from `other`, and gives the first two.
static size_t soma_neighbours(const Scene *scene, uint32_t node, uint32_t other, uint32_t found[2])
{
    size_t count = 0;
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
        uint32_t next = scene_other_end(scene, s, node);
        if (next != other && swc_is_soma(&scene->nodes[next].data) && count++ < 2)
            found[count - 1] = next;
    }
    return count;
}

// Half the distance between a root's two sides, if it has two and lies midway between them. Otherwise 0.
static double half_span(const Scene *scene, uint32_t root, uint32_t sides[2])
{
    if (!swc_is_soma(&scene->nodes[root].data) || soma_neighbours(scene, root, NO_INDEX, sides) != 2)
        return 0;
    Vec3 a = scene->nodes[sides[0]].data.position, b = scene->nodes[sides[1]].data.position;
    double half = vec3_distance(a, b) / 2, radius = scene->nodes[root].data.style.radius;
    return vec3_distance(vec3_mix(a, b, 0.5), scene->nodes[root].data.position) <
                   ROUNDING * (radius > 0 ? radius : half)
               ? half
               : 0;
}

bool soma_find_sides(const Scene *scene, uint32_t root, uint32_t sides[2])
{
    double radius = scene->nodes[root].data.style.radius, half = half_span(scene, root, sides),
           slack = ROUNDING * radius;
    return fabs(half - radius) < slack && fabs(scene->nodes[sides[0]].data.style.radius - radius) < slack &&
           fabs(scene->nodes[sides[1]].data.style.radius - radius) < slack;
}

// The radius that three points outline, or 0.
static double three_point_radius(const Scene *scene, uint32_t root, uint32_t sides[2])
{
    double half = half_span(scene, root, sides);
    for (int i = 0; half > 0 && i < 2; i++)
        half = scene->nodes[sides[i]].data.style.radius == 0 && scene->nodes[sides[i]].degree == 1 ? half : 0;
    return half <= SCENE_MAX_VALUE ? half : 0;
}

// The sphere through a chain of type 1 and radius 0 that goes round from the root. The node `fitted` is skipped.
static Sphere contour_sphere(const Scene *scene, uint32_t root, uint32_t fitted)
{
    Vec3 start = scene->nodes[root].data.position, sum = {0, 0, 0};
    Sphere sphere = {0};
    double count = 0, nearest = INFINITY;
    for (int measuring = 0; measuring < 2; measuring++) {
        uint32_t previous = fitted, node = root, next[2] = {0, 0};
        for (size_t onward = 1; onward == 1; previous = node, node = next[0]) {
            const NodeData *data = &scene->nodes[node].data;
            onward = soma_neighbours(scene, node, previous, next);
            if (!swc_is_soma(data) || data->style.radius > 0 || onward > 1)
                return (Sphere){0};
            count += !measuring;
            sum = vec3_add(sum, vec3_sub(data->position, start));
            sphere.radius += measuring ? vec3_distance(data->position, sphere.center) / count : 0;
            nearest = measuring ? min_of(nearest, vec3_distance(data->position, sphere.center)) : nearest;
        }
        sphere.center = measuring ? sphere.center : vec3_step(start, sum, 1 / count);
    }
    // A chain along the soma's axis passes through its middle, and a contour does not.
    return count >= 5 && nearest > 0.35 * sphere.radius && sphere.radius <= SCENE_MAX_VALUE ? sphere : (Sphere){0};
}

static void set_round(Scene *scene, uint32_t root, const uint32_t sides[2], double radius, bool round)
{
    NodeData center = scene->nodes[root].data;
    center.style.radius = radius;
    scene_set_node(scene, root, center);
    for (int i = 0; i < 2; i++) {
        NodeData side = scene->nodes[sides[i]].data;
        side.style.soma_side = round;
        scene_set_node(scene, sides[i], side);
    }
}

void soma_mark_sides(Scene *scene)
{
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        uint32_t sides[2] = {0, 0};
        const NodeData *data = &scene->nodes[node].data;
        if (swc_is_soma(data) && is_root_of_tracing(scene, node) && soma_find_sides(scene, node, sides))
            set_round(scene, node, sides, data->style.radius, true);
    }
}

SomaFit soma_make_round(Scene *scene, uint32_t root)
{
    uint32_t sides[2] = {0, 0};
    if (soma_find_sides(scene, root, sides))
        set_round(scene, root, sides, scene->nodes[root].data.style.radius, true);
    if (scene->nodes[root].data.style.radius > 0 || !scene_has_radii(scene))
        return SOMA_AS_GIVEN;
    double radius = three_point_radius(scene, root, sides);
    if (radius > 0) {
        set_round(scene, root, sides, radius, true);
        return SOMA_FITTED;
    }
    Sphere sphere = contour_sphere(scene, root, NO_INDEX);
    if (sphere.radius == 0 || scene->nodes[root].degree >= MAX_ROOT_DEGREE || scene->node_count == SCENE_MAX_COUNT ||
        scene->highest_id == INT64_MAX)
        return SOMA_AS_GIVEN;
    NodeData center = {.id = scene->highest_id + 1,
                       .position = sphere.center,
                       .style.radius = sphere.radius,
                       .style.type = SWC_SOMA,
                       .style.has_type = true};
    uint32_t node = scene_add_node(scene, center, NULL);
    return node != NO_INDEX && scene_add_segment(scene, root, node, 0, NULL) != NO_INDEX ? SOMA_FITTED
                                                                                         : SOMA_OUT_OF_MEMORY;
}

static bool is_fitted_middle(const Scene *scene, uint32_t node, uint32_t sides[2])
{
    double radius = scene->nodes[node].data.style.radius;
    return fabs(three_point_radius(scene, node, sides) - radius) < UNCHANGED * radius &&
           scene->nodes[sides[0]].data.style.soma_side && scene->nodes[sides[1]].data.style.soma_side;
}

static bool is_fitted_center(const Scene *scene, uint32_t node)
{
    const Node *held = &scene->nodes[node];
    if (held->degree != 1 || held->data.style.keys || scene->segments[held->first_segment].nodes[1] != node)
        return false;
    uint32_t root = scene->segments[held->first_segment].nodes[0];
    // Each child of a hub would otherwise look at all the others.
    Sphere sphere = scene->nodes[root].degree <= MAX_ROOT_DEGREE ? contour_sphere(scene, root, node) : (Sphere){0};
    return fabs(sphere.radius - held->data.style.radius) + vec3_distance(sphere.center, held->data.position) <
           UNCHANGED * sphere.radius;
}

static bool is_root(const Scene *scene, uint32_t node)
{
    return segment_from_parent(scene, node) == NO_INDEX;
}

bool soma_copy_without_fits(const Scene *scene, Scene **plain)
{
    *plain = NULL;
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        const Node *held = &scene->nodes[node];
        uint32_t sides[2] = {0, 0};
        if (!held->alive || !swc_is_soma(&held->data) || held->data.style.radius == 0)
            continue;
        bool is_middle = is_fitted_middle(scene, node, sides) && is_root(scene, node);
        if (!is_middle &&
            !(is_fitted_center(scene, node) && is_root(scene, scene->segments[held->first_segment].nodes[0])))
            continue;
        *plain = *plain ? *plain : scene_copy(scene);
        if (!*plain)
            return false;
        if (is_middle) {
            set_round(*plain, node, sides, 0, false);
        } else {
            scene_set_segment_alive(*plain, held->first_segment, false);
            scene_set_node_alive(*plain, node, false);
        }
    }
    if (*plain && !scene_has_radii(*plain)) { // Then reading would not fit them again.
        scene_destroy(*plain);
        *plain = NULL;
    }
    return true;
}
