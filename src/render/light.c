#include "render/light.h"

#include "geom/rotation.h"
#include "scene/color.h"

static const Vec3 sun_color = {1.28, 1.15, 0.98};
static const Vec3 sky_color = {0.40, 0.47, 0.60};
static const Vec3 bounce_color = {0.17, 0.14, 0.125};
static const Vec3 rim_color = {0.20, 0.28, 0.42};
static const Vec3 ground_color = {0.085, 0.098, 0.125};
static const double sun_radius = 0.09; // in radians
static const double bounce_gain = 1.4, brightest_bounce = 2;

static double fract(double x)
{
    return x - floor(x);
}

static double smoothstep(double low, double high, double x)
{
    double t = clamp((x - low) / (high - low), 0, 1);
    return t * t * (3 - 2 * t);
}

Vec3 sun_direction_of(Sun sun, const Camera *camera)
{
    if (sun.is_placed)
        return heading_direction(sun.heading, camera->z_up);
    // It stays over the camera's left shoulder, so that no side of a shape is the dark one.
    Vec3 shoulder = vec3_step(vec3_scale(camera->right, -0.55), camera->up, 0.68);
    return vec3_normalize(vec3_step(shoulder, camera->forward, -0.55));
}

LightRig light_rig_around(Box bounds, const RenderSettings *settings)
{
    Camera camera = camera_make(settings->viewpoint, settings->width, settings->height);
    LightRig rig = {.camera = camera, .bounds = bounds, .has_backdrop = settings->background == BACKGROUND_STUDIO};
    rig.sun_direction = sun_direction_of(settings->sun, &camera);

    // The focus is the whole shape, until the camera closes in. Then it slides to the target and shrinks with the view.
    double distance = vec3_distance(settings->viewpoint.eye, settings->viewpoint.target);
    double view_height = camera_pixel_size_at(&camera, distance) * settings->height;
    double view_radius = 0.8 * camera_pixel_size_at(&camera, distance) * hypot(settings->width, settings->height);
    double shape_radius = 0.5 * box_diagonal(bounds),
           closeness = shape_radius > view_radius ? 1 - view_radius / shape_radius : 0;
    rig.focus = vec3_mix(box_center(bounds), settings->viewpoint.target, box_is_empty(bounds) ? 1 : closeness);
    rig.focus_radius = clamp(shape_radius, 0.35 * view_height, max_of(view_radius, 0.35 * view_height));
    rig.pixel_size = view_height / settings->height;

    rig.up = from_y_up((Vec3){0, 1, 0}, camera.z_up);
    rig.ground_height = box_is_empty(bounds) ? -0.3 * view_height : vec3_dot(bounds.low, rig.up);
    rig.has_ground = (rig.has_backdrop ? !settings->hide_ground : settings->ground_shadow) &&
                     vec3_dot(camera.eye, rig.up) > rig.ground_height;
    double level = log10(0.22 * view_height);
    rig.grid_spacing = pow(10, floor(level));
    rig.grid_strength = 1 - fract(level);
    return rig;
}

// The Halton sequence: the digits of `index` in a base, mirrored about the radix point.
static double halton(int index, int base)
{
    double value = 0, weight = 1;
    for (; index > 0; index /= base) {
        weight /= base;
        value += weight * (index % base);
    }
    return value;
}

LightSample light_rig_sample(const LightRig *rig, int index, int count)
{
    const double golden = 0.6180339887498949;
    LightSample sample = {.sun_spread = min_of(sun_radius, 2 * sun_radius / sqrt(count)),
                          .sky_spread = min_of(0.4, 2 / sqrt(count))};
    sample.sky_strength = min_of(1, count / 12.0);
    // A little wider than a pixel, which smooths bright edges.
    sample.shift_x_px = 1.25 * (fract(0.5 + index * 0.7548776662466927) - 0.5);
    sample.shift_y_px = 1.25 * (fract(0.5 + index * 0.5698402909980532) - 0.5);

    Vec3 across = vec3_cross(rig->sun_direction, vec3_square_to(rig->sun_direction, rig->camera.up));
    Vec3 along = vec3_cross(rig->sun_direction, across);
    double radius = sun_radius * sqrt(halton(index, 3)), turn = 2 * PI * halton(index, 2);
    sample.sun_direction =
        vec3_normalize(vec3_step(vec3_step(rig->sun_direction, across, radius * cos(turn)), along, radius * sin(turn)));

    // The height has a density in proportion to 1 + 0.8 y.
    double share = fract(halton(index, 2) + 0.5 + 0.5 / count);
    double y = min_of((sqrt(0.04 + 3.2 * share) - 1) / 0.8, 1), level = sqrt(max_of(0, 1 - y * y));
    sample.sky_direction = from_y_up(
        (Vec3){level * cos(2 * PI * golden * index), y, level * sin(2 * PI * golden * index)}, rig->camera.z_up);
    return sample;
}

