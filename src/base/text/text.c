#include "base/text/text.h"

#include "base/allocate.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static bool make_room(Text *text, size_t extra)
{
    text->failed = text->failed || !ARRAY_RESERVE(text->bytes, text->capacity, text->size + extra + 1);
    return !text->failed;
}

void text_append_bytes(Text *text, const char *bytes, size_t size)
{
    if (!make_room(text, size))
        return;
    if (size > 0)
        memcpy(text->bytes + text->size, bytes, size);
    text->size += size;
    text->bytes[text->size] = '\0';
}

void text_append(Text *text, const char *string)
{
    text_append_bytes(text, string, strlen(string));
}

void text_printf(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    text->failed = text->failed || size < 0;
    if (!make_room(text, (size_t)size))
        return;
    va_start(arguments, format);
    text->size += (size_t)vsnprintf(text->bytes + text->size, (size_t)size + 1, format, arguments);
    va_end(arguments);
}

void text_release(Text *text)
{
    free(text->bytes);
    *text = (Text){0};
}
