// The commands that need the window or the files, and the two ways into them.
#include "viewer/app.h"

#include "viewer/commands/actions.h"
#include "viewer/commands/clipboard.h"

void app_perform(App *app, Action action)
{
    if (editor_choose(&app->workspace.editor, action) != ACTION_NONE)
        binding_for_action(action)->run_in_app(app);
}

void app_take_key(App *app, Action action)
{
    if (action == ACTION_NONE)
        return;
    const Binding *row = binding_for_action(action);
    if (row->lends_key_to && binding_is_enabled(binding_for_action(row->lends_key_to), app))
        row = binding_for_action(row->lends_key_to);
    row->run_in_app(app);
}

void command_copy(App *app)
{
    Text text = {0};
    if (clipboard_copy(&app->workspace.editor, &text))
        window_set_clipboard(app->window, text.bytes);
    text_release(&text);
}

void command_paste(App *app)
{
    clipboard_paste(&app->workspace.editor, window_clipboard(app->window));
}

static void step_contacts(App *app, bool forward)
{
    contact_tour_step(&app->tour, &app->workspace.editor, forward);
    checks_section_reveal(&app->panel.checks, CHECKS_CONTACTS);
    app->hide_markers = false;
}

void command_next_contact(App *app)
{
    step_contacts(app, true);
}

void command_previous_contact(App *app)
{
    step_contacts(app, false);
}

void command_join(App *app)
{
    contact_tour_join(&app->tour, &app->workspace.editor);
}

static void step_gaps(App *app, bool forward)
{
    const Findings *findings = skeleton_stats_peek(&app->stats, &app->workspace.editor.session);
    if (findings && findings->gaps.count > 0)
        gap_tour_step(&app->gap_tour, &app->workspace.editor, &findings->gaps, forward);
    checks_section_reveal(&app->panel.checks, CHECKS_PIECES);
}

void command_next_gap(App *app)
{
    step_gaps(app, true);
}

void command_previous_gap(App *app)
{
    step_gaps(app, false);
}

void command_join_gap(App *app)
{
    const Findings *findings = skeleton_stats_peek(&app->stats, &app->workspace.editor.session);
    if (findings && findings->gaps.count > 0)
        gap_tour_join(&app->gap_tour, &app->workspace.editor, &findings->gaps);
}

void command_repair(App *app)
{
    repair_task_start(&app->tour.repair, &app->workspace.editor, app->workspace.editor.tools.weld);
}

void command_skeleton(App *app)
{
    app->show_skeleton = !app_shows_skeleton(app);
    app->skeleton_chosen = true;
}

void command_slice(App *app)
{
    if (app->slice.shown)
        app->slice.shown = false;
    else
        app_place_slice(app, viewport_facing_axis(&app->workspace.editor.view));
}

void command_sun(App *app)
{
    app->show_sun = !app->show_sun;
    app->hide_panel &= !app->show_sun;
}

void command_heat_map(App *app)
{
    app->heat_map = !app->heat_map;
}

void command_panel(App *app)
{
    app->hide_panel = !app->hide_panel;
}

void command_help(App *app)
{
    app->show_help = !app->show_help;
}

void command_new(App *app)
{
    workspace_request(&app->workspace, PENDING_NEW, NULL);
}

void command_open(App *app)
{
    if (!window_pick_files(app->window, file_types_filter(scene_file_type).text, false))
        workspace_ask_path(&app->workspace, PURPOSE_OPEN, ".seg");
}

void command_add_file(App *app)
{
    if (!window_pick_files(app->window, file_types_filter(scene_file_type).text, true))
        workspace_ask_path(&app->workspace, PURPOSE_ADD, ".seg");
}

void command_save(App *app)
{
    workspace_save(&app->workspace);
}

void command_save_as(App *app)
{
    workspace_ask_path(&app->workspace, PURPOSE_SAVE, ".seg");
}

void command_screenshot(App *app)
{
    workspace_ask_path(&app->workspace, PURPOSE_SCREENSHOT, ".png");
}

void command_quit(App *app)
{
    workspace_request(&app->workspace, PENDING_QUIT, NULL);
}
