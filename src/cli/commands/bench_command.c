// segmarch bench: how long a frame takes.
#include "base/allocate.h"
#include "base/containers/sort.h"
#include "base/os/platform.h"
#include "cli/commands/drawing.h"
#include "cli/json.h"

enum { RENDERER, TUNED_FOR, PASS, SIZE, FRAMES, DRAG, EDIT, JSON };
enum { EDITED_NODES = 20 };

// The dragged node goes round a circle on the screen, about as fast as a slow hand.
static const double drag_radius_px = 10, drag_step_radians = 0.3;

typedef struct {
    uint32_t node;
    Vec3 start, right, up; // `right` and `up` are as long as the circle's radius
} Drag;

typedef struct {
    double load_ms, first_frame_ms;
    double min_ms, median_ms, max_ms;
} Timings;

// Picks a node from some share of the way through the file, preferring one that has a segment.
static uint32_t node_at(const Scene *scene, double share)
{
    uint32_t segment = (uint32_t)(share * scene->segment_slots), node = (uint32_t)(share * scene->node_slots);
    while (scene->segment_count > 0 && !scene->segments[segment].alive)
        segment = (segment + 1) % scene->segment_slots;
    while (!scene->nodes[node].alive)
        node = (node + 1) % scene->node_slots;
    return scene->segment_count > 0 ? scene->segments[segment].nodes[1] : node;
}

static Drag drag_begin(const Drawing *drawing, double share)
{
    const Scene *scene = drawing->scene;
    uint32_t node = node_at(scene, share);
    Camera camera = camera_make(drawing->settings.viewpoint, drawing->settings.width, drawing->settings.height);
    double radius =
        drag_radius_px * camera_pixel_size_at(&camera, vec3_distance(camera.eye, drawing->settings.viewpoint.target));
    return (Drag){node, scene->nodes[node].data.position, vec3_scale(camera.right, radius),
                  vec3_scale(camera.up, radius)};
}

static bool drag_step(const Drag *drag, Drawing *drawing, size_t frame, Error *error)
{
    double angle = drag_step_radians * (double)(frame + 1);
    Vec3 offset = vec3_add(vec3_scale(drag->right, sin(angle)), vec3_scale(drag->up, 1 - cos(angle)));
    scene_move_node(drawing->scene, drag->node, vec3_add(drag->start, offset));
    return shape_update(drawing->shape, drawing->scene, error);
}

static double milliseconds_since(double start_s)
{
    return round((platform_seconds() - start_s) * 1e6) / 1e3;
}

static bool drags(const FlagValue *values)
{
    return values[DRAG].given || values[EDIT].given;
}

static const char *pass_name(const FlagValue *values)
{
    return values[EDIT].given ? "shaded" : values[PASS].text;
}

static bool draw_frame(Drawing *drawing, const FlagValue *values, Error *error)
{
    if (values[EDIT].given)
        return renderer_redraw(drawing->renderer, drawing->shape, &drawing->settings, error);
    return renderer_frame(drawing->renderer, drawing->shape, &drawing->settings, (RenderPass)values[PASS].choice,
                          error);
}

static bool time_frames(Drawing *drawing, const FlagValue *values, Timings *timings, Error *error)
{
    size_t each = (size_t)values[FRAMES].number, nodes = values[EDIT].given ? EDITED_NODES : 1, count = each * nodes;
    double *times_ms = allocate_zeroed(count, sizeof *times_ms);
    if (!times_ms)
        return error_out_of_memory(error);
    bool ok = true;
    for (size_t node = 0; ok && node < nodes; node++) {
        Drag drag = drags(values) ? drag_begin(drawing, ((double)node + 0.5) / (double)nodes) : (Drag){0};
        for (size_t frame = 0; ok && frame < each; frame++) {
            double start_s = platform_seconds();
            ok = (!drags(values) || drag_step(&drag, drawing, frame, error)) && draw_frame(drawing, values, error);
            times_ms[node * each + frame] = milliseconds_since(start_s);
        }
    }
    sort_doubles(times_ms, count);
    timings->min_ms = times_ms[0];
    timings->median_ms = (times_ms[(count - 1) / 2] + times_ms[count / 2]) / 2;
    timings->max_ms = times_ms[count - 1];
    free(times_ms);
    return ok;
}

static bool measure(Drawing *drawing, const Arguments *arguments, Timings *timings, Error *error)
{
    const FlagValue *values = arguments->values;
    double start_s = platform_seconds();
    if (!drawing_load(drawing, arguments, values[SIZE], (FlagValue){0}, error))
        return false;
    if (drags(values) && drawing->scene->node_count == 0)
        return error_set(error, "--%s needs a scene with a node to move", values[EDIT].given ? "edit" : "drag");
    timings->load_ms = milliseconds_since(start_s);
    start_s = platform_seconds();
    if (!drawing_start_renderer(drawing, (RendererKind)values[RENDERER].choice, (TunedFor)values[TUNED_FOR].choice,
                                false, error) ||
        !draw_frame(drawing, values, error))
        return false;
    timings->first_frame_ms = milliseconds_since(start_s);
    return time_frames(drawing, values, timings, error);
}

