#include "io/3mf/namespaces.h"

#include "base/allocate.h"
#include "io/3mf/package.h"
#include "io/build/name_table.h"

static bool is_read(const char *uri)
{
    static const char *const known[] = {"",
                                        PACKAGE_CORE_NAMESPACE,
                                        BEAM_NAMESPACE,
                                        BALL_NAMESPACE,
                                        OWN_NAMESPACE,
                                        "http://schemas.microsoft.com/3dmanufacturing/2013/01", // the core's draft
                                        "http://schemas.microsoft.com/3dmanufacturing/material/2015/02",
                                        "http://schemas.microsoft.com/3dmanufacturing/production/2015/06",
                                        "http://schemas.openxmlformats.org/package/2006/relationships"};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (strcmp(uri, known[i]) == 0)
            return true;
    return false;
}

bool namespaces_is_declaration(const char *attribute)
{
    return attribute[0] == 'x' && attribute[1] == 'm' && strncmp(attribute, "xmlns", 5) == 0 &&
           (attribute[5] == ':' || attribute[5] == '\0');
}

static Span declared_prefix(const char *declaration)
{
    Span rest = span_of(declaration);
    span_take_until(&rest, ':');
    return rest;
}

bool namespaces_enter(Namespaces *namespaces, Reader *reader, int depth, const char **attributes)
{
    while (namespaces->count > 0 && namespaces->items[namespaces->count - 1].depth >= depth)
        namespaces->foreign_count -= namespaces->items[--namespaces->count].is_foreign;
    for (; *attributes; attributes += 2) {
        if (!namespaces_is_declaration(attributes[0]))
            continue;
        if (namespaces->count == NAMESPACES_MAX)
            return reader_fail(reader, "more than the limit of 100 namespaces");
        size_t i = namespaces->count++;
        namespaces->items[i].prefix = name_hash(declared_prefix(attributes[0]));
        namespaces->items[i].depth = depth;
        namespaces->items[i].is_foreign = !is_read(attributes[1]);
        namespaces->foreign_count += namespaces->items[i].is_foreign;
    }
    return true;
}

static const char *resolve(const Namespaces *namespaces, const char *name, bool takes_default)
{
    // Names are a few letters long and come by the million, so this loop beats strchr.
    size_t size = 0;
    while (name[size] && name[size] != ':')
        size++;
    const char *local = name[size] ? name + size + 1 : name;
    if (namespaces->foreign_count == 0 || (local == name && !takes_default))
        return local;
    uint64_t prefix = name_hash((Span){name, local == name ? 0 : size});
    for (size_t i = namespaces->count; i-- > 0;)
        if (namespaces->items[i].prefix == prefix)
            return namespaces->items[i].is_foreign ? NULL : local;
    return local;
}

const char *namespaces_element(const Namespaces *namespaces, const char *name)
{
    return resolve(namespaces, name, true);
}

const char *namespaces_attribute(const Namespaces *namespaces, const char *name)
{
    return resolve(namespaces, name, false);
}

Span namespaces_unsupported(const char **model_attributes, Span prefixes)
{
    for (int i = 0; i < NAMESPACES_MAX && span_trim(prefixes).size > 0; i++) {
        Span prefix = span_take_word(&prefixes);
        const char **pair = model_attributes;
        while (*pair && !(namespaces_is_declaration(*pair) && span_equal(declared_prefix(*pair), prefix)))
            pair += 2;
        if (!*pair || !is_read(pair[1]))
            return *pair ? span_of(pair[1]) : prefix;
    }
    return span_take_word(&prefixes);
}
