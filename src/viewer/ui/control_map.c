#include "viewer/ui/control_map.h"

#include "base/os/platform.h"
#include "base/text/text.h"

#include <stdlib.h>
#include <string.h>

static const char *path;
static Text lines;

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

void control_map_begin_frame(Pixel cursor)
{
    if (!path)
        return;
    text_release(&lines);
    text_printf(&lines, "cursor %.0f %.0f\n", floor(fmax(cursor.x, -1)), floor(fmax(cursor.y, -1)));
}

void control_map_add(ControlKind kind, const char *label, Pixel middle)
{
    static const char *const kinds[] = {
        [CONTROL_BUTTON] = "button", [CONTROL_FIELD] = "field", [CONTROL_TEXT] = "text"};
    if (!path || !label[0])
        return;
    size_t start = lines.size;
    text_printf(&lines, "%s %.0f %.0f %s", kinds[kind], floor(middle.x), floor(middle.y),
                strncmp(label, "##", 2) == 0 ? label + 2 : label);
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
