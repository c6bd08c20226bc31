#include "software.h"

#include <glad/gl.h>
#include <string.h>

bool software_is_driver(const char *device)
{
    static const char *const names[] = {"llvmpipe", "softpipe", "SwiftShader", "Software", "Basic Render"};
    for (size_t i = 0; device && i < COUNT_OF(names); i++)
        if (strstr(device, names[i]))
            return true;
    return false;
}

const float *software_read_depths(float **depths, size_t *capacity, int width, int height)
{
    if (!ARRAY_RESERVE(*depths, *capacity, (size_t)width * (size_t)height))
        return NULL;
    glReadPixels(0, 0, width, height, GL_DEPTH_COMPONENT, GL_FLOAT, *depths);
    return *depths;
}
