#include "viewer/window.h"

#include "base/allocate.h"
#include "base/os/platform.h"
#include "base/os/thread_sleep.h"
#include "base/text/text.h"
#include "render/gl/device/gl_context.h"

#include <ctype.h>
#include <string.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

enum { USUAL_WIDTH = 1280, USUAL_HEIGHT = 720, USUAL_REFRESH_RATE = 60 };

// Wayland does not say how much of the screen the desktop's bars and the window's title take.
static const double WAYLAND_SCREEN_SHARE = 0.85;

// The name of the desktop entry, by which a desktop finds the icon.
static const char APP_ID[] = "segmarch";

struct Window {
    GLFWwindow *handle;
    Event *events;
    size_t count, capacity, taken;
    Pixel cursor; // in the window's own units, which need not be the framebuffer's
    unsigned modifiers;
    Text dropped;
    size_t dropped_count;
    double looked_s, delay_s;    // when events were last gathered, and how long those now coming may have waited
    double refresh_s, swapped_s; // the time between swaps, unless the driver sees to that; and when the last was
};

// Either size can be 0 for a moment.
static double pixels_per_unit(int pixels, int units)
{
    return pixels > 0 && units > 0 ? (double)pixels / units : 1;
}

static bool supersedes(const Event *later, const Event *earlier)
{
    return later->kind == EVENT_INPUT && earlier->kind == EVENT_INPUT && later->input.kind == INPUT_MOVE &&
           earlier->input.kind == INPUT_MOVE && later->input.modifiers == earlier->input.modifiers;
}

// If memory runs out, the event is dropped.
static void push(Window *window, EventKind kind, Input input)
{
    input.cursor = window->cursor;
    input.modifiers |= window->modifiers;
    input.seconds = platform_seconds();
    input.delay_s = window->delay_s;
    if (!ARRAY_RESERVE(window->events, window->capacity, window->count + 1) || !window->events)
        return;
    Event event = {.kind = kind, .input = input};
    if (window->count > window->taken && supersedes(&event, &window->events[window->count - 1]))
        window->count--;
    window->events[window->count++] = event;
}

static void on_cursor(GLFWwindow *handle, double x, double y)
{
    Window *window = glfwGetWindowUserPointer(handle);
    window->cursor = (Pixel){x, y};
    push(window, EVENT_INPUT, (Input){.kind = INPUT_MOVE});
}

static void on_enter(GLFWwindow *handle, int entered)
{
    if (!entered)
        push(glfwGetWindowUserPointer(handle), EVENT_INPUT, (Input){.kind = INPUT_LEAVE});
}

static void set_modifiers(Window *window, int mods)
{
#ifdef __APPLE__
    const int ctrl = GLFW_MOD_CONTROL | GLFW_MOD_SUPER;
#else
    const int ctrl = GLFW_MOD_CONTROL;
#endif
    unsigned modifiers = (mods & GLFW_MOD_SHIFT ? WITH_SHIFT : 0U) | (mods & ctrl ? WITH_CTRL : 0U);
    if (modifiers != window->modifiers) {
        window->modifiers = modifiers;
        push(window, EVENT_INPUT, (Input){.kind = INPUT_MOVE});
    }
}

static void on_button(GLFWwindow *handle, int button, int action, int mods)
{
    static const MouseButton buttons[] = {[GLFW_MOUSE_BUTTON_LEFT] = BUTTON_LEFT,
                                          [GLFW_MOUSE_BUTTON_RIGHT] = BUTTON_RIGHT,
                                          [GLFW_MOUSE_BUTTON_MIDDLE] = BUTTON_MIDDLE};
    Window *window = glfwGetWindowUserPointer(handle);
    if (button < 0 || button >= (int)COUNT_OF(buttons))
        return;
    set_modifiers(window, mods);
    push(window, EVENT_INPUT,
         (Input){.kind = action == GLFW_PRESS ? INPUT_PRESS : INPUT_RELEASE, .button = buttons[button]});
}

static void on_scroll(GLFWwindow *handle, double x, double y)
{
    (void)x;
    if (y != 0)
        push(glfwGetWindowUserPointer(handle), EVENT_INPUT, (Input){.kind = INPUT_WHEEL, .wheel = y});
}

