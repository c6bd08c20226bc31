// One capsule of a union, and which of two capsules has the surface where they meet.
//
// A point's power is the least, over the balls that the capsule sweeps, of its distance squared less the radius
// squared. It is 0 on the surface, needs no square root, and its gradient has no jump.
#pragma once

#include "geom/capsule.h"

#include <stdint.h>

// Of the tolerance. Triangles that have their corners on a convex surface lie inside it. So a body is larger than its
// capsule by up to GROWTH, and the triangles may go as far as DEPTH into the capsule. The rest is left for balance.c.
#define BODY_GROWTH 0.7
#define BODY_DEPTH 0.75

typedef struct {
    Vec3 start, axis;         // the axis has length 1, even for a lone ball
    double length, radius;    // the radius at the start
    double slope;             // of the radius along the axis
    double secant, secant_sq; // of the angle between the side and the axis
    uint32_t balls[2];        // at its ends; equal numbers mean the very same ball, and a lone ball has one twice
    uint32_t colors[2];       // at its ends
    Capsule exact;            // before it was grown
    double slack;             // how far that may be from the parts that it stands for
    double tolerances[2];     // what is left of them at its ends, after the slack
    double sags[2];           // how far inside the body a triangle may go, at each end
} Body;

typedef struct {
    double value;
    Vec3 gradient;
    double curving; // the most that the gradient changes for each unit of distance, near here
} Graded;

static inline double body_radius_at(const Body *body, double along)
{
    return body->radius + body->slope * along;
}

static inline double body_tolerance_at(const Body *body, double h)
{
    return mix(body->tolerances[0], body->tolerances[1], h);
}

static inline Capsule body_capsule(const Body *body)
{
    return (Capsule){body->start, vec3_step(body->start, body->axis, body->length), body->radius,
                     body_radius_at(body, body->length)};
}

// The capsule, less this share of its tolerance.
static inline Capsule body_core(const Body *body, double share)
{
    const Capsule *exact = &body->exact;
    return (Capsule){exact->a, exact->b, exact->ra - share * body->tolerances[0],
                     exact->rb - share * body->tolerances[1]};
}

// Where along the axis the ball of least power is, if the body went on at both ends.
static inline double body_foot_unclamped(const Body *body, Vec3 p)
{
    return (vec3_dot(vec3_sub(p, body->start), body->axis) + body->radius * body->slope) * body->secant_sq;
}

static inline double body_foot(const Body *body, Vec3 p)
{
    return clamp(body_foot_unclamped(body, p), 0, body->length);
}

static inline double body_sag_at(const Body *body, Vec3 p)
{
    return body->length > 0 ? mix(body->sags[0], body->sags[1], body_foot(body, p) / body->length) : body->sags[0];
}

static inline Graded body_power(const Body *body, Vec3 p)
{
    double along = body_foot(body, p), radius = body_radius_at(body, along);
    Vec3 offset = vec3_step(vec3_sub(p, body->start), body->axis, -along);
    return (Graded){vec3_dot(offset, offset) - radius * radius, vec3_scale(offset, 2),
                    2 * max_of(1, body->secant_sq - 1)};
}

// The outward normal at a point of the surface.
static inline Vec3 body_normal(const Body *body, Vec3 p)
{
    return vec3_normalize(body_power(body, p).gradient);
}

// The nearest point of the surface.
Vec3 body_project(const Body *body, Vec3 p);

// A ball that two bodies share: which end of each it is.
typedef struct {
    bool exists;
    uint8_t ends[2];
} Joint;

static inline Joint joint_of(const Body *a, const Body *b)
{
    bool at_start = a->balls[0] == b->balls[0] || a->balls[0] == b->balls[1];
    uint32_t ball = a->balls[!at_start];
    return (Joint){ball == b->balls[0] || ball == b->balls[1], {!at_start, ball != b->balls[0]}};
}

// The root of how far the body's power is below that of the ball at one end. Behind that ball the two are the same, and
// there this goes on falling, so that the ball too is divided among the bodies that share it.
static inline Graded body_claim(const Body *body, int end, Vec3 p)
{
    double along = body_foot_unclamped(body, p), sign = end ? -1 : 1;
    double claim = (end ? body->length - along : along) / body->secant, full = body->length / body->secant, rate = 1;
    if (claim > full) {
        claim = sqrt(full * (2 * claim - full));
        rate = full / claim;
    }
    return (Graded){claim, vec3_scale(body->axis, sign * rate * body->secant),
                    body->secant_sq * rate * rate * rate / full};
}

// At a point of the surface of `own`: positive where `other` leaves it bare.
static inline Graded body_lead(const Body *own, const Body *other, Joint joint, Vec3 p)
{
    if (!joint.exists)
        return body_power(other, p);
    Graded a = body_claim(own, joint.ends[0], p), b = body_claim(other, joint.ends[1], p);
    return (Graded){a.value - b.value, vec3_sub(a.gradient, b.gradient), a.curving + b.curving};
}

typedef struct {
    Vec3 position;
    double distance; // from the capsule: negative inside
} Deepest;

// The point of a triangle that has the least power. The corners must be outside the capsule, or nearly.
Deepest triangle_deepest(const Vec3 corners[3], const Capsule *capsule);
