#version 330 core
// The picture during an edit: a quick picture of the shape as it is, plus the residual from before the edit. So a pixel
// far from any change comes out exactly as it was. Near one the residual fades out, since it holds the outlines, the
// occlusion and the shadows' grain of what was there before.
#include "screen/fxaa.glsl"

uniform sampler2D quick_picture;
uniform sampler2D picture; // fade.frag's, filtered linearly
uniform usampler2D residuals;
uniform vec2 place_from_px; // in that

out vec4 out_color;

float luma_at(ivec2 px)
{
    return luma(texelFetch(quick_picture, clamp(px, ivec2(0), textureSize(quick_picture, 0) - 1), 0));
}

// Blurs along an edge as fxaa does, with a quarter of its filtered reads, which are dear on the CPU.
vec4 smoothed(ivec2 px, vec4 middle)
{
    vec2 along = vec2(luma_at(px - ivec2(0, 1)) - luma_at(px + ivec2(0, 1)), luma_at(px + ivec2(1, 0)) - luma_at(px - ivec2(1, 0)));
    along = clamp(along / (min(abs(along.x), abs(along.y)) + 0.02), -2.0, 2.0) * 0.7;
    vec2 pixel = 1.0 / vec2(textureSize(quick_picture, 0));
    return 0.3 * middle + 0.35 * (texture(quick_picture, (gl_FragCoord.xy - along) * pixel) +
                                  texture(quick_picture, (gl_FragCoord.xy + along) * pixel));
}

void main()
{
    ivec2 px = ivec2(gl_FragCoord.xy);
    ivec4 levels = ((ivec4(texelFetch(residuals, px, 0).xxxy >> uvec4(20, 10, 0, 0)) + 512) & 1023) - 512;
    vec4 quick = texelFetch(quick_picture, px, 0);
    float fade = texture(picture, gl_FragCoord.xy * place_from_px).x;
    out_color = mix(quick + vec4(levels) / 255.0, smoothed(px, quick), fade);
}
