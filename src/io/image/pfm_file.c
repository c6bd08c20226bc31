// Depth as a greyscale Portable Float Map: a text header, then little-endian floats, bottom row first.
#include "io/image/image_file.h"

#include "base/allocate.h"
#include "base/os/platform.h"

#include <string.h>

static void encode_row(const float *distances, size_t width, uint8_t *bytes)
{
    for (size_t x = 0; x < width; x++) {
        uint32_t bits = 0;
        memcpy(&bits, &distances[x], sizeof bits);
        for (size_t i = 0; i < 4; i++)
            bytes[4 * x + i] = (uint8_t)(bits >> 8 * i);
    }
}

bool pfm_save(const DepthImage *image, const char *path, Error *error)
{
    size_t width = (size_t)image->width;
    uint8_t *row = allocate_zeroed(width, 4);
    AtomicFile file;
    bool ok = (row || error_out_of_memory(error)) && atomic_file_open(&file, path, error);
    if (ok) {
        // The commit checks these writes.
        (void)fprintf(file.stream, "Pf\n%d %d\n-1.0\n", image->width, image->height);
        for (size_t y = (size_t)image->height; y-- > 0;) {
            encode_row(image->distances + y * width, width, row);
            (void)fwrite(row, 4, width, file.stream);
        }
        ok = atomic_file_commit(&file, error);
    }
    free(row);
    return ok;
}