static int modifier_of_key(int key)
{
    if (key == GLFW_KEY_LEFT_SHIFT || key == GLFW_KEY_RIGHT_SHIFT)
        return GLFW_MOD_SHIFT;
    if (key == GLFW_KEY_LEFT_CONTROL || key == GLFW_KEY_RIGHT_CONTROL)
        return GLFW_MOD_CONTROL;
    return key == GLFW_KEY_LEFT_SUPER || key == GLFW_KEY_RIGHT_SUPER ? GLFW_MOD_SUPER : 0;
}

// GLFW's key codes are places on a US keyboard. A letter goes by what the layout puts on the key, unless that is not
// Latin. A digit goes by its place, since some layouts need Shift to type it. Punctuation is left to on_character.
static int translate_key(int key, int scancode, unsigned modifiers)
{
    static const int named[][2] = {
        {GLFW_KEY_ESCAPE, KEY_ESCAPE}, {GLFW_KEY_ENTER, KEY_ENTER},   {GLFW_KEY_KP_ENTER, KEY_ENTER},
        {GLFW_KEY_TAB, KEY_TAB},       {GLFW_KEY_DELETE, KEY_DELETE}, {GLFW_KEY_BACKSPACE, KEY_BACKSPACE},
        {GLFW_KEY_F1, KEY_F1},         {GLFW_KEY_F12, KEY_F12},       {GLFW_KEY_LEFT, KEY_LEFT},
        {GLFW_KEY_RIGHT, KEY_RIGHT},   {GLFW_KEY_HOME, KEY_HOME},     {GLFW_KEY_END, KEY_END},
        {GLFW_KEY_SPACE, ' '}};
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (named[i][0] == key)
            return named[i][1];
    if (key >= GLFW_KEY_KP_0 && key <= GLFW_KEY_KP_9)
        return '0' + key - GLFW_KEY_KP_0;
    if (key >= GLFW_KEY_0 && key <= GLFW_KEY_9)
        return modifiers & WITH_SHIFT ? 0 : key;
    const char *name = glfwGetKeyName(key, scancode);
    if (name && (unsigned char)name[0] < 0x80)
        return isalpha((unsigned char)name[0]) ? toupper((unsigned char)name[0]) : 0;
    return key >= GLFW_KEY_A && key <= GLFW_KEY_Z ? key : 0;
}

static void on_key(GLFWwindow *handle, int key, int scancode, int action, int mods)
{
    // On X11, `mods` is from before the key, even when the key is a modifier.
    Window *window = glfwGetWindowUserPointer(handle);
    set_modifiers(window, action == GLFW_RELEASE ? mods & ~modifier_of_key(key) : mods | modifier_of_key(key));
    int translated =
        action == GLFW_RELEASE || (mods & GLFW_MOD_ALT) ? 0 : translate_key(key, scancode, window->modifiers);
    if (translated)
        push(window, EVENT_INPUT, (Input){.kind = INPUT_KEY, .key = translated, .repeat = action == GLFW_REPEAT});
}

static void on_character(GLFWwindow *handle, unsigned character)
{
    Window *window = glfwGetWindowUserPointer(handle);
    int ascii = character < 0x80 ? (int)character : 0;
    bool is_key = ispunct(ascii) || (isdigit(ascii) && (window->modifiers & WITH_SHIFT));
    push(window, EVENT_INPUT, (Input){.kind = INPUT_KEY, .key = is_key ? ascii : 0, .character = character});
}

static void on_drop(GLFWwindow *handle, int count, const char **paths)
{
    Window *window = glfwGetWindowUserPointer(handle);
    text_release(&window->dropped);
    for (int i = 0; i < count; i++)
        text_append_bytes(&window->dropped, paths[i], strlen(paths[i]) + 1);
    window->dropped_count = window->dropped.failed ? 0 : (size_t)count;
    if (window->dropped_count > 0)
        push(window, EVENT_DROP, (Input){0});
}

static void on_close(GLFWwindow *handle)
{
    glfwSetWindowShouldClose(handle, GLFW_FALSE);
    push(glfwGetWindowUserPointer(handle), EVENT_CLOSE, (Input){0});
}

