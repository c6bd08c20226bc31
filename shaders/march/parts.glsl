// The scene as the host uploads it, in rows of four words: three rows for a part, and one for a group or a plane.
// In a field's list, a slab takes the next part's rows as well. render/scene/part_rows.h writes them.
#include "march/data.glsl"
#include "march/faces.glsl"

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
    return int(word >> 25 & 3u);
}

// These take a part's third row. The top bits of its colours are its group's place in the order of groups.
int unpack_place(uvec4 rest) { return int(rest.z >> 28 | rest.w >> 25 << 4); }
bool is_slab(uvec4 rest) { return (rest.z >> 27 & 1u) != 0u; }

Part unpack_part(vec4 a, vec4 b, uvec4 rest)
{
    return Part(a, b, uintBitsToFloat(rest.xy), unpack_color(rest.z), unpack_color(rest.w));
}

Slab unpack_slab(vec4 a, vec4 b, uvec4 rest, uvec4 c)
{
    return Slab(a, b, uintBitsToFloat(c), unpack_color(rest.z), unpack_color(rest.w), unpack_color(rest.x));
}

Part part_at(int index)
{
    return unpack_part(uintBitsToFloat(part_row(3 * index)), uintBitsToFloat(part_row(3 * index + 1)), part_row(3 * index + 2));
}

// Adds a part of a field's list to its group. After a slab, the index has moved on by one.
CapsuleSample add_part_at(inout GroupSum sum, vec3 p, inout int index, Group group)
{
    vec4 a = uintBitsToFloat(part_row(3 * index)), b = uintBitsToFloat(part_row(3 * index + 1));
    uvec4 rest = part_row(3 * index + 2);
#ifdef WITH_FACES
    if (is_slab(rest)) {
        index++;
        return add_slab_to_group(sum, p, unpack_slab(a, b, rest, part_row(3 * index)), group);
    }
#endif
    return add_to_group(sum, p, unpack_part(a, b, rest), group);
}

Group unpack_group(uvec4 words)
{
    return Group(uintBitsToFloat(words.y), uintBitsToFloat(words.z), (words.x >> 24 & 1u) != 0u, unpack_finish(words.x));
}

Group group_at(int row)
{
    return unpack_group(part_row(row));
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
