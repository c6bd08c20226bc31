// A lesson's text, controls and drawing, which take the place of all the panels while it is open.
#pragma once

#include "render/render_settings.h"
#include "viewer/lessons/lesson.h"
#include "viewer/window.h"

// Sizes the lesson's view to the window, and frames it clear of the text.
void lesson_screen_place(Lesson *lesson, WindowSize size);

// The picture under the drawing.
RenderSettings lesson_screen_settings(const Lesson *lesson);

// Both are for within a frame of the interface. The controls may open another lesson, or close this one.
void lesson_screen_draw(const Lesson *lesson);
void lesson_screen_show(Lesson *lesson, WindowSize size);
