#include "testing.h"

#include "geom/slab.h"
#include "scene/color.h"

// A distance, or a sum of weights, with a colour in linear light and how much of one there is.
typedef struct {
    double value, alpha;
    Vec3 color;
} Colored;

// One group at one point.
typedef struct {
    const Scene *scene;
    uint32_t slot;
    Vec3 p;
    double k;
    bool has_colors;
    Colored hard, sum;
} Blend;

static double weight(double distance, double k)
{
    return k > 0 && distance < k ? pow(1 - distance / k, 3) : 0;
}

static Colored colored(const Blend *blend, double distance, const uint32_t *nodes, const double *shares, int count)
{
    const SceneGroup *group = &blend->scene->groups[blend->slot];
    Colored result = {.value = distance};
    for (int i = 0; i < count && blend->has_colors; i++) {
        const NodeData *node = &blend->scene->nodes[nodes[i]].data;
        if (group->op == GROUP_CUT && !group->has_color && !node->style.has_color)
            continue;
        result.color = vec3_step(result.color, color_to_linear(color_in_group(node, group)), shares[i]);
        result.alpha += shares[i];
    }
    return result;
}

static void add(Blend *blend, double factor, Colored term)
{
    factor *= weight(term.value, blend->k);
    blend->sum = (Colored){blend->sum.value + factor, blend->sum.alpha + factor * term.alpha,
                           vec3_step(blend->sum.color, term.color, factor)};
    if (term.value < blend->hard.value)
        blend->hard = term;
}

static Colored sphere_at(const Blend *blend, uint32_t node, double radius)
{
    double distance = vec3_distance(blend->p, blend->scene->nodes[node].data.position) - radius;
    return colored(blend, distance, &node, (double[]){1}, 1);
}

static Colored capsule_at(const Blend *blend, uint32_t a, uint32_t b, double ra, double rb)
{
    Capsule capsule = {blend->scene->nodes[a].data.position, blend->scene->nodes[b].data.position, ra, rb};
    double h = blend->has_colors ? capsule_parameter(blend->p, &capsule) : 0;
    return colored(blend, capsule_distance(blend->p, &capsule), (uint32_t[]){a, b}, (double[]){1 - h, h}, 2);
}

// Whether the group has no segment, and no earlier face has a side, with the same ends and radii.
static bool is_new_side(const Scene *scene, uint32_t face, int from, int to)
{
    uint32_t a = scene->faces[face].nodes[from], b = scene->faces[face].nodes[to],
             slot = scene->faces[face].style.group;
    double ra = scene_face_radius(scene, face, from), rb = scene_face_radius(scene, face, to);
    for (uint32_t s = scene->nodes[a].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, a)) {
        int end = scene->segments[s].nodes[1] == a;
        if (scene->segments[s].style.group == slot && scene->segments[s].nodes[!end] == b &&
            scene_segment_radius(scene, s, end) == ra && scene_segment_radius(scene, s, !end) == rb)
            return false;
    }
    for (uint32_t f = scene->nodes[a].first_face; f != NO_INDEX; f = scene_next_face(scene, f, a)) {
        const Face *other = &scene->faces[f];
        if (f < face && other->style.group == slot && face_has_node(other, b) &&
            scene_face_radius(scene, f, face_corner_of(other, a)) == ra &&
            scene_face_radius(scene, f, face_corner_of(other, b)) == rb)
            return false;
    }
    return true;
}

static void add_face_terms(Blend *blend, uint32_t face)
{
    const uint32_t *nodes = blend->scene->faces[face].nodes;
    Vec3 corners[3];
    double radii[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = blend->scene->nodes[nodes[i]].data.position;
        radii[i] = scene_face_radius(blend->scene, face, i);
    }
    Slab slab = slab_make(corners, radii);
    SlabSample sample = slab_sample(blend->p, &slab);
    add(blend, 1, colored(blend, sample.distance, nodes, sample.weights, 3));
    for (int i = 0; i < 3 && sample.distance < blend->k; i++) {
        int next = (i + 1) % 3;
        Colored side = capsule_at(blend, nodes[i], nodes[next], radii[i], radii[next]);
        add(blend, is_new_side(blend->scene, face, i, next), side);
        add(blend, -1, side);
        add(blend, 1, sphere_at(blend, nodes[i], radii[i]));
    }
}

// Takes away every end but the thickest. `thickest` starts negative.
static void add_end(Blend *blend, uint32_t node, double radius, double *thickest)
{
    if (*thickest >= 0)
        add(blend, -1, sphere_at(blend, node, fmin(radius, *thickest)));
    *thickest = fmax(radius, *thickest);
}

