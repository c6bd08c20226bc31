#include "viewer/ui/imgui/ui_box.h"

#include <imgui.h>

void ui_box_begin(const char *id, int lines)
{
    float height = ImGui::GetTextLineHeightWithSpacing() * (float)lines - ImGui::GetStyle().ItemSpacing.y;
    ImGui::BeginChild(id, {0, height}, 0, ImGuiWindowFlags_NoNav);
}

void ui_box_end(void)
{
    ImGui::EndChild();
}
