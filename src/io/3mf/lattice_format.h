// 3MF beam lattices, described in docs/lattices.md.
#pragma once

#include "io/text/reader.h"
#include "io/text/writer.h"

Match lattice_recognize(Span bytes);
bool lattice_read(Reader *reader);
void lattice_write(Writer *writer, const Scene *scene);
bool lattice_losses(const Scene *scene, FormatLosses *lost);
