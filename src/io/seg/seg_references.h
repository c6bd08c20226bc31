// The `reference` record of a .seg file, from reading to writing. The file has a picture's path from its own folder,
// and the scene has it in full, so it is right wherever the scene is saved.
#pragma once

#include "io/text/reader.h"
#include "io/text/writer.h"

// `rest` follows the word "reference".
bool seg_reference_read(Reader *reader, Span rest);

// A line for each picture.
void seg_references_write(Writer *writer, const Scene *scene);
