#include "viewer/ui/imgui/ui_stand_ins.h"

#include "viewer/ui/imgui/ui_glyphs.h"

#include <imgui_internal.h>

extern "C" {
#include "base/text/printable.h"
}

namespace stand_ins
{
namespace
{

enum { FIRST = glyphs::FIRST_FREE_PRIVATE, LAST = 0xf8ff, FIRST_ASTRAL = 0x10000, ASTRAL_BYTES = 4 };

// Dear ImGui's own state is global, so this is too.
char originals[LAST - FIRST + 1][ASTRAL_BYTES + 1];
int count;
ImWchar just_typed = IM_UNICODE_CODEPOINT_INVALID;

// 0 if there is none left.
ImWchar stand_in_for(const char *character, size_t size)
{
    int index = 0;
    while (index < count && strncmp(originals[index], character, size) != 0)
        index++;
    if (index == IM_ARRAYSIZE(originals))
        return 0;
    if (index == count)
        memcpy(originals[count++], character, size);
    glyphs::want_as(originals[index], (ImWchar)(FIRST + index));
    return (ImWchar)(FIRST + index);
}

// Negative if the text does not start with a character in the stand-ins' range.
int index_of_first(const char *text)
{
    unsigned c = 0;
    if (text_utf8_length(text) == 3)
        ImTextCharFromUtf8(&c, text, nullptr);
    return c >= FIRST && c <= LAST ? (int)(c - FIRST) : -1;
}

size_t size_of_first(const char *text)
{
    return ImMax(text_utf8_length(text), (size_t)1);
}

} // namespace

// A user's own character in the stand-ins' range gets one too, or it would come back as another.
bool put_in(const char *text, ImGuiTextBuffer *held)
{
    bool is_whole = true;
    for (size_t size; *text; text += size) {
        size = size_of_first(text);
        bool needs_one = size == ASTRAL_BYTES || index_of_first(text) >= 0;
        const ImWchar stand_in[] = {needs_one ? stand_in_for(text, size) : (ImWchar)0, 0};
        char bytes[8];
        if (stand_in[0] && ImTextStrToUtf8(bytes, sizeof bytes, stand_in, nullptr) > 0)
            held->append(bytes);
        else
            held->append(text, text + size);
        is_whole = is_whole && (!needs_one || stand_in[0]);
    }
    return is_whole;
}

const char *take_out(const char *held)
{
    static ImGuiTextBuffer text;
    text.clear();
    for (; *held; held += size_of_first(held)) {
        int index = index_of_first(held);
        if (index >= 0 && index < count)
            text.append(originals[index]);
        else
            text.append(held, held + size_of_first(held));
    }
    return text.c_str();
}

void type(unsigned character)
{
    just_typed = IM_UNICODE_CODEPOINT_INVALID;
    if (character >= FIRST_ASTRAL) {
        const char bytes[] = {(char)(0xf0 | character >> 18), (char)(0x80 | (character >> 12 & 0x3f)),
                              (char)(0x80 | (character >> 6 & 0x3f)), (char)(0x80 | (character & 0x3f))};
        just_typed = stand_in_for(bytes, sizeof bytes);
    }
    ImGui::GetIO().AddInputCharacter(character >= FIRST_ASTRAL ? IM_UNICODE_CODEPOINT_INVALID : character);
}

ImWchar typed(ImWchar character)
{
    return character == IM_UNICODE_CODEPOINT_INVALID ? just_typed : character;
}

const char *pasted(const char *text)
{
    static ImGuiTextBuffer held;
    held.clear();
    just_typed = IM_UNICODE_CODEPOINT_INVALID; // The filter sees a paste too.
    return text && put_in(text, &held) ? held.c_str() : "";
}

} // namespace stand_ins
