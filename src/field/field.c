#include "field/field.h"

#include "field/shape/neighbours.h"
#include "field/shape/part.h"
#include "scene/color.h"

static const double SLACK = 1.000001;     // so that rounding loses no part at the edge of a search
static const double PAINT_SKIN = 1e-6;    // of a radius: paint that lies on the surface itself must not speckle
static const double FINISH_SHARE = 0.501; // at a half, two surfaces are one, and rounding would pick either finish

// One group's least distance and blend sum at a point.
typedef struct {
    double hard, sum;
    uint32_t nearest;
} GroupSum;

typedef struct {
    const Shape *shape;
    uint32_t group_count; // of the sums that are filled in
    Vec3 p;
    double radius; // no part further than this is looked at
    bool paints;   // it looks at the groups that paint, or else at the others
    GroupSum groups[SCENE_MAX_GROUPS];
} Probe;

// Shrinks the radius to the nearest part that adds. A part is no nearer than its box, except from inside.
static void find_nearest(Probe *probe, const TreeNode *node)
{
    const Shape *shape = probe->shape;
    if (box_is_empty(node->box) || box_distance(node->box, probe->p) >= probe->radius)
        return;
    if (node->left) {
        const TreeNode *children = &shape->tree.nodes[node->left];
        int first = box_distance(children[1].box, probe->p) < box_distance(children[0].box, probe->p);
        find_nearest(probe, &children[first]);
        find_nearest(probe, &children[!first]);
        return;
    }
    for (uint32_t i = node->first; i < node->first + node->count; i++) {
        const Part *part = &shape->parts[shape->tree.items[i]];
        if (part_is_solid(shape, part))
            probe->radius = min_of(probe->radius, part_distance(shape, part, probe->p));
    }
}

// Paint does not shrink a search, so one with no limit could go through all of it before it met a solid.
static void find_nearest_solid(Probe *probe)
{
    const TreeNode *root = probe->shape->tree.nodes;
    double limit = 1e-4 * box_diagonal(shape_bounds(probe->shape));
    for (int tries = 0; probe->shape->has_paint && limit > 0 && tries < 7; tries++) {
        probe->radius = limit;
        find_nearest(probe, root);
        if (probe->radius < limit)
            return;
        limit *= 4;
    }
    probe->radius = INFINITY;
    find_nearest(probe, root);
}

static void add_parts(Probe *probe, const TreeNode *node)
{
    const Shape *shape = probe->shape;
    if (box_is_empty(node->box) || box_distance(node->box, probe->p) > probe->radius)
        return;
    if (node->left) {
        add_parts(probe, &shape->tree.nodes[node->left]);
        add_parts(probe, &shape->tree.nodes[node->left + 1]);
        return;
    }
    for (uint32_t i = node->first; i < node->first + node->count; i++) {
        const Part *part = &shape->parts[shape->tree.items[i]];
        if (!part->alive || shape->groups[part->group].paint != probe->paints)
            continue;
        GroupSum *group = &probe->groups[part->group];
        double distance = part_distance(shape, part, probe->p), k = shape->groups[part->group].blend;
        if (distance < group->hard) {
            group->hard = distance;
            group->nearest = shape->tree.items[i];
        }
        if (k > 0 && distance < k)
            group->sum += part_term(shape, part, part->shares, probe->p, distance, k);
    }
}

static double group_field(const Probe *probe, uint32_t group)
{
    return blend_field(probe->groups[group].hard, probe->groups[group].sum, probe->shape->groups[group].blend);
}

static double radius_needed(const Shape *shape, double field)
{
    return max_of(shape->has_cuts ? fabs(field) : field, 0) + shape->band;
}

static void clear_sums(Probe *probe)
{
    probe->group_count = probe->shape->group_count;
    for (uint32_t group = 0; group < probe->group_count; group++)
        probe->groups[group] = (GroupSum){INFINITY, 0, NO_INDEX};
}

// Fills in the groups' sums, and returns the field before the planes. A part matters only if it is about as near as
// the surface, but cuts move the surface, so the search widens until it covers its own answer.
static double probe_at(Probe *probe, const Shape *shape, Vec3 p)
{
    probe->shape = shape;
    probe->p = p;
    probe->paints = false;
    find_nearest_solid(probe);
    double field = probe->radius;
    do {
        probe->radius = SLACK * max_of(radius_needed(shape, field), shape->reach);
        clear_sums(probe);
        add_parts(probe, shape->tree.nodes);
        field = INFINITY;
        for (uint32_t group = 0; group < shape->group_count; group++)
            field = field_combine(field, group_field(probe, group), &shape->groups[group]);
    } while (radius_needed(shape, field) > probe->radius);
    return field;
}