double sky_exposure(const LightRig *rig, Vec3 normal, Vec3 sky_direction, double blocked)
{
    return 1 -
           0.88 * blocked * 4 * max_of(vec3_dot(normal, sky_direction), 0) / (1 + 0.5333 * vec3_dot(normal, rig->up));
}

Vec3 bounced_light(const LightRig *rig, Vec3 normal, Vec3 sky_direction, Surface blocker, double blockers_sun)
{
    Vec3 sky = vec3_mix(bounce_color, sky_color, 0.5 + 0.5 * vec3_dot(blocker.normal, rig->up));
    double facing = max_of(vec3_dot(blocker.normal, rig->sun_direction), 0);
    Vec3 light = vec3_times(blocker.color, vec3_step(vec3_scale(sky, 0.6), sun_color, facing * blockers_sun));
    light = vec3_scale(light, bounce_gain * 4 * max_of(vec3_dot(normal, sky_direction), 0) /
                                  max_of(1 + 0.8 * vec3_dot(sky_direction, rig->up), 0.4));
    return vec3_scale(light, brightest_bounce / max_of(vec3_largest(light), brightest_bounce));
}

static Vec3 grey(double level)
{
    return (Vec3){level, level, level};
}

static Vec3 surroundings(const LightRig *rig, Vec3 direction)
{
    double height = vec3_dot(direction, rig->up);
    return vec3_step(vec3_mix(vec3_scale(bounce_color, 0.45 - 1.3 * height), vec3_scale(sky_color, 2 - 1.3 * height),
                              smoothstep(-0.25, 0.2, height)),
                     sun_color, 0.9 * smoothstep(0.45, 1, vec3_dot(direction, rig->sun_direction)));
}

Vec3 shade_surface(const LightRig *rig, Surface surface, Vec3 direction, Exposure exposure)
{
    Vec3 color = surface.color, normal = surface.normal;
    double facing = max_of(vec3_dot(normal, rig->sun_direction), 0);
    double grazing = pow(1 - clamp(-vec3_dot(normal, direction), 0, 1), 3),
           height = 0.5 + 0.5 * vec3_dot(normal, rig->up);
    double aligned = max_of(vec3_dot(normal, vec3_normalize(vec3_sub(rig->sun_direction, direction))), 0);
    double broad = pow(aligned, 16), tight = pow(aligned, 128);

    Vec3 sun = color, sky = vec3_times(color, vec3_mix(bounce_color, sky_color, height));
    Vec3 mirrored = surroundings(rig, vec3_step(direction, normal, -2 * vec3_dot(normal, direction)));
    if (surface.finish == FINISH_SATIN) {
        sun = vec3_add(color, grey(0.06 * broad + 0.32 * tight));
        sky = vec3_step(sky, rim_color, grazing * (0.25 + 0.75 * height));
    } else if (surface.finish == FINISH_MATTE) {
        facing = mix(facing, sqrt(facing), 0.5) * 0.85;
        sky = vec3_scale(sky, 1.1 + 0.5 * grazing);
    } else if (surface.finish == FINISH_GLOSSY) {
        sun = vec3_step(grey(4 * smoothstep(0.25, 0.5, tight)), color, 0.9);
        sky = vec3_step(sky, mirrored, 0.02 + 0.5 * grazing);
    } else {
        sun = vec3_step(vec3_scale(color, 0.1 + 0.6 * broad), vec3_add(color, grey(0.25)), 1.6 * tight);
        sky = vec3_times(mirrored, vec3_mix(color, grey(1), 0.5 * grazing));
    }
    Vec3 direct = vec3_step(vec3_scale(vec3_times(sun_color, sun), facing * exposure.sun), sky, exposure.sky);
    return vec3_add(direct, vec3_times(color, exposure.bounce));
}

