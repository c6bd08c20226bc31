#include "viewer/ui/panel.h"

#include "viewer/input/gestures.h"
#include "viewer/ui/field.h"
#include "viewer/ui/imgui/ui_touch.h"
#include "viewer/ui/lesson_screen.h"
#include "viewer/ui/menus.h"
#include "viewer/ui/overlays/help_overlay.h"
#include "viewer/ui/panel_layout.h"
#include "viewer/ui/panels/color_controls.h"
#include "viewer/ui/panels/dialogs.h"
#include "viewer/ui/panels/inspector.h"
#include "viewer/ui/panels/messages.h"
#include "viewer/ui/panels/reference_section.h"
#include "viewer/ui/touch/toolbar.h"
#include "viewer/ui/touch/touch_screen.h"

static const double HINT_LINE_LEAST_HEIGHT = 160; // of the window, in points
static const double NOTE_HEIGHT = 58;             // of two lines on a card, in points
enum { MAX_SETTLING_FRAMES = 8 };

static PanelLayout layout_of(const App *app)
{
    return (PanelLayout){app->workspace.prompt != PROMPT_NONE ? SCREEN_DIALOG
                         : app->lesson.plan                   ? SCREEN_LESSON
                         : app->show_help                     ? SCREEN_HELP
                         : app->hide_panel                    ? SCREEN_BARE
                                                              : SCREEN_PANELS,
                         app->size};
}

// The left panel counts only when it reaches well down the window.
static Covered covered_by_panels(const App *app)
{
    double scale = app->size.scale, rows = layout_height(app->size) >= HINT_LINE_LEAST_HEIGHT ? scale : 0;
    double bottom = PANEL_BOTTOM_ROW + timeline_height(&app->workspace.editor, timeline_place_in(app->size));
    if (app->hide_panel)
        return (Covered){.bottom_px = PANEL_BOTTOM_ROW * rows};
    bool has_left = layout_is_roomy(app->size) && app->panel.left_height_px > 0.25 * app->size.height;
    return (Covered){has_left ? (PANEL_MARGIN + PANEL_GROUPS_WIDTH) * scale : 0, PANEL_TOP_ROW * rows,
                     inspector_width(app->size) * scale, bottom * rows};
}

void panel_place_view(App *app)
{
    Viewport *view = &app->workspace.editor.view;
    bool has_panels = app->interface_kind == INTERFACE_DESKTOP && !app->hide_panel;
    view->has_side_panels = has_panels && layout_is_roomy(app->size);
    double scale = has_panels ? app->size.scale : 0;
    view->note_px = (PANEL_TOP_ROW + NOTE_HEIGHT) * scale;
    view->timeline_px = (PANEL_BOTTOM_ROW + timeline_open_height(timeline_place_in(app->size))) * scale;
    if (app->lesson.plan)
        lesson_screen_place(&app->lesson, app->size);
    if (app->interface_kind == INTERFACE_TOUCH) {
        touch_screen_place_view(app, layout_of(app).screen == SCREEN_PANELS);
        return;
    }
    viewport_resize(view, app->size.width, app->size.height, app->size.scale);
    view->covered = app->interface_kind == INTERFACE_DESKTOP ? covered_by_panels(app) : (Covered){0};
}

void panel_set_interface(App *app, Interface kind)
{
    if (kind != app->interface_kind)
        app->hide_panel = kind != INTERFACE_DESKTOP;
    app->interface_kind = kind;
    ui_set_touch(kind == INTERFACE_TOUCH);
}

static bool has_toolbars(const App *app, PanelLayout layout)
{
    return app->interface_kind != INTERFACE_DESKTOP && (layout.screen == SCREEN_PANELS || layout.screen == SCREEN_BARE);
}

