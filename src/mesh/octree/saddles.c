#include "mesh/octree/saddles.h"

#include "geom/gap.h"

#define BURIED 0.3      // of the narrow radius: how far a third part must cover a neck
#define LONG_SLOPE 0.15 // of a tunnel's radius, under which it hardly tapers
#define ALIKE 0.8       // the cosine between the normals of two parts, above which one can stand for the other
enum { MOST_STEPS = 12 };

static const Capsule *capsule_of(const SaddleSearch *search, uint32_t part)
{
    return &search->field->shape->parts[part].capsule;
}

static bool has_end(const Capsule *capsule, Vec3 p)
{
    return vec3_equal(capsule->a, p) || vec3_equal(capsule->b, p);
}

// An overlap of d between radii a and b makes a neck whose radius is sqrt(2 d a b / (a + b)).
static bool is_neck(const SaddleSearch *search, const Capsule *a, const Capsule *b)
{
    if (has_end(b, a->a) || has_end(b, a->b))
        return false;
    Gap gap = gap_between(a, b, 1e-6 * search->narrow);
    double radii[2] = {mix(a->ra, a->rb, gap.at[0]), mix(b->ra, b->rb, gap.at[1])}, both = radii[0] + radii[1];
    if (!(2 * fabs(gap.gap) * radii[0] * radii[1] < search->narrow * search->narrow * both))
        return false;
    Vec3 contact = vec3_mix(vec3_mix(a->a, a->b, gap.at[0]), vec3_mix(b->a, b->b, gap.at[1]),
                            (radii[0] + 0.5 * gap.gap) / (both + gap.gap));
    return vec3_distance(contact, search->center) < search->reach &&
           local_field_at(search->field, contact) > 0.5 * gap.gap - BURIED * search->narrow;
}

bool saddles_have_neck(const SaddleSearch *search)
{
    const LocalPart *end = search->field->parts + search->field->count;
    for (const LocalPart *a = search->field->parts; a < end; a++)
        for (const LocalPart *b = a + 1; b < end; b++)
            if (is_neck(search, capsule_of(search, a->part), capsule_of(search, b->part)))
                return true;
    return false;
}

typedef struct {
    uint32_t parts[3];
    Vec3 position, normals[3];
    double radius, moved; // the latter by the last step
    bool is_enclosed;
    bool is_long; // the tunnel hardly tapers, so any place in it is as good as its waist
} Waist;

// A step of Newton's method toward where the greatest of the three distances is least. False if there is none.
static bool step_to_waist(const SaddleSearch *search, Waist *waist)
{
    CapsuleSample at[3];
    Vec3 crosses[3], *normals = waist->normals;
    for (int i = 0; i < 3; i++) {
        at[i] = capsule_sample(waist->position, capsule_of(search, waist->parts[i]));
        normals[i] = at[i].normal;
    }
    if (max_of(at[0].distance, max_of(at[1].distance, at[2].distance)) < search->narrowest)
        return false;
    for (int i = 0; i < 3; i++)
        crosses[i] = vec3_cross(normals[(i + 1) % 3], normals[(i + 2) % 3]);
    Vec3 sum = vec3_add(crosses[0], vec3_add(crosses[1], crosses[2])), axis = vec3_normalize(sum), step = {0, 0, 0};
    double size = vec3_length(sum), slope = vec3_dot(axis, normals[0]), bend = 0;
    if (!(size > 1e-3))
        return false;
    waist->radius = 0;
    waist->is_enclosed = true;
    for (int i = 0; i < 3; i++) {
        const Capsule *capsule = capsule_of(search, waist->parts[i]);
        double weight = vec3_dot(crosses[i], axis) / size;
        double along =
            at[i].h > 0 && at[i].h < 1 ? vec3_dot(axis, vec3_normalize(vec3_sub(capsule->b, capsule->a))) : 0;
        bend += weight * (1 - along * along) / max_of(at[i].distance + mix(capsule->ra, capsule->rb, at[i].h), 1e-30);
        waist->radius += weight * at[i].distance;
        waist->is_enclosed = waist->is_enclosed && weight > 0;
        Vec3 across = vec3_cross(vec3_sub(normals[(i + 1) % 3], normals[(i + 2) % 3]), axis);
        step = vec3_step(step, across, -at[i].distance / size); // This makes the distances equal.
    }
    double shift = bend > 0 ? clamp(-slope / bend, -search->reach, search->reach) : 0;
    waist->is_long = fabs(slope) < LONG_SLOPE && bend * search->reach < LONG_SLOPE;
    shift = waist->is_long ? 0 : shift;
    step = vec3_step(step, axis, shift);
    waist->radius += 0.5 * slope * shift;
    waist->position = vec3_add(waist->position, step);
    waist->moved = vec3_length(step);
    return true;
}

typedef enum { WAIST_OPEN, WAIST_BURIED, WAIST_PASSED_ON } WaistState;

// A part that is nearer to the waist takes the place of the one that faces the same way.
static WaistState check_waist(const SaddleSearch *search, Waist *waist)
{
    CapsuleSample nearest = {.distance = INFINITY};
    uint32_t part = NO_INDEX;
    for (const LocalPart *other = search->field->parts; other < search->field->parts + search->field->count; other++) {
        CapsuleSample at = capsule_sample(waist->position, capsule_of(search, other->part));
        part = at.distance < nearest.distance ? other->part : part;
        nearest = at.distance < nearest.distance ? at : nearest;
    }
    if (nearest.distance > waist->radius - 0.5 * search->narrowest)
        return WAIST_OPEN;
    for (int i = 0; i < 3; i++) {
        if (vec3_dot(nearest.normal, waist->normals[i]) > ALIKE) {
            waist->parts[i] = part;
            return WAIST_PASSED_ON;
        }
    }
    return WAIST_BURIED;
}

bool saddles_have_tunnel(const SaddleSearch *search, const uint32_t parts[3])
{
    Waist waist = {{parts[0], parts[1], parts[2]}, .position = search->center};
    for (int step = 0; step < MOST_STEPS; step++) {
        if (!step_to_waist(search, &waist) || vec3_distance(waist.position, search->center) > 3 * search->reach)
            return false;
        if (waist.moved > 0.1 * search->narrow)
            continue;
        WaistState state =
            waist.is_enclosed && waist.radius > (waist.is_long ? search->narrowest_long : search->narrowest)
                ? check_waist(search, &waist)
                : WAIST_BURIED;
        if (state != WAIST_PASSED_ON)
            return state == WAIST_OPEN && waist.radius < search->narrow &&
                   vec3_distance(waist.position, search->center) < search->reach;
    }
    return waist.is_enclosed && waist.radius > search->narrowest && waist.radius < search->narrow;
}
