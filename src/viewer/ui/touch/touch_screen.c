#include "viewer/ui/touch/touch_screen.h"

#include "base/allocate.h"
#include "viewer/input/hints.h"
#include "viewer/ui/imgui/ui_layers.h"
#include "viewer/ui/imgui/ui_touch.h"
#include "viewer/ui/menus.h"
#include "viewer/ui/overlays/help_overlay.h"
#include "viewer/ui/panel_layout.h"
#include "viewer/ui/panels/inspector.h"
#include "viewer/ui/touch/toolbar.h"
#include "viewer/ui/touch/tools.h"

// In points.
static const double SHEET_WIDTH = 300, SHEET_HEIGHT = 290, MENU_WIDTH = 290, HINT_ROOM = 32;
static const double MOST_SHEET_SHARE = 0.42; // of the screen's longer side

// Its height when upright, and otherwise its width.
static double sheet_depth(WindowSize size)
{
    return toolbar_is_upright(size) ? min_of(SHEET_HEIGHT, MOST_SHEET_SHARE * layout_height(size))
                                    : min_of(SHEET_WIDTH, MOST_SHEET_SHARE * layout_width(size));
}

// The timeline takes the place of the hint line while a pose shows. The sheet has the poses too.
static bool shows_timeline(const Editor *editor, bool shows_sheet)
{
    return editor_is_posed(editor) && !shows_sheet;
}

static TimelinePlace timeline_place(WindowSize size)
{
    bool upright = toolbar_is_upright(size);
    double side = upright ? TOOLBAR_MARGIN : TOOLBAR_ROOM;
    return (TimelinePlace){side, layout_width(size) - side,
                           layout_height(size) - (upright ? TOOLBAR_ROOM : TOOLBAR_MARGIN), size.scale};
}

// The picture is in the top left corner. The sheet and the timeline take their room from it.
void touch_screen_place_view(App *app, bool shows_sheet)
{
    Editor *editor = &app->workspace.editor;
    Viewport *view = &editor->view;
    WindowSize size = app->size;
    bool upright = toolbar_is_upright(size), has_timeline = shows_timeline(editor, shows_sheet);
    double width = layout_width(size), height = layout_height(size);
    if (shows_sheet)
        *(upright ? &height : &width) -= sheet_depth(size) + TOOLBAR_ROOM;
    else if (has_timeline)
        height = timeline_place(size).bottom - timeline_height(editor, timeline_place(size));
    Pixel corner = layout_pixel(size, width, height);
    viewport_resize(view, (int)max_of(1, corner.x), (int)max_of(1, corner.y), size.scale);

    double bar_px = TOOLBAR_ROOM * size.scale, hint_px = has_timeline ? 0 : HINT_ROOM * size.scale;
    view->covered = upright ? (Covered){0, bar_px, 0, hint_px + (shows_sheet || has_timeline ? 0 : bar_px)}
                            : (Covered){bar_px, 0, shows_sheet ? 0 : bar_px, hint_px};
    Covered covered = view->covered;
    if (covered.left_px + covered.right_px > 0.7 * view->camera.width ||
        covered.top_px + covered.bottom_px > 0.7 * view->camera.height)
        view->covered = (Covered){0};
}

static void describe_gesture(Hints *hints, const Editor *editor)
{
    bool adds = editor->mode == MODE_ARMED ? editor->pending == ACTION_EXTRUDE || editor->pending == ACTION_PLACE
                                           : transform_has(&editor->transform, MAKES_NODES);
    bool grows = editor->mode == MODE_ARMED
                     ? editor->pending == ACTION_RADIUS || editor->pending == ACTION_SCALE
                     : editor->transform.kind == TRANSFORM_RADIUS || editor->transform.kind == TRANSFORM_SCALE;
    if (adds)
        hints_add(hints, "Touch", "where it goes");
    else
        hints_add(hints, grows ? "Drag right" : "Drag", grows ? "larger" : "anywhere, to adjust it");
}

