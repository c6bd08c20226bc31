// What drawing needs for as long as the OpenGL context lives, whatever the shape and the view.
#pragma once

#include "render/gl/device/data_texture.h"
#include "render/gl/device/pacer.h"
#include "render/gl/device/programs.h"
#include "render/render_options.h"

enum { DEVICE_INDEXED_QUADS = 8192 }; // in one draw call; their corners must fit in 16 bits

typedef struct {
    RenderLimits limits; // with every field filled in
    bool has_wide_lines; // which the software path draws in place of thin quads
    bool draws_on_cpu;   // whichever path it is tuned for
    Programs programs;
    Pacer pacer;
    GLuint vertex_array, quad_indices; // No shader has attributes: each finds its data from gl_VertexID.
    DataStream lists, rows;            // carry each batch to the device
} Device;

// Needs a current context. Asks the driver for the limits that are 0.
void device_init(Device *device, RenderLimits limits);
void device_release(Device *device);

static inline bool device_is_software(const Device *device)
{
    return device->limits.tuned_for == TUNED_FOR_SOFTWARE;
}

// Sets the OpenGL state that all passes assume, and that a user interface may have changed.
void device_reset_state(const Device *device);

// Runs the current program at every pixel.
void device_draw_screen(const Device *device);

// As gl_read_pixels, for the values of a depth texture.
bool device_read_depths(Device *device, GLuint texture, int width, int height, float *top_left, int row_pixels,
                        Error *error);
