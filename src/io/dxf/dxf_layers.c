#include "io/dxf/dxf_layers.h"

#include "base/allocate.h"
#include "geom/vec3.h"
#include "io/text/keys.h"

#include <iconv.h>

uint32_t dxf_color_of_index(int index)
{
    static const uint32_t first[] = {0,        0xff0000, 0xffff00, 0x00ff00, 0x00ffff,
                                     0x0000ff, 0xff00ff, 0xffffff, 0x808080, 0xc0c0c0};
    static const uint32_t greys[] = {0x33, 0x5b, 0x84, 0xad, 0xd6, 0xff};
    static const double values[] = {255, 204, 153, 127, 76};
    if (index < 10 || index >= 250)
        return index < 10 ? first[index] : 0x010101 * greys[index - 250];
    // 24 hues, each at five values, in full and then at half the saturation.
    int hue = index / 10 - 1;
    double value = values[index % 10 / 2], saturation = index % 2 ? 0.5 : 1;
    uint32_t color = 0;
    for (int channel = 0; channel < 3; channel++) {
        int from_opposite = abs((hue - 8 * channel + 24) % 24 - 12);
        color = color << 8 | (uint32_t)(value * (1 - saturation * (1 - clamp(from_opposite / 4.0 - 1, 0, 1))));
    }
    return color;
}

int dxf_index_of_color(uint32_t color)
{
    int best = 1, least = INT32_MAX;
    for (int index = 1; index <= 255; index++) {
        int distance = 0;
        for (int shift = 0; shift < 24; shift += 8) {
            int difference = (int)(dxf_color_of_index(index) >> shift & 0xff) - (int)(color >> shift & 0xff);
            distance += difference * difference;
        }
        if (distance < least && index != DXF_PLAIN_COLOR) {
            best = index;
            least = distance;
        }
    }
    return best;
}

void dxf_code_pages_release(DxfCodePages *pages)
{
    for (size_t i = 0; i < COUNT_OF(pages->converters); i++)
        if (pages->converters[i] && (intptr_t)pages->converters[i] != -1)
            (void)iconv_close(pages->converters[i]);
}

// Takes a prefix and the hexadecimal digits after it, if the text starts so.
static bool take_escape(Span *text, const char *prefix, size_t digits, unsigned long *value)
{
    size_t size = strlen(prefix) + digits;
    if (text->size < size || !span_starts_with(*text, prefix) ||
        !keys_parse_hex((Span){text->bytes + strlen(prefix), digits}, value))
        return false;
    *text = span_from(*text, size);
    return true;
}

static void append_utf8(Text *text, unsigned long code)
{
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    for (int i = more; i >= 0; i--)
        text_printf(text, "%c", (int)(i == more ? leads[more] | code >> 6 * i : 0x80 | (code >> 6 * i & 0x3f)));
}

static bool take_unicode(Span *text, Text *name)
{
    unsigned long code, low;
    Span rest = *text;
    if (!take_escape(&rest, "\\U+", 4, &code) || code < ' ')
        return false;
    *text = rest;
    if (code >> 10 == 0xd800 >> 10 && take_escape(&rest, "\\U+", 4, &low) && low >> 10 == 0xdc00 >> 10) {
        code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff)); // a surrogate pair
        *text = rest;
    }
    append_utf8(name, code);
    return true;
}

// An escape that this system cannot convert stays as it is.
static bool take_multibyte(Span *text, Text *name, DxfCodePages *pages)
{
    static const char *const encodings[] = {"CP932", "BIG5", "CP949", "JOHAB", "GBK"};
    unsigned long code;
    Span rest = *text;
    if (!take_escape(&rest, "\\M+", 5, &code) || code >> 16 < 1 || code >> 16 > COUNT_OF(encodings) || !(code & 0xff))
        return false;
    void **converter = &pages->converters[(code >> 16) - 1];
    *converter = *converter ? *converter : iconv_open("UTF-8", encodings[(code >> 16) - 1]);
    char bytes[] = {(char)(code >> 8), (char)code}, utf8[16], *in = bytes + !bytes[0], *out = utf8;
    size_t left = bytes[0] ? 2 : 1, room = sizeof utf8;
    if ((intptr_t)*converter == -1 || iconv(*converter, &in, &left, &out, &room) == (size_t)-1)
        return false;
    text_append_bytes(name, utf8, sizeof utf8 - room);
    *text = rest;
    return true;
}

void dxf_append_unescaped(Text *name, Span escaped, DxfCodePages *pages)
{
    size_t start = name->size;
    while (escaped.size > 0) {
        if (take_unicode(&escaped, name) || take_multibyte(&escaped, name, pages))
            continue;
        text_append_bytes(name, escaped.bytes, 1);
        escaped = span_from(escaped, 1);
    }
    if (!name->failed && name->size > start) {
        text_make_printable(name->bytes + start);
        name->size = start + strlen(name->bytes + start);
    }
}

// Takes one character. A byte that is not UTF-8 gives '?'.
static unsigned take_character(const char **text)
{
    size_t length = text_utf8_length(*text);
    unsigned code = (unsigned char)**text & (length < 2 ? 0xffU : 0x7fU >> length);
    for (size_t i = 1; i < length; i++)
        code = code << 6 | ((unsigned char)(*text)[i] & 0x3fU);
    *text += length > 0 ? length : 1;
    return length > 0 ? code : '?';
}

void dxf_append_escaped(Text *escaped, const char *name)
{
    while (*name) {
        unsigned code = take_character(&name);
        if (code >= 0x10000)
            text_printf(escaped, "\\U+%04X\\U+%04X", 0xd800 + ((code - 0x10000) >> 10), 0xdc00 + (code & 0x3ff));
        else if (code >= 0x7f || code == '\\' || (code == ' ' && !*name))
            text_printf(escaped, "\\U+%04X", code);
        else
            text_printf(escaped, "%c", code < ' ' ? '?' : (int)code);
    }
}

// Beyond ASCII, whatever lies outside the blocks of signs and punctuation counts as a letter.
static bool is_plain(unsigned code)
{
    if (code >= 0x80)
        return (code >= 0xc0 && code < 0x2000 && code != 0xd7 && code != 0xf7) || (code >= 0x3040 && code < 0xd800);
    return char_is_letter((char)code) || char_is_digit((char)code) || code == '$' || code == '-' || code == '_';
}

Message dxf_plain_layer_name(const char *name, uint32_t number)
{
    enum { MAX_CHARACTERS = 31 };
    Message suffix = number > 0 ? message_format("_%u", number) : (Message){""}, plain = {"_"};
    char *end = plain.text;
    for (size_t count = strlen(suffix.text); *name && count < MAX_CHARACTERS; count++) {
        const char *start = name;
        Span kept = is_plain(take_character(&name)) ? (Span){start, (size_t)(name - start)} : span_of("_");
        memcpy(end, kept.bytes, kept.size);
        end += kept.size;
    }
    return message_format("%s%s", plain.text, suffix.text);
}
