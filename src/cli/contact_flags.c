#include "contact_flags.h"

#include "console.h"

PairRules contact_flags_rules(const Scene *scene, FlagValue tolerance, FlagValue clearance)
{
    return (PairRules){tolerance.given ? tolerance.number : contacts_default_tolerance(scene), clearance.number};
}

bool contact_flags_search(const Scene *scene, PairRules rules, size_t limit, ContactList *list, Error *error)
{
    ProgressBar bar;
    bool ok = contacts_find(scene, (ContactSearch){rules, limit, progress_bar_start(&bar, "Searching")}, list, error);
    progress_bar_finish(&bar);
    if (ok && list->truncated)
        console_note("the search stopped at its limit of %zu contact%s; there are more", limit, limit == 1 ? "" : "s");
    return ok;
}
