// Reads a PNG or a JPEG, to show on a screen.
#pragma once

#include "base/image.h"
#include "io/file_type.h"

enum { IMAGE_READ_MAX_SIDE = 4096 }; // of the result; every OpenGL that segmarch runs on has textures this large

FileTypes image_read_file_type;

typedef struct {
    Image image;   // but with premultiplied alpha, which filters without fringes
    double aspect; // the file's width over its height, which shrinking may round
} LoadedImage;

// The content decides the format. A photograph is turned upright as its Exif data says, and a large picture is shrunk.
// Refuses a file over 256 MiB, or with too many pixels, before decoding it. An error does not name the file.
bool image_load(const char *path, LoadedImage *loaded, Error *error);

// The same from memory.
bool image_decode(const uint8_t *bytes, size_t size, LoadedImage *loaded, Error *error);
