// A shape's copy in OpenGL's buffers, kept up to date by sending only what changes.
#pragma once

#include "fillets.h"
#include "programs.h"
#include "renderer.h"

enum { PART_ROWS_EACH = 3 }; // vec4s, as shaders/march/parts.glsl reads them

// A buffer that shaders can read as a texture. Starts zeroed.
typedef struct {
    GLuint buffer, texture;
    size_t bytes;
} TextureBuffer;

// Gives the buffer a new size and undefined contents, and leaves it bound to GL_TEXTURE_BUFFER.
void texture_buffer_resize(TextureBuffer *buffer, GLenum format, size_t bytes);
void texture_buffer_fill(TextureBuffer *buffer, GLenum format, const void *items, size_t bytes);
void texture_buffer_release(TextureBuffer *buffer);

// Starts zeroed, apart from the first two fields.
typedef struct {
    RenderLimits limits; // with none left at 0
    bool with_fillets;

    // Shaders see (p - origin) * scale, which keeps floats precise wherever the scene is and whatever its size.
    Vec3 origin;
    double scale;

    bool in_texture; // rather than in a uniform block
    TextureBuffer parts, fillet_words;
    Fillets fillets;
    uint64_t serial, revision;
    U32List changed;
} Upload;

bool upload_update(Upload *upload, const Shape *shape, Viewpoint viewpoint, Error *error);
void upload_release(Upload *upload);

// Gives the current program the parts, the fillets and the blend distance.
void upload_bind(const Upload *upload, const Shape *shape, GLuint program);

static inline vec3s to_floats(Vec3 v)
{
    return (vec3s){{(float)v.x, (float)v.y, (float)v.z}};
}

static inline vec3s upload_point(const Upload *upload, Vec3 p)
{
    return to_floats(vec3_scale(vec3_sub(p, upload->origin), upload->scale));
}

static inline mat4s mat4_of(mat3s rotation)
{
    mat4s matrix = glms_mat4_identity();
    for (int column = 0; column < 3; column++)
        matrix.col[column] = glms_vec4(rotation.col[column], 0);
    return matrix;
}
