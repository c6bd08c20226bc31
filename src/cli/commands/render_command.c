// segmarch render: a picture, or the frames of a turntable or a clip.
#include "base/allocate.h"
#include "base/os/platform.h"
#include "cli/commands/drawing.h"
#include "cli/console.h"
#include "cli/contact_flags.h"
#include "cli/figure_flags.h"
#include "cli/output_path.h"
#include "cli/scene_input.h"
#include "field/field.h"
#include "io/image/gif_file.h"
#include "io/image/image_file.h"
#include "io/mesh/mesh_file.h"
#include "io/scene_format.h"
#include "render/figure/caption_paint.h"
#include "render/markers/marker_paint.h"
#include "render/movie.h"
#include "render/shader_source.h"

#include <stdio.h>
#include <string.h>

enum {
    OUTPUT,
    SIZE,
    RENDERER,
    TUNED_FOR,
    SHADERS,
    PASS,
    SAMPLES,
    CAMERA,
    VIEW,
    BACKGROUND,
    GROUND_SHADOW,
    TURNTABLE,
    FPS,
    CONTACTS,
    TOLERANCE,
    CLEARANCE,
    BETWEEN,
    COLOR_BY,
    SCALE_BAR,
    LINE_WIDTH
};

typedef struct {
    const Arguments *arguments;
    Drawing drawing;
    RendererKind renderer;
    RenderPass pass;
    Movie movie;
    RenderSettings first; // the first frame's
    int frames_drawn;
    bool is_gif;
    Progress progress; // of all the frames together
    ContactList contacts;
    FigureOptions figure;
    Coloring coloring;
    bool has_camera; // from --camera or the file, so it stays as it is
} RenderJob;

static bool parse_background(const char *text, RenderSettings *settings, Error *error)
{
    static const struct {
        const char *name;
        BackgroundKind kind;
        uint32_t color;
    } named[] = {{"studio", BACKGROUND_STUDIO, 0},
                 {"transparent", BACKGROUND_TRANSPARENT, 0},
                 {"white", BACKGROUND_COLOR, 0xffffff},
                 {"black", BACKGROUND_COLOR, 0x000000}};
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        if (strcmp(text, named[i].name) == 0) {
            settings->background = named[i].kind;
            settings->background_color = named[i].color;
            return true;
        }
    }
    const char *digits = text + (text[0] == '#');
    size_t count = strspn(digits, "0123456789abcdefABCDEF");
    if (digits[count] != '\0' || (count != 6 && count != 3))
        return error_set(
            error, "--background must be studio, transparent, white, black or a colour such as 1e2430, got \"%s\"",
            text);
    uint32_t color = (uint32_t)strtoul(digits, NULL, 16);
    settings->background = BACKGROUND_COLOR;
    settings->background_color =
        count == 6 ? color : ((color & 0xf00) << 8 | (color & 0xf0) << 4 | (color & 0xf)) * 0x11;
    return true;
}

static bool names_a_format(const char *path)
{
    static const char *const unwritten[] = {".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".exr",
                                            ".ppm", ".webp", ".svg", ".pdf", ".mp4"};
    for (size_t i = 0; i < COUNT_OF(unwritten); i++)
        if (file_has_extension(path, unwritten[i]))
            return true;
    return file_types_find(image_file_type, path, NULL) || file_types_find(scene_file_type, path, NULL) ||
           file_types_find(mesh_file_type, path, NULL);
}

// An extension of another format is refused, which also keeps a slip from overwriting a scene.
static bool choose_pass(RenderJob *job, Error *error)
{
    const FlagValue *values = job->arguments->values;
    const char *path = values[OUTPUT].text;
    if (strcmp(path, "-") == 0)
        return error_set(error, "render writes files, not standard output: name one with -o");
    job->pass = values[PASS].given                             ? (RenderPass)values[PASS].choice
                : file_has_extension(path, pfm_type.extension) ? PASS_DEPTH
                                                               : PASS_SHADED;
    if (job->pass == PASS_DEPTH && (values[SAMPLES].given || values[BACKGROUND].given))
        console_note("--samples and --background do nothing in the depth pass");
    if (job->pass == PASS_DEPTH && (values[COLOR_BY].given || values[SCALE_BAR].given || values[LINE_WIDTH].given))
        console_note("--color-by, --scale-bar and --line-width do nothing in the depth pass");
    job->is_gif = file_has_extension(path, gif_type.extension);
    if (job->is_gif && values[FPS].number > GIF_MAX_FPS)
        return error_set(error, "--fps: a GIF plays at most %d frames a second, got %s", GIF_MAX_FPS, values[FPS].text);
    const FileType *type = job->pass == PASS_DEPTH ? &pfm_type : job->is_gif ? &gif_type : &png_type;
    return file_has_extension(path, type->extension) || !names_a_format(path) ||
           error_set(error, "%s: the shaded pass writes %s or %s, and the depth pass writes %s", path,
                     png_type.extension, gif_type.extension, pfm_type.extension);
}

