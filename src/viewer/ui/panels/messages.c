#include "viewer/ui/panels/messages.h"

#include "viewer/ui/panel_layout.h"

#include <time.h>

static const double CARD_WIDTH = 330, WARNINGS_WIDTH = 420; // in points
static const double LIST_HEIGHT_SHARE = 0.55;               // of the window, at most

typedef struct {
    WindowSize size;
    Pixel at;
} Stack;

static double card_width(const Stack *stack)
{
    return min_of(CARD_WIDTH, layout_width(stack->size) - 2 * PANEL_MARGIN);
}

static void card_begin(const Stack *stack, const char *id, bool has_buttons)
{
    ui_panel_begin(id, (UiPlace){stack->at, .width = card_width(stack), .ignores_mouse = !has_buttons});
}

static void card_end(Stack *stack)
{
    stack->at.y += ui_panel_end() + PANEL_GAP * stack->size.scale;
}

static void show_problem(Stack *stack, const char *title, const Error *problem)
{
    if (!problem->text[0])
        return;
    card_begin(stack, title, false);
    ui_title(title);
    ui_wrapped_text(UI_PROBLEM, problem->text);
    card_end(stack);
}

static void show_notice(Stack *stack, const Notice *notice)
{
    double scale = stack->size.scale;
    bool fits = ui_text_width(notice->line.text) < (card_width(stack) - 2 * PANEL_MARGIN) * scale;
    uint32_t color = notice->is_problem ? UI_PROBLEM : UI_TEXT;
    if (fits) {
        ui_panel_begin("notice", (UiPlace){stack->at, .ignores_mouse = true});
        ui_text(color, "%s", notice->line.text);
    } else {
        card_begin(stack, "notice", false);
        ui_wrapped_text(color, notice->line.text);
    }
    card_end(stack);
}

// The buttons stay where they are when the list opens, and the list scrolls if it is long.
static void show_warnings(Stack *stack, WarningLog *log)
{
    size_t total = warning_log_total(log);
    if (total == 0)
        return;
    double height = layout_height(stack->size) * LIST_HEIGHT_SHARE;
    double width = log->expanded ? min_of(WARNINGS_WIDTH, layout_width(stack->size) - 2 * PANEL_MARGIN) : 0;
    ui_panel_begin("warnings", (UiPlace){stack->at, .width = width, .max_height = height});
    Message label = message_format("%zu warning%s", total, total == 1 ? "" : "s");
    bool toggled = ui_button(label.text, log->expanded ? UI_BUTTON_LIT : UI_BUTTON_PLAIN);
    ui_same_line(0);
    bool dismissed = ui_button("Dismiss", UI_BUTTON_FLAT);
    for (size_t i = log->count; log->expanded && i-- > 0;) {
        ui_separator();
        ui_title(log->entries[i].title.text);
        Message line;
        for (size_t at = 0; warning_list_next(&log->entries[i].warnings, &at, &line);) {
            ui_space(0);
            ui_wrapped_text(UI_PROBLEM, line.text);
        }
    }
    card_end(stack);
    log->expanded ^= toggled;
    if (dismissed)
        warning_log_release(log);
}

static void show_job(Stack *stack, const char *doing, const Path *path, Job *job)
{
    if (!job->running)
        return;
    card_begin(stack, doing, true);
    ui_fitted_text(UI_TEXT, message_format("%s %s", job->cancelled ? "Cancelling" : doing, path_name(path->text)).text);
    ui_progress(job->permille / 1000.0);
    if (ui_button("Cancel", UI_BUTTON_PLAIN))
        job_cancel(job);
    card_end(stack);
}

static void offer_reload(Stack *stack, Workspace *workspace)
{
    Document *document = &workspace->document;
    card_begin(stack, "reload", true);
    ui_title("Changed on disk");
    ui_wrapped_text(UI_DIM,
                    message_format("%s has changed since it was opened. Reloading it discards your unsaved edits.",
                                   document->name.text)
                        .text);
    if (ui_button("Keep editing", UI_BUTTON_LIT))
        document_dismiss(document, document->seen);
    ui_same_line(0);
    if (ui_button("Reload", UI_BUTTON_PLAIN))
        workspace_reload(workspace);
    card_end(stack);
}

static Message age_of(const RecoverySlot *found)
{
    double minutes = difftime(time(NULL), (time_t)(found->written_ns / 1000000000)) / 60, hours = minutes / 60;
    return minutes < 2  ? message_format("just now")
           : hours < 2  ? message_format("%.0f minutes ago", minutes)
           : hours < 48 ? message_format("%.0f hours ago", hours)
                        : message_format("%.0f days ago", hours / 24);
}

