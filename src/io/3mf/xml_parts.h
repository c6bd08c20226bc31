// The XML parts of a package, parsed by Expat as they are unpacked, within limits that a zip bomb soon meets.
#pragma once

#include "io/3mf/package.h"
#include "io/text/reader.h"

enum { XML_MAX_DEPTH = 32 };

// Elements are named without their prefixes. The root's depth is 0. Each call returns false to stop, with an error.
typedef struct {
    bool (*start)(void *context, int depth, const char *name, const char **attributes);
    bool (*end)(void *context, int depth);  // may be NULL
    void (*text)(void *context, Span text); // may be NULL
    void *context;
} XmlEvents;

typedef struct {
    Reader *reader;
    Package package;
    uint64_t budget; // how many more bytes may be unpacked
} XmlParts;

// Opens the reader's bytes. Close the package either way.
bool xml_parts_open(XmlParts *parts, Reader *reader);

// Parses the part that the package is at. During the parse, the reader's line is the part's.
bool xml_parts_parse(XmlParts *parts, const char *name, XmlEvents events);

const char *xml_local_name(const char *name);
// The value of an attribute, whatever its prefix. Empty if there is none.
Span xml_attribute(const char **attributes, const char *name);
