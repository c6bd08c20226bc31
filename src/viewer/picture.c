#include "viewer/picture.h"

#include "base/os/platform.h"
#include "render/shader_source.h"

static const double LATE_SECONDS = 0.3;

bool picture_follow_choice(Picture *picture, Error *error)
{
    PictureChoice choice = picture->choice;
    if (picture->live && choice.renderer == picture->made_for.renderer &&
        choice.tuned_for == picture->made_for.tuned_for)
        return true;
    live_view_destroy(picture->live);
    picture->live = live_view_create(choice.renderer, choice.tuned_for, error);
    picture->made_for = choice;
    picture->step = (LiveStep){.state = LIVE_REFINING};
    picture->shaders = (ShaderWatch){.folder = picture->shaders.folder}; // So they are loaded again.
    return picture->live != NULL;
}

void picture_release(Picture *picture)
{
    live_view_destroy(picture->live);
    picture->live = NULL;
}

ShaderNews picture_watch_shaders(Picture *picture, double now_s)
{
    const char *folder = picture->shaders.folder;
    if (!shader_watch_changed(&picture->shaders, now_s))
        return SHADERS_UNCHANGED;
    picture->field_is_edited = shader_source_edits_field(folder);
    picture->shader_problem.text[0] = '\0';
    return live_view_load_shaders(picture->live, folder, &picture->shader_problem) ? SHADERS_LOADED : SHADERS_BROKEN;
}

void picture_refuse(Picture *picture, const char *reason)
{
    live_view_forget_picture(picture->live);
    picture->step = (LiveStep){.state = LIVE_FAILED};
    picture->is_late = false;
    error_write(&picture->problem, "%s", reason);
}

// Time stands still until a picture is ready, or a slow one would never be.
static void advance_time(Picture *picture)
{
    if (!live_view_is_timed(picture->live)) {
        picture->timed_since_s = picture->seconds = 0;
    } else if (picture->step.state != LIVE_PREPARING) {
        double now_s = platform_seconds();
        picture->timed_since_s = picture->timed_since_s == 0 ? now_s : picture->timed_since_s;
        picture->seconds = now_s - picture->timed_since_s;
    }
}

void picture_step(Picture *picture, const Shape *shape, const RenderSettings *settings)
{
    if (picture->step.state != LIVE_PREPARING)
        picture->preparing_since_s = platform_seconds();
    picture->problem.text[0] = '\0';
    live_view_set_gesture(picture->live, picture->in_gesture);
    live_view_set_stage(picture->live, picture->stage);
    live_view_set_clip(picture->live, picture->clip);
    advance_time(picture);
    RenderSettings timed = *settings;
    timed.seconds = picture->seconds;
    picture->step = live_view_step(picture->live, shape, &timed, &picture->problem);
    picture->is_late =
        picture->step.state == LIVE_PREPARING && platform_seconds() - picture->preparing_since_s > LATE_SECONDS;
}
