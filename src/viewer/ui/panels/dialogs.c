#include "viewer/ui/panels/dialogs.h"

#include "viewer/ui/imgui/ui_box.h"
#include "viewer/ui/imgui/ui_frame.h"
#include "viewer/ui/panel_layout.h"
#include "viewer/ui/panels/figure_section.h"
#include "viewer/ui/panels/mesh_dialog.h"

// In points.
static const double QUESTION_WIDTH = 380, BROWSER_WIDTH = 520, BROWSER_OTHER_HEIGHT = 270, ROW_HEIGHT = 20;
static const double NAME_LABEL_WIDTH = 58, MESH_OPTIONS_HEIGHT = 220;

static void dialog_begin(const App *app, const char *id, double width)
{
    ui_panel_begin(id, (UiPlace){layout_pixel(app->size, layout_width(app->size) / 2, layout_height(app->size) / 2),
                                 0.5, 0.5, min_of(width, layout_width(app->size) - 2 * PANEL_MARGIN),
                                 layout_height(app->size) - 2 * PANEL_MARGIN, .in_front = true});
}

// `no` may be NULL.
static Answer buttons(const App *app, const char *yes, const char *no)
{
    Answer answer = app->key == KEY_ESCAPE ? ANSWER_CANCEL : ANSWER_NONE;
    ui_space(2);
    if (ui_button(yes, UI_BUTTON_LIT))
        answer = ANSWER_YES;
    ui_same_line(0);
    if (no && ui_button(no, UI_BUTTON_PLAIN))
        answer = ANSWER_NO;
    if (no)
        ui_same_line(0);
    return ui_button("Cancel", UI_BUTTON_PLAIN) ? ANSWER_CANCEL : answer;
}

static Answer ask(const App *app, const char *title, const char *yes, const char *no)
{
    dialog_begin(app, yes, QUESTION_WIDTH);
    ui_title(title);
    if (app->workspace.reason.text[0])
        ui_wrapped_text(UI_DIM, app->workspace.reason.text);
    Answer answer = buttons(app, yes, no);
    ui_panel_end();
    return app->key == KEY_ENTER ? ANSWER_YES : answer;
}

typedef struct {
    const Browser *browser;
    int clicked;
    bool double_clicked;
} Listing;

static void show_entry(void *context, int row)
{
    Listing *listing = context;
    const BrowserEntry *entry = &listing->browser->entries[row];
    Message name = message_format("%s%s", entry->name, entry->is_folder ? "/" : "");
    bool chosen = strcmp(entry->name, listing->browser->typed.text) == 0;
    UiRow shown = ui_row(name.text, entry->is_folder ? UI_ACCENT : UI_TEXT, 4, chosen);
    // One click opens a folder, so the second of a pair may land on a file that was never meant.
    if (shown.clicked || (shown.double_clicked && chosen && !entry->is_folder)) {
        listing->clicked = row;
        listing->double_clicked = shown.double_clicked;
    }
}

// True when a file was double-clicked.
static bool show_folder(App *app)
{
    Browser *browser = &app->workspace.browser;
    Listing listing = {browser, -1, false};
    double others = BROWSER_OTHER_HEIGHT + (app->workspace.purpose == PURPOSE_MESH ? MESH_OPTIONS_HEIGHT : 0);
    int rows = (int)clamp((layout_height(app->size) - others) / ROW_HEIGHT, 3, 12);
    ui_wrapped_text(UI_DIM, browser->folder.text);
    ui_separator();
    ui_list((UiList){"entries", (int)browser->count, rows, app->panel.browser_focused ? -1 : 0, show_entry, &listing});
    ui_separator();
    if (listing.clicked < 0)
        return false;
    const BrowserEntry *entry = &browser->entries[listing.clicked];
    if (!entry->is_folder) {
        browser->typed = path_of(entry->name);
        return listing.double_clicked;
    }
    browser_show(browser, path_join(browser->folder.text, entry->name).text);
    app->panel.browser_focused = false;
    return false;
}

static Answer ask_path(App *app)
{
    Workspace *workspace = &app->workspace;
    Browser *browser = &workspace->browser;
    bool enters = app->key == KEY_ENTER && !ui_is_busy();
    dialog_begin(app, "browser", BROWSER_WIDTH);
    ui_title(purpose_info(workspace->purpose)->title);
    enters |= !platform_is_browser() && show_folder(app);
    ui_label("Name", NAME_LABEL_WIDTH);
    ui_next_width(0);
    enters |=
        ui_text_field("##name", browser->typed.text, sizeof browser->typed.text, !app->panel.browser_focused).entered;
    app->panel.browser_focused = !enters;
    if (workspace->purpose == PURPOSE_MESH)
        mesh_dialog_show(app);
    if (workspace->purpose == PURPOSE_SCREENSHOT)
        figure_screenshot_options(&workspace->editor.tools.screenshot, app->size);
    Answer answer = buttons(app, purpose_info(workspace->purpose)->button, NULL);
    ui_same_line(0);
    ui_box_begin("problem", 2);
    ui_wrapped_text(UI_PROBLEM, browser->problem.text);
    ui_box_end();
    ui_panel_end();
    return enters ? ANSWER_YES : answer;
}

void dialog_show(App *app)
{
    Workspace *workspace = &app->workspace;
    const char *proposed = path_name(workspace->proposed.text);
    Message title;
    Answer answer;
    if (workspace->prompt == PROMPT_UNSAVED) {
        title = message_format("Save the changes to %s first?", workspace->document.name.text);
        answer = ask(app, title.text, "Save", "Discard");
    } else if (workspace->prompt == PROMPT_SAVE_BESIDE) {
        bool downloads = platform_is_browser();
        title = message_format("Save as %s%s?", proposed, downloads ? "" : " beside it");
        answer = ask(app, title.text, downloads ? "Save" : "Save beside it", downloads ? "Rename..." : "Elsewhere...");
    } else if (workspace->prompt == PROMPT_CHANGED) {
        title = message_format("%s %s changed on disk", workspace->document.name.text,
                               workspace->document.known.modified_ns ? "has" : "may have");
        answer = ask(app, title.text, "Keep both", "Overwrite");
    } else if (workspace->prompt == PROMPT_RENUMBER) {
        title = message_format("Number the nodes of %s anew?", proposed);
        answer = ask(app, title.text, "Renumber", "Save as .seg...");
    } else if (workspace->prompt == PROMPT_REPLACE) {
        title = message_format("Replace %s?", proposed);
        answer = ask(app, title.text, "Replace", "Back");
    } else {
        answer = ask_path(app);
    }
    workspace_answer(workspace, answer);
}
