// What the passes that run at every pixel have in common.
#pragma once

#include "render/gl/device/device.h"
#include "render/light.h"
#include "render/scene/shader_view.h"

// Makes a program current, with no blending and no tests. 0 on failure.
GLuint screen_use_program(Device *device, ProgramKind kind, unsigned features, Error *error);

// Leaves the texture bound to the sampler called `picture`.
void screen_filter_linearly(GLuint texture);

// These set the uniforms of shaders/light/tone.glsl's callers; and of light.frag, but for its maps and textures.
void screen_bind_background(GLuint program, const RenderSettings *settings);
void screen_bind_light(GLuint program, const LightRig *rig, const ShaderView *camera, const RenderSettings *settings,
                       Tile tile);

static inline vec3s direction_in_view(const ShaderView *camera, Vec3 direction)
{
    return glms_mat3_mulv(camera->to_view, to_floats(direction));
}
