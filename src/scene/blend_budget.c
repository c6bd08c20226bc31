#include "blend_budget.h"

#include "neighbours.h"

#include <stdatomic.h>

enum { SAMPLE_PARTS = 512 };

// Stops counting once over the limit.
static uint32_t count_neighbours(const Shape *shape, uint32_t part, double blend)
{
    uint32_t count = 0;
    NeighbourWalk walk;
    neighbour_walk_start(&walk, shape, &shape->parts[part].capsule, 2 * blend);
    for (Neighbour found;
         shape->parts[part].alive && count <= BLEND_MAX_NEIGHBOURS && neighbour_walk_next(&walk, &found);)
        count++;
    return count;
}

typedef struct {
    bool fits;
    uint32_t crowded; // a part with too many neighbours, or NO_INDEX
} Survey;

// Looks at one part in every `stride`.
static Survey survey(const Shape *shape, double blend, uint32_t stride)
{
    atomic_ullong total = 0;
    atomic_uint crowded = NO_INDEX;
#pragma omp parallel for schedule(dynamic)
    for (uint32_t first = 0; first < shape->part_slots; first += 64 * stride) {
        uint64_t sum = 0;
        for (uint32_t part = first; part < first + 64 * stride && part < shape->part_slots; part += stride) {
            if (crowded != NO_INDEX || total > BLEND_MAX_ALL_NEIGHBOURS)
                break;
            uint32_t count = count_neighbours(shape, part, blend);
            sum += count;
            if (count > BLEND_MAX_NEIGHBOURS)
                crowded = part;
        }
        total += sum * stride;
    }
    return (Survey){crowded == NO_INDEX && total <= BLEND_MAX_ALL_NEIGHBOURS, crowded};
}

static bool seems_to_fit(const Shape *shape, double blend, uint32_t suspect)
{
    return (suspect == NO_INDEX || count_neighbours(shape, suspect, blend) <= BLEND_MAX_NEIGHBOURS) &&
           survey(shape, blend, shape->part_slots / SAMPLE_PARTS + 1).fits;
}

// The next number below x in the series ... 0.7, 1, 1.5, 2, 3, 5, 7, 10 ..., which are easy to type.
static double round_number_below(double x)
{
    static const double steps[] = {70, 50, 30, 20, 15, 10, 7, 5};
    double decade = pow(10, floor(log10(x)) - 1);
    int i = 0;
    while (i < 7 && steps[i] * decade >= 0.999 * x)
        i++;
    return steps[i] * decade;
}

double blend_budget_limit(const Shape *shape, double wanted)
{
    if (wanted == 0 || shape->part_slots <= BLEND_MAX_NEIGHBOURS)
        return wanted;
    // A sample rules out most blends quickly, but only counting everything can rule one in.
    double size = box_diagonal(shape_bounds(shape)), blend = wanted;
    uint32_t suspect = NO_INDEX;
    do {
        if (seems_to_fit(shape, blend, suspect)) {
            Survey all = survey(shape, blend, 1);
            if (all.fits)
                return blend;
            suspect = all.crowded;
        }
        blend = size > 0 ? round_number_below(min_of(blend, size)) : 0;
    } while (blend > 1e-9 * size);
    return 0;
}

bool blend_budget_check(const Shape *shape, Error *error)
{
    double limit = blend_budget_limit(shape, shape->blend);
    return limit == shape->blend ||
           error_set(error,
                     "a blend of %g is too wide for this scene: the limit is 2,000 neighbours for one segment and "
                     "64,000,000 in all; --blend %g fits",
                     shape->blend, limit);
}