static void print_json(const Drawing *drawing, const FlagValue *values, Timings timings)
{
    printf("{\"renderer\": \"%s\", \"pass\": \"%s\", \"gl_renderer\": ", values[RENDERER].text, pass_name(values));
    json_print_string(renderer_device(drawing->renderer));
    static const char *const paths[] = {"null", "\"hardware\"", "\"software\""};
    printf(", \"tuned_for\": %s", paths[renderer_tuned_for(drawing->renderer)]);
    printf(",\n \"width\": %d, \"height\": %d, \"segments\": %u, \"frames\": %.0f, \"drag\": %s,\n",
           drawing->settings.width, drawing->settings.height, drawing->scene->segment_count, values[FRAMES].number,
           drags(values) ? "true" : "false");
    printf(" \"min_ms\": %.3f, \"median_ms\": %.3f, \"max_ms\": %.3f,\n", timings.min_ms, timings.median_ms,
           timings.max_ms);
    printf(" \"load_ms\": %.3f, \"first_frame_ms\": %.3f, \"peak_memory_bytes\": %llu}\n", timings.load_ms,
           timings.first_frame_ms, (unsigned long long)platform_peak_memory());
}

static void print_text(const Drawing *drawing, const FlagValue *values, Timings timings)
{
    printf("renderer     %s, on %s\n", values[RENDERER].text, renderer_device(drawing->renderer));
    if (values[RENDERER].choice == RENDERER_GPU)
        printf("tuned for    %s\n",
               renderer_tuned_for(drawing->renderer) == TUNED_FOR_HARDWARE ? "hardware" : "software");
    printf("frames       %.0f of the %s pass at %dx%d%s\n", values[FRAMES].number, pass_name(values),
           drawing->settings.width, drawing->settings.height,
           values[EDIT].given   ? ", for each of 20 edited nodes"
           : values[DRAG].given ? ", dragging a node"
                                : "");
    printf("segments     %u\n", drawing->scene->segment_count);
    printf("load         %.1f ms\n", timings.load_ms);
    printf("first frame  %.1f ms\n", timings.first_frame_ms);
    printf("min          %.2f ms\n", timings.min_ms);
    printf("median       %.2f ms\n", timings.median_ms);
    printf("max          %.2f ms\n", timings.max_ms);
    printf("peak memory  %.0f MiB\n", (double)platform_peak_memory() / (1 << 20));
}

static ExitStatus run(const Arguments *arguments, Error *error)
{
    Drawing drawing = {0};
    Timings timings = {0};
    bool ok = measure(&drawing, arguments, &timings, error);
    if (ok && arguments->values[JSON].given)
        print_json(&drawing, arguments->values, timings);
    else if (ok)
        print_text(&drawing, arguments->values, timings);
    drawing_close(&drawing);
    return ok ? STATUS_OK : STATUS_ERROR;
}

const Command bench_command = {
    .name = "bench",
    .operands = {"FILE"},
    .summary = "Time whole frames",
    .details =
        "Each frame is drawn from nothing, as if the camera had just moved, and is waited for. With --edit, only what "
        "a node's move has changed is drawn, at full size. The load time "
        "covers reading the file and building its tree. The first frame covers starting the renderer, and is the "
        "warm-up: it is not among the timed frames. The renderer never falls back.\n"
        "The JSON has min_ms, median_ms, max_ms, load_ms, first_frame_ms, peak_memory_bytes, gl_renderer, "
        "renderer, tuned_for, pass, width, height, segments, frames and drag.",
    .example = "segmarch bench tree.seg --frames 50 --drag",
    .reads_scene = true,
    .flags =
        {
            [RENDERER] = {"renderer", FLAG_CHOICE, RENDERER_CHOICES, "The renderer to time", .fallback = "gpu"},
            [TUNED_FOR] = TUNED_FOR_FLAG,
            [PASS] = {"pass", FLAG_CHOICE, PASS_CHOICES, "What to draw", .fallback = "depth"},
            [SIZE] = {"size", FLAG_SIZE, "WxH", "Size in pixels", .fallback = "1280x720"},
            [FRAMES] = {"frames", FLAG_COUNT, "N", "How many frames to time", .fallback = "10", .limit = 1000000},
            [DRAG] = {"drag", FLAG_SWITCH, .help = "Move a node before each frame, and time the updates too"},
            [EDIT] = {"edit", FLAG_SWITCH,
                      .help = "Time the viewer's shaded redraw in a drag, N frames for each of 20 nodes"},
            [JSON] = {"json", FLAG_SWITCH, .help = "Print JSON"},
        },
    .run = run,
};
