// The zip archive around a 3MF model, held in memory. The only user of minizip.
#pragma once

#include "base/text/span.h"
#include "base/text/text.h"

#define PACKAGE_CORE_NAMESPACE "http://schemas.microsoft.com/3dmanufacturing/core/2015/02"
#define PACKAGE_MODEL_RELATIONSHIP "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"

// Starts zeroed, and must stay where it is while it is open.
typedef struct {
    void *archive; // minizip's
    Span bytes;
    Text *written; // NULL when reading
    size_t start;  // of the archive within that text
    size_t at;
    unsigned char entry[46]; // the fixed part of one directory entry, as minizip is to see it
    size_t entry_at;         // where it lies; 0 for none
} Package;

// Starts a package at the end of `zip`, with every part but the model's text, which package_write then takes in chunks.
// Running out of memory sets zip->failed. The same text always gives the same bytes. A model that may pass 4 GiB needs
// `huge`, which some programs cannot read.
void package_start(Package *package, Text *zip, bool huge);
void package_write(Package *package, const char *bytes, size_t size);
void package_finish(Package *package);

// False if the bytes are no zip archive. Close it either way.
bool package_open(Package *package, Span bytes);
// Each moves to a part and gives its name, with no leading slash. False if there is none.
bool package_first_part(Package *package, Message *name);
bool package_next_part(Package *package, Message *name);
bool package_is_model(const char *name);
// Starts to unpack that part, and gives the size that it will have. False if it cannot be.
bool package_open_part(Package *package, uint64_t *size);
// The number of bytes unpacked: 0 at the end of the part, and negative if it is damaged.
int package_read(Package *package, void *bytes, unsigned most);
void package_close(Package *package);
