#include "viewer/ui/control_map.h"

#include "base/os/platform.h"
#include "base/text/text.h"

#include <stdlib.h>
#include <string.h>

static const char *path;
static Text lines;
static void (*listen)(const Control *control);

void control_map_start(void)
{
    path = getenv("SEGMARCH_CONTROL_MAP");
    if (path && !path[0])
        path = NULL;
}

void control_map_stop(void)
{
    text_release(&lines);
    path = NULL;
}

void control_map_listen(void (*listener)(const Control *control))
{
    listen = listener;
}

void control_map_begin_frame(Pixel cursor)
{
    if (listen)
        listen(NULL);
    if (!path)
        return;
    text_release(&lines);
    text_printf(&lines, "cursor %.0f %.0f\n", floor(fmax(cursor.x, -1)), floor(fmax(cursor.y, -1)));
}

void control_map_add(Control control)
{
    if (strncmp(control.label, "##", 2) == 0)
        control.label += 2;
    char shown[64];
    const char *suffix = control.kind == CONTROL_BUTTON ? strstr(control.label, "##") : NULL;
    if (suffix) {
        (void)snprintf(shown, sizeof shown, "%.*s", (int)(suffix - control.label), control.label);
        control.label = shown;
    }
    if (listen && control.label[0])
        listen(&control);
    if (!path || !control.label[0])
        return;
    const char *kind = control.kind == CONTROL_TEXT ? "text" : control.kind == CONTROL_FIELD ? "field" : "button";
    size_t start = lines.size;
    text_printf(&lines, "%s %.0f %.0f %s", kind, floor(control.middle.x), floor(control.middle.y), control.label);
    if (!lines.failed)
        text_make_printable(lines.bytes + start);
    text_append(&lines, "\n");
}

void control_map_write(void)
{
    if (!path || lines.failed)
        return;
    AtomicFile file;
    Error error;
    if (atomic_file_open(&file, path, &error)) {
        (void)fputs(lines.bytes, file.stream);
        if (atomic_file_commit(&file, &error))
            return;
    }
    (void)fprintf(stderr, "segmarch: no control map: %s\n", error.text);
    path = NULL;
}
