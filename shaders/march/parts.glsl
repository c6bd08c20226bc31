// The scene as the host uploads it: one part for each segment or lone node, three vec4s each.
#include "march/surface.glsl"

#ifdef PARTS_IN_TEXTURE // too many for a uniform block
uniform samplerBuffer part_texture;
#define PART_ROW(index) texelFetch(part_texture, index)
#else
#ifndef PART_ROWS
#define PART_ROWS 1024 // the host sets this to the driver's limit
#endif
layout(std140) uniform Parts
{
    vec4 part_rows[PART_ROWS];
};
#define PART_ROW(index) part_rows[index]
#endif

uniform float blend; // k

// From 0xRRGGBB, which a float holds exactly, to linear light.
vec4 unpack_color(float code)
{
    vec3 srgb = vec3((ivec3(code) >> ivec3(16, 8, 0)) & 255) / 255.0;
    return vec4(srgb * (srgb * (srgb * 0.305 + 0.6825) + 0.0125), 1.0); // a cubic that follows sRGB to within 0.002
}

Part part_at(int index)
{
    vec4 rest = PART_ROW(3 * index + 2);
    return Part(PART_ROW(3 * index), PART_ROW(3 * index + 1), rest.xy, unpack_color(rest.z), unpack_color(rest.w));
}