// The headline is the mouse's.
static Hints touch_hints(const Editor *editor)
{
    Hints hints = hints_of(editor);
    const EditSession *session = &editor->session;
    hints.count = 0;
    if (editor->mode == MODE_TARGET) {
        hints_add(&hints, "Tap", editor->pending == ACTION_MERGE ? "the node to merge into" : "the node to connect to");
    } else if (editor->mode == MODE_BOX_READY || editor->mode == MODE_BOX) {
        hints_add(&hints, "Drag", "select in a box");
    } else if (editor->mode == MODE_EYEDROPPER) {
        hints_add(&hints, "Tap", "the colour to take");
    } else if (tools_gesture_waits(editor)) {
        describe_gesture(&hints, editor);
    } else if (editor->mode == MODE_TRANSFORM || editor->mode == MODE_PLANE || editor->mode == MODE_SKETCH ||
               editor->mode == MODE_REFERENCE) {
        hints_add(&hints, "Second finger", "cancel");
    } else if (editor->sketch.on) {
        hints_add(&hints, "Drag", editor_has_brush(editor) ? "paint" : "draw");
        hints_add(&hints, "Two fingers", "pan and zoom");
    } else if (session->scene->node_count == 0) {
        hints_add(&hints, "Add or Sketch", "to begin");
    } else {
        hints_add(&hints, "Drag", session->posing ? "pose, or orbit" : "move, or orbit");
        if (session->selection.nodes.count > 0)
            hints_add(&hints, "Hold", "select more");
        else
            hints_add(&hints, "Tap", "select");
        hints_add(&hints, "Pinch", "zoom");
    }
    return hints;
}

void touch_screen_draw(const App *app, bool has_hints)
{
    const Editor *editor = &app->workspace.editor;
    const Viewport *view = &editor->view;
    WindowSize size = app->size;
    double margin_px = TOOLBAR_MARGIN * size.scale, width = view->camera.width, height = view->camera.height;
    if (width < size.width || height < size.height)
        ui_draw_box(height < size.height ? (Pixel){0, height} : (Pixel){width, 0}, (Pixel){size.width, size.height},
                    (Ink){UI_BACK, 1}, 0);
    if (!has_hints || view->covered.bottom_px == 0)
        return;
    Pixel corner = {view->covered.left_px + margin_px, height - view->covered.bottom_px};
    hint_line_draw_at(touch_hints(editor), corner, width - view->covered.right_px - corner.x - margin_px, size.scale);
}

// Another node has the same fields, so the sheet stays where it is for that.
static unsigned sheet_content(const App *app)
{
    const Editor *editor = &app->workspace.editor;
    int page = app->panel.touch.sheet_page;
    const bool has_sections[] = {editor->sketch.on, editor_has_brush(editor), editor_is_posed(editor),
                                 editor->session.selection.nodes.count > 0};
    unsigned code = 4 * app->scenes_seen + (unsigned)page + 1;
    for (size_t i = 0; i < COUNT_OF(has_sections); i++)
        code = 2 * code + (page == INSPECTOR_SELECTION && has_sections[i]);
    return code;
}

static void show_sheet(App *app)
{
    static const char *const pages[] = {
        [INSPECTOR_SELECTION] = "Selection", [INSPECTOR_GROUPS] = "Groups", [INSPECTOR_SCENE] = "Scene"};
    const Camera *camera = &app->workspace.editor.view.camera;
    WindowSize size = app->size;
    if (app->panel.touch.sheet_content != sheet_content(app))
        ui_next_panel_from_top();
    app->panel.touch.sheet_content = sheet_content(app);
    ui_panel_begin("sheet",
                   toolbar_is_upright(size)
                       ? (UiPlace){{0, camera->height}, .width = layout_width(size), .max_height = sheet_depth(size)}
                       : (UiPlace){{camera->width, 0}, .width = sheet_depth(size), .max_height = layout_height(size)});
    ui_tabs(pages, COUNT_OF(pages), &app->panel.touch.sheet_page);
    inspector_show_page(app, (InspectorPage)app->panel.touch.sheet_page);
    ui_panel_end();
}

void touch_screen_show_panels(App *app, bool shows_sheet)
{
    Editor *editor = &app->workspace.editor;
    if (shows_sheet)
        show_sheet(app);
    else if (shows_timeline(editor, shows_sheet))
        timeline_show(&app->panel.timeline, editor, timeline_place(app->size));
}

void touch_screen_show_menu(App *app)
{
    WindowSize size = app->size;
    bool upright = toolbar_is_upright(size), opens = app->panel.touch.opens_menu;
    double left = upright ? TOOLBAR_MARGIN : TOOLBAR_ROOM, top = upright ? TOOLBAR_ROOM : TOOLBAR_MARGIN;
    app->panel.touch.opens_menu = false;
    double width = min_of(MENU_WIDTH, layout_width(size) - left - TOOLBAR_MARGIN);
    if (!ui_sheet_menu_begin(opens, layout_pixel(size, left, top), width, layout_height(size) - top - TOOLBAR_MARGIN))
        return;
    menus_show_as_one(app);
    ui_sheet_menu_end();
}
