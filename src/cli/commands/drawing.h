// What `render` and `bench` share: a scene, its camera and a renderer.
#pragma once

#include "cli/command.h"
#include "render/gl/device/gl_context.h"
#include "render/renderer.h"
#include "viewer/window.h"

// The words are in the order of RendererKind, RenderPass and TunedFor.
#define RENDERER_CHOICES "gpu|plain|cpu"
#define PASS_CHOICES "shaded|depth"
#define TUNED_FOR_FLAG                                                                                                 \
    {                                                                                                                  \
        "tuned-for", FLAG_CHOICE, "auto|hardware|software",                                                            \
            "Which of the gpu renderer's two paths; auto goes by the driver", .fallback = "auto"                       \
    }

// Starts zeroed. Close it whether or not the steps succeeded.
typedef struct {
    Scene *scene;
    Shape *shape;
    RenderSettings settings;
    HeadlessContext *context;
    Window *hidden_window; // for its context, where EGL gives none
    Renderer *renderer;
} Drawing;

// Reads the scene, and sets the picture's size and viewpoint. `camera` is the value of --camera.
bool drawing_load(Drawing *drawing, const Arguments *arguments, FlagValue size, FlagValue camera, Error *error);

// With `may_fall_back`, a machine that has no OpenGL gets the cpu renderer and a note.
bool drawing_start_renderer(Drawing *drawing, RendererKind kind, TunedFor tuned_for, bool may_fall_back, Error *error);

void drawing_close(Drawing *drawing);
