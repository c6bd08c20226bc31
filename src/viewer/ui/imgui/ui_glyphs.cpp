#include "viewer/ui/imgui/ui_glyphs.h"

#include <imgui_internal.h>

extern "C" {
#include "viewer/window.h"
}

namespace glyphs
{
namespace
{

enum { MOST_GLYPHS = 1024, MOST_RUN_BYTES = 60, ATLAS_WIDTH = 2048, FONTS_SERVED = 2 };
enum { FIRST_PRIVATE = 0xe000, LAST_PRIVATE = 0xf8ff, FIRST_ASTRAL = 0x10000, JOINER = 0x200d };
static_assert((int)FIRST_PRIVATE + (int)MOST_GLYPHS <= (int)FIRST_FREE_PRIVATE, "the runs need more characters");

struct Glyph {
    ImWchar character;
    char text[MOST_RUN_BYTES + 1];
};

// Dear ImGui's own state is global, so this is too.
Glyph wanted[MOST_GLYPHS];
int wanted_count, added_count;

// A character past 0xffff comes as FIRST_ASTRAL, since Dear ImGui has no number for it.
int decode(const char *text, unsigned *character)
{
    int size = ImTextCharFromUtf8(character, text, nullptr);
    *character = size == 4 ? (unsigned)FIRST_ASTRAL : *character;
    return size;
}

// Accents, and what modifies an emoji.
bool is_mark(unsigned c)
{
    return (c >= 0x300 && c <= 0x36f) || c == JOINER || c == JOINER - 1 || c == 0x3099 || c == 0x309a || c == 0xfe0f;
}

// From Hebrew and Arabic to the scripts of India and South-East Asia, and emoji.
bool is_shaped(unsigned c)
{
    return (c >= 0x590 && c <= 0x1cff) || c == FIRST_ASTRAL || is_mark(c);
}

// In bytes; 0 if the first character can stand alone. A run goes on over a space, so that words keep their order.
int run_size(const char *text)
{
    unsigned c, next;
    int size = decode(text, &c);
    if (!is_shaped(c) && !(decode(text + size, &next) > 0 && is_mark(next)))
        return 0;
    for (;;) {
        int gap = text[size] == ' ' && is_shaped(c), more = text[size + gap] ? decode(text + size + gap, &next) : 0;
        if (more == 0 || !(is_shaped(c) ? is_shaped(next) : is_mark(next)) || size + gap + more > MOST_RUN_BYTES)
            return size;
        size += gap + more;
    }
}

// The character that stands for the text: its own, or for 0 a private one. 0 if it can have no glyph.
ImWchar want(const char *text, int size, unsigned own)
{
    Glyph glyph = {(ImWchar)(own ? own : (unsigned)(FIRST_PRIVATE + wanted_count)), {}};
    memcpy(glyph.text, text, (size_t)size);
    for (int i = 0; i < wanted_count; i++)
        if (strcmp(wanted[i].text, glyph.text) == 0 &&
            (own ? wanted[i].character == own : wanted[i].character == FIRST_PRIVATE + i))
            return wanted[i].character;
    if (wanted_count == MOST_GLYPHS || window_text_width(glyph.text, 1) < 0)
        return 0;
    wanted[wanted_count++] = glyph;
    return glyph.character;
}

bool font_lacks(unsigned c)
{
#if IMGUI_VERSION_NUM >= 19200 // Its atlas works in another way, and no page is built with it.
    (void)c;
    return false;
#else
    return c >= 0x80 && c < FIRST_ASTRAL && (c < FIRST_PRIVATE || c > LAST_PRIVATE) &&
           !ImGui::GetIO().Fonts->Fonts[0]->FindGlyphNoFallback((ImWchar)c);
#endif
}

int want_first(const char *text)
{
    unsigned c;
    int size = decode(text, &c);
    if (font_lacks(c))
        want(text, size, c);
    return size;
}

bool is_ascii(const char *text)
{
    while (*text && (*text & 0x80) == 0)
        text++;
    return !*text;
}

} // namespace

Shown::Shown(const char *text) : original(text)
{
    if (is_ascii(text))
        return;
    while (*text) {
        int size = run_size(text);
        const ImWchar run[] = {size > 0 ? want(text, size, 0) : (ImWchar)0, 0};
        char bytes[8];
        size = size > 0 ? size : want_first(text);
        if (run[0] && ImTextStrToUtf8(bytes, sizeof bytes, run, nullptr) > 0)
            replaced.append(bytes);
        else
            replaced.append(text, text + size);
        text += size;
    }
}

void want_each(const char *text)
{
    while (*text)
        text += want_first(text);
}

void want_as(const char *text, ImWchar character)
{
    want(text, (int)strlen(text), character);
}

bool are_wanted()
{
    return added_count < wanted_count;
}

void add_to_fonts()
{
    added_count = wanted_count;
#if IMGUI_VERSION_NUM < 19200
    ImFontAtlas *atlas = ImGui::GetIO().Fonts;
    if (wanted_count == 0)
        return;
    int height = (int)atlas->ConfigData[0].SizePixels;
    atlas->TexDesiredWidth = ATLAS_WIDTH;
    for (int i = 0; i < wanted_count; i++) {
        float advance = ImMin((float)window_text_width(wanted[i].text, height), (float)ATLAS_WIDTH / 2);
        for (int font = 0; font < FONTS_SERVED; font++)
            atlas->AddCustomRectFontGlyph(atlas->Fonts[font], wanted[i].character, (int)advance + 2, height, advance);
    }
    unsigned char *pixels;
    atlas->GetTexDataAsRGBA32(&pixels, nullptr, nullptr);
    ImVector<uint8_t> rgba;
    for (int i = 0; i < wanted_count * FONTS_SERVED; i++) { // Ours come before Dear ImGui's own.
        const ImFontAtlasCustomRect *place = atlas->GetCustomRectByIndex(i);
        size_t row = (size_t)4 * place->Width;
        rgba.resize((int)row * height);
        window_draw_text(wanted[i / FONTS_SERVED].text, place->Width, height, rgba.Data);
        for (size_t y = 0; y < (size_t)height && place->IsPacked(); y++)
            memcpy(pixels + 4 * ((place->Y + y) * ATLAS_WIDTH + place->X), rgba.Data + y * row, row);
    }
#endif
}

} // namespace glyphs
