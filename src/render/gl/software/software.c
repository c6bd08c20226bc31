#include "render/gl/software/software.h"

#include <glad/gl.h>
#include <string.h>

enum { LEAST_CLUSTERS = 64 }; // Fewer parts are large ones, which seldom hide one another wholly.

static size_t pixel_count(const SoftwareCuller *culler)
{
    return (size_t)culler->view->view.camera.width * (size_t)culler->view->view.camera.height;
}

static bool reserve_depths(SoftwareCuller *culler)
{
    if (!ARRAY_RESERVE(culler->depths, culler->capacity, pixel_count(culler) + CULL_LANES))
        return false;
    for (size_t i = 0; i < CULL_LANES; i++)
        culler->depths[pixel_count(culler) + i] = 1;
    return true;
}

bool software_begin_pass(SoftwareCuller *culler, const ShaderView *view, const Visible *visible, bool has_wide_lines)
{
    culler->has_wide_lines = has_wide_lines;
    culler->view = view;
    culler->wanted.marks = NULL;
    size_t count = pixel_count(culler);
    culler->in_use = visible->capsule_cost > (double)count && visible->count >= LEAST_CLUSTERS;
    if (!culler->in_use)
        return true;
    if (!reserve_depths(culler))
        return false;
    for (size_t i = 0; i < count; i++)
        culler->depths[i] = 1;
    return true;
}

void software_keep_to(SoftwareCuller *culler, WantedSquares wanted)
{
    int width = culler->view->view.camera.width, height = culler->view->view.camera.height, side = wanted.side_px;
    culler->wanted = wanted;
    for (int y = 0; culler->in_use && wanted.marks && y < height; y++) {
        const uint8_t *mark = wanted.marks + (size_t)(y / side) * (size_t)wanted.row_length;
        float *row = culler->depths + (size_t)y * (size_t)width;
        for (int x = 0; x < width; x += side)
            if (!*mark++)
                memset(row + x, 0, (size_t)(width - x < side ? width - x : side) * sizeof *row);
    }
}

bool software_read_depths(SoftwareCuller *culler)
{
    const Camera *camera = &culler->view->view.camera;
    culler->in_use = reserve_depths(culler);
    if (culler->in_use)
        glReadPixels(0, 0, camera->width, camera->height, GL_DEPTH_COMPONENT, GL_FLOAT, culler->depths);
    software_keep_to(culler, culler->wanted);
    return culler->in_use;
}

bool software_hides(const SoftwareCuller *culler, Footprint footprint)
{
    if (!culler || !culler->in_use)
        return false;
    Tile pixels = footprint.pixels;
    for (int y = pixels.y; y < pixels.y + pixels.height; y++) {
        const float *row = culler->depths + (size_t)y * (size_t)culler->view->view.camera.width + pixels.x;
        int shows = 0;
        for (int x = 0; x < pixels.width; x++)
            shows |= row[x] >= footprint.nearest;
        if (shows)
            return false;
    }
    return true;
}
