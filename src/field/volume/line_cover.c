#include "field/volume/line_cover.h"

#include "base/allocate.h"
#include "base/containers/heap.h"
#include "field/field.h"
#include "field/local_field.h"
#include "field/shape/clipped_bounds.h"

static const double SKIN = 1e-6, INNER_MARGIN = 0.25; // of the radius; the former keeps the surface inside the body
static const double LEAST_NOVELTY = 0.01, CURVE_SKIN = 0.05;
enum { MOST_CELLS = 60000, MOST_PARTS_TRIED = 3000000 }; // in tightening

// Of a cap, the side and the other cap. `sine` is the share of the axis in the side's normal.
typedef struct {
    double areas[3], sine;
} CapsuleAreas;

static CapsuleAreas capsule_areas(const Capsule *capsule)
{
    double length = vec3_distance(capsule->a, capsule->b), ra = capsule->ra, rb = capsule->rb;
    double sine = length > fabs(ra - rb) ? (ra - rb) / length : ra > rb ? 1 : -1;
    return (CapsuleAreas){
        {2 * PI * ra * ra * (1 + sine), PI * (ra + rb) * length * (1 - sine * sine), 2 * PI * rb * rb * (1 - sine)},
        sine};
}

static double capsule_area(Capsule capsule)
{
    CapsuleAreas of = capsule_areas(&capsule);
    return of.areas[0] + of.areas[1] + of.areas[2];
}

static double box_area(Box box)
{
    Vec3 size = box_size(box);
    return 2 * (size.x * size.y + size.y * size.z + size.z * size.x);
}

// The short segments of a finely sampled curve are mostly the same ball, which needs its lines only once.
static double novelty_of(const Part *part)
{
    const Capsule *capsule = &part->capsule;
    if (part->kind != PART_SEGMENT || part->shares[0] != blend_share(2) || part->shares[1] != blend_share(2))
        return 1;
    double own = 2 * (vec3_distance(capsule->a, capsule->b) + fabs(capsule->ra - capsule->rb));
    double radius = max_of(capsule->ra, capsule->rb);
    return own < radius ? max_of(own / radius, LEAST_NOVELTY) : 1;
}

// Only one of those holds each point of the surface, unless they are grown a little.
Layers line_cover_margins(const LineCover *cover, uint32_t part)
{
    const Shape *shape = cover->shape;
    double radius = part_thickest(shape, &shape->parts[part]);
    double swell = cover->group == ALL_GROUPS && shape->has_soft ? shape->swell : shape_group_of(shape, part)->blend;
    double skin = novelty_of(&shape->parts[part]) < 0.5 ? CURVE_SKIN : SKIN;
    return (Layers){min_of(swell, INNER_MARGIN * radius), swell + skin * radius};
}

// A box in the frame of three axes at right angles, from an origin.
typedef struct {
    Vec3 origin, axes[3];
    Box box;
} OrientedBox;

static Vec3 perpendicular_to(Vec3 axis)
{
    return vec3_normalize(vec3_cross(axis, fabs(axis.x) < 0.7 ? (Vec3){1, 0, 0} : (Vec3){0, 1, 0}));
}

// Along the slab's longest side, as its part's capsule is, and its normal.
static OrientedBox box_along_slab(const Part *part, const Slab *slab, double margin)
{
    Vec3 along = vec3_normalize(vec3_sub(part->capsule.b, part->capsule.a));
    along = vec3_dot(along, along) > 0.5 ? along : (Vec3){0, 0, 1};
    Vec3 across = vec3_normalize(vec3_cross(slab->normal, along));
    across = vec3_dot(across, across) > 0.5 ? across : perpendicular_to(along);
    OrientedBox around = {.origin = slab->corners[0], .axes = {along, across, vec3_cross(along, across)}};
    double low[3], high[3];
    for (int i = 0; i < 3; i++) {
        low[i] = -slab_reach(slab, around.origin, vec3_scale(around.axes[i], -1));
        high[i] = slab_reach(slab, around.origin, around.axes[i]);
    }
    around.box = box_grow((Box){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}}, margin);
    return around;
}

