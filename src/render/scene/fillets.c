#include "render/scene/fillets.h"

#include "base/allocate.h"
#include "base/tasks/parallel.h"
#include "field/fillet_bounds.h"

#include <string.h>

enum { SMALL_SCENE_PARTS = 3000, SPARE_WORDS = 4096 };

typedef struct {
    U32List records, lists;
    bool failed;
} Built;

typedef struct {
    Clusters *clusters;
    const Shape *shape;
    const uint32_t *indices;
    Built built[FILLET_CLUSTERS_AT_ONCE];
} Building;

// Turns the neighbours' indices into the words that shaders/march/fillets.glsl reads. False when a neighbour is
// oversized, or its index or its nodes' degrees do not fit in a word.
static bool pack_neighbours(const Clusters *clusters, const Shape *shape, PartFillets *found)
{
    for (uint32_t *word = found->neighbours; word < found->neighbours + found->neighbour_count; word++) {
        const double *shares = shape->parts[*word].shares;
        if (*word >> 24 ||
            (clusters->has_oversized && clusters->items[*word / CLUSTER_PARTS].oversized & part_bit(*word)))
            return false;
        for (int end = 0; end < 2; end++) {
            double count = shares[end] < 1 ? shares[end] / (1 - shares[end]) + 0.5 : 15;
            if (count > 15)
                return false;
            *word |= (uint32_t)count << (24 + 4 * end);
        }
    }
    return true;
}

static void add_fillets(Built *built, Cluster *cluster, const Shape *shape, uint32_t part, const PartFillets *found)
{
    const Capsule *capsule = &shape->parts[part].capsule;
    for (const FilletBounds *bounds = found->fillets; bounds < found->fillets + found->fillet_count; bounds++) {
        uint32_t start = (uint32_t)built->lists.count, words[FILLET_WORDS];
        Fillet fillet = {part,
                         start,
                         start + bounds->count,
                         (float)bounds->from,
                         (float)bounds->to,
                         (float)bounds->swell,
                         (float)shape_group_of(shape, part)->blend};
        memcpy(words, &fillet, sizeof fillet);
        built->failed = built->failed || !u32_list_append(&built->records, words, FILLET_WORDS) ||
                        !u32_list_append(&built->lists, found->neighbours + bounds->first, bounds->count);
        coverage_add(&cluster->fillets, bounds->to - bounds->from, max_of(capsule->ra, capsule->rb) + bounds->swell,
                     bounds->count + 1);
    }
}

// A part with more neighbours than this is drawn by cells. Cells cost the host more than fillets do and the device
// less, above all where thick capsules overlap, so a small scene switches to them sooner.
static uint32_t most_neighbours(const Shape *shape, const Cluster *cluster)
{
    bool overlap = cluster->capsules.area + cluster->sides.area > cluster->radius * cluster->radius;
    return shape->part_slots > SMALL_SCENE_PARTS ? 64 : overlap ? 2 : 10;
}

static void build_cluster(void *context, int turn)
{
    Building *building = context;
    const Shape *shape = building->shape;
    uint32_t index = building->indices[turn];
    Cluster *cluster = &building->clusters->items[index];
    Built built = {0};
    cluster->crowded = 0;
    cluster->fillets = (Coverage){0};
    for (uint64_t rest = cluster_whole_parts(cluster); rest; rest &= rest - 1) {
        PartFillets found;
        uint32_t part = first_part(index, rest);
        if (fillet_bounds_find(shape, part, most_neighbours(shape, cluster), &found) &&
            pack_neighbours(building->clusters, shape, &found))
            add_fillets(&built, cluster, shape, part, &found);
        else
            cluster->crowded |= part_bit(part);
    }
    for (size_t word = 0; word < built.records.count; word += FILLET_WORDS) {
        Fillet *fillet = (Fillet *)&built.records.items[word];
        fillet->list_start += (uint32_t)(built.records.count - word);
        fillet->list_end += (uint32_t)(built.records.count - word);
    }
    building->built[turn] = built;
}

// Compacts the array, which edits leave with gaps, and grows it to hold `more` words with room to spare.
static bool make_room(Fillets *fillets, Clusters *clusters, size_t more)
{
    size_t used = more;
    for (Cluster *cluster = clusters->items; cluster < clusters->items + clusters->count; cluster++) {
        cluster->fillet_room = cluster->fillets_known ? cluster->fillet_words : 0;
        used += cluster->fillet_room;
    }
    U32List packed = {0};
    packed.items = allocate_grown(NULL, &packed.capacity, used + used / 2 + SPARE_WORDS, sizeof *packed.items);
    if (!packed.items)
        return false;
    for (Cluster *cluster = clusters->items; cluster < clusters->items + clusters->count; cluster++) {
        if (cluster->fillet_room > 0)
            memcpy(packed.items + packed.count, fillets->words.items + cluster->fillet_first,
                   cluster->fillet_room * sizeof(uint32_t));
        cluster->fillet_first = (uint32_t)packed.count;
        packed.count += cluster->fillet_room;
    }
    free(fillets->words.items);
    fillets->words = packed;
    fillets->repacked = true;
    return true;
}

static bool store(Fillets *fillets, Clusters *clusters, Cluster *cluster, const Built *built)
{
    U32List *words = &fillets->words;
    size_t size = built->records.count + built->lists.count, room = size + size / 8;
    if (size > cluster->fillet_room) {
        if (words->count + room > words->capacity && !make_room(fillets, clusters, room))
            return false;
        cluster->fillet_first = (uint32_t)words->count;
        cluster->fillet_room = (uint32_t)room;
        words->count += room;
    }
    cluster->fillet_words = (uint32_t)size;
    cluster->fillet_count = (uint32_t)(built->records.count / FILLET_WORDS);
    cluster->fillets_known = true;
    if (size > 0) {
        uint32_t *place = words->items + cluster->fillet_first;
        memcpy(place, built->records.items, built->records.count * sizeof *place);
        memcpy(place + built->records.count, built->lists.items, built->lists.count * sizeof *place);
    }
    return true;
}

bool fillets_build(Fillets *fillets, Clusters *clusters, const Shape *shape, const uint32_t *indices, size_t count)
{
    Building building = {.clusters = clusters, .shape = shape, .indices = indices};
    fillets->repacked = false;
    parallel_for((int)count, count > 3, build_cluster, &building);
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        const Built *built = &building.built[i];
        ok = ok && !built->failed && store(fillets, clusters, &clusters->items[indices[i]], built);
        clusters_update_needs_cells(clusters, shape, indices[i]);
        free(built->records.items);
        free(built->lists.items);
    }
    return ok;
}
