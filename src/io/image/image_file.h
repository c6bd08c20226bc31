// Pictures as files. On failure, whatever was at the path is untouched.
#pragma once

#include "base/image.h"
#include "io/file_type.h"

extern const FileType png_type, gif_type, pfm_type;
FileTypes image_file_type;

bool png_save(const Image *image, const char *path, Error *error);
bool pfm_save(const DepthImage *image, const char *path, Error *error);
