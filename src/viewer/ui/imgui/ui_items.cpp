#include "viewer/ui/imgui/ui_items.h"

#include "viewer/ui/imgui/ui.h"

namespace items
{

void map_at(ControlKind kind, const char *label, ImVec2 at, const char *value)
{
    bool disabled = (ImGui::GetCurrentContext()->CurrentItemFlags & ImGuiItemFlags_Disabled) != 0;
    if (ImGui::GetCurrentWindowRead()->ClipRect.Contains(at))
        control_map_add({disabled ? CONTROL_TEXT : kind, label, {at.x, at.y}, value});
}

void map_last(ControlKind kind, const char *label, const char *value)
{
    map_at(kind, label, ImRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax()).GetCenter(), value);
}

void draw_fitted(ImVec2 corner, float width, ImU32 color, const char *text, ImDrawList *canvas)
{
    static const char ellipsis[] = "..."; // The built-in font has no character for it.
    if (ui_text_width(text) <= width) {
        canvas->AddText(corner, color, text);
        return;
    }
    const char *end = text;
    float room = ImMax(width - (float)ui_text_width(ellipsis), 1.0F);
    float kept = ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), room, 0, text, nullptr, &end).x;
    canvas->AddText(corner, color, text, end);
    canvas->AddText({corner.x + kept, corner.y}, color, ellipsis);
    ui_tooltip(text);
}

} // namespace items
