// A cell must be small against the curvature of each surface in it, and must hide no change of topology.
//
// Topology changes only where the field has no direction of ascent, which is where the normals of two or three
// surfaces add up to nothing (compare Plantinga and Vegter, "Isotopic approximation of implicit curves and surfaces",
// 2004). Two opposed surfaces make a wall or a gap. The contour finds one of those however thin it is, since it must
// cross the cell's edges, so the cell is divided only if it may pinch out there. Three make a rod or a tunnel, which
// can slip between the edges, so the cell is divided until it is not much wider than that.
//
// Tangent planes say little in a crowd of parts, where most of what they suspect is buried or closed. So among
// unblended capsules, each suspicion is checked (saddles.c).
#include "mesh/octree/cell_rule.h"

#include "field/shape/part.h"
#include "mesh/octree/saddles.h"

#define SMALLEST_CELL 0.7 // of the least radius: where the search for topology stops, if that is finer than promised
#define NO_ASCENT 0.36    // the length of a mean of three normals, below which they may enclose a rod or a tunnel
#define WALL_SAG 3.0      // the most that the cell's reach, squared and over the radius, may be of a wall's thickness
#define RIM_REACH 8.0     // the most that it may be itself, at the wall's rim
#define NARROW 0.35     // of the cell's reach: the radius of a neck, a rod or a tunnel that can slip between its edges
#define BURIED_GAP 0.08 // of the same: how deep in the solid the middle of a gap must be, to show that there is none
enum { MOST_SHEETS = 24 };

// A surface's tangent plane, as seen from the cell's centre.
typedef struct {
    Vec3 normal;   // out of the solid
    double value;  // positive outside
    double bend;   // its curvature
    double slack;  // how far a blend may move it
    double sign;   // 1 on a solid part, -1 on a cut, and otherwise 0
    uint32_t part; // where there is a sign
} Sheet;

typedef struct {
    Sheet sheets[MOST_SHEETS];
    int count;
    bool is_full, blends, has_slab;
    SaddleSearch saddles; // its field is NULL unless there are only unblended capsules
    double reach;         // from the centre to a corner
    double cell, least_radius, tolerance, thinnest;
} Survey;

static void add_sheet(Survey *survey, Sheet sheet)
{
    if (fabs(sheet.value) > survey->reach + sheet.slack)
        return;
    for (const Sheet *other = survey->sheets; other < survey->sheets + survey->count; other++)
        if (vec3_dot(other->normal, sheet.normal) > 0.995 && fabs(other->value - sheet.value) < 1e-3 * survey->reach)
            return;
    survey->is_full = survey->is_full || survey->count == MOST_SHEETS;
    if (!survey->is_full)
        survey->sheets[survey->count++] = sheet;
}

// The least radius of curvature that a part's level sets have in the cell. That is infinite over a slab's flats.
static double curvature_radius(const Shape *shape, const Part *part, PartPoint at, Vec3 center, double reach)
{
    const Slab *slab = shape_slab(shape, part);
    double least = INFINITY;
    for (int i = 0; i < (slab ? 3 : 1); i++) {
        Capsule capsule = slab ? slab_side(slab, i) : part->capsule;
        if (slab) {
            CapsuleSample sample = capsule_sample(center, &capsule);
            at = (PartPoint){sample.distance, sample.normal, mix(capsule.ra, capsule.rb, sample.h)};
        }
        double taper = fabs(capsule.ra - capsule.rb), length = taper > 0 ? vec3_distance(capsule.a, capsule.b) : 0;
        double radius = length > taper ? at.radius - 0.5 * reach * taper / length : at.radius;
        if (!slab || at.distance < reach + shape->groups[part->group].reach)
            least = min_of(least, max_of(radius, min_of(capsule.ra, capsule.rb)) + max_of(at.distance - reach, 0));
    }
    return least;
}

