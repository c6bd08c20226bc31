#include "side.h"

#include "base/allocate.h"
#include "base/os/platform.h"
#include "embree_peer.h"
#include "io/scene_file.h"
#include "povray_peer.h"
#include "render/cpu/cpu_depth.h"
#include "subprocess.h"

#include <stdio.h>
#include <string.h>

enum { PIXELS = SIDE_WIDTH * SIDE_HEIGHT };

struct Side {
    const SideKind *kind;
    Scene *scene;
    Shape *shape;
    RenderSettings settings;
    Camera camera;
    float *distances; // the latest picture; segmarch's timed frames do not fill it
    int frames;
    char remark[128];

    Renderer *renderer;
    EmbreePeer *embree;
    EmbreeMode embree_mode;
};

// A node from the middle of the file goes round a circle of about 10 pixels, as in `segmarch bench --drag`.
static bool drag(Side *side, Error *error)
{
    uint32_t node = side->scene->segments[side->scene->segment_slots / 2].nodes[1];
    double turn = 0.3 * side->frames++, step = 3 * side->camera.pixel_size * vec3_length(side->camera.eye);
    Vec3 position = vec3_step(side->scene->nodes[node].data.position, side->camera.right, step * cos(turn));
    position = vec3_step(position, side->camera.up, step * sin(turn));
    scene_move_node(side->scene, node, position);
    if (!side->embree)
        return shape_update(side->shape, side->scene, error);
    embree_peer_move_node(side->embree, node, position);
    return embree_peer_build(side->embree, error);
}

static bool run_povray(Side *side, double *seconds, Error *error)
{
    PovrayTimes times;
    if (!povray_draw(&side->camera, side->distances, &times, error))
        return false;
    *seconds = times.trace_seconds;
    (void)snprintf(side->remark, sizeof side->remark, "parsing %.0f ms apart", 1e3 * times.parse_seconds);
    return true;
}

// Mesa picks its driver once, so this takes another process.
static bool run_host(double *seconds, Error *error)
{
    const char *log = WORK_FOLDER "/host.log", *program = BUILD_FOLDER "/segmarch";
    const char *words[] = {"env",    "GALLIUM_NOOP=1", program,  "bench",    "host.seg", "--tuned-for", "hardware",
                           "--pass", "shaded",         "--drag", "--frames", "60",       "--json",      NULL};
    ProcessCost cost;
    if (!subprocess_run(words, log, &cost, error))
        return false;
    char json[1024] = "";
    FILE *stream = fopen(log, "r");
    const char *median = stream && fread(json, 1, sizeof json - 1, stream) ? strstr(json, "\"median_ms\":") : NULL;
    if (stream)
        (void)fclose(stream);
    *seconds = median ? 1e-3 * strtod(strchr(median, ':') + 1, NULL) : 0;
    return median || error_set(error, "%s has no time in it", log);
}

static bool drill(Scene *scene, Error *error)
{
    uint32_t group = scene_add_group(scene, (SceneGroup){.op = GROUP_CUT, .has_blend = true}, error), ends[2] = {0};
    for (int end = 0; end < 2; end++) {
        NodeData node = {.position = vec3_scale(scene->viewpoint.eye, end ? 0.5 : -0.5), .style.radius = 0.15};
        if (group == NO_INDEX || (ends[end] = scene_add_node(scene, node, error)) == NO_INDEX)
            return false;
    }
    uint32_t segment = scene_add_segment(scene, ends[0], ends[1], 0, error);
    if (segment != NO_INDEX)
        scene_set_segment_style(scene, segment, (SegmentStyle){.group = (uint16_t)group});
    return segment != NO_INDEX;
}

static bool run_frame(void *context, double *seconds, Error *error)
{
    Side *side = context;
    if (side->kind->renderer == SIDE_POVRAY)
        return run_povray(side, seconds, error);
    if (side->kind->renderer == SIDE_HOST)
        return run_host(seconds, error);
    double start = platform_seconds();
    if (side->kind->drags && !drag(side, error))
        return false;
    if (side->embree)
        embree_peer_draw(side->embree, &side->camera, side->embree_mode, side->distances);
    else if (!renderer_frame(side->renderer, side->shape, &side->settings, PASS_DEPTH, error))
        return false;
    *seconds = platform_seconds() - start;
    return true;
}

typedef struct {
    Side *side;
    EmbreeMode mode;
} EmbreeTrial;

static bool run_embree_trial(void *context, double *seconds, Error *error)
{
    (void)error;
    const EmbreeTrial *trial = context;
    double start = platform_seconds();
    embree_peer_draw(trial->side->embree, &trial->side->camera, trial->mode, trial->side->distances);
    *seconds = platform_seconds() - start;
    return true;
}

