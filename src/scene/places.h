// Contacts grouped as a person would count them: two branches that touch once are one place, however many of their
// segments take part.
#pragma once

#include "contacts.h"

typedef struct {
    Contact contact; // stands for the rest: of the first kind among them, the one with the least gap
    size_t pairs;    // how many contacts there are here
    Box box;         // around their points, with room for the capsules' thickness; it may be a single point
} Place;

// Starts zeroed.
typedef struct {
    Place *items; // by kind, and then in the order of their first segments
    size_t count;
} PlaceList;

// Replaces the list's contents, given the rules that found the contacts. False, with an empty list, when out of memory.
bool places_group(const Scene *scene, const ContactList *contacts, PairRules rules, PlaceList *places, Error *error);
void place_list_release(PlaceList *places);
