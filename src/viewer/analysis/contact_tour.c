#include "viewer/analysis/contact_tour.h"

#include "viewer/commands/contact_join.h"

void contact_tour_release(ContactTour *tour)
{
    repair_task_cancel(&tour->repair);
    live_contacts_destroy(tour->live);
    *tour = (ContactTour){0};
}

const LiveContactsState *contact_tour_state(const ContactTour *tour)
{
    static const LiveContactsState nothing = {0};
    return tour->live ? live_contacts_state(tour->live) : &nothing;
}

void contact_tour_update(ContactTour *tour, Editor *editor)
{
    if (!tour->live)
        tour->live = live_contacts_create();
    if (editor_is_posed(editor)) // The contacts are the model's, and wait for it.
        return;
    LiveContactsOptions options = {.clearance = editor->tools.clearance,
                                   .between =
                                       editor->tools.between_groups && editor->session.scene->settings.group_count > 1,
                                   .dragging = editor->mode == MODE_TRANSFORM};
    Error error;
    if (tour->live && !live_contacts_update(tour->live, editor->session.scene, options, &error))
        editor_complain(editor, "No contacts: %s", error.text);
    editor->contacts = &contact_tour_state(tour)->contacts;
    editor->contacts_revision = editor->session.scene->journal.revision;
}

const ContactSite *contact_tour_place(const ContactTour *tour)
{
    const LiveContactsState *state = contact_tour_state(tour);
    return tour->visiting && tour->revision == state->revision ? &state->places.items[tour->place] : NULL;
}

// A box around the contact, large enough to show both segments.
static Box surroundings(const EditSession *session, const ContactSite *place)
{
    double radius = 0, length = INFINITY;
    for (int i = 0; i < 2; i++) {
        Capsule capsule = contact_side(session->scene, place->contact.segments[i]).capsule;
        radius = max_of(radius, max_of(session->shape->default_radius, max_of(capsule.ra, capsule.rb)));
        length = min_of(length, vec3_distance(capsule.a, capsule.b));
    }
    return box_grow(place->box, max_of(8 * radius, 0.25 * length));
}

void contact_tour_visit(ContactTour *tour, Editor *editor, size_t place)
{
    const LiveContactsState *state = contact_tour_state(tour);
    tour->visiting = true;
    tour->count = state->places.count;
    tour->place = place;
    tour->revision = state->revision;
    viewport_fly_to(&editor->view, surroundings(&editor->session, &state->places.items[place]), editor->latest.seconds);
    editor_say(editor, "Contact %zu of %zu: %s", place + 1, state->places.count,
               contact_kind_name(state->places.items[place].contact.kind));
}

void contact_tour_step(ContactTour *tour, Editor *editor, bool forward)
{
    const LiveContactsState *state = contact_tour_state(tour);
    size_t count = state->places.count;
    if (count == 0) {
        editor_say(editor, state->searching ? "Still looking for contacts" : "There are no contacts");
        return;
    }
    // If the list has shrunk, the user fixed this place, and the next one has taken its index.
    size_t next = !tour->visiting ? 0 : tour->place + (count >= tour->count);
    size_t previous = tour->visiting ? tour->place + count - 1 : count - 1;
    contact_tour_visit(tour, editor, (forward ? next : previous) % count);
}

void contact_tour_select(const ContactTour *tour, Editor *editor, size_t place)
{
    const LiveContactsState *state = contact_tour_state(tour);
    if (place >= state->places.count)
        return;
    EditSession *session = &editor->session;
    selection_clear(&session->selection);
    for (int side = 0; side < 2; side++) {
        uint32_t entry = state->places.items[place].contact.segments[side];
        if (contact_side_is_soma(entry))
            selection_add_node(&session->selection, session->scene, entry - CONTACT_SOMA);
        else
            selection_add_segment(&session->selection, session->scene, entry);
    }
}

const Contact *contact_tour_target(const ContactTour *tour, const Editor *editor)
{
    const Contact *contact = contact_under_cursor(editor, CONTACT_NEAR);
    contact = contact ? contact : contact_of_selection(editor);
    return contact || !contact_tour_place(tour) ? contact : &contact_tour_place(tour)->contact;
}

void contact_tour_join(const ContactTour *tour, Editor *editor)
{
    const Contact *contact = contact_tour_target(tour, editor);
    if (contact)
        contact_join(editor, *contact);
    else
        editor_say(editor, "Join here: point at a marker, or fly to one with N");
}
