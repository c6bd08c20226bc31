// The list of the places where segments meet, with the tools that join them.
#pragma once

#include "viewer/analysis/contact_tour.h"

// `reveal` scrolls to the place being visited. Returns the command that was clicked, or ACTION_NONE. `visited` is set
// when a row was clicked.
Action contact_tab_show(ContactTour *tour, Editor *editor, bool reveal, bool *visited);
