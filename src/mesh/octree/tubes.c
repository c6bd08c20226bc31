#include "mesh/octree/tubes.h"

#include "base/allocate.h"
#include "base/tasks/parallel.h"
#include "field/shape/neighbours.h"
#include "field/shape/part.h"

#include <string.h>

// In radii.
#define CLEARANCE 0.3  // from everything else; more than both meshes can stray
#define SHORTEST 2.5   // longer than any triangle of the contour
#define RING_INSET 0.3 // from where the contour is cut off
#define STEEPEST 0.5   // the sine of the taper
enum { CHUNK = 256, NEWTON_STEPS = 12 };

static double radius_at(const Tube *tube, double along)
{
    return tube->radius + tube->slope * along;
}

// Where a neighbour starts to come within `margin` of the tube's cross-section, going from `along` toward `end`. Its
// distance is convex, so each tangent plane proves some of the way clear. Returns `end` if it all is.
static double first_blocked(const Tube *tube, const Shape *shape, const Part *other, double margin, double along,
                            double end)
{
    double sign = end > along ? 1 : -1;
    for (int step = 0; step < NEWTON_STEPS; step++) {
        PartPoint at = part_sample(shape, other, vec3_step(tube->start, tube->axis, along));
        double cosine = vec3_dot(at.normal, tube->axis), radii = sqrt(max_of(1 - cosine * cosine, 0)) + CLEARANCE;
        double clear = at.distance - radii * radius_at(tube, along) - margin;
        double closing = -sign * (cosine - radii * tube->slope);
        if (clear <= 0)
            return along;
        if (clear >= closing * fabs(end - along))
            return end;
        along += sign * clear / closing;
        if (clear < 0.05 * closing * radius_at(tube, along))
            return along;
    }
    return along;
}

// Narrows the tube to the near side of a plane. False if nothing is left.
static bool keep_clear_of_plane(Tube *tube, ScenePlane plane)
{
    double cosine = vec3_dot(plane.normal, tube->axis), radii = sqrt(max_of(1 - cosine * cosine, 0)) + CLEARANCE;
    double beyond = plane_distance(plane, tube->start) + radii * tube->radius, rate = cosine + radii * tube->slope;
    if (rate > 0)
        tube->to = min_of(tube->to, -beyond / rate);
    else if (rate < 0)
        tube->from = max_of(tube->from, -beyond / rate);
    return tube->from < tube->to && (rate != 0 || beyond < 0);
}

// How much wider than the circle a regular polygon of the same area is.
static double ring_scale(uint32_t sides)
{
    double angle = 2 * PI / sides;
    return sqrt(angle / sin(angle));
}

typedef struct {
    Tube *items;
    size_t count, capacity;
    bool failed;
} TubeList;

static bool is_long_enough(const Tube *tube)
{
    return tube->to - tube->from > SHORTEST * max_of(radius_at(tube, tube->from), radius_at(tube, tube->to));
}

static void append(TubeList *list, Tube tube)
{
    list->failed = list->failed || !ARRAY_RESERVE(list->items, list->capacity, list->count + 1);
    if (!list->failed)
        list->items[list->count++] = tube;
}

// Takes an interval out of the tubes from `first` on.
static void block(TubeList *list, size_t first, double from, double to)
{
    for (size_t i = list->count; i-- > first;) {
        Tube after = list->items[i];
        if (after.to <= from || after.from >= to)
            continue;
        after.from = to;
        list->items[i].to = from;
        if (!is_long_enough(&list->items[i]))
            list->items[i] = list->items[--list->count];
        if (is_long_enough(&after))
            append(list, after);
    }
}

static bool whole_tube(const Shape *shape, uint32_t index, Tube *tube)
{
    const Part *part = &shape->parts[index];
    const Capsule *capsule = &part->capsule;
    double length = vec3_distance(capsule->a, capsule->b), taper = capsule->rb - capsule->ra;
    if (part->kind != PART_SEGMENT || !part_is_solid(shape, part) || !(fabs(taper) < STEEPEST * length))
        return false;
    double sine = taper / length, cosine = sqrt(1 - sine * sine);
    *tube = (Tube){.start = capsule->a,
                   .axis = vec3_normalize(vec3_sub(capsule->b, capsule->a)),
                   .from = capsule->ra * (CLEARANCE - sine),
                   .to = length - capsule->rb * (CLEARANCE + sine),
                   .radius = capsule->ra / cosine,
                   .slope = sine / cosine,
                   .part = index};
    for (uint32_t i = 0; i < shape->plane_count; i++)
        if (!keep_clear_of_plane(tube, shape->planes[i]))
            return false;
    return is_long_enough(tube);
}

