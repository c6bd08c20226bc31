// Triangles that came in a file beside its skeleton, as the solid parts of a 3MF do. They are no part of the field, and
// are neither drawn nor saved. A mesh of the scene copies them.
#pragma once

#include "base/report.h"
#include "geom/vec3.h"

#include <stddef.h>
#include <stdint.h>

enum { PASSENGERS_MAX_COPIES = 100000, PASSENGERS_MAX_TRIANGLES = 10000000 }; // the latter as placed

typedef struct {
    uint32_t vertices[3]; // among its object's, anticlockwise from outside
    uint32_t colors[3];   // 0xRRGGBB in sRGB
} PassengerTriangle;

// One placed copy of an object.
typedef struct {
    Vec3 axes[3], origin; // Its vertex p is at origin + p.x axes[0] + p.y axes[1] + p.z axes[2].
    size_t first_vertex, vertex_count, first_triangle, triangle_count;
    // The slots of the groups that it goes with: its own lattice's, or else all those of its file. It is meshed while
    // any of them is shown, and extracted only with them all.
    uint32_t first_group, group_count;
} Passenger;

// Starts zeroed.
typedef struct Passengers {
    Passenger *copies;
    Vec3 *vertices;
    PassengerTriangle *triangles;
    size_t copy_count, vertex_count, triangle_count;
    size_t copy_capacity, vertex_capacity, triangle_capacity;
    Message fault; // why some could not be read, or empty
} Passengers;

// `own` and the copies of `other`, as a new set; either may be NULL. `slot_of` has the new slot for each of the other's
// groups, or UINT32_MAX for one that is not taken; NULL keeps the slots. NULL when out of memory.
Passengers *passengers_joined(const Passengers *own, const Passengers *other, const uint32_t *slot_of);
void passengers_destroy(Passengers *passengers);

// About the origin. `passengers` may be NULL.
void passengers_scale(Passengers *passengers, double factor);

Vec3 passenger_vertex(const Passengers *passengers, const Passenger *copy, size_t index);
