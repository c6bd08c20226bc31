// The parts of each scene format, for scene_file.c.
#pragma once

#include "io/text/reader.h"
#include "io/text/writer.h"

typedef enum { MATCH_NO, MATCH_MAYBE, MATCH_YES } Match;

// Whether text with no extension to go by is in the format.
Match seg_recognize(Span text);
Match swc_recognize(Span text);
Match obj_recognize(Span text);
Match vtk_recognize(Span text);
Match dxf_recognize(Span text);
Match lattice_recognize(Span bytes); // 3MF

bool vtk_is_binary(Span bytes);
// Whether rows of numbers have ids that rise, and parents among the ids above.
bool swc_could_be(Span text);

bool seg_read(Reader *reader);
bool swc_read(Reader *reader);
bool obj_read(Reader *reader);
bool csv_read(Reader *reader); // with whichever separator
bool lattice_read(Reader *reader);
bool vtk_read(Reader *reader);
bool dxf_read(Reader *reader);

// Each leaves in writer->lost what it could not hold and has not warned of itself.
void seg_write(Writer *writer, const Scene *scene);
void swc_write(Writer *writer, const Scene *scene);
void obj_write(Writer *writer, const Scene *scene);
void csv_write(Writer *writer, const Scene *scene);
void tsv_write(Writer *writer, const Scene *scene);
void lattice_write(Writer *writer, const Scene *scene);
void vtk_write(Writer *writer, const Scene *scene);
void dxf_write(Writer *writer, const Scene *scene);

// Everything that writing would lose. False when out of memory.
bool swc_losses(const Scene *scene, FormatLosses *lost);
bool obj_losses(const Scene *scene, FormatLosses *lost);
bool csv_losses(const Scene *scene, FormatLosses *lost);
bool lattice_losses(const Scene *scene, FormatLosses *lost);
bool vtk_losses(const Scene *scene, FormatLosses *lost);
bool dxf_losses(const Scene *scene, FormatLosses *lost);
