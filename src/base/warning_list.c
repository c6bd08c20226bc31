#include "base/warning_list.h"

#include <string.h>

static void append(void *context, const char *line)
{
    WarningList *list = context;
    list->count++;
    text_printf(&list->lines, "%s\n", line);
}

Warnings warning_list_sink(WarningList *list)
{
    return (Warnings){append, list};
}

void warning_list_release(WarningList *list)
{
    text_release(&list->lines);
    list->count = 0;
}

WarningList warning_list_take(WarningList *list)
{
    WarningList taken = *list;
    *list = (WarningList){0};
    return taken;
}

const char *warning_list_text(const WarningList *list)
{
    return list->lines.bytes ? list->lines.bytes : "";
}

bool warning_list_next(const WarningList *list, size_t *at, Message *line)
{
    if (*at < list->lines.size) {
        size_t size = strcspn(list->lines.bytes + *at, "\n");
        *line = message_format("%.*s", (int)size, list->lines.bytes + *at);
        *at += size + 1;
        return true;
    }
    if (!list->lines.failed || *at > list->lines.size)
        return false;
    *line = message_format("some warnings are lost: out of memory");
    ++*at;
    return true;
}

Message warning_list_summary(const WarningList *list)
{
    Message first = {""};
    warning_list_next(list, &(size_t){0}, &first);
    return list->count > 1 ? message_format("%s (and %zu more)", first.text, list->count - 1) : first;
}
