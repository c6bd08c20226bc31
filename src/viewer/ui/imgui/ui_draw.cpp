#include "viewer/ui/imgui/ui_draw.h"

#include "viewer/ui/imgui/ui_glyphs.h"

#include <imgui_internal.h>

using theme::px;

namespace
{

ImVec2 vec(Pixel pixel)
{
    return {(float)pixel.x, (float)pixel.y};
}

ImU32 packed(Ink ink)
{
    return theme::packed(ink.color, ink.opacity);
}

ImDrawList *canvas()
{
    return ImGui::GetCurrentContext()->CurrentWindowStack.Size > 1 ? ImGui::GetWindowDrawList()
                                                                   : ImGui::GetBackgroundDrawList();
}

} // namespace

void ui_draw_line(Pixel a, Pixel b, Ink ink, double width)
{
    // Dear ImGui adds half a pixel, as if its positions were those of pixels' corners.
    canvas()->AddLine(vec({a.x - 0.5, a.y - 0.5}), vec({b.x - 0.5, b.y - 0.5}), packed(ink), px(width));
}

void ui_draw_disc(Pixel center, double radius, Ink ink)
{
    canvas()->AddCircleFilled(vec(center), px(radius), packed(ink));
}

void ui_draw_ring(Pixel center, double radius, Ink ink, double width)
{
    canvas()->AddCircle(vec(center), px(radius), packed(ink), 0, px(width));
}

void ui_draw_box(Pixel low, Pixel high, Ink ink, double rounding)
{
    canvas()->AddRectFilled(vec(low), vec(high), packed(ink), px(rounding));
}

void ui_draw_polygon(const float *corners, int count, Ink ink)
{
    ImDrawList *list = canvas();
    for (const float *corner = corners; count-- > 0; corner += 2)
        list->PathLineTo({corner[0], corner[1]});
    list->PathFillConvex(packed(ink));
}

double ui_draw_text(Pixel at, Ink ink, const char *text)
{
    canvas()->AddText(vec({at.x, at.y - ImGui::GetFontSize() / 2}), packed(ink), glyphs::Shown(text).c_str());
    return ui_text_width(text);
}

double ui_text_width(const char *text)
{
    return ImGui::CalcTextSize(glyphs::Shown(text).c_str()).x;
}

void ui_draw_caption(Pixel center, Ink ink, const char *text)
{
    ImFont *font = theme::caption_font();
    float height = floorf(px(theme::CAPTION_POINTS));
    ImVec2 size = font->CalcTextSizeA(height, FLT_MAX, 0, text);
    canvas()->AddText(font, height, vec({center.x - size.x / 2, center.y - size.y / 2}), packed(ink), text);
}
