// Lines in legacy VTK, described in docs/lattices.md.
#pragma once

#include "io/text/reader.h"
#include "io/text/writer.h"

Match vtk_recognize(Span text);
bool vtk_read(Reader *reader);
void vtk_write(Writer *writer, const Scene *scene);
bool vtk_losses(const Scene *scene, FormatLosses *lost);
bool vtk_is_binary(Span bytes);
