#include "fillets.h"

#include "allocate.h"
#include "blend_budget.h"
#include "field.h"
#include "neighbours.h"

#include <stdatomic.h>
#include <string.h>

enum { BLOCK_PARTS = 512 };

// A neighbour, with the stretch of the axis beside which it can count.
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

// The most that a part joined to the nearest one adds to the sum, once their node's weight is taken back; infinite if
// they are not joined. Along a polyline that is almost nothing.
//
// At distance s from the node, a part is nearer than the node's sphere by s (1 - cos a), where a is the angle by which
// the point lies on the part's side. The two parts' angles add up to no more than the bend, so the lesser is at most
// half of it. The weight's slope, 3 (1 - x / k)² / k, times s = r + x, is at most 3 (r + 4 k / 27) / k.
static double joint_excess(const Part *own, const Part *other, double k)
{
    int end = own->nodes[1] == other->nodes[0] || own->nodes[1] == other->nodes[1];
    int other_end = own->nodes[end] == other->nodes[1];
    Vec3 direction, other_direction;
    double flare, other_flare;
    if (own->nodes[end] != other->nodes[other_end] || !leaves_end(&own->capsule, end, &direction, &flare) ||
        !leaves_end(&other->capsule, other_end, &other_direction, &other_flare))
        return INFINITY;
    double bend = acos(clamp(-vec3_dot(direction, other_direction), -1, 1)) + flare + other_flare;
    double cosine = cos(0.5 * clamp(bend, 0, 3)), radius = end ? own->capsule.rb : own->capsule.ra;
    return 3 * (1 - cosine) / cosine * (radius / k + 4.0 / 27);
}

// How far from its nearest part the surface can be. At distance d from that part a neighbour is no nearer than d, nor
// than its gap less d. Where even those weights stay under 1 there is no surface.
static double greatest_swell(const Influence *influences, size_t count, double k)
{
    double swell = k * (1 - 1 / cbrt((double)count + 1));
    for (int round = 0; round < 3; round++) { // Each bound moves the neighbours further off, and gives a better one.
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
        swell = min_of(swell, k * (1 - cbrt((1 - others) / close)));
    }
    return swell;
}

static bool add_fillet(U32List *words, const Shape *shape, uint32_t part, Influence *influences, size_t count,
                       double to)
{
    const Capsule *capsule = &shape->parts[part].capsule;
    double k = shape->swell, from = influences[0].from, swell = greatest_swell(influences, count, k);
    double length = vec3_distance(capsule->a, capsule->b), radius = max_of(capsule->ra, capsule->rb);
    if (swell <= 1e-4 * min_of(capsule->ra, capsule->rb)) // The capsule's own march is no more precise than this.
        return true;
    swell += 0.005 * min_of(k, radius + swell); // So that a march starts clear of the surface.
    from = max_of(from, min_of(-capsule->ra, length - capsule->rb) - swell);
    to = min_of(to, max_of(capsule->ra, length + capsule->rb) + swell);
    if (from >= to)
        return true;
    if (!ARRAY_RESERVE(words->items, words->capacity, words->count + FILLET_HEADER_WORDS + 1 + count))
        return false;
    Fillet *fillet = (Fillet *)&words->items[words->count];
    *fillet = (Fillet){1, (float)from, (float)to, (float)swell};
    fillet->parts[0] = part;
    for (size_t i = 0; i < count; i++)
        if (influences[i].gap < k + swell)
            fillet->parts[fillet->count++] = influences[i].part;
    words->count += fillet->count > 1 ? FILLET_HEADER_WORDS + fillet->count : 0;
    return true;
}

// Returns BLEND_MAX_NEIGHBOURS if there are too many.
static size_t find_influences(const Shape *shape, uint32_t part, Influence *influences)
{
    const Capsule *own = &shape->parts[part].capsule;
    Vec3 axis = vec3_normalize(vec3_sub(own->b, own->a));
    // Once it is floats, a very short segment may point anywhere, so all its neighbours count all along it.
    bool has_axis = vec3_distance(own->a, own->b) > 0.01 * (max_of(own->ra, own->rb) + shape->swell);
    size_t count = 0;
    NeighbourWalk walk;
    neighbour_walk_start(&walk, shape, own, 2 * shape->swell);
    for (Neighbour found; count < BLEND_MAX_NEIGHBOURS && neighbour_walk_next(&walk, &found);) {
        const Capsule *other = &shape->parts[found.part].capsule;
        double a = vec3_dot(vec3_sub(other->a, own->a), axis), b = vec3_dot(vec3_sub(other->b, own->a), axis);
        double reach = has_axis ? shape->swell : INFINITY;
        if (found.part != part)
            influences[count++] = (Influence){
                min_of(a - other->ra, b - other->rb) - reach, max_of(a + other->ra, b + other->rb) + reach, found.gap,
                joint_excess(&shape->parts[part], &shape->parts[found.part], shape->swell), found.part};
    }
    return count;
}

// Appends a part's records: one for each run of influences that overlap.
static bool add_fillets_of(U32List *words, const Shape *shape, uint32_t part)
{
    Influence influences[BLEND_MAX_NEIGHBOURS];
    size_t count = shape->parts[part].alive ? find_influences(shape, part, influences) : 0;
    if (count == BLEND_MAX_NEIGHBOURS)
        return false;
    qsort(influences, count, sizeof *influences, compare_influences);
    for (size_t first = 0, end = 0; first < count; first = end) {
        double to = influences[first].to;
        for (; end < count && influences[end].from <= to; end++)
            to = max_of(to, influences[end].to);
        if (!add_fillet(words, shape, part, influences + first, end - first, to))
            return false;
    }
    return true;
}

