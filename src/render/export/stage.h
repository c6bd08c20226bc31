// What surrounds the shape in an exported shader, as GLSL constants.
#pragma once

#include "base/text/text.h"
#include "render/export/part_graph.h"

// CENTER and REACH, of a sphere that holds the shape wherever its nodes go.
void stage_write_bounds(const PartGraph *graph, bool plays_clip, Text *text);

// The ground, the sun and the camera. Unless `clip_aspect` is 0, the camera frames the nodes' paths in such a picture.
void stage_write_view(const PartGraph *graph, Viewpoint viewpoint, double clip_aspect, Text *text);
