// Everything that the window shows, shared by the main loop, the commands and the top of the panels.
#pragma once

#include "viewer/analysis/contact_tour.h"
#include "viewer/analysis/driver_test.h"
#include "viewer/analysis/live_figure.h"
#include "viewer/analysis/skeleton_stats.h"
#include "viewer/animation/poses_section.h"
#include "viewer/animation/timeline.h"
#include "viewer/commands/properties.h"
#include "viewer/commands/tracing_tools.h"
#include "viewer/files/export/screenshot.h"
#include "viewer/files/workspace.h"
#include "viewer/lessons/lesson.h"
#include "viewer/picture.h"
#include "viewer/ui/overlays/overlay.h"
#include "viewer/ui/panels/checks_section.h"
#include "viewer/ui/panels/group_section.h"
#include "viewer/ui/panels/plane_section.h"
#include "viewer/window.h"

typedef enum {
    INTERFACE_DESKTOP,
    INTERFACE_TOUCH,    // toolbars and a sheet: see ui/touch/
    INTERFACE_EMBEDDED, // the picture alone, inside another page
} Interface;

// Starts zeroed.
typedef struct {
    const struct Tool *pressed; // from the press on it until the release
    bool opens_menu;            // in the next frame
    int sheet_page;
    unsigned sheet_content; // a code for what the sheet last showed; 0 sends it back to its top
} TouchState;

// Which panels a frame shows, and where.
typedef struct {
    enum { SCREEN_PANELS, SCREEN_BARE, SCREEN_HELP, SCREEN_DIALOG, SCREEN_LESSON } screen;
    WindowSize size;
} PanelLayout;

// What the panels remember from one frame to the next.
typedef struct {
    PanelLayout layout; // of the last frame
    unsigned scenes_seen;
    bool opened_with_types; // the scene is a tracing
    double left_height_px;
    SelectionSummary summary;
    Sliders sliders;
    GroupSection groups;
    PlaneSection planes;
    ChecksSection checks;
    MarkerCache markers;
    PosesSection poses;
    Timeline timeline;
    TouchState touch;
} PanelState;

typedef struct App {
    Window *window;
    WindowSize size;
    Interface interface_kind;
    Workspace workspace;
    ContactTour tour;
    SkeletonStats stats;
    GapTour gap_tour;
    unsigned scenes_seen;

    Slice slice;
    bool heat_map, hide_ground, hide_markers, hide_panel, show_help;
    bool hide_grid, show_figure, show_sun;
    bool skeleton_chosen, show_skeleton; // see app_shows_skeleton
    Picture picture;
    LiveFigure figure;
    Screenshot screenshot;
    DriverTest driver_test;
    Lesson lesson; // while it is open, the window shows it in place of the workspace

    PanelState panel;
    int key; // pressed in this frame and not for the editor, or 0
    bool notice_shown;
    double frame_s;
} App;

// Does what an action's menu item or button should.
void app_perform(App *app, Action action);

// The same for an action that a key asked for. The keys for contacts serve the loose pieces too.
void app_take_key(App *app, Action action);

// Catches up with whatever has been done to the workspace. It fails as editor_refresh does.
bool app_refresh(App *app, Error *error);

// Shows a lesson, by its place among the plans. The scene waits as it is.
void app_open_lesson(App *app, int index);

// Turns the slice plane to lie across an axis, through the selection or else the middle of the scene.
void app_place_slice(App *app, int axis);

// Asks for a reference picture for the view that the camera faces.
void app_choose_picture(App *app);

// The reference picture to show behind the shape. False if there is none.
bool app_underlay(const App *app, Underlay *underlay);

// The skeleton's lines are on in a small scene, until the user says otherwise for the scene that is open.
bool app_shows_skeleton(const App *app);

// Stops its jobs and frees all that it holds, apart from the window.
void app_release(App *app);