static double margin_of(const LineCover *cover, uint32_t part, bool is_inner)
{
    Layers margins = line_cover_margins(cover, part);
    return is_inner ? margins.inner : margins.outer;
}

// Of the surface that a body's lines start from.
static double body_area(const LineCover *cover, uint32_t part, bool is_inner)
{
    const Part *held = &cover->shape->parts[part];
    const Slab *slab = shape_slab(cover->shape, held);
    double margin = margin_of(cover, part, is_inner);
    if (!slab)
        return capsule_area(capsule_grown(&held->capsule, margin));
    return slab_thickest(slab) + margin > 0 ? box_area(box_along_slab(held, slab, margin).box) : 0;
}

static bool add_body(LineCover *cover, uint32_t part, uint32_t box, double weight)
{
    if (!(weight > 0))
        return true;
    if (!ARRAY_RESERVE(cover->bodies, cover->body_capacity, cover->body_count + 1))
        return false;
    cover->bodies[cover->body_count++] = (CoverBody){cover->total += weight, part, box};
    return true;
}

// With `area` for its outer body, gives a part its densities and its inner body. The two layers get as many lines each.
static bool add_layers(LineCover *cover, uint32_t part, double area, double density)
{
    double inner_area = body_area(cover, part, true);
    bool has_inner = inner_area > 0 && inner_area < 0.5 * area;
    cover->densities[part] = has_inner ? (Layers){density, density * inner_area / area} : (Layers){0, density};
    return add_body(cover, part, BODY_INNER, cover->densities[part].inner * inner_area);
}

// The inner body's mean radius.
static double thickness_of(const LineCover *cover, uint32_t part)
{
    const Part *held = &cover->shape->parts[part];
    const Slab *slab = shape_slab(cover->shape, held);
    return margin_of(cover, part, true) + (slab ? (slab->radii[0] + slab->radii[1] + slab->radii[2]) / 3
                                                : 0.5 * (held->capsule.ra + held->capsule.rb));
}

// Lines in proportion to area would suit the area, and in proportion to volume the volume, so each gets half.
bool line_cover_build(LineCover *cover, uint32_t group, const uint32_t *parts, uint32_t count)
{
    const Shape *shape = cover->shape;
    cover->group = group;
    cover->parts = parts;
    cover->part_count = count;
    cover->total = cover->widest_margin = 0;
    cover->body_count = cover->box_count = 0;
    if (!cover->densities && !(cover->densities = allocate_zeroed(shape->part_slots, sizeof *cover->densities)))
        return false;
    double area = 0, volume = 0;
    for (const uint32_t *part = parts; part < parts + count; part++) {
        bool is_gone = shape_is_carved(shape) &&
                       field_part_carving(shape, &shape->parts[*part], margin_of(cover, *part, false)) == CARVING_ALL;
        double novelty = is_gone ? 0 : novelty_of(&shape->parts[*part]);
        double own_area = novelty * body_area(cover, *part, true);
        cover->densities[*part] = (Layers){0, novelty};
        cover->widest_margin = max_of(cover->widest_margin, margin_of(cover, *part, false));
        area += own_area;
        volume += own_area * thickness_of(cover, *part);
    }
    for (const uint32_t *part = parts; part < parts + count; part++) {
        double novelty = cover->densities[*part].outer;
        if (novelty == 0)
            continue;
        double outer_area = body_area(cover, *part, false);
        double density = novelty * (1 + (volume > 0 ? thickness_of(cover, *part) * area / volume : 0));
        if (!add_layers(cover, *part, outer_area, density) ||
            !add_body(cover, *part, BODY_OUTER, cover->densities[*part].outer * outer_area))
            return false;
    }
    return true;
}

