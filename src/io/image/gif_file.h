// An animation as a looping GIF, through giflib.
#pragma once

#include "base/image.h"
#include "base/report.h"

enum { GIF_MAX_FPS = 50 }; // GIF counts in hundredths of a second, and browsers slow down a frame that lasts only one.

typedef struct {
    int frame_count;
    double seconds;   // of all the frames together
    bool transparent; // otherwise alpha is ignored
    // Asked once for each frame, in no fixed order. All have one size. The image becomes the writer's, even on failure.
    bool (*draw)(void *context, int frame, Image *image, Error *error);
    void *context;
} GifFrames;

// On failure, that of `draw` included, whatever was at the path is untouched.
bool gif_save(const GifFrames *frames, const char *path, Error *error);