double field_at(const Shape *shape, Vec3 p)
{
    Probe probe;
    double field = probe_at(&probe, shape, p);
    for (uint32_t i = 0; i < shape->plane_count; i++)
        field = max_of(field, plane_distance(shape->planes[i], p));
    return field;
}

// A gradient and a colour with premultiplied alpha. A cut with no colour has an alpha of 0.
typedef struct {
    Vec3 gradient, color;
    double alpha;
} Shade;

static Shade shade_of(Vec3 gradient, uint32_t color)
{
    return color == NO_COLOR ? (Shade){.gradient = gradient} : (Shade){gradient, color_to_linear(color), 1};
}

static Shade shade_mix(Shade a, Shade b, double h)
{
    return (Shade){vec3_mix(a.gradient, b.gradient, h), vec3_mix(a.color, b.color, h), mix(a.alpha, b.alpha, h)};
}

// Colours are weighted as the blend weights the distances.
static void add_shade(Shade *sum, double factor, double distance, Shade shade, double k)
{
    double closeness = blend_closeness(distance, k), weight = factor * blend_cubic(closeness);
    sum->gradient = vec3_step(sum->gradient, shade.gradient, factor * blend_slope(closeness));
    sum->color = vec3_step(sum->color, shade.color, weight);
    sum->alpha += shade.alpha * weight;
}

static Shade capsule_shade(const uint32_t colors[2], CapsuleSample sample)
{
    return shade_mix(shade_of(sample.normal, colors[0]), shade_of(sample.normal, colors[1]), sample.h);
}

static Shade slab_shade(const uint32_t colors[3], SlabSample sample)
{
    Shade shade = {.gradient = sample.normal};
    for (int i = 0; i < 3; i++) {
        Shade corner = shade_of(sample.normal, colors[i]);
        shade.color = vec3_step(shade.color, corner.color, sample.weights[i]);
        shade.alpha += corner.alpha * sample.weights[i];
    }
    return shade;
}

static void add_capsule_shade(Shade *sum, const Part *part, Vec3 p, double k)
{
    CapsuleSample sample = capsule_sample(p, &part->capsule);
    if (sample.distance >= k)
        return;
    add_shade(sum, 1, sample.distance, capsule_shade(part->colors, sample), k);
    for (int end = 0; end < 2; end++) {
        CapsuleSample node = capsule_end_sample(p, &part->capsule, end);
        add_shade(sum, -part->shares[end], node.distance, shade_of(node.normal, part->colors[end]), k);
    }
}

static void add_slab_shade(Shade *sum, const ShapeFace *face, Vec3 p, double k)
{
    SlabSample sample = slab_sample(p, &face->slab);
    if (sample.distance >= k)
        return;
    add_shade(sum, 1, sample.distance, slab_shade(face->colors, sample), k);
    for (int i = 0; i < 3; i++) {
        Capsule side = slab_side(&face->slab, i);
        CapsuleSample along = capsule_sample(p, &side), corner = capsule_end_sample(p, &side, 0);
        uint32_t colors[2] = {face->colors[i], face->colors[(i + 1) % 3]};
        add_shade(sum, -1, along.distance, capsule_shade(colors, along), k);
        add_shade(sum, 1, corner.distance, shade_of(corner.normal, colors[0]), k);
    }
}

static Shade blended_shade(const Probe *probe, uint32_t group)
{
    const Shape *shape = probe->shape;
    double k = shape->groups[group].blend, weight = probe->groups[group].sum;
    Shade sum = {0};
    TreeWalk walk;
    tree_walk_start(&walk, &shape->tree, box_of_sphere(probe->p, k));
    for (uint32_t index; tree_walk_next(&walk, &index);) {
        const Part *part = &shape->parts[index];
        if (!part->alive || part->group != group)
            continue;
        if (part->kind == PART_SLAB)
            add_slab_shade(&sum, &shape->faces[part->face], probe->p, k);
        else
            add_capsule_shade(&sum, part, probe->p, k);
    }
    return (Shade){vec3_scale(sum.gradient, 1 / blend_slope(cbrt(weight))),
                   vec3_max(vec3_scale(sum.color, 1 / weight), (Vec3){0, 0, 0}), clamp(sum.alpha / weight, 0, 1)};
}

