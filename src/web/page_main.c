// The page starts here. Any scene that it was given arrives a moment later, as if it had been dropped.
#include "viewer/files/examples.h"
#include "viewer/viewer.h"
#include "web/page.h"

int page_main(bool expects_scene);

static void log_warning(void *context, const char *line)
{
    (void)context;
    (void)puts(line);
}

int page_main(bool expects_scene)
{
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
