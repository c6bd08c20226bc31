#include "viewer/ui/imgui/ui_dial.h"

#include "viewer/ui/imgui/ui_items.h"
#include "viewer/ui/imgui/ui_theme.h"

UiDial ui_dial(const char *id, double radius)
{
    float radius_px = theme::px(radius), half = radius_px + theme::px(10); // The point may be drawn on the rim.
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImMax(ImGui::GetContentRegionAvail().x / 2 - half, 0.0F));
    ImGui::InvisibleButton(id, {2 * half, 2 * half});
    items::map_last(CONTROL_BUTTON, id);
    ImVec2 corner = ImGui::GetItemRectMin(), cursor = ImGui::GetIO().MousePos;
    Pixel center = {corner.x + half, corner.y + half};
    return {center, ImGui::IsItemActive() && ImGui::IsMousePosValid(), (cursor.x - center.x) / radius_px,
            (center.y - cursor.y) / radius_px};
}
