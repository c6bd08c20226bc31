// Kruskal's algorithm chooses the joins, and each is a bridge. Where its two ends prove to be the same point with the
// same radius, they are welded. Elsewhere the bridge stays, as SWC files themselves show a step in radius.
#include "edit/repair/graft.h"

#include "base/allocate.h"
#include "base/containers/disjoint_sets.h"
#include "contact/contacts.h"
#include "edit/repair/bridge.h"
#include "edit/repair/rewire/balls.h"
#include "geom/gap.h"
#include "scene/graph/components.h"
#include "scene/graph/roots.h"
#include "scene/swc_types.h"

#include <string.h>

typedef struct {
    const Scene *scene;
    Components components;
    bool *is_tracing; // by piece
    bool somata_only;
} Pieces;

// Release them either way.
static bool pieces_find(Pieces *pieces, History *history)
{
    const Scene *scene = pieces->scene = history->scene;
    if (!components_find(&pieces->components, scene, NULL) ||
        !(pieces->is_tracing = allocate_zeroed(pieces->components.piece_count, sizeof(bool)))) {
        history_out_of_memory(history);
        return false;
    }
    for (uint32_t node = 0; node < scene->node_slots; node++)
        if (scene->nodes[node].alive && scene->nodes[node].data.style.has_type)
            pieces->is_tracing[pieces->components.piece_of[node]] = true;
    return !history->failed;
}

static void pieces_release(Pieces *pieces)
{
    components_release(&pieces->components);
    free(pieces->is_tracing);
}

static uint32_t piece_of(const Pieces *pieces, uint32_t entry)
{
    uint32_t node = contact_side_is_soma(entry) ? entry - CONTACT_SOMA : pieces->scene->segments[entry].nodes[0];
    return pieces->components.piece_of[node];
}

bool *graft_find_traced(History *history)
{
    const Scene *scene = history->scene;
    Pieces pieces = {0};
    bool *traced = pieces_find(&pieces, history) ? allocate_zeroed(scene->node_slots, sizeof *traced) : NULL;
    if (!traced)
        history_out_of_memory(history);
    for (uint32_t node = 0; traced && node < scene->node_slots; node++)
        traced[node] = scene->nodes[node].alive && pieces.is_tracing[pieces.components.piece_of[node]];
    pieces_release(&pieces);
    return traced;
}

static bool may_be_grafted(const void *context, uint32_t a, uint32_t b)
{
    const Pieces *pieces = context;
    uint32_t first = piece_of(pieces, a), second = piece_of(pieces, b);
    return first != second && (pieces->is_tracing[first] || pieces->is_tracing[second]) &&
           (!pieces->somata_only || contact_side_is_soma(a) || contact_side_is_soma(b));
}

// A break in a tracing lies between two loose ends, or at least at one. Branches that only pass each other come last.
static int loose_ends_at(const Scene *scene, const Contact *contact, double tolerance)
{
    int count = 0;
    for (int which = 0; which < 2; which++) {
        ContactSide side = contact_side(scene, contact->segments[which]);
        bool is_loose = false;
        for (int end = 0; end < 2; end++) {
            const Node *node = &scene->nodes[side.nodes[end]];
            is_loose |= (node->degree <= 1 || is_root_of_tracing(scene, side.nodes[end])) &&
                        vec3_distance(node->data.position, contact->points[which]) <= tolerance;
        }
        count += is_loose;
    }
    return count;
}

// Leaves in the list only the contacts to join, each with its earlier piece first.
static void choose_joins(History *history, const Pieces *pieces, ContactList *contacts, double tolerance)
{
    uint32_t *joined = disjoint_sets_create(pieces->components.piece_count);
    bool *chosen = allocate_zeroed(contacts->count, sizeof *chosen);
    if (!joined || !chosen)
        history_out_of_memory(history);
    for (int ends = 2; joined && chosen && ends >= 0; ends--) {
        for (size_t i = 0; i < contacts->count; i++) {
            const Contact *contact = &contacts->items[i];
            uint32_t a = piece_of(pieces, contact->segments[0]), b = piece_of(pieces, contact->segments[1]);
            if (disjoint_sets_find(joined, a) != disjoint_sets_find(joined, b) &&
                loose_ends_at(pieces->scene, contact, tolerance) == ends)
                chosen[i] = disjoint_sets_join(joined, a, b);
        }
    }
    size_t kept = 0;
    for (size_t i = 0; chosen && i < contacts->count; i++) {
        Contact contact = contacts->items[i];
        if (piece_of(pieces, contact.segments[1]) < piece_of(pieces, contact.segments[0]))
            contact = (Contact){contact.kind,
                                {contact.segments[1], contact.segments[0]},
                                .points = {contact.points[1], contact.points[0]}};
        if (chosen[i])
            contacts->items[kept++] = contact;
    }
    contacts->count = kept;
    free(chosen);
    free(joined);
}

// Returns how many pieces fewer there are.
static size_t graft_once(Repair *repair, ContactSearch search, bool somata_only, double rounding)
{
    History *history = repair->history;
    Pieces pieces = {.somata_only = somata_only};
    ContactList contacts = {0};
    search.filter = (PairFilter){may_be_grafted, &pieces};
    if (pieces_find(&pieces, history) && pieces.components.piece_count > 1)
        history->failed = !contacts_find_between_axes(history->scene, search, &contacts, &history->error);
    if (contacts.count > 0) {
        choose_joins(history, &pieces, &contacts, max_of(search.rules.tolerance, rounding));
        bridge_contacts(repair, contacts.items, contacts.count, (BridgeRules){rounding, 0, true});
    }
    size_t count = contacts.count;
    contact_list_release(&contacts);
    pieces_release(&pieces);
    return history->failed ? 0 : count;
}

