// The scene's picture in the window: which renderer draws it, with which shaders, and how far it has got.
#pragma once

#include "render/gl/frame/live_view.h"
#include "viewer/files/shader_watch.h"

typedef struct {
    RendererKind renderer; // gpu or plain
    TunedFor tuned_for;
} PictureChoice;

// Starts zeroed, apart from the choice and the folder to watch. Everything here needs the window's OpenGL context.
typedef struct {
    PictureChoice choice; // may be changed at any time
    bool in_gesture;      // likewise; the light rig and the ground hold still until it ends
    const Box *stage;     // likewise, as for live_view_set_stage
    LiveClip clip;        // likewise, as for live_view_set_clip; zeroed for none
    ShaderWatch shaders;

    LiveView *live;
    PictureChoice made_for;
    LiveStep step; // the last
    double preparing_since_s;
    double seconds, timed_since_s; // iTime, and the clock when the user's shaders began to read it
    bool is_late;                  // it has been preparing for long enough to say so
    bool field_is_edited;          // the user's shaders change what only the plain renderer follows
    Error shader_problem, problem; // empty when there is none
} Picture;

// Makes the live view, or makes it again if the choice has changed. False if there is none.
bool picture_follow_choice(Picture *picture, Error *error);
void picture_release(Picture *picture);

typedef enum { SHADERS_UNCHANGED, SHADERS_LOADED, SHADERS_BROKEN } ShaderNews;

ShaderNews picture_watch_shaders(Picture *picture, double now_s);

// In place of a step: shows no picture, and why.
void picture_refuse(Picture *picture, const char *reason);

// As live_view_step.
void picture_step(Picture *picture, const Shape *shape, const RenderSettings *settings);
