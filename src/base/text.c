#include "text.h"

#include "allocate.h"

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

size_t text_utf8_length(const char *string)
{
    const unsigned char *bytes = (const unsigned char *)string;
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4)
        return 0;
    size_t length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    unsigned long code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return overlong || surrogate || code > 0x10ffff ? 0 : length;
}

static bool starts_with_control(const char *string)
{
    const unsigned char *bytes = (const unsigned char *)string;
    return bytes[0] < 0x20 || bytes[0] == 0x7f || (bytes[0] == 0xc2 && bytes[1] < 0xa0);
}

void text_make_printable(char *string)
{
    while (*string) {
        size_t length = text_utf8_length(string);
        if (length == 0 || starts_with_control(string))
            *string++ = '?';
        else
            string += length;
    }
}
