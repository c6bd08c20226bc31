#version 330 core
// Turns the sum of the samples into the picture, or into a part of it.
#include "light/tone.glsl"

uniform sampler2D light_sum;
uniform float sample_count;
uniform vec4 background;
uniform vec2 origin_px; // where the sum lies in the picture
uniform vec4 sides_px;  // of the part: left, bottom, right and top
uniform float feather_px;

out vec4 out_color;

void main()
{
    vec2 px = gl_FragCoord.xy, inside = min(px - sides_px.xy, sides_px.zw - px);
    if (min(inside.x, inside.y) < feather_px * pixel_noise(px.yx)) // A dithered edge hides the seam.
        discard;
    vec4 light = texelFetch(light_sum, ivec2(px - origin_px), 0) / sample_count;
    out_color = finish_pixel(vec4(light.rgb, min(light.a, 1.0)), px, background);
}
