#include "viewer/app.h"

#include "viewer/commands/actions.h"
#include "viewer/commands/clipboard.h"

void app_place_slice(App *app, int axis)
{
    const EditSession *session = &app->workspace.editor.session;
    bool has_selection = session->selection.nodes.count > 0;
    Vec3 through = has_selection ? box_center(selection_bounds(&session->selection, session->scene))
                                 : app->workspace.editor.view.viewpoint.target;
    app->slice = (Slice){true, axis, vec3_component(through, axis)};
}

bool app_shows_skeleton(const App *app)
{
    return app->skeleton_chosen ? app->show_skeleton
                                : app->workspace.editor.session.scene->node_count <= PICK_SPARSE_NODES;
}

static void act_on_files(App *app, Action action)
{
    Workspace *workspace = &app->workspace;
    bool reads = action == ACTION_OPEN || action == ACTION_ADD_FILE;
    if (reads && window_pick_files(app->window, workspace_extensions(PURPOSE_OPEN), action == ACTION_ADD_FILE))
        return;
    if (action == ACTION_NEW || action == ACTION_QUIT)
        workspace_request(workspace, action == ACTION_NEW ? PENDING_NEW : PENDING_QUIT, NULL);
    else if (action == ACTION_OPEN || action == ACTION_SAVE_AS)
        workspace_ask_path(workspace, action == ACTION_OPEN ? PURPOSE_OPEN : PURPOSE_SAVE, ".seg");
    else if (action == ACTION_ADD_FILE)
        workspace_ask_path(workspace, PURPOSE_ADD, ".seg");
    else if (action == ACTION_SCREENSHOT)
        workspace_ask_path(workspace, PURPOSE_SCREENSHOT, ".png");
    else if (action == ACTION_SAVE)
        workspace_save(workspace);
}

// The loose pieces' gaps, when the keys for contacts are for those instead: while their list is open, or there is no
// contact.
static const Gaps *gaps_to_tour(const App *app)
{
    const Findings *findings = skeleton_stats_peek(&app->stats, &app->workspace.editor.session);
    const LiveContactsState *contacts = contact_tour_state(&app->tour);
    bool wanted = app->panel.pieces_open || (contacts->places.count == 0 && !contacts->searching);
    return wanted && findings && findings->gaps.count > 0 ? &findings->gaps : NULL;
}

static void copy_selection(App *app)
{
    Text text = {0};
    if (clipboard_copy(&app->workspace.editor, &text))
        window_set_clipboard(app->window, text.bytes);
    text_release(&text);
}

void app_take_over(App *app, Action action)
{
    Editor *editor = &app->workspace.editor;
    switch (action) {
    case ACTION_COPY:
        copy_selection(app);
        break;
    case ACTION_PASTE:
        clipboard_paste(editor, window_clipboard(app->window));
        break;
    case ACTION_SLICE:
        if (app->slice.shown)
            app->slice.shown = false;
        else
            app_place_slice(app, viewport_facing_axis(&editor->view));
        break;
    case ACTION_SKELETON:
        app->show_skeleton = !app_shows_skeleton(app);
        app->skeleton_chosen = true;
        break;
    case ACTION_HEAT_MAP:
        app->heat_map = !app->heat_map;
        break;
    case ACTION_NEXT_CONTACT:
    case ACTION_PREVIOUS_CONTACT:
        contact_tour_step(&app->tour, editor, action == ACTION_NEXT_CONTACT);
        app->panel.reveal_place = true;
        app->hide_markers = false;
        break;
    case ACTION_JOIN:
        contact_tour_join(&app->tour, editor);
        break;
    case ACTION_REPAIR:
        repair_task_start(&app->tour.repair, editor, editor->tools.weld);
        break;
    case ACTION_PANEL:
        app->hide_panel = !app->hide_panel;
        break;
    case ACTION_HELP:
        app->show_help = !app->show_help;
        break;
    default:
        act_on_files(app, action);
    }
}

void app_take_key(App *app, Action action)
{
    Editor *editor = &app->workspace.editor;
    const Gaps *gaps = gaps_to_tour(app);
    if (gaps && (action == ACTION_NEXT_CONTACT || action == ACTION_PREVIOUS_CONTACT)) {
        gap_tour_step(&app->gap_tour, editor, gaps, action == ACTION_NEXT_CONTACT);
        app->panel.reveal_gap = true;
    } else if (gaps && action == ACTION_JOIN && gap_tour_current(&app->gap_tour, gaps)) {
        gap_tour_join(&app->gap_tour, editor, gaps);
    } else {
        app_take_over(app, action);
    }
}

void app_perform(App *app, Action action)
{
    app_take_over(app, editor_choose(&app->workspace.editor, action));
}

bool app_refresh(App *app, Error *error)
{
    if (app->scenes_seen != app->workspace.scenes_opened) {
        contact_tour_release(&app->tour);
        app->gap_tour = (GapTour){0};
        if (!app->workspace.reloaded)
            app->slice.shown = app->skeleton_chosen = false;
        if (!app->workspace.reloaded && app->scenes_seen > 0) // The first scene's unit comes from the command line.
            app->figure.options.unit[0] = '\0';
        app->scenes_seen = app->workspace.scenes_opened;
    }
    repair_task_update(&app->tour.repair, &app->workspace.editor);
    app->workspace.editor.markers_hidden = app->hide_markers;
    if (!editor_refresh(&app->workspace.editor, error))
        return false;
    skeleton_stats_update(&app->stats, &app->workspace.editor.session);
    live_figure_update(&app->figure, &app->workspace.editor);
    contact_tour_update(&app->tour, &app->workspace.editor);
    return true;
}