static bool plays_clip(const RenderJob *job)
{
    return job->arguments->clip.given && !job->arguments->time.given;
}

// Frames are out_0000.png, out_0001.png and so on. The caller releases the text.
static Text frame_path(const RenderJob *job, int frame)
{
    const char *path = job->arguments->values[OUTPUT].text, *dot = strrchr(path, '.');
    if (!dot || strpbrk(dot, "/\\"))
        dot = path + strlen(path);
    Text text = {0};
    text_append_bytes(&text, path, (size_t)(dot - path));
    if (!job->is_gif && (job->arguments->values[TURNTABLE].given || plays_clip(job)))
        text_printf(&text, "_%04d", frame);
    text_append(&text, dot);
    return text;
}

static bool check_outputs(const RenderJob *job, int frame_count, Error *error)
{
    bool ok = true;
    for (int frame = 0; ok && frame < (job->is_gif ? 1 : frame_count); frame++) {
        Text path = frame_path(job, frame);
        ok = path.failed ? error_out_of_memory(error) : output_path_check(path.bytes, job->arguments, error);
        text_release(&path);
    }
    return ok;
}

static bool report_frame_progress(void *context, double fraction)
{
    const RenderJob *job = context;
    return progress_update(job->progress, (job->frames_drawn + fraction) / job->movie.frame_count);
}

static bool find_contacts(RenderJob *job, Error *error)
{
    const FlagValue *values = job->arguments->values;
    if (!values[CONTACTS].given && !values[TOLERANCE].given && !values[CLEARANCE].given && !values[BETWEEN].given)
        return true;
    if (job->pass == PASS_DEPTH) {
        if (job->frames_drawn == 0)
            console_note("the depth pass shows no contacts");
        return true;
    }
    PairRules rules = contact_flags_rules(job->drawing.scene, values[TOLERANCE], values[CLEARANCE]);
    ContactSearch search = {rules, .limit = CONTACT_DEFAULT_LIMIT, .between = values[BETWEEN].given};
    if (search.between && job->frames_drawn == 0 && job->drawing.scene->settings.group_count == 1)
        console_note("--between: there is only one group, so no contact is between two");
    contact_list_release(&job->contacts);
    return contact_flags_search(job->drawing.scene, search, &job->contacts, error);
}

static bool paint_contacts(const RenderJob *job, Image *image, Error *error)
{
    // In a large picture, markers grow, to look as they do in a window.
    MarkerView view = {job->drawing.shape, camera_make(job->drawing.settings.viewpoint, image->width, image->height),
                       max_of(1, min_of(image->width, image->height) / 720.0)};
    Markers markers = {0};
    bool ok = markers_build(&markers, &job->contacts, &view);
    markers_paint(&markers, image);
    markers_release(&markers);
    return ok || error_out_of_memory(error);
}

// The textbook shader has no minimum line width, so thicken the shape to that width at the target's depth.
static bool thicken_shape(Drawing *drawing, Error *error)
{
    const RenderSettings *settings = &drawing->settings;
    double pixel_size = captions_pixel_size(settings->viewpoint, settings->width, settings->height);
    shape_destroy(drawing->shape);
    drawing->shape =
        shape_create(drawing->scene, (ShapeOptions){.min_radius = pixel_size * settings->line_width_px / 2}, error);
    return drawing->shape != NULL;
}