// The greatest swell of the records from `word` on.
static float swell_of(const U32List *words, size_t word)
{
    float swell = 0;
    while (word < words->count) {
        const Fillet *fillet = (const Fillet *)&words->items[word];
        swell = fmaxf(swell, fillet->swell);
        word += FILLET_HEADER_WORDS + fillet->count;
    }
    return swell;
}

static bool build_block(Fillets *fillets, const Shape *shape, uint32_t first, uint32_t end)
{
    U32List words = {0};
    bool ok = true;
    for (uint32_t part = first; ok && part < end; part++) {
        uint32_t start = (uint32_t)words.count;
        ok = add_fillets_of(&words, shape, part);
        uint32_t size = (uint32_t)words.count - start;
        fillets->places[part] = (FilletPlace){start, size, size, swell_of(&words, start), shape->parts[part].capsule};
    }
    size_t base;
#pragma omp critical(fillet_words)
    {
        base = fillets->words.count;
        ok = ok && base < (size_t)4 * BLEND_MAX_ALL_NEIGHBOURS &&
             u32_list_append(&fillets->words, words.items, words.count);
    }
    for (uint32_t part = first; ok && part < end; part++)
        fillets->places[part].first += (uint32_t)base;
    free(words.items);
    return ok;
}

static bool rebuild(Fillets *fillets, const Shape *shape)
{
    atomic_bool ok = true;
    fillets->words.count = 0;
#pragma omp parallel for schedule(dynamic) if (shape->part_slots > BLOCK_PARTS)
    for (uint32_t first = 0; first < shape->part_slots; first += BLOCK_PARTS) {
        uint32_t end = shape->part_slots - first < BLOCK_PARTS ? shape->part_slots : first + BLOCK_PARTS;
        if (ok && !build_block(fillets, shape, first, end))
            ok = false;
    }
    fillets->words_when_built = fillets->words.count;
    fillets->rebuilt = true;
    return ok;
}

static bool list_neighbours(U32List *parts, const Shape *shape, const Capsule *capsule)
{
    NeighbourWalk walk;
    neighbour_walk_start(&walk, shape, capsule, 2.001 * shape->swell); // A little over, so rounding misses none.
    for (Neighbour found; neighbour_walk_next(&walk, &found);)
        if (!u32_list_append(parts, &found.part, 1))
            return false;
    return true;
}

// Lists the changed parts with their neighbours, old and new. False when starting again is the better course.
static bool list_changed(Fillets *fillets, const Shape *shape, JournalChanges changes)
{
    U32List *changed = &fillets->changed;
    if (!u32_list_append(changed, changes.entries, changes.count))
        return false;
    u32_list_make_unique(changed);
    for (size_t i = 0, count = changed->count; i < count; i++) {
        uint32_t part = changed->items[i];
        if (changed->count > 1000 + shape->part_slots ||
            !list_neighbours(changed, shape, &shape->parts[part].capsule) ||
            (part < fillets->place_count && !list_neighbours(changed, shape, &fillets->places[part].capsule)))
            return false;
    }
    u32_list_make_unique(changed);
    return true;
}

// Makes a part's records at the end of the words, and moves them to their old place if they fit there.
static bool rewrite(Fillets *fillets, const Shape *shape, uint32_t part)
{
    U32List *words = &fillets->words;
    FilletPlace *place = &fillets->places[part];
    uint32_t end = (uint32_t)words->count;
    if (!add_fillets_of(words, shape, part))
        return false;
    place->size = (uint32_t)words->count - end;
    place->swell = swell_of(words, end);
    place->capsule = shape->parts[part].capsule;
    if (place->size > place->room) {
        place->first = end;
        place->room = place->size;
    } else if (place->size > 0) {
        memcpy(words->items + place->first, words->items + end, place->size * sizeof *words->items);
        words->count = end;
    }
    return true;
}

bool fillets_update(Fillets *fillets, const Shape *shape, JournalChanges changes, Error *error)
{
    if (shape->swell == 0) {
        fillets_release(fillets);
        return true;
    }
    fillets->rebuilt = false;
    fillets->changed.count = 0;
    bool ok = ARRAY_RESERVE(fillets->places, fillets->place_capacity, shape->part_slots);
    bool wasteful = fillets->words.count > 2 * fillets->words_when_built + 4096;
    if (ok && !changes.everything && !wasteful && fillets->blend == shape->swell &&
        list_changed(fillets, shape, changes)) {
        for (size_t part = fillets->place_count; part < shape->part_slots; part++)
            fillets->places[part] = (FilletPlace){0};
        for (size_t i = 0; ok && i < fillets->changed.count; i++)
            ok = rewrite(fillets, shape, fillets->changed.items[i]);
    } else {
        ok = ok && rebuild(fillets, shape);
    }
    fillets->place_count = shape->part_slots;
    fillets->blend = shape->swell;
    if (!ok)
        fillets_release(fillets);
    return ok || (blend_budget_check(shape, error) && error_out_of_memory(error));
}

void fillets_release(Fillets *fillets)
{
    free(fillets->words.items);
    free(fillets->changed.items);
    free(fillets->places);
    *fillets = (Fillets){0};
}
