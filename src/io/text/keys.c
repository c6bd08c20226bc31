#include "io/text/keys.h"

#include "io/text/one_line.h"

void keys_append_encoded(Text *text, Span value)
{
    static const char digits[] = "0123456789ABCDEF";
    size_t separator_end = 0;
    for (size_t i = 0; i < value.size; i++) {
        unsigned char c = (unsigned char)value.bytes[i];
        if (c >= 0x80 && text_starts_with_separator(span_from(value, i)))
            separator_end = i + TEXT_SEPARATOR_SIZE;
        if (c <= ' ' || c == 0x7f || c == '#' || c == '%' || i < separator_end)
            text_append_bytes(text, (char[]){'%', digits[c >> 4], digits[c & 15]}, 3);
        else
            text_append_bytes(text, &value.bytes[i], 1);
    }
}

bool keys_parse_hex(Span text, unsigned long *value)
{
    *value = 0;
    for (size_t i = 0; i < text.size; i++) {
        char c = char_to_lower(text.bytes[i]);
        if (!char_is_digit(c) && (c < 'a' || c > 'f'))
            return false;
        *value = *value << 4 | (unsigned long)(char_is_digit(c) ? c - '0' : c - 'a' + 10);
    }
    return true;
}

void keys_append_decoded(Text *text, Span value)
{
    for (size_t i = 0; i < value.size; i++) {
        char c = value.bytes[i];
        unsigned long code;
        if (c == '%' && i + 2 < value.size && keys_parse_hex((Span){value.bytes + i + 1, 2}, &code)) {
            c = (char)(code ? code : '?');
            i += 2;
        }
        text_append_bytes(text, &c, 1);
    }
}

Span keys_extra(const char *keys)
{
    Span rest = span_of(keys);
    while (rest.size > 0) {
        Span field = span_take_word(&rest);
        if (span_starts_with(field, "extra="))
            return span_from(field, strlen("extra="));
    }
    return rest;
}

bool keys_have_more_than_extra(const char *keys)
{
    return keys[0] && (!span_starts_with(span_of(keys), "extra=") || strchr(keys, ' '));
}
