// The scene's contacts as the viewer has them: kept up to date, and visited one place after another.
#pragma once

#include "editor.h"
#include "live_contacts.h"

// Starts zeroed.
typedef struct {
    LiveContacts *live;
    double clearance;
    bool between; // only contacts between different groups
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

// Both fly the view to a place. Stepping goes round, and says so when there is nowhere to go.
void contact_tour_visit(ContactTour *tour, Editor *editor, size_t place);
void contact_tour_step(ContactTour *tour, Editor *editor, bool forward);
