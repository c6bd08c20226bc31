#include "viewer/ui/imgui/ui_track.h"

#include "viewer/ui/imgui/ui.h"
#include "viewer/ui/imgui/ui_items.h"

using namespace items;
using namespace theme;

UiTrack ui_track(const char *id, double height)
{
    ImGui::InvisibleButton(id, {ImMax(ImGui::GetContentRegionAvail().x, 1.0F), px(height)});
    map_last(CONTROL_BUTTON, id);
    ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax();
    ImVec2 cursor = ImGui::IsMousePosValid() ? ImGui::GetMousePos() : ImGui::GetCurrentContext()->MouseLastValidPos;
    bool pressed = ImGui::IsItemActivated();
    return {{low.x, low.y},
            {high.x, high.y},
            {cursor.x, cursor.y},
            ImGui::IsItemHovered(),
            ImGui::IsItemActive(),
            pressed,
            pressed && ImGui::IsMouseDoubleClicked(0)};
}

void ui_track_mark(const char *label, Pixel at)
{
    map_at(CONTROL_TEXT, label, {(float)at.x, (float)at.y});
}

bool ui_play_button(bool playing)
{
    bool clicked = ImGui::Button("##play", {px(34), 0});
    map_last(CONTROL_BUTTON, playing ? "Pause" : "Play");
    ImVec2 at = ImRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax()).GetCenter();
    ImDrawList *canvas = ImGui::GetWindowDrawList();
    if (!playing)
        canvas->AddTriangleFilled({at.x - px(4), at.y - px(6)}, {at.x + px(6), at.y}, {at.x - px(4), at.y + px(6)},
                                  packed(UI_TEXT));
    for (int bar = 0; playing && bar < 2; bar++)
        canvas->AddRectFilled({at.x + px(6 * bar - 5), at.y - px(5)}, {at.x + px(6 * bar - 1.5), at.y + px(5)},
                              packed(UI_TEXT));
    return clicked;
}

bool ui_status_line(uint32_t color, const char *text, const char *button)
{
    const ImGuiStyle &style = ImGui::GetStyle();
    float taken = (float)ui_text_width(button) + 2 * style.FramePadding.x + style.ItemSpacing.x;
    float width = ImMax(ImGui::GetContentRegionAvail().x - taken, 1.0F);
    ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::Dummy({width, ImGui::GetFrameHeight()});
    draw_fitted({corner.x + px(6), corner.y + style.FramePadding.y}, width - px(6), packed(color), text,
                ImGui::GetWindowDrawList());
    map_last(CONTROL_TEXT, text);
    ImGui::SameLine();
    bool clicked = ui_button(button, UI_BUTTON_PLAIN);
    ui_tooltip("Go back to the model, to change its shape");
    return clicked;
}

void ui_new_line(void)
{
    ImGui::NewLine();
}
