// Dear ImGui, as it is packaged, edits text in 16 bits, and would turn a character past U+FFFF into U+FFFD. So within a
// text field each such character is replaced by one of the private use area, and changed back on the way out.
#pragma once

#include <imgui.h>

namespace stand_ins
{

// Appends the text as a field is to hold it. False if the 5,376 stand-ins have run out.
bool put_in(const char *text, ImGuiTextBuffer *held);
// The reverse. The result lasts until the next call.
const char *take_out(const char *held);

// Dear ImGui ignores a private character from the keyboard. So `type` sends U+FFFD, and the field's filter passes each
// character through `typed`, which gives 0 to drop it.
void type(unsigned character);
ImWchar typed(ImWchar character);

// The clipboard's text, or none if a field cannot hold it. The result lasts until the next call.
const char *pasted(const char *text);

} // namespace stand_ins
