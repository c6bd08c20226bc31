// A march along each ray, and the picture. `segmarch shader` writes the scene and its field above this.

// The direction in which the field grows, from the four corners of a small tetrahedron.
vec3 map_normal(vec3 p, float size)
{
    vec3 slope = vec3(0.0);
    for (int i = ZERO; i < 4; i++) {
        vec3 corner = vec3(ivec3(i, i >> 1, i ^ (i >> 1)) & 1) * 2.0 - 1.0;
        slope += corner * map(p + size * corner) / size;
    }
    return slope / (length(slope) + TINY);
}

// ---- Marching ----

struct Ray {
    vec3 origin, direction;
    vec2 pixel; // at distance t, a pixel is pixel.x + t * pixel.y wide
};

// Where a ray enters and leaves a sphere around the scene. A miss leaves before it enters.
vec2 bounds_span(vec3 origin, vec3 direction, float radius)
{
    float middle = dot(CENTER - origin, direction);
    float gap = distance(origin + middle * direction, CENTER);
    float half_chord = sqrt(max((radius - gap) * (radius + gap), 0.0));
    return gap < radius ? vec2(max(middle - half_chord, 0.0), middle + half_chord) : vec2(1.0, -1.0);
}

struct March {
    float hit;         // the distance to the surface, or -1
    float edge, cover; // where the ray first brushed past the shape, and how much of the pixel that covers
};

March march(Ray ray)
{
    March result = March(-1.0, 0.0, 0.0);
    vec2 span = bounds_span(ray.origin, ray.direction, 1.05 * REACH);
    float t = span.x, outside = t, inside = -1.0, last_gap_px = 1e30;
    for (int i = ZERO; i < 128 && t < span.y; i++) {
        float d = map(ray.origin + t * ray.direction), pixel = ray.pixel.x + t * ray.pixel.y, gap_px = d / (pixel + TINY);
        if ((d < 0.0 && gap_px > -0.03) || (i == 127 && gap_px < 2.0)) {
            result.hit = t;
            break;
        }
        if (inside < 0.0 && gap_px > last_gap_px && last_gap_px < 1.0 && result.cover == 0.0)
            result = March(-1.0, outside, 1.0 - last_gap_px);
        last_gap_px = gap_px;
        // Where many segments meet, the field is steeper than a distance and a step can land inside. Then bisect.
        if (d < 0.0)
            inside = t;
        else
            outside = t;
        t = inside < 0.0 ? t + d + 0.02 * pixel : 0.5 * (outside + inside);
    }
    return result;
}

// ---- Light ----

#include "light/light.glsl"
#include "light/tone.glsl"

// How much of a round lamp p sees: the narrowest angle by which a ray toward it clears the shape.
float soft_shadow(vec3 p, vec3 to_light)
{
    const float lamp_angle = 0.12;
    vec2 span = bounds_span(p, to_light, 1.5 * REACH);
    float clearance = 1.0, t = max(span.x, 0.004 * REACH);
    for (int i = ZERO; i < 40 && t < span.y && clearance > -1.0; i++) {
        float d = map(p + t * to_light);
        clearance = min(clearance, d / (lamp_angle * t));
        t += max(d, 0.002 * REACH + 0.03 * t);
    }
    return smoothstep(-0.4, 1.0, clearance);
}

// How open the surface is to the sky: points along the normal should be as far from the shape as from the surface.
float openness(vec3 p, vec3 normal)
{
    float open = 1.0, height = 0.02 * REACH;
    for (int i = ZERO; i < 5; i++, height *= 1.9)
        open *= mix(0.72, 1.0, smoothstep(-0.4, 1.0, map(p + height * normal) / height));
    return open;
}

