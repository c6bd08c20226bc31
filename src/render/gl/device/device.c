#include "render/gl/device/device.h"

#include "base/allocate.h"
#include "render/gl/device/gl_context.h"
#include "render/gl/device/target.h"

#include <string.h>

static bool is_software_rasteriser(const char *name)
{
    static const char *const names[] = {"llvmpipe", "softpipe", "SwiftShader", "Software", "Basic Render"};
    for (size_t i = 0; name && i < COUNT_OF(names); i++)
        if (strstr(name, names[i]))
            return true;
    return false;
}

// llvmpipe shades each block along a quad's diagonal twice, which for a thin quad is nearly every block. It draws a
// wide line as one primitive, and exactly where it should.
static bool has_wide_lines(const char *name)
{
    GLint flags = 0;
    if (!name || gl_is_es() || strncmp(name, "llvmpipe", strlen("llvmpipe")) != 0)
        return false;
    glGetIntegerv(GL_CONTEXT_FLAGS, &flags);
    return !(flags & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT);
}

static int limit_of(GLenum name, int lowered, int most_useful)
{
    GLint limit = 0;
    glGetIntegerv(name, &limit);
    limit = limit > 0 && limit < most_useful ? limit : most_useful;
    return lowered > 0 && lowered < limit ? lowered : limit;
}

static void create_quad_indices(Device *device)
{
    static const int corners[6] = {0, 1, 2, 2, 1, 3};
    uint16_t indices[6 * DEVICE_INDEXED_QUADS];
    for (int i = 0; i < 6 * DEVICE_INDEXED_QUADS; i++)
        indices[i] = (uint16_t)(i / 6 * 4 + corners[i % 6]);
    glGenVertexArrays(1, &device->vertex_array);
    glGenBuffers(1, &device->quad_indices);
    glBindVertexArray(device->vertex_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, device->quad_indices);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices, GL_STATIC_DRAW);
}

void device_init(Device *device, RenderLimits limits)
{
    const char *name = (const char *)glGetString(GL_RENDERER);
    if (limits.tuned_for == TUNED_FOR_AUTO) { // The software path reads depths back, which OpenGL ES cannot.
        limits.culls_on_host = is_software_rasteriser(name);
        limits.tuned_for = limits.culls_on_host && !gl_is_es() ? TUNED_FOR_SOFTWARE : TUNED_FOR_HARDWARE;
    }
    limits.culls_on_host = limits.culls_on_host || limits.tuned_for == TUNED_FOR_SOFTWARE;
    limits.uniform_block_bytes = limit_of(GL_MAX_UNIFORM_BLOCK_SIZE, limits.uniform_block_bytes, 65536);
    limits.tile_side = limit_of(GL_MAX_TEXTURE_SIZE, limits.tile_side, 4096);
    *device =
        (Device){.limits = limits, .has_wide_lines = limits.tuned_for == TUNED_FOR_SOFTWARE && has_wide_lines(name)};
    device->programs.software = device_is_software(device);
    device->programs.part_rows = limits.uniform_block_bytes / (int)sizeof(uint32_t[4]); // a uvec4 each
    pacer_init(&device->pacer, device_is_software(device));
    device->draws_on_cpu = is_software_rasteriser(name);
    create_quad_indices(device);
}

void device_release(Device *device)
{
    pacer_release(&device->pacer);
    programs_release(&device->programs);
    glDeleteVertexArrays(1, &device->vertex_array);
    glDeleteBuffers(1, &device->quad_indices);
    data_stream_release(&device->lists);
    data_stream_release(&device->rows);
}

void device_reset_state(const Device *device)
{
    glActiveTexture(GL_TEXTURE0);
    glDisable(GL_CULL_FACE);
    glDisable(GL_DITHER);
    if (device_is_software(device))
        glEnable(GL_PROGRAM_POINT_SIZE);
}

void device_draw_screen(const Device *device)
{
    glBindVertexArray(device->vertex_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

bool device_read_depths(Device *device, GLuint texture, int width, int height, float *top_left, int row_pixels,
                        Error *error)
{
    Target bytes = {0};
    bool ok = target_bind(&bytes, (TargetFormat){.color = GL_RGBA8}, width, height, error) &&
              programs_use(&device->programs, PROGRAM_DEPTH_BYTES, 0, error);
    if (ok) {
        glDisable(GL_DEPTH_TEST);
        glDisable(GL_SCISSOR_TEST);
        glDisable(GL_BLEND);
        glDisable(GL_DITHER);
        uniform_texture("depths", texture);
        device_draw_screen(device);
        pacer_wait(&device->pacer, 0); // A page goes on with its input meanwhile, which it cannot during a read.
        gl_read_pixels(width, height, top_left, row_pixels);
    }
    target_release(&bytes);
    return ok;
}
