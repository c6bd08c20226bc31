// What `check` and `render --contacts` share: two flags, and the search that they control.
#pragma once

#include "cli/command.h"
#include "contact/contacts.h"

#define TOLERANCE_FLAG                                                                                                 \
    {                                                                                                                  \
        "tolerance", FLAG_NUMBER, "T",                                                                                 \
            .help = "Axes this close meet; 0 is exact, and the default suits the scene's size"                         \
    }
#define CLEARANCE_FLAG                                                                                                 \
    {                                                                                                                  \
        "clearance", FLAG_NUMBER, "C", "Also find capsules with a gap of less than this", .fallback = "0"              \
    }

PairRules contact_flags_rules(const Scene *scene, FlagValue tolerance, FlagValue clearance);

// contacts_find with a progress bar. It says so when the list is truncated.
bool contact_flags_search(const Scene *scene, ContactSearch search, ContactList *list, Error *error);
