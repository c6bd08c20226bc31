// Marching a shape from one view into a target, a slice of the work at a time.
#pragma once

#include "patches.h"
#include "target.h"
#include "upload.h"

typedef enum {
    MARCH_DEPTH = 0,
    MARCH_SURFACE = WITH_SURFACE, // depth, with normals and colours in the target's colour texture
    MARCH_STEPS = WITH_STEPS,     // the steps taken, and the marches that gave up, in its colour texture
} MarchOutput;

// A view as shaders/march/view.glsl has it.
typedef struct {
    View view;
    mat3s to_view;
    vec3s eye;
    double scale;       // from scene units to the shaders'
    double depth_scale; // from the shaders' units to the depth buffer's
} ShaderView;

// A pass draws the capsules, in slabs from front to back, and then the blend, as fillets or as patches.
typedef enum { PHASE_CAPSULES, PHASE_FILLETS, PHASE_PATCHES, PHASE_OVER } MarchPhase;

typedef struct {
    bool plain; // the textbook shader rather than the tuned ones
    Programs programs;
    Upload upload;
    GLuint vertex_array, quad_indices;
    TextureBuffer draw_lists[DRAW_KINDS], patch_rows, patch_parts;
    Target sharp_depth;
    Visible visible;
    Patches patches;
    float *depths; // read back, to leave out what is hidden
    size_t depth_capacity;

    // The pass in progress.
    ShaderView view;
    MarchOutput output;
    Target *target;
    MarchPhase phase;
    size_t clusters_listed;
    bool in_slabs;
    DrawKind kind;
    size_t drawn; // of that kind, or of the patches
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
    return marcher->phase == PHASE_OVER;
}

// The whole of a pass.
bool march(Marcher *marcher, const Shape *shape, const View *view, MarchOutput output, Target *target, Error *error);

// Gives the current program all that shaders/march/view.glsl declares.
void shader_view_bind(const ShaderView *view, GLuint program);

// Runs the current program at every pixel.
void draw_screen(const Marcher *marcher);
