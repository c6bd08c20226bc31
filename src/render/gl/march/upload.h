// A shape's parts on the device, in the shape's own order, kept up to date by sending only what changes.
#pragma once

#include "render/gl/device/data_texture.h"
#include "render/gl/device/programs.h"
#include "render/scene/shader_view.h"

// Starts zeroed, apart from the first field.
typedef struct {
    size_t block_words; // what a uniform block holds
    ShaderSpace space;
    bool as_exported; // keep the space that of the shader export, so that an edited formula means the same in both
    bool in_texture;  // rather than in the uniform block
    GLuint block;
    DataTexture texture;
    DataTexture third_corners; // of slabs, with a row for every part; none until the shape has faces
} Upload;

// Moves the shaders' space if the view has left it, or if `anew`. True if it did, and then everything must be sent.
bool upload_follow_view(Upload *upload, const Shape *shape, Viewpoint viewpoint, bool anew);

// Sends the listed parts, which are in rising order, or all of them for NULL.
void upload_parts(Upload *upload, const Shape *shape, const U32List *changed);
// Sends other rows instead. They must fit in the uniform block.
void upload_rows(Upload *upload, const U32List *words);
void upload_release(Upload *upload);

// Gives the current program the parts.
void upload_bind(const Upload *upload);
// Gives it all that shaders/march/view.glsl declares.
void upload_bind_view(const ShaderView *view, GLuint program);