Vec3 shade_backdrop(double place_x, double place_y)
{
    double from_glow_sq = place_x * place_x + (place_y - 0.15) * (place_y - 0.15);
    return vec3_step((Vec3){0.012, 0.015, 0.023}, (Vec3){0.026, 0.032, 0.046}, 1 / (1 + 1.3 * from_glow_sq));
}

double haze(const LightRig *rig, Vec3 p)
{
    return 0.7 * smoothstep(-0.2, 0.9, vec3_dot(vec3_sub(p, rig->focus), rig->camera.forward) / rig->focus_radius);
}

static double grid_lines(double place, double pixel_width, double spacing)
{
    double from_line = fabs(fract(place / spacing + 0.5) - 0.5) * spacing;
    return max_of(1 - from_line / pixel_width, 0) * clamp(1 - 5 * pixel_width / spacing, 0, 1);
}

double ground_lines(const LightRig *rig, Ray ray, double t)
{
    double pixel = camera_pixel_size_at(&rig->camera, t * vec3_dot(ray.direction, rig->camera.forward)), lines = 0;
    ray = (Ray){to_y_up(ray.origin, rig->camera.z_up), to_y_up(ray.direction, rig->camera.z_up)};
    for (int axis = 0; axis <= 2; axis += 2) {
        double place = vec3_component(ray_at(ray, t), axis);
        double pixel_width = pixel * hypot(1, vec3_component(ray.direction, axis) / min_of(ray.direction.y, -1e-3));
        lines = max_of(lines, rig->grid_strength * grid_lines(place, pixel_width, rig->grid_spacing));
        lines = max_of(lines, grid_lines(place, pixel_width, 10 * rig->grid_spacing));
    }
    return lines;
}

Vec3 shade_ground(double lines, Exposure exposure)
{
    Vec3 light = vec3_add(grey(0.5 * exposure.sun + 0.5 * exposure.sky), exposure.bounce);
    return vec3_scale(vec3_times(ground_color, light), 1 + 0.75 * lines);
}

double ground_shadow(Exposure exposure, double place_x, double place_y)
{
    double inside = smoothstep(0, 0.12, 1 - fabs(place_x)) * smoothstep(0, 0.12, 1 - fabs(place_y));
    return inside * (0.3 * (1 - exposure.sun) + 0.5 * (1 - exposure.sky));
}

double ground_presence(const LightRig *rig, Vec3 p, Vec3 direction)
{
    Vec3 offset = to_y_up(vec3_scale(vec3_sub(p, rig->focus), 1 / rig->focus_radius), rig->camera.z_up);
    double falloff = 1 / (1 + 0.3 * (offset.x * offset.x + offset.z * offset.z));
    return falloff * falloff * falloff * smoothstep(0, 0.12, -vec3_dot(direction, rig->up));
}

void background_of(const RenderSettings *settings, double rgba[4])
{
    bool colored = settings->background == BACKGROUND_COLOR;
    for (int channel = 0; channel < 3; channel++)
        rgba[channel] = colored ? (settings->background_color >> (16 - 8 * channel) & 255) / 255.0 : 0;
    rgba[3] = colored;
}

static double tone_map(double light)
{
    double over = max_of(light - 0.5, 0);
    return max_of(light, 0) - over + 0.5 * over / sqrt(0.25 + over * over);
}

static double pixel_noise(int x, int y)
{
    return fract(x % 256 * 0.7548777 + y % 256 * 0.5698403);
}

void finish_pixel(const RenderSettings *settings, Vec3 light, double cover, int x, int y, uint8_t rgba[4])
{
    double background[4];
    background_of(settings, background);
    double alpha = cover + background[3] * (1 - cover), dither = pixel_noise(x, y) - 0.5;
    for (int channel = 0; channel < 3; channel++) {
        double color = color_to_srgb(tone_map(vec3_component(light, channel) / max_of(cover, 1e-6))) + dither / 255;
        rgba[channel] =
            (uint8_t)lround(255 * clamp(mix(background[channel], color, cover / max_of(alpha, 1e-6)), 0, 1));
    }
    rgba[3] = (uint8_t)lround(255 * alpha);
}