// The nearest part's shade, unless the point is in a fillet.
static Shade group_shade(const Probe *probe, uint32_t group)
{
    if (group_field(probe, group) < probe->groups[group].hard)
        return blended_shade(probe, group);
    const Part *part = &probe->shape->parts[probe->groups[group].nearest];
    const Slab *slab = shape_slab(probe->shape, part);
    return slab ? slab_shade(probe->shape->faces[part->face].colors, slab_sample(probe->p, slab))
                : capsule_shade(part->colors, capsule_sample(probe->p, &part->capsule));
}

// Sums the groups that paint, at a point of the surface that may be misplaced by `doubt`.
static void probe_paint(Probe *probe, const Shape *shape, Vec3 p, double doubt)
{
    probe->shape = shape;
    probe->p = p;
    probe->paints = true;
    probe->radius = SLACK * (shape->paint_reach + doubt) + PAINT_SKIN * box_diagonal(shape->paint_bounds);
    clear_sums(probe);
    add_parts(probe, shape->tree.nodes);
}

// The groups so far. Its alpha is unused.
typedef struct {
    double field;
    Shade shade;
    Finish finish;
} Layer;

// Colours both layers, as paint goes all the way through.
static void apply_paint(const Probe *probe, uint32_t place, double doubt, Layer *surface, Layer *under)
{
    const Shape *shape = probe->shape;
    if (probe->groups[place].nearest == NO_INDEX)
        return;
    double skin = doubt + PAINT_SKIN * part_thickest(shape, &shape->parts[probe->groups[place].nearest]);
    double soft = shape->groups[place].soft,
           share = paint_share(group_field(probe, place) - (soft > 0 ? 0 : skin), soft);
    if (share == 0)
        return;
    Shade paint = group_shade(probe, place);
    for (int i = 0; i < 2; i++) {
        Layer *layer = i ? under : surface;
        layer->shade.color = vec3_step(vec3_scale(layer->shade.color, 1 - share * paint.alpha), paint.color, share);
        layer->finish = share * paint.alpha > FINISH_SHARE ? shape->groups[place].finish : layer->finish;
    }
}

// Where two groups share a surface, as a web's side does with a bone, the earlier one gives the colour.
static double tie_margin(const Probe *probe, uint32_t place)
{
    const Shape *shape = probe->shape;
    uint32_t nearest = probe->groups[place].nearest;
    bool can_tie = nearest != NO_INDEX && !shape->groups[place].cut && shape->groups[place].soft == 0;
    return can_tie ? 1e-7 * part_thickest(shape, &shape->parts[nearest]) : 0;
}

// Adds or cuts a group. `under` shows through a cut that has no colour or finish.
static void add_layer(const Probe *probe, uint32_t place, Layer *surface, Layer *under)
{
    const ShapeGroup *group = &probe->shape->groups[place];
    double own = group_field(probe, place), tied = own + tie_margin(probe, place);
    double shares[2] = {smooth_share(group->cut ? -surface->field : surface->field, tied, group->soft),
                        group->cut ? 0 : smooth_share(under->field, tied, group->soft)};
    surface->field = field_combine(surface->field, own, group);
    under->field = !group->cut          ? field_combine(under->field, own, group)
                   : surface->field > 0 ? surface->field
                                        : under->field;
    if (shares[0] == 0 && shares[1] == 0)
        return;
    Shade added = group_shade(probe, place);
    added.gradient = vec3_scale(added.gradient, group->cut ? -1 : 1);
    added.color = vec3_step(added.color, under->shade.color, 1 - added.alpha);
    Finish finish = group->cut && group->finish == FINISH_SATIN ? under->finish : group->finish;
    for (int i = 0; i < 2; i++) {
        Layer *layer = i ? under : surface;
        layer->shade = shade_mix(layer->shade, added, shares[i]);
        layer->finish = shares[i] > FINISH_SHARE ? finish : layer->finish;
    }
}

