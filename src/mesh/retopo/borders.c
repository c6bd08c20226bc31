// First, edges are halved until none can step over a stripe, a spot of paint, or a soft rim. Then each edge
// whose ends differ is bisected, and split if the colour changes in one jump.
#include "mesh/retopo/borders.h"

#include "field/shape/part.h"
#include "mesh/asset/look.h"
#include "mesh/asset/mesh_space.h"
#include "mesh/retopo/split.h"

#define PAINT_EDGE 0.7 // of the paint's radius, or of its softness
// Of the diagonal.
#define LEAST_EDGE 4e-3
#define SHARP_WIDTH 1e-3 // a colour that changes within this has a border
#define ON_BORDER 2e-4   // a vertex this near to one is on it
#define FENCE_WIDTH 2e-3 // between a border and the vertices beside it
// Of an edge.
#define STRIPE_MARGIN 0.02
#define LEAST_FENCE_SHARE 0.15
#define MOST_FENCE_SHARE 0.3
#define UNEVEN 4 // no gradient changes this many times as much in one step as in the next
enum { HALVINGS = 10, CUTS = 2, BENDS = 6, FENCES = 10, MOST_STRIPES = 32, BISECTIONS = 14 };

typedef struct {
    const Mesh *mesh;
    const Shape *shape;
    double diagonal;      // in the mesh's unit
    uint32_t first_found; // the vertices from here on are on borders
} Cutter;

static double halve_near_paint(const void *context, uint32_t a, uint32_t b)
{
    const Cutter *cutter = context;
    const Shape *shape = cutter->shape;
    const MeshReport *report = &cutter->mesh->report;
    Vec3 from = mesh_position(cutter->mesh, a), to = mesh_position(cutter->mesh, b);
    Vec3 middle = mesh_point_to_scene(report, vec3_mix(from, to, 0.5));
    double length = vec3_distance(from, to) / report->scale, diagonal = cutter->diagonal / report->scale;
    if (length < LEAST_EDGE * diagonal)
        return 0;
    TreeWalk walk;
    tree_walk_start(&walk, &shape->tree, box_of_sphere(middle, 0.5 * length + shape->paint_reach));
    for (uint32_t index; tree_walk_next(&walk, &index);) {
        const Part *part = &shape->parts[index];
        const ShapeGroup *group = &shape->groups[part->group];
        if (!part->alive || !group->paint)
            continue;
        PartPoint near = part_sample(shape, part, middle);
        double width = group->soft > SHARP_WIDTH * diagonal ? min_of(group->soft, near.radius) : near.radius;
        if (length > PAINT_EDGE * width && fabs(near.distance) < 0.5 * (length + group->soft))
            return 0.5;
    }
    return 0;
}

// Where an edge passes the middles of segments that are shorter than it, in order. Returns how many, up to
// MOST_STRIPES.
static int find_stripes(const Cutter *cutter, Vec3 from, Vec3 to, double shares[MOST_STRIPES])
{
    double length = vec3_distance(from, to), near = 2 * max_of(cutter->mesh->report.error, 0.01 * length);
    int count = 0;
    TreeWalk walk;
    tree_walk_start(&walk, &cutter->shape->tree, box_grow((Box){vec3_min(from, to), vec3_max(from, to)}, near));
    for (uint32_t index; count < MOST_STRIPES && tree_walk_next(&walk, &index);) {
        const Part *part = &cutter->shape->parts[index];
        const Capsule *capsule = &part->capsule;
        double share = segment_projection(vec3_mix(capsule->a, capsule->b, 0.5), from, to);
        if (!part->alive || part->kind != PART_SEGMENT || fabs(share - 0.5) > 0.5 - STRIPE_MARGIN ||
            vec3_distance(capsule->a, capsule->b) > (1 - STRIPE_MARGIN) * length ||
            capsule_distance(vec3_mix(from, to, share), capsule) > near)
            continue;
        int at = count++;
        for (; at > 0 && shares[at - 1] > share; at--)
            shares[at] = shares[at - 1];
        shares[at] = share;
    }
    return count;
}

