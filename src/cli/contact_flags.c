#include "cli/contact_flags.h"

#include "cli/console.h"

PairRules contact_flags_rules(const Scene *scene, FlagValue tolerance, FlagValue clearance)
{
    return (PairRules){tolerance.given ? tolerance.number : contacts_default_tolerance(scene), clearance.number};
}

bool contact_flags_search(const Scene *scene, ContactSearch search, ContactList *list, Error *error)
{
    ProgressBar bar;
    search.progress = progress_bar_start(&bar, "Searching");
    bool ok = contacts_find(scene, search, list, error);
    progress_bar_finish(&bar);
    if (ok && list->truncated)
        console_note("the search stopped at its limit of %zu contact%s; there are more", search.limit,
                     search.limit == 1 ? "" : "s");
    return ok;
}
