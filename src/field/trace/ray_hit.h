// What a ray is given, and what it finds.
#pragma once

#include "field/shape/shape.h"

// A ray may be widened into a cone: at distance t it sees every radius as at least `at_origin + t * per_distance`.
// That is what keeps thin branches visible as hairlines. A zeroed struct sees the field alone.
typedef struct {
    double at_origin, per_distance;
} Hairline;

typedef struct {
    bool hit;
    double distance; // along the ray; 0 when it starts inside the shape
    uint32_t part;   // the part that was hit; in a fillet or on a cut face, the nearest one that adds
    bool failed;     // out of memory
} RayHit;
