// The XML parts of a package, parsed by Expat as they are unpacked, within limits that a zip bomb soon meets.
#pragma once

#include "io/3mf/package.h"
#include "io/text/reader.h"

enum { XML_MAX_DEPTH = 32 };

// Names have no prefixes. Attributes are pairs of a name and a value, and then NULL.
typedef struct {
    const char *name;
    int depth;               // 0 for the root
    const char **attributes; // without declarations, or those of foreign namespaces
    const char **written;    // all of them, with their prefixes
    bool is_foreign, has_foreign_attributes;
} XmlElement;

// Each call returns false to stop, with an error.
typedef struct {
    bool (*start)(void *context, const XmlElement *element);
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

// The value of an attribute. Empty if there is none.
Span xml_attribute(const char **attributes, const char *name);
