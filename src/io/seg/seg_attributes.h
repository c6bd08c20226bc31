// The attributes at the end of a `node` line, as the table in scene/node_style.c describes them. Bare words come first,
// and then `key=value` fields.
#pragma once

#include "io/text/reader.h"
#include "io/text/writer.h"

// A key that this version of .seg does not have is kept in `style->keys`.
bool seg_attributes_read(Reader *reader, Span rest, int64_t version, NodeStyle *style);

// All but `style->keys`.
void seg_attributes_write(Writer *writer, const NodeStyle *style);
