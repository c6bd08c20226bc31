// Where the blend can add anything to a part's capsule, and which parts it depends on there.
//
// Most of a segment is usually out of every neighbour's reach, and needs no more than its capsule. A fillet is an
// interval of its axis that is within reach.
#pragma once

#include "field/shape/shape.h"

enum { FILLET_MAX_NEIGHBOURS = 256 };

typedef struct {
    double from, to;       // along the part's axis from its first end
    double swell;          // where this part is the nearest, the surface is no further from it than this
    uint32_t first, count; // of PartFillets.neighbours
} FilletBounds;

typedef struct {
    FilletBounds fillets[FILLET_MAX_NEIGHBOURS];
    uint32_t neighbours[FILLET_MAX_NEIGHBOURS];
    uint32_t fillet_count, neighbour_count;
} PartFillets;

// False when the part is crowded: it has more than `most_in_one` neighbours in one fillet, or too many to list, or they
// would take too long to find. A slab that blends is crowded too, and so is every part that blends with one.
bool fillet_bounds_find(const Shape *shape, uint32_t part, uint32_t most_in_one, PartFillets *found);
