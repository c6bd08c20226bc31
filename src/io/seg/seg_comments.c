#include "io/seg/seg_comments.h"

#include "base/allocate.h"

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

static uint64_t record_of(CommentPlace place, uint32_t index)
{
    return (uint64_t)place << 32 | index;
}

// Text is stored in the order it is read, so the handles keep a record's comments in order.
static int compare_comments(const void *first, const void *second)
{
    const Comment *a = first, *b = second;
    uint64_t x = record_of(a->place, a->index), y = record_of(b->place, b->index);
    return x != y ? (x > y) - (x < y) : (a->text > b->text) - (a->text < b->text);
}

bool seg_comments_index(CommentIndex *comments, const Scene *scene)
{
    *comments = (CommentIndex){scene, allocate_zeroed(scene->comment_count, sizeof(Comment))};
    if (comments->sorted && scene->comment_count > 0) {
        memcpy(comments->sorted, scene->comments, scene->comment_count * sizeof(Comment));
        qsort(comments->sorted, scene->comment_count, sizeof(Comment), compare_comments);
    }
    return comments->sorted != NULL;
}

const char *seg_comments_write(Writer *writer, const CommentIndex *comments, CommentPlace place, uint32_t index,
                               bool has_line)
{
    const Comment *first = comments->sorted, *end = first + comments->scene->comment_count;
    for (const Comment *last = end; first < last;) {
        const Comment *middle = first + (last - first) / 2;
        if (record_of(middle->place, middle->index) < record_of(place, index))
            first = middle + 1;
        else
            last = middle;
    }
    const char *trailing = "";
    for (const Comment *comment = first; comment < end && comment->place == place && comment->index == index;
         comment++) {
        if (comment->trailing && has_line && !trailing[0]) {
            trailing = scene_text(comments->scene, comment->text);
        } else {
            writer_foreign_text(writer, scene_text(comments->scene, comment->text));
            writer_end_line(writer);
        }
    }
    return trailing;
}
