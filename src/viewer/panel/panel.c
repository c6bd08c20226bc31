#include "panel.h"

#include "number.h"

static const double HINT_LINE_LEAST_HEIGHT = 160; // of the window, in points

bool number_field(App *app, NumberField field, double *value)
{
    char id[32], shown[sizeof app->panel.typed] = "mixed", text[sizeof shown];
    (void)snprintf(id, sizeof id, "##%s", field.label);
    if (!isnan(*value))
        (void)snprintf(shown, sizeof shown, "%.*g", fabs(*value) < 1000 ? 6 : 10, *value);
    memcpy(text, shown, sizeof text);
    ui_label(field.label, field.label_width);
    ui_next_width(0);
    UiField state = ui_text_field(id, text, sizeof text, false);
    if (field.tip)
        ui_tooltip(field.tip);
    if (state.changed)
        memcpy(app->panel.typed, text, sizeof text);
    if (!state.finished || app->key == KEY_ESCAPE || strcmp(app->panel.typed, shown) == 0)
        return false;
    double typed;
    if (number_parse(span_trim(span_of(app->panel.typed)), &typed) && typed >= field.least &&
        typed <= SCENE_MAX_VALUE) {
        *value = typed;
        return true;
    }
    editor_complain(&app->workspace.editor, "%s must be a number from %s to 1e15, got \"%s\"", field.label,
                    field.least < 0 ? "-1e15" : "0", app->panel.typed);
    return false;
}

CountText count_text(size_t count)
{
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%zu", count);
    CountText result = {""};
    for (int i = 0, at = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            result.text[at++] = ',';
        result.text[at++] = digits[i];
    }
    return result;
}

void panel_frame(App *app, const Input *input, bool draw)
{
    Editor *editor = &app->workspace.editor;
    bool asking = app->workspace.prompt != PROMPT_NONE;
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
