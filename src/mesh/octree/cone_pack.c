#include "mesh/octree/cone_pack.h"

#include <string.h>

enum { LEAST_PACKED = 4 };

typedef float Floats __attribute__((vector_size(16)));
typedef int32_t Ints __attribute__((vector_size(16)));

size_t cone_pack_bytes(const LocalField *field)
{
    if (!field->is_sharp || field->count < LEAST_PACKED)
        return 0;
    for (const LocalPart *part = field->parts; part < field->parts + field->count; part++)
        if (field->shape->parts[part->part].kind == PART_SLAB)
            return 0;
    return sizeof(ConePack) + (field->count + 3) / 4 * sizeof(ConeQuad);
}

void cone_pack_fill(ConePack *pack, const LocalField *field, const Cone *cones, Vec3 origin)
{
    *pack = (ConePack){.origin = origin, .quad_count = (field->count + 3) / 4};
    for (uint32_t i = 0; i < 4 * pack->quad_count; i++) { // Spare lanes repeat the first part, and lose ties to it.
        const Cone *cone = &cones[field->parts[i < field->count ? i : 0].part];
        ConeQuad *quad = &pack->quads[i / 4];
        Vec3 start = vec3_sub(cone->start, origin);
        double along = clamp(-vec3_dot(start, cone->axis), 0, cone->length);
        start = vec3_step(start, cone->axis, along);
        for (int axis = 0; axis < 3; axis++) {
            quad->start[axis][i % 4] = (float)vec3_component(start, axis);
            quad->axis[axis][i % 4] = (float)vec3_component(cone->axis, axis);
        }
        quad->from[i % 4] = (float)-along;
        quad->to[i % 4] = (float)(cone->length - along);
        quad->radius[i % 4] = (float)(cone->radius + along * cone->sine);
        quad->sine[i % 4] = (float)cone->sine;
        quad->tangent[i % 4] = (float)cone->tangent;
        pack->tapers = pack->tapers || cone->sine != 0;
    }
}

