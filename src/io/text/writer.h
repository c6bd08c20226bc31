// What the writers of all scene formats share: quick buffered lines that stay within what the readers accept.
#pragma once

#include "io/scene_format.h"

#include <stdio.h>

struct Writer {
    const char *name;
    FILE *stream; // NULL keeps everything in the buffer
    Text *buffer;
    Warnings warnings;
    Progress progress;
    size_t expected_lines; // roughly, for the progress

    size_t lines, flushed, line_start;
    FormatLosses lost;
    const char *failure; // the first thing that went wrong; the caller of a format's writer reports it
};

void writer_fail(Writer *writer, const char *why);

void writer_text(Writer *writer, const char *text);
// With '?' for anything that could end the line or command a terminal.
void writer_foreign_text(Writer *writer, const char *text);

// Each of these first writes `before`, unless that is NUL. Numbers past SCENE_MAX_VALUE are a failure.
void writer_integer(Writer *writer, char before, int64_t value);
void writer_number(Writer *writer, char before, double value);
void writer_plain_number(Writer *writer, char before, double value); // never with an exponent

void writer_end_line(Writer *writer);
// Sends what is left in the buffer to the stream.
void writer_flush(Writer *writer);

// A note as a line that starts with '#'.
void writer_comment(Writer *writer, const char *note);
// The up axis and the unit, if they need saying, as the first comment. reader_keep_comment reads it.
void writer_settings_comment(Writer *writer, const Scene *scene);