// A node of a k-d tree over one outer body. The roots come first, one for each part.
typedef struct {
    Box box;        // in the end, around what may be solid in it
    double area;    // of the best boxes for that: its own, or its children's
    uint32_t child; // the first of two, or 0
    uint32_t part;
} Cell;

typedef struct {
    LineCover *cover;
    Cell *cells;
    LocalPart *parts;
    size_t count, capacity, part_capacity, parts_tried;
    Heap waiting; // the largest first
} Tightening;

static bool add_cell(Tightening *work, Box box, uint32_t part)
{
    if (!ARRAY_RESERVE(work->cells, work->capacity, work->count + 1))
        return false;
    work->cells[work->count++] = (Cell){.box = box, .part = part};
    return box_is_empty(box) || heap_push(&work->waiting, (HeapItem){-box_diagonal(box), (uint32_t)work->count - 1, 0});
}

// It is grown unevenly, so that no cell has a face in one of the scene's planes.
static Box root_box(const LineCover *cover, uint32_t part)
{
    Box box = cover->densities[part].outer > 0
                  ? box_grow(part_box(cover->shape, &cover->shape->parts[part]), margin_of(cover, part, false))
                  : box_empty();
    for (uint32_t i = 0; i < cover->shape->plane_count && !box_is_empty(box); i++)
        box = box_clipped(box, cover->shape->planes[i]);
    return (Box){vec3_step(box.low, box_size(box), -0.01 / PI), vec3_step(box.high, box_size(box), 0.01 / sqrt(2))};
}

static bool bound_field(Tightening *work, Box box, const Extent *extent, LinearBounds *bounds)
{
    const Shape *shape = work->cover->shape;
    uint32_t count = 0;
    TreeWalk walk;
    tree_walk_start(&walk, &shape->tree, box_grow(box, shape->reach));
    for (uint32_t part; tree_walk_next(&walk, &part); work->parts_tried++) {
        if (!ARRAY_RESERVE(work->parts, work->part_capacity, 2 * ((size_t)count + 1)))
            return false;
        if (shape->parts[part].alive && line_cover_counts(work->cover, part))
            work->parts[count++] = local_part_of(shape, part);
    }
    LocalField whole = local_field_of(shape, work->parts, count, true), narrowed = {.bounds.least = INFINITY};
    bool ok = count == 0 || local_field_narrow(&whole, extent, work->parts + count, &narrowed);
    *bounds = narrowed.bounds;
    return ok;
}

// Empties a cell that has no solid, and halves one that the surface may cross.
static bool refine_cell(Tightening *work, uint32_t index)
{
    Cell cell = work->cells[index];
    Vec3 size = box_size(cell.box);
    Extent extent = {box_center(cell.box), vec3_scale(size, 0.5), false};
    const Shape *shape = work->cover->shape;
    PartPoint sample = part_sample(shape, &shape->parts[cell.part], extent.center);
    LinearBounds bounds = {.least = INFINITY};
    if (sample.distance - margin_of(work->cover, cell.part, false) < extent_tilt(&extent, sample.normal) &&
        !bound_field(work, cell.box, &extent, &bounds))
        return false;
    if (bounds.least >= 0)
        work->cells[index].box = box_empty();
    if (bounds.least >= 0 || bounds.most < 0)
        return true;
    Box low = cell.box, high = cell.box;
    if (size.x == vec3_largest(size))
        low.high.x = high.low.x = extent.center.x;
    else if (size.y == vec3_largest(size))
        low.high.y = high.low.y = extent.center.y;
    else
        low.high.z = high.low.z = extent.center.z;
    work->cells[index].child = (uint32_t)work->count;
    return add_cell(work, low, cell.part) && add_cell(work, high, cell.part);
}

static void choose_boxes(Tightening *work)
{
    for (size_t index = work->count; index-- > 0;) {
        Cell *cell = &work->cells[index];
        const Cell *children = &work->cells[cell->child];
        cell->box = cell->child ? box_union(children[0].box, children[1].box) : cell->box;
        cell->area = box_area(cell->box);
        if (cell->child && children[0].area + children[1].area < cell->area)
            cell->area = children[0].area + children[1].area;
        else
            cell->child = 0;
    }
}

