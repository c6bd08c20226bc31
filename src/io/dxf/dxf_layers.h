// How DXF spells the names and the colours of layers.
#pragma once

#include "base/text/span.h"
#include "base/text/text.h"

#include <stdint.h>

enum { DXF_PLAIN_COLOR = 7 }; // black on white paper, and white on a black screen

// 0xRRGGBB for an AutoCAD Color Index from 1 to 255, and the index that comes nearest to a colour.
uint32_t dxf_color_of_index(int index);
int dxf_index_of_color(uint32_t color);

// Converters from the five code pages of \M+ escapes, each opened when it is first needed. Starts zeroed.
typedef struct {
    void *converters[5];
} DxfCodePages;

void dxf_code_pages_release(DxfCodePages *pages);

// As UTF-8. \U+00E9 is a UTF-16 code unit, and \M+5C1BA is two bytes in the fifth of those code pages.
void dxf_append_unescaped(Text *name, Span escaped, DxfCodePages *pages);
// As ASCII, with \U+ escapes.
void dxf_append_escaped(Text *escaped, const char *name);

// The nearest name that release 12 allows, still unescaped: at most 31 letters, digits, '$', '-' and '_'. With a
// `number` above 0 it ends in that, to tell it from another.
Message dxf_plain_layer_name(const char *name, uint32_t number);
