// Tables of segments, nodes or edges, with any separator, described in docs/tables.md.
#pragma once

#include "io/text/reader.h"
#include "io/text/writer.h"

bool csv_read(Reader *reader);
void csv_write(Writer *writer, const Scene *scene);
bool csv_losses(const Scene *scene, FormatLosses *lost);
void tsv_write(Writer *writer, const Scene *scene);
