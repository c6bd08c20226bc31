// A picture that was read from a file.
#pragma once

#include "base/image.h"

enum { IMAGE_READ_MAX_SIDE = 4096 }; // of the result; every OpenGL that segmarch runs on has textures this large

typedef struct {
    Image image;   // but with premultiplied alpha, which filters without fringes
    double aspect; // the file's width over its height, which shrinking may round
} LoadedImage;
