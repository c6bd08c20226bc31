#include "io/text/writer.h"

#include "base/text/number.h"
#include "io/text/one_line.h"
#include "io/text/settings_comment.h"

enum { FLUSH_SIZE = 1 << 16 };

void writer_fail(Writer *writer, const char *why)
{
    if (!writer->failure)
        writer->failure = why;
}

void writer_text(Writer *writer, const char *text)
{
    text_append(writer->buffer, text);
}

void writer_foreign_text(Writer *writer, const char *text)
{
    text_append_as_line(writer->buffer, span_of(text));
}

static void append_field(Writer *writer, const char *field, const char *end)
{
    const char *start = field[0] ? field : field + 1;
    text_append_bytes(writer->buffer, start, (size_t)(end - start));
}

void writer_integer(Writer *writer, char before, int64_t value)
{
    char field[24] = {before};
    append_field(writer, field, number_write_integer(field + 1, value));
}

static void append_number(Writer *writer, char before, double value, char *(*write)(char *, double))
{
    if (!(fabs(value) <= SCENE_MAX_VALUE))
        writer_fail(writer, "a coordinate, a radius or the blend is past the limit of 1e15");
    if (writer->failure) // Nothing will be kept, so get to the end quickly.
        return;
    char field[1 + sizeof(NumberText)];
    field[0] = before;
    append_field(writer, field, write(field + 1, value));
}

void writer_number(Writer *writer, char before, double value)
{
    append_number(writer, before, value, number_write);
}

void writer_plain_number(Writer *writer, char before, double value)
{
    append_number(writer, before, value, number_write_plain);
}

void writer_flush(Writer *writer)
{
    Text *buffer = writer->buffer;
    if (buffer->failed)
        writer_fail(writer, "out of memory");
    if (!writer->stream || buffer->size == 0)
        return;
    if (!writer->failure &&
        !progress_update(writer->progress, fmin((double)writer->lines / (double)(writer->expected_lines + 1), 0.99)))
        writer_fail(writer, "cancelled");
    if (!writer->failure)
        (void)fwrite(buffer->bytes, 1, buffer->size, writer->stream); // The stream remembers an error.
    writer->flushed += buffer->size;
    buffer->size = 0;
}

void writer_end_line(Writer *writer)
{
    size_t end = writer->flushed + writer->buffer->size;
    if (end - writer->line_start > LINE_MAX_BYTES)
        writer_fail(writer, "a line would be longer than the limit of 64 MiB");
    if (end >= FILE_MAX_BYTES)
        writer_fail(writer, "the file would be larger than the limit of 1 GiB");
    text_append_bytes(writer->buffer, "\n", 1);
    writer->lines++;
    writer->line_start = writer->flushed + writer->buffer->size;
    if (writer->buffer->size >= FLUSH_SIZE)
        writer_flush(writer);
}

void writer_settings_comment(Writer *writer, const Scene *scene)
{
    Message comment = settings_comment_of(scene);
    if (comment.text[0])
        writer_comment(writer, comment.text);
}

void writer_comment(Writer *writer, const char *note)
{
    writer_text(writer, note[0] == '#' ? "" : note[0] ? "# " : "#");
    writer_foreign_text(writer, note);
    writer_end_line(writer);
}
