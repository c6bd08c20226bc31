#include "viewer/files/export/screenshot.h"

#include "io/image/image_file.h"
#include "render/renderer.h"
#include "scene/scene_job.h"
#include "viewer/files/file_report.h"

#include <stdlib.h>

RenderSettings screenshot_settings(RenderSettings window, ScreenshotOptions options)
{
    RenderSettings settings = window;
    if (options.transparent)
        settings.background = BACKGROUND_TRANSPARENT;
    settings.ground_shadow = options.ground_shadow;
    if (options.width == 0)
        return settings;
    settings.width = options.width;
    settings.height = options.height;
    double taller = (double)options.height / window.height, zoom = min_of((double)options.width / window.width, taller);
    if (zoom < taller)
        settings.viewpoint.fov_degrees = atan(tan(window.viewpoint.fov_degrees * PI / 360) * taller / zoom) * 360 / PI;
    settings.line_width_px = window.line_width_px > 0 ? min_of(zoom * window.line_width_px, FIGURE_MAX_LINE_WIDTH_PX)
                                                      : figure_line_width_px(options.width, options.height);
    return settings;
}

bool screenshot_write(const ScreenshotRequest *request, const Legend *legend, Image *image, Error *error)
{
    double pixel_size = captions_pixel_size(request->settings.viewpoint, image->width, image->height);
    Captions captions = {legend, request->figure.scale_bar ? pixel_size : 0, request->figure.unit};
    return captions_paint(&captions, &request->settings, image, error) && png_save(image, request->path.text, error);
}

static bool draw(Screenshot *screenshot, const Shape *shape, Image *image, Error *error)
{
    const ScreenshotRequest *request = &screenshot->request;
    spare_context_use(screenshot->context);
    Renderer *renderer = renderer_create(request->renderer, (RenderLimits){0}, error);
    bool ok = renderer && (!request->shader_folder || renderer_load_shaders(renderer, request->shader_folder, error)) &&
              renderer_shaded(renderer, shape, &request->settings,
                              (ShadeOptions){.progress = job_progress(&screenshot->job)}, image, error);
    renderer_destroy(renderer);
    spare_context_use(NULL);
    return ok;
}

static bool work(Job *job)
{
    Screenshot *screenshot = job->request.context;
    const Scene *scene = scene_job_copy(job);
    Error *error = &job->error;
    Coloring coloring = {0};
    Image image = {0};
    Shape *shape = shape_create(scene, (ShapeOptions){0}, error);
    bool ok =
        shape &&
        (coloring_apply(&coloring, screenshot->request.figure.color_by, scene, shape) || error_out_of_memory(error)) &&
        draw(screenshot, shape, &image, error) &&
        screenshot_write(&screenshot->request, &coloring.legend, &image, error);
    free(image.rgba);
    shape_destroy(shape);
    coloring_release(&coloring);
    return ok;
}

void screenshot_start(Screenshot *screenshot, Editor *editor, const ScreenshotRequest *request)
{
    Error error;
    JobRequest job = {work, .context = screenshot};
    screenshot->request = *request;
    screenshot->context = spare_context_create(&error);
    if (screenshot->context)
        scene_job_start(&screenshot->job, editor->session.scene, job);
    else
        job_fail(&screenshot->job, job, error.text);
}

void screenshot_update(Screenshot *screenshot, Editor *editor)
{
    if (!job_collect(&screenshot->job, false))
        return;
    const char *name = path_name(screenshot->request.path.text);
    if (report_unless_succeeded(editor, &screenshot->job, name, "written", "No screenshot"))
        editor_say(editor, "Wrote %s", name);
    screenshot_stop(screenshot);
}

void screenshot_stop(Screenshot *screenshot)
{
    job_release(&screenshot->job);
    spare_context_destroy(screenshot->context);
    screenshot->context = NULL;
}
