// The page starts here. Any scene that it was given arrives a moment later, as if it had been dropped.
#include "base/message_filter.h"
#include "base/os/platform.h"
#include "viewer/files/examples.h"
#include "viewer/viewer.h"
#include "web/page.h"

#include <string.h>

int page_main(bool expects_scene);

static void log_warning(void *context, const char *line)
{
    (void)context;
    (void)puts(line);
}

static void leave_out_page_folders(char *text)
{
    for (char *start = text; (start = strstr(start, PLATFORM_PAGE_FOLDER));) {
        const char *name = start + strlen(PLATFORM_PAGE_FOLDER);
        for (size_t size; name[size = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789")] == '/';)
            name += size + 1;
        memmove(start, name, strlen(name) + 1);
    }
}

int page_main(bool expects_scene)
{
    message_filter = leave_out_page_folders;
    Error error = {"out of memory"};
    ViewerOptions options = {
        .loaded = expects_scene ? (LoadedScene){.scene = scene_create(), .format = FORMAT_SEG}
                                : example_load(EXAMPLE_DEFAULT, &error),
        .name = expects_scene ? "untitled.seg" : EXAMPLE_DEFAULT,
        .expects_scene = expects_scene,
        .picture = {RENDERER_GPU, TUNED_FOR_AUTO},
        .warnings = {log_warning, NULL},
    };
    if (options.loaded.scene && viewer_run(options, &error))
        return 0;
    page_fail(error.text);
    return 1;
}
