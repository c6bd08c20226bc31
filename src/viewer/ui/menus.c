#include "viewer/ui/menus.h"

#include "viewer/ui/panel_layout.h"
#include "viewer/ui/panels/figure_section.h"

#include <ctype.h>

static const double ALL_MENUS_WIDTH = 460; // of the window, in points

static void toggle_item(App *app, Action action, bool checked, bool enabled)
{
    const Binding *binding = binding_for_action(action);
    if (ui_menu_item(binding->name, binding_label(binding).text, checked, enabled))
        app_perform(app, action);
}

// ACTION_NONE in the list draws a line.
static void items(App *app, const Action *actions, size_t count, bool enabled)
{
    for (size_t i = 0; i < count; i++) {
        if (actions[i] == ACTION_NONE)
            ui_separator();
        else
            toggle_item(app, actions[i], false, enabled);
    }
}

#define ITEMS(app, enabled, ...)                                                                                       \
    items(app, (Action[]){__VA_ARGS__}, sizeof((Action[]){__VA_ARGS__}) / sizeof(Action), enabled)

static void file_menu(App *app)
{
    ITEMS(app, true, ACTION_NEW, ACTION_OPEN, ACTION_ADD_FILE);
    if (ui_submenu_begin("Examples", true)) {
        for (const EmbeddedFile *example = example_files; example->name; example++) {
            Path title = path_with_extension(example->name, "");
            title.text[0] = (char)toupper((unsigned char)title.text[0]);
            if (ui_menu_item(title.text, NULL, false, true))
                workspace_request(&app->workspace, PENDING_EXAMPLE, example->name);
        }
        ui_submenu_end();
    }
    ITEMS(app, true, ACTION_NONE, ACTION_SAVE, ACTION_SAVE_AS, ACTION_SCREENSHOT, ACTION_NONE);
    if (!platform_is_browser())
        ITEMS(app, true, ACTION_QUIT);
    else if (ui_menu_item("Share as a web page...", NULL, false, true))
        workspace_ask_path(&app->workspace, PURPOSE_SHARE, ".html");
}

static void edit_menu(App *app)
{
    const EditSession *session = &app->workspace.editor.session;
    bool selected = session->selection.nodes.count > 0;
    ITEMS(app, session->history.done > 0, ACTION_UNDO);
    ITEMS(app, session->history.done < session->history.step_count, ACTION_REDO);
    ITEMS(app, selected, ACTION_NONE, ACTION_COPY);
    ITEMS(app, true, ACTION_PASTE, ACTION_NONE, ACTION_SELECT_ALL, ACTION_BOX);
    ITEMS(app, selected, ACTION_SELECT_CONNECTED, ACTION_NONE, ACTION_EXTRUDE, ACTION_SPLIT, ACTION_CONNECT,
          ACTION_MERGE, ACTION_DUPLICATE, ACTION_DELETE, ACTION_NONE, ACTION_MOVE, ACTION_ROTATE, ACTION_SCALE,
          ACTION_RADIUS);
    ui_separator();
    ITEMS(app, contact_tour_target(&app->tour, &app->workspace.editor) != NULL, ACTION_JOIN);
    ITEMS(app, session->scene->node_count > 0 && !app->tour.repair.job.running, ACTION_REPAIR);
}

static void pose_menu(App *app)
{
    const EditSession *session = &app->workspace.editor.session;
    uint32_t last = selection_last_node(&session->selection);
    toggle_item(app, ACTION_POSE_MODE, session->posing, true);
    toggle_item(app, ACTION_SOFT, session->soft, true);
    ITEMS(app, last != NO_INDEX, ACTION_NONE, ACTION_SELECT_LIMB);
    ITEMS(app, session->selection.nodes.count > 1, ACTION_SELECT_PATH, ACTION_NONE);
    toggle_item(app, ACTION_PIN, last != NO_INDEX && session->scene->nodes[last].data.style.pinned, last != NO_INDEX);
    ITEMS(app, last != NO_INDEX, ACTION_SET_ROOT);
}

static void sculpt_menu(App *app)
{
    const EditSession *session = &app->workspace.editor.session;
    bool selected = session->selection.nodes.count > 0;
    ITEMS(app, selected, ACTION_SMOOTH, ACTION_RELAX, ACTION_DISSOLVE, ACTION_NONE);
    ITEMS(app, session->scene->node_count > 0, ACTION_PLACE);
    ITEMS(app, selected, ACTION_OVER_SURFACE, ACTION_NONE);
    ITEMS(app, true, ACTION_RING, ACTION_ARC);
    ITEMS(app, selected, ACTION_REPEAT, ACTION_REPEAT_AROUND, ACTION_NONE);
    ITEMS(app, session->scene->node_count > 0, ACTION_SYMMETRIZE, ACTION_FLIP);
}

