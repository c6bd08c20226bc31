// Pictures as files. On failure, whatever was at the path is untouched.
#pragma once

#include "base/image.h"
#include "base/report.h"

bool png_save(const Image *image, const char *path, Error *error);
bool pfm_save(const DepthImage *image, const char *path, Error *error);
