#include "viewer/ui/imgui/ui_layers.h"

#include "viewer/ui/imgui/ui.h"
#include "viewer/ui/imgui/ui_items.h"

using namespace items;
using namespace theme;

namespace
{

void draw_eye(ImDrawList *canvas, ImVec2 center, ImU32 color, bool shut)
{
    ImVec2 left = {center.x - px(6.5), center.y}, right = {center.x + px(6.5), center.y};
    canvas->AddBezierQuadratic(left, {center.x, center.y + px(8)}, right, color, px(1.2));
    if (shut)
        return;
    canvas->AddBezierQuadratic(left, {center.x, center.y - px(8)}, right, color, px(1.2));
    canvas->AddCircleFilled(center, px(2), color);
}

void draw_layer(ImDrawList *canvas, UiLayer layer, ImRect row)
{
    double opacity = layer.hidden ? 0.45 : 1;
    ImVec2 dot = {row.Min.x + px(10), row.GetCenter().y};
    if (layer.hollow)
        canvas->AddCircle(dot, px(4.2), packed(layer.color, opacity), 0, px(1.4));
    else
        canvas->AddCircleFilled(dot, px(4.8), packed(layer.color, opacity));
    if (!layer.hollow)
        canvas->AddCircle(dot, px(4.8), packed(UI_DIM, 0.5 * opacity));
    float top = floorf(dot.y - ImGui::GetTextLineHeight() / 2), note_x = row.Max.x - (float)ui_text_width(layer.note);
    canvas->AddText({note_x, top}, packed(UI_DIM, opacity), layer.note);
    draw_fitted({row.Min.x + px(21), top}, note_x - row.Min.x - px(25), packed(UI_TEXT, opacity), layer.name, canvas);
}

} // namespace

UiLayerEvents ui_layer(UiLayer layer)
{
    UiLayerEvents events = {};
    ImDrawList *canvas = ImGui::GetWindowDrawList();
    float height = floorf(ImGui::GetTextLineHeightWithSpacing()), eye_width = ImMax(px(24), height);
    ImVec2 low = ImGui::GetCursorScreenPos(), high = {low.x + ImGui::GetContentRegionAvail().x, low.y + height};
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});

    ImGui::InvisibleButton("row", {ImMax(high.x - low.x - eye_width, 1.0F), height});
    ImRect row = {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
    map_at(CONTROL_ROW, layer.name, row.GetCenter());
    events.pressed = ImGui::IsItemActivated();
    events.double_clicked = ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(0);
    int rows_away = ImGui::IsMousePosValid() ? (int)floorf((ImGui::GetMousePos().y - low.y) / height) : 0;
    events.dragged_by = ImGui::IsItemDeactivated() ? rows_away : 0;
    if (layer.active || ImGui::IsItemHovered())
        canvas->AddRectFilled(low, high, packed(UI_ACCENT, layer.active ? 0.24 : 0.1), px(4));
    if (ImGui::IsItemActive() && rows_away != 0) {
        const ImRect &clip = ImGui::GetCurrentWindowRead()->ClipRect;
        float y = ImClamp(low.y + height * (float)(rows_away + (rows_away > 0)), clip.Min.y, clip.Max.y);
        ImGui::GetForegroundDrawList()->AddLine({low.x, y}, {high.x, y}, packed(UI_ACCENT), px(2));
    }
    draw_layer(canvas, layer, row);

    ImGui::SameLine();
    events.eye_clicked = ImGui::InvisibleButton("eye", {eye_width, height});
    ImVec2 eye = {high.x - eye_width / 2, row.GetCenter().y};
    ImGuiTextBuffer label;
    label.appendf("%s %s", layer.hidden ? "Show" : "Hide", layer.name);
    map_at(CONTROL_BUTTON, label.c_str(), eye);
    draw_eye(canvas, eye, packed(ImGui::IsItemHovered() ? UI_TEXT : UI_DIM), layer.hidden);
    ImGui::PopStyleVar();
    return events;
}

int ui_button_strip(const char *const *labels, const char *const *tips, int count, unsigned lit, unsigned disabled)
{
    float gap = px(2), room = ImGui::GetContentRegionAvail().x - gap * (float)(count - 1);
    for (int i = 0; i < count; i++)
        room -= (float)ui_text_width(labels[i]);
    int clicked = -1;
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding,
                        {ImMax(0.0F, floorf(room / (float)count) / 2), ImGui::GetStyle().FramePadding.y});
    for (int i = 0; i < count; i++) {
        if (i > 0)
            ImGui::SameLine(0, gap);
        ImGui::BeginDisabled((disabled >> i & 1) != 0);
        if (ui_button(labels[i], lit >> i & 1 ? UI_BUTTON_LIT : UI_BUTTON_PLAIN))
            clicked = i;
        ImGui::EndDisabled();
        if (tips)
            ui_tooltip(tips[i]);
    }
    ImGui::PopStyleVar();
    return clicked;
}

void ui_tabs(const char *const *labels, int count, int *chosen)
{
    float width = ImGui::GetContentRegionAvail().x / (float)count;
    ImDrawList *canvas = ImGui::GetWindowDrawList();
    for (int i = 0; i < count; i++) {
        if (i > 0)
            ImGui::SameLine(0, 0);
        if (ImGui::InvisibleButton(labels[i], {floorf(width), ImGui::GetFrameHeight() + px(2)}))
            *chosen = i;
        bool lit = i == *chosen;
        map_last(CONTROL_SECTION, labels[i], lit ? "open" : nullptr);
        ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax();
        canvas->AddText({floorf((low.x + high.x - (float)ui_text_width(labels[i])) / 2),
                         low.y + ImGui::GetStyle().FramePadding.y - px(2)},
                        packed(lit || ImGui::IsItemHovered() ? UI_TEXT : UI_DIM), labels[i]);
        canvas->AddRectFilled({low.x, high.y - px(lit ? 2 : 1)}, high, lit ? packed(UI_ACCENT) : packed(UI_DIM, 0.2));
    }
}