static bool add_boxes(LineCover *cover, const Cell *cells, const Cell *cell)
{
    if (cell->child)
        return add_boxes(cover, cells, &cells[cell->child]) && add_boxes(cover, cells, &cells[cell->child + 1]);
    if (!ARRAY_RESERVE(cover->boxes, cover->box_capacity, cover->box_count + 1))
        return false;
    cover->boxes[cover->box_count++] = cell->box;
    return add_body(cover, cell->part, (uint32_t)cover->box_count - 1, cover->densities[cell->part].outer * cell->area);
}

bool line_cover_tighten(LineCover *cover)
{
    Tightening work = {.cover = cover};
    bool ok = true;
    for (uint32_t i = 0; ok && i < cover->part_count; i++)
        ok = add_cell(&work, root_box(cover, cover->parts[i]), cover->parts[i]);
    for (int cells = 0; ok && work.waiting.count > 0 && cells < MOST_CELLS && work.parts_tried < MOST_PARTS_TRIED;
         cells++)
        ok = refine_cell(&work, heap_pop(&work.waiting).node);
    if (ok)
        choose_boxes(&work);
    cover->total = 0;
    cover->body_count = cover->box_count = 0;
    for (uint32_t i = 0; ok && i < cover->part_count; i++) {
        const Cell *root = &work.cells[i];
        Layers *densities = &cover->densities[root->part];
        double area = body_area(cover, root->part, false);
        ok = add_layers(cover, root->part, min_of(area, root->area), max_of(densities->inner, densities->outer)) &&
             (root->area < area ? add_boxes(cover, work.cells, root)
                                : add_body(cover, root->part, BODY_OUTER, densities->outer * area));
    }
    free(work.cells);
    free(work.parts);
    free(work.waiting.items);
    return ok;
}

void line_cover_release(LineCover *cover)
{
    free(cover->densities);
    free(cover->bodies);
    free(cover->boxes);
}

// The unit vector at a cosine from an axis, and a share of a turn about it.
static Vec3 direction_about(Vec3 axis, double cosine, double turn)
{
    Vec3 first = perpendicular_to(axis);
    double sine = sqrt(max_of(1 - cosine * cosine, 0));
    Vec3 across = vec3_step(vec3_scale(first, cos(2 * PI * turn)), vec3_cross(axis, first), sin(2 * PI * turn));
    return vec3_step(vec3_scale(axis, cosine), across, sine);
}

// Picks one of three by their sizes, and leaves `u` uniform again.
static int pick(const double sizes[3], double *u)
{
    double at = *u * (sizes[0] + sizes[1] + sizes[2]);
    int which = 0;
    while (which < 2 && at >= sizes[which])
        at -= sizes[which++];
    *u = sizes[which] > 0 ? clamp(at / sizes[which], 0, 1) : 0;
    return which;
}

// All three give a uniform point on the surface, as a ray along the inward normal.
static Ray point_on_capsule(const Capsule *capsule, double u, double v)
{
    CapsuleAreas of = capsule_areas(capsule);
    int which = pick(of.areas, &u);
    double ra = capsule->ra, rb = capsule->rb, h = which == 2;
    if (which == 1 && u > 0) // The side's area grows with the square of its radius.
        h = u * (ra + rb) / (ra + sqrt(mix(ra * ra, rb * rb, u)));
    Vec3 axis = vec3_normalize(vec3_sub(capsule->b, capsule->a));
    double cosine = which == 0 ? mix(-1, of.sine, u) : which == 1 ? of.sine : mix(of.sine, 1, u);
    Vec3 normal = direction_about(vec3_dot(axis, axis) > 0.5 ? axis : (Vec3){0, 0, 1}, cosine, v);
    return (Ray){vec3_step(vec3_mix(capsule->a, capsule->b, h), normal, mix(ra, rb, h)), vec3_scale(normal, -1)};
}