// An edge along a straight chain may pass over whole segments, so that its colour changes and then changes back.
static double halve_over_stripes(const void *context, uint32_t a, uint32_t b)
{
    const Cutter *cutter = context;
    const MeshReport *report = &cutter->mesh->report;
    Vec3 from = mesh_position(cutter->mesh, a), to = mesh_position(cutter->mesh, b);
    if (vec3_distance(from, to) < LEAST_EDGE * cutter->diagonal)
        return 0;
    double shares[MOST_STRIPES + 1], travel = 0;
    int count = find_stripes(cutter, mesh_point_to_scene(report, from), mesh_point_to_scene(report, to), shares);
    if (count == 0 || count == MOST_STRIPES)
        return count ? 0.5 : 0;
    shares[count] = 1 - 0.5 * STRIPE_MARGIN;
    Look first = look_with_color(cutter->shape, report, vec3_mix(from, to, 0.5 * STRIPE_MARGIN)), last = first;
    for (int i = 0; i <= count; i++) {
        Look look = look_with_color(cutter->shape, report, vec3_mix(from, to, shares[i]));
        travel += look_color_change(last, look);
        last = look;
    }
    return travel > look_color_change(first, last) + 2 ? 0.5 : 0;
}

static double find_border(const void *context, uint32_t a, uint32_t b)
{
    const Cutter *cutter = context;
    Vec3 from = mesh_position(cutter->mesh, a), to = mesh_position(cutter->mesh, b);
    double length = vec3_distance(from, to), margin = max_of(ON_BORDER * cutter->diagonal / length, 0.01);
    if (a >= cutter->first_found || margin >= 0.5)
        return 0;
    double shares[2] = {margin, 1 - margin};
    Look looks[2];
    for (int end = 0; end < 2; end++)
        looks[end] = look_with_color(cutter->shape, &cutter->mesh->report, vec3_mix(from, to, shares[end]));
    for (int step = 0; step < BISECTIONS && (shares[1] - shares[0]) * length > 0.25 * ON_BORDER * cutter->diagonal;
         step++) {
        if (look_color_change(looks[0], looks[1]) < 1)
            return 0;
        double share = 0.5 * (shares[0] + shares[1]);
        Look look = look_with_color(cutter->shape, &cutter->mesh->report, vec3_mix(from, to, share));
        bool is_before = look_color_change(looks[0], look) > look_color_change(look, looks[1]);
        shares[is_before] = share;
        looks[is_before] = look;
    }
    return 0.5 * (shares[0] + shares[1]);
}

static bool has_border_along(const Cutter *cutter, Vec3 p, Vec3 aside)
{
    const MeshReport *report = &cutter->mesh->report;
    return look_color_change(look_with_color(cutter->shape, report, vec3_add(p, aside)),
                             look_with_color(cutter->shape, report, vec3_sub(p, aside))) > UNEVEN;
}

// An edge that joins two points of a border may cut across a bend in it, such as a corner on a wide flat.
static double halve_across_bend(const void *context, uint32_t a, uint32_t b)
{
    const Cutter *cutter = context;
    Vec3 from = mesh_position(cutter->mesh, a), to = mesh_position(cutter->mesh, b), middle = vec3_mix(from, to, 0.5);
    if (vec3_distance(from, to) < 2 * LEAST_EDGE * cutter->diagonal)
        return 0;
    Vec3 normal = look_without_color(cutter->shape, &cutter->mesh->report, middle).normal;
    Vec3 aside = vec3_scale(vec3_normalize(vec3_cross(normal, vec3_sub(to, from))), SHARP_WIDTH * cutter->diagonal);
    return has_border_along(cutter, from, aside) && has_border_along(cutter, to, aside) &&
                   !has_border_along(cutter, middle, aside)
               ? 0.5
               : 0;
}

