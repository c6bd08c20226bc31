// PNG and JPEG to pixels, as they are stored. Each refuses too many pixels before decoding any.
#pragma once

#include "base/report.h"
#include "io/image/loaded_image.h"

#include <stddef.h>

// The alpha is not premultiplied. Free `image.rgba` after a failure too.
bool png_decode(const uint8_t *bytes, size_t size, LoadedImage *stored, Error *error);

// The same, but a large picture is shrunk as it is decoded, toward IMAGE_READ_MAX_SIDE.
bool jpeg_decode(const uint8_t *bytes, size_t size, LoadedImage *stored, Error *error);
