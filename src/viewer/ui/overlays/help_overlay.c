#include "viewer/ui/overlays/help_overlay.h"

#include "base/allocate.h"
#include "viewer/app.h"
#include "viewer/commands/bindings.h"
#include "viewer/input/hints.h"
#include "viewer/ui/panel_layout.h"

// In points.
static const double HINT_HEIGHT = 26, HINT_PADDING = 11, HINT_GAP = 16, WORD_GAP = 5, FINGER_COLUMN = 118;
static const double COLUMN_WIDTH = 312, INPUT_WIDTH = 106, REPORT_WIDTH = 520;

static double item_width(const Hints *hints, int item, double scale)
{
    return ui_text_width(hints->items[item].input.text) + ui_text_width(hints->items[item].effect) +
           (WORD_GAP + HINT_GAP) * scale;
}

void hint_line_draw(const Editor *editor, WindowSize size)
{
    hint_line_draw_at(hints_of(editor),
                      layout_pixel(size, PANEL_MARGIN, layout_height(size) - PANEL_MARGIN - HINT_HEIGHT),
                      size.width - 2 * PANEL_MARGIN * size.scale, size.scale);
}

void hint_line_draw_at(Hints hints, Pixel low, double width_px, double scale)
{
    double room = width_px - 2 * HINT_PADDING * scale;
    double width = hints.headline[0] ? ui_text_width(hints.headline) : -HINT_GAP * scale;
    for (int i = 0; i < hints.count; i++)
        width += item_width(&hints, i, scale);
    for (; width > room && hints.count > 2; hints.count--) { // The last item is the way out, and stays.
        width -= item_width(&hints, hints.count - 2, scale);
        hints.items[hints.count - 2] = hints.items[hints.count - 1];
    }

    ui_draw_box(low, (Pixel){low.x + width + 2 * HINT_PADDING * scale, low.y + HINT_HEIGHT * scale},
                (Ink){UI_BACK, 0.9}, 8);
    Pixel at = {low.x + HINT_PADDING * scale, low.y + HINT_HEIGHT / 2 * scale};
    if (hints.headline[0])
        at.x +=
            ui_draw_text(at, (Ink){hints.is_problem ? UI_PROBLEM : UI_ACCENT, 1}, hints.headline) + HINT_GAP * scale;
    for (int i = 0; i < hints.count; i++) {
        at.x += ui_draw_text(at, (Ink){UI_TEXT, 1}, hints.items[i].input.text) + WORD_GAP * scale;
        at.x += ui_draw_text(at, (Ink){UI_DIM, 1}, hints.items[i].effect) + HINT_GAP * scale;
    }
}

static size_t count_rows(Topic topic)
{
    size_t count = 0;
    for (const Binding *row = bindings; row < bindings + binding_count; row++)
        count += row->topic == topic && row->text && binding_is_offered(row);
    return count;
}

static void show_topic(Topic topic)
{
    ui_title(topic_titles[topic]);
    for (const Binding *row = bindings; row < bindings + binding_count; row++) {
        if (row->topic != topic || !row->text || !binding_is_offered(row))
            continue;
        ui_text(UI_ACCENT, "%s", binding_label(row).text);
        ui_same_line(INPUT_WIDTH);
        ui_text(UI_TEXT, "%s", row->text);
        ui_same_line(0);
        ui_text(UI_DIM, "%s", binding_alternative(row).text);
    }
    ui_space(4);
}

static void begin_middle_panel(const char *id, WindowSize size, double width)
{
    ui_panel_begin(id, (UiPlace){layout_pixel(size, layout_width(size) / 2, layout_height(size) / 2), 0.5, 0.5,
                                 min_of(layout_width(size) - 2 * PANEL_MARGIN, width),
                                 layout_height(size) - 2 * PANEL_MARGIN, .in_front = true});
}

