#include "viewer/ui/menus.h"

#include "io/mesh/mesh_file.h"
#include "io/scene_format.h"
#include "viewer/commands/bindings.h"
#include "viewer/ui/panel_layout.h"
#include "viewer/ui/panels/figure_section.h"

#include <ctype.h>

static const double ALL_MENUS_WIDTH = 515; // of the window, in points

static void examples_menu(Workspace *workspace)
{
    if (!ui_submenu_begin("Examples", true))
        return;
    for (const EmbeddedFile *example = example_files; example->name; example++) {
        Path title = path_with_extension(example->name, "");
        title.text[0] = (char)toupper((unsigned char)title.text[0]);
        if (ui_menu_item(title.text, NULL, false, true))
            workspace_request(workspace, PENDING_EXAMPLE, example->name);
    }
    ui_submenu_end();
}

static void renderer_menu(PictureChoice *choice)
{
    static const char *const paths[] = {"Tuned for this driver", "Tuned for hardware", "Tuned for software"};
    if (!ui_submenu_begin("Renderer", true))
        return;
    for (TunedFor path = TUNED_FOR_AUTO; path <= (platform_is_browser() ? TUNED_FOR_AUTO : TUNED_FOR_SOFTWARE); path++)
        if (ui_menu_item(paths[path], NULL, choice->renderer == RENDERER_GPU && choice->tuned_for == path, true))
            *choice = (PictureChoice){RENDERER_GPU, path};
    if (ui_menu_item("Textbook shader", NULL, choice->renderer == RENDERER_PLAIN, true))
        choice->renderer = RENDERER_PLAIN;
    ui_submenu_end();
}

// The items that are not commands, each after a block of those that are.
static void other_items(App *app, Menu menu, int block)
{
    if (menu == MENU_FILE && block == 1) {
        if (ui_menu_item("Reference picture...", NULL, false, true))
            app_choose_picture(app);
        examples_menu(&app->workspace);
    } else if (menu == MENU_FILE && block == 2 && platform_is_browser()) {
        if (ui_menu_item("Share as a web page...", NULL, false, true))
            workspace_ask_path(&app->workspace, PURPOSE_SHARE, ".html");
    } else if (menu == MENU_VIEW && block == 2) {
        renderer_menu(&app->picture.choice);
        ui_separator();
        figure_menu_items(&app->figure.options, &app->show_figure);
    } else if (menu == MENU_VIEW && block == 3) {
        app->hide_grid ^= ui_menu_item("Grid along an axis", NULL, !app->hide_grid, true);
        app->hide_markers ^= ui_menu_item("Contact markers", NULL, !app->hide_markers, true);
        app->hide_ground ^= ui_menu_item("Ground", NULL, !app->hide_ground, true);
    }
}

// The chosen command runs last, since it may open another scene.
static void command_menu(App *app, Menu menu)
{
    Action chosen = ACTION_NONE;
    for (int block = 1; block <= MENU_MAX_BLOCKS; block++) {
        bool needs_line = block > 1;
        for (const Binding *row = bindings; row < bindings + binding_count; row++) {
            if (row->menu.menu != menu || row->menu.block != block || !binding_is_offered(row))
                continue;
            if (needs_line)
                ui_separator();
            needs_line = false;
            if (ui_menu_item(row->name, binding_label(row).text, binding_is_checked(row, app),
                             binding_is_enabled(row, app)))
                chosen = row->action;
        }
        other_items(app, menu, block);
    }
    if (chosen != ACTION_NONE)
        app_perform(app, chosen);
}

static void copy_shader(App *app)
{
    Editor *editor = &app->workspace.editor;
    Text source = {0};
    if (export_shader_source(editor, app->workspace.document.name.text, app->workspace.shader_folder, &source))
        window_set_clipboard(app->window, source.bytes);
    text_release(&source);
}

static void format_items(Workspace *workspace, FileTypes *types, Purpose purpose, bool enabled)
{
    for (size_t i = 0; types(i); i++)
        if (types(i)->menu_label && ui_menu_item(types(i)->menu_label, NULL, false, enabled))
            workspace_ask_path(workspace, purpose, types(i)->extension);
    ui_separator();
}

