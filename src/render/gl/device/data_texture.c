#include "render/gl/device/data_texture.h"

#include "base/allocate.h"
#include "render/gl/device/target.h"

void data_texture_reserve(DataTexture *data, int words_per_texel, size_t words)
{
    if (data->words_per_texel == words_per_texel && words <= data_texture_words(data))
        return;
    data_texture_release(data);
    data->words_per_texel = words_per_texel;
    data->rows = words / (size_t)words_per_texel / DATA_WIDTH + 1;
    data->texture = texture_create(words_per_texel == 1 ? GL_R32UI : GL_RGBA32UI, DATA_WIDTH, (int)data->rows);
}

void data_texture_write(const DataTexture *data, size_t first, size_t count, const uint32_t *words)
{
    size_t per_texel = (size_t)data->words_per_texel, texel = first / per_texel, end = texel + count / per_texel;
    glBindTexture(GL_TEXTURE_2D, data->texture);
    while (texel < end) { // the rest of a row, whole rows, and the start of one
        size_t x = texel % DATA_WIDTH, width = end - texel < DATA_WIDTH - x ? end - texel : DATA_WIDTH - x;
        size_t height = width == DATA_WIDTH ? (end - texel) / DATA_WIDTH : 1;
        glTexSubImage2D(GL_TEXTURE_2D, 0, (GLint)x, (GLint)(texel / DATA_WIDTH), (GLsizei)width, (GLsizei)height,
                        per_texel == 1 ? GL_RED_INTEGER : GL_RGBA_INTEGER, GL_UNSIGNED_INT, words);
        texel += width * height;
        words += width * height * per_texel;
    }
}

void data_texture_release(DataTexture *data)
{
    glDeleteTextures(1, &data->texture);
    *data = (DataTexture){0};
}

GLuint data_stream_send(DataStream *stream, int words_per_texel, const U32List *lists, size_t count)
{
    DataTexture *data = &stream->textures[stream->next++ % COUNT_OF(stream->textures)];
    size_t words = 0;
    for (size_t i = 0; i < count; i++)
        words += lists[i].count;
    data_texture_reserve(data, words_per_texel, words);
    for (size_t i = 0, first = 0; i < count; first += lists[i++].count)
        data_texture_write(data, first, lists[i].count, lists[i].items);
    return data->texture;
}

void data_stream_release(DataStream *stream)
{
    for (size_t i = 0; i < COUNT_OF(stream->textures); i++)
        data_texture_release(&stream->textures[i]);
}
