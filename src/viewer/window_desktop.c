// The parts of window.h that only a web page has.
#include "viewer/window.h"

#include <string.h>

const char *window_link_option(Window *window, const char *name)
{
    (void)window, (void)name;
    return NULL;
}

void window_share_option(Window *window, const char *name, const char *value)
{
    (void)window, (void)name, (void)value;
}

bool window_is_touched(const Window *window)
{
    (void)window;
    return false;
}

void window_show_keyboard(Window *window, const char *label, const char *text)
{
    (void)window, (void)label, (void)text;
}

void window_set_over_node(Window *window, bool is_over)
{
    (void)window, (void)is_over;
}

double window_text_width(const char *text, int height)
{
    (void)text, (void)height;
    return -1;
}

void window_draw_text(const char *text, int width, int height, uint8_t *rgba)
{
    (void)text;
    memset(rgba, 0, 4 * (size_t)width * (size_t)height);
}
