#include "viewer/ui/touch/tools.h"

#include "base/allocate.h"
#include "viewer/animation/posing.h"
#include "viewer/commands/bindings.h"
#include "viewer/input/mouse.h"
#include "viewer/transform/transform_mode.h"
#include "viewer/ui/panels/inspector.h"
#include "viewer/ui/touch/icons.h"

static const Editor *editor_of(const App *app)
{
    return &app->workspace.editor;
}

static bool always(const App *app)
{
    (void)app;
    return true;
}

static void open_menu(App *app)
{
    app->panel.touch.opens_menu = true;
}

// The first node goes in the middle. Later ones grow from the selection, or else stand on the surface.
static void add(App *app)
{
    Editor *editor = &app->workspace.editor;
    editor->sketch.on = false;
    if (editor->session.scene->node_count > 0) {
        app_perform(app, editor->session.selection.nodes.count > 0 ? ACTION_EXTRUDE : ACTION_PLACE);
        return;
    }
    editor->latest.cursor = (Pixel){editor->view.camera.width / 2.0, editor->view.camera.height / 2.0};
    mouse_add_node(editor);
}

static bool shows_model(const App *app)
{
    return !editor_is_posed(editor_of(app));
}

// The pen's size is in the sheet, with the brush's colours.
static void resize(App *app)
{
    if (!editor_of(app)->sketch.on) {
        app_perform(app, ACTION_RADIUS);
        return;
    }
    app->hide_panel = false;
    app->panel.touch.sheet_page = INSPECTOR_SELECTION;
    app->panel.touch.sheet_content = 0;
}

static bool can_resize(const App *app)
{
    return editor_of(app)->sketch.on || binding_is_enabled(binding_for_action(ACTION_RADIUS), app);
}

// One tap puts the brush away too.
static void toggle_sketch(App *app)
{
    app_perform(app, editor_has_brush(editor_of(app)) ? ACTION_BRUSH : ACTION_SKETCH);
}

static bool is_sketching(const App *app)
{
    return editor_of(app)->sketch.on;
}

static void toggle_pose(App *app)
{
    app_perform(app, ACTION_POSE_MODE);
    app->workspace.editor.sketch.on &= !editor_of(app)->session.posing;
}

static bool is_playing(const App *app)
{
    return editor_of(app)->posing.playing;
}

static bool is_still(const App *app)
{
    return !is_playing(app);
}

static bool can_play(const App *app)
{
    return is_still(app) && posing_clip(editor_of(app));
}

static bool is_transforming(const App *app)
{
    return editor_of(app)->mode == MODE_TRANSFORM;
}

static bool is_extruding(const App *app)
{
    const Editor *editor = editor_of(app);
    return is_transforming(app) ? editor->transform.kind == TRANSFORM_EXTRUDE
                                : editor->mode == MODE_ARMED && editor->pending == ACTION_EXTRUDE;
}

static void extrude_next(App *app)
{
    app_perform(app, ACTION_CONFIRM);
    if (app_refresh(app, NULL)) // Otherwise the main loop's next refresh reports it.
        app_perform(app, ACTION_EXTRUDE);
}

static bool has_wheel(const App *app)
{
    const Editor *editor = editor_of(app);
    const Transform *transform = &editor->transform;
    return is_transforming(app) &&
           (transform_is_pattern(transform) || transform_has(transform, MAKES_NODES) ||
            transform_is_soft(transform, &editor->session) || transform->kind == TRANSFORM_POSE);
}

static void less(App *app)
{
    mouse_wheel(&app->workspace.editor, (Input){.kind = INPUT_WHEEL, .wheel = -1});
}

static void more(App *app)
{
    mouse_wheel(&app->workspace.editor, (Input){.kind = INPUT_WHEEL, .wheel = 1});
}

static bool can_lock(const App *app)
{
    return is_transforming(app) && editor_of(app)->transform.kind != TRANSFORM_RADIUS;
}

static bool goes_round(const App *app)
{
    const Editor *editor = editor_of(app);
    return is_transforming(app) ? transform_goes_round(&editor->transform)
                                : editor->mode == MODE_ARMED && editor->pending == ACTION_ROTATE;
}

static bool goes_straight(const App *app)
{
    return !goes_round(app);
}

static bool is_locked_to_x(const App *app)
{
    return is_transforming(app) && editor_of(app)->transform.lock == LOCK_X;
}

static bool is_locked_to_y(const App *app)
{
    return is_transforming(app) && editor_of(app)->transform.lock == LOCK_Y;
}

static bool is_locked_to_z(const App *app)
{
    return is_transforming(app) && editor_of(app)->transform.lock == LOCK_Z;
}

static void toggle_snap(App *app)
{
    Editor *editor = &app->workspace.editor;
    editor->finger.snaps = !editor->finger.snaps;
    editor->latest.modifiers = editor->finger.snaps ? WITH_CTRL : 0;
    if (is_transforming(app))
        transform_mode_update(editor);
}

static bool snaps(const App *app)
{
    return editor_of(app)->finger.snaps;
}

static bool can_undo(const App *app)
{
    return binding_is_enabled(binding_for_action(ACTION_UNDO), app);
}

