// window.h for a web page, whose canvas fills it.
#include "viewer/window.h"

#include "base/allocate.h"
#include "web/page.h"

// page/input.js has these numbers too.
_Static_assert(EVENT_DROP == 1 && EVENT_ADD == 2 && EVENT_REDRAW == 4 && EVENT_HIDDEN == 6, "see input.js");
_Static_assert(INPUT_WHEEL == 3 && INPUT_KEY == 4 && INPUT_LEAVE == 5 && INPUT_PINCH == 6, "see input.js");
_Static_assert(KEY_ESCAPE == 256 && KEY_F12 == 262 && KEY_END == 266, "see input.js");

struct Window {
    int context;
    char *paths, *clipboard, *option;
};

static int window_context;

Window *window_create(int width, int height, const char *title, Error *error)
{
    (void)width, (void)height;
    Window *window = allocate_zeroed(1, sizeof *window);
    if (!window) {
        error_write(error, "out of memory");
        return NULL;
    }
    window->context = page_context_create(true);
    if (!window->context) {
        error_write(error, "this browser offers no WebGL 2, with which to draw into textures of floats. See that "
                           "hardware acceleration is on in its settings");
        free(window);
        return NULL;
    }
    window_context = window->context;
    page_context_use(window->context);
    page_set_title(title);
    return window;
}

void window_destroy(Window *window)
{
    if (!window)
        return;
    page_context_destroy(window->context);
    free(window->paths);
    free(window->clipboard);
    free(window->option);
    free(window);
}

void window_wait(Window *window, double seconds)
{
    (void)window;
    page_wait(seconds);
}

bool window_next_event(Window *window, Event *event)
{
    PageEvent from;
    free(window->paths);
    window->paths = NULL;
    if (!page_next_event(&from, &window->paths))
        return false;
    Input input = {.kind = (InputKind)from.input_kind,
                   .cursor = {from.x, from.y},
                   .modifiers = (unsigned)from.modifiers,
                   .seconds = from.seconds,
                   .button = (MouseButton)from.button,
                   .wheel = from.wheel,
                   .slide = {from.slide_x, from.slide_y},
                   .spread = from.spread,
                   .key = (int)from.key,
                   .character = (unsigned)from.character,
                   .repeat = from.repeat != 0,
                   .by_finger = from.by_finger != 0,
                   .cancelled = from.cancelled != 0};
    *event = (Event){(EventKind)from.kind, input, window->paths, (size_t)from.path_count};
    return true;
}

WindowSize window_size(const Window *window)
{
    (void)window;
    double size[3];
    page_size(size);
    return (WindowSize){(int)size[0], (int)size[1], fmax(size[2], 1)};
}

void window_set_title(Window *window, const char *title)
{
    (void)window;
    page_set_title(title);
}

void window_swap(Window *window)
{
    (void)window;
    page_drew();
}

bool window_pick_files(Window *window, const char *extensions, bool to_add)
{
    (void)window;
    page_pick_files(extensions, to_add);
    return true;
}

const char *window_clipboard(Window *window)
{
    free(window->clipboard);
    window->clipboard = page_clipboard();
    return window->clipboard ? window->clipboard : "";
}

void window_set_clipboard(Window *window, const char *text)
{
    (void)window;
    page_set_clipboard(text);
}

const char *window_link_option(Window *window, const char *name)
{
    free(window->option);
    window->option = page_link_option(name);
    return window->option;
}

void window_share_option(Window *window, const char *name, const char *value)
{
    (void)window;
    page_share_option(name, value);
}

bool window_is_touched(const Window *window)
{
    (void)window;
    return page_is_touched();
}

void window_show_keyboard(Window *window, const char *label, const char *text)
{
    (void)window;
    if (label)
        page_show_keyboard(label, text);
    else
        page_hide_keyboard();
}

void window_set_over_node(Window *window, bool is_over)
{
    (void)window;
    page_set_over_node(is_over);
}

double window_text_width(const char *text, int height)
{
    return page_text_width(text, height);
}

void window_draw_text(const char *text, int width, int height, uint8_t *rgba)
{
    page_draw_text(text, width, height, rgba);
}

struct SpareContext {
    int context;
};

SpareContext *spare_context_create(Error *error)
{
    SpareContext *spare = allocate_zeroed(1, sizeof *spare);
    if (spare)
        spare->context = page_context_create(false);
    if (spare && spare->context)
        return spare;
    error_write(error, "cannot have a second WebGL context");
    free(spare);
    return NULL;
}

void spare_context_destroy(SpareContext *context)
{
    if (context)
        page_context_destroy(context->context);
    free(context);
}

void spare_context_use(SpareContext *context)
{
    page_context_use(context ? context->context : window_context);
}