static void on_refresh(GLFWwindow *handle)
{
    push(glfwGetWindowUserPointer(handle), EVENT_REDRAW, (Input){0});
}

static void listen(Window *window)
{
    GLFWwindow *handle = window->handle;
    glfwSetWindowUserPointer(handle, window);
    glfwGetCursorPos(handle, &window->cursor.x, &window->cursor.y);
    glfwSetCursorPosCallback(handle, on_cursor);
    glfwSetCursorEnterCallback(handle, on_enter);
    glfwSetMouseButtonCallback(handle, on_button);
    glfwSetScrollCallback(handle, on_scroll);
    glfwSetKeyCallback(handle, on_key);
    glfwSetCharCallback(handle, on_character);
    glfwSetDropCallback(handle, on_drop);
    glfwSetWindowCloseCallback(handle, on_close);
    glfwSetWindowRefreshCallback(handle, on_refresh);
}

static const char *glfw_reason(void)
{
    const char *reason = NULL;
    glfwGetError(&reason);
    return reason ? reason : "no reason given";
}

static bool is_wayland(void)
{
#ifdef GLFW_PLATFORM_WAYLAND
    return glfwGetPlatform() == GLFW_PLATFORM_WAYLAND;
#else
    return false;
#endif
}

// X11 and Windows measure a window and its screen in pixels, and macOS both in points. Wayland measures the window in
// points, but the screen in pixels.
static void choose_size(int *width, int *height)
{
    GLFWmonitor *monitor = glfwGetPrimaryMonitor();
    int room_x = 0, room_y = 0;
    float scale = 1;
    if (monitor)
        glfwGetMonitorWorkarea(monitor, NULL, NULL, &room_x, &room_y);
#ifndef __APPLE__
    if (monitor)
        glfwGetMonitorContentScale(monitor, &scale, NULL);
#endif
    double pixels_to_a_unit = is_wayland() ? scale : 1, share = is_wayland() ? WAYLAND_SCREEN_SHARE : 1;
    *width = (int)(fmin(USUAL_WIDTH * scale, room_x > 0 ? share * room_x : INFINITY) / pixels_to_a_unit);
    *height = (int)(fmin(USUAL_HEIGHT * scale, room_y > 0 ? share * room_y : INFINITY) / pixels_to_a_unit);
}

static bool start_glfw(bool visible)
{
    glfwInitHint(GLFW_COCOA_MENUBAR, visible); // This also gives it an icon in the Dock.
    glfwInitHint(GLFW_COCOA_CHDIR_RESOURCES, GLFW_FALSE);
#ifdef GLFW_PLATFORM_WAYLAND
    // GLFW would try Wayland first, whose library prints an error when there is no XDG_RUNTIME_DIR.
    if (!getenv("WAYLAND_DISPLAY") && !getenv("WAYLAND_SOCKET") && glfwPlatformSupported(GLFW_PLATFORM_X11))
        glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
    return glfwInit();
}

// Wayland tells a hidden window of no refresh, so a swap that waits for one would never end. It never shows a torn
// frame either, so a clock serves as well.
static void pace_swaps(Window *window)
{
    glfwSwapInterval(is_wayland() ? 0 : 1);
    int count = 0, rate = USUAL_REFRESH_RATE;
    GLFWmonitor **monitors = is_wayland() ? glfwGetMonitors(&count) : NULL;
    for (int i = 0; i < count; i++) {
        const GLFWvidmode *mode = glfwGetVideoMode(monitors[i]);
        rate = mode && mode->refreshRate > rate ? mode->refreshRate : rate;
    }
    window->refresh_s = is_wayland() ? 1.0 / rate : 0;
}

