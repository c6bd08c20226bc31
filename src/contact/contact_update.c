// A pair must be rechecked when one of its segments has changed, and also when the path that makes it a joint has.
#include "contact/contact_update.h"

#include "base/allocate.h"
#include "base/containers/u32_list.h"
#include "contact/search/contact_probe.h"
#include "contact/search/lone_somata.h"
#include "geom/gap.h"

#include <string.h>

enum {
    WORK_BUDGET = 2000000,  // in the steps of contact_probe_work
    WORK_OF_A_SEGMENT = 50, // to read it again and refit the tree
    WORK_OF_A_SOMA = 100,   // to probe it
};

// A changed segment, with the lesser of its lengths before and after.
typedef struct {
    uint32_t segment;
    double length;
} Change;

typedef struct {
    ContactTracker *tracker;
    const Scene *scene;
    Change *changes;
    size_t change_count, change_capacity;
    U32List corners; // of changed faces, with repeats
    ProxyList stale; // the proxies to probe; their segments are marked
    uint64_t work;
    bool failed;
} Update;

static bool can_continue(const Update *update)
{
    return !update->failed && !update->stale.failed && update->work <= WORK_BUDGET;
}

static void mark_stale(Update *update, uint32_t proxy)
{
    bool *mark = &update->tracker->marks[update->tracker->segments.items[proxy].segment];
    if (!*mark)
        proxy_list_add(&update->stale, proxy);
    *mark = true;
}

static double length_of(const SegmentProxy *proxy)
{
    return proxy->present ? vec3_length_unflushed(vec3_sub(proxy->capsule.b, proxy->capsule.a)) : INFINITY;
}

static bool same_solid(const SegmentProxy *x, const SegmentProxy *y)
{
    const Capsule *p = &x->capsule, *q = &y->capsule;
    return x->present == y->present && (!x->present || (x->group == y->group && vec3_equal(p->a, q->a) &&
                                                        vec3_equal(p->b, q->b) && p->ra == q->ra && p->rb == q->rb));
}

static void note_change(Update *update, const SegmentProxy *before, const SegmentProxy *after)
{
    update->work += WORK_OF_A_SEGMENT;
    if (!ARRAY_RESERVE(update->changes, update->change_capacity, update->change_count + 1)) {
        update->failed = true;
        return;
    }
    update->changes[update->change_count++] = (Change){after->segment, min_of(length_of(before), length_of(after))};
    mark_stale(update, update->tracker->segments.proxy_of_segment[after->segment]);
}

static void reread_segment(Update *update, uint32_t segment)
{
    SegmentTree *segments = &update->tracker->segments;
    SegmentProxy proxy = proxy_from_scene(update->scene, segment),
                 *known = &segments->items[segments->proxy_of_segment[segment]];
    update->work += 2;
    if (same_solid(known, &proxy)) {
        memcpy(known->degrees, proxy.degrees, sizeof proxy.degrees);
    } else {
        note_change(update, known, &proxy);
        segment_tree_store(segments, &proxy);
    }
}

// A face has no contacts, but a joint's path may take its sides.
static void note_face(Update *update, uint32_t face)
{
    if (update->scene->segment_count == 0)
        return;
    update->work += 2;
    update->failed |= !u32_list_append(&update->corners, update->scene->faces[face].nodes, 3);
}