static Ray point_on_box(Box box, double u, double v)
{
    Vec3 size = box_size(box);
    int axis = pick((double[]){size.y * size.z, size.z * size.x, size.x * size.y}, &u);
    double shares[3], inward[3] = {0};
    shares[axis] = u >= 0.5;
    shares[(axis + 1) % 3] = 2 * u - shares[axis];
    shares[(axis + 2) % 3] = v;
    inward[axis] = u >= 0.5 ? -1 : 1;
    return (Ray){vec3_add(box.low, vec3_times(size, (Vec3){shares[0], shares[1], shares[2]})),
                 {inward[0], inward[1], inward[2]}};
}

static Ray point_on_oriented_box(OrientedBox around, double u, double v)
{
    Ray local = point_on_box(around.box, u, v), ray = {around.origin, {0, 0, 0}};
    for (int i = 0; i < 3; i++)
        ray = (Ray){vec3_step(ray.origin, around.axes[i], vec3_component(local.origin, i)),
                    vec3_step(ray.direction, around.axes[i], vec3_component(local.direction, i))};
    return ray;
}

// Narrows a stretch of the ray to what a plane leaves.
static void clip(Ray ray, ScenePlane plane, double *from, double *to)
{
    double slope = vec3_dot(plane.normal, ray.direction), distance = plane_distance(plane, ray.origin);
    if (slope < 0)
        *from = max_of(*from, -distance / slope);
    else
        *to = slope > 0 ? min_of(*to, -distance / slope) : distance > 0 ? -INFINITY : *to;
}

// A line from a uniform point, weighted by the cosine to the normal, is isotropic and uniform.
Chord line_cover_chord(const LineCover *cover, const double u[4])
{
    double at = u[0] * cover->total;
    size_t low = 0;
    for (size_t high = cover->body_count - 1; low < high;) {
        size_t middle = (low + high) / 2;
        if (cover->bodies[middle].end > at)
            high = middle;
        else
            low = middle + 1;
    }
    const CoverBody *body = &cover->bodies[low];
    double start = low > 0 ? body[-1].end : 0, rest = body->end > start ? (at - start) / (body->end - start) : 0;
    const Box *box = body->box < BODY_OUTER ? &cover->boxes[body->box] : NULL;
    const Part *part = &cover->shape->parts[body->part];
    const Slab *slab = shape_slab(cover->shape, part);
    double margin = margin_of(cover, body->part, body->box == BODY_INNER);
    Capsule capsule = capsule_grown(&part->capsule, margin);
    Ray ray = box    ? point_on_box(*box, rest, u[1])
              : slab ? point_on_oriented_box(box_along_slab(part, slab, margin), rest, u[1])
                     : point_on_capsule(&capsule, rest, u[1]);
    ray.direction = direction_about(ray.direction, sqrt(u[2]), u[3]);
    Interval span = part_span(cover->shape, part, ray, margin);
    Layers densities = cover->densities[body->part];
    Chord chord = {.ray = ray,
                   .from = box || slab ? max_of(span.from, 0) : 0,
                   .to = span.to,
                   .density = body->box == BODY_INNER ? densities.inner : densities.outer,
                   .scale = min_of(part_thickest(cover->shape, part) + margin, box ? box_diagonal(*box) : INFINITY)};
    for (int axis = 0; box && axis < 3; axis++) {
        double slope = vec3_component(ray.direction, axis);
        double wall = vec3_component(vec3_sub(slope > 0 ? box->high : box->low, ray.origin), axis);
        chord.to = slope != 0 ? min_of(chord.to, wall / slope) : chord.to;
    }
    chord.kept = (Interval){chord.from, chord.to};
    for (uint32_t i = 0; i < cover->shape->plane_count; i++)
        clip(ray, cover->shape->planes[i], &chord.kept.from, &chord.kept.to);
    return chord;
}
