// What the tests of contacts share.
#pragma once

#include "contact/contacts.h"
#include "testing.h"

// A segment with two nodes of its own.
uint32_t add_stick(Scene *scene, Vec3 a, Vec3 b, double radius);

// The search at the default tolerance and limit.
ContactList find_contacts(const Scene *scene, double clearance);

// A graph on a small grid, where exact ties are common. It may have a hub, and radii.
Scene *grid_scene(Random *random, uint32_t node_count, bool flat);
Vec3 random_grid_point(Random *random, bool flat);

// The same pairs with the same kinds, and counts that agree. Points and gaps may differ by the tolerance.
void assert_same_contacts(const ContactList *actual, const ContactList *expected, double tolerance);