static void find_in_part(TubeList *list, const Shape *shape, const Accuracy *accuracy, uint32_t index)
{
    Tube whole;
    if (!whole_tube(shape, index, &whole))
        return;
    const Part *part = &shape->parts[index];
    if (part_thickest(shape, part) > accuracy->longest_edge)
        return;
    size_t first = list->count;
    append(list, whole);
    double slack = 2 * accuracy->gap;
    NeighbourWalk walk;
    neighbour_walk_start(&walk, shape, &part->capsule,
                         2 * shape->reach + slack + 2 * CLEARANCE * part_thickest(shape, part));
    for (Neighbour found; list->count > first && neighbour_walk_next(&walk, &found);) {
        const Part *other = &shape->parts[found.part];
        if (found.part == index)
            continue;
        // Another group's blend swells it by up to its own width, before the two meet softly.
        const ShapeGroup *group = &shape->groups[other->group];
        double margin = slack + (other->group == part->group ? group->blend : group->blend + shape->band) +
                        min_of(accuracy->error, accuracy->solid_share * part_thickest(shape, other));
        double from = first_blocked(&whole, shape, other, margin, whole.from, whole.to);
        if (from < whole.to)
            block(list, first, from, first_blocked(&whole, shape, other, margin, whole.to, from));
    }
    for (Tube *tube = list->items + first; list->count > first && tube < list->items + list->count; tube++) {
        double radius = max_of(radius_at(tube, tube->from), radius_at(tube, tube->to));
        double tolerance = 0.9 * accuracy_tolerance(accuracy, radius, false);
        for (tube->sides = 6; tube->sides < TUBE_MOST_SIDES && tube_error(tube) > tolerance;)
            tube->sides++;
        if (tube_error(tube) > tolerance)
            *tube-- = list->items[--list->count];
    }
}

typedef struct {
    const Shape *shape;
    const Accuracy *accuracy;
    TubeList *lists; // one for each chunk
} Search;

static void search_chunk(void *context, size_t first, size_t end)
{
    const Search *search = context;
    for (size_t part = first; part < end; part++)
        find_in_part(&search->lists[part / CHUNK], search->shape, search->accuracy, (uint32_t)part);
}

bool tubes_find(Tubes *tubes, const Shape *shape, const Accuracy *accuracy)
{
    size_t chunks = shape->part_slots / CHUNK + 1;
    Search search = {shape, accuracy, allocate_zeroed(chunks, sizeof(TubeList))};
    if (!search.lists)
        return false;
    parallel_for_chunks(shape->part_slots, CHUNK, search_chunk, &search);
    TubeList all = {0};
    for (TubeList *list = search.lists; list < search.lists + chunks; list++) {
        all.failed = all.failed || list->failed;
        for (size_t i = 0; i < list->count; i++)
            append(&all, list->items[i]);
        free(list->items);
    }
    free(search.lists);
    *tubes = (Tubes){all.items, allocate_zeroed(shape->part_slots + 1, sizeof(uint32_t)), (uint32_t)all.count};
    if (!tubes->first_of_part || all.failed)
        return false;
    for (uint32_t i = 0; i < tubes->count; i++)
        tubes->first_of_part[tubes->tubes[i].part + 1]++;
    for (uint32_t part = 0; part < shape->part_slots; part++)
        tubes->first_of_part[part + 1] += tubes->first_of_part[part];
    return true;
}

void tubes_release(Tubes *tubes)
{
    free(tubes->tubes);
    free(tubes->first_of_part);
    *tubes = (Tubes){0};
}

uint32_t tubes_at(const Tubes *tubes, uint32_t part, Vec3 p)
{
    if (tubes->count == 0)
        return NO_INDEX;
    for (uint32_t i = tubes->first_of_part[part]; i < tubes->first_of_part[part + 1]; i++) {
        double along = tube_along(&tubes->tubes[i], p);
        if (along > tubes->tubes[i].from && along < tubes->tubes[i].to)
            return i;
    }
    return NO_INDEX;
}

bool tubes_hold_cube(const Tubes *tubes, uint32_t part, Vec3 center, double half)
{
    uint32_t index = tubes_at(tubes, part, center);
    if (index == NO_INDEX)
        return false;
    const Tube *tube = &tubes->tubes[index];
    double along = tube_along(tube, center);
    double tilt = 1.001 * half * (fabs(tube->axis.x) + fabs(tube->axis.y) + fabs(tube->axis.z));
    return along - tilt > tube->from && along + tilt < tube->to;
}

// Any direction will do that no axis of a real scene is likely to have.
static Vec3 first_spoke(const Tube *tube)
{
    Vec3 across = vec3_cross(tube->axis, (Vec3){0.36, 0.48, 0.8});
    return vec3_normalize(vec3_length(across) > 0.123 ? across : vec3_cross(tube->axis, (Vec3){1, 0, 0}));
}

Vec3 tube_spoke(const Tube *tube, double slot)
{
    double angle = 2 * PI * slot / tube->sides;
    Vec3 first = first_spoke(tube);
    return vec3_step(vec3_scale(first, cos(angle)), vec3_cross(tube->axis, first), sin(angle));
}

double tube_slot(const Tube *tube, Vec3 p)
{
    Vec3 first = first_spoke(tube), offset = vec3_sub(p, tube->start);
    double turns = atan2(vec3_dot(offset, vec3_cross(tube->axis, first)), vec3_dot(offset, first)) / (2 * PI);
    return (turns < 0 ? turns + 1 : turns) * tube->sides;
}

Vec3 tube_point_beside(const Tube *tube, Vec3 p)
{
    double along = tube_along(tube, p);
    Vec3 center = vec3_step(tube->start, tube->axis, along);
    return vec3_step(center, vec3_normalize(vec3_sub(p, center)), radius_at(tube, along));
}

Vec3 tube_ring_point(const Tube *tube, int end, uint32_t slot)
{
    double along = end ? tube->to : tube->from;
    along += (end ? -RING_INSET : RING_INSET) * radius_at(tube, along);
    return vec3_step(vec3_step(tube->start, tube->axis, along), tube_spoke(tube, slot),
                     ring_scale(tube->sides) * radius_at(tube, along));
}

double tube_error(const Tube *tube)
{
    return (ring_scale(tube->sides) - 1) * max_of(radius_at(tube, tube->from), radius_at(tube, tube->to));
}
