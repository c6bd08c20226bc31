#include "io/dxf/dxf_layers.h"

#include "geom/vec3.h"
#include "io/text/keys.h"

#include <stdlib.h>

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

void dxf_append_group_name(Text *name, Span layer)
{
    const size_t escape = strlen("\\U+00E9");
    size_t start = name->size;
    layer = span_is(layer, "0") ? span_of("main") : layer;
    while (layer.size > 0) {
        unsigned long code;
        bool escaped = layer.size >= escape && span_starts_with(layer, "\\U+") &&
                       keys_parse_hex((Span){layer.bytes + 3, 4}, &code) && code >= 0x80;
        if (!escaped)
            text_append_bytes(name, layer.bytes, 1);
        else if (code < 0x800)
            text_printf(name, "%c%c", (int)(0xc0 | code >> 6), (int)(0x80 | (code & 0x3f)));
        else
            text_printf(name, "%c%c%c", (int)(0xe0 | code >> 12), (int)(0x80 | (code >> 6 & 0x3f)),
                        (int)(0x80 | (code & 0x3f)));
        layer = span_from(layer, escaped ? escape : 1);
    }
    if (!name->failed && name->size > start)
        text_make_printable(name->bytes + start);
}

bool dxf_append_layer_name(Text *layer, const char *name)
{
    enum { MAX_BYTES = 240 }; // of 255, which leaves room for a number
    size_t start = layer->size;
    bool same = strcmp(name, "0") != 0;
    const char *c = strcmp(name, "main") == 0 ? "0" : name;
    for (size_t length; *c && layer->size - start < MAX_BYTES; c += length ? length : 1) {
        length = text_utf8_length(c);
        unsigned code = (unsigned char)*c & (length < 2 ? 0xffU : 0x7fU >> length);
        for (size_t i = 1; i < length; i++)
            code = code << 6 | ((unsigned char)c[i] & 0x3fU);
        bool legal = length > 0 && length < 4 && code >= ' ' && code != 0x7f && !strchr("<>/\\\":;?*|=`,^", *c) &&
                     !(*c == ' ' && (c == name || !c[1]));
        text_printf(layer, legal && length > 1 ? "\\U+%04X" : "%c", legal ? code : '_');
        same = same && legal;
    }
    return same && !*c;
}
