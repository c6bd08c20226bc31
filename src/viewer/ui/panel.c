#include "viewer/ui/panel.h"

#include "viewer/input/gestures.h"
#include "viewer/ui/field.h"
#include "viewer/ui/menus.h"
#include "viewer/ui/overlays/help_overlay.h"
#include "viewer/ui/panel_layout.h"
#include "viewer/ui/panels/color_controls.h"
#include "viewer/ui/panels/dialogs.h"
#include "viewer/ui/panels/inspector.h"
#include "viewer/ui/panels/messages.h"
#include "viewer/ui/panels/reference_section.h"

static const double HINT_LINE_LEAST_HEIGHT = 160; // of the window, in points
enum { MAX_SETTLING_FRAMES = 8 };

static PanelLayout layout_of(const App *app)
{
    return (PanelLayout){app->workspace.prompt != PROMPT_NONE ? SCREEN_DIALOG
                         : app->show_help                     ? SCREEN_HELP
                         : app->hide_panel                    ? SCREEN_BARE
                                                              : SCREEN_PANELS,
                         app->size};
}

// The left panel counts only when it reaches well down the window.
static Covered covered_by_panels(const App *app)
{
    double scale = app->size.scale, rows = layout_height(app->size) >= HINT_LINE_LEAST_HEIGHT ? scale : 0;
    double bottom = PANEL_BOTTOM_ROW + timeline_height(&app->workspace.editor, app->size);
    if (app->hide_panel)
        return (Covered){.bottom_px = PANEL_BOTTOM_ROW * rows};
    bool has_left = layout_is_roomy(app->size) && app->panel.left_height_px > 0.25 * app->size.height;
    return (Covered){has_left ? (PANEL_MARGIN + PANEL_GROUPS_WIDTH) * scale : 0, PANEL_TOP_ROW * rows,
                     inspector_width(app->size) * scale, bottom * rows};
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
    overlay_draw(&app->panel.markers, editor,
                 (Overlays){.contacts = app->hide_markers || editor_is_posed(editor) ? NULL : &app->tour,
                            .gap = shows_gap ? gap_tour_current(&app->gap_tour, &findings->gaps) : NULL,
                            .figure = &app->figure,
                            .grid = !app->hide_grid,
                            .skeleton = app_shows_skeleton(app),
                            .skeleton_fades = !app->skeleton_chosen,
                            .compass = !app->hide_panel,
                            .invitation = layout.screen != SCREEN_DIALOG});
    timeline_draw_border(editor, layout.size);
    bool has_hints = layout.screen == SCREEN_PANELS || layout.screen == SCREEN_BARE;
    if (has_hints && layout_height(layout.size) >= HINT_LINE_LEAST_HEIGHT)
        hint_line_draw(editor, layout.size);
}

static void run_frame(App *app, PanelLayout layout, const Input *input, bool draw)
{
    Editor *editor = &app->workspace.editor;
    bool is_new_scene = app->panel.scenes_seen != app->workspace.scenes_opened;
    if (is_new_scene)
        follow_new_scene(&app->panel, &app->workspace);
    editor->view.covered = covered_by_panels(app);
    unsigned notice_before = editor->notice.serial;
    ui_begin_frame(layout.size, input, editor->mode != MODE_IDLE);
    field_begin_frame(app->key, app->workspace.scenes_opened);
    if (draw)
        draw_overlays(app, layout);

    // An open list or an edited field keeps Esc and Enter from the dialog that it is in.
    bool is_escape = app->key == KEY_ESCAPE;
    if (ui_menu_is_open() || field_is_edited())
        app->key = 0;
    if (is_escape || layout.screen != app->panel.layout.screen)
        ui_close_menus();
    app->panel.layout = layout;

    // Whatever can open another scene comes last, so that no panel meets that scene before the next refresh.
    if (layout.screen == SCREEN_PANELS) {
        inspector_show(app);
        timeline_show(&app->panel.timeline, editor, layout.size);
    }
    sliders_commit(&app->panel.sliders, editor);
    color_controls_settle(editor);
    messages_show(&app->workspace, &app->picture, &app->screenshot,
                  (MessagesView){layout.size, !app->hide_panel, app->notice_shown});
    if (layout.screen == SCREEN_PANELS)
        menus_show(app);
    else if (layout.screen == SCREEN_DIALOG && app->workspace.prompt != PROMPT_NONE)
        dialog_show(&app->workspace, layout.size, app->key);
    else if (layout.screen == SCREEN_HELP && help_show(app))
        app->show_help = false;
    field_end_frame();
    if (field_refusal())
        editor_complain(editor, "%s%s", field_refusal(), field_is_edited() ? ". Retype it, or press Esc" : "");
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

static void give_to_editor(App *app, const Input *input, bool panel_had_keys)
{
    Editor *editor = &app->workspace.editor;
    bool elsewhere =
        input->kind == INPUT_KEY ? panel_had_keys : ui_wants_mouse() || app->workspace.prompt != PROMPT_NONE;
    if (!elsewhere || editor->mode != MODE_IDLE) {
        app_take_key(app, editor_handle(editor, *input));
        return;
    }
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

bool panel_take_input(App *app, const Input *input, Error *error)
{
    if (ends_typing(app, input)) {
        bool accepted = panel_finish_typing(app);
        if (!app_refresh(app, error))
            return false;
        if (!accepted) // Saving or exporting would go ahead with the old value, and replace the notice that says so.
            return settle(app, error);
        panel_frame(app, false); // The click may be on a button that the new value enables.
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
