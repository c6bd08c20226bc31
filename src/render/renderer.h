// Finished pictures from any of the three renderers.
#pragma once

#include "base/image.h"
#include "render/render_options.h"
#include "render/render_settings.h"

typedef enum { RENDERER_GPU, RENDERER_PLAIN, RENDERER_CPU } RendererKind;
typedef enum { PASS_SHADED, PASS_DEPTH } RenderPass;

typedef struct Renderer Renderer;

// `gpu` and `plain` need an OpenGL context, a window's or a headless one, to be current for as long as they live.
// NULL on failure.
Renderer *renderer_create(RendererKind kind, RenderLimits limits, Error *error);
void renderer_destroy(Renderer *renderer);

// Has `gpu` or `plain` use the shaders in a folder. On failure the error names the file and the line.
bool renderer_load_shaders(Renderer *renderer, const char *folder, Error *error);

// OpenGL's name for the device, or "cpu".
const char *renderer_device(const Renderer *renderer);

// The path that it takes; TUNED_FOR_AUTO for the cpu renderer.
TunedFor renderer_tuned_for(const Renderer *renderer);

// Each call below first catches up with the shape: cheaply, if it is the last call's shape after a few edits.

bool renderer_depth(Renderer *renderer, const Shape *shape, const RenderSettings *settings, DepthImage *image,
                    Error *error);

bool renderer_shaded(Renderer *renderer, const Shape *shape, const RenderSettings *settings, ShadeOptions options,
                     Image *image, Error *error);

// For timing: draws one whole frame from nothing, as if the camera had just moved, and waits until it is done.
bool renderer_frame(Renderer *renderer, const Shape *shape, const RenderSettings *settings, RenderPass pass,
                    Error *error);

// For timing: redraws what has been edited since the last call, at full size and as the viewer does in a drag, and
// waits until it is done. The first call draws everything, as `plain` and `cpu` do each time. The settings must not
// change.
bool renderer_redraw(Renderer *renderer, const Shape *shape, const RenderSettings *settings, Error *error);
