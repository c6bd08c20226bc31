// A screenshot of any size, or a GIF, drawn off screen by a thread with an OpenGL context of its own while editing goes
// on.
#pragma once

#include "base/tasks/job.h"
#include "render/figure/caption_paint.h"
#include "render/figure/figure_options.h"
#include "render/renderer.h"
#include "viewer/editor.h"
#include "viewer/files/paths/path.h"
#include "viewer/tool_settings.h"
#include "viewer/window.h"

typedef struct {
    Path path;
    RenderSettings settings;
    FigureOptions figure;
    const char *shader_folder; // NULL for the built-in shaders
    RendererKind renderer;
    bool is_gif;
    GifOptions gif;
} ScreenshotRequest;

// Starts zeroed.
typedef struct {
    Job job;
    ScreenshotRequest request;
    SpareContext *context;
} Screenshot;

// The window's settings for a picture of the options' size. It shows all that the window does, with lines as thick.
RenderSettings screenshot_settings(RenderSettings window, ScreenshotOptions options);

// Turns a request into one for a GIF of what the window shows.
void screenshot_make_gif(ScreenshotRequest *request, RenderSettings window, GifOptions options);

// Adds the figure's captions to a finished picture, and writes it.
bool screenshot_write(const ScreenshotRequest *request, const Legend *legend, Image *image, Error *error);

// Draws the scene as it is now; later edits make no difference. Both tell the user how it went.
void screenshot_start(Screenshot *screenshot, Editor *editor, const ScreenshotRequest *request);
void screenshot_update(Screenshot *screenshot, Editor *editor);

// Cancels it, and waits.
void screenshot_stop(Screenshot *screenshot);
