// Counts the distinct crossings along each segment. A truncated list gives a lower bound. If that settles nothing, the
// segments are taken in batches, each with a search of its own.
#include "edit/repair/result_size.h"

#include "base/allocate.h"
#include "contact/contacts.h"
#include "geom/gap.h"

enum { BATCHES = 16, BATCH_LIMIT = SCENE_MAX_COUNT / 4 };

typedef struct {
    PairFilter all;
    uint32_t number;
} Batch;

static bool is_in_batch(const void *context, uint32_t a, uint32_t b)
{
    const Batch *batch = context;
    return (a % BATCHES == batch->number || b % BATCHES == batch->number) && batch->all.wants(batch->all.context, a, b);
}

typedef struct {
    uint32_t segment;
    double along; // from its start; negative if it overlaps an earlier segment, which is then counted for both
} Crossing;

static int compare_crossings(const void *first, const void *second)
{
    const Crossing *a = first, *b = second;
    if (a->segment != b->segment)
        return a->segment < b->segment ? -1 : 1;
    return (a->along > b->along) - (a->along < b->along);
}

// Those of one batch, or of all for NO_INDEX. Returns how many it has listed.
static size_t list_crossings(const Scene *scene, const ContactList *contacts, uint32_t batch, Crossing *crossings)
{
    size_t count = 0;
    for (size_t i = 0; i < 2 * contacts->count; i++) {
        const Contact *contact = &contacts->items[i / 2];
        uint32_t segment = contact->segments[i % 2];
        Vec3 start = scene->nodes[scene->segments[segment].nodes[0]].data.position;
        bool is_doubled = contact->kind == CONTACT_OVERLAP && i % 2 == 1;
        if (batch == NO_INDEX || segment % BATCHES == batch)
            crossings[count++] =
                (Crossing){segment, is_doubled ? -1 : vec3_length_unflushed(vec3_sub(contact->points[0], start))};
    }
    return count;
}

// Crossings less than `apart` from each other, or from an end, may become one.
static size_t count_splits(const Scene *scene, Crossing *crossings, size_t count, double apart)
{
    if (count > 1)
        qsort(crossings, count, sizeof *crossings, compare_crossings);
    size_t splits = 0;
    for (size_t i = 0; i < count;) {
        uint32_t segment = crossings[i].segment;
        Capsule axis = contact_side(scene, segment).capsule;
        double length = vec3_length_unflushed(vec3_sub(axis.b, axis.a)), last = crossings[i].along < 0 ? length : 0;
        for (; i < count && crossings[i].segment == segment; i++) {
            if (crossings[i].along > last + apart && crossings[i].along < length - apart) {
                last = crossings[i].along;
                splits++;
            }
        }
    }
    return splits;
}

// Adds the splits of a batch to a number of segments, and fails the step if that passes the limit.
static size_t add_splits(History *history, size_t size, const ContactList *contacts, uint32_t batch, double apart)
{
    const Scene *scene = history->scene;
    Crossing *crossings = allocate_zeroed(2 * contacts->count, sizeof *crossings);
    if (crossings)
        size += count_splits(scene, crossings, list_crossings(scene, contacts, batch, crossings), apart);
    else
        history_out_of_memory(history);
    free(crossings);
    if (size > SCENE_MAX_COUNT)
        history_fail(history, "splitting at every crossing would make more than the limit of 4,000,000 segments");
    return size;
}

void result_size_check(History *history, ContactSearch search, const ContactList *found)
{
    const Scene *scene = history->scene;
    size_t size = scene->segment_count;
    if (size + 2 * found->count <= SCENE_MAX_COUNT)
        return;
    double apart = 2 * max_of(search.rules.tolerance, contacts_default_tolerance(scene));
    add_splits(history, size, found, NO_INDEX, apart);
    Batch batch = {search.filter, 0};
    search.filter = (PairFilter){is_in_batch, &batch};
    search.limit = BATCH_LIMIT;
    ContactList contacts = {0};
    for (; found->truncated && batch.number < BATCHES && !history->failed; batch.number++) {
        history->failed = !contacts_find_between_axes(scene, search, &contacts, &history->error);
        size = add_splits(history, size, &contacts, batch.number, apart);
    }
    contact_list_release(&contacts);
}