static void survey_part(Survey *survey, const Octree *octree, const LocalField *field, uint32_t index, Cube cube)
{
    const Part *part = &field->shape->parts[index];
    const ShapeGroup *group = &field->shape->groups[part->group];
    PartPoint at = part_sample(field->shape, part, cube.center);
    double rounding = field->count > 1 ? group->blend + group->soft : 0, sign = group->cut ? -1 : 1;
    survey->has_slab = survey->has_slab || part->kind == PART_SLAB;
    survey->blends = survey->blends || rounding > 0;
    survey->tolerance =
        max_of(survey->tolerance, accuracy_tolerance(&octree->accuracy, part_thickest(field->shape, part), false));
    if (at.distance < -survey->reach - group->band)
        return;
    double radius = max_of(curvature_radius(field->shape, part, at, cube.center, survey->reach),
                           group->cut ? 0.05 * octree->accuracy.thinnest : 0);
    survey->cell = min_of(survey->cell, accuracy_cell(&octree->accuracy, radius, group->cut));
    survey->least_radius = min_of(survey->least_radius, radius);
    if (rounding >= 2 * cube.half || survey->cell < 2 * cube.half)
        return;
    add_sheet(survey,
              (Sheet){vec3_scale(at.normal, sign), sign * at.distance, 1 / radius, 0.25 * rounding, sign, index});
    if (part->kind == PART_SLAB) // its far side
        add_sheet(survey,
                  (Sheet){vec3_scale(at.normal, -sign), -sign * (at.distance + 2 * at.radius), 1 / radius, 0, 0, 0});
}

// A blend is no part's surface, so take its tangent planes at the corners that are near it, and at the centre.
static void survey_blend(Survey *survey, const Octree *octree, const LocalField *field, Cube cube)
{
    for (int corner = 0; corner < 9; corner++) {
        Vec3 p = corner < 8 ? box_corner(box_of_sphere(cube.center, cube.half), corner) : cube.center;
        SmoothSurface surface = smooth_surface_at(field, octree->cones, p);
        double slope = vec3_length(surface.gradient);
        if (slope == 0 || !(fabs(surface.value) < (corner < 8 ? 1 : 2) * cube.half))
            continue;
        double value = surface.value + vec3_dot(surface.gradient, vec3_sub(cube.center, p));
        add_sheet(survey,
                  (Sheet){vec3_scale(surface.gradient, 1 / slope), clamp(value / slope, -survey->reach, survey->reach),
                          0.2 / survey->reach * (slope < 0.9), 0, 0, 0});
    }
}

// Half the thickness of the wall or gap between two opposed sheets.
static double half_thickness(const Sheet *a, const Sheet *b)
{
    return 0.5 * fabs(a->value + b->value);
}

static bool may_pinch_out(const Survey *survey, const Sheet *a, const Sheet *b)
{
    double tilt = vec3_length(vec3_add(a->normal, b->normal)), turn = survey->reach * (a->bend + b->bend);
    double thickness = half_thickness(a, b), slack = max_of(a->slack, b->slack);
    if (tilt > max_of(0.5 * turn, 0.02)) // They meet in a plain crease.
        return false;
    if (tilt < 1e-6 && thickness + slack < 1e-6 * survey->reach) // They are one surface, added and cut.
        return false;
    return thickness < survey->reach * (0.5 * tilt + 0.25 * turn) + slack;
}

// A tunnel between three round solids flares, as does a rod between three cuts. So their normals can show an ascent at
// the cell's centre, although its waist is in the cell.
static bool has_waist_near(const Survey *survey, const Sheet *const sheets[3], const double weights[3], double ascent)
{
    double radius = 0, distance = 0; // of the waist
    for (int i = 0; i < 3; i++) {
        const Sheet *sheet = sheets[i];
        if (sheet->sign == 0 || sheet->sign != sheets[0]->sign || sheet->bend == 0)
            return false;
        double from_axis = 1 / sheet->bend + sheet->sign * sheet->value;
        radius += weights[i] * (from_axis * sqrt(max_of(1 - ascent * ascent, 0)) - 1 / sheet->bend);
        distance += weights[i] * from_axis * ascent;
    }
    return distance < survey->reach && radius > -0.05 * survey->reach && radius < NARROW * survey->reach;
}

