#include "render/gl/software/software.h"

#include <glad/gl.h>
#include <string.h>

enum { LEAST_CLUSTERS = 64 }; // Fewer parts are large ones, which seldom hide one another wholly.

bool software_is_driver(const char *device)
{
    static const char *const names[] = {"llvmpipe", "softpipe", "SwiftShader", "Software", "Basic Render"};
    for (size_t i = 0; device && i < COUNT_OF(names); i++)
        if (strstr(device, names[i]))
            return true;
    return false;
}

// llvmpipe shades each block along a quad's diagonal twice, which for a thin quad is nearly every block. It draws a
// wide line as one shape, and exactly where it should.
void software_init(Software *software)
{
    const char *device = (const char *)glGetString(GL_RENDERER);
    GLint flags = 0;
    if (!device || strncmp(device, "llvmpipe", strlen("llvmpipe")) != 0)
        return;
    glGetIntegerv(GL_CONTEXT_FLAGS, &flags);
    software->has_wide_lines = !(flags & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT);
}

static size_t pixel_count(const Software *software)
{
    return (size_t)software->view->view.camera.width * (size_t)software->view->view.camera.height;
}

bool software_begin_pass(Software *software, const ShaderView *view, const Visible *visible)
{
    software->view = view;
    software->in_use = visible->capsule_cost > (double)pixel_count(software) && visible->count >= LEAST_CLUSTERS;
    if (!software->in_use)
        return true;
    size_t count = pixel_count(software);
    if (!ARRAY_RESERVE(software->depths, software->capacity, count))
        return false;
    for (size_t i = 0; i < count; i++)
        software->depths[i] = 1;
    return true;
}

bool software_read_depths(Software *software)
{
    const Camera *camera = &software->view->view.camera;
    software->in_use = ARRAY_RESERVE(software->depths, software->capacity, pixel_count(software));
    if (software->in_use)
        glReadPixels(0, 0, camera->width, camera->height, GL_DEPTH_COMPONENT, GL_FLOAT, software->depths);
    return software->in_use;
}

void software_release(Software *software)
{
    free(software->depths);
    free(software->floats);
    *software = (Software){0};
}

bool software_hides(const Software *software, Footprint footprint)
{
    if (!software || !software->in_use)
        return false;
    Tile pixels = footprint.pixels;
    for (int y = pixels.y; y < pixels.y + pixels.height; y++) {
        const float *row = software->depths + (size_t)y * (size_t)software->view->view.camera.width + pixels.x;
        int shows = 0;
        for (int x = 0; x < pixels.width; x++)
            shows |= row[x] >= footprint.nearest;
        if (shows)
            return false;
    }
    return true;
}
