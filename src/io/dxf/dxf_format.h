// Lines in DXF, described in docs/lattices.md.
#pragma once

#include "io/text/reader.h"
#include "io/text/writer.h"

// Comments, which other programs skip, hold what release 12 has no place for.
#define DXF_Y_UP_COMMENT "segmarch: up y"    // in the header
#define DXF_GROUP_COMMENT "segmarch: group " // in a layer, before the name that the layer could not have

Match dxf_recognize(Span text);
Message dxf_declared_encoding(Span bytes);
bool dxf_read(Reader *reader);
void dxf_write(Writer *writer, const Scene *scene);
bool dxf_losses(const Scene *scene, FormatLosses *lost);
