#version 330 core
// For each tile, how much of the residual to leave out: all of it beside a change, and less further away. A sharp
// border would itself be an outline of what has gone.

uniform sampler2D picture; // change.frag's

out vec4 out_fade;

const int REACH = 2; // in tiles; FADE_TILES in src/render/gl/frame/redraw.h is one more

void main()
{
    ivec2 tile = ivec2(gl_FragCoord.xy), last = textureSize(picture, 0) - 1;
    float fade = 0.0;
    for (int y = -REACH; y <= REACH; y++) {
        for (int x = -REACH; x <= REACH; x++) {
            float nearness = clamp((float(REACH + 1) - length(vec2(x, y))) / 1.75, 0.0, 1.0);
            fade = max(fade, nearness * texelFetch(picture, clamp(tile + ivec2(x, y), ivec2(0), last), 0).x);
        }
    }
    out_fade = vec4(fade);
}