// The cards keep clear of the panels and the toolbars.
static MessagesView messages_view(const App *app, WindowSize size)
{
    MessagesView view = {size, PANEL_MARGIN, PANEL_MARGIN, app->notice_shown,
                         app->interface_kind == INTERFACE_EMBEDDED};
    if (app->interface_kind == INTERFACE_TOUCH) {
        view.left = toolbar_is_upright(size) ? TOOLBAR_MARGIN : TOOLBAR_ROOM;
        view.top = toolbar_is_upright(size) || ui_has_text_field() ? TOOLBAR_ROOM : TOOLBAR_MARGIN;
    } else if (!app->hide_panel) {
        view.left += layout_is_roomy(size) ? PANEL_GROUPS_WIDTH + PANEL_GAP : 0;
        view.top += PANEL_TOP_ROW - 4;
    }
    return view;
}

static void follow_new_scene(PanelState *panel, const Workspace *workspace)
{
    const Scene *scene = workspace->editor.session.scene;
    panel->scenes_seen = workspace->scenes_opened;
    panel->checks.contacts_revision = 0;
    if (workspace->reloaded)
        return;
    panel->checks = (ChecksSection){0};
    panel->groups = (GroupSection){0};
    panel->planes = (PlaneSection){0};
    panel->opened_with_types = false;
    for (uint32_t node = 0; node < scene->node_slots && !panel->opened_with_types; node++)
        panel->opened_with_types = scene->nodes[node].alive && scene->nodes[node].data.style.has_type;
}

static void draw_overlays(App *app, PanelLayout layout)
{
    const Editor *editor = &app->workspace.editor;
    const Findings *findings = skeleton_stats_peek(&app->stats, &editor->session);
    bool shows_gap = findings && checks_section_shows(&app->panel.checks, CHECKS_PIECES);
    reference_frame_draw(editor);
    bool is_desktop = app->interface_kind == INTERFACE_DESKTOP, is_embedded = app->interface_kind == INTERFACE_EMBEDDED;
    overlay_draw(&app->panel.markers, editor,
                 (Overlays){.contacts = app->hide_markers || editor_is_posed(editor) ? NULL : &app->tour,
                            .gap = shows_gap ? gap_tour_current(&app->gap_tour, &findings->gaps) : NULL,
                            .figure = &app->figure,
                            .grid = !app->hide_grid,
                            .skeleton = app_shows_skeleton(app) &&
                                        (app->skeleton_chosen || !(is_embedded || editor->posing.playing)),
                            .skeleton_fades = !app->skeleton_chosen,
                            .compass = is_desktop && !app->hide_panel,
                            .invitation = is_desktop && layout.screen != SCREEN_DIALOG,
                            .for_visitor = is_embedded});
    bool has_hints = layout.screen == SCREEN_PANELS || layout.screen == SCREEN_BARE;
    if (app->interface_kind == INTERFACE_TOUCH)
        touch_screen_draw(app, has_hints);
    else if (has_hints && is_desktop && layout_height(layout.size) >= HINT_LINE_LEAST_HEIGHT)
        hint_line_draw(editor, layout.size);
    if (!is_embedded)
        timeline_draw_border(editor, layout.size);
}

static void run_lesson_frame(App *app, PanelLayout layout, const Input *input, bool draw)
{
    panel_place_view(app);
    ui_begin_frame(layout.size, input, app->lesson.held >= 0);
    if (draw)
        lesson_screen_draw(&app->lesson);
    ui_close_menus();
    app->panel.layout = layout;
    lesson_screen_show(&app->lesson, layout.size);
    ui_end_frame(draw);
}

