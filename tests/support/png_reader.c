#include "png_reader.h"

#include "scratch.h"
#include "testing.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

Image picture_read_png(const char *path)
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&png, path))
        fail_msg("%s: %s", path, png.message);
    png.format = PNG_FORMAT_RGBA;
    Image image = {(int)png.width, (int)png.height, scratch_memory((size_t)4 * png.width * png.height)};
    assert_true(png_image_finish_read(&png, NULL, image.rgba, 0, NULL));
    return image;
}

DepthImage picture_read_pfm(const char *path)
{
    size_t size = 0;
    const char *bytes = scratch_read(path, &size);
    assert_int_equal(strncmp(bytes, "Pf\n", 3), 0);
    char *rest = NULL;
    size_t width = strtoul(bytes + 3, &rest, 10), height = strtoul(rest, &rest, 10), row_size = width * sizeof(float);
    assert_int_equal(strncmp(rest, "\n-1.0\n", 6), 0);
    assert_int_equal(bytes + size - (rest + 6), height * row_size);
    DepthImage image = {(int)width, (int)height, scratch_memory(height * row_size)};
    for (size_t y = 0; y < height; y++)
        memcpy(image.distances + y * width, bytes + size - (y + 1) * row_size, row_size);
    return image;
}
