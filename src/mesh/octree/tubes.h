// The stretches of capsules that nothing else comes near. Their surface is a plain cone, so the octree leaves them out
// and each becomes one band of triangles between two rings. A branch then costs the same however long and thin it is.
#pragma once

#include "field/shape/shape.h"
#include "mesh/accuracy.h"

enum { TUBE_MOST_SIDES = 250 };

typedef struct {
    Vec3 start, axis;     // the capsule's first end, and its direction
    double from, to;      // along the axis: the contour is cut off at these planes, and the rings are just within them
    double radius, slope; // the cone's, at `start`, and its growth along the axis
    uint32_t part, sides;
} Tube;

// Starts zeroed, which is none.
typedef struct {
    Tube *tubes;             // part after part
    uint32_t *first_of_part; // with one more for the end
    uint32_t count;
} Tubes;

// False when out of memory; release them either way.
bool tubes_find(Tubes *tubes, const Shape *shape, const Accuracy *accuracy);
void tubes_release(Tubes *tubes);

static inline double tube_along(const Tube *tube, Vec3 p)
{
    return vec3_dot(vec3_sub(p, tube->start), tube->axis);
}

// The tube that holds a point of this part's surface, or NO_INDEX.
uint32_t tubes_at(const Tubes *tubes, uint32_t part, Vec3 p);
// Whether one tube holds all of this part's surface that is in a cube.
bool tubes_hold_cube(const Tubes *tubes, uint32_t part, Vec3 center, double half);

// The direction from the axis to one corner of a ring. `slot` need not be whole.
Vec3 tube_spoke(const Tube *tube, double slot);
// The inverse, from 0 to `sides`.
double tube_slot(const Tube *tube, Vec3 p);
// The point of the surface that is on the same spoke as p.
Vec3 tube_point_beside(const Tube *tube, Vec3 p);
// A corner of the ring at end 0 or 1. The ring has the circle's area, so the tube has its true volume.
Vec3 tube_ring_point(const Tube *tube, int end, uint32_t slot);
// How far those corners are outside the surface, at the wider end. No point of the tube is further from it.
double tube_error(const Tube *tube);
