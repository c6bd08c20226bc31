#include "render/cpu/cpu_shade.h"

#include "base/allocate.h"
#include "base/tasks/parallel.h"
#include "field/field.h"
#include "render/light.h"
#include "render/view.h"

enum { BAND_ROWS = 8, CHUNK_PIXELS = 64 }; // between reports of progress, and for one thread at a time

static const Vec3 INSIDE_LIGHT = {0.12, 0.12, 0.12}; // where a ray starts inside the solid, as in march/view.glsl

typedef struct {
    const Shape *shape;
    const RenderSettings *settings;
    LightRig rig;
    LightSample *samples;
    int sample_count;
    uint8_t *rgba;
    bool starts_inside; // every ray does, so none needs tracing
    int top;            // the first row of the band that is being shaded
    atomic_bool out_of_memory;
} Shading;

static RayHit trace(Shading *shading, Ray ray, Hairline hairline)
{
    RayHit hit = trace_ray(shading->shape, ray, INFINITY, hairline);
    if (hit.failed)
        shading->out_of_memory = true;
    return hit;
}

// False if nothing lies between a point of a surface and a light.
static bool find_blocker(Shading *shading, Vec3 p, Vec3 normal, Vec3 toward_light, Vec3 *blocker)
{
    if (vec3_dot(normal, toward_light) <= 0)
        return false; // It would add no light anyway.
    double pixel = shading->rig.pixel_size;
    Ray ray = {vec3_step(p, normal, 1.2 * pixel), toward_light};
    RayHit hit = trace(shading, ray, (Hairline){.at_origin = HAIRLINE_PX * pixel});
    *blocker = hit.hit ? ray_at(ray, hit.distance) : p;
    return hit.hit;
}

static double sun_exposure(Shading *shading, const LightSample *sample, Vec3 p, Vec3 normal)
{
    Vec3 blocker;
    return !find_blocker(shading, p, normal, sample->sun_direction, &blocker);
}

static Exposure expose(Shading *shading, const LightSample *sample, Vec3 p, Vec3 normal)
{
    Exposure exposure = {.sun = sun_exposure(shading, sample, p, normal), .sky = 1};
    Vec3 at;
    if (!find_blocker(shading, p, normal, sample->sky_direction, &at))
        return exposure;
    Surface blocker = field_surface(shading->shape, at);
    Vec3 bounce = bounced_light(&shading->rig, normal, sample->sky_direction, blocker,
                                sun_exposure(shading, sample, at, blocker.normal));
    exposure.sky = sky_exposure(&shading->rig, normal, sample->sky_direction, sample->sky_strength);
    exposure.bounce = vec3_scale(bounce, sample->sky_strength);
    return exposure;
}

static Vec3 shade_hit(Shading *shading, const LightSample *sample, Ray ray, RayHit hit, Vec3 backdrop)
{
    if (hit.distance == 0)
        return INSIDE_LIGHT;
    Vec3 p = ray_at(ray, hit.distance);
    Surface surface = field_surface(shading->shape, p);
    Vec3 light = shade_surface(&shading->rig, surface, ray.direction, expose(shading, sample, p, surface.normal));
    return vec3_mix(light, backdrop, haze(&shading->rig, p));
}

// The distance along a ray to the ground, or 0 if it shows none.
static double ground_distance(const LightRig *rig, Ray ray)
{
    double height = vec3_dot(ray.origin, rig->up) - rig->ground_height, descent = -vec3_dot(ray.direction, rig->up);
    return rig->has_ground && height > 0 && descent > 0 ? height / max_of(descent, 1e-3) : 0;
}

static void shade_pixel(Shading *shading, int x, int y)
{
    const LightRig *rig = &shading->rig;
    const Camera *camera = &rig->camera;
    double place_x = (2 * x + 1.0) / camera->width - 1, place_y = 1 - (2 * y + 1.0) / camera->height, cover = 0;
    Vec3 backdrop = shade_backdrop(place_x, place_y), light = {0, 0, 0};
    for (const LightSample *sample = shading->samples; sample < shading->samples + shading->sample_count; sample++) {
        Ray ray = camera_ray(camera, x + 0.5 + sample->shift_x_px, y + 0.5 - sample->shift_y_px);
        RayHit hit = shading->starts_inside
                         ? (RayHit){.hit = true}
                         : trace(shading, ray, hairline_of(camera, hairline_radius_px(shading->settings)));
        double t = hit.hit ? 0 : ground_distance(rig, ray);
        double presence = t > 0 ? ground_presence(rig, ray_at(ray, t), ray.direction) : 0;
        Exposure ground = t > 0 ? expose(shading, sample, ray_at(ray, t), rig->up) : (Exposure){0};
        if (hit.hit)
            light = vec3_add(light, shade_hit(shading, sample, ray, hit, backdrop));
        else if (rig->has_backdrop)
            light =
                vec3_add(light, t > 0 ? vec3_mix(backdrop, shade_ground(ground_lines(rig, ray, t), ground), presence)
                                      : backdrop);
        cover += hit.hit || rig->has_backdrop ? 1 : presence * ground_shadow(ground, place_x, place_y);
    }
    finish_pixel(shading->settings, vec3_scale(light, 1.0 / shading->sample_count),
                 min_of(cover / shading->sample_count, 1), x, camera->height - 1 - y,
                 shading->rgba + 4 * ((size_t)y * (size_t)camera->width + (size_t)x));
}

static void shade_pixels(void *context, size_t first, size_t end)
{
    Shading *shading = context;
    int width = shading->settings->width;
    for (int pixel = (int)first; pixel < (int)end; pixel++)
        shade_pixel(shading, pixel % width, shading->top + pixel / width);
}

bool cpu_shade_draw(const Shape *shape, const RenderSettings *settings, ShadeOptions options, uint8_t *rgba,
                    Error *error)
{
    LightSample *samples = allocate_zeroed((size_t)options.samples, sizeof *samples);
    if (!samples)
        return error_out_of_memory(error);
    Shading shading = {shape, settings,
                       light_rig_around(options.rig_bounds ? *options.rig_bounds : shape_bounds(shape), settings),
                       samples, .sample_count = options.samples};
    shading.rgba = rgba;
    shading.starts_inside = !settings->viewpoint.orthographic && field_at(shape, settings->viewpoint.eye) < 0;
    for (int i = 0; i < options.samples; i++)
        samples[i] = light_rig_sample(&shading.rig, i, options.samples);

    bool ok = true;
    for (; ok && shading.top < settings->height; shading.top += BAND_ROWS) {
        int end = (int)min_of(shading.top + BAND_ROWS, settings->height);
        parallel_for_chunks((size_t)(end - shading.top) * (size_t)settings->width, CHUNK_PIXELS, shade_pixels,
                            &shading);
        ok = shading.out_of_memory ? error_out_of_memory(error)
                                   : progress_check(options.progress, (double)end / settings->height, error);
    }
    free(samples);
    return ok;
}
