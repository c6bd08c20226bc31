#version 330 core
// Stretches a coarse picture over part of a sharp one, with a dithered edge. Blending would build up from move to move.
#include "light/tone.glsl"

uniform sampler2D quick_picture; // the coarse one
uniform sampler2D picture;       // for each tile, how much of it that covers; both are filtered linearly
uniform vec2 shares_from_px;     // in that

in vec2 place;
out vec4 out_color;

void main()
{
    out_color = texture(quick_picture, place);
    if (texture(picture, gl_FragCoord.xy * shares_from_px).x <= pixel_noise(gl_FragCoord.xy))
        discard;
}
