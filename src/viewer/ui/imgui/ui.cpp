#include "viewer/ui/imgui/ui.h"

#include "viewer/ui/control_map.h"

#include <imgui_internal.h>

extern "C" {
#include "viewer/ui/word_wrap.h"
}

using namespace theme;

namespace
{

// Lists the last widget, unless it is scrolled out of sight.
void map_last(ControlKind kind, const char *label)
{
    ImVec2 middle = ImRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax()).GetCenter();
    if (ImGui::GetCurrentWindowRead()->ClipRect.Contains(middle))
        control_map_add(kind, label, {middle.x, middle.y});
}

} // namespace

bool ui_menu_is_open(void)
{
    return ImGui::GetCurrentContext()->OpenPopupStack.Size > 0;
}

void ui_close_menus(void)
{
    if (ui_menu_is_open())
        ImGui::ClosePopupToLevel(0, true);
}

void ui_panel_begin(const char *id, UiPlace place)
{
    ImGui::SetNextWindowPos({(float)place.at.x, (float)place.at.y}, ImGuiCond_Always,
                            {(float)place.pivot_x, (float)place.pivot_y});
    ImGui::SetNextWindowSizeConstraints({px(place.width), 0}, {place.width > 0 ? px(place.width) : FLT_MAX,
                                                               place.max_height > 0 ? px(place.max_height) : FLT_MAX});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding,
                        place.compact ? ImVec2(px(5), px(5)) : ImGui::GetStyle().WindowPadding);
    ImGui::SetNextWindowBgAlpha(place.in_front ? 1 : ImGui::GetStyle().Colors[ImGuiCol_WindowBg].w);
    ImGui::Begin(id, nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize |
                     ImGuiWindowFlags_NoNavFocus | ImGuiWindowFlags_NoFocusOnAppearing |
                     (place.ignores_mouse ? ImGuiWindowFlags_NoInputs : 0));
    ImGui::PopStyleVar();
    if (place.in_front)
        ImGui::BringWindowToDisplayFront(ImGui::GetCurrentWindow());
}

double ui_panel_end(void)
{
    float height = ImGui::GetWindowHeight();
    ImGui::End();
    return height;
}

bool ui_menu_begin(const char *label)
{
    bool open = ImGui::IsPopupOpen(label);
    bool clicked = ui_button(label, open ? UI_BUTTON_PLAIN : UI_BUTTON_FLAT);
    if (clicked || (!open && ui_menu_is_open() && ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenBlockedByPopup)))
        ImGui::OpenPopup(label);
    ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y + px(8)});
    ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, ImGui::GetIO().DisplaySize.y - px(56)});
    return ImGui::BeginPopup(label, ImGuiWindowFlags_NoMove);
}

void ui_menu_end(void)
{
    ImGui::EndPopup();
}

bool ui_submenu_begin(const char *label, bool enabled)
{
    // Once it is open, the last widget is no longer this one.
    ImVec2 corner = ImGui::GetCursorScreenPos();
    float middle = ImGui::GetTextLineHeight() / 2;
    control_map_add(enabled ? CONTROL_BUTTON : CONTROL_TEXT, label, {corner.x + middle, corner.y + middle});
    return ImGui::BeginMenu(label, enabled);
}

void ui_submenu_end(void)
{
    ImGui::EndMenu();
}

bool ui_combo_begin(const char *id, const char *shown)
{
    // Once it is open, the last widget is no longer this one.
    ImVec2 corner = ImGui::GetCursorScreenPos();
    float middle = ImGui::GetFrameHeight() / 2;
    control_map_add(CONTROL_BUTTON, id, {corner.x + middle, corner.y + middle});
    control_map_add(CONTROL_TEXT, shown, {corner.x + middle, corner.y + middle});
    ui_next_width(0);
    return ImGui::BeginCombo(id, shown, ImGuiComboFlags_HeightLarge | ImGuiComboFlags_NoArrowButton);
}

void ui_combo_end(void)
{
    ImGui::EndCombo();
}

bool ui_columns_begin(const char *id, int count)
{
    return ImGui::BeginTable(id, count, ImGuiTableFlags_SizingStretchSame);
}

void ui_next_column(void)
{
    ImGui::TableNextColumn();
}

void ui_columns_end(void)
{
    ImGui::EndTable();
}

