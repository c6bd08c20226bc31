// What the inspector says of the skeleton as a tree: types, parents, paths, lengths and loose pieces.
#pragma once

#include "viewer/app.h"

// Rows for the section on the selection, which must not be empty.
void tracing_selection_rows(App *app, double label_width);

// Each starts with a line. The second shows only when there may be a loose piece.
void tracing_lengths_section(App *app);
void tracing_pieces_section(App *app);
