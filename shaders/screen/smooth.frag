#version 330 core
// Smooths the edges of a quick picture.
#include "screen/fxaa.glsl"

uniform sampler2D picture;

out vec4 out_color;

void main()
{
    out_color = fxaa(picture, gl_FragCoord.xy);
}
