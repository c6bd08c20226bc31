// What is drawn on the scene itself: guides, the selection, contact markers and handles.
#pragma once

#include "render/markers/markers.h"
#include "scene/graph/gaps.h"
#include "viewer/analysis/contact_tour.h"
#include "viewer/analysis/live_figure.h"

// Building the markers casts rays, so they are kept until something that they depend on changes. Starts zeroed.
typedef struct {
    Markers markers;
    Camera camera;
    uint64_t contacts_revision, shape_serial, shape_revision;
} MarkerCache;

// What is drawn besides the editor's own state.
typedef struct {
    const ContactTour *contacts; // NULL for no markers
    const PieceGap *gap;         // may be NULL
    const LiveFigure *figure;
    bool grid, skeleton, skeleton_fades, compass;
    bool invitation;  // how to start, in an empty scene
    bool for_visitor; // no tools, and handles only under a cursor
} Overlays;

void overlay_draw(MarkerCache *cache, const Editor *editor, Overlays overlays);
void marker_draw(const MarkerPolygon *polygon);
