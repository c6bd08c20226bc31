// Everything that the window shows, shared by the main loop and the panel.
#pragma once

#include "render/markers/markers.h"
#include "viewer/analysis/contact_tour.h"
#include "viewer/analysis/live_figure.h"
#include "viewer/analysis/skeleton_stats.h"
#include "viewer/commands/properties.h"
#include "viewer/commands/tracing_tools.h"
#include "viewer/files/export/screenshot.h"
#include "viewer/files/workspace.h"
#include "viewer/picture.h"
#include "viewer/window.h"

// Working out the markers takes rays, so they are kept until something that they depend on changes.
typedef struct {
    Markers markers;
    Camera camera;
    uint64_t contacts_revision, shape_serial, shape_revision;
} MarkerCache;

// What the panel remembers from one frame to the next.
typedef struct {
    SelectionSummary summary;
    char typed[64];                        // in the field that has the focus
    const char *open_step;                 // the name of the step that a slider has open, or NULL
    double blend_range;                    // of its slider
    double blend_stop;                     // where the budget ends, during a drag of it
    uint64_t blend_serial, blend_revision; // of the shape that the range is for
    bool reveal_place;                     // scroll the list of contacts to the one being visited
    int revealed_group, reveal_frames;     // the place that the list of groups last scrolled to, or is scrolling to
    char typed_name[256];
    bool browser_focused;
    bool lengths_open, pieces_open; // those sections
    bool reveal_gap;                // open the list of loose pieces, at the one being visited
    double twig_length;
    double groups_height_px; // of their own panel
} PanelState;

typedef struct App {
    Window *window;
    WindowSize size;
    Workspace workspace;
    ContactTour tour;
    SkeletonStats stats;
    GapTour gap_tour;
    unsigned scenes_seen;

    Slice slice;
    bool heat_map, hide_ground, hide_markers, hide_panel, show_help;
    bool hide_grid, show_figure;
    bool skeleton_chosen, show_skeleton; // see app_shows_skeleton
    Picture picture;
    LiveFigure figure;
    Screenshot screenshot;

    PanelState panel;
    MarkerCache marker_cache;
    int key; // pressed in this frame and not for the editor, or 0
    bool notice_shown;
    double frame_s;
} App;

// Does what an action's menu item or button should.
void app_perform(App *app, Action action);

// The part of that which the editor leaves to the window.
void app_take_over(App *app, Action action);

// The same for an action that a key asked for. The keys for contacts serve the loose pieces too.
void app_take_key(App *app, Action action);

// Catches up with whatever has been done to the workspace. It fails as editor_refresh does.
bool app_refresh(App *app, Error *error);

// Turns the slice plane to lie across an axis, through the selection or else the middle of the scene.
void app_place_slice(App *app, int axis);

// The skeleton's lines are on in a small scene, until the user says otherwise for the scene that is open.
bool app_shows_skeleton(const App *app);
