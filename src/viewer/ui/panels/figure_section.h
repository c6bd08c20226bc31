// The controls for how the scene is pictured: figures, the slice and screenshots.
#pragma once

#include "render/figure/figure_options.h"
#include "render/render_settings.h"
#include "viewer/tool_settings.h"
#include "viewer/window.h"

// For the View menu. `shows_section` is toggled by its item.
void figure_menu_items(FigureOptions *options, bool *shows_section);
void figure_section_show(FigureOptions *options, bool orthographic);

// Returns the axis that was clicked, or -1.
int slice_section_show(Slice *slice, Box bounds, double label_width);

// For the screenshot dialog.
void figure_screenshot_options(ScreenshotOptions *options, WindowSize window);

// The same for a GIF.
void figure_gif_options(GifOptions *options, const Scene *scene);
