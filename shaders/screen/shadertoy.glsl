// The field, a march along each ray, and the light. `segmarch shader` writes the scene's constants above this.
#include "blend.glsl"

// A zero that the compiler cannot see, which keeps it from unrolling the loops for minutes.
#define ZERO int(min(iResolution.x, 0.0))

// The distance from p to the shape, negative inside.
float map(vec3 p)
{
    float hard = 1e30, sum = 0.0;
    for (int i = ZERO; i < SEGMENTS.length(); i++) {
        ivec2 ends = SEGMENTS[i];
        vec4 a = NODES[ends.x], b = NODES[ends.y];
        float d = capsule_distance(p, a, b);
        hard = min(hard, d);
        if (BLEND > 0.0 && d < BLEND)
            sum += blend_term(p, a, b, vec2(SHARES[ends.x], SHARES[ends.y]), d, BLEND);
    }
    return blend_field(hard, sum, BLEND);
}

// The colour of the surface at p, in linear light. Colours mix with the same weights as the distances.
vec3 map_color(vec3 p)
{
    float hard = 1e30;
    vec3 nearest = vec3(0.0);
    vec4 sum = vec4(0.0); // the weighted colours, and the weights
    for (int i = ZERO; i < SEGMENTS.length(); i++) {
        ivec2 ends = SEGMENTS[i];
        vec4 a = NODES[ends.x], b = NODES[ends.y];
        float d = capsule_distance(p, a, b);
        vec3 color = mix(COLORS[ends.x], COLORS[ends.y], capsule_parameter(p, a, b, capsule_lean(a, b)));
        nearest = d < hard ? color : nearest;
        hard = min(hard, d);
        if (BLEND > 0.0 && d < BLEND)
            sum += vec4(color, 1.0) * blend_weight(d, BLEND) -
                   vec4(COLORS[ends.x], 1.0) * SHARES[ends.x] * blend_weight(distance(p, a.xyz) - a.w, BLEND) -
                   vec4(COLORS[ends.y], 1.0) * SHARES[ends.y] * blend_weight(distance(p, b.xyz) - b.w, BLEND);
    }
    return sum.w > 0.001 ? max(sum.rgb / sum.w, 0.0) : nearest;
}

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
        float d = map(ray.origin + t * ray.direction), gap_px = d / (ray.pixel.x + t * ray.pixel.y + TINY);
        if (abs(gap_px) < 0.02 || (i == 127 && gap_px < 2.0)) {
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
        t = inside < 0.0 ? t + d : 0.5 * (outside + inside);
    }
    return result;
}

// ---- Light ----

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

vec3 sky_color(vec3 direction)
{
    return mix(vec3(0.045, 0.058, 0.085), vec3(0.008, 0.012, 0.024), smoothstep(-0.1, 0.45, direction.y));
}

// A warm key lamp over the viewer's left shoulder, a cool sky, light back from the ground, and a rim.
vec3 light(vec3 p, vec3 normal, vec3 to_eye, vec3 to_key, vec3 color, float gloss)
{
    float facing = max(dot(normal, to_key), 0.0), open = openness(p, normal);
    vec3 key = facing > 0.0 ? vec3(2.1, 1.85, 1.55) * facing * soft_shadow(p, to_key) : vec3(0.0);
    vec3 ambient = mix(vec3(0.20, 0.16, 0.14), vec3(0.36, 0.46, 0.64), 0.5 + 0.5 * normal.y) * open;

    float grazing = 1.0 - clamp(dot(normal, to_eye), 0.0, 1.0);
    float mirrored = max(dot(normal, normalize(to_key + to_eye)), 0.0);
    vec3 highlight = key * (0.22 * pow(mirrored, 90.0) + 0.04 * pow(mirrored, 12.0));
    vec3 rim = vec3(0.18, 0.25, 0.38) * pow(grazing, 4.0) * open * (0.6 + 0.4 * normal.y);
    return color * (key + ambient) + gloss * (highlight + rim);
}

// How much of a pixel `footprint` cells wide the grid's lines cover.
float grid_lines(vec2 cell, float footprint)
{
    vec2 from_line = abs(fract(cell + 0.5) - 0.5);
    return (1.0 - smoothstep(0.0, 1.2 * footprint, min(from_line.x, from_line.y))) * (1.0 - smoothstep(0.0, 0.3, footprint));
}

// What the ray shows at distance t: the shape, or for a negative t the ground and the sky.
vec3 shade(Ray ray, float t, vec3 to_key)
{
    bool on_shape = t >= 0.0;
    vec3 sky = sky_color(ray.direction);
    if (!on_shape && (ray.direction.y > -0.001 || ray.origin.y < GROUND))
        return sky;
    t = on_shape ? t : (GROUND - ray.origin.y) / ray.direction.y;
    vec3 p = ray.origin + t * ray.direction, normal = vec3(0.0, 1.0, 0.0), color;
    float pixel = ray.pixel.x + t * ray.pixel.y, presence = 1.0;
    if (on_shape) {
        normal = map_normal(p, max(0.25 * pixel, 1e-4 * REACH));
        color = map_color(p);
    } else {
        vec2 place = (p.xz - CENTER.xz) / REACH;
        presence = exp(-0.22 * dot(place, place));
        float footprint = pixel / (REACH * sqrt(-ray.direction.y));
        color = vec3(0.10, 0.11, 0.125) * (1.0 + 0.4 * grid_lines(4.0 * place, 4.0 * footprint));
    }
    if (presence < 0.002)
        return sky;
    return mix(sky, light(p, normal, -ray.direction, to_key, color, on_shape ? 1.0 : 0.0), presence);
}

// From linear light to the screen: roll off the highlights, then apply the display's curve.
vec3 tone_map(vec3 radiance)
{
    return pow(1.0 - exp(-radiance), vec3(1.0 / 2.2));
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
    return mat3(right, cross(back, right), back);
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
    mat3 axes = camera_axes();
    vec3 to_key = normalize(axes * vec3(-0.65, 0.3, 0.55) + vec3(0.0, 0.6, 0.0));
    Ray ray = camera_ray(axes, fragCoord);
    March found = march(ray);

    // Shade what the ray hit, and over it whatever edge it brushed past: anti-aliasing from a single ray.
    vec3 color = vec3(0.0);
    for (int layer = ZERO; layer < (found.cover > 0.0 ? 2 : 1); layer++) {
        vec3 seen = tone_map(shade(ray, layer == 0 ? found.hit : found.edge, to_key));
        color = layer == 0 ? seen : mix(color, seen, found.cover);
    }

    // Half a step of noise hides the bands in the sky.
    float noise = fract(dot(fragCoord, vec2(0.7548777, 0.5698403))) - 0.5;
    fragColor = vec4(color + noise / 255.0, 1.0);
}