void ui_list(UiList list)
{
    float row = floorf(ImGui::GetTextLineHeightWithSpacing()), height = row * (float)list.rows_shown;
    if (ImGui::BeginChild(list.id, {0, height}, 0, ImGuiWindowFlags_NoNav)) {
        float top = row * (float)list.reveal;
        if (list.reveal >= 0)
            ImGui::SetScrollY(ImClamp(ImGui::GetScrollY(), top + row - height, top));
        ImGuiListClipper clipper;
        clipper.Begin(list.count, row);
        while (clipper.Step()) {
            for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; i++) {
                ImGui::PushID(i);
                list.draw_row(list.context, i);
                ImGui::PopID();
            }
        }
    }
    ImGui::EndChild();
}

void ui_same_line(double x)
{
    ImGui::SameLine(px(x));
}

void ui_next_width(double width)
{
    ImGui::SetNextItemWidth(width == 0 ? -FLT_MIN : px(width));
}

void ui_separator(void)
{
    ImGui::Separator();
}

void ui_space(double height)
{
    ImGui::Dummy({0, px(height)});
}

void ui_text(uint32_t color, const char *format, ...) // NOLINT(cert-dcl50-cpp): it is called from C
{
    va_list arguments;
    va_start(arguments, format);
    ImGuiTextBuffer text;
    text.appendfv(format, arguments);
    va_end(arguments);
    ImGui::TextColored(rgba(color), "%s", text.c_str());
    map_last(CONTROL_TEXT, text.c_str());
}

void ui_wrapped_text(uint32_t color, const char *text)
{
    ImGuiTextBuffer lines;
    lines.append(text);
    if (!lines.empty())
        word_wrap(lines.Buf.Data, ImGui::GetContentRegionAvail().x - 1,
                  [](const char *bytes, size_t size) { return (double)ImGui::CalcTextSize(bytes, bytes + size).x; });
    ImGui::PushTextWrapPos(0); // For a word that is wider than the panel.
    ImGui::TextColored(rgba(color), "%s", lines.c_str());
    map_last(CONTROL_TEXT, text);
    ImGui::PopTextWrapPos();
}

void ui_pair(const char *name, const char *value)
{
    ImVec2 corner = ImGui::GetCursorScreenPos();
    float value_x = ImGui::GetContentRegionAvail().x - (float)ui_text_width(value);
    ImGui::PushClipRect(corner, {corner.x + value_x - px(6), corner.y + ImGui::GetFrameHeight()}, true);
    ui_text(UI_DIM, "%s", name);
    ImGui::PopClipRect();
    ImGui::SameLine();
    ImGui::SetCursorScreenPos({corner.x + value_x, corner.y});
    ui_text(UI_TEXT, "%s", value);
}

void ui_title(const char *text)
{
#if IMGUI_VERSION_NUM >= 19200
    ImGui::PushFont(bold_font(), 0);
#else
    ImGui::PushFont(bold_font());
#endif
    ui_wrapped_text(UI_TEXT, text);
    ImGui::PopFont();
}

void ui_label(const char *text, double x)
{
    ImGui::AlignTextToFramePadding();
    ui_text(UI_DIM, "%s", text);
    ui_same_line(x);
}

void ui_tooltip(const char *text)
{
    if (ImGui::IsItemHovered() && !ImGui::IsAnyItemActive())
        ImGui::SetTooltip("%s", text);
}

bool ui_button(const char *label, UiButtonKind kind)
{
    const ImVec4 *colors = ImGui::GetStyle().Colors;
    bool lit = kind == UI_BUTTON_LIT;
    ImGui::PushStyleColor(ImGuiCol_Button, lit                      ? rgba(0x3a6db3)
                                           : kind == UI_BUTTON_FLAT ? rgba(0, 0)
                                                                    : colors[ImGuiCol_Button]);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, lit ? rgba(0x4880cc) : colors[ImGuiCol_ButtonHovered]);
    bool clicked = ImGui::Button(label);
    map_last(CONTROL_BUTTON, label);
    ImGui::PopStyleColor(2);
    return clicked;
}

bool ui_menu_item(const char *label, const char *shortcut, bool checked, bool enabled)
{
    bool clicked = ImGui::MenuItem(label, shortcut, checked, enabled);
    map_last(enabled ? CONTROL_BUTTON : CONTROL_TEXT, label);
    return clicked;
}

