// A scene's contacts, kept up to date while it is edited, at the default tolerance.
//
// Whole searches run on another thread, on a copy of the scene. In between, an update rechecks only what the edits
// could have changed. Call everything here from one thread.
#pragma once

#include "contact/contact_sites.h"

typedef struct LiveContacts LiveContacts;

// NULL when out of memory. It follows one scene: make a new one when another is opened.
LiveContacts *live_contacts_create(void);
// Cancels any search.
void live_contacts_destroy(LiveContacts *live);

typedef struct {
    double clearance;
    size_t limit; // 0 for CONTACT_DEFAULT_LIMIT
    bool between; // only pairs from different groups
    // More edits are about to follow, so put off whatever would hold up a frame: starting a whole search of a large
    // scene, and regrouping a long list into places. Contacts and counts still follow every edit.
    bool dragging;
} LiveContactsOptions;

typedef struct {
    ContactList contacts; // empty until the first search ends, and for a while after a very large edit
    ContactSiteList places;
    uint64_t revision; // changes whenever either list does
    bool searching;    // better lists are on their way: keep updating, even if nothing is edited
    double progress;   // of that search, from 0 to 1
} LiveContactsState;

// Call once a frame, after the edits. It never waits for a search, and costs nothing when nothing has changed.
// False when out of memory: the lists are then empty, and the next change of scene or options tries again.
bool live_contacts_update(LiveContacts *live, const Scene *scene, LiveContactsOptions options, Error *error);

// The same, but waits until the lists are final.
bool live_contacts_finish(LiveContacts *live, const Scene *scene, LiveContactsOptions options, Error *error);

// The pointer lasts as long as `live`, and the lists' items until the next update.
const LiveContactsState *live_contacts_state(const LiveContacts *live);
