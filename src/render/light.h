// The light rig that shapes are shown in: where its lights and ground are, and how they colour a point.
// shaders/light/light.glsl and shaders/light/tone.glsl have the same shading functions.
#pragma once

#include "field/field.h"
#include "render/render_settings.h"

// Lines thinner than this radius are widened to it in shaded pictures, unless the settings give a width.
#define HAIRLINE_PX 0.55

static inline double hairline_radius_px(const RenderSettings *settings)
{
    return settings->line_width_px > 0 ? settings->line_width_px / 2 : HAIRLINE_PX;
}

// Everything is in scene units and directions.
typedef struct {
    Camera camera;
    Box bounds;         // that it is arranged around
    Vec3 sun_direction; // toward the sun
    Vec3 up;
    Vec3 focus; // the centre of the sphere that the picture is about: the shape, or what is in view of it
    double focus_radius;
    double pixel_size; // at the focus
    bool has_backdrop, has_ground;
    double ground_height; // along `up`
    double grid_spacing;  // of the fine lines; the bold ones are ten times as far apart
    double grid_strength; // of the fine lines, which fade as they crowd
} LightRig;

LightRig light_rig_around(Box bounds, const RenderSettings *settings);

Vec3 sun_direction_of(Sun sun, const Camera *camera);

// One of the `count` samples that make up a picture. Any run of them from the first is spread evenly.
typedef struct {
    double shift_x_px, shift_y_px;     // from the pixel's centre, right and up
    Vec3 sun_direction, sky_direction; // toward the light
    double sun_spread, sky_spread;     // the radius, in radians, of the cone of directions that each represents
    double sky_strength;               // less than 1 when there are too few samples for occlusion to average out
} LightSample;

LightSample light_rig_sample(const LightRig *rig, int index, int count);

// How much of each light reaches a point, from 0 to 1 on average. One sample of the sky may stray below 0.
typedef struct {
    double sun, sky;
    Vec3 bounce; // the light that the shape sends back onto it
} Exposure;

double sky_exposure(const LightRig *rig, Vec3 normal, Vec3 sky_direction, double blocked);

// One direction's estimate of the bounce, from what blocks the sky there. `blockers_sun` is that surface's exposure.
Vec3 bounced_light(const LightRig *rig, Vec3 normal, Vec3 sky_direction, Surface blocker, double blockers_sun);

// All of these are in linear light.
Vec3 shade_surface(const LightRig *rig, Surface surface, Vec3 direction, Exposure exposure);
Vec3 shade_backdrop(double place_x, double place_y);
double haze(const LightRig *rig, Vec3 p);
double ground_lines(const LightRig *rig, Ray ray, double t);
Vec3 shade_ground(double lines, Exposure exposure);
double ground_shadow(Exposure exposure, double place_x, double place_y); // its opacity, where there is no backdrop
double ground_presence(const LightRig *rig, Vec3 p, Vec3 direction);

// What shows where nothing covers a pixel, as red, green, blue and alpha from 0 to 1 in sRGB.
void background_of(const RenderSettings *settings, double rgba[4]);

// From the average light at a pixel, premultiplied by its coverage, to its bytes. Pixels count from the bottom
// left.
void finish_pixel(const RenderSettings *settings, Vec3 light, double cover, int x, int y, uint8_t rgba[4]);
