// What surrounds the shape in an exported shader, as GLSL constants.
#pragma once

#include "render/export/part_graph.h"
#include "render/export/scene_shader.h"

// CENTER and REACH, of a sphere that holds the shape wherever its nodes go.
void stage_write_bounds(const PartGraph *graph, bool plays_clip, Text *text);

// The ground, the sun and the camera.
void stage_write_view(const PartGraph *graph, bool plays_clip, const ShaderOptions *options, Text *text);
