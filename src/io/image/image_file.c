#include "io/image/image_file.h"

const FileType png_type = {.extension = ".png", .title = "PNG"}, pfm_type = {.extension = ".pfm", .title = "PFM"};
const FileType gif_type = {.extension = ".gif", .title = "GIF"};

const FileType *image_file_type(size_t index)
{
    static const FileType *const types[] = {&png_type, &gif_type, &pfm_type, NULL};
    return types[index];
}
