// Text in scripts that our font lacks. Where the window can draw text, as in a web page, its pictures join the font.
//
// Most characters become a glyph each. Letters that join, stack or run right to left are drawn a run at a time, and the
// run is shown as one character of the private use area.
#pragma once

#include <imgui.h>

namespace glyphs
{

enum { FIRST_FREE_PRIVATE = 0xe400 }; // The runs take those before it.

// The text to give Dear ImGui in place of a user's. Its new glyphs are there from the next frame.
class Shown
{
  public:
    explicit Shown(const char *text);
    const char *c_str() const
    {
        return replaced.empty() ? original : replaced.c_str();
    }

  private:
    const char *original;
    ImGuiTextBuffer replaced;
};

// For text that is being edited, which must stay as it is.
void want_each(const char *text);
// Has a private character drawn as another.
void want_as(const char *text, ImWchar character);

// Whether the fonts must be made again.
bool are_wanted();
// Call it once the fonts are added. It builds their atlas.
void add_to_fonts();

} // namespace glyphs
