#include "viewer/ui/imgui/ui_items.h"

#include "viewer/ui/imgui/ui_glyphs.h"
#include "viewer/ui/imgui/ui_theme.h"

namespace items
{

void map_at(ControlKind kind, const char *label, ImVec2 at, const char *value, ImGuiID id)
{
    bool disabled = (ImGui::GetCurrentContext()->CurrentItemFlags & ImGuiItemFlags_Disabled) != 0;
    if (ImGui::GetCurrentWindowRead()->ClipRect.Contains(at))
        control_map_add({disabled ? CONTROL_TEXT : kind, label, {at.x, at.y}, value, id});
}

void map_last(ControlKind kind, const char *label, const char *value)
{
    map_at(kind, label, ImRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax()).GetCenter(), value,
           kind == CONTROL_TEXT ? 0 : ImGui::GetItemID());
}

void tooltip(const char *text)
{
    if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsAnyItemActive())
        return;
    float width = ImMin(theme::px(480), ImGui::GetIO().DisplaySize.x - theme::px(40));
    ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1);
    ImGui::BeginTooltip(); // A second one for the same widget goes below the first.
    ImGui::PushTextWrapPos(width);
    ImGui::TextUnformatted(glyphs::Shown(text).c_str());
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
    ImGui::PopStyleVar();
}

void draw_fitted(ImVec2 corner, float width, ImU32 color, const char *whole, ImDrawList *canvas)
{
    glyphs::Shown shown(whole);
    const char *text = shown.c_str();
    static const char ellipsis[] = "..."; // The built-in font has no character for it.
    if (ImGui::CalcTextSize(text).x <= width) {
        canvas->AddText(corner, color, text);
        return;
    }
    const char *end = text;
    float room = ImMax(width - ImGui::CalcTextSize(ellipsis).x, 1.0F);
    float kept = ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), room, 0, text, nullptr, &end).x;
    canvas->AddText(corner, color, text, end);
    canvas->AddText({corner.x + kept, corner.y}, color, ellipsis);
    tooltip(whole);
}

} // namespace items
