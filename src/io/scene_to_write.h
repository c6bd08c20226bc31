// A scene as a format's writer gets it: with somas unfolded, in the format's unit, and without the faces, cuts, paint
// and hidden groups that it cannot hold.
#pragma once

#include "io/scene_format.h"

typedef struct {
    const Scene *scene;
    Scene *copy;       // NULL unless one was needed; the caller's to destroy, even on failure
    FormatLosses lost; // what the writer need not report
} SceneToWrite;

bool scene_to_write(const Scene *scene, SceneFormat format, SceneToWrite *result, Error *error);

bool scene_format_converts_unit(const Scene *scene, const SceneFormatInfo *format);