static void reread_changes(Update *update)
{
    const Scene *scene = update->scene;
    SegmentTree *segments = &update->tracker->segments;
    uint32_t known = segments->count;
    update->work += (uint64_t)(scene->segment_slots - known) * WORK_OF_A_SEGMENT;
    update->failed = can_continue(update) && !segment_tree_grow(segments, scene);
    for (uint32_t segment = known; segment < scene->segment_slots && can_continue(update); segment++)
        note_change(update, &segments->items[segment], &segments->items[segment]);

    JournalChanges changes = journal_since(&scene->journal, update->tracker->revision);
    for (uint32_t segment = 0; changes.everything && segment < known && can_continue(update); segment++)
        reread_segment(update, segment);
    for (uint32_t face = 0; changes.everything && face < scene->face_slots && can_continue(update); face++)
        note_face(update, face);
    for (size_t i = 0; i < changes.count && can_continue(update); i++) {
        uint32_t entry = changes.entries[i];
        if (entry >= SCENE_CHANGED_FACE) {
            note_face(update, entry - SCENE_CHANGED_FACE);
            continue;
        }
        if (entry >= SCENE_CHANGED_SEGMENT) {
            reread_segment(update, entry - SCENE_CHANGED_SEGMENT);
            continue;
        }
        for (uint32_t s = scene->nodes[entry].first_segment; s != NO_INDEX && can_continue(update);
             s = scene_next_segment(scene, s, entry))
            reread_segment(update, s);
        for (uint32_t f = scene->nodes[entry].first_face; f != NO_INDEX && can_continue(update);
             f = scene_next_face(scene, f, entry))
            note_face(update, f);
    }
}

// A face counts, changed or not.
static bool has_unchanged_member(Update *update, uint32_t node)
{
    const Scene *scene = update->scene;
    uint32_t s = scene->nodes[node].first_segment;
    for (; s != NO_INDEX && update->tracker->marks[s]; s = scene_next_segment(scene, s, node))
        update->work++;
    return s != NO_INDEX || scene->nodes[node].face_degree > 0;
}

// Marks the segments whose joint paths could run through a change. Such a path is at most 4 r + 2 clearance long, where
// r is the pair's greater radius, or else at most the tolerance. From the thicker segment it must first reach a node
// between an unchanged segment and a changed one, and then cover the whole changed one. So it is enough to search that
// far around those nodes. A changed face's sides may have had any length.
static void mark_joints_through_changes(Update *update)
{
    const double safety_factor = 1.001;
    PairRules rules = update->tracker->rules;
    double slack = safety_factor * (2 * rules.clearance + 5 * rules.tolerance);
    ProxyList found = {0};
    for (size_t i = 0; i < update->change_count && can_continue(update); i++) {
        Change change = update->changes[i];
        double margin = slack - change.length / safety_factor;
        for (int end = 0; end < 2; end++) {
            uint32_t node = update->scene->segments[change.segment].nodes[end];
            if (has_unchanged_member(update, node))
                segment_tree_find_reaching(&update->tracker->segments, update->scene->nodes[node].data.position, margin,
                                           4 * safety_factor, &found);
        }
        update->work += found.visits;
        found.visits = 0;
    }
    u32_list_make_unique(&update->corners);
    for (size_t i = 0; i < update->corners.count && can_continue(update); i++) {
        segment_tree_find_reaching(&update->tracker->segments,
                                   update->scene->nodes[update->corners.items[i]].data.position, slack,
                                   4 * safety_factor, &found);
        update->work += found.visits;
        found.visits = 0;
    }
    for (size_t i = 0; i < found.count; i++)
        mark_stale(update, found.items[i]);
    update->failed |= found.failed;
    free(found.items);
}

static void probe_stale_proxies(Update *update, ContactList *found)
{
    const ContactTracker *tracker = update->tracker;
    ContactProbe probe = {.segments = &tracker->segments,
                          .rules = tracker->rules,
                          .probed = tracker->marks,
                          .paths = {.scene = update->scene}};
    uint64_t earlier_work = update->work;
    for (size_t i = 0; i < update->stale.count && can_continue(update); i++) {
        update->failed = !contact_probe_proxy(&probe, update->stale.items[i], found);
        update->work = earlier_work + contact_probe_work(&probe);
    }
    contact_probe_release(&probe);
}

// Lone somata are few, so every update probes them all.
static void probe_somata(Update *update, ContactList *found)
{
    ContactTracker *tracker = update->tracker;
    lone_somata_update(&tracker->somata, update->scene, journal_since(&update->scene->journal, tracker->revision));
    update->work += (uint64_t)tracker->somata.count * WORK_OF_A_SOMA;
    ContactSearch search = {tracker->rules, .limit = tracker->limit};
    if (can_continue(update))
        update->failed = !lone_somata_probe(update->scene, &tracker->somata, &tracker->segments, search, found);
}