static bool may_hide_a_rod(const Survey *survey, const Sheet *a, const Sheet *b, const Sheet *c)
{
    Vec3 crosses[3] = {vec3_cross(b->normal, c->normal), vec3_cross(c->normal, a->normal),
                       vec3_cross(a->normal, b->normal)};
    Vec3 axis = vec3_add(crosses[0], vec3_add(crosses[1], crosses[2]));
    double size_sq = vec3_dot(axis, axis), weights[3];
    // In a slit, two of the normals are all but opposed, and from the cell's centre they may seem to enclose nothing.
    double least_weight = survey->saddles.field ? -0.05 : 0.03;
    for (int i = 0; i < 3; i++) // of the shortest mean of the normals
        if (!((weights[i] = vec3_dot(crosses[i], axis) / size_sq) > least_weight))
            return false;
    double ascent = fabs(vec3_dot(axis, a->normal)) / sqrt(size_sq);
    double radius = fabs(weights[0] * a->value + weights[1] * b->value + weights[2] * c->value);
    return (ascent < NO_ASCENT && radius < survey->reach * (NARROW + ascent)) ||
           has_waist_near(survey, (const Sheet *[]){a, b, c}, weights, ascent);
}

// Edges that run along a curved wall must not sag right through it. And where a third surface ends the wall, its rim
// must not be much narrower than the cell.
static bool is_too_thin(const Survey *survey, const Sheet *a, const Sheet *b)
{
    double thickness = max_of(2 * half_thickness(a, b), survey->thinnest), reach = survey->reach;
    if (vec3_length(vec3_add(a->normal, b->normal)) * reach > thickness) // It is a wedge.
        return false;
    if (reach * reach * max_of(a->bend, b->bend) > WALL_SAG * thickness)
        return true;
    for (const Sheet *c = survey->sheets; c < survey->sheets + survey->count && reach > RIM_REACH * thickness; c++)
        if (fabs(vec3_dot(c->normal, a->normal)) < 0.97 && fabs(c->value) < 0.8 * reach)
            return true;
    return false;
}

static bool is_tight(const Survey *survey, const Sheet *a, const Sheet *b)
{
    double tilt = vec3_length(vec3_add(a->normal, b->normal));
    if (tilt >= 0.5 || 2 * half_thickness(a, b) - tilt * survey->reach >= 2.5 * survey->tolerance)
        return false;
    Vec3 between = vec3_step(survey->saddles.center, a->normal, 0.5 * (b->value - a->value));
    return !survey->saddles.field || local_field_at(survey->saddles.field, between) > -BURIED_GAP * survey->reach;
}

// So that each triple is tried once: whether no other pair of it is further apart than a and b.
static bool is_widest(const Sheet *a, const Sheet *b, const Sheet *c)
{
    return vec3_dot(a->normal, b->normal) <= min_of(vec3_dot(a->normal, c->normal), vec3_dot(b->normal, c->normal));
}

static bool may_hide_any_rod(const Survey *survey, const Sheet *a, const Sheet *b)
{
    for (const Sheet *c = survey->sheets; c < survey->sheets + survey->count; c++)
        if (c != a && c != b && is_widest(a, b, c) && may_hide_a_rod(survey, a, b, c) &&
            (!survey->saddles.field || saddles_have_tunnel(&survey->saddles, (uint32_t[]){a->part, b->part, c->part})))
            return true;
    return false;
}

