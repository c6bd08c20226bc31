// The curve where the surfaces of two bodies meet. It is closed loops, which are followed by prediction and correction.
#pragma once

#include "mesh/brep/body.h"

#include <stddef.h>

typedef struct {
    const Body *own, *other; // the crease runs with what is bare of `own` on its left
    Joint joint;
} Crease;

// A point of a crease. Between two that follow each other, the crease is close to their cubic Hermite curve.
typedef struct {
    Vec3 position, tangent;
    double along; // the length of the chords before it, once it is in an arc
} Knot;

static inline Crease crease_of(const Body *own, const Body *other)
{
    return (Crease){own, other, joint_of(own, other)};
}

enum { CREASE_MOST_LOOPS = 3, CREASE_MOST_KNOTS = 512 };

// Finds a knot on each loop, and returns how many there are, or -1 if that cannot be told. Neither body may hold the
// other.
int crease_find_loops(const Crease *crease, Knot starts[CREASE_MOST_LOOPS]);

// Follows a loop from knots[0], which it repeats at the end. Returns the number of knots, or 0 if it loses the way.
size_t crease_follow(const Crease *crease, Knot knots[CREASE_MOST_KNOTS]);

// The knot that is `share` of the way between two. False if it cannot be found.
bool crease_between(const Crease *crease, const Knot *from, const Knot *to, double share, Knot *knot);

// The sines of the angles between the chord and the two tangents.
typedef struct {
    double length, sines[2];
} Bow;

static inline Bow bow_of(const Knot *from, const Knot *to)
{
    Vec3 chord = vec3_sub(to->position, from->position);
    double length = vec3_length(chord), per_length = length > 0 ? 1 / length : 0;
    return (Bow){length,
                 {vec3_length(vec3_cross(chord, from->tangent)) * per_length,
                  vec3_length(vec3_cross(chord, to->tangent)) * per_length}};
}

// About how far the crease is from the chord.
static inline double bow_sag(Bow bow)
{
    return bow.length * (bow.sines[0] + bow.sines[1]) / 8;
}