static const Tool at_rest[] = {
    {"Menu", ICON_MENU, SHELF_FAR, .run = open_menu, .is_enabled = always},
    {"Save", ICON_SAVE, SHELF_FAR, .action = ACTION_SAVE},
    {"Frame", ICON_FRAME, SHELF_FAR, .action = ACTION_FRAME},
    {"Mirror", ICON_MIRROR, SHELF_FAR, .action = ACTION_MIRROR},
    {"Undo", ICON_UNDO, SHELF_BACK, .action = ACTION_UNDO},
    {"Redo", ICON_REDO, SHELF_BACK, .action = ACTION_REDO},
    {"Add", ICON_ADD, SHELF_NEAR, .run = add, .is_enabled = shows_model},
    {"Sketch", ICON_SKETCH, SHELF_NEAR, ACTION_SKETCH, .run = toggle_sketch, .is_lit = is_sketching},
    {"Size", ICON_THICKNESS, SHELF_NEAR, .run = resize, .is_enabled = can_resize},
    {"Pose", ICON_POSE, SHELF_NEAR, ACTION_POSE_MODE, .run = toggle_pose},
    {"Play", ICON_PLAY, SHELF_NEAR, ACTION_PLAY, .is_shown = is_still},
    {"Pause", ICON_PAUSE, SHELF_NEAR, ACTION_PLAY, .is_shown = is_playing},
    {"Panel", ICON_PANEL, SHELF_NEAR, .action = ACTION_PANEL},
};

static const Tool in_gesture[] = {
    {"Along X", ICON_X, SHELF_FAR, ACTION_LOCK_X, .is_enabled = can_lock, .is_lit = is_locked_to_x,
     .is_shown = goes_straight},
    {"Along Y", ICON_Y, SHELF_FAR, ACTION_LOCK_Y, .is_enabled = can_lock, .is_lit = is_locked_to_y,
     .is_shown = goes_straight},
    {"Along Z", ICON_Z, SHELF_FAR, ACTION_LOCK_Z, .is_enabled = can_lock, .is_lit = is_locked_to_z,
     .is_shown = goes_straight},
    {"About X", ICON_X, SHELF_FAR, ACTION_LOCK_X, .is_enabled = can_lock, .is_lit = is_locked_to_x,
     .is_shown = goes_round},
    {"About Y", ICON_Y, SHELF_FAR, ACTION_LOCK_Y, .is_enabled = can_lock, .is_lit = is_locked_to_y,
     .is_shown = goes_round},
    {"About Z", ICON_Z, SHELF_FAR, ACTION_LOCK_Z, .is_enabled = can_lock, .is_lit = is_locked_to_z,
     .is_shown = goes_round},
    {"Snap", ICON_SNAP, SHELF_FAR, .run = toggle_snap, .is_enabled = always, .is_lit = snaps},
    {"Cancel", ICON_CANCEL, SHELF_BACK, ACTION_CANCEL, .is_enabled = always},
    {"Less", ICON_LESS, SHELF_NEAR, .run = less, .is_enabled = has_wheel},
    {"More", ICON_MORE, SHELF_NEAR, .run = more, .is_enabled = has_wheel},
    {"Next", ICON_ADD, SHELF_NEAR, .run = extrude_next, .is_enabled = is_transforming, .is_shown = is_extruding},
    {"Done", ICON_DONE, SHELF_NEAR, ACTION_CONFIRM, .is_enabled = always, .is_lit = always},
};

static const Tool embedded[] = {
    {"Play", ICON_PLAY, SHELF_FAR, ACTION_PLAY, .is_shown = can_play},
    {"Pause", ICON_PAUSE, SHELF_FAR, ACTION_PLAY, .is_shown = is_playing},
    {"Undo", ICON_UNDO, SHELF_FAR, ACTION_UNDO, .is_shown = can_undo},
};

_Static_assert(COUNT_OF(at_rest) <= MAX_TOOLS && COUNT_OF(in_gesture) <= MAX_TOOLS, "raise MAX_TOOLS");

bool tools_gesture_waits(const Editor *editor)
{
    return editor->mode != MODE_IDLE && !editor->button_down;
}

static int list_shown(const Tool *table, size_t size, const App *app, const Tool **tools)
{
    int count = 0;
    for (const Tool *tool = table; tool < table + size; tool++)
        if (!tool->is_shown || tool->is_shown(app))
            tools[count++] = tool;
    return count;
}

int tools_offered(const App *app, const Tool *tools[MAX_TOOLS])
{
    if (app->interface_kind == INTERFACE_EMBEDDED)
        return list_shown(embedded, COUNT_OF(embedded), app, tools);
    return tools_gesture_waits(editor_of(app)) ? list_shown(in_gesture, COUNT_OF(in_gesture), app, tools)
                                               : list_shown(at_rest, COUNT_OF(at_rest), app, tools);
}

bool tool_is_enabled(const Tool *tool, const App *app)
{
    return tool->is_enabled ? tool->is_enabled(app) : binding_is_enabled(binding_for_action(tool->action), app);
}

bool tool_is_lit(const Tool *tool, const App *app)
{
    return tool->is_lit ? tool->is_lit(app)
                        : tool->action != ACTION_NONE && binding_is_checked(binding_for_action(tool->action), app);
}

void tool_run(const Tool *tool, App *app)
{
    if (tool->run)
        tool->run(app);
    else
        app_perform(app, tool->action);
}