static inline Floats load(const float values[4])
{
    Floats loaded;
    memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

static inline Floats roots(Floats x)
{
    return (Floats){sqrtf(x[0]), sqrtf(x[1]), sqrtf(x[2]), sqrtf(x[3])};
}

static inline Ints choose(Ints mask, Ints chosen, Ints otherwise)
{
    return (chosen & mask) | (otherwise & ~mask);
}

static inline Floats lesser(Floats a, Floats b)
{
    return (Floats)choose(a < b, (Ints)a, (Ints)b);
}

static inline Floats greater(Floats a, Floats b)
{
    return (Floats)choose(a > b, (Ints)a, (Ints)b);
}

static inline Floats distances_to(const ConeQuad *quad, const float p[3], bool tapers)
{
    Floats x = p[0] - load(quad->start[0]), y = p[1] - load(quad->start[1]), z = p[2] - load(quad->start[2]);
    Floats axis_x = load(quad->axis[0]), axis_y = load(quad->axis[1]), axis_z = load(quad->axis[2]);
    Floats along = x * axis_x + y * axis_y + z * axis_z, nearest = along;
    x -= along * axis_x;
    y -= along * axis_y;
    z -= along * axis_z;
    Floats across_sq = x * x + y * y + z * z;
    if (tapers)
        nearest += load(quad->tangent) * roots(across_sq);
    nearest = lesser(greater(nearest, load(quad->from)), load(quad->to));
    along -= nearest;
    return roots(across_sq + along * along) - (load(quad->radius) + nearest * load(quad->sine));
}

uint32_t cone_pack_nearest(const ConePack *pack, Vec3 p)
{
    Vec3 offset = vec3_sub(p, pack->origin);
    const float near[3] = {(float)offset.x, (float)offset.y, (float)offset.z};
    Floats least = {INFINITY, INFINITY, INFINITY, INFINITY};
    Ints places = {0, 1, 2, 3}, best = {0};
    for (const ConeQuad *quad = pack->quads; quad < pack->quads + pack->quad_count; quad++, places += 4) {
        Floats distances = distances_to(quad, near, pack->tapers);
        best = choose(distances < least, places, best);
        least = lesser(distances, least);
    }
    for (int apart = 2; apart > 0; apart--) { // Each lane takes the better of itself and another.
        Floats other = {least[apart], least[apart ^ 1], least[apart ^ 2], least[apart ^ 3]};
        Ints other_best = {best[apart], best[apart ^ 1], best[apart ^ 2], best[apart ^ 3]};
        best = choose((other < least) | ((other == least) & (other_best < best)), other_best, best);
        least = lesser(other, least);
    }
    return (uint32_t)best[0];
}

void cone_pack_distances(const ConePack *pack, Vec3 p, float distances[MOST_LISTED])
{
    Vec3 offset = vec3_sub(p, pack->origin);
    const float near[3] = {(float)offset.x, (float)offset.y, (float)offset.z};
    for (size_t i = 0; i < pack->quad_count; i++) {
        Floats found = distances_to(&pack->quads[i], near, pack->tapers);
        memcpy(&distances[4 * i], &found, sizeof found);
    }
}

typedef struct {
    Floats entry, exit;
} Spans;

static inline void widen(Spans *spans, Ints hits, Floats entry, Floats exit)
{
    spans->entry = (Floats)choose(hits & (entry < spans->entry), (Ints)entry, (Ints)spans->entry);
    spans->exit = (Floats)choose(hits & (exit > spans->exit), (Ints)exit, (Ints)spans->exit);
}

// A capsule is convex, so its span runs from the first to the last crossing of its side and its two spheres.
static inline Spans spans_of(const ConeQuad *quad, const float start[3], const float way[3])
{
    const Floats zero = {0};
    Floats along = zero, rate = zero, across_sq = zero, closing = zero, offsets[3];
    for (int i = 0; i < 3; i++) {
        offsets[i] = start[i] - load(quad->start[i]);
        along += offsets[i] * load(quad->axis[i]);
        rate += way[i] * load(quad->axis[i]);
    }
    for (int i = 0; i < 3; i++) {
        Floats across = offsets[i] - along * load(quad->axis[i]);
        across_sq += across * across;
        closing += across * way[i];
    }
    Spans spans = {zero + INFINITY, zero - INFINITY};
    Floats sine = load(quad->sine), tangent = load(quad->tangent), limits[2];
    for (int end = 0; end < 2; end++) {
        Floats at = load(end ? quad->to : quad->from), radius = load(quad->radius) + at * sine, past = along - at;
        Floats b = closing + past * rate, square = b * b - (across_sq + past * past - radius * radius);
        Floats root = roots(greater(square, zero));
        widen(&spans, square > 0, -b - root, root - b);
        limits[end] = at - radius * sine;
    }
    Floats width = load(quad->radius) * roots(1 + tangent * tangent) + along * tangent, growth = rate * tangent;
    Floats a = 1 - rate * rate - growth * growth, b = closing - width * growth, c = across_sq - width * width;
    Floats square = b * b - a * c, root = roots(greater(square, zero));
    Floats q = (Floats)choose(b > 0, (Ints)(-b - root), (Ints)(root - b)), crossings[2] = {q / a, c / q};
    for (int i = 0; i < 2; i++) {
        Floats at = along + crossings[i] * rate;
        widen(&spans, (square > 0) & (at > limits[0]) & (at < limits[1]), crossings[i], crossings[i]);
    }
    return spans;
}

void cone_pack_spans(const ConePack *pack, Ray ray, float entries[MOST_LISTED], float exits[MOST_LISTED])
{
    Vec3 offset = vec3_sub(ray.origin, pack->origin);
    const float start[3] = {(float)offset.x, (float)offset.y, (float)offset.z};
    const float way[3] = {(float)ray.direction.x, (float)ray.direction.y, (float)ray.direction.z};
    for (size_t i = 0; i < pack->quad_count; i++) {
        Spans spans = spans_of(&pack->quads[i], start, way);
        memcpy(&entries[4 * i], &spans.entry, sizeof spans.entry);
        memcpy(&exits[4 * i], &spans.exit, sizeof spans.exit);
    }
}
