// How DXF spells the names and the colours of layers.
#pragma once

#include "base/text/span.h"
#include "base/text/text.h"

#include <stdint.h>

enum { DXF_PLAIN_COLOR = 7 }; // black on white paper, and white on a black screen

// 0xRRGGBB for an AutoCAD Color Index from 1 to 255, and the index that comes nearest to a colour.
uint32_t dxf_color_of_index(int index);
int dxf_index_of_color(uint32_t color);

// The layer "0" is the group "main", and \U+00E9 stands for a character outside ASCII.
void dxf_append_group_name(Text *name, Span layer);
// False if the name has to change: it is too long, or has a character that no layer's may.
bool dxf_append_layer_name(Text *layer, const char *name);
