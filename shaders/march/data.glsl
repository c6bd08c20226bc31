// Arrays reach the shaders as 2D textures, row after row, since WebGL 2 has no buffer textures.

uvec4 data_at(usampler2D data, int index)
{
    return texelFetch(data, ivec2(index & 4095, index >> 12), 0); // DATA_WIDTH in render/gl/data_texture.h
}
