// Scaling a whole scene. It is not recorded for undo.
#pragma once

#include "scene/scene.h"

// Multiplies every length by a factor above 0: positions, radii, blends, soft edges, planes, the camera, reference
// pictures and a tracing's # OFFSET. The unit stays. False if one would pass SCENE_MAX_VALUE, or when out of memory.
bool scene_scale(Scene *scene, double factor, Error *error);

// The same true size in another unit. If either unit is unknown, nothing changes.
bool scene_convert_unit(Scene *scene, Unit unit, Error *error);

// For a note to the user: "scaled by 25.4, from inches to millimetres".
Message scene_conversion_phrase(Unit from, Unit to);
