#include "render/selftest/checks.h"

#include "render/picture_compare.h"

#include <stdlib.h>

enum { SAMPLES = 4, DRAG_MOVES = 4, DRAGGED_NODE = 3 };
static const double DEPTH_TOLERANCE = 1e-3; // of the scene's size

// `gpu` has shadow maps where `cpu` has rays, so the edges of their shadows differ. Among thin parts, most of a shadow
// is edge. These are two or three times what a correct driver gives.
static const ColorDifference SAME_LIGHT = {.mean = 1.3, .far_share = 0.006};
static const ColorDifference SAME_LIGHT_WHEN_THIN = {.mean = 2.5, .far_share = 0.02};
static const ColorDifference SAME_PICTURE = {.mean = 0.25, .far_share = 0.0002};

static bool colors_agree(const Image *expected, const Image *actual, ColorDifference most, Error *error)
{
    ColorDifference found = picture_compare_colors(expected, actual);
    return (found.mean <= most.mean && found.far_share <= most.far_share) ||
           error_set(error, "the colours are %.1f levels of 255 off on average, and %.2f%% are far off", found.mean,
                     100 * found.far_share);
}

static bool draw(Renderer *renderer, const Specimen *specimen, int samples, Progress progress, Image *image,
                 Error *error)
{
    return renderer_shaded(renderer, specimen->shape, &specimen->settings,
                           (ShadeOptions){samples, .progress = progress}, image, error);
}

static bool check_depths(Renderer *gpu, Renderer *cpu, const Specimen *specimen, Error *error)
{
    const Shape *shape = specimen->shape;
    DepthImage expected = {0}, actual = {0};
    bool ok = renderer_depth(cpu, shape, &specimen->settings, &expected, error) &&
              renderer_depth(gpu, shape, &specimen->settings, &actual, error);
    if (ok) {
        DepthDifference found = picture_compare_depths(shape, &specimen->settings, &expected, &actual,
                                                       DEPTH_TOLERANCE * vec3_largest(box_size(shape_bounds(shape))));
        ok = picture_depths_agree(found) ||
             error_set(error, "%d of %d depths differ; away from outlines, %d are empty and %d on the wrong surface",
                       found.different, found.hit, found.empty, found.misplaced);
    }
    free(expected.distances);
    free(actual.distances);
    return ok;
}

bool check_scene(Renderer *gpu, Renderer *cpu, TestScene which, Progress progress, Error *error)
{
    Specimen specimen;
    Image expected = {0}, actual = {0};
    bool ok = specimen_make(&specimen, which, error) && check_depths(gpu, cpu, &specimen, error);
    bool is_thin = which == TEST_CROWDED_BLEND || which == TEST_THIN_LINES;
    if (which != TEST_MANY_PARTS) // That is all shadows' edges.
        ok = ok && draw(cpu, &specimen, SAMPLES, progress, &expected, error) &&
             draw(gpu, &specimen, SAMPLES, progress, &actual, error) &&
             colors_agree(&expected, &actual, is_thin ? SAME_LIGHT_WHEN_THIN : SAME_LIGHT, error);
    free(expected.rgba);
    free(actual.rgba);
    specimen_release(&specimen);
    return ok;
}

static const uint8_t *pixel_of(const Image *image, const Specimen *specimen, Vec3 p)
{
    Camera camera = camera_make(specimen->settings.viewpoint, image->width, image->height);
    Projected seen = camera_project(&camera, p);
    return image->rgba + 4 * ((size_t)seen.y_px * (size_t)image->width + (size_t)seen.x_px);
}

static bool pixels_differ(const uint8_t *a, const uint8_t *b)
{
    return abs(a[0] - b[0]) + abs(a[1] - b[1]) + abs(a[2] - b[2]) > 24;
}

bool check_heat_map(Renderer *gpu, Error *error)
{
    Specimen specimen;
    Image heat = {0};
    bool ok = specimen_make(&specimen, TEST_CAPSULES, error);
    specimen.settings.heat_map = true;
    ok = ok && draw(gpu, &specimen, 1, (Progress){0}, &heat, error);
    for (uint32_t node = 0; ok && node < specimen.scene->node_slots; node++)
        ok = pixels_differ(heat.rgba, pixel_of(&heat, &specimen, specimen.scene->nodes[node].data.position)) ||
             error_set(error, "it shows no steps where there is a surface");
    free(heat.rgba);
    specimen_release(&specimen);
    return ok;
}

bool check_slice(Renderer *gpu, Error *error)
{
    Specimen specimen;
    Image plain = {0}, sliced = {0};
    bool ok = specimen_make(&specimen, TEST_CAPSULES, error) && draw(gpu, &specimen, 1, (Progress){0}, &plain, error);
    specimen.settings.slice = (Slice){.shown = true, .axis = 2};
    ok = ok && draw(gpu, &specimen, 1, (Progress){0}, &sliced, error) &&
         (picture_compare_colors(&plain, &sliced).far_share > SAME_LIGHT_WHEN_THIN.far_share ||
          error_set(error, "the plane does not show"));
    free(plain.rgba);
    free(sliced.rgba);
    specimen_release(&specimen);
    return ok;
}

// A picture during a drag has simpler light where the shape has moved. It must have the node where the node is, and be
// close to the finished picture as a whole.
static bool shows_the_move(const Specimen *specimen, const Image *before, const Image *during, const Image *fresh,
                           Error *error)
{
    Vec3 node = specimen->scene->nodes[DRAGGED_NODE].data.position;
    if (!pixels_differ(pixel_of(before, specimen, node), pixel_of(during, specimen, node)))
        return error_set(error, "the picture does not follow a drag");
    if (during->width != fresh->width || during->height != fresh->height)
        return error_set(error, "the whole picture is coarse during a drag");
    return colors_agree(fresh, during, SAME_LIGHT_WHEN_THIN, error) || error_set(error, "during it, %s", error->text);
}

bool check_redraw(LiveRun run, Renderer *gpu, Error *error)
{
    Specimen specimen;
    Image before = {0}, during = {0}, after = {0}, fresh = {0};
    bool ok = specimen_make(&specimen, TEST_BLEND, error) && live_run_settle(run, &specimen, error) &&
              live_view_read(run.view, &before, error);
    live_view_set_gesture(run.view, true);
    for (int move = 0; ok && move < DRAG_MOVES; move++)
        ok = specimen_nudge(&specimen, DRAGGED_NODE, -5, 1, error) && live_run_picture(run, &specimen, error);
    // A slow device draws the moved part coarsely at first.
    ok = ok && live_run_sharpen(run, &specimen, error) && live_view_read(run.view, &during, error);
    live_view_set_gesture(run.view, false);
    ok = ok && live_run_settle(run, &specimen, error) && live_view_read(run.view, &after, error) &&
         draw(gpu, &specimen, 0, run.progress, &fresh, error) && colors_agree(&fresh, &after, SAME_PICTURE, error) &&
         shows_the_move(&specimen, &before, &during, &fresh, error);
    free(before.rgba);
    free(during.rgba);
    free(after.rgba);
    free(fresh.rgba);
    specimen_release(&specimen);
    return ok;
}