static void export_menu(App *app)
{
    Workspace *workspace = &app->workspace;
    bool has_shape = workspace->editor.session.scene->node_count > 0;
    format_items(workspace, mesh_file_type, PURPOSE_MESH, has_shape && !workspace->mesh.job.running);
    format_items(workspace, scene_export_file_type, PURPOSE_SEGMENTS, has_shape);
    if (ui_menu_item("Looping GIF...", NULL, false, has_shape && !app->screenshot.job.running))
        workspace_ask_path(workspace, PURPOSE_GIF, ".gif");
    if (ui_menu_item("Shadertoy shader...", NULL, false, has_shape))
        workspace_ask_path(workspace, PURPOSE_SHADER, ".glsl");
    if (ui_menu_item("HLSL functions...", NULL, false, has_shape))
        workspace_ask_path(workspace, PURPOSE_SHADER, ".hlsl");
    if (ui_menu_item("Copy the shader", NULL, false, has_shape))
        copy_shader(app);
    if (workspace->editor.session.scene->settings.group_count == 1)
        return;
    ui_separator();
    if (ui_menu_item("The active group alone...", NULL, false, true))
        workspace_ask_path(workspace, PURPOSE_GROUP, ".seg");
}

static void learn_menu(App *app)
{
    for (int index = 0; index < LESSON_COUNT; index++)
        if (ui_menu_item(message_format("%d. %s", index + 1, lesson_plans[index]->title).text, NULL, false, true))
            app_open_lesson(app, index);
}

static void action_button(App *app, const char *label, Action action, bool lit)
{
    if (ui_button(label, lit ? UI_BUTTON_LIT : UI_BUTTON_FLAT))
        app_perform(app, action);
    char tip[96];
    const Binding *binding = binding_for_action(action);
    (void)snprintf(tip, sizeof tip, "%s (%s)", binding->text, binding_label(binding).text);
    ui_tooltip(tip);
}

typedef struct {
    const char *title;
    Menu commands;
    bool folds;                    // into "More", in a narrow window
    void (*show_others)(App *app); // for a menu that lists no commands
} MenuRow;

static const MenuRow menus[] = {
    {"File", MENU_FILE, false, NULL},         {"Edit", MENU_EDIT, false, NULL},
    {"Sculpt", MENU_SCULPT, true, NULL},      {"Pose", MENU_POSE, true, NULL},
    {"Parts", MENU_PARTS, true, NULL},        {"View", MENU_VIEW, false, NULL},
    {"Export", MENU_NONE, true, export_menu}, {"Learn", MENU_NONE, true, learn_menu},
};

static void show_items(App *app, const MenuRow *menu)
{
    if (menu->show_others)
        menu->show_others(app);
    else
        command_menu(app, menu->commands);
}

static void show_submenus(App *app, bool all)
{
    for (size_t i = 0; i < sizeof menus / sizeof *menus; i++) {
        if ((all || menus[i].folds) && ui_submenu_begin(menus[i].title, true)) {
            show_items(app, &menus[i]);
            ui_submenu_end();
        }
    }
}

void menus_show_as_one(App *app)
{
    show_submenus(app, true);
    if (ui_menu_item("Help", NULL, false, true))
        app_perform(app, ACTION_HELP);
}

static void more_menu(App *app)
{
    if (ui_menu_begin("More")) {
        show_submenus(app, false);
        ui_menu_end();
    }
    ui_same_line(0);
}

void menus_show(App *app)
{
    bool folded = layout_width(app->size) < ALL_MENUS_WIDTH;
    ui_panel_begin("menus", (UiPlace){layout_pixel(app->size, PANEL_MARGIN, PANEL_MARGIN), .compact = true});
    for (size_t i = 0; i < sizeof menus / sizeof *menus; i++) {
        if (folded && menus[i].folds)
            continue;
        if (ui_menu_begin(menus[i].title)) {
            show_items(app, &menus[i]);
            ui_menu_end();
        }
        ui_same_line(0);
    }
    if (folded)
        more_menu(app);
    action_button(app, "Mirror", ACTION_MIRROR, app->workspace.editor.session.mirror);
    ui_same_line(0);
    action_button(app, "?", ACTION_HELP, false);
    const EditSession *session = &app->workspace.editor.session;
    if (session->posing || session->soft) { // Last, so that nothing moves when it comes and goes.
        ui_same_line(0);
        action_button(app, session->posing ? "Posing" : "Soft", session->posing ? ACTION_POSE_MODE : ACTION_SOFT, true);
    }
    if (app->workspace.editor.sketch.on) {
        bool paints = editor_has_brush(&app->workspace.editor);
        ui_same_line(0);
        action_button(app, paints ? "Brush" : "Sketch", paints ? ACTION_BRUSH : ACTION_SKETCH, true);
    }
    ui_panel_end();
}