// Splits near an end whose colour does not last, or else halves an edge that meets a border at a slant.
static double fence_off_border(const void *context, uint32_t a, uint32_t b)
{
    const Cutter *cutter = context;
    const MeshReport *report = &cutter->mesh->report;
    Vec3 ends[2] = {mesh_position(cutter->mesh, a), mesh_position(cutter->mesh, b)};
    double share = max_of(FENCE_WIDTH * cutter->diagonal / vec3_distance(ends[0], ends[1]), LEAST_FENCE_SHARE);
    if (share >= MOST_FENCE_SHARE)
        return 0;
    Look looks[3];
    for (int end = 0; end < 2; end++) {
        for (int i = 0; i < 3; i++)
            looks[i] = look_with_color(cutter->shape, report, vec3_mix(ends[end], ends[!end], i * share));
        if (look_color_change(looks[0], looks[1]) > 1 + UNEVEN * look_color_change(looks[1], looks[2]))
            return end ? 1 - share : share;
    }
    for (int i = 0; i < 3; i++)
        looks[i] = look_with_color(cutter->shape, report, vec3_mix(ends[0], ends[1], 0.5 * i));
    double first = look_color_change(looks[0], looks[1]), second = look_color_change(looks[1], looks[2]);
    return max_of(first, second) > 1 + UNEVEN * min_of(first, second) ? 0.5 : 0;
}

// Goes on with the new edges until there are none, or for as many passes as are given.
static bool split_repeatedly(Mesh *mesh, SplitRule rule, int passes, ProgressStage stage, Error *error)
{
    uint32_t known = 0;
    for (int pass = 0; pass < passes && known < mesh->report.vertices; pass++) {
        uint32_t first = known;
        known = mesh->report.vertices;
        if (!progress_check(progress_of_stage(&stage), (double)pass / passes, error) ||
            !(split_edges(mesh, rule, first) || error_out_of_memory(error)))
            return false;
    }
    return true;
}

static bool follow_borders(Mesh *mesh, Cutter *cutter, ProgressStage stage, Error *error)
{
    uint32_t known = 0;
    for (int round = 0; round <= BENDS && known < mesh->report.vertices; round++) {
        if (!progress_check(progress_of_stage(&stage), round / (round + 1.0), error))
            return false;
        cutter->first_found = mesh->report.vertices;
        for (int pass = 0; pass < CUTS; pass++) // An edge may cross two borders.
            if (!split_edges(mesh, (SplitRule){find_border, cutter}, pass ? cutter->first_found : known))
                return error_out_of_memory(error);
        uint32_t first = known;
        known = mesh->report.vertices;
        if (round < BENDS && !split_edges(mesh, (SplitRule){halve_across_bend, cutter}, first))
            return error_out_of_memory(error);
    }
    return true;
}

bool borders_cut(Mesh *mesh, const Shape *shape, MeshColors colors, Progress progress, Error *error)
{
    if (look_is_uniform(shape, &(Look){0}))
        return true;
    Cutter cutter = {mesh, shape, vec3_length(mesh->report.size), 0};
    if (!split_repeatedly(mesh, (SplitRule){halve_over_stripes, &cutter}, HALVINGS, (ProgressStage){progress, 0, 0.1},
                          error))
        return false;
    if (shape->has_paint && !split_repeatedly(mesh, (SplitRule){halve_near_paint, &cutter}, HALVINGS,
                                              (ProgressStage){progress, 0.1, 0.3}, error))
        return false;
    if (!follow_borders(mesh, &cutter, (ProgressStage){progress, 0.3, 0.7}, error))
        return false;
    return colors != MESH_COLORS_BY_VERTEX || split_repeatedly(mesh, (SplitRule){fence_off_border, &cutter}, FENCES,
                                                               (ProgressStage){progress, 0.7, 1}, error);
}