static void group_menu(App *app)
{
    const EditSession *session = &app->workspace.editor.session;
    ITEMS(app, session->selection.nodes.count > 0, ACTION_GROUP, ACTION_CUT, ACTION_CRISP, ACTION_OWN_RADIUS);
    ITEMS(app, true, ACTION_NONE, ACTION_SELECT_GROUP);
    toggle_item(app, ACTION_HIDE_GROUP, session->scene->groups[session->group].hidden, true);
    ITEMS(app, true, ACTION_NONE, ACTION_FLAT_BASE);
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

static void view_menu(App *app)
{
    const Editor *editor = &app->workspace.editor;
    ITEMS(app, true, ACTION_FRAME, ACTION_VIEW_FRONT, ACTION_VIEW_SIDE, ACTION_VIEW_TOP, ACTION_VIEW_OPPOSITE);
    toggle_item(app, ACTION_ORTHOGRAPHIC, editor->view.viewpoint.orthographic, true);
    toggle_item(app, ACTION_Z_UP, editor->session.scene->settings.z_up, true);
    ui_separator();
    toggle_item(app, ACTION_PROBE, editor->probe.shown, true);
    toggle_item(app, ACTION_SLICE, app->slice.shown, true);
    toggle_item(app, ACTION_HEAT_MAP, app->heat_map, true);
    renderer_menu(&app->picture.choice);
    ui_separator();
    figure_menu_items(app);
    ui_separator();
    toggle_item(app, ACTION_SKELETON, app_shows_skeleton(app), true);
    app->hide_grid ^= ui_menu_item("Grid along an axis", NULL, !app->hide_grid, true);
    app->hide_markers ^= ui_menu_item("Contact markers", NULL, !app->hide_markers, true);
    app->hide_ground ^= ui_menu_item("Ground", NULL, !app->hide_ground, true);
    toggle_item(app, ACTION_PANEL, true, true);
}

static void copy_shader(App *app)
{
    Editor *editor = &app->workspace.editor;
    Text source = {0};
    if (export_shader_source(editor, app->workspace.document.name.text, app->workspace.shader_folder, &source)) {
        window_set_clipboard(app->window, source.bytes);
        editor_say(editor, "Copied: paste it into a new shader at Shadertoy");
    }
    text_release(&source);
}

static void export_menu(App *app)
{
    static const char *const meshes[][2] = {{"Mesh for printing (STL)...", ".stl"},
                                            {"Mesh for printing in colour (3MF)...", ".3mf"},
                                            {"Mesh with colours (PLY)...", ".ply"},
                                            {"Mesh (OBJ)...", ".obj"}};
    Workspace *workspace = &app->workspace;
    bool has_shape = workspace->editor.session.scene->node_count > 0;
    for (size_t i = 0; i < sizeof meshes / sizeof *meshes; i++)
        if (ui_menu_item(meshes[i][0], NULL, false, has_shape && !workspace->mesh.job.running))
            workspace_ask_path(workspace, PURPOSE_MESH, meshes[i][1]);
    ui_separator();
    static const char *const lines[][2] = {{"Beam lattice (3MF)...", ".3mf"},
                                           {"Lines for analysis (VTK)...", ".vtk"},
                                           {"Lines for CAD (DXF)...", ".dxf"},
                                           {"Table of segments (CSV)...", ".csv"}};
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++)
        if (ui_menu_item(lines[i][0], NULL, false, has_shape))
            workspace_ask_path(workspace, PURPOSE_SEGMENTS, lines[i][1]);
    ui_separator();
    if (ui_menu_item("Shadertoy shader...", NULL, false, has_shape))
        workspace_ask_path(workspace, PURPOSE_SHADER, ".glsl");
    if (ui_menu_item("Copy the shader", NULL, false, has_shape))
        copy_shader(app);
    if (workspace->editor.session.scene->settings.group_count == 1)
        return;
    ui_separator();
    if (ui_menu_item("The active group alone...", NULL, false, true))
        workspace_ask_path(workspace, PURPOSE_GROUP, ".seg");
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

static const struct {
    const char *title;
    void (*show)(App *app);
    bool folds; // into "More", on a phone
} menus[] = {{"File", file_menu, false},   {"Edit", edit_menu, false},  {"Sculpt", sculpt_menu, true},
             {"Pose", pose_menu, true},    {"Parts", group_menu, true}, {"View", view_menu, false},
             {"Export", export_menu, true}};

static void more_menu(App *app)
{
    if (ui_menu_begin("More")) {
        for (size_t i = 0; i < sizeof menus / sizeof *menus; i++) {
            if (menus[i].folds && ui_submenu_begin(menus[i].title, true)) {
                menus[i].show(app);
                ui_submenu_end();
            }
        }
        ui_menu_end();
    }
    ui_same_line(0);
}

void menus_show(App *app)
{
    bool folded = panel_width(app) < ALL_MENUS_WIDTH;
    ui_panel_begin("menus", (UiPlace){panel_pixel(app, PANEL_MARGIN, PANEL_MARGIN), .compact = true});
    for (size_t i = 0; i < sizeof menus / sizeof *menus; i++) {
        if (folded && menus[i].folds)
            continue;
        if (ui_menu_begin(menus[i].title)) {
            menus[i].show(app);
            ui_menu_end();
        }
        ui_same_line(0);
    }
    if (folded)
        more_menu(app);
    action_button(app, "Mirror", ACTION_MIRROR, app->workspace.editor.session.mirror);
    ui_same_line(0);
    const EditSession *session = &app->workspace.editor.session;
    if (session->posing || session->soft) {
        action_button(app, session->posing ? "Posing" : "Soft", session->posing ? ACTION_POSE_MODE : ACTION_SOFT, true);
        ui_same_line(0);
    }
    action_button(app, "?", ACTION_HELP, false);
    ui_panel_end();
}
