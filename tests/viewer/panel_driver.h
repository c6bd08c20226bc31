// The real panels and the real Dear ImGui, in this process and with no window. Controls are found by their labels.
#pragma once

#include "scene_text.h"
#include "scratch.h"
#include "testing.h"
#include "viewer/ui/field.h"

#include "viewer/ui/control_map.h"
#include "viewer/ui/imgui/ui.h"
#include "viewer/ui/panel.h"

#include <stdlib.h>

enum { MAX_CONTROLS = 400 };

typedef struct {
    ControlKind kind;
    char label[80], value[80];
    Pixel middle;
    unsigned id;
} SeenControl;

typedef struct {
    SeenControl items[MAX_CONTROLS];
    size_t count;
} Screen;

static App *app;
static Screen screen; // of the last frame
static Pixel cursor;

static inline void note_control(const Control *control)
{
    if (!control) {
        screen.count = 0;
        return;
    }
    assert_true(screen.count < MAX_CONTROLS);
    for (size_t i = 0; control->id != 0 && i < screen.count; i++)
        if (screen.items[i].id == control->id)
            fail_msg("\"%s\" and \"%s\" share an id", screen.items[i].label, control->label);
    SeenControl *seen = &screen.items[screen.count++];
    *seen = (SeenControl){control->kind, .middle = control->middle, .id = control->id};
    (void)snprintf(seen->label, sizeof seen->label, "%s", control->label);
    (void)snprintf(seen->value, sizeof seen->value, "%s", control->value ? control->value : "");
}

// Of two with one label it gives the one drawn last. NULL if there is none.
static inline const SeenControl *find_control(ControlKind kind, const char *label)
{
    for (size_t i = screen.count; i-- > 0;)
        if (screen.items[i].kind == kind && strcmp(screen.items[i].label, label) == 0)
            return &screen.items[i];
    return NULL;
}

static inline SeenControl control(ControlKind kind, const char *label)
{
    const SeenControl *found = find_control(kind, label);
    if (!found)
        fail_msg("the panel has no \"%s\"", label);
    return found ? *found : (SeenControl){0};
}

// A panel takes a few frames to find its size.
static inline void settle(void)
{
    for (int frame = 0; frame < 3; frame++) {
        assert_true(app_refresh(app, NULL));
        panel_frame(app, false);
    }
}

static inline void resize(int width, int height)
{
    app->size = (WindowSize){width, height, 1};
    viewport_resize(&app->workspace.editor.view, width, height, 1);
}

static inline void close_app(void)
{
    field_begin_frame(KEY_ESCAPE, 0); // A refused edit would outlive the window.
    field_end_frame();
    if (!app)
        return;
    ui_stop();
    app_release(app);
    free(app);
    app = NULL;
}

static inline void open_app(const char *path, int width, int height)
{
    close_app();
    app = calloc(1, sizeof *app);
    assert_non_null(app);
    resize(width, height);
    assert_true(workspace_start(&app->workspace, scene_load(path, (Warnings){0}, NULL), path, NULL, NULL));
    do
        assert_true(app_refresh(app, NULL));
    while (contact_tour_state(&app->tour)->searching);
    ui_start(NULL);
    control_map_listen(note_control);
    settle();
}

static inline void send_input(Input input)
{
    static double seconds;
    input.cursor = cursor;
    input.seconds = ++seconds;
    assert_true(panel_take_input(app, &input, NULL));
}

static inline void click_at(Pixel pixel)
{
    // Two clicks in one spot would be a double-click, as Dear ImGui goes by the real clock.
    static int clicks;
    cursor = (Pixel){pixel.x + 7 * (++clicks % 2) - 3.5, pixel.y};
    send_input((Input){.kind = INPUT_MOVE});
    send_input((Input){.kind = INPUT_PRESS});
    send_input((Input){.kind = INPUT_RELEASE});
    settle();
}

static inline void click(ControlKind kind, const char *label)
{
    click_at(control(kind, label).middle);
}

static inline void press_key(int key, unsigned modifiers)
{
    send_input((Input){.kind = INPUT_KEY, .key = key, .modifiers = modifiers});
    if (modifiers)
        send_input((Input){.kind = INPUT_MOVE});
}

// A '\b' is Backspace.
static inline void type_text(const char *text)
{
    for (; *text; text++)
        send_input(*text == '\b' ? (Input){.kind = INPUT_KEY, .key = KEY_BACKSPACE}
                                 : (Input){.kind = INPUT_KEY, .character = (unsigned char)*text});
}

static inline void type_over(const char *label, const char *text)
{
    click(CONTROL_FIELD, label);
    press_key('A', WITH_CTRL);
    type_text(text);
}

// Where the middle of two nodes is in the window.
static inline Pixel pixel_between(int64_t a, int64_t b)
{
    const Editor *editor = &app->workspace.editor;
    const Scene *scene = editor->session.scene;
    Pixel pixel;
    assert_true(viewport_project(&editor->view,
                                 vec3_mix(scene->nodes[scene_node_with_id(scene, a)].data.position,
                                          scene->nodes[scene_node_with_id(scene, b)].data.position, 0.5),
                                 &pixel));
    return pixel;
}

// The scene in a file, in a standard spelling and without the camera.
static inline const char *scene_in_file(const char *path)
{
    Scene *scene = scene_from_text(path, scratch_read(path, NULL));
    const char *text = scene_to_text(scene);
    scene_destroy(scene);
    return text;
}

// Leaves any list or dialog, presses Ctrl+S, and gives the scene that the file then holds.
static inline const char *save_and_read(const char *path)
{
    for (int tries = 0; tries < 3 && (ui_menu_is_open() || app->workspace.prompt != PROMPT_NONE); tries++)
        press_key(KEY_ESCAPE, 0);
    press_key('S', WITH_CTRL);
    while (app->workspace.save.job.running)
        workspace_update(&app->workspace, platform_seconds());
    assert_false(workspace_is_unsaved(&app->workspace));
    return scene_in_file(path);
}