// Whether two nodes are one point given twice, so that a weld loses nothing.
static bool is_repeat(const Scene *scene, const NodeData *a, const NodeData *b, double rounding)
{
    const NodeStyle *p = &a->style, *q = &b->style;
    return vec3_length_unflushed(vec3_sub(a->position, b->position)) <= rounding &&
           !radii_differ(p->radius, q->radius) &&
           (swc_type_of(a) == swc_type_of(b) || swc_is_soma(a) || swc_is_soma(b)) && !p->soma_side && !q->soma_side &&
           (!p->keys || !q->keys || strcmp(scene_text(scene, p->keys), scene_text(scene, q->keys)) == 0);
}

// By node, whether its segments are in several groups or have radii of their own. NULL when out of memory.
static bool *find_mixed_nodes(const Scene *scene)
{
    bool *mixed = allocate_zeroed(scene->node_slots, sizeof *mixed);
    for (const Segment *s = scene->segments; mixed && s < scene->segments + scene->segment_slots; s++)
        for (int end = 0; end < 2 && s->alive; end++)
            mixed[s->nodes[end]] |=
                s->style.has_radii ||
                s->style.group != scene->segments[scene->nodes[s->nodes[end]].first_segment].style.group;
    return mixed;
}

static void weld_repeats(Repair *repair, double rounding)
{
    History *history = repair->history;
    const Scene *scene = history->scene;
    bool *traced = graft_find_traced(history), *mixed = find_mixed_nodes(scene);
    if (!mixed)
        history_out_of_memory(history);
    Rewiring rewiring;
    bool ok = rewiring_start(&rewiring, repair, rounding) && traced && mixed;
    for (uint32_t s = 0; ok && s < scene->segment_slots; s++) {
        uint32_t a = scene->segments[s].nodes[0], b = scene->segments[s].nodes[1];
        if (segment_is_solid(scene, s) && traced[a] && !mixed[a] && !mixed[b] && !scene->segments[s].keys &&
            is_repeat(scene, &scene->nodes[a].data, &scene->nodes[b].data, rounding))
            rewiring_weld(&rewiring, a, b);
    }
    rewiring_finish(&rewiring);
    free(traced);
    free(mixed);
}

static size_t less_or_zero(size_t count, size_t less)
{
    return count > less ? count - less : 0;
}

size_t graft_pieces(Repair *repair, ContactSearch search, bool somata_only)
{
    const Scene *scene = repair->scope.scene;
    double rounding = min_of(search.rules.tolerance, contacts_default_tolerance(scene));
    uint32_t old_nodes = scene->node_slots;
    size_t bridges = 0;
    for (size_t more = 1; more > 0; bridges += more)
        more = graft_once(repair, search, somata_only, rounding);
    RewireCounts before = repair->counts;
    weld_repeats(repair, rounding);

    // What was added here and has gone again is no change to report.
    for (uint32_t node = old_nodes; node < scene->node_slots; node++)
        repair->counts.welded -= !scene->nodes[node].alive && repair->counts.welded > before.welded;
    size_t dropped = repair->counts.dropped - before.dropped;
    repair->counts.dropped = before.dropped + less_or_zero(dropped, bridges);
    return less_or_zero(bridges, dropped);
}

static bool is_in_one_tracing(const void *context, uint32_t a, uint32_t b)
{
    const Pieces *pieces = context;
    return piece_of(pieces, a) == piece_of(pieces, b) && pieces->is_tracing[piece_of(pieces, a)];
}

size_t graft_count_crossings(Repair *repair, ContactSearch search)
{
    History *history = repair->history;
    Pieces pieces = {0};
    ContactList contacts = {0};
    search.filter = (PairFilter){is_in_one_tracing, &pieces};
    if (pieces_find(&pieces, history))
        history->failed = !contacts_find_between_axes(history->scene, search, &contacts, &history->error);
    size_t count = contacts.count;
    contact_list_release(&contacts);
    pieces_release(&pieces);
    return count;
}

void graft_add_radius_steps(History *history, uint32_t first)
{
    const Scene *scene = history->scene;
    for (uint32_t s = first, count = scene->segment_slots; s < count && !history->failed; s++) {
        Segment old = scene->segments[s];
        if (!segment_is_solid(scene, s) || !old.style.has_radii)
            continue;
        SegmentStyle plain = {.group = old.style.group};
        uint32_t ends[2] = {old.nodes[0], old.nodes[1]};
        history_remove_segment(history, s);
        for (int end = 0; end < 2; end++) {
            NodeData step = scene->nodes[old.nodes[end]].data;
            if (!radii_differ(step.style.radius, old.style.radii[end]))
                continue;
            // It is part of the branch, so it takes after the segment's other end.
            const NodeData *other = &scene->nodes[old.nodes[!end]].data;
            step.style = node_style_derive(swc_is_soma(other) ? step.style : other->style, INHERIT_SPLIT);
            step.style.radius = old.style.radii[end];
            ends[end] = history_add_node(history, step);
            history_add_segment(history, end ? ends[1] : old.nodes[0], end ? old.nodes[1] : ends[0], 0, plain);
        }
        history_add_segment(history, ends[0], ends[1], old.keys, plain);
    }
}
