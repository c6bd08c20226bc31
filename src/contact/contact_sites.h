// Contacts grouped as a person would count them: two branches that touch once are one site, however many of their
// segments take part. The commands and the panel call a site a place.
#pragma once

#include "contact/contacts.h"

typedef struct {
    Contact contact; // the representative: of the first kind here, the one with the least gap
    size_t pairs;    // how many contacts there are here
    Box box;         // around their points, with room for the capsules' thickness; it may be a single point
} ContactSite;

// Starts zeroed.
typedef struct {
    ContactSite *items; // by kind, and then in the order of their first segments
    size_t count;
} ContactSiteList;

// Replaces the list's contents, given the rules that found the contacts. False, with an empty list, when out of memory.
bool contact_sites_group(const Scene *scene, const ContactList *contacts, PairRules rules, ContactSiteList *sites,
                         Error *error);
void contact_site_list_release(ContactSiteList *sites);

// By contact, a number that is the same for those at one site. NULL when out of memory; release it with free().
uint32_t *contact_sites_number(const Scene *scene, const ContactList *contacts, PairRules rules);
