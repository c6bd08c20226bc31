#include "render/movie.h"

#include "scene/poses/posed_scene.h"

static bool plays_clip(const Movie *movie)
{
    return movie->options.stance.kind == STANCE_CLIP;
}

// A loop's last frame is the one before it starts again. On a turntable, it repeats a whole number of times in a turn.
static bool time_clip(Movie *movie, double fps, Error *error)
{
    const SceneClip *clip = &movie->scene->animation->clips[movie->options.stance.index];
    double duration = clip_duration(clip), steps = max_of(round(duration * fps), 1);
    if (movie->options.turntable_frames > 0) {
        double repeats = max_of(round(movie->frame_count / steps), 1);
        movie->clip_step = clip->loops ? repeats * duration / movie->frame_count : 1 / fps;
        return true;
    }
    double frames = duration > 0 ? steps + !clip->loops : 1;
    if (frames > MOVIE_MAX_FRAMES)
        return error_set(error, "the clip \"%s\" would have %.0f frames at %g a second, and the limit is %d",
                         clip->name, frames, fps, MOVIE_MAX_FRAMES);
    movie->frame_count = (int)frames;
    movie->clip_step = duration / steps;
    movie->seconds = duration > 0 ? frames * movie->clip_step : 1 / fps;
    return true;
}

bool movie_start(Movie *movie, Scene *scene, Shape *shape, MovieOptions options, Error *error)
{
    double fps = options.fps > 0 ? options.fps : MOVIE_DEFAULT_FPS;
    int frames = options.turntable_frames > 0 ? options.turntable_frames : 1;
    *movie =
        (Movie){options, scene, shape, .frame_count = frames, .seconds = frames / fps, .bounds = shape_bounds(shape)};
    if (!plays_clip(movie))
        return true;
    if (!time_clip(movie, fps, error))
        return false;
    if (!rig_build(&movie->rig, scene))
        return error_out_of_memory(error);
    for (int frame = movie->frame_count - 1; frame >= 0; frame--) {
        if (!movie_show(movie, frame, error))
            return false;
        movie->bounds = box_union(movie->bounds, shape_bounds(shape));
    }
    return true;
}

void movie_release(Movie *movie)
{
    rig_release(&movie->rig);
}

bool movie_show(Movie *movie, int frame, Error *error)
{
    if (!plays_clip(movie))
        return true;
    rig_evaluate(&movie->rig, movie->scene->animation,
                 stance_of_clip(movie->options.stance.index, frame * movie->clip_step));
    rig_place_nodes(&movie->rig, movie->scene);
    return shape_update(movie->shape, movie->scene, error);
}

// The sun goes round with the camera, so that the model seems to turn under it.
RenderSettings movie_settings(const Movie *movie, RenderSettings first, int frame)
{
    first.seconds += frame * movie->seconds / movie->frame_count;
    if (movie->options.turntable_frames == 0 || frame == 0)
        return first;
    RenderSettings settings = first;
    double turn = 2 * PI * frame / movie->frame_count;
    settings.viewpoint = viewpoint_orbit(first.viewpoint, turn, 0);
    settings.sun.heading.yaw += turn;
    return settings;
}

Viewpoint movie_frame_all(const Movie *movie, RenderSettings first)
{
    Viewpoint view = first.viewpoint;
    double aspect = (double)first.width / first.height;
    if (plays_clip(movie))
        view = first.viewpoint = viewpoint_frame(view, movie->bounds, aspect);
    double start = vec3_distance(view.eye, view.target), furthest = start;
    for (int frame = 1; frame < movie->options.turntable_frames; frame++) {
        Viewpoint fitted = viewpoint_frame(movie_settings(movie, first, frame).viewpoint, movie->bounds, aspect);
        furthest = max_of(furthest, vec3_distance(fitted.eye, view.target));
    }
    if (furthest > start)
        view.eye = vec3_add(view.target, vec3_scale(vec3_sub(view.eye, view.target), furthest / start));
    return view;
}
