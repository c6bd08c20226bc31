#include "seg_comments.h"

bool seg_comment_keep(Reader *reader, Span line)
{
    Span comment = span_from(line, span_before(line, '#').size);
    return comment.size == 0 || scene_add_comment(reader->scene, comment.bytes, comment.size) ||
           reader_out_of_memory(reader);
}

void seg_comments_place(Scene *scene, CommentPlace place, uint32_t index, bool last_is_trailing)
{
    for (size_t i = scene->comment_count; i-- > 0 && scene->comments[i].place == COMMENT_AT_END;)
        scene->comments[i] =
            (Comment){place, index, scene->comments[i].text, last_is_trailing && i + 1 == scene->comment_count};
}

const char *seg_comments_write(Writer *writer, CommentCursor *cursor, uint32_t index, bool has_line)
{
    const char *trailing = "";
    for (; cursor->next < cursor->scene->comment_count; cursor->next++) {
        const Comment *comment = &cursor->scene->comments[cursor->next];
        if (comment->place != cursor->place)
            continue;
        if (comment->index > index)
            break;
        if (comment->trailing && has_line) {
            trailing = scene_text(cursor->scene, comment->text);
        } else {
            writer_foreign_text(writer, scene_text(cursor->scene, comment->text));
            writer_end_line(writer);
        }
    }
    return trailing;
}
