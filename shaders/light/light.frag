#version 330 core
// Deferred shading: lights the G-buffer that the marches wrote. A finished picture is the average of many runs, each with its pixel, its sun
// and its sky direction moved a little. QUICK is the single run shown while things move.
#include "light/light.glsl"
#include "light/shadow.glsl"
#include "light/slice.glsl"
#include "light/tone.glsl"

uniform sampler2D depths, sun_map, sky_map;
uniform usampler2D surfaces, sky_surfaces;
uniform mat4 sun_from_view, sky_from_view; // these six are as in Shadow
uniform vec3 sun_sizes, sky_sizes;
uniform vec2 sun_extent, sky_extent;
uniform vec3 sun_direction, sky_direction, up; // like everything here, in view space
uniform vec4 focus, background;
uniform float sky_strength;
uniform vec2 noise_shift; // differs for each sample

uniform vec4 place_from_px;  // scale and offset
uniform float has_backdrop;  // 1 or 0
uniform float ground_depth;  // how far the ground is below the eye; 0 or less hides it
uniform mat3 grid_from_view; // to the ground's own two directions, and its normal
uniform vec4 grid;           // the eye's place on it, the fine lines' spacing, and their strength

out vec4 out_light;

vec3 unpack_bits(uint bits)
{
    return vec3(ivec3(bits) >> ivec3(20, 10, 0) & 1023) / 1023.0;
}

#ifndef QUICK
// The sky's map has the colour of what blocks the sky, though it shows the far side. Take the near side to face the point
// that it lights, and to have the sun if the air on the way to it has. The cpu renderer traces rays for both.
vec3 bounce_from(vec3 blocker, LightRig rig, vec3 p, vec3 normal, float random)
{
    vec3 root = unpack_bits(texelFetch(sky_surfaces, ivec2(clamp(blocker.xy, vec2(0.0), max(sky_extent - 0.5, 0.0))), 0).y);
    vec3 start = (sun_from_view * vec4(p + 2.0 * sun_sizes.x * normal, 1.0)).xyz;
    vec3 stride = mat3(sun_from_view) * sky_direction * (0.06 * (1.0 + random) * blocker.z);
    Shadow sun = Shadow(sun_from_view, sun_sizes, sun_extent);
    float gap = min(blocker_gap(sun_map, sun, start + stride, vec2(0.0), vec2(0.0)),
                    blocker_gap(sun_map, sun, start + 3.0 * stride, vec2(0.0), vec2(0.0)));
    return bounced_light(rig, normal, sky_direction, root * root, -sky_direction, gap > 0.0 ? 0.0 : 1.0);
}
#endif

Exposure expose(LightRig rig, vec3 p, vec3 normal, bool on_shape)
{
    // The second number is Jimenez's interleaved gradient noise, whose pattern does not line up with the first's.
    float other_noise = fract(52.98292 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
    vec2 random = fract(noise_shift + vec2(pixel_noise(gl_FragCoord.xy), other_noise));
    vec2 scatter = sqrt(random.x) * vec2(cos(6.283185 * random.y), sin(6.283185 * random.y));
#ifndef PENUMBRA
    scatter *= on_shape ? 0.4 : 1.0; // Separate shadows stand out on the flat ground, and grain on a curved surface.
#endif
    float reach = focus.w * (on_shape ? 0.15 : 0.4);
    float sun = 1.0 - shadow_blocked(sun_map, Shadow(sun_from_view, sun_sizes, sun_extent), p, normal, scatter, reach);
#ifdef QUICK
    return Exposure(sun, mix(0.72, on_shape ? 0.92 : 0.98, sun), vec3(0.0)); // where the sun is blocked, so is some of the sky
#else
    vec3 blocker = find_blocker(sky_map, Shadow(sky_from_view, sky_sizes, sky_extent), p, normal, scatter, reach);
    float blocked = blocker.z > 0.0 ? sky_strength : 0.0;
    return Exposure(sun, sky_exposure(rig, normal, sky_direction, blocked), blocked * bounce_from(blocker, rig, p, normal, random.y));
#endif
}

float ground_lines(Ray ray, float t)
{
    vec3 speed = grid_from_view * ray.direction;
    vec2 place = grid.xy + (grid_from_view * ray.origin).xy + t * speed.xy;
    // On the ground, a pixel stretches away from the eye as the ray flattens.
    vec2 stretch = speed.xy / min(speed.z, -1e-3);
    vec2 pixel_width = pixel_size * mix(1.0, t * ray.direction.z, perspective) * sqrt(1.0 + stretch * stretch);
    return max(grid.w * grid_lines(place, pixel_width, grid.z), grid_lines(place, pixel_width, 10.0 * grid.z));
}

void main()
{
    ivec2 px = ivec2(gl_FragCoord.xy);
    Ray ray = pixel_ray(gl_FragCoord.xy);
    float depth = texelFetch(depths, px, 0).x;
    uvec2 surface = texelFetch(surfaces, px, 0).xy;
    bool on_shape = depth < 1.0;

    float drop = ground_depth + dot(ray.origin, up);
    float t = on_shape ? depth / (depth_scale * ray.direction.z) : max(drop, 0.0) / max(-dot(ray.direction, up), 1e-3);
    vec3 p = ray.origin + t * ray.direction;
    vec3 normal = on_shape ? normalize(unpack_bits(surface.x) - 0.5) : up;
    LightRig rig = LightRig(sun_direction, up, focus);
    Exposure exposure = expose(rig, p, normal, on_shape);

    vec2 place = gl_FragCoord.xy * place_from_px.xy + place_from_px.zw;
    vec3 backdrop = shade_backdrop(place);
    if (on_shape) {
        vec3 root = unpack_bits(surface.y);
        vec3 light = shade_surface(rig, root * root, int(surface.y >> 30), normal, ray.direction, exposure);
        out_light = vec4(mix(light, backdrop, haze(rig, p.z - focus.z)), 1.0);
    } else {
        float presence = ground_depth > 0.0 && drop > 0.0 ? ground_presence(rig, p, ray.direction) : 0.0;
        out_light = has_backdrop * vec4(mix(backdrop, shade_ground(ground_lines(ray, t), exposure), presence), 1.0);
#ifndef QUICK
        out_light.a += (1.0 - has_backdrop) * presence * ground_shadow(exposure, place);
#endif
    }
    if (depth > 0.0 && depth < 2.0 * INSIDE_DEPTH)
        out_light = vec4(INSIDE_LIGHT, 1.0);
#ifdef WITH_SLICE
    out_light = add_slice(out_light, ray, t, on_shape);
#endif
#ifdef QUICK
    out_light = finish_pixel(out_light, gl_FragCoord.xy, background);
#endif
}