static void run_frame(App *app, PanelLayout layout, const Input *input, bool draw)
{
    if (layout.screen == SCREEN_LESSON) {
        run_lesson_frame(app, layout, input, draw);
        return;
    }
    Editor *editor = &app->workspace.editor;
    bool is_new_scene = app->panel.scenes_seen != app->workspace.scenes_opened;
    if (is_new_scene)
        follow_new_scene(&app->panel, &app->workspace);
    panel_place_view(app);
    unsigned notice_before = editor->notice.serial;
    ui_begin_frame(layout.size, input, editor->mode != MODE_IDLE);
    field_begin_frame(app->key, app->workspace.scenes_opened);
    if (draw)
        draw_overlays(app, layout);
    if (has_toolbars(app, layout))
        toolbar_show(app, draw);

    // An open list or an edited field keeps Esc and Enter from the dialog that it is in.
    bool is_escape = app->key == KEY_ESCAPE;
    if (ui_menu_is_open() || field_is_edited())
        app->key = 0;
    if (is_escape || layout.screen != app->panel.layout.screen)
        ui_close_menus();
    app->panel.layout = layout;

    // Whatever can open another scene comes last, so that no panel meets that scene before the next refresh.
    bool is_touch = app->interface_kind == INTERFACE_TOUCH;
    if (is_touch && has_toolbars(app, layout)) {
        touch_screen_show_panels(app, layout.screen == SCREEN_PANELS);
    } else if (layout.screen == SCREEN_PANELS) {
        inspector_show(app);
        timeline_show(&app->panel.timeline, editor, timeline_place_in(layout.size));
    }
    sliders_commit(&app->panel.sliders, editor);
    color_controls_settle(editor);
    messages_show(&app->workspace, &app->picture, &app->screenshot, messages_view(app, layout.size));
    if (is_touch && has_toolbars(app, layout))
        touch_screen_show_menu(app);
    else if (layout.screen == SCREEN_PANELS)
        menus_show(app);
    else if (layout.screen == SCREEN_DIALOG && app->workspace.prompt != PROMPT_NONE)
        dialog_show(&app->workspace, layout.size, app->key);
    else if (layout.screen == SCREEN_HELP && help_show(app))
        app->show_help = false;
    field_end_frame();
    if (field_refusal())
        editor_complain(editor, "%s%s", field_refusal(),
                        field_is_edited() ? (is_touch ? ". Retype it, or cancel" : ". Retype it, or press Esc") : "");
    else if (field_was_corrected() && editor->notice.serial == notice_before)
        editor_clear_notice(editor);
    ui_end_frame(draw);
}

bool panel_is_typing(void)
{
    return field_is_edited();
}

// The field gets one more frame in the layout that it was typed in.
bool panel_finish_typing(App *app)
{
    WindowSize size = app->size;
    app->size = app->panel.layout.size;
    ui_leave_field();
    run_frame(app, app->panel.layout, NULL, false);
    app->size = size;
    return !field_refusal();
}

static void frame_with_input(App *app, const Input *input, bool draw)
{
    PanelLayout now = layout_of(app), before = app->panel.layout;
    bool hides_fields =
        now.screen != before.screen || now.size.width != before.size.width || now.size.height != before.size.height;
    if (hides_fields && field_is_edited()) {
        panel_finish_typing(app);
        if (!app_refresh(app, NULL)) // The main loop's next refresh reports it.
            return;
    }
    run_frame(app, now, input, draw);
}

void panel_frame(App *app, bool draw)
{
    frame_with_input(app, NULL, draw);
}

// A visitor may drag a node. Any other drag orbits, and no click counts.
static void limit_to_visitor(Editor *editor)
{
    editor->last_click = (Press){0};
    if (editor->mode == MODE_PLANE) {
        edit_session_cancel(&editor->session);
        editor->mode = MODE_PRESSED;
    }
    if (editor->mode == MODE_PRESSED && editor->press.pick.kind != PICK_NODE)
        editor->press.pick = (Pick){0};
}

// The sheet's ground is no panel of Dear ImGui's.
static bool starts_off_picture(const App *app, const Input *input)
{
    const Camera *camera = &app->workspace.editor.view.camera;
    return app->interface_kind == INTERFACE_TOUCH && input->kind != INPUT_KEY && input->kind != INPUT_RELEASE &&
           (input->kind != INPUT_MOVE || app->workspace.editor.mode == MODE_IDLE) &&
           (input->cursor.x >= camera->width || input->cursor.y >= camera->height);
}

static void give_to_editor(App *app, const Input *input, bool panel_had_keys)
{
    Editor *editor = &app->workspace.editor;
    bool elsewhere =
        input->kind == INPUT_KEY ? panel_had_keys : ui_wants_mouse() || app->workspace.prompt != PROMPT_NONE;
    if ((!elsewhere || editor->mode != MODE_IDLE) && !starts_off_picture(app, input)) {
        app_take_key(app, editor_handle(editor, *input));
        if (app->interface_kind == INTERFACE_EMBEDDED)
            limit_to_visitor(editor);
        return;
    }
    if (editor->mode == MODE_IDLE)
        editor->latest = *input;
    editor_handle(editor, (Input){.kind = INPUT_LEAVE});
}

