// Arrays reach the shaders as 2D textures, row after row, since WebGL 2 has no buffer textures.

// This is texelFetch, which takes llvmpipe longer. A row is DATA_WIDTH long, as in render/gl/device/data_texture.h.
uvec4 data_at(usampler2D data, int index)
{
    return textureLod(data, (vec2(index & 4095, index >> 12) + 0.5) / vec2(textureSize(data, 0)), 0.0);
}
