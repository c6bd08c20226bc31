#include "io/csv/csv_format.h"

static Match csv_recognize(Span text)
{
    return span_has(text, '\t') ? MATCH_NO : MATCH_FALLBACK;
}

static Match tsv_recognize(Span text)
{
    return span_has(text, '\t') ? MATCH_FALLBACK : MATCH_NO;
}

const SceneFormatInfo csv_format = {
    .type = {".csv", "CSV", .menu_label = "Table of segments (CSV)..."},
    .recognize = csv_recognize,
    .read = csv_read,
    .write = csv_write,
    .losses = csv_losses,
};

const SceneFormatInfo tsv_format = {
    .type = {.extension = ".tsv", .title = "TSV"},
    .recognize = tsv_recognize,
    .read = csv_read,
    .write = tsv_write,
    .losses = csv_losses,
};