static bool is_stale(const ContactTracker *tracker, const Contact *contact)
{
    return contact_side_is_soma(contact->segments[1]) || tracker->marks[contact->segments[0]] ||
           tracker->marks[contact->segments[1]];
}

// Removes the contacts of the somata and of the marked segments. A fresh contact of the same pair overwrites the old
// one, so in most frames of a drag nothing has to shift. Afterwards `fresh` holds only new pairs.
static bool replace_stale(ContactTracker *tracker, ContactList *fresh)
{
    ContactList *list = &tracker->list;
    size_t kept = 0, next = 0, unplaced = 0;
    bool changed = fresh->count > 0;
    for (size_t i = 0; i < list->count; i++) {
        const Contact *contact = &list->items[i];
        if (is_stale(tracker, contact)) {
            changed = true;
            list->counts[contact->kind]--;
            while (next < fresh->count && contact_compare(&fresh->items[next], contact) < 0)
                fresh->items[unplaced++] = fresh->items[next++];
            if (next == fresh->count || contact_compare(&fresh->items[next], contact) > 0)
                continue;
            contact = &fresh->items[next++];
            list->counts[contact->kind]++;
        }
        if (contact != &list->items[kept])
            list->items[kept] = *contact;
        kept++;
    }
    while (next < fresh->count)
        fresh->items[unplaced++] = fresh->items[next++];
    fresh->count = unplaced;
    list->count = kept;
    return changed;
}

static bool extend_marks(ContactTracker *tracker, size_t needed)
{
    size_t old = tracker->mark_count;
    if (!ARRAY_RESERVE(tracker->marks, tracker->mark_count, needed))
        return false;
    if (tracker->mark_count > old)
        memset(tracker->marks + old, 0, (tracker->mark_count - old) * sizeof *tracker->marks);
    return true;
}

UpdateOutcome contact_tracker_update(ContactTracker *tracker, const Scene *scene)
{
    if (tracker->revision == scene->journal.revision)
        return UPDATE_SAME;
    if (!extend_marks(tracker, scene->segment_slots))
        return UPDATE_OUT_OF_MEMORY;
    Update update = {.tracker = tracker, .scene = scene};
    ContactList fresh = {0};
    bool had_somata = tracker->somata.count > 0;
    reread_changes(&update);
    mark_joints_through_changes(&update);
    probe_stale_proxies(&update, &fresh);
    probe_somata(&update, &fresh);
    if (fresh.count > 1)
        qsort(fresh.items, fresh.count, sizeof(Contact), contact_compare);
    tracker->list.truncated |= fresh.truncated;

    UpdateOutcome outcome = update.failed || update.stale.failed ? UPDATE_OUT_OF_MEMORY : UPDATE_TOO_LARGE;
    if (can_continue(&update)) {
        bool any_stale = update.stale.count > 0 || had_somata || tracker->somata.count > 0;
        outcome = any_stale && replace_stale(tracker, &fresh) ? UPDATE_CHANGED : UPDATE_SAME;
        outcome = contact_list_merge(&tracker->list, &fresh, tracker->limit) ? outcome : UPDATE_OUT_OF_MEMORY;
    }
    for (size_t i = 0; i < update.stale.count; i++)
        tracker->marks[tracker->segments.items[update.stale.items[i]].segment] = false;
    tracker->revision = scene->journal.revision;
    free(update.changes);
    free(update.corners.items);
    free(update.stale.items);
    contact_list_release(&fresh);
    return outcome;
}

void contact_tracker_release(ContactTracker *tracker)
{
    segment_tree_release(&tracker->segments);
    contact_list_release(&tracker->list);
    index_set_release(&tracker->somata);
    free(tracker->marks);
    *tracker = (ContactTracker){0};
}