static bool choose_view(RenderJob *job, Error *error)
{
    const FlagValue *values = job->arguments->values;
    const Drawing *drawing = &job->drawing;
    RenderSettings *settings = &job->drawing.settings;
    if (values[VIEW].given && values[CAMERA].given)
        return error_set(error, "--view and --camera each say where to look from; give one of them");
    job->has_camera = !values[VIEW].given && (values[CAMERA].given || drawing->scene->has_viewpoint);
    if (!values[VIEW].given && (job->has_camera || !job->figure.scale_bar || job->pass == PASS_DEPTH))
        return true;
    bool z_up = drawing->scene->settings.z_up;
    AxisView view = values[VIEW].given        ? (AxisView)values[VIEW].choice
                    : values[TURNTABLE].given ? AXIS_VIEW_FRONT
                                              : axis_view_of_box(shape_bounds(drawing->shape), z_up);
    settings->viewpoint = viewpoint_along_axis(view, z_up, drawing->shape, (double)settings->width / settings->height);
    return true;
}

static void name_unit(FigureOptions *figure, Unit unit)
{
    figure_follow_unit(figure, unit);
    if (figure->scale_bar && !figure->unit[0])
        console_note("the scene has no unit, so the scale bar names none; give it one with --unit");
    if (unit != UNIT_UNKNOWN && unit_parse(span_of(figure->unit)) != unit)
        console_note("--scale-bar: the scene is in %s, which the bar calls \"%s\" without converting them",
                     unit_plural(unit), figure->unit);
}

static bool prepare_figure(RenderJob *job, Error *error)
{
    const Drawing *drawing = &job->drawing;
    RenderSettings *settings = &job->drawing.settings;
    if (job->pass == PASS_DEPTH)
        return true;
    settings->line_width_px =
        job->figure.line_width > 0 ? job->figure.line_width : figure_line_width_px(settings->width, settings->height);
    name_unit(&job->figure, drawing->scene->settings.unit);
    if (job->figure.scale_bar && !settings->viewpoint.orthographic)
        console_note("in perspective, the scale bar is true only at the depth of the camera's target; --view front is "
                     "true everywhere");
    if (job->renderer == RENDERER_PLAIN && job->figure.line_width > 0 && !thicken_shape(&job->drawing, error))
        return false;
    return coloring_apply(&job->coloring, job->figure.color_by, drawing->scene, drawing->shape) ||
           error_out_of_memory(error);
}

static bool paint_captions(const RenderJob *job, Image *image, Error *error)
{
    const RenderSettings *settings = &job->drawing.settings;
    double pixel_size = captions_pixel_size(settings->viewpoint, image->width, image->height);
    Captions captions = {&job->coloring.legend, job->figure.scale_bar ? pixel_size : 0, job->figure.unit};
    return captions_paint(&captions, settings, image, error);
}

static bool start_movie(RenderJob *job, Error *error)
{
    const FlagValue *values = job->arguments->values;
    Drawing *drawing = &job->drawing;
    MovieOptions options = {.turntable_frames = (int)values[TURNTABLE].number, .fps = values[FPS].number};
    if (values[FPS].given && !plays_clip(job) && !job->is_gif && !values[SHADERS].given)
        console_note("--fps does nothing without a whole --clip or a GIF");
    if ((plays_clip(job) && !scene_input_stance(job->arguments, drawing->scene, &options.stance, error)) ||
        !movie_start(&job->movie, drawing->scene, drawing->shape, options, error))
        return false;
    job->first = drawing->settings;
    if (!job->has_camera)
        job->first.viewpoint = movie_frame_all(&job->movie, job->first);
    if (!job->first.viewpoint.orthographic && field_at(drawing->shape, job->first.viewpoint.eye) < 0)
        console_note(
            "the camera is inside the solid, so it sees nothing else; move it with --camera, or try a smaller --blend");
    return !plays_clip(job) || check_outputs(job, job->movie.frame_count, error);
}

static bool begin_frame(RenderJob *job, int frame, Error *error)
{
    job->drawing.settings = movie_settings(&job->movie, job->first, frame);
    if (job->frames_drawn > 0)
        report_frame_progress(job, 0);
    return movie_show(&job->movie, frame, error) &&
           ((job->frames_drawn > 0 && !plays_clip(job)) || find_contacts(job, error));
}

