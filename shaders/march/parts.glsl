// The scene as the host uploads it, in rows of four words: three rows for a part, and one for a group or a plane.
// render/scene/part_rows.h writes them.
#include "march/data.glsl"
#include "march/surface.glsl"

#ifdef PARTS_IN_TEXTURE // too many for a uniform block
uniform usampler2D part_texture;
uvec4 part_row(int row) { return data_at(part_texture, row); }
#else
#ifndef PART_ROWS
#define PART_ROWS 1024 // the host sets this to the driver's limit
#endif
layout(std140) uniform Parts
{
    uvec4 part_rows[PART_ROWS];
};
uvec4 part_row(int row) { return part_rows[row]; }
#endif

// From 0xRRGGBB to linear light. Bit 24 means no colour at all, and the two above it are the finish.
vec4 unpack_color(uint word)
{
    vec3 srgb = vec3((ivec3(word) >> ivec3(16, 8, 0)) & 255) * (1.0 / 255.0);
    vec3 light = srgb * (srgb * (srgb * 0.305 + 0.6825) + 0.0125); // a cubic that follows sRGB to within 0.002
    return vec4(light, float(1 - (int(word) >> 24 & 1)));
}

int unpack_finish(uint word)
{
    return int(word >> 25);
}

Part unpack_part(vec4 a, vec4 b, uvec4 rest)
{
    return Part(a, b, uintBitsToFloat(rest.xy), unpack_color(rest.z), unpack_color(rest.w));
}

Part part_at(int index)
{
    return unpack_part(uintBitsToFloat(part_row(3 * index)), uintBitsToFloat(part_row(3 * index + 1)), part_row(3 * index + 2));
}

Group group_at(int row)
{
    uvec4 words = part_row(row);
    return Group(uintBitsToFloat(words.y), uintBitsToFloat(words.z), (words.x >> 24 & 1u) != 0u, unpack_finish(words.x));
}

// A group's parts run from the last group's end to here. Adreno would keep only 16 bits of this in a struct.
int group_end(int row)
{
    return int(part_row(row).x & 0xffffffu);
}

// A normal in xyz, and in w the distance beyond it of the origin.
vec4 plane_at(int row)
{
    return uintBitsToFloat(part_row(row));
}
