#include "edit/sketch/paint_pieces.h"

#include "base/allocate.h"
#include "scene/poses/resting.h"

// In the paint's radii.
static const double SEAM = 0.02;       // the most that is left between two pieces
static const double LEAST_REACH = 0.1; // past the piece before, for a piece to be worth its nodes
enum { MOST_STEPS = 1000 };            // along one segment

// Segments tie on the ball that they share. That is a carrier of its own, since either of them will do there.
typedef struct {
    uint32_t part; // NO_INDEX for none
    bool is_shared;
} Carrier;

typedef struct {
    const Shape *shape;
    double tolerance;
    Dabs pieces;
    size_t first;    // of the current piece
    Carrier carrier; // of the current piece
} Breaker;

void dabs_append(Dabs *dabs, Dab dab)
{
    dabs->failed = dabs->failed || !ARRAY_RESERVE(dabs->items, dabs->capacity, dabs->count + 1);
    if (!dabs->failed)
        dabs->items[dabs->count++] = dab;
}

static Carrier carrier_at(const Breaker *breaker, Vec3 p)
{
    const Shape *shape = breaker->shape;
    Capsule point = {p, p, 0, 0};
    Carrier best = {NO_INDEX, false};
    double least = INFINITY, tie = 1e-7 * breaker->tolerance;
    TreeWalk walk;
    tree_walk_start(&walk, &shape->tree, box_of_sphere(p, shape->swell + 2 * breaker->tolerance));
    for (uint32_t index; tree_walk_next(&walk, &index);) {
        const Part *part = &shape->parts[index];
        if (!part_is_solid(shape, part) || part->kind == PART_SIDE)
            continue;
        const Slab *slab = shape_slab(shape, part);
        double gap = slab ? resting_on_face(&point, slab->corners, slab->radii).gap
                          : resting_on_capsule(&point, &part->capsule).gap;
        if (gap < least + tie)
            best = gap < least - tie ? (Carrier){index, false} : (Carrier){index < best.part ? index : best.part, true};
        least = min_of(least, gap);
    }
    return best;
}

static bool stays_on_carrier(const Breaker *breaker, Vec3 p)
{
    Carrier at = carrier_at(breaker, p);
    return at.part == NO_INDEX || (at.part == breaker->carrier.part && at.is_shared == breaker->carrier.is_shared);
}

static Dab dab_between(Dab a, Dab b, double h)
{
    return h == 1 ? (Dab){b.center, b.radius, false}
                  : (Dab){vec3_step(a.center, vec3_sub(b.center, a.center), h), a.radius + h * (b.radius - a.radius),
                          false};
}

static void start_piece(Breaker *breaker, Dab dab)
{
    dab.starts_piece = true;
    breaker->first = breaker->pieces.count;
    breaker->carrier = carrier_at(breaker, dab.center);
    dabs_append(&breaker->pieces, dab);
}

static void extend_piece(Breaker *breaker, Dab dab)
{
    Dabs *pieces = &breaker->pieces;
    if (!pieces->failed && !vec3_equal(pieces->items[pieces->count - 1].center, dab.center))
        dabs_append(pieces, dab);
}

static void drop_piece_if_needless(Breaker *breaker)
{
    Dabs *pieces = &breaker->pieces;
    if (breaker->first == 0 || pieces->failed)
        return;
    Dab before = pieces->items[breaker->first - 1];
    for (const Dab *dab = pieces->items + breaker->first; dab < pieces->items + pieces->count; dab++)
        if (vec3_distance(dab->center, before.center) > LEAST_REACH * dab->radius)
            return;
    pieces->count = breaker->first;
}

// Steps along a segment, and bisects each step in which the carrier changes.
static void follow(Breaker *breaker, Dab a, Dab b)
{
    double length = vec3_distance(a.center, b.center), least_step = 1.0 / MOST_STEPS;
    double step = max_of(breaker->tolerance / length, least_step);
    double seam = max_of(SEAM * min_of(a.radius, b.radius) / length, least_step / 16);
    for (double low = 0; length > 0 && low < 1;) {
        double high = min_of(low + step, 1);
        if (!stays_on_carrier(breaker, dab_between(a, b, high).center)) {
            while (high - low > seam) {
                double middle = (low + high) / 2;
                *(stays_on_carrier(breaker, dab_between(a, b, middle).center) ? &low : &high) = middle;
            }
            extend_piece(breaker, dab_between(a, b, low));
            drop_piece_if_needless(breaker);
            start_piece(breaker, dab_between(a, b, high));
        }
        low = high;
    }
    extend_piece(breaker, dab_between(a, b, 1));
}

Dabs paint_pieces(const Shape *shape, const Dabs *chain, double tolerance)
{
    Breaker breaker = {.shape = shape, .tolerance = tolerance};
    start_piece(&breaker, chain->items[0]);
    for (size_t i = 1; i < chain->count; i++)
        follow(&breaker, chain->items[i - 1], chain->items[i]);
    drop_piece_if_needless(&breaker);
    return breaker.pieces;
}
