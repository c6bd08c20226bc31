// The frames of a clip, of a turntable, or of both at once. The light and the framing hold still throughout.
#pragma once

#include "render/render_settings.h"
#include "scene/poses/rig.h"

enum { MOVIE_DEFAULT_FPS = 25, MOVIE_MAX_FRAMES = 10000 };

// Zeroed, it is one frame of the scene as it is.
typedef struct {
    Stance stance;        // a clip is played whole
    int turntable_frames; // for one turn, or 0 to stand still
    double fps;           // 0 for the default
} MovieOptions;

typedef struct {
    MovieOptions options;
    Scene *scene;
    Shape *shape;
    Rig rig;
    int frame_count;
    double seconds;   // of all the frames together
    double clip_step; // from one frame to the next
    Box bounds;       // of the shape at rest and in all frames, for the light and the ground
} Movie;

// The movie borrows a scene and its shape, and moves their nodes. Release it even after a failure.
bool movie_start(Movie *movie, Scene *scene, Shape *shape, MovieOptions options, Error *error);
void movie_release(Movie *movie);

// Poses the scene and the shape for a frame. False when out of memory.
bool movie_show(Movie *movie, int frame, Error *error);

// A frame's settings, from those of the first.
RenderSettings movie_settings(const Movie *movie, RenderSettings first, int frame);

// Backs a viewpoint that frames the scene away, until every frame fits.
Viewpoint movie_frame_all(const Movie *movie, RenderSettings first);