// A tunnel that is certain divides the cell even when a mere suspicion may not.
static CellKind judge_sheets(const Survey *survey, bool may_divide)
{
    CellKind kind = survey->blends ? CELL_CREASED : CELL_SMOOTH;
    const Sheet *end = survey->sheets + survey->count, *thin = NULL;
    bool may_pinch = false;
    for (const Sheet *a = survey->sheets; a < end; a++) {
        for (const Sheet *b = a + 1; b < end; b++) {
            double cosine = vec3_dot(a->normal, b->normal);
            CellKind own = cosine > -0.4                                  ? CELL_CREASED
                           : kind == CELL_TIGHT || is_tight(survey, a, b) ? CELL_TIGHT
                                                                          : CELL_THIN;
            kind = own > kind ? own : kind;
            if (cosine <= 0 && (may_divide || survey->saddles.field) && may_hide_any_rod(survey, a, b))
                return CELL_BRANCH;
            if (!may_divide || cosine > 0)
                continue;
            may_pinch = may_pinch || may_pinch_out(survey, a, b);
            if ((may_pinch && !survey->saddles.field) || (cosine < -0.95 && is_too_thin(survey, a, b)))
                return CELL_BRANCH;
            if (cosine < -0.95 && half_thickness(a, b) < 0.35 * survey->reach) {
                if (thin && fabs(vec3_dot(thin->normal, a->normal)) < 0.8) // Two walls make a rod.
                    return CELL_BRANCH;
                thin = a;
            }
        }
    }
    if (may_pinch && saddles_have_neck(&survey->saddles))
        return CELL_BRANCH;
    return !survey->is_full ? kind : may_divide ? CELL_BRANCH : CELL_TIGHT;
}

static double thinnest_wall(const Survey *survey)
{
    double least = INFINITY;
    for (const Sheet *a = survey->sheets, *end = a + survey->count; a < end; a++)
        for (const Sheet *b = a + 1; b < end; b++)
            if (vec3_dot(a->normal, b->normal) < -0.9999)
                least = min_of(least, 2 * half_thickness(a, b));
    return least;
}

// A face across a tunnel is as far from the surface as the tunnel's radius.
static SaddleSearch saddle_search(const Survey *survey, const Accuracy *accuracy, const LocalField *field, Cube cube)
{
    double tolerance = min_of(accuracy_tolerance(accuracy, survey->least_radius, false), accuracy->search_error);
    double promised = min_of(0.4 * accuracy->thinnest, 0.15 * survey->least_radius);
    return (SaddleSearch){
        field, cube.center, survey->reach, NARROW * survey->reach, 0.8 * tolerance, max_of(0.8 * tolerance, promised)};
}

CellVerdict cell_rule(const Octree *octree, const LocalField *field, Cube cube)
{
    const Accuracy *accuracy = &octree->accuracy;
    double size = 2 * cube.half;
    if (field->count == 1 && field->planes == 0 &&
        tubes_hold_cube(octree->tubes, field->parts[0].part, cube.center, cube.half))
        return (CellVerdict){CELL_SWEPT, 0, INFINITY};
    Survey survey;
    survey.count = 0;
    survey.is_full = survey.blends = false;
    survey.reach = sqrt(3) * cube.half;
    survey.cell = survey.least_radius = INFINITY;
    survey.tolerance = 0;
    survey.thinnest = accuracy->thinnest;
    survey.has_slab = false;
    for (uint32_t i = 0; i < field->count; i++)
        survey_part(&survey, octree, field, field->parts[i].part, cube);
    bool may_divide = cube.depth < OCTREE_DEPTH - 2 && size > 4 * accuracy->gap;
    if (size > accuracy->cell || (size > survey.cell && may_divide))
        return (CellVerdict){CELL_BRANCH, survey.tolerance, INFINITY};
    if (size > survey.cell) // The survey stopped short.
        return (CellVerdict){CELL_TIGHT, survey.tolerance, INFINITY};
    for (uint32_t i = 0; field->planes >> i; i++) {
        ScenePlane plane = field->shape->planes[i];
        if (field->planes >> i & 1)
            add_sheet(&survey, (Sheet){plane.normal, plane_distance(plane, cube.center), 0, 0, 0, 0});
    }
    if (survey.blends)
        survey_blend(&survey, octree, field, cube);
    bool is_union = field->is_sharp && !survey.has_slab && may_divide;
    survey.saddles = is_union ? saddle_search(&survey, accuracy, field, cube) : (SaddleSearch){0};
    may_divide = may_divide && size > min_of(2.2 * accuracy->thinnest, SMALLEST_CELL * survey.least_radius);
    CellKind kind = judge_sheets(&survey, may_divide);
    return (CellVerdict){kind, survey.tolerance, kind >= CELL_THIN ? thinnest_wall(&survey) : INFINITY};
}
