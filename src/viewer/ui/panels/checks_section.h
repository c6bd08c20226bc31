// The section with a tab each for contacts, loose pieces and lengths. A sculptor sees one folded line. It opens by
// itself for a tracing, and for a scene whose segments cross.
#pragma once

#include "viewer/analysis/contact_tour.h"
#include "viewer/analysis/skeleton_stats.h"
#include "viewer/commands/tracing_tools.h"

typedef enum { CHECKS_CONTACTS, CHECKS_PIECES, CHECKS_SKELETON } ChecksTab;

// Zero it for each scene.
typedef struct {
    bool open;
    int tab;
    bool settled; // it has been opened or left folded for this scene, and only the user changes that
    bool reveal;
    size_t crossings;
    uint64_t contacts_revision; // that they were counted for
} ChecksSection;

typedef struct {
    Editor *editor;
    ContactTour *contacts;
    SkeletonStats *stats;
    GapTour *gaps;
    bool *hide_markers; // cleared when a contact is visited
    bool is_tracing, opens_itself;
} Checks;

// Returns the command that was clicked, or ACTION_NONE.
Action checks_section_show(ChecksSection *section, Checks checks);

// Opens a tab, and scrolls to the row being visited.
void checks_section_reveal(ChecksSection *section, ChecksTab tab);
bool checks_section_shows(const ChecksSection *section, ChecksTab tab);