// `paint` is NULL to leave that out. A cut's colour lines its own surface only, so a later cut or a plane lays bare
// what is under it: the groups as if the cuts had no colours, and within the solid as if there were no cuts.
static Surface surface_of(const Probe *probe, const Probe *paint, double doubt)
{
    const Shape *shape = probe->shape;
    Layer surface = {.field = INFINITY, .finish = FINISH_SATIN}, under = surface;
    for (uint32_t place = 0; place < probe->group_count; place++) {
        if (!shape->groups[place].paint)
            add_layer(probe, place, &surface, &under);
        else if (paint)
            apply_paint(paint, place, doubt, &surface, &under);
    }
    for (const ScenePlane *plane = shape->planes; plane < shape->planes + shape->plane_count; plane++) {
        double beyond = plane_distance(*plane, probe->p);
        if (beyond > surface.field)
            surface = (Layer){beyond, {plane->normal, under.shade.color, 1}, under.finish};
    }
    return (Surface){vec3_normalize(surface.shade.gradient), surface.shade.color, surface.finish};
}

// A hit on a hairline lies outside the solid, so the paint is looked up at the surface below it.
Surface field_surface(const Shape *shape, Vec3 p)
{
    Probe probe, paint;
    double outside = max_of(probe_at(&probe, shape, p), 0);
    Surface bare = surface_of(&probe, NULL, 0);
    if (!shape->has_paint || outside == INFINITY)
        return bare;
    double doubt = 0.25 * outside; // A blend's slope is not 1.
    probe_paint(&paint, shape, vec3_step(p, bare.normal, -outside), doubt);
    return surface_of(&probe, &paint, doubt);
}

// The convex hull of some spheres.
typedef struct {
    const Vec3 *centers;
    const double *radii;
    int count;
} Hull;

// A cut removes nothing where its own field is at least its softness. The walk starts from the hull.
static Carving carving_of(const Shape *shape, Hull hull, NeighbourWalk *walk, uint32_t group)
{
    Carving carving = CARVING_NONE;
    for (const ScenePlane *plane = shape->planes; plane < shape->planes + shape->plane_count; plane++) {
        double least = INFINITY, most = -INFINITY;
        for (int i = 0; i < hull.count; i++) {
            least = min_of(least, plane_distance(*plane, hull.centers[i]) - hull.radii[i]);
            most = max_of(most, plane_distance(*plane, hull.centers[i]) + hull.radii[i]);
        }
        if (least > 0)
            return CARVING_ALL;
        carving = most > 0 ? CARVING_SOME : carving;
    }
    if (!box_overlaps(shape->cut_bounds, walk->tree_walk.box))
        return carving;
    walk->cuts_only = true;
    for (Neighbour found; neighbour_walk_next(walk, &found);) {
        const Part *part = &shape->parts[found.part];
        const ShapeGroup *cut = &shape->groups[part->group];
        if (part->group <= group || found.gap >= max_of(cut->blend, cut->soft))
            continue;
        bool holds_it = true;
        for (int i = 0; i < hull.count; i++)
            holds_it = holds_it && part_distance(shape, part, hull.centers[i]) < -hull.radii[i] - cut->band;
        return holds_it ? CARVING_ALL : CARVING_SOME;
    }
    return carving;
}

Carving field_carving(const Shape *shape, const Capsule *capsule, uint32_t group)
{
    NeighbourWalk walk;
    neighbour_walk_start(&walk, shape, capsule, shape->reach);
    return carving_of(shape, (Hull){(Vec3[]){capsule->a, capsule->b}, (double[]){capsule->ra, capsule->rb}, 2}, &walk,
                      group);
}

Carving field_part_carving(const Shape *shape, const Part *part, double margin)
{
    if (part->kind != PART_SLAB) {
        Capsule grown = capsule_grown(&part->capsule, margin);
        return field_carving(shape, &grown, part->group);
    }
    Slab grown = slab_grown(shape_slab(shape, part), margin);
    NeighbourWalk walk;
    neighbour_walk_start_part(&walk, shape, part, margin, shape->reach);
    return carving_of(shape, (Hull){grown.corners, grown.radii, 3}, &walk, part->group);
}

double field_clearance(const Shape *shape, Vec3 p, uint32_t group, double most)
{
    double clearance = most;
    for (uint32_t i = 0; i < shape->plane_count; i++)
        clearance = min_of(clearance, -plane_distance(shape->planes[i], p));
    if (!shape->has_cuts)
        return clearance;
    Probe probe;
    probe.shape = shape;
    probe.p = p;
    probe.paints = false;
    probe.radius = SLACK * (most + shape->reach);
    clear_sums(&probe);
    add_parts(&probe, shape->tree.nodes);
    for (uint32_t place = group + 1; place < shape->group_count; place++)
        if (shape->groups[place].cut)
            clearance = min_of(clearance, group_field(&probe, place) - shape->groups[place].soft);
    return clearance;
}