// Builds Embree's tree, and finds the way of tracing that is fastest for it.
static bool start_embree(Side *side, Error *error)
{
    side->embree = embree_peer_create(side->scene, side->kind->drags ? EMBREE_MOVING : EMBREE_STILL, error);
    double start = platform_seconds();
    if (!side->embree || !embree_peer_build(side->embree, error))
        return false;
    double build_ms = 1e3 * (platform_seconds() - start);

    EmbreeTrial trials[EMBREE_MODES];
    Racer racers[EMBREE_MODES];
    for (EmbreeMode mode = 0; mode < EMBREE_MODES; mode++) {
        trials[mode] = (EmbreeTrial){side, mode};
        racers[mode] = (Racer){.run = run_embree_trial, .context = &trials[mode]};
    }
    if (!race(racers, EMBREE_MODES, error))
        return false;
    for (EmbreeMode mode = 0; mode < EMBREE_MODES; mode++)
        side->embree_mode = racers[mode].median < racers[side->embree_mode].median ? mode : side->embree_mode;
    (void)snprintf(side->remark, sizeof side->remark, "%s; first build %.0f ms apart",
                   embree_mode_name(side->embree_mode), build_ms);
    return true;
}

static bool start_side(Side *side, const Scene *scene, Error *error)
{
    side->scene = scene_copy(scene);
    side->distances = allocate_zeroed(PIXELS, sizeof *side->distances);
    if (!side->scene || !side->distances)
        return error_out_of_memory(error);
    side->scene->settings.blend = side->kind->sharpens ? 0 : scene->settings.blend;
    if ((side->kind->drills && !drill(side->scene, error)) ||
        (side->kind->renderer == SIDE_HOST && !scene_save(scene, WORK_FOLDER "/host.seg", (Warnings){0}, error)))
        return false;
    side->settings = (RenderSettings){.viewpoint = scene->viewpoint, .width = SIDE_WIDTH, .height = SIDE_HEIGHT};
    side->camera = camera_make(scene->viewpoint, SIDE_WIDTH, SIDE_HEIGHT);
    side->shape = shape_create(side->scene, (ShapeOptions){0}, error);
    if (!side->shape)
        return false;
    if (side->kind->renderer == SIDE_EMBREE)
        return start_embree(side, error);
    if (side->kind->renderer == SIDE_POVRAY)
        return povray_prepare(side->scene, &side->camera, error);
    const RendererKind kinds[] = {[SIDE_GPU] = RENDERER_GPU,
                                  [SIDE_PLAIN] = RENDERER_PLAIN,
                                  [SIDE_CPU] = RENDERER_CPU,
                                  [SIDE_HOST] = RENDERER_GPU};
    side->renderer =
        renderer_create(kinds[side->kind->renderer], (RenderLimits){.tuned_for = side->kind->tuned_for}, error);
    return side->renderer != NULL;
}

Side *side_create(const SideKind *kind, const Scene *scene, Error *error)
{
    Side *side = allocate_zeroed(1, sizeof *side);
    if (!side) {
        error_write(error, "out of memory");
        return NULL;
    }
    side->kind = kind;
    if (!start_side(side, scene, error)) {
        side_destroy(side);
        return NULL;
    }
    return side;
}

void side_destroy(Side *side)
{
    if (!side)
        return;
    if (side->kind->renderer == SIDE_HOST)
        (void)remove(WORK_FOLDER "/host.seg");
    embree_peer_destroy(side->embree);
    renderer_destroy(side->renderer);
    shape_destroy(side->shape);
    scene_destroy(side->scene);
    free(side->distances);
    free(side);
}

static bool draw_picture(Side *side, Error *error)
{
    double seconds = 0;
    if (!side->renderer)
        return run_frame(side, &seconds, error) && shape_update(side->shape, side->scene, error);
    // A drag is checked on its second frame, the first that updates rather than loads.
    for (int i = 0; side->kind->drags && i < 2; i++)
        if (!run_frame(side, &seconds, error))
            return false;
    DepthImage image = {0};
    if (!renderer_depth(side->renderer, side->shape, &side->settings, &image, error))
        return false;
    memcpy(side->distances, image.distances, PIXELS * sizeof *image.distances);
    free(image.distances);
    return true;
}

static double agreement(const float *first, const float *second, double tolerance)
{
    int hit = 0, agreed = 0;
    for (int i = 0; i < PIXELS; i++) {
        hit += first[i] != 0 || second[i] != 0;
        agreed += first[i] != 0 && second[i] != 0 && fabsf(first[i] - second[i]) <= tolerance;
    }
    return hit > 0 ? (double)agreed / hit : 0;
}

bool side_check_picture(Side *side, double *share, Error *error)
{
    if (!draw_picture(side, error))
        return false;
    float *reference = allocate_zeroed(PIXELS, sizeof *reference);
    if (!reference)
        return error_out_of_memory(error);
    cpu_depth_draw(side->shape, &side->camera, reference);
    // POV-Ray's blend is another formula, so it can only be held to the same shape, not to the same surface.
    bool alike = side->kind->renderer == SIDE_POVRAY;
    double tolerance = alike ? side->scene->settings.blend : 1e-3 * box_diagonal(shape_bounds(side->shape));
    double needed = alike ? 0.6 : 0.99;
    *share = agreement(side->distances, reference, tolerance);
    free(reference);
    return *share >= needed || error_set(error, "only %.1f%% of the picture from %s matches the reference, not %.0f%%",
                                         100 * *share, side->kind->name, 100 * needed);
}

Racer side_racer(Side *side)
{
    return (Racer){.run = run_frame, .context = side};
}

const char *side_remark(const Side *side)
{
    return side->remark;
}
