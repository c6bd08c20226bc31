#include "io/file_type.h"

#include "base/text/span.h"

bool file_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && span_is_in_any_case(span_of(dot), extension);
}

const FileType *file_types_find(FileTypes *types, const char *path, size_t *index)
{
    size_t i = 0;
    while (types(i) && !file_has_extension(path, types(i)->extension))
        i++;
    if (index && types(i))
        *index = i;
    return types(i);
}

static Message join_extensions(FileTypes *types, const char *between, const char *before_last)
{
    Message list = message_format("%s", types(0)->extension);
    for (size_t i = 1; types(i); i++)
        list = message_format("%s%s%s", list.text, types(i + 1) ? between : before_last, types(i)->extension);
    return list;
}

Message file_types_phrase(FileTypes *types)
{
    return join_extensions(types, ", ", " or ");
}

Message file_types_filter(FileTypes *types)
{
    return join_extensions(types, "", "");
}
