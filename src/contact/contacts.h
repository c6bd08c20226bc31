// Where a scene's segments overlap, cross, collide or come near each other, joints aside. See docs/contacts.md.
#pragma once

#include "contact/contact.h"

// The greater of 1e-9 of the diagonal of the box around the nodes, and four roundings of the largest coordinate.
double contacts_default_tolerance(const Scene *scene);

// Replaces the list's contents. Which contacts a truncated list holds does not depend on the number of threads.
// False, with an empty list, when out of memory or cancelled.
bool contacts_find(const Scene *scene, ContactSearch search, ContactList *list, Error *error);
// The same as if every radius were 0.
bool contacts_find_between_axes(const Scene *scene, ContactSearch search, ContactList *list, Error *error);
void contact_list_release(ContactList *list);
