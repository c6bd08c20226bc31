// Lines in ASCII DXF, described in docs/lattices.md.
#pragma once

#include "io/text/reader.h"
#include "io/text/writer.h"

Match dxf_recognize(Span text);
Message dxf_declared_encoding(Span bytes);
bool dxf_read(Reader *reader);
void dxf_write(Writer *writer, const Scene *scene);
bool dxf_losses(const Scene *scene, FormatLosses *lost);
