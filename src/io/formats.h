// The reader and the writer of each scene format, for scene_file.c.
#pragma once

#include "reader.h"
#include "writer.h"

// Whether the text starts the way the format does.
bool swc_recognize(Span text);

bool seg_read(Reader *reader);
bool swc_read(Reader *reader);

void seg_write(Writer *writer, const Scene *scene);
