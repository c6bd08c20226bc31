// Reading back the pictures that the program writes. The pixels live until the test program ends, so do not free them.
#pragma once

#include "base/image.h"

Image picture_read_png(const char *path);
DepthImage picture_read_pfm(const char *path);
