// POV-Ray 3.7 drawing a blended scene's depth pass, as one blob with a cylinder for each segment.
//
// Each cylinder reaches as far as its segment's blend does, and alone has its segment's mean radius. POV-Ray's falloff
// is another curve and nothing is taken back at joints, so its surface is near segmarch's but fatter.
#pragma once

#include "render/camera.h"

// Writes POV-Ray's input, for a perspective camera within 8 units of all the scene.
bool povray_prepare(const Scene *scene, const Camera *camera, Error *error);

// As POV-Ray reports them.
typedef struct {
    double parse_seconds, trace_seconds;
} PovrayTimes;

// Runs POV-Ray on what was last prepared, and fills `distances` as cpu_depth_draw does.
bool povray_draw(const Camera *camera, float *distances, PovrayTimes *times, Error *error);
