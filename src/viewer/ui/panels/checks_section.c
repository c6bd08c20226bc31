#include "viewer/ui/panels/checks_section.h"

#include "viewer/ui/imgui/ui.h"
#include "viewer/ui/imgui/ui_layers.h"
#include "viewer/ui/number_text.h"
#include "viewer/ui/panels/contact_tab.h"
#include "viewer/ui/panels/skeleton_tabs.h"

void checks_section_reveal(ChecksSection *section, ChecksTab tab)
{
    section->open = section->settled = section->reveal = true;
    section->tab = (int)tab;
}

bool checks_section_shows(const ChecksSection *section, ChecksTab tab)
{
    return section->open && section->tab == (int)tab;
}

static void count_crossings(ChecksSection *section, const LiveContactsState *contacts)
{
    if (section->contacts_revision == contacts->revision)
        return;
    section->contacts_revision = contacts->revision;
    section->crossings = 0;
    for (size_t i = 0; i < contacts->places.count; i++)
        section->crossings += contacts->places.items[i].contact.kind == CONTACT_CROSS;
}

// A sculpture's parts overlap on purpose, so there only crossings call for attention.
static void open_if_needed(ChecksSection *section, Checks checks)
{
    const LiveContactsState *contacts = contact_tour_state(checks.contacts);
    const Findings *findings = skeleton_stats_peek(checks.stats, &checks.editor->session);
    section->open = checks.opens_itself && (checks.is_tracing || section->crossings > 0);
    section->settled = !contacts->searching;
    if (section->settled && checks.is_tracing && contacts->places.count == 0)
        section->tab = findings && findings->gaps.count == 0 ? CHECKS_SKELETON : CHECKS_PIECES;
}

static Message counted(size_t count, const char *noun, bool or_more)
{
    return message_format("%s%s %s%s", count_text(count).text, or_more ? "+" : "", noun, count == 1 ? "" : "s");
}

static Message note_of(const ChecksSection *section, Checks checks)
{
    const LiveContactsState *contacts = contact_tour_state(checks.contacts);
    const Findings *findings = skeleton_stats_peek(checks.stats, &checks.editor->session);
    if (checks.contacts->repair.job.running)
        return message_format("repairing, %d%%", checks.contacts->repair.job.permille / 10);
    if (!section->open && !checks.is_tracing)
        return section->crossings > 0 ? counted(section->crossings, "crossing", contacts->contacts.truncated)
                                      : (Message){""};
    if (section->tab != CHECKS_CONTACTS && !findings)
        return (Message){""};
    if (section->tab == CHECKS_PIECES)
        return counted(findings->gaps.count, "loose piece", false);
    if (section->tab == CHECKS_SKELETON)
        return message_format("%s long", length_text(findings->lengths.total).text);
    if (contacts->searching && contacts->places.count == 0)
        return message_format("looking, %.0f%%", 100 * contacts->progress);
    return counted(contacts->places.count, "place", contacts->contacts.truncated);
}

Action checks_section_show(ChecksSection *section, Checks checks)
{
    static const char *const tabs[] = {"Contacts", "Pieces", "Skeleton"};
    count_crossings(section, contact_tour_state(checks.contacts));
    if (!section->settled)
        open_if_needed(section, checks);
    ChecksSection before = *section;
    section->reveal = false;
    ui_heading("Checks", note_of(section, checks).text, &section->open);
    ui_tooltip("Contacts, loose pieces and lengths");
    if (before.reveal)
        ui_scroll_down_to_last();
    if (section->open)
        ui_tabs(tabs, 3, &section->tab);
    section->settled |= section->open != before.open || section->tab != before.tab;

    Action action = ACTION_NONE;
    bool visited = false;
    if (checks_section_shows(section, CHECKS_CONTACTS))
        action = contact_tab_show(checks.contacts, checks.editor, before.reveal, &visited);
    else if (checks_section_shows(section, CHECKS_PIECES))
        action = pieces_tab_show(checks.gaps, checks.stats, checks.editor, before.reveal);
    else if (section->open)
        lengths_tab_show(checks.stats, checks.editor);
    *checks.hide_markers &= !visited;
    return action;
}
