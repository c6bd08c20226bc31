#include "io/mesh/glb_buffer.h"

#include "io/mesh/mesh_formats.h"

enum { HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8, ALIGNMENT = 4 };

void glb_accessor_begin(GlbBuffer *buffer, GlbLayout layout)
{
    buffer->layout = layout;
    buffer->start = buffer->bytes.size;
    buffer->count = 0;
}

void glb_put(GlbBuffer *buffer, double component)
{
    GlbLayout layout = buffer->layout;
    float rounded = (float)component;
    uint32_t bits;
    if (layout.component == GLB_FLOAT)
        memcpy(&bits, &rounded, sizeof bits);
    else
        bits = (uint32_t)component;
    char bytes[4];
    mesh_put_uint32(bytes, bits);
    text_append_bytes(&buffer->bytes, bytes, layout.component == GLB_UINT16 ? 2 : 4);
    if (layout.has_bounds) {
        size_t axis = buffer->count % (size_t)layout.width;
        buffer->least[axis] = buffer->count == axis ? rounded : min_of(buffer->least[axis], rounded);
        buffer->most[axis] = buffer->count == axis ? rounded : max_of(buffer->most[axis], rounded);
    }
    buffer->count++;
}

static void put_bounds(Text *json, const char *name, const double *values, int count)
{
    text_printf(json, ",\"%s\":[", name);
    for (int i = 0; i < count; i++)
        text_printf(json, "%.17g%c", values[i], i + 1 < count ? ',' : ']');
}

uint32_t glb_view_end(GlbBuffer *buffer)
{
    text_printf(&buffer->views, "%s{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu",
                buffer->view_count > 0 ? "," : "", buffer->start, buffer->bytes.size - buffer->start);
    if (buffer->layout.target)
        text_printf(&buffer->views, ",\"target\":%d", buffer->layout.target);
    text_append(&buffer->views, "}");
    text_append_bytes(&buffer->bytes, "\0\0\0", (ALIGNMENT - buffer->bytes.size % ALIGNMENT) % ALIGNMENT);
    return buffer->view_count++;
}

// Leaves its JSON open.
static void describe_accessor(GlbBuffer *buffer, size_t length)
{
    GlbLayout layout = buffer->layout;
    const char *type = layout.width == 1 ? "SCALAR" : layout.width == 3 ? "VEC3" : layout.width == 4 ? "VEC4" : "MAT4";
    text_printf(&buffer->accessors, "%s{\"componentType\":%d,\"type\":\"%s\",\"count\":%zu%s",
                buffer->accessor_count > 0 ? "," : "", layout.component, type, length,
                layout.normalized ? ",\"normalized\":true" : "");
    if (layout.has_bounds) {
        put_bounds(&buffer->accessors, "min", buffer->least, layout.width);
        put_bounds(&buffer->accessors, "max", buffer->most, layout.width);
    }
}

uint32_t glb_accessor_end(GlbBuffer *buffer)
{
    describe_accessor(buffer, buffer->count / (size_t)buffer->layout.width);
    text_printf(&buffer->accessors, ",\"bufferView\":%u}", glb_view_end(buffer));
    return buffer->accessor_count++;
}

uint32_t glb_sparse_accessor_end(GlbBuffer *buffer, size_t length, uint32_t index_view, GlbComponent index_component)
{
    size_t given = buffer->count / (size_t)buffer->layout.width;
    for (int axis = 0; axis < 3 && given < length; axis++) {
        buffer->least[axis] = min_of(buffer->least[axis], 0);
        buffer->most[axis] = max_of(buffer->most[axis], 0);
    }
    describe_accessor(buffer, length);
    text_printf(&buffer->accessors,
                ",\"sparse\":{\"count\":%zu,\"indices\":{\"bufferView\":%u,\"componentType\":%d},"
                "\"values\":{\"bufferView\":%u}}}",
                given, index_view, index_component, glb_view_end(buffer));
    return buffer->accessor_count++;
}

static void write_chunk(FILE *stream, const char type[4], const Text *content)
{
    char size[4];
    mesh_put_uint32(size, (uint32_t)content->size);
    (void)fwrite(size, 1, sizeof size, stream);
    (void)fwrite(type, 1, 4, stream);
    (void)fwrite(content->bytes, 1, content->size, stream);
}

bool glb_write(FILE *stream, Text *json, const GlbBuffer *buffer, Error *error)
{
    if (buffer->bytes.failed || buffer->views.failed || buffer->accessors.failed)
        return error_out_of_memory(error);
    text_printf(json, ",\"accessors\":[%s],\"bufferViews\":[%s],\"buffers\":[{\"byteLength\":%zu}]}",
                buffer->accessors.bytes, buffer->views.bytes, buffer->bytes.size);
    text_append_bytes(json, "   ", (ALIGNMENT - json->size % ALIGNMENT) % ALIGNMENT);
    uint64_t size = (uint64_t)json->size + buffer->bytes.size + HEADER_SIZE + 2 * (uint64_t)CHUNK_HEADER_SIZE;
    if (json->failed)
        return error_out_of_memory(error);
    if (size > UINT32_MAX)
        return error_set(error, "a GLB file cannot be larger than 4 GiB; ask for fewer triangles");
    char header[HEADER_SIZE] = "glTF";
    mesh_put_uint32(mesh_put_uint32(header + 4, 2), (uint32_t)size);
    (void)fwrite(header, 1, sizeof header, stream);
    write_chunk(stream, "JSON", json);
    write_chunk(stream, "BIN", &buffer->bytes);
    return true;
}

void glb_buffer_release(GlbBuffer *buffer)
{
    text_release(&buffer->bytes);
    text_release(&buffer->views);
    text_release(&buffer->accessors);
}

void glb_json_string(Text *json, const char *string)
{
    Message harmless = message_format("%s", string);
    text_append(json, "\"");
    for (const char *at = harmless.text; *at; at++)
        text_printf(json, "%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
    text_append(json, "\"");
}
