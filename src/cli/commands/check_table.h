// check --csv: a row for each place, for a spreadsheet or a data frame.
#pragma once

#include "contact/contact.h"

// `rules` are those that found the contacts. False when out of memory.
bool check_table_print(const Scene *scene, const ContactList *contacts, PairRules rules, Error *error);
