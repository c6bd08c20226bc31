#include "messages.h"

#include "panel_layout.h"

static const double CARD_WIDTH = 330, CARD_GAP = 6; // in points

typedef struct {
    const App *app;
    Pixel at;
} Stack;

static void card_begin(const Stack *stack, const char *id, bool has_buttons)
{
    double width = min_of(CARD_WIDTH, panel_width(stack->app) - 2 * PANEL_MARGIN);
    ui_panel_begin(id, (UiPlace){stack->at, .width = width, .ignores_mouse = !has_buttons});
}

static void card_end(Stack *stack)
{
    stack->at.y += ui_panel_end() + CARD_GAP * stack->app->size.scale;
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
    double scale = stack->app->size.scale;
    bool fits = ui_text_width(notice->line.text) < (CARD_WIDTH - 2 * PANEL_MARGIN) * scale;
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

static void show_mesh_progress(Stack *stack, MeshTask *task)
{
    card_begin(stack, "mesh", true);
    ui_text(UI_TEXT, "%s %s", task->job.cancelled ? "Cancelling" : "Making", path_name(task->path.text));
    ui_progress(task->job.permille / 1000.0);
    if (ui_button("Cancel", UI_BUTTON_PLAIN))
        task->job.cancelled = true;
    card_end(stack);
}

static void offer_recovery(Stack *stack, Workspace *workspace)
{
    const char *origin = workspace->recovery.found.origin.text;
    Message line = message_format("%s", origin[0] ? path_name(origin) : "a new scene");
    card_begin(stack, "recovery", true);
    ui_title("Recover unsaved work?");
    ui_text(UI_DIM, "A window closed without saving its changes to");
    ui_wrapped_text(UI_TEXT, line.text);
    if (ui_button("Recover", UI_BUTTON_LIT))
        workspace_request(workspace, PENDING_RECOVER, NULL);
    ui_same_line(0);
    if (ui_button("Not now", UI_BUTTON_PLAIN))
        recovery_ignore_found(&workspace->recovery);
    ui_same_line(0);
    if (ui_button("Discard", UI_BUTTON_PLAIN))
        recovery_discard_found(&workspace->recovery);
    card_end(stack);
}

void messages_show(App *app)
{
    Workspace *workspace = &app->workspace;
    Stack stack = {app, panel_pixel(app, PANEL_MARGIN, PANEL_MARGIN + (app->hide_panel ? 0 : PANEL_TOP_ROW - 4))};
    if (workspace->recovery.found.lock && workspace->prompt == PROMPT_NONE)
        offer_recovery(&stack, workspace);
    if (workspace->mesh.job.running)
        show_mesh_progress(&stack, &workspace->mesh);
    show_problem(&stack, "Still using the last good shaders", &app->shader_problem);
    show_problem(&stack, "There is no picture", &app->picture_problem);
    if (workspace->screenshot.text[0])
        show_notice(&stack, &(Notice){.line = {"Finishing the picture for the screenshot"}});
    else if (app->notice_shown)
        show_notice(&stack, &workspace->editor.notice);
}
