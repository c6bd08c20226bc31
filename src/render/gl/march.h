// Marching a shape from one view into a target, a slice of the work at a time.
#pragma once

#include "target.h"
#include "upload.h"
#include "visible.h"

typedef enum {
    MARCH_DEPTH = 0,
    MARCH_SURFACE = WITH_SURFACE, // depth, with normals and colours in the target's two colour textures
    MARCH_STEPS = WITH_STEPS,     // no depth; the steps taken, and the marches that gave up, in its one
} MarchOutput;

// A view as shaders/view.glsl has it.
typedef struct {
    View view;
    mat3s to_view;
    vec3s eye;
    double scale;       // from scene units to the shaders'
    double depth_scale; // from the shaders' units to the depth buffer's
} ShaderView;

typedef struct {
    bool plain;    // the textbook shader rather than the tuned ones
    bool software; // the driver draws on the CPU
    Programs programs;
    Upload upload;
    GLuint vertex_array, quad_indices;
    TextureBuffer draw_list;
    Target sharp_depth;
    Visible visible;

    // The pass in progress.
    ShaderView view;
    MarchOutput output;
    Target *target;
    DrawKind kind;
    size_t drawn; // of that kind
    bool has_sharp_depth;
} Marcher;

// Needs a zeroed struct.
void marcher_init(Marcher *marcher, bool plain, RenderLimits limits);
void marcher_release(Marcher *marcher);

// Call this before a pass whenever the shape or the viewpoint has changed. It also resets OpenGL's state.
bool marcher_prepare(Marcher *marcher, const Shape *shape, Viewpoint viewpoint, Error *error);

// Clears the target and finds what is in view. The shape must not change until the pass is over or abandoned.
bool march_begin(Marcher *marcher, const Shape *shape, const View *view, MarchOutput output, Target *target,
                 Error *error);
// Draws about `budget` more of the pass, in the units of DrawLists.cost.
bool march_continue(Marcher *marcher, const Shape *shape, double budget, Error *error);

static inline bool march_is_over(const Marcher *marcher)
{
    return marcher->kind == DRAW_KINDS;
}

// The whole of a pass.
bool march(Marcher *marcher, const Shape *shape, const View *view, MarchOutput output, Target *target, Error *error);

// Gives the current program all that shaders/view.glsl declares.
void shader_view_bind(const ShaderView *view, GLuint program);

// Runs the current program at every pixel.
void draw_screen(const Marcher *marcher);