static bool draw_shaded(void *context, int frame, Image *image, Error *error)
{
    RenderJob *job = context;
    const Drawing *drawing = &job->drawing;
    ShadeOptions options = {job->arguments->values[SAMPLES].given ? (int)job->arguments->values[SAMPLES].number : 0,
                            {report_frame_progress, job},
                            &job->movie.bounds};
    bool ok = begin_frame(job, frame, error) &&
              renderer_shaded(drawing->renderer, drawing->shape, &drawing->settings, options, image, error) &&
              paint_contacts(job, image, error) && paint_captions(job, image, error);
    job->frames_drawn++;
    return ok;
}

static bool write_frame(RenderJob *job, int frame, const char *path, Error *error)
{
    const Drawing *drawing = &job->drawing;
    Image image = {0};
    DepthImage depths = {0};
    bool ok = job->pass == PASS_SHADED
                  ? draw_shaded(job, frame, &image, error) && png_save(&image, path, error)
                  : begin_frame(job, frame, error) &&
                        renderer_depth(drawing->renderer, drawing->shape, &drawing->settings, &depths, error) &&
                        pfm_save(&depths, path, error);
    job->frames_drawn = frame + 1;
    free(image.rgba);
    free(depths.distances);
    return ok;
}

static bool write_frames(RenderJob *job, Error *error)
{
    const Movie *movie = &job->movie;
    ProgressBar bar;
    job->progress = progress_bar_start(&bar, "Rendering");
    GifFrames gif = {movie->frame_count, movie->seconds, job->first.background == BACKGROUND_TRANSPARENT, draw_shaded,
                     job};
    bool ok = !job->is_gif || gif_save(&gif, job->arguments->values[OUTPUT].text, error);
    for (int frame = 0; ok && !job->is_gif && frame < movie->frame_count; frame++) {
        Text path = frame_path(job, frame);
        ok = path.failed ? error_out_of_memory(error) : write_frame(job, frame, path.bytes, error);
        text_release(&path);
    }
    progress_bar_finish(&bar);
    return ok;
}

static bool choose_renderer(RenderJob *job, Error *error)
{
    const Arguments *arguments = job->arguments;
    const char *folder = arguments->values[SHADERS].text;
    job->renderer = (RendererKind)arguments->values[RENDERER].choice;
    if (!folder)
        return !arguments->time.given || arguments->clip.given ||
               error_set(error, "--time needs --clip NAME or --shaders DIR");
    if (platform_status(folder).kind != PATH_FOLDER)
        return error_set(error, "--shaders: there is no folder named \"%s\"", folder);
    if (job->renderer == RENDERER_CPU)
        return error_set(error, "--shaders: the cpu renderer runs no shaders");
    job->drawing.settings.seconds = arguments->time.number;
    if (job->renderer == RENDERER_PLAIN || !shader_source_edits_field(folder))
        return true;
    if (arguments->values[RENDERER].given) {
        console_note("--shaders: the gpu renderer may ignore an edit of the field; --renderer plain follows any");
    } else {
        console_note("--shaders: the field is edited, so the plain renderer draws it");
        job->renderer = RENDERER_PLAIN;
    }
    return true;
}

static bool start_renderer(RenderJob *job, Error *error)
{
    const FlagValue *values = job->arguments->values;
    return drawing_start_renderer(&job->drawing, job->renderer, (TunedFor)values[TUNED_FOR].choice,
                                  !values[RENDERER].given && !values[SHADERS].given, error) &&
           (!values[SHADERS].given || renderer_load_shaders(job->drawing.renderer, values[SHADERS].text, error));
}

static ExitStatus run(const Arguments *arguments, Error *error)
{
    const FlagValue *values = arguments->values;
    RenderJob job = {.arguments = arguments, .drawing.settings.ground_shadow = values[GROUND_SHADOW].given};
    bool ok = parse_background(values[BACKGROUND].text, &job.drawing.settings, error) && choose_pass(&job, error) &&
              choose_renderer(&job, error) &&
              figure_flags_read(values[COLOR_BY], values[SCALE_BAR], values[LINE_WIDTH], &job.figure, error) &&
              check_outputs(&job, (int)max_of(values[TURNTABLE].number, 1), error) &&
              drawing_load(&job.drawing, arguments, values[SIZE], values[CAMERA], error) && choose_view(&job, error) &&
              start_renderer(&job, error) && prepare_figure(&job, error) && start_movie(&job, error) &&
              write_frames(&job, error);
    movie_release(&job.movie);
    contact_list_release(&job.contacts);
    drawing_close(&job.drawing);
    coloring_release(&job.coloring);
    return ok ? STATUS_OK : STATUS_ERROR;
}

