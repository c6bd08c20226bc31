#include "viewer/commands/contact_join.h"

#include "base/allocate.h"
#include "contact/contact_sites.h"
#include "contact/search/contact_probe.h"
#include "viewer/analysis/repair_task.h"

static const double MARKER_REACH = 8; // in points

// NULL unless they are up to date.
static const ContactList *current_contacts(const Editor *editor)
{
    return editor->contacts_revision == editor->session.scene->journal.revision ? editor->contacts : NULL;
}

const Contact *contact_under_cursor(const Editor *editor, ContactKind last)
{
    const ContactList *list = current_contacts(editor);
    const Contact *nearest = NULL;
    double least = viewport_reach_px(&editor->view, MARKER_REACH);
    for (size_t i = 0; list && editor->cursor_in_view && !editor->markers_hidden && i < list->count; i++) {
        Pixel pixel;
        if (list->items[i].kind <= last && viewport_project(&editor->view, contact_center(&list->items[i]), &pixel) &&
            pixel_distance(pixel, editor->latest.cursor) < least) {
            least = pixel_distance(pixel, editor->latest.cursor);
            nearest = &list->items[i];
        }
    }
    return nearest;
}

static const Contact *contact_between(const Editor *editor, uint32_t a, uint32_t b)
{
    const ContactList *list = current_contacts(editor);
    Contact wanted = {.segments = {a < b ? a : b, a < b ? b : a}};
    return list && list->count > 0 ? bsearch(&wanted, list->items, list->count, sizeof wanted, contact_compare) : NULL;
}

const Contact *contact_of_selection(const Editor *editor)
{
    const Selection *selection = &editor->session.selection;
    const Scene *scene = editor->session.scene;
    uint32_t entries[2];
    size_t count = selection->segments.count;
    if (count > 2 || (count < 2 && selection->nodes.count > count + 2))
        return NULL;
    for (size_t i = 0; i < count; i++)
        entries[i] = selection->segments.members[i];
    for (size_t i = 0; i < selection->nodes.count && count < 2; i++)
        if (node_is_lone(&scene->nodes[selection->nodes.members[i]]))
            entries[count++] = CONTACT_SOMA + selection->nodes.members[i];
    return count == 2 ? contact_between(editor, entries[0], entries[1]) : NULL;
}

static uint32_t twin_entry(const EditSession *session, uint32_t entry)
{
    if (!contact_side_is_soma(entry))
        return edit_session_twin_segment(session, entry);
    uint32_t twin = edit_session_twin(session, entry - CONTACT_SOMA);
    return twin == NO_INDEX ? NO_INDEX : CONTACT_SOMA + twin;
}

// `chosen` is a contact and its mirror image. For a crossing or an overlap, gathers all of those at the same sites.
// Otherwise gathers one contact for each site, since one bridging segment is enough.
static bool gather_joins(const Editor *editor, const Contact *const chosen[2], PairRules rules, ContactList *joins)
{
    const ContactList *list = editor->contacts;
    bool bridges = repair_needs_bridge(chosen[0]);
    uint32_t *site_of = contact_sites_number(editor->session.scene, list, rules);
    bool ok = site_of != NULL;
    size_t own = (size_t)(chosen[0] - list->items), image = (size_t)(chosen[1] - list->items);
    for (size_t i = 0; ok && i < list->count; i++) {
        bool wanted = bridges ? i == own || (i == image && site_of[image] != site_of[own])
                              : (site_of[i] == site_of[own] || site_of[i] == site_of[image]);
        if (wanted && repair_needs_bridge(&list->items[i]) == bridges &&
            (ok = ARRAY_RESERVE(joins->items, joins->capacity, joins->count + 1)))
            joins->items[joins->count++] = list->items[i];
    }
    free(site_of);
    return ok;
}

// The node nearest to the contact, among its segments' ends and the nodes from `first_new` on.
static void select_joint(EditSession *session, const Contact *contact, uint32_t first_new)
{
    const Scene *scene = session->scene;
    uint32_t joint = NO_INDEX;
    double least = INFINITY;
    for (uint32_t i = 0; i < 4 + scene->node_slots - first_new; i++) {
        uint32_t node = i < 4 ? contact_side(scene, contact->segments[i / 2]).nodes[i % 2] : first_new + i - 4;
        double distance = vec3_distance(edit_session_position(session, node), contact_center(contact));
        if (scene->nodes[node].alive && distance < least) {
            least = distance;
            joint = node;
        }
    }
    selection_clear(&session->selection);
    if (joint != NO_INDEX)
        selection_add_node(&session->selection, scene, joint);
}

void contact_join(Editor *editor, Contact contact)
{
    EditSession *session = &editor->session;
    const Contact *own = contact_between(editor, contact.segments[0], contact.segments[1]);
    if (!own)
        return;
    const Contact *image =
        contact_between(editor, twin_entry(session, contact.segments[0]), twin_entry(session, contact.segments[1]));
    PairRules rules = {.tolerance = contacts_default_tolerance(session->scene)};
    ContactList joins = {0};
    if (!gather_joins(editor, (const Contact *[]){own, image ? image : own}, rules, &joins))
        history_out_of_memory(&session->history);
    uint32_t first_new = session->scene->node_slots;
    RepairReport report = repair_join(&session->history, &joins, rules.tolerance);
    contact_list_release(&joins);
    select_joint(session, &contact, first_new);
    repair_commit(editor, "Join", repair_needs_bridge(&contact) ? "Joined by a new segment" : "Joined", &report);
}
