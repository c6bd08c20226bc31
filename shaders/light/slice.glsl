// The slice plane: the distance field's contour lines, from a grid of values that render/gl/frame/slice_grid.c works out.
#include "march/view.glsl"

uniform sampler2D slice_distances; // in units of the contours' spacing
uniform mat4 slice_from_view;      // to the grid: 0 to 1 in x and y, and 0 on the plane in z

// Lays the plane over a pixel whose ray meets the shape or the ground at `t`.
vec4 add_slice(vec4 light, Ray ray, float t, bool on_shape)
{
    vec3 start = (slice_from_view * vec4(ray.origin, 1.0)).xyz, speed = mat3(slice_from_view) * ray.direction;
    float plane_t = -start.z / (abs(speed.z) > 1e-9 ? speed.z : 1e-9);
    vec2 place = clamp(start.xy + plane_t * speed.xy, -1.0, 2.0);
    float d = textureLod(slice_distances, place, 0.0).x, width = length(vec2(dFdx(d), dFdy(d))) + 1e-6;

    // Blue inside, amber fading to dark outside, and white on the surface.
    vec3 ink = d < 0.0 ? vec3(0.55, 0.8, 1.2) : vec3(0.95, 0.5, 0.14) / (1.0 + 0.25 * d);
    vec3 paper = d < 0.0 ? vec3(0.04, 0.2, 0.7) : vec3(0.008, 0.009, 0.013) + 0.12 * ink / (1.0 + 0.6 * d);
    float contour = max(1.0 - abs(fract(d + 0.5) - 0.5) / width, 0.0) * clamp(1.0 - 3.0 * width, 0.0, 1.0);
    vec3 color = mix(mix(paper, ink, contour), vec3(2.0), clamp(1.4 - abs(d) / width, 0.0, 1.0));

    // What stands in front of the plane turns to glass, or it would hide the field inside it.
    vec2 from_edge = min(place, 1.0 - place);
    float cover = smoothstep(0.0, 0.03, min(from_edge.x, from_edge.y)) * (on_shape && t < plane_t ? 0.85 : 0.97);
    return plane_t > 0.0 ? mix(light, vec4(color, 1.0), cover) : light;
}
