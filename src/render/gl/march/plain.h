// The host's side of shaders/plain.frag, which takes the whole shape in the uniform block.
#pragma once

#include "render/gl/march/upload.h"

typedef struct {
    FieldRows rows;
    int max_steps;
    double cost_per_px;
} PlainScene;

// False, with a message, for a shape of more parts than the shader can get through.
bool plain_upload(PlainScene *plain, Upload *upload, const Shape *shape, Error *error);

// Gives the current program what plain.frag declares.
void plain_bind(const PlainScene *plain, const Shape *shape, const ShaderView *view, GLuint program);