// The buttons come before the report, which may be longer than a phone's screen.
static bool show_driver_test(App *app)
{
    DriverTest *test = &app->driver_test;
    begin_middle_panel("driver test", app->size, REPORT_WIDTH);
    ui_title("Self-test");
    bool closed = ui_button("Close", UI_BUTTON_PLAIN);
    ui_same_line(0);
    if (test->job.running) {
        if (ui_button("Cancel", UI_BUTTON_PLAIN))
            job_cancel(&test->job);
        ui_progress(test->job.permille / 1000.0);
        ui_wrapped_text(UI_DIM, "Comparing this driver's pictures with the processor's, and timing them. The times are "
                                "truest if nothing else is drawn meanwhile.");
    } else {
        bool back = ui_button("Back to the controls", UI_BUTTON_PLAIN);
        ui_same_line(0);
        if (ui_button("Copy the report", UI_BUTTON_LIT)) {
            window_set_clipboard(app->window, test->report.bytes);
            editor_say(&app->workspace.editor, "Copied the report");
        }
        ui_separator();
        for (const char *line = test->report.bytes; *line; line += strcspn(line, "\n") + 1) {
            Message text = message_format("%.*s", (int)strcspn(line, "\n"), line);
            ui_wrapped_text(strstr(text.text, "WRONG") ? UI_PROBLEM : UI_TEXT, text.text);
        }
        if (back)
            driver_test_release(test);
    }
    ui_panel_end();
    return closed;
}

static void show_fingers(void)
{
    static const char *const rows[][2] = {
        {"Tap", "Select a node or a segment"},
        {"Hold", "Add it, or take it out"},
        {"Double-tap", "Add, extrude or split there"},
        {"Drag a node", "Move it, or pose its limb"},
        {"Drag backdrop", "Orbit"},
        {"Two fingers", "Pan and zoom"},
        {"Second finger", "Take a drag back"},
    };
    ui_title("Fingers");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        ui_text(UI_ACCENT, "%s", rows[i][0]);
        ui_same_line(FINGER_COLUMN);
        ui_text(UI_TEXT, "%s", rows[i][1]);
    }
    ui_wrapped_text(UI_DIM, "Every command is in the menu. With a keyboard:");
}

static bool show_controls(App *app)
{
    WindowSize size = app->size;
    double room = layout_width(size) - 2 * PANEL_MARGIN;
    int columns = (int)clamp(floor(room / (COLUMN_WIDTH - 10)), 1, 4), column = 0;
    begin_middle_panel("help", size, columns * (COLUMN_WIDTH + 16));
    // The buttons come first, since a small screen shows only the start of the list.
    bool closed = ui_button("Close", UI_BUTTON_PLAIN);
    ui_same_line(0);
    if (ui_button("Run the self-test", UI_BUTTON_PLAIN) && app->window)
        driver_test_start(&app->driver_test, app->picture.choice.tuned_for, app->workspace.shader_folder);
    ui_tooltip("Checks and times this machine's graphics in about ten seconds, and gives a report to copy");
    if (app->interface_kind == INTERFACE_TOUCH) {
        show_fingers();
    } else {
        ui_same_line(0);
        ui_text(UI_DIM, "With nothing selected, a key acts on what the cursor is over.");
    }
    ui_separator();
    if (ui_columns_begin("topics", columns)) {
        ui_next_column();
        size_t rows = 0, total = 0;
        for (Topic topic = 0; topic < TOPIC_COUNT; topic++)
            total += count_rows(topic);
        for (Topic topic = 0; topic < TOPIC_COUNT; topic++) {
            size_t end = rows + count_rows(topic);
            // A topic goes in the column that its middle falls in.
            for (size_t middle = (rows + end) / 2 + 1; (size_t)(column + 1) * total <= middle * (size_t)columns;
                 column++)
                ui_next_column();
            show_topic(topic);
            rows = end;
        }
        ui_columns_end();
    }
    ui_panel_end();
    return closed;
}

bool help_show(App *app)
{
    bool shows_test = app->driver_test.job.running || app->driver_test.report.bytes;
    return shows_test ? show_driver_test(app) : show_controls(app);
}