// With no title, the window is hidden.
static bool open_handle(Window *window, int width, int height, const char *title, Error *error)
{
    if (!start_glfw(title != NULL))
        return error_set(error, "no display to open a window on (%s)%s", glfw_reason(),
                         title ? "; segmarch render needs none" : "");
    glfwWindowHint(GLFW_VISIBLE, title != NULL);
    if (width == 0)
        choose_size(&width, &height);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
#ifdef __APPLE__ // Elsewhere this would only take away the wide lines that llvmpipe draws quickly.
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
#endif
    glfwWindowHint(GLFW_DEPTH_BITS, 0); // The scene is drawn in its own framebuffer.
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, APP_ID);
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, APP_ID);
#ifdef GLFW_WAYLAND_APP_ID
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, APP_ID);
#endif
    window->handle = glfwCreateWindow(width, height, title ? title : "", NULL, NULL);
    if (!window->handle)
        return error_set(error, "cannot open a window with OpenGL 3.3 core (%s)", glfw_reason());
    listen(window);
    glfwMakeContextCurrent(window->handle);
    pace_swaps(window);
    return gl_load(glfwGetProcAddress, error);
}

Window *window_create(int width, int height, const char *title, Error *error)
{
    Window *window = allocate_zeroed(1, sizeof *window);
    if (window ? open_handle(window, width, height, title, error) : error_out_of_memory(error))
        return window;
    window_destroy(window);
    return NULL;
}

void window_destroy(Window *window)
{
    if (!window)
        return;
    glfwTerminate();
    text_release(&window->dropped);
    free(window->events);
    free(window);
}

void window_wait(Window *window, double seconds)
{
    if (window->taken == window->count)
        window->taken = window->count = 0;
    window->delay_s = platform_seconds() - window->looked_s;
    glfwPollEvents();
    window->delay_s = 0;
    if (window->count == 0 && isinf(seconds))
        glfwWaitEvents();
    else if (window->count == 0 && seconds > 0)
        glfwWaitEventsTimeout(seconds);
    window->looked_s = platform_seconds();
}

bool window_next_event(Window *window, Event *event)
{
    if (window->taken == window->count)
        return false;
    *event = window->events[window->taken++];
    event->paths = window->dropped.bytes;
    event->path_count = window->dropped_count;
    if (event->input.character)
        event->input.modifiers = 0; // The character already reflects them.
    int width, height, width_px, height_px;
    glfwGetWindowSize(window->handle, &width, &height);
    glfwGetFramebufferSize(window->handle, &width_px, &height_px);
    // The cursor points at the middle of its pixel.
    event->input.cursor.x = (event->input.cursor.x + 0.5) * pixels_per_unit(width_px, width);
    event->input.cursor.y = (event->input.cursor.y + 0.5) * pixels_per_unit(height_px, height);
    return true;
}

WindowSize window_size(const Window *window)
{
    WindowSize size = {0};
    float scale = 1;
    if (!glfwGetWindowAttrib(window->handle, GLFW_ICONIFIED))
        glfwGetFramebufferSize(window->handle, &size.width, &size.height);
    glfwGetWindowContentScale(window->handle, &scale, NULL);
    size.scale = scale > 1 ? scale : 1;
    return size;
}

void window_set_title(Window *window, const char *title)
{
    glfwSetWindowTitle(window->handle, title);
}

void window_swap(Window *window)
{
    glfwSwapBuffers(window->handle);
    thread_sleep(window->swapped_s + window->refresh_s - platform_seconds());
    window->swapped_s = platform_seconds();
}

bool window_pick_files(Window *window, const char *extensions, bool to_add)
{
    (void)window, (void)extensions, (void)to_add;
    return false;
}

const char *window_clipboard(Window *window)
{
    const char *text = glfwGetClipboardString(window->handle);
    return text ? text : "";
}

void window_set_clipboard(Window *window, const char *text)
{
    glfwSetClipboardString(window->handle, text);
}

// GLFW has no context without a window, so this is a hidden one. The other hints are still those of the real one.
SpareContext *spare_context_create(Error *error)
{
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    GLFWwindow *hidden = glfwCreateWindow(1, 1, "", NULL, NULL);
    if (!hidden)
        error_write(error, "cannot have a second OpenGL context (%s)", glfw_reason());
    return (SpareContext *)hidden;
}

void spare_context_destroy(SpareContext *context)
{
    if (context)
        glfwDestroyWindow((GLFWwindow *)context);
}

void spare_context_use(SpareContext *context)
{
    static _Thread_local GLFWwindow *before;
    GLFWwindow *wanted = context ? (GLFWwindow *)context : before;
    before = glfwGetCurrentContext();
    glfwMakeContextCurrent(wanted);
}