// What is being typed takes effect first, while it is still clear what it is for.
static bool ends_typing(const App *app, const Input *input)
{
    if (input->kind == INPUT_PRESS)
        return field_is_edited() && !field_is_edited_at(input->cursor);
    return input->kind == INPUT_KEY && input->key == 'S' && (input->modifiers & WITH_CTRL) &&
           app->workspace.prompt == PROMPT_NONE;
}

// The next input must meet what this one brought up, with the keyboard in the right field.
static bool settle(App *app, Error *error)
{
    int frames = 0;
    do {
        panel_frame(app, false);
        if (!app_refresh(app, error))
            return false;
    } while (++frames < MAX_SETTLING_FRAMES && (ui_focus_is_moving() || field_is_ending()));
    return true;
}

// Of the editor's keys, only Quit works: the others would change a scene that is out of sight.
static void give_to_lesson(App *app, const Input *input)
{
    Lesson *lesson = &app->lesson;
    frame_with_input(app, input, false);
    if (!lesson->plan)
        return;
    if (input->kind != INPUT_KEY)
        lesson_handle(lesson, lesson->held < 0 && ui_wants_mouse() ? &(Input){.kind = INPUT_LEAVE} : input);
    else if (input->key == KEY_ESCAPE)
        lesson_close(lesson);
    else if (input->key == 'Q' && input->modifiers == WITH_CTRL && !platform_is_browser())
        app_perform(app, ACTION_QUIT);
}

bool panel_take_input(App *app, const Input *input, Error *error)
{
    if (input->kind == INPUT_KEY && input->by_finger && !ui_has_text_field()) // Its field is gone: it is no command.
        return true;
    if (ui_take_swipe(input)) {
        frame_with_input(app, &(Input){.kind = INPUT_LEAVE}, false);
        return true;
    }
    if (app->lesson.plan) {
        give_to_lesson(app, input);
        return app_refresh(app, error) && settle(app, error);
    }
    if (ends_typing(app, input)) {
        bool accepted = panel_finish_typing(app);
        if (!app_refresh(app, error))
            return false;
        if (!accepted) // Saving or exporting would go ahead with the old value, and replace the notice that says so.
            return settle(app, error);
        panel_frame(app, false); // The click may be on a button that the new value enables.
    }
    if (has_toolbars(app, layout_of(app)) && toolbar_take_input(app, input)) {
        if (input->kind == INPUT_PRESS)
            ui_leave_field();
        frame_with_input(app, &(Input){.kind = INPUT_LEAVE}, false);
        return app_refresh(app, error) && settle(app, error);
    }
    Editor *editor = &app->workspace.editor;
    bool is_key = input->kind == INPUT_KEY;
    bool dismisses = app->show_help && (input->kind == INPUT_PRESS || (is_key && input->key == KEY_ESCAPE));
    bool panel_had_keys = app->workspace.prompt != PROMPT_NONE || ui_is_busy() || ui_menu_is_open();
    if (editor->mode == MODE_IDLE)
        editor->latest.seconds = input->seconds;
    app->key = is_key && panel_had_keys ? input->key : 0;
    frame_with_input(app, input, false);
    app->key = 0;
    if (!app_refresh(app, error))
        return false;
    if (app->lesson.plan) // This input opened it.
        return settle(app, error);
    if (dismisses && (is_key || !ui_wants_mouse()))
        app->show_help = false;
    else
        give_to_editor(app, input, panel_had_keys);
    if (!app_refresh(app, error) || !settle(app, error))
        return false;
    if (!is_key || input->key != KEY_TAB || !field_is_edited())
        return true;
    panel_finish_typing(app); // Tab found no other field to move to.
    return app_refresh(app, error) && settle(app, error);
}
