#include "viewer/ui/panels/dialogs.h"

#include "viewer/animation/posing.h"
#include "viewer/ui/field.h"
#include "viewer/ui/imgui/ui_box.h"
#include "viewer/ui/imgui/ui_frame.h"
#include "viewer/ui/imgui/ui_touch.h"
#include "viewer/ui/panel_layout.h"
#include "viewer/ui/panels/figure_section.h"
#include "viewer/ui/panels/mesh_dialog.h"

// In points.
static const double QUESTION_WIDTH = 380, BROWSER_WIDTH = 520, BROWSER_OTHER_HEIGHT = 270, ROW_HEIGHT = 20;
static const double NAME_LABEL_WIDTH = 58, MESH_OPTIONS_HEIGHT = 290, GIF_OPTIONS_HEIGHT = 70;

typedef struct {
    Workspace *workspace;
    WindowSize size;
    int key;
} Dialog;

static void dialog_begin(WindowSize size, const char *id, double width)
{
    double across = layout_width(size), down = layout_height(size);
    ui_panel_begin(id, (UiPlace){layout_pixel(size, across / 2, down / 2), 0.5, 0.5,
                                 min_of(width, across - 2 * PANEL_MARGIN), down - 2 * PANEL_MARGIN, .in_front = true});
}

// `no` may be NULL.
static Answer buttons(int key, const char *yes, const char *no)
{
    Answer answer = key == KEY_ESCAPE ? ANSWER_CANCEL : ANSWER_NONE;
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

static Answer ask(Dialog dialog, const char *title, const char *yes, const char *no)
{
    dialog_begin(dialog.size, yes, QUESTION_WIDTH);
    ui_title(title);
    if (dialog.workspace->reason.text[0])
        ui_wrapped_text(UI_DIM, dialog.workspace->reason.text);
    Answer answer = buttons(dialog.key, yes, no);
    ui_panel_end();
    return dialog.key == KEY_ENTER ? ANSWER_YES : answer;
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

// The end of a long path says the most, so this leaves out its first folders.
static void show_folder_path(const char *path, double width_px)
{
    const char *tail = path;
    Message shown = message_format("%s", path);
    while (ui_text_width(shown.text) > width_px && *tail && (tail = strchr(tail + 1, '/')))
        shown = message_format("...%s", tail);
    ui_fitted_text(UI_DIM, shown.text);
}

// True when a file was double-clicked.
static bool show_folder(Dialog dialog)
{
    Browser *browser = &dialog.workspace->browser;
    Listing listing = {browser, -1, false};
    Purpose purpose = dialog.workspace->purpose;
    double others = BROWSER_OTHER_HEIGHT + (purpose == PURPOSE_MESH  ? MESH_OPTIONS_HEIGHT
                                            : purpose == PURPOSE_GIF ? GIF_OPTIONS_HEIGHT
                                                                     : 0);
    int rows = (int)clamp((layout_height(dialog.size) - others) / ROW_HEIGHT, 3, 12);
    double width = min_of(BROWSER_WIDTH, layout_width(dialog.size) - 2 * PANEL_MARGIN) - 3 * PANEL_MARGIN;
    show_folder_path(browser->folder.text, width * dialog.size.scale);
    ui_separator();
    ui_list((UiList){"entries", (int)browser->count, rows, browser->focused ? -1 : 0, show_entry, &listing});
    ui_separator();
    if (listing.clicked < 0)
        return false;
    const BrowserEntry *entry = &browser->entries[listing.clicked];
    if (!entry->is_folder) {
        browser->typed = path_of(entry->name);
        return listing.double_clicked;
    }
    browser_show(browser, path_join(browser->folder.text, entry->name).text);
    return false;
}

static bool exports_the_pose(const Workspace *workspace)
{
    Purpose purpose = workspace->purpose;
    Path path = path_prompt_complete(workspace, workspace->browser.typed);
    return editor_is_posed(&workspace->editor) &&
           (purpose == PURPOSE_GROUP || purpose == PURPOSE_SEGMENTS || purpose == PURPOSE_SHADER ||
            (purpose == PURPOSE_MESH && !path_has_extension(path.text, ".glb")));
}

static Answer path_buttons(Dialog dialog)
{
    Answer answer = buttons(dialog.key, purpose_info(dialog.workspace->purpose)->button, NULL);
    ui_same_line(0);
    ui_box_begin("problem", 2);
    ui_wrapped_text(UI_PROBLEM, dialog.workspace->browser.problem.text);
    ui_box_end();
    return answer;
}

static Answer ask_path(Dialog dialog)
{
    Workspace *workspace = dialog.workspace;
    Browser *browser = &workspace->browser;
    bool enters = dialog.key == KEY_ENTER && !ui_is_busy();
    dialog_begin(dialog.size, "browser", BROWSER_WIDTH);
    ui_title(purpose_info(workspace->purpose)->title);
    Answer answer = ui_is_touch() ? path_buttons(dialog) : ANSWER_NONE; // A phone may not show the dialog's foot.
    enters |= !platform_is_browser() && show_folder(dialog);
    ui_label("Name", NAME_LABEL_WIDTH);
    ui_next_width(0);
    bool takes_focus = !browser->focused && !ui_is_touch(); // A phone's keyboard would cover the dialog.
    UiField name = ui_text_field("##name", browser->typed.text, sizeof browser->typed.text, takes_focus);
    enters |= name.entered;
    browser->focused = !enters;
    if (workspace->purpose == PURPOSE_MESH)
        mesh_dialog_show(&workspace->mesh, &workspace->editor, path_prompt_complete(workspace, browser->typed).text);
    if (workspace->purpose == PURPOSE_SCREENSHOT)
        figure_screenshot_options(&workspace->editor.tools.screenshot, dialog.size);
    if (workspace->purpose == PURPOSE_GIF)
        figure_gif_options(&workspace->editor.tools.gif, editor_model(&workspace->editor)->scene);
    if (workspace->purpose == PURPOSE_SHARE)
        ui_checkbox("The picture alone, to embed in a site", &workspace->shares_picture);
    if (exports_the_pose(workspace))
        ui_wrapped_text(UI_POSE,
                        message_format("In the pose that shows: %s", posing_shown_name(&workspace->editor).text).text);
    if (field_refusal())
        error_write(&browser->problem, "%s", field_refusal());
    else if (name.changed || field_was_corrected())
        browser->problem.text[0] = '\0';
    if (!ui_is_touch())
        answer = path_buttons(dialog);
    ui_panel_end();
    browser->focused &= answer == ANSWER_NONE; // for when the dialog comes back
    return enters ? ANSWER_YES : answer;
}

void dialog_show(Workspace *workspace, WindowSize size, int key)
{
    Dialog dialog = {workspace, size, key};
    const char *proposed = path_name(workspace->proposed.text);
    Message title;
    Answer answer;
    if (workspace->prompt == PROMPT_UNSAVED) {
        title = message_format("Save the changes to %s first?", workspace->document.name.text);
        answer = ask(dialog, title.text, "Save", "Discard");
    } else if (workspace->prompt == PROMPT_SAVE_BESIDE) {
        bool downloads = platform_is_browser();
        title = message_format("Save as %s%s?", proposed, downloads ? "" : " beside it");
        answer =
            ask(dialog, title.text, downloads ? "Save" : "Save beside it", downloads ? "Rename..." : "Elsewhere...");
    } else if (workspace->prompt == PROMPT_CHANGED) {
        title = message_format("%s %s changed on disk", workspace->document.name.text,
                               workspace->document.known.modified_ns ? "has" : "may have");
        answer = ask(dialog, title.text, "Keep both", "Overwrite");
    } else if (workspace->prompt == PROMPT_RENUMBER) {
        title = message_format("Number the nodes of %s anew?", proposed);
        answer = ask(dialog, title.text, "Renumber", "Save as .seg...");
    } else if (workspace->prompt == PROMPT_REPLACE) {
        title = message_format("Replace %s?", proposed);
        answer = ask(dialog, title.text, "Replace", "Back");
    } else {
        answer = ask_path(dialog);
    }
    workspace_answer(workspace, answer);
}
