#include "field/trace/trace_whole.h"

#include "base/allocate.h"
#include "field/local_field.h"
#include "field/shape/part.h"
#include "field/trace/ray_walk.h"

enum {
    FEW_PARTS = 32,       // their lists fit on the stack
    MAX_INTERVALS = 4000, // after these, a ray that creeps along the surface is searched more coarsely
};

typedef struct {
    Ray ray;
    double shortest, coarse; // the lengths of intervals that are not halved
    double skin; // a hit must be this deep, since rounding leaves a film where a cut's surface lies on a solid's
    int intervals;
    RayHit result;
} Search;

static void record_hit(Search *search, const LocalField *field, double t)
{
    double least = INFINITY;
    search->result = (RayHit){.hit = true, .distance = t};
    for (const LocalPart *part = field->parts; part < field->parts + field->count; part++) {
        double distance = part_distance(field->shape, &field->shape->parts[part->part], ray_at(search->ray, t));
        if (distance < least && !shape_group_of(field->shape, part->part)->cut) {
            least = distance;
            search->result.part = part->part;
        }
    }
}

static bool search_interval(Search *search, const LocalField *whole, double from, double to);

// The bounds are two parallel lines: the field cannot be negative before the lower is, and must be once the upper is.
static bool search_narrowed(Search *search, const LocalField *field, double from, double to)
{
    double low = field->bounds.low + search->skin, high = field->bounds.high + search->skin;
    double middle = 0.5 * (from + to), slope = vec3_dot(field->bounds.gradient, search->ray.direction);
    double first = slope < 0 ? max_of(from, middle - low / slope) : from;
    bool starts_inside = field->bounds.most < -search->skin || high + slope * (from - middle) < 0;
    double sure = starts_inside ? from : slope < 0 ? middle - high / slope : INFINITY;
    double last = min_of(sure, slope > 0 ? min_of(to, middle - low / slope) : to);
    if (last - first <= (++search->intervals < MAX_INTERVALS ? search->shortest : search->coarse)) {
        if (sure > to && !(local_field_at(field, ray_at(search->ray, last)) < -search->skin))
            return false;
    } else {
        double split = last - first < 0.5 * (to - from) ? last : 0.5 * (first + last);
        if (search_interval(search, field, first, split) ||
            (split < last && search_interval(search, field, split, last)))
            return true;
        if (sure > to)
            return false;
    }
    record_hit(search, field, last);
    return true;
}

// True when the search is over.
static bool search_interval(Search *search, const LocalField *whole, double from, double to)
{
    LocalPart few[FEW_PARTS];
    LocalPart *room = whole->count <= FEW_PARTS ? few : allocate_resized(NULL, whole->count, sizeof *room);
    Extent extent = {ray_at(search->ray, 0.5 * (from + to)), vec3_scale(search->ray.direction, 0.5 * (to - from)),
                     true};
    LocalField field;
    search->result.failed = !room || !local_field_narrow(whole, &extent, room, &field);
    bool over = search->result.failed || (field.bounds.least < 0 && search_narrowed(search, &field, from, to));
    if (room != few)
        free(room);
    return over;
}

RayHit trace_whole(const Shape *shape, Ray ray, double from, double to)
{
    LocalPart *parts = NULL;
    size_t capacity = 0;
    uint32_t count = 0;
    double first = INFINITY, last = 0; // where any part that adds is in reach
    RayWalk walk;
    ray_walk_start(&walk, shape, ray, (Hairline){.at_origin = shape->reach}, from, to);
    for (uint32_t part; ray_walk_next(&walk, &part);) {
        const ShapeGroup *group = shape_group_of(shape, part);
        SeenCapsule seen = capsule_seen(&shape->parts[part].capsule, ray);
        const Slab *slab = shape_slab(shape, &shape->parts[part]);
        if (group->paint || !seen_capsule_may_be_within(&seen, group->reach) ||
            (slab && slab_entry(slab, ray, group->reach) == INFINITY))
            continue;
        if (!ARRAY_RESERVE(parts, capacity, count + 1)) {
            free(parts);
            return (RayHit){.failed = true};
        }
        parts[count++] = local_part_of(shape, part);
        double margin = seen_capsule_thickest(&seen) + group->reach;
        first = group->cut ? first : min_of(first, seen.depth + min_of(seen.depth_change, 0) - margin);
        last = group->cut ? last : max_of(last, seen.depth + max_of(seen.depth_change, 0) + margin);
    }
    from = max_of(from, first);
    to = min_of(to, last);
    double rounding = 1e-15 * (to + vec3_length(ray.origin));
    Search search = {.ray = ray,
                     .shortest = max_of(1e-10 * to, rounding),
                     .coarse = max_of(1e-3 * (to - from), rounding),
                     .skin = rounding};
    LocalField whole = local_field_of(shape, parts, count, true);
    if (from <= to)
        search_interval(&search, &whole, from, to);
    free(parts);
    return search.result;
}