static void add_node_term(Blend *blend, uint32_t node)
{
    const Scene *scene = blend->scene;
    const Node *held = &scene->nodes[node];
    double thickest = -1;
    if (node_is_lone(held) && held->data.style.group == blend->slot)
        add(blend, 1, sphere_at(blend, node, held->data.style.radius));
    if (blend->k == 0)
        return;
    for (uint32_t s = held->first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
        if (scene->segments[s].style.group == blend->slot)
            add_end(blend, node, scene_segment_radius(scene, s, scene->segments[s].nodes[1] == node), &thickest);
    for (uint32_t f = held->first_face; f != NO_INDEX; f = scene_next_face(scene, f, node)) {
        int corner = face_corner_of(&scene->faces[f], node);
        for (int other = 0; other < 3 && scene->faces[f].style.group == blend->slot; other++)
            if (other != corner && is_new_side(scene, f, corner, other))
                add_end(blend, node, scene_face_radius(scene, f, corner), &thickest);
    }
}

static Colored group_field(const Scene *scene, uint32_t slot, Vec3 p, bool has_colors)
{
    Blend blend = {scene, slot, p, scene_group_blend(scene, slot), has_colors, .hard.value = INFINITY};
    for (uint32_t s = 0; s < scene->segment_slots; s++) {
        const Segment *segment = &scene->segments[s];
        if (segment->alive && segment->style.group == slot)
            add(&blend, 1,
                capsule_at(&blend, segment->nodes[0], segment->nodes[1], scene_segment_radius(scene, s, 0),
                           scene_segment_radius(scene, s, 1)));
    }
    for (uint32_t f = 0; f < scene->face_slots; f++)
        if (scene->faces[f].alive && scene->faces[f].style.group == slot)
            add_face_terms(&blend, f);
    for (uint32_t n = 0; n < scene->node_slots; n++)
        add_node_term(&blend, n);
    double k = blend.k, sum = blend.sum.value, blended = k * (1 - cbrt(fmax(sum, 0)));
    if (k == 0 || blend.hard.value >= k || blended >= blend.hard.value)
        return blend.hard;
    return (Colored){blended, clamp(blend.sum.alpha / sum, 0, 1),
                     vec3_max(vec3_scale(blend.sum.color, 1 / sum), (Vec3){0, 0, 0})};
}

static double overlap(double a, double b, double s)
{
    return s > 0 ? fmax(0, 1 - fabs(a - b) / s) : 0;
}

// `bare` shows through where the group has no colour.
static Colored with_group(Colored f, const SceneGroup *group, Colored g, Vec3 bare)
{
    double sign = group->op == GROUP_CUT ? -1 : 1, s = group->soft, h = overlap(sign * f.value, g.value, s);
    double share = g.value < sign * f.value ? 1 - h / 2 : h / 2;
    if (group->op == GROUP_PAINT) {
        double x = s > 0 ? clamp(g.value / s + 0.5, 0, 1) : g.value > 0;
        share = 1 - x * x * (3 - 2 * x);
    } else {
        f.value = sign * (fmin(sign * f.value, g.value) - s * h * h / 4);
    }
    f.color = vec3_mix(f.color, vec3_step(g.color, bare, 1 - g.alpha), share);
    return f;
}

static Colored scene_field(const Scene *scene, Vec3 p, bool has_colors)
{
    Colored f = {.value = INFINITY}, uncut = f;
    for (uint32_t place = 0; place < scene->settings.group_count; place++) {
        const SceneGroup *group = &scene->groups[scene->settings.group_order[place]];
        if (group->hidden || (group->op == GROUP_PAINT && !has_colors))
            continue;
        Colored g = group_field(scene, scene->settings.group_order[place], p, has_colors);
        f = with_group(f, group, g, uncut.color);
        if (group->op != GROUP_CUT)
            uncut = with_group(uncut, group, g, uncut.color);
        else if (f.value > 0)
            uncut.value = f.value;
    }
    for (uint32_t i = 0; i < scene->settings.plane_count; i++) {
        double beyond =
            vec3_dot(vec3_normalize(scene->settings.planes[i].normal), p) - scene->settings.planes[i].offset;
        f = beyond > f.value ? (Colored){beyond, 1, uncut.color} : f;
    }
    return f;
}

double defined_field(const Scene *scene, Vec3 p)
{
    return scene_field(scene, p, false).value;
}

Vec3 defined_color(const Scene *scene, Vec3 p)
{
    return scene_field(scene, p, true).color;
}
