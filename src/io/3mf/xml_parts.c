#include "io/3mf/xml_parts.h"

#include "base/allocate.h"
#include "io/3mf/namespaces.h"
#include "io/scene_file.h"

#include <expat.h>

// Real models pack by 20 to 1 at most, and deflate can reach 1,000 to 1.
enum { FREE_BYTES = 16 << 20, MAX_RATIO = 100 };
// Expat holds an unfinished tag or comment in memory, and scans it again with every chunk.
enum { CHUNK_BYTES = 256 << 10, MAX_TAG_BYTES = 4 << 20 };

typedef struct {
    Reader *reader;
    XmlEvents events;
    XML_Parser expat;
    int depth;
    bool stopped;
    Namespaces namespaces;
    const char **attributes; // of the current element
    size_t attribute_capacity;
} Parse;

// Names are a few letters long and are compared millions of times, so this loop beats strcmp.
static bool is_same(const char *a, const char *b)
{
    while (*a && *a == *b)
        a++, b++;
    return *a == *b;
}

Span xml_attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (is_same(attributes[0], name))
            return span_trim(span_of(attributes[1]));
    return span_of("");
}

static void go_on_if(Parse *parse, bool ok)
{
    parse->stopped = !ok;
    if (!ok)
        XML_StopParser(parse->expat, XML_FALSE);
}

static bool start_element(Parse *parse, const char *name, const char **written)
{
    if (!namespaces_enter(&parse->namespaces, parse->reader, parse->depth, written))
        return false;
    if (!ARRAY_RESERVE(parse->attributes, parse->attribute_capacity,
                       (size_t)XML_GetSpecifiedAttributeCount(parse->expat) + 1))
        return reader_out_of_memory(parse->reader);
    const char *local = namespaces_element(&parse->namespaces, name), **kept = parse->attributes;
    XmlElement element = {.name = local ? local : name,
                          .depth = parse->depth++,
                          .attributes = kept,
                          .written = written,
                          .is_foreign = !local};
    for (; *written; written += 2) {
        if (namespaces_is_declaration(written[0]))
            continue;
        local = namespaces_attribute(&parse->namespaces, written[0]);
        element.has_foreign_attributes |= !local;
        if (local) {
            *kept++ = local;
            *kept++ = written[1];
        }
    }
    *kept = NULL;
    return parse->events.start(parse->events.context, &element);
}

static void on_start(void *context, const char *name, const char **attributes)
{
    Parse *parse = context;
    parse->reader->line = (size_t)XML_GetCurrentLineNumber(parse->expat);
    if (parse->depth == XML_MAX_DEPTH)
        go_on_if(parse, reader_fail(parse->reader, "elements are nested deeper than the limit of 32"));
    else if (!parse->stopped)
        go_on_if(parse, start_element(parse, name, attributes));
}

static void on_end(void *context, const char *name)
{
    (void)name;
    Parse *parse = context;
    parse->depth--;
    if (!parse->stopped && parse->events.end)
        go_on_if(parse, parse->events.end(parse->events.context, parse->depth));
}

static void on_text(void *context, const char *bytes, int size)
{
    Parse *parse = context;
    if (parse->events.text)
        parse->events.text(parse->events.context, (Span){bytes, (size_t)size});
}

// A document type could define entities that expand without end.
static void on_doctype(void *context, const char *name, const char *system_id, const char *public_id, int has_subset)
{
    (void)name, (void)system_id, (void)public_id, (void)has_subset;
    Parse *parse = context;
    go_on_if(parse, reader_fail(parse->reader, "3MF does not allow a DOCTYPE"));
}

bool xml_parts_open(XmlParts *parts, Reader *reader)
{
    uint64_t budget = FREE_BYTES + (uint64_t)MAX_RATIO * reader->rest.size;
    *parts = (XmlParts){.reader = reader, .budget = budget < FILE_MAX_BYTES ? budget : FILE_MAX_BYTES};
    return package_open(&parts->package, reader->rest) ||
           reader_fail(reader, "a 3MF file is a zip archive, and this is %s",
                       span_starts_with(reader->rest, "PK") ? "cut off or damaged" : "none");
}

static bool feed(XmlParts *parts, Parse *parse, const char *name, uint64_t size)
{
    Reader *reader = parts->reader;
    for (int64_t fed = 0, count = 1; count > 0; fed += count) {
        void *chunk = XML_GetBuffer(parse->expat, CHUNK_BYTES);
        if (!chunk)
            return reader_out_of_memory(reader);
        count = package_read(&parts->package, chunk, CHUNK_BYTES);
        if (count < 0)
            return reader_fail(reader, "the archive is damaged: %s does not unpack", name);
        if (XML_ParseBuffer(parse->expat, (int)count, count == 0) != XML_STATUS_OK) {
            reader->line = (size_t)XML_GetCurrentLineNumber(parse->expat);
            return !parse->stopped && reader_fail(reader, "%s is not valid XML: %s", name,
                                                  XML_ErrorString(XML_GetErrorCode(parse->expat)));
        }
        if (fed - XML_GetCurrentByteIndex(parse->expat) > MAX_TAG_BYTES)
            return reader_fail(reader, "a tag or a comment is longer than the limit of 4 MiB");
        if (!progress_check(reader->progress, size > CHUNK_BYTES ? (double)fed / (double)size : 0, reader->error))
            return false;
    }
    return true;
}

bool xml_parts_parse(XmlParts *parts, const char *name, XmlEvents events)
{
    Reader *reader = parts->reader;
    uint64_t size;
    reader->line = 1;
    if (!package_open_part(&parts->package, &size))
        return reader_fail(reader, "%s is encrypted, damaged, or packed by a method other than deflate", name);
    if (size > parts->budget)
        return reader_fail(reader, "%s unpacks to more than the limit: 100 times the file's size, and 1 GiB", name);
    parts->budget -= size;
    Parse parse = {.reader = reader, .events = events, .expat = XML_ParserCreate(NULL)};
    if (!parse.expat)
        return reader_out_of_memory(reader);
    XML_SetUserData(parse.expat, &parse);
    XML_SetElementHandler(parse.expat, on_start, on_end);
    XML_SetCharacterDataHandler(parse.expat, on_text);
    XML_SetStartDoctypeDeclHandler(parse.expat, on_doctype);
    bool ok = feed(parts, &parse, name, size);
    XML_ParserFree(parse.expat);
    free(parse.attributes);
    return ok;
}
