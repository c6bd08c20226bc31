// Reads a PNG or a JPEG, to show on a screen.
#pragma once

#include "io/file_type.h"
#include "io/image/loaded_image.h"

FileTypes image_read_file_type;

// The content decides the format. A photograph is turned upright as its Exif data says, and a large picture is shrunk.
// Refuses a file over 256 MiB, or with too many pixels, before decoding it. An error does not name the file.
bool image_load(const char *path, LoadedImage *loaded, Error *error);

// The same from memory.
bool image_decode(const uint8_t *bytes, size_t size, LoadedImage *loaded, Error *error);
