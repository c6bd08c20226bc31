// Arrays reach the shaders as 2D textures, row after row, since WebGL 2 has no buffer textures.

// A row is DATA_WIDTH long, as in render/gl/device/data_texture.h.
uvec4 data_at(usampler2D data, int index)
{
    ivec2 place = ivec2(index & 4095, index >> 12);
#ifdef FOR_SOFTWARE // texelFetch takes llvmpipe longer.
    return textureLod(data, (vec2(place) + 0.5) / vec2(textureSize(data, 0)), 0.0);
#else
    return texelFetch(data, place, 0);
#endif
}
