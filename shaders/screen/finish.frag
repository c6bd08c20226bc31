#version 330 core
// Turns the sum of the samples into the picture.
#include "light/tone.glsl"

uniform sampler2D light_sum;
uniform float sample_count;
uniform vec4 background;

out vec4 out_color;

void main()
{
    out_color = finish_pixel(texelFetch(light_sum, ivec2(gl_FragCoord.xy), 0) / sample_count, gl_FragCoord.xy, background);
}
