// The `#` comments of a .seg file, from reading to writing.
#pragma once

#include "reader.h"
#include "writer.h"

// Keeps a line's comment, if it has one.
bool seg_comment_keep(Reader *reader, Span line);

// Gives the comments kept since the last call to one record.
void seg_comments_place(Scene *scene, CommentPlace place, uint32_t index, bool last_is_trailing);

typedef struct {
    const Scene *scene;
    CommentPlace place;
    size_t next;
} CommentCursor;

// Writes the comments above a record; call it with rising indices. With `has_line`, returns the one for the record's
// own line, or "". Without, writes that too.
const char *seg_comments_write(Writer *writer, CommentCursor *cursor, uint32_t index, bool has_line);
