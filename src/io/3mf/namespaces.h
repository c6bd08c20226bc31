// XML namespaces, as far as 3MF needs them: whether a name belongs to an extension that segmarch reads.
//
// Expat could resolve them, but it refuses a prefix that is not declared, and copies the URI for every name.
#pragma once

#include "io/text/reader.h"

#define BEAM_NAMESPACE "http://schemas.microsoft.com/3dmanufacturing/beamlattice/2017/02"
#define BALL_NAMESPACE "http://schemas.microsoft.com/3dmanufacturing/beamlattice/balls/2020/07"
#define OWN_NAMESPACE "urn:segmarch:3mf" // for what 3MF has no place for; other programs ignore it

enum { NAMESPACES_MAX = 100 };

// The declarations in scope. Starts zeroed.
typedef struct {
    struct {
        uint64_t prefix; // its hash
        int depth;
        bool is_foreign;
    } items[NAMESPACES_MAX];
    size_t count, foreign_count;
} Namespaces;

// Call this at each start tag, with its attributes as pairs of a name and a value. Fails past the limit.
bool namespaces_enter(Namespaces *namespaces, Reader *reader, int depth, const char **attributes);

// The name without its prefix, or NULL if its namespace is not one that is read. A name in no namespace is read.
const char *namespaces_element(const Namespaces *namespaces, const char *name);
const char *namespaces_attribute(const Namespaces *namespaces, const char *name);

bool namespaces_is_declaration(const char *attribute);

// The first extension in a list of prefixes that is not read: its URI, or its prefix if the model does not declare
// that. Empty if there is none.
Span namespaces_unsupported(const char **model_attributes, Span prefixes);
