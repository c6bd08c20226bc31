// The `#` comments of a .seg file, from reading to writing.
#pragma once

#include "io/text/reader.h"
#include "io/text/writer.h"

// Keeps a line's comment, if it has one.
bool seg_comment_keep(Reader *reader, Span line);

// Gives the comments kept since the last call to one record.
void seg_comments_place(Scene *scene, CommentPlace place, uint32_t index, bool last_is_trailing);

// A scene's comments in the order of their records, for a writer that takes those in any order.
typedef struct {
    const Scene *scene;
    Comment *sorted;
} CommentIndex;

// False when out of memory. Free `sorted` afterwards.
bool seg_comments_index(CommentIndex *comments, const Scene *scene);

// Writes the comments above a record. With `has_line`, returns the one for the record's own line, or "". Without,
// writes that too.
const char *seg_comments_write(Writer *writer, const CommentIndex *comments, CommentPlace place, uint32_t index,
                               bool has_line);
