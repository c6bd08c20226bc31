#include "mesh/brep/crossings.h"

#include "base/allocate.h"
#include "base/tasks/parallel.h"

static inline bool have_the_same_side(const uint32_t a[3], const uint32_t b[3])
{
    bool same = false;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            same |= (a[i] == b[j]) & (a[i == 2 ? 0 : i + 1] == b[j == 2 ? 0 : j + 1]);
    return same;
}

static inline bool are_clear(const Facet *a, const Facet *b, double gap)
{
    return !have_the_same_side(a->vertices, b->vertices) && facets_are_clear(a, b, gap);
}

bool tile_is_clear(const Model *model, const Tile *tile)
{
    const U32List *neighbours = &model->faces[tile->body].neighbours;
    Facet facet = tile_facet(model, tile);
    BoxQuery query = query_of(tile->box);
    for (size_t i = 0; i <= neighbours->count; i++) {
        const BodyFace *face = &model->faces[i < neighbours->count ? neighbours->items[i] : tile->body];
        size_t count = query_overlaps(&query, &face->box) ? face->tile_count : 0;
        for (size_t j = 0; j < count; j++) {
            const Tile *other = &face->tiles[j];
            if (!query_overlaps(&query, &other->box) || other == tile || !tile_is_alive(other))
                continue;
            Facet near = tile_facet(model, other);
            if (!are_clear(&facet, &near, 0))
                return false;
        }
    }
    return true;
}

typedef struct {
    Model *model;
    double gap;
    Crossings *crossings;
    ParallelLock lock;
} Search;

static void record(Search *search, Tile *a, Tile *b)
{
    Crossings *found = search->crossings;
    parallel_lock(&search->lock);
    if (model_allocated(search->model, ARRAY_RESERVE(found->items, found->capacity, found->count + 1)))
        found->items[found->count++] = (Crossing){{a, b}};
    parallel_unlock(&search->lock);
}

// `facets` are those of the first face's tiles, and `near` has room for as many indices.
static void search_pair(Search *search, const BodyFace *face, const BodyFace *other, const Facet *facets,
                        uint32_t *near)
{
    BoxQuery in_face = query_of(face->box), in_other = query_of(other->box);
    if (!query_overlaps(&in_face, &other->box))
        return;
    size_t count = 0;
    for (uint32_t i = 0; i < face->tile_count; i++) {
        near[count] = i;
        count += query_overlaps(&in_other, &face->tiles[i].box) && tile_is_alive(&face->tiles[i]);
    }
    for (size_t j = 0; j < other->tile_count && count > 0; j++) {
        Tile *tile = &other->tiles[j];
        if (!tile_is_alive(tile) || !query_overlaps(&in_face, &tile->box))
            continue;
        BoxQuery query = query_of(tile->box);
        Facet facet = {.vertices = {UINT32_MAX}};
        for (size_t i = 0; i < count && (face != other || near[i] < j); i++) {
            if (!query_overlaps(&query, &face->tiles[near[i]].box))
                continue;
            if (facet.vertices[0] == UINT32_MAX)
                facet = face == other ? facets[j] : tile_facet(search->model, tile);
            if (!are_clear(&facets[near[i]], &facet, search->gap))
                record(search, &face->tiles[near[i]], tile);
        }
    }
}

static void search_faces(void *context, size_t first, size_t end)
{
    Search *search = context;
    Model *model = search->model;
    Facet *facets = NULL;
    U32List near = {0};
    size_t capacity = 0;
    for (const BodyFace *face = model->faces + first; face < model->faces + end; face++) {
        if (!face->is_unchecked ||
            !model_allocated(model, ARRAY_RESERVE(facets, capacity, face->tile_count) &&
                                        ARRAY_RESERVE(near.items, near.capacity, face->tile_count)))
            continue;
        for (size_t i = 0; i < face->tile_count; i++)
            if (tile_is_alive(&face->tiles[i]))
                facets[i] = tile_facet(model, &face->tiles[i]);
        for (size_t i = 0; i <= face->neighbours.count; i++) {
            const BodyFace *other = i < face->neighbours.count ? &model->faces[face->neighbours.items[i]] : face;
            if (other >= face || !other->is_unchecked)
                search_pair(search, face, other, facets, near.items);
        }
    }
    free(facets);
    free(near.items);
}

static int compare_crossings(const void *first, const void *second)
{
    for (int i = 0; i < 2; i++) {
        const Tile *a = ((const Crossing *)first)->tiles[i], *b = ((const Crossing *)second)->tiles[i];
        if (a != b)
            return (a->body != b->body ? a->body < b->body : a < b) ? -1 : 1;
    }
    return 0;
}

bool crossings_find(Model *model, double gap, double progress_start, double progress_end, Crossings *crossings)
{
    crossings->count = 0;
    if (!model_run(model, progress_start, progress_end, search_faces, &(Search){model, gap, crossings, {0}}))
        return false;
    for (uint32_t i = 0; i < model->count; i++)
        model->faces[i].is_unchecked = false;
    if (crossings->count > 0)
        qsort(crossings->items, crossings->count, sizeof *crossings->items, compare_crossings);
    return true;
}