bool ui_checkbox(const char *label, bool *value)
{
    bool clicked = ImGui::Checkbox(label, value);
    map_last(CONTROL_BUTTON, label);
    return clicked;
}

bool ui_slider(const char *id, double *fraction)
{
    const double low = 0, high = 1;
    bool changed = ImGui::SliderScalar(id, ImGuiDataType_Double, fraction, &low, &high, "",
                                       ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
    map_last(CONTROL_BUTTON, id);
    return changed;
}

bool ui_swatch(uint32_t color, int left_in_row)
{
    float gaps = ImGui::GetStyle().ItemSpacing.x * (float)(left_in_row - 1);
    float width = ImClamp(floorf((ImGui::GetContentRegionAvail().x - gaps) / (float)left_in_row), 1.0F, px(18));
    char name[8];
    (void)snprintf(name, sizeof name, "#%06x", color & 0xffffff);
    bool clicked = ImGui::ColorButton(name, rgba(color), ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop,
                                      {width, px(18)});
    ImGui::GetWindowDrawList()->AddRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), packed(UI_DIM, 0.5),
                                        px(4)); // or black would not show
    map_last(CONTROL_BUTTON, name);
    return clicked;
}

bool ui_color_picker(const char *id, uint32_t *color)
{
    ImVec4 value = rgba(*color);
    if (!ImGui::ColorEdit3(id, &value.x,
                           ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoOptions |
                               ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop))
        return false;
    *color = ImGui::ColorConvertFloat4ToU32({value.z, value.y, value.x, 0}); // It packs the first channel lowest.
    return true;
}

void ui_progress(double fraction)
{
    ImGui::ProgressBar((float)fraction, {-FLT_MIN, px(5)}, "");
}

bool ui_section(const char *label, const char *note, bool starts_open)
{
    bool *open = ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID(label), starts_open);
    float label_width = px(13 + 8) + bold_font()->CalcTextSizeA(ImGui::GetFontSize(), FLT_MAX, 0, label).x;
    bool crowded = note[0] && label_width + ui_text_width(note) > ImGui::GetContentRegionAvail().x;
    float note_drop = crowded ? ImGui::GetTextLineHeight() : 0;
    if (ImGui::InvisibleButton(label, {-FLT_MIN, ImGui::GetTextLineHeight() + note_drop + px(2)}))
        *open = !*open;
    bool is_open = *open;
    map_last(CONTROL_BUTTON, label);
    map_last(CONTROL_TEXT, note);
    ImDrawList *canvas = ImGui::GetWindowDrawList();
    ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax();
    ImU32 dim = packed(ImGui::IsItemHovered() ? UI_TEXT : UI_DIM);
    ImGui::RenderArrow(canvas, {low.x - px(4), low.y + px(4)}, dim, is_open ? ImGuiDir_Down : ImGuiDir_Right, 0.55F);
    canvas->AddText(bold_font(), 0, {low.x + px(13), low.y}, packed(UI_TEXT), label);
    canvas->AddText({high.x - (float)ui_text_width(note), low.y + note_drop}, packed(UI_DIM), note);
    return is_open;
}

void ui_open_section(const char *label)
{
    ImGui::GetStateStorage()->SetBool(ImGui::GetID(label), true);
}

UiRow ui_row(const char *text, uint32_t color, double indent, bool selected)
{
    ImVec2 corner = ImGui::GetCursorScreenPos();
    UiRow row = {ImGui::Selectable("", selected) && ImGui::GetIO().MouseClickedLastCount[0] < 2,
                 ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(0),
                 {corner.x, corner.y + ImGui::GetTextLineHeight() / 2}};
    map_last(CONTROL_BUTTON, text);
    ui_draw_text({row.start.x + px(indent), row.start.y}, {color, 1}, text);
    return row;
}

UiField ui_text_field(const char *id, char *text, size_t capacity, bool take_focus)
{
    if (take_focus) {
        ImGui::SetWindowFocus(); // Only a field of the focused panel can be given the keyboard.
        ImGui::SetKeyboardFocusHere();
    }
    bool entered =
        ImGui::InputText(id, text, capacity, ImGuiInputTextFlags_AutoSelectAll | ImGuiInputTextFlags_EnterReturnsTrue);
    map_last(CONTROL_FIELD, id);
    return {ImGui::IsItemEdited(), ImGui::IsItemDeactivatedAfterEdit(), entered};
}
