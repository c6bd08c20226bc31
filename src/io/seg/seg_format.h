// The native format, described in docs/formats.md.
#pragma once

#include "io/text/reader.h"
#include "io/text/writer.h"

Match seg_recognize(Span text);
bool seg_read(Reader *reader);
void seg_write(Writer *writer, const Scene *scene);