// What the ray shows at distance t: the shape, or for a negative t the ground and the backdrop.
vec3 shade(LightRig rig, Ray ray, float t, vec3 backdrop)
{
    bool on_shape = t >= 0.0;
    float height = dot(ray.origin, rig.up) - GROUND, descent = -dot(ray.direction, rig.up);
    if (!on_shape && (descent < 0.001 || height < 0.0))
        return backdrop;
    t = on_shape ? t : height / descent;
    vec3 p = ray.origin + t * ray.direction;
    float pixel = ray.pixel.x + t * ray.pixel.y, presence = on_shape ? 1.0 : ground_presence(rig, p, ray.direction);
    if (presence < 0.002)
        return backdrop;
    vec3 normal = on_shape ? map_normal(p, max(0.25 * pixel, 1e-4 * REACH)) : rig.up;
    Exposure exposure = Exposure(dot(normal, rig.sun_direction) > 0.0 ? soft_shadow(p, rig.sun_direction) : 0.0,
                                 openness(p, normal), vec3(0.0));
    if (on_shape) {
        Surface surface = map_surface(p);
        return shade_surface(rig, surface.color.rgb, surface.finish, normal, ray.direction, exposure);
    }
    float lines = grid_lines(((p - CENTER) * UPRIGHT).xz, vec2(pixel / sqrt(descent)), 0.25 * REACH);
    return mix(backdrop, shade_ground(lines, exposure), presence);
}

// ---- The picture ----

// The camera's right, up and back. Dragging orbits: the middle of the picture gives the scene's own camera, and so
// does a mouse that has not been used.
mat3 camera_axes()
{
    vec2 drag = iMouse.xy == vec2(0.0) ? vec2(0.0) : iMouse.xy / iResolution.xy - 0.5;
    float yaw = YAW - radians(360.0) * drag.x;
    float pitch = clamp(PITCH - radians(180.0) * drag.y, radians(-90.0), radians(90.0));
    vec3 right = vec3(cos(yaw), 0.0, -sin(yaw)), back = vec3(cos(pitch) * sin(yaw), sin(pitch), cos(pitch) * cos(yaw));
    return UPRIGHT * mat3(right, cross(back, right), back);
}

Ray camera_ray(mat3 axes, vec2 fragCoord)
{
    float pixel = 2.0 * tan(0.5 * radians(FIELD_OF_VIEW)) / iResolution.y;
    vec2 across = (fragCoord - 0.5 * iResolution.xy) * pixel;
    if (ORTHOGRAPHIC)
        return Ray(TARGET + EYE_DISTANCE * (axes * vec3(across, 1.0)), -axes[2], vec2(EYE_DISTANCE * pixel, 0.0));
    return Ray(TARGET + EYE_DISTANCE * axes[2], normalize(axes * vec3(across, -1.0)), vec2(0.0, pixel));
}

void mainImage(out vec4 fragColor, in vec2 fragCoord)
{
#ifdef WITH_CLIP
    play_clip(iTime);
#endif
    mat3 axes = camera_axes();
#ifdef WITH_SUN
    LightRig rig = LightRig(SUN, UPRIGHT[1], vec4(CENTER, REACH));
#else
    LightRig rig = LightRig(normalize(axes * vec3(-0.55, 0.68, 0.55)), UPRIGHT[1], vec4(CENTER, REACH));
#endif
    vec3 backdrop = shade_backdrop(2.0 * fragCoord / iResolution.xy - 1.0);
    Ray ray = camera_ray(axes, fragCoord);
    March found = march(ray);

    // Shade what the ray hit, and over it whatever edge it brushed past: anti-aliasing from a single ray.
    vec3 color = vec3(0.0);
    for (int layer = ZERO; layer < (found.cover > 0.0 ? 2 : 1); layer++) {
        vec3 seen = shade(rig, ray, layer == 0 ? found.hit : found.edge, backdrop);
        color = layer == 0 ? seen : mix(color, seen, found.cover);
    }
    fragColor = finish_pixel(vec4(color, 1.0), fragCoord, vec4(0.0));
}
