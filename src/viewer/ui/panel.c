#include "viewer/ui/panel.h"

#include "viewer/ui/menus.h"
#include "viewer/ui/overlays/help_overlay.h"
#include "viewer/ui/overlays/overlay.h"
#include "viewer/ui/panel_layout.h"
#include "viewer/ui/panels/dialogs.h"
#include "viewer/ui/panels/inspector.h"
#include "viewer/ui/panels/messages.h"

static const double HINT_LINE_LEAST_HEIGHT = 160; // of the window, in points

// A panel on the left that keeps to its corner is no reason to give up the whole strip below it.
static Covered covered_by_panels(const App *app)
{
    double scale = app->size.scale, rows = panel_height(app) >= HINT_LINE_LEAST_HEIGHT ? scale : 0;
    if (app->hide_panel)
        return (Covered){.bottom_px = PANEL_BOTTOM_ROW * rows};
    bool has_left = panel_is_roomy(app) && app->panel.groups_height_px > 0.15 * app->size.height;
    return (Covered){has_left ? (PANEL_MARGIN + PANEL_GROUPS_WIDTH) * scale : 0, PANEL_TOP_ROW * rows,
                     inspector_reach(app) * scale, PANEL_BOTTOM_ROW * rows};
}

void panel_frame(App *app, const Input *input, bool draw)
{
    Editor *editor = &app->workspace.editor;
    bool asking = app->workspace.prompt != PROMPT_NONE;
    editor->view.covered = covered_by_panels(app);
    ui_begin_frame(app->size, input, editor->mode != MODE_IDLE);
    if (draw)
        overlay_draw(app);
    if (draw && !asking && !app->show_help && panel_height(app) >= HINT_LINE_LEAST_HEIGHT)
        hint_line_draw(app);
    if (asking || app->key == KEY_ESCAPE)
        ui_close_menus();

    // What can open another scene comes last, so that nothing meets that scene before the next refresh.
    bool shows_panel = !asking && !app->hide_panel && !app->show_help;
    if (shows_panel)
        inspector_show(app);
    if (app->panel.open_step && !ui_is_busy()) {
        editor_commit(editor, app->panel.open_step);
        app->panel.open_step = NULL;
    }
    messages_show(app);
    if (shows_panel)
        menus_show(app);
    if (asking)
        dialog_show(app);
    else if (app->show_help)
        help_show(app);
    app->panel.browser_focused &= app->workspace.prompt == PROMPT_PATH;
    ui_end_frame(draw);
}
