// The `face` record of a .seg file, from reading to writing.
#pragma once

#include "io/text/reader.h"
#include "io/text/writer.h"

typedef struct FaceRecord FaceRecord;

// A face may name a node further down, so all of them wait for the end of the file. Starts zeroed.
typedef struct {
    FaceRecord *records;
    size_t count, capacity;
} SegFaces;

// `rest` follows the word "face".
bool seg_faces_read(SegFaces *faces, Reader *reader, Span rest, uint16_t group);
// Adds them to the scene, once every node is in it.
bool seg_faces_finish(const SegFaces *faces, Reader *reader);
void seg_faces_release(SegFaces *faces);

// Does not end the line.
void seg_face_write(Writer *writer, const Scene *scene, const Face *face);
