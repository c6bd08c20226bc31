// The scene's contacts as the viewer has them: kept up to date, and visited one place after another.
#pragma once

#include "contact/live_contacts.h"
#include "viewer/analysis/repair_task.h"
#include "viewer/editor.h"

// Starts zeroed.
typedef struct {
    LiveContacts *live;
    RepairTask repair;
    // The last visit.
    bool visiting;
    size_t place, count; // its number, and how many places there were
    uint64_t revision;   // of the lists then
} ContactTour;

// Forgets everything, for when another scene has been opened.
void contact_tour_release(ContactTour *tour);

// Call after every edit, and now and then while the state says that it is searching.
void contact_tour_update(ContactTour *tour, Editor *editor);

// Never NULL. It is valid until the next update.
const LiveContactsState *contact_tour_state(const ContactTour *tour);

// The place last visited, or NULL when there is none or the lists have changed since.
const ContactSite *contact_tour_place(const ContactTour *tour);

// Both fly the view to a place. Stepping wraps around, and tells the user if there are no contacts.
void contact_tour_visit(ContactTour *tour, Editor *editor, size_t place);
void contact_tour_step(ContactTour *tour, Editor *editor, bool forward);

// Selects the two segments of a place's main contact.
void contact_tour_select(const ContactTour *tour, Editor *editor, size_t place);

// What "Join here" would join: the marker under the cursor, the selected pair, or the place last visited. May be NULL.
const Contact *contact_tour_target(const ContactTour *tour, const Editor *editor);
void contact_tour_join(const ContactTour *tour, Editor *editor);
