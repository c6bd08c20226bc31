// The figure options as the viewer has them, with colours that follow the edits.
#pragma once

#include "render/figure/figure_options.h"
#include "viewer/editor.h"
#include "viewer/session_version.h"

// Starts zeroed, and must stay where it is for as long as the editor's shape lives.
typedef struct {
    FigureOptions options; // may be set at any time
    Coloring coloring;
    JobVersion version; // of the scene that the colours are for
} LiveFigure;

// Call after editor_refresh. It measures the scene again only when a step has ended.
void live_figure_update(LiveFigure *figure, Editor *editor);
