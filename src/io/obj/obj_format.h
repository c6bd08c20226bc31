// Polylines in Wavefront OBJ, described in docs/formats.md.
#pragma once

#include "io/text/reader.h"
#include "io/text/writer.h"

Match obj_recognize(Span text);
bool obj_read(Reader *reader);
void obj_write(Writer *writer, const Scene *scene);
bool obj_losses(const Scene *scene, FormatLosses *lost);
