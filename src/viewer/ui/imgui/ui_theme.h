// The panel's colours, fonts and scale. Colours are 0xRRGGBB.
#pragma once

enum { UI_TEXT = 0xe6e9ef, UI_DIM = 0x98a1b3, UI_ACCENT = 0x7ab4ff, UI_PROBLEM = 0xff9a8a, UI_BACK = 0x171a21 };
enum { UI_CUT = 0xffb3f0, UI_PAINT = 0x9ff5d8 }; // of their ghosts; planes are cuts too
enum { UI_POSE = 0xffc857 };                     // of whatever says that a pose shows

#ifdef __cplusplus
#include <imgui.h>
#include <stdint.h>

namespace theme
{

const float CAPTION_POINTS = 12;

// Sets the style and the fonts for a screen's pixels to a point. Call it between frames.
void set_scale(float wanted, bool for_fingers);

float px(double points);
ImVec4 rgba(uint32_t color, double opacity = 1);
ImU32 packed(uint32_t color, double opacity = 1);
ImFont *bold_font();
ImFont *caption_font(); // small, and only ASCII

} // namespace theme
#endif