static void offer_recovery(Stack *stack, Workspace *workspace)
{
    Recovery *recovery = &workspace->recovery;
    RecoverySlot *wanted = NULL, *unwanted = NULL;
    ui_panel_begin("recovery", (UiPlace){stack->at, .width = card_width(stack),
                                         .max_height = layout_height(stack->size) * LIST_HEIGHT_SHARE});
    ui_title("Recover earlier work?");
    for (size_t i = 0; i < recovery->found_count; i++) {
        RecoverySlot *found = &recovery->found[i];
        ui_fitted_text(UI_TEXT, found->name.text[0] ? found->name.text : "a new scene");
        if (ui_button(message_format("Recover##%zu", i).text, i == 0 ? UI_BUTTON_LIT : UI_BUTTON_PLAIN))
            wanted = found;
        ui_same_line(0);
        if (ui_button(message_format("Discard##%zu", i).text, UI_BUTTON_PLAIN))
            unwanted = found;
        ui_same_line(0);
        ui_fitted_text(UI_DIM,
                       message_format("%s %s", found->is_download ? "downloaded" : "edited", age_of(found).text).text);
        ui_separator();
    }
    bool ignored = ui_button("Not now", UI_BUTTON_PLAIN);
    card_end(stack);
    if (wanted)
        workspace_request(workspace, PENDING_RECOVER, wanted->scene_path.text);
    else if (unwanted)
        recovery_discard_found(recovery, unwanted);
    else if (ignored)
        recovery_ignore_found(recovery);
}

static void show_picture_news(Stack *stack, Picture *picture)
{
    if (picture->field_is_edited && picture->choice.renderer == RENDERER_GPU) {
        card_begin(stack, "edited field", true);
        ui_title("You have edited the distance function");
        ui_wrapped_text(UI_DIM, "The tuned renderer counts on plain, convex capsules, so it may shatter the shape or "
                                "ignore the edit. The textbook shader follows any edit.");
        if (ui_button("Use the textbook shader", UI_BUTTON_LIT))
            picture->choice.renderer = RENDERER_PLAIN;
        ui_same_line(0);
        picture->field_is_edited = !ui_button("Stay", UI_BUTTON_PLAIN);
        card_end(stack);
    }
    if (picture->is_late) {
        card_begin(stack, "preparing", false);
        ui_text(UI_TEXT, "Preparing the picture");
        ui_progress(picture->step.progress);
        card_end(stack);
    }
}

static bool is_shown_elsewhere(const Workspace *workspace, const char *notice)
{
    const char *problem = workspace->browser.problem.text;
    if (workspace->prompt == PROMPT_PATH)
        return problem[0] && strstr(notice, problem);
    const WarningLog *log = &workspace->editor.warnings;
    Message first;
    return log->expanded && log->count > 0 &&
           warning_list_next(&log->entries[log->count - 1].warnings, &(size_t){0}, &first) &&
           strstr(notice, first.text);
}

void messages_show(Workspace *workspace, Picture *picture, Screenshot *screenshot, MessagesView view)
{
    Stack stack = {view.size, layout_pixel(view.size, view.left, view.top)};
    if (workspace->prompt == PROMPT_NONE && !view.only_problems)
        show_warnings(&stack, &workspace->editor.warnings);
    bool may_offer = workspace->prompt == PROMPT_NONE && !workspace->load.job.running && !workspace->save.job.running;
    if (may_offer && workspace->recovery.found_count > 0)
        offer_recovery(&stack, workspace);
    if (may_offer && workspace->document.outdated && workspace_is_unsaved(workspace))
        offer_reload(&stack, workspace);
    show_job(&stack, "Opening", &workspace->load.request.path, &workspace->load.job);
    show_job(&stack, "Saving", &workspace->save.path, &workspace->save.job);
    show_job(&stack, "Writing", &workspace->scene_export.path, &workspace->scene_export.job);
    if (workspace->mesh.exporting)
        show_job(&stack, "Exporting", &workspace->mesh.path, &workspace->mesh.job);
    show_job(&stack, "Drawing", &screenshot->request.path, &screenshot->job);
    show_problem(&stack, "Still using the last good shaders", &picture->shader_problem);
    show_problem(&stack, "There is no picture", &picture->problem);
    show_picture_news(&stack, picture);
    const Notice *notice = &workspace->editor.notice;
    if (workspace->screenshot.text[0])
        show_notice(&stack, &(Notice){.line = {"Finishing the picture for the screenshot"}});
    else if (view.notice_shown && notice->line.text[0] && (notice->is_problem || !view.only_problems) &&
             !is_shown_elsewhere(workspace, notice->line.text))
        show_notice(&stack, notice);
}
