#include "field/fillet_bounds.h"

#include "field/blend.h"
#include "field/shape/neighbours.h"

#include <stdlib.h>

enum { MOST_VISITS = 5000 }; // to the tree's nodes, whose boxes say little about long segments

// A neighbour, with the interval of the axis along which it can add to the sum.
typedef struct {
    double from, to, gap;
    double excess; // as joint_excess
    uint32_t part;
} Influence;

static int compare_influences(const void *a, const void *b)
{
    const Influence *x = a, *y = b;
    return x->from != y->from ? (x->from > y->from) - (x->from < y->from) : (x->part > y->part) - (x->part < y->part);
}

// The direction in which a part leaves one of its ends, and the angle at which it widens. False if it is just a sphere.
static bool leaves_end(const Capsule *capsule, int end, Vec3 *direction, double *flare)
{
    double length = vec3_distance(capsule->a, capsule->b), sign = end ? -1 : 1,
           taper = sign * (capsule->rb - capsule->ra);
    if (length <= fabs(taper))
        return false;
    *direction = vec3_scale(vec3_sub(capsule->b, capsule->a), sign / length);
    *flare = asin(taper / length);
    return true;
}

// The most that a part joined to the nearest one adds to the sum, once their node's weight is subtracted; infinite if
// they are not joined. Along a polyline that is almost nothing.
static double joint_excess(const Part *own, const Part *other, double k)
{
    int end = own->nodes[1] == other->nodes[0] || own->nodes[1] == other->nodes[1];
    int other_end = own->nodes[end] == other->nodes[1];
    Vec3 direction, other_direction;
    double flare, other_flare, radius = end ? own->capsule.rb : own->capsule.ra;
    if (own->nodes[end] != other->nodes[other_end] || radius != (other_end ? other->capsule.rb : other->capsule.ra) ||
        !leaves_end(&own->capsule, end, &direction, &flare) ||
        !leaves_end(&other->capsule, other_end, &other_direction, &other_flare))
        return INFINITY;
    return blend_joint_excess(acos(clamp(-vec3_dot(direction, other_direction), -1, 1)) + flare + other_flare, radius,
                              k);
}

// How far from its nearest part the surface can be. At distance d from that part a neighbour is no nearer than d, nor
// than its gap less d. Where even those weights stay under 1 there is no surface.
static double greatest_swell(const Influence *influences, size_t count, double k)
{
    double swell = blend_distance(1 / ((double)count + 1), k);
    for (int round = 0; round < 3; round++) { // A smaller swell lowers the neighbours' weights, so iterate.
        double others = 0, close = 1, close_weight = blend_weight(swell, k);
        for (size_t i = 0; i < count; i++) {
            double most = min_of(influences[i].excess, blend_weight(influences[i].gap - swell, k));
            if (most < close_weight)
                others += most;
            else
                close++;
        }
        if (others >= 1 || close > (double)count)
            break;
        swell = min_of(swell, blend_distance((1 - others) / close, k));
    }
    return swell;
}

// Returns how many neighbours it has.
static uint32_t add_fillet(PartFillets *found, const Capsule *capsule, double k, const Influence *influences,
                           size_t count, double to)
{
    double swell = greatest_swell(influences, count, k), length = vec3_distance(capsule->a, capsule->b);
    // The capsule's own march is no more precise than this. On a huge one, that could be the whole fillet.
    if (swell <= min_of(1e-4 * min_of(capsule->ra, capsule->rb), 1e-3 * k))
        return 0;
    swell +=
        0.005 * min_of(k, max_of(capsule->ra, capsule->rb) + swell); // So that a march starts clear of the surface.
    FilletBounds fillet = {max_of(influences[0].from, min_of(-capsule->ra, length - capsule->rb) - swell),
                           min_of(to, max_of(capsule->ra, length + capsule->rb) + swell), swell, found->neighbour_count,
                           0};
    for (size_t i = 0; fillet.from < fillet.to && i < count; i++)
        if (influences[i].gap < k + swell)
            found->neighbours[fillet.first + fillet.count++] = influences[i].part;
    if (fillet.count > 0)
        found->fillets[found->fillet_count++] = fillet;
    found->neighbour_count += fillet.count;
    return fillet.count;
}

// Returns FILLET_MAX_NEIGHBOURS if there are too many, or one is a slab. A part is its own neighbour.
static size_t find_influences(const Shape *shape, uint32_t part, double k, Influence *influences)
{
    const Capsule *own = &shape->parts[part].capsule;
    Vec3 axis = vec3_normalize(vec3_sub(own->b, own->a));
    // Rounded to floats, a very short segment may point anywhere, so its neighbours count along all of it.
    double reach = vec3_distance(own->a, own->b) > 0.01 * (max_of(own->ra, own->rb) + k) ? k : INFINITY;
    size_t count = 0;
    NeighbourWalk walk;
    neighbour_walk_start_blend(&walk, shape, &shape->parts[part], k);
    walk.most_visits = MOST_VISITS;
    for (Neighbour found; count < FILLET_MAX_NEIGHBOURS && neighbour_walk_next(&walk, &found);) {
        if (shape->parts[found.part].kind == PART_SLAB)
            return FILLET_MAX_NEIGHBOURS;
        const Capsule *other = &shape->parts[found.part].capsule;
        double a = vec3_dot(vec3_sub(other->a, own->a), axis), b = vec3_dot(vec3_sub(other->b, own->a), axis);
        if (found.part != part)
            influences[count++] =
                (Influence){min_of(a - other->ra, b - other->rb) - reach, max_of(a + other->ra, b + other->rb) + reach,
                            found.gap, joint_excess(&shape->parts[part], &shape->parts[found.part], k), found.part};
    }
    return walk.tree_walk.visits > MOST_VISITS ? FILLET_MAX_NEIGHBOURS : count;
}

// There is a fillet for each run of influences that overlap.
bool fillet_bounds_find(const Shape *shape, uint32_t part, uint32_t most_in_one, PartFillets *found)
{
    Influence influences[FILLET_MAX_NEIGHBOURS];
    double k = shape_group_of(shape, part)->blend;
    size_t count = k > 0 ? find_influences(shape, part, k, influences) : 0;
    found->fillet_count = found->neighbour_count = 0;
    if (count == FILLET_MAX_NEIGHBOURS)
        return false;
    qsort(influences, count, sizeof *influences, compare_influences);
    for (size_t first = 0, end = 0; first < count; first = end) {
        double to = influences[first].to;
        for (; end < count && influences[end].from <= to; end++)
            to = max_of(to, influences[end].to);
        if (add_fillet(found, &shape->parts[part].capsule, k, influences + first, end - first, to) > most_in_one)
            return false;
    }
    return true;
}