_Static_assert(RENDER_DEFAULT_SAMPLES == 64 && MOVIE_DEFAULT_FPS == 25, "the flags below give these defaults");

const Command render_command = {
    .name = "render",
    .operands = {"FILE..."},
    .summary = "Draw a picture, with no display needed",
    .details =
        "The shaded pass writes PNG. The depth pass writes PFM: the distance along the ray through each pixel's "
        "centre, or 0 where it hits nothing.\n"
        "With --turntable, or --clip and no --time, it writes one looping GIF if OUT ends in .gif, and otherwise "
        "numbered pictures.\n"
        "When --renderer is not given and there is no OpenGL 3.3, the cpu renderer draws instead, with a note. "
        "A renderer that is asked for by name never falls back.\n"
        "Lines are at least 1.1 pixels wide, and wider in a large picture: 3 at 3000x2000. With --scale-bar and "
        "no camera, the view is orthographic and along the axis that shows the most, so that it can be measured.",
    .example = "segmarch render knot.seg -o knot.png --size 1920x1080",
    .reads_scene = true,
    .plays_clips = true,
    .times_shaders = true,
    .flags =
        {
            [OUTPUT] = {"output", FLAG_TEXT, "OUT", "The picture to write", .letter = 'o', .required = true,
                        .file_types = image_file_type},
            [SIZE] = {"size", FLAG_SIZE, "WxH", "Size in pixels, up to 16384x16384", .fallback = "1280x720"},
            [RENDERER] = {"renderer", FLAG_CHOICE, RENDERER_CHOICES,
                          "The tuned shader, the textbook shader, or the reference in C", .fallback = "gpu"},
            [TUNED_FOR] = TUNED_FOR_FLAG,
            [SHADERS] = {"shaders", FLAG_TEXT, "DIR", .help = "Use the shaders in this folder, with --time as iTime"},
            [PASS] = {"pass", FLAG_CHOICE, PASS_CHOICES,
                      .help = "What to draw; shaded by default, or depth when OUT ends in .pfm"},
            [SAMPLES] = {"samples", FLAG_COUNT, "N", "Samples for each pixel, up to 65536", .fallback = "64",
                         .limit = 65536},
            [CAMERA] = {"camera", FLAG_TEXT, "\"7 NUMBERS\"",
                        .help = "Eye, target and vertical field of view in degrees, in place of the file's; a trailing "
                                "ortho makes the view orthographic"},
            [VIEW] = {"view", FLAG_CHOICE, "front|side|top",
                      .help = "Look along an axis, orthographically, in place of the file's camera"},
            [BACKGROUND] = {"background", FLAG_TEXT, "COLOR",
                            "One of studio, transparent, white and black, or a hexadecimal colour such as 1e2430",
                            .fallback = "studio"},
            [GROUND_SHADOW] = {"ground-shadow", FLAG_SWITCH,
                               .help = "Keep the ground's shadow on a plain or transparent background"},
            [TURNTABLE] = {"turntable", FLAG_COUNT, "N", "Circle the target in N frames, up to 10000",
                           .limit = MOVIE_MAX_FRAMES},
            [FPS] = {"fps", FLAG_POSITIVE, "N", "Frames a second of a clip or a GIF, up to 50 in a GIF",
                     .fallback = "25", .limit = 1000},
            [CONTACTS] = {"contacts", FLAG_SWITCH,
                          .help = "Mark the contacts that check finds; the next three flags imply it"},
            [TOLERANCE] = TOLERANCE_FLAG,
            [CLEARANCE] = CLEARANCE_FLAG,
            [BETWEEN] = {"between", FLAG_SWITCH, .help = "Only contacts between different groups, or files"},
            [COLOR_BY] = COLOR_BY_FLAG,
            [SCALE_BAR] = SCALE_BAR_FLAG,
            [LINE_WIDTH] = LINE_WIDTH_FLAG,
        },
    .run = run,
};
