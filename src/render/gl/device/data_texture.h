// An array of 32-bit words that shaders read as a 2D texture, as shaders/march/data.glsl does.
#pragma once

#include "base/containers/u32_list.h"

#include <glad/gl.h>

enum { DATA_WIDTH = 4096 };

// Starts zeroed.
typedef struct {
    GLuint texture;
    size_t rows;
    int words_per_texel; // 1 or 4
} DataTexture;

static inline size_t data_texture_words(const DataTexture *data)
{
    return data->rows * DATA_WIDTH * (size_t)data->words_per_texel;
}

// Makes room for at least `words`. If the texture has to change, its contents are lost.
void data_texture_reserve(DataTexture *data, int words_per_texel, size_t words);
// Both `first` and `count` are in words, and are whole texels.
void data_texture_write(const DataTexture *data, size_t first, size_t count, const uint32_t *words);
void data_texture_release(DataTexture *data);

// A ring of textures for data that changes with each draw, so that none is written while the device still reads it.
typedef struct {
    DataTexture textures[8];
    size_t next;
} DataStream;

// Sends some lists, one after another.
GLuint data_stream_send(DataStream *stream, int words_per_texel, const U32List *lists, size_t count);
void data_stream_release(DataStream *stream);
