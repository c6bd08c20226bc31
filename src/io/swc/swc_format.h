// SWC tracings of neurons, described in docs/tracings.md.
#pragma once

#include "io/text/reader.h"
#include "io/text/writer.h"

Match swc_recognize(Span text);
bool swc_read(Reader *reader);
void swc_write(Writer *writer, const Scene *scene);
bool swc_losses(const Scene *scene, FormatLosses *lost);

// Whether rows of numbers have ids that rise, and parents among the ids above.
bool swc_could_be(Span text);
