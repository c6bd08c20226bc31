#include "viewer/files/export/screenshot.h"

#include "io/image/gif_file.h"
#include "io/image/image_file.h"
#include "render/movie.h"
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

static bool add_captions(const ScreenshotRequest *request, const Legend *legend, Image *image, Error *error)
{
    double pixel_size = captions_pixel_size(request->settings.viewpoint, image->width, image->height);
    Captions captions = {legend, request->figure.scale_bar ? pixel_size : 0, request->figure.unit};
    return captions_paint(&captions, &request->settings, image, error);
}

bool screenshot_write(const ScreenshotRequest *request, const Legend *legend, Image *image, Error *error)
{
    return add_captions(request, legend, image, error) && png_save(image, request->path.text, error);
}

void screenshot_make_gif(ScreenshotRequest *request, RenderSettings window, GifOptions options)
{
    double width = options.width > 0 ? options.width : GIF_DEFAULT_WIDTH;
    double height = clamp(round(width * window.height / window.width), 1, IMAGE_MAX_SIDE);
    request->settings = screenshot_settings(window, (ScreenshotOptions){(int)width, .height = (int)height});
    request->is_gif = true;
    request->gif = options;
    if (options.samples == 0 && request->renderer == RENDERER_GPU)
        request->gif.samples = GIF_DEFAULT_SAMPLES;
}

static MovieOptions movie_options(const ScreenshotRequest *request, const Scene *scene)
{
    GifOptions gif = request->gif;
    if (!request->is_gif)
        return (MovieOptions){0};
    if (gif.subject < scene_clip_count(scene))
        return (MovieOptions){.stance = stance_of_clip(gif.subject, 0), .fps = gif.fps};
    double seconds = gif.turn_seconds > 0 ? gif.turn_seconds : GIF_DEFAULT_TURN_SECONDS;
    double fps = gif.fps > 0 ? gif.fps : MOVIE_DEFAULT_FPS;
    return (MovieOptions){.turntable_frames = (int)ceil(seconds * fps), .fps = fps};
}

typedef struct {
    Screenshot *screenshot;
    Renderer *renderer;
    Coloring coloring;
    Movie movie;
    int frames_drawn;
} Shoot;

static bool draw_frame(void *context, int frame, Image *image, Error *error)
{
    Shoot *shoot = context;
    const ScreenshotRequest *request = &shoot->screenshot->request;
    Movie *movie = &shoot->movie;
    double share = 1.0 / movie->frame_count, done = share * shoot->frames_drawn++;
    ProgressStage stage = {job_progress(&shoot->screenshot->job), done, done + share};
    ShadeOptions options = {request->is_gif ? (int)request->gif.samples : 0, progress_of_stage(&stage), &movie->bounds};
    RenderSettings settings = movie_settings(movie, request->settings, frame);
    return movie_show(movie, frame, error) &&
           renderer_shaded(shoot->renderer, movie->shape, &settings, options, image, error) &&
           add_captions(request, &shoot->coloring.legend, image, error);
}

static bool draw_and_write(Shoot *shoot, Error *error)
{
    const ScreenshotRequest *request = &shoot->screenshot->request;
    GifFrames gif = {shoot->movie.frame_count, shoot->movie.seconds, .draw = draw_frame, .context = shoot};
    Image image = {0};
    spare_context_use(shoot->screenshot->context);
    shoot->renderer = renderer_create(request->renderer, (RenderLimits){0}, error);
    bool ok = shoot->renderer &&
              (!request->shader_folder || renderer_load_shaders(shoot->renderer, request->shader_folder, error)) &&
              (request->is_gif ? gif_save(&gif, request->path.text, error)
                               : draw_frame(shoot, 0, &image, error) && png_save(&image, request->path.text, error));
    renderer_destroy(shoot->renderer);
    spare_context_use(NULL);
    free(image.rgba);
    return ok;
}

static bool work(Job *job)
{
    Shoot shoot = {.screenshot = job->request.context};
    const ScreenshotRequest *request = &shoot.screenshot->request;
    Scene *scene = scene_job_copy(job);
    Error *error = &job->error;
    Shape *shape = shape_create(scene, (ShapeOptions){0}, error);
    bool ok = shape &&
              (coloring_apply(&shoot.coloring, request->figure.color_by, scene, shape) || error_out_of_memory(error)) &&
              movie_start(&shoot.movie, scene, shape, movie_options(request, scene), error) &&
              draw_and_write(&shoot, error);
    movie_release(&shoot.movie);
    shape_destroy(shape);
    coloring_release(&shoot.coloring);
    return ok;
}

void screenshot_start(Screenshot *screenshot, Editor *editor, const ScreenshotRequest *request)
{
    Error error;
    JobRequest job = {work, .context = screenshot};
    screenshot->request = *request;
    screenshot->context = spare_context_create(&error);
    const Scene *model = editor_model(editor)->scene;
    bool is_clip = request->is_gif && request->gif.subject < scene_clip_count(model);
    if (screenshot->context)
        scene_job_start(&screenshot->job, is_clip ? model : editor->session.scene, job);
    else
        job_fail(&screenshot->job, job, error.text);
}

void screenshot_update(Screenshot *screenshot, Editor *editor)
{
    if (!job_collect(&screenshot->job, false))
        return;
    const char *name = path_name(screenshot->request.path.text);
    if (report_unless_succeeded(editor, &screenshot->job, name, "written",
                                screenshot->request.is_gif ? "No GIF" : "No screenshot"))
        editor_say(editor, "%s %s", report_wrote(), name);
    screenshot_stop(screenshot);
}

void screenshot_stop(Screenshot *screenshot)
{
    job_release(&screenshot->job);
    spare_context_destroy(screenshot->context);
    screenshot->context = NULL;
}
