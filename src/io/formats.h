// The parts of each scene format, for scene_file.c.
#pragma once

#include "reader.h"
#include "writer.h"

typedef enum { MATCH_NO, MATCH_MAYBE, MATCH_YES } Match;

// Whether text with no extension to go by is in the format.
Match seg_recognize(Span text);
Match swc_recognize(Span text);
Match obj_recognize(Span text);

bool seg_read(Reader *reader);
bool swc_read(Reader *reader);
bool obj_read(Reader *reader);
bool csv_read(Reader *reader); // with whichever separator

// Each leaves in writer->lost what it could not hold and has not warned of itself.
void seg_write(Writer *writer, const Scene *scene);
void swc_write(Writer *writer, const Scene *scene);
void obj_write(Writer *writer, const Scene *scene);
void csv_write(Writer *writer, const Scene *scene);
void tsv_write(Writer *writer, const Scene *scene);

// Everything that writing would lose. False when out of memory.
bool swc_losses(const Scene *scene, FormatLosses *lost);
bool obj_losses(const Scene *scene, FormatLosses *lost);
bool csv_losses(const Scene *scene, FormatLosses *lost);
