#include "viewer/ui/panels/inspector.h"

#include "io/scene_format.h"
#include "viewer/ui/panel_layout.h"
#include "viewer/ui/panels/figure_section.h"
#include "viewer/ui/panels/reference_section.h"
#include "viewer/ui/panels/scene_section.h"
#include "viewer/ui/panels/selection_section.h"
#include "viewer/ui/panels/sketch_section.h"
#include "viewer/ui/panels/smooth_section.h"
#include "viewer/ui/panels/sun_section.h"

// Nothing may move under the cursor. So a section changes height only below the control in use, and one whose controls
// change the selection is never below the Selection section.

// In points.
static const double WIDTH = 216, NARROW_WIDTH = 176, LABEL_WIDTH = 68;
static const double SMALLEST_WINDOW = 480, COMPASS_HEIGHT = 80;
static const double BESIDE_MENUS_WINDOW = 710; // the narrowest that has room for it in the top row

double inspector_width(WindowSize size)
{
    return layout_width(size) < SMALLEST_WINDOW ? 0 : PANEL_MARGIN + (layout_is_roomy(size) ? WIDTH : NARROW_WIDTH);
}

static bool is_tracing(const App *app)
{
    return scene_format_info(app->workspace.document.format)->is_tracing || app->panel.opened_with_types;
}

static void show_checks(App *app, bool roomy)
{
    Checks checks = {&app->workspace.editor, &app->tour,      &app->stats, &app->gap_tour,
                     &app->hide_markers,     is_tracing(app), roomy};
    Action action = checks_section_show(&app->panel.checks, checks);
    if (action != ACTION_NONE)
        app_perform(app, action);
}

// The checks come first for a tracing, and last for a sculpture.
static void show_groups_and_checks(App *app, bool roomy)
{
    Editor *editor = &app->workspace.editor;
    poses_section_show(&app->panel.poses, editor, roomy);
    if (editor_is_posed(editor)) // The rest is about the model.
        return;
    if (scene_is_animated(editor->session.scene))
        ui_separator();
    if (app->panel.opened_with_types) {
        show_checks(app, roomy);
        ui_separator();
    }
    group_section_show(&app->panel.groups, editor, &app->panel.sliders, roomy);
    ui_separator();
    plane_section_show(&app->panel.planes, editor, roomy);
    if (!app->panel.opened_with_types) {
        ui_separator();
        show_checks(app, roomy);
    }
}

static void show_reference(App *app, bool roomy)
{
    if (reference_section_show(&app->workspace, &app->panel.sliders, LABEL_WIDTH, roomy))
        app_choose_picture(app);
}

// These are there only once a menu or a key has asked for them.
static void show_views(App *app)
{
    Editor *editor = &app->workspace.editor;
    if (app->show_sun) {
        ui_separator();
        sun_section_show(editor, &app->panel.sliders, LABEL_WIDTH);
    }
    if (app->slice.shown) {
        ui_separator();
        int axis = slice_section_show(&app->slice, shape_bounds(editor->session.shape), LABEL_WIDTH);
        if (axis >= 0)
            app_place_slice(app, axis);
    }
    if (app->show_figure) {
        ui_separator();
        figure_section_show(&app->figure.options, editor->view.viewpoint.orthographic);
    }
    if (app->heat_map) {
        ui_separator();
        if (ui_section("Heat map", "", true))
            ui_wrapped_text(UI_DIM, "March steps for each pixel, doubling from violet (1) through orange (31) to white "
                                    "(127). Cyan ran out of steps.");
    }
}

static void show_selection(App *app, bool starts_open)
{
    PanelState *panel = &app->panel;
    sketch_section_show(&app->workspace.editor, LABEL_WIDTH);
    selection_section_show(&panel->summary, &app->workspace.editor, &panel->sliders, &app->stats,
                           (SelectionOptions){LABEL_WIDTH, starts_open,
                                              is_tracing(app) || app->figure.options.color_by == COLOR_BY_TYPE,
                                              checks_section_shows(&panel->checks, CHECKS_SKELETON),
                                              .is_page = app->interface_kind == INTERFACE_TOUCH});
    smooth_section_show(&app->workspace.editor, LABEL_WIDTH);
}

void inspector_show_page(App *app, InspectorPage page)
{
    if (page == INSPECTOR_SELECTION) {
        if (editor_is_posed(&app->workspace.editor))
            show_groups_and_checks(app, true);
        show_selection(app, true);
    } else if (page != INSPECTOR_SCENE) {
        show_groups_and_checks(app, true);
        show_reference(app, true);
    } else {
        scene_section_show(&app->workspace.editor, &app->panel.sliders, LABEL_WIDTH, app->frame_s, true);
        show_views(app);
    }
}

void inspector_show(App *app)
{
    Editor *editor = &app->workspace.editor;
    PanelState *panel = &app->panel;
    WindowSize size = app->size;
    bool roomy = layout_is_roomy(size); // Otherwise there is one panel, and its sections start folded.
    double bottom = layout_height(size) - PANEL_BOTTOM_ROW, timeline = timeline_height(editor, timeline_place_in(size));
    if (roomy) {
        double top = PANEL_MARGIN + PANEL_TOP_ROW - 4;
        ui_panel_begin("groups", (UiPlace){layout_pixel(size, PANEL_MARGIN, top), 0, 0, PANEL_GROUPS_WIDTH,
                                           .max_height = max_of(bottom - top - COMPASS_HEIGHT, 40)});
        show_groups_and_checks(app, roomy);
        panel->left_height_px = ui_panel_end();
    }
    double top = layout_width(size) >= BESIDE_MENUS_WINDOW ? PANEL_MARGIN : PANEL_MARGIN + PANEL_TOP_ROW;
    ui_panel_begin("inspector", (UiPlace){layout_pixel(size, layout_width(size) - PANEL_MARGIN, top), 1, 0,
                                          roomy ? WIDTH : NARROW_WIDTH,
                                          .max_height = max_of(bottom - timeline - top - PANEL_MARGIN, 40)});
    scene_section_show(editor, &panel->sliders, LABEL_WIDTH, app->frame_s, roomy);
    if (!roomy) {
        ui_separator();
        show_groups_and_checks(app, roomy);
    }
    ui_separator();
    show_selection(app, roomy);
    show_reference(app, roomy);
    show_views(app);
    if (editor->session.scene->node_count > 0 && editor->session.shape->default_radius > 0) {
        ui_separator();
        ui_text(UI_DIM, "No radii: using %.3g", editor->session.shape->default_radius);
    }
    ui_panel_end();
}
