#include "mesh/brep/gauge.h"

#define SMOOTH 0.99 // the cosine between two normals; beyond it, a crease is no further than its sides
enum { CORRECTIONS = 4 };

static bool add_point(Gauge *gauge, const Body *body, Vec3 p, double h, double distance)
{
    if (distance + body->slack > gauge->error)
        *gauge = (Gauge){distance + body->slack, p};
    return distance <= body_tolerance_at(body, h);
}

// The body on the other side of the side from a to b.
static uint32_t body_across(const Fans *fans, const Tile *tile, uint32_t a, uint32_t b)
{
    Tile *other;
    for (FanWalk walk = fan_walk(fans, a); fan_walk_next(&walk, &other);)
        if (other != tile && tile_corner_of(other, b) >= 0)
            return other->body;
    return tile->body;
}

// From a point whose nearest way out of two capsules is through their crease. 0 for any other.
static double depth_under_crease(const Capsule *first, const Capsule *second, Vec3 p)
{
    Vec3 at = p;
    for (int i = 0; i < CORRECTIONS; i++) {
        CapsuleSample a = capsule_sample(at, first), b = capsule_sample(at, second);
        Vec3 back = vec3_sub(p, at);
        double cosine = vec3_dot(a.normal, b.normal), sine_sq = 1 - cosine * cosine;
        double to_a = -a.distance - vec3_dot(a.normal, back), to_b = -b.distance - vec3_dot(b.normal, back);
        double along_a = to_a - cosine * to_b, along_b = to_b - cosine * to_a;
        if (cosine > SMOOTH || !(sine_sq > 0) || (i == 0 && min_of(along_a, along_b) <= 0))
            break;
        at = vec3_step(vec3_step(p, a.normal, along_a / sine_sq), b.normal, along_b / sine_sq);
    }
    return vec3_distance(at, p);
}

bool gauge_tile(Gauge *gauge, const Model *model, const Fans *fans, const Tile *tile, const Facet *facet)
{
    const Body *body = &model->bodies[tile->body];
    bool is_sound = facet_height(facet) > model->accuracy.gap;
    // The least power is at the greatest depth only on a capsule that the tile just touches.
    Capsule core = body_core(body, BODY_DEPTH);
    for (int i = 0; i < 4; i++) {
        Vec3 p = i < 3 ? facet->corners[i] : triangle_deepest(facet->corners, &core).position;
        CapsuleSample sample = capsule_sample(p, &body->exact);
        is_sound &= add_point(gauge, body, p, sample.h, fabs(sample.distance));
    }
    for (int i = 0; i < 3; i++) {
        uint32_t a = tile->vertices[i], b = tile->vertices[(i + 1) % 3];
        uint32_t other = a < b ? body_across(fans, tile, a, b) : tile->body;
        if (other == tile->body)
            continue;
        Vec3 middle = vec3_mix(facet->corners[i], facet->corners[(i + 1) % 3], 0.5);
        is_sound &= add_point(gauge, body, middle, capsule_sample(middle, &body->exact).h,
                              depth_under_crease(&body->exact, &model->bodies[other].exact, middle));
    }
    return is_sound;
}
