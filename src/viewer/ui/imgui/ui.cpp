#include "viewer/ui/imgui/ui.h"

#include "viewer/ui/imgui/ui_glyphs.h"
#include "viewer/ui/imgui/ui_items.h"
#include "viewer/ui/imgui/ui_stand_ins.h"
#include "viewer/ui/imgui/ui_touch.h"

extern "C" {
#include "viewer/ui/word_wrap.h"
}

using namespace items;
using namespace theme;

namespace
{

bool button(const char *label, UiButtonKind kind)
{
    const ImVec4 *colors = ImGui::GetStyle().Colors;
    bool lit = kind == UI_BUTTON_LIT;
    ImGui::PushStyleColor(ImGuiCol_Button, lit                      ? rgba(0x3a6db3)
                                           : kind == UI_BUTTON_FLAT ? rgba(0, 0)
                                                                    : colors[ImGuiCol_Button]);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, lit ? rgba(0x4880cc) : colors[ImGuiCol_ButtonHovered]);
    bool clicked = ImGui::Button(glyphs::Shown(label).c_str());
    ImGui::PopStyleColor(2);
    return clicked;
}

void fitted_text(uint32_t color, const char *text, float width)
{
    ImVec2 corner = ImGui::GetCursorScreenPos();
    corner.y += ImGui::GetCurrentWindowRead()->DC.CurrLineTextBaseOffset;
    ImGui::Dummy({ImMin(width, (float)ui_text_width(text)), ImGui::GetTextLineHeight()});
    draw_fitted(corner, width, ImGui::GetColorU32(rgba(color)), text, ImGui::GetWindowDrawList());
    map_last(CONTROL_TEXT, text);
}

// Of whether a section of the current panel is open.
ImGuiID section_key(const char *label)
{
    return ImHashStr(label, 0, ImGui::GetCurrentWindowRead()->ID);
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
    // A scrollbar goes in the padding, so that the widgets keep their width when it appears.
    ImGuiWindow *window = ImGui::GetCurrentWindow();
    window->ContentRegionRect.Max.x += window->ScrollbarSizes.x;
    window->WorkRect.Max.x += window->ScrollbarSizes.x;
    ImGui::PushClipRect(
        window->ClipRect.Min,
        {ImMax(window->ClipRect.Max.x, ImMin(window->WorkRect.Max.x, window->InnerRect.Max.x)), window->ClipRect.Max.y},
        false);
    if (place.in_front && !ui_menu_is_open()) // A dialog must not cover its own drop-down list.
        ImGui::BringWindowToDisplayFront(ImGui::GetCurrentWindow());
    ImGui::PushID(id); // Each heading replaces this with a scope of its own.
}

double ui_panel_end(void)
{
    float height = ImGui::GetWindowHeight();
    ImGui::PopID();
    ImGui::PopClipRect();
    ImGui::End();
    return height;
}

bool ui_menu_begin(const char *label)
{
    bool open = ImGui::IsPopupOpen(label);
    bool clicked = button(label, open ? UI_BUTTON_PLAIN : UI_BUTTON_FLAT);
    map_last(CONTROL_MENU, label);
    // Hovering moves from one menu of the bar to the next, but leaves a drop-down list open.
    bool bar_is_open = ui_menu_is_open() && ImGui::GetCurrentContext()->OpenPopupStack[0].OpenParentId ==
                                                ImGui::GetCurrentWindowRead()->IDStack.back();
    if (clicked || (!open && bar_is_open && ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenBlockedByPopup)))
        ImGui::OpenPopup(label);
    ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax();
    float height = ImGui::GetIO().DisplaySize.y;
    bool upward = low.y > height / 2;
    ImGui::SetNextWindowPos({low.x, upward ? low.y - px(8) : high.y + px(8)}, ImGuiCond_Always,
                            {0, upward ? 1.0F : 0.0F});
    ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, upward ? low.y - px(16) : height - px(56)});
    return ImGui::BeginPopup(label, ImGuiWindowFlags_NoMove);
}

void ui_menu_end(void)
{
    ImGui::EndPopup();
}

bool ui_submenu_begin(const char *label, bool enabled)
{
    if (ui_is_touch())
        return touch::fold_begin(label, enabled);
    // Once it is open, the last widget is no longer this one.
    ImVec2 corner = ImGui::GetCursorScreenPos();
    float middle = ImGui::GetTextLineHeight() / 2;
    map_at(enabled ? CONTROL_MENU : CONTROL_TEXT, label, {corner.x + middle, corner.y + middle});
    return ImGui::BeginMenu(label, enabled);
}

void ui_submenu_end(void)
{
    if (ui_is_touch())
        touch::fold_end();
    else
        ImGui::EndMenu();
}

bool ui_combo_begin(const char *id, const char *shown)
{
    // Once it is open, the last widget is no longer this one.
    ImVec2 corner = ImGui::GetCursorScreenPos();
    float middle = ImGui::GetFrameHeight() / 2;
    map_at(CONTROL_MENU, id, {corner.x + middle, corner.y + middle}, shown);
    map_at(CONTROL_TEXT, shown, {corner.x + middle, corner.y + middle});
    float right = corner.x + ImGui::GetContentRegionAvail().x;
    ImDrawList *canvas = ImGui::GetWindowDrawList();
    ImVec2 padding = ImGui::GetStyle().FramePadding;
    ui_next_width(0);
    bool open = ImGui::BeginCombo(id, nullptr, ImGuiComboFlags_HeightLarge | ImGuiComboFlags_NoArrowButton);
    ImGui::RenderArrow(canvas, {right - px(19), corner.y + padding.y + px(4)}, packed(UI_DIM), ImGuiDir_Down, 0.55F);
    draw_fitted({corner.x + padding.x, corner.y + padding.y}, right - corner.x - padding.x - px(18), packed(UI_TEXT),
                shown, canvas);
    return open;
}

void ui_combo_end(void)
{
    ImGui::EndCombo();
}

bool ui_choice(const char *id, const char *const *items, int count, int *chosen)
{
    int before = *chosen;
    if (!ui_combo_begin(id, items[before]))
        return false;
    for (int i = 0; i < count; i++)
        if (ui_menu_item(items[i], nullptr, i == before, true))
            *chosen = i;
    ui_combo_end();
    return *chosen != before;
}

void ui_disabled_begin(bool disabled)
{
    ImGui::BeginDisabled(disabled);
}

void ui_disabled_end(void)
{
    ImGui::EndDisabled();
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
    touch::push_row_spacing();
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
    ImGui::PopStyleVar();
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
    ImGui::TextColored(rgba(color), "%s", glyphs::Shown(text.c_str()).c_str());
    map_last(CONTROL_TEXT, text.c_str());
}

void ui_wrapped_text(uint32_t color, const char *text)
{
    ImGuiTextBuffer lines;
    lines.append(glyphs::Shown(text).c_str());
    if (!lines.empty())
        word_wrap(lines.Buf.Data, ImGui::GetContentRegionAvail().x - 1,
                  [](const char *bytes, size_t size) { return (double)ImGui::CalcTextSize(bytes, bytes + size).x; });
    ImGui::PushTextWrapPos(0); // For a word that is wider than the panel.
    ImGui::TextColored(rgba(color), "%s", lines.c_str());
    map_last(CONTROL_TEXT, text);
    ImGui::PopTextWrapPos();
}

void ui_fitted_text(uint32_t color, const char *text)
{
    fitted_text(color, text, ImGui::GetContentRegionAvail().x);
}

void ui_pair(const char *name, const char *value)
{
    ImVec2 corner = ImGui::GetCursorScreenPos();
    float value_x = ImGui::GetContentRegionAvail().x - (float)ui_text_width(value);
    fitted_text(UI_DIM, name, value_x - px(6));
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
    items::tooltip(text);
}

void ui_scroll_down_to_last(void)
{
    if (ImGui::GetItemRectMax().y > ImGui::GetCurrentWindowRead()->ClipRect.Max.y)
        ImGui::SetScrollHereY(0);
}

bool ui_button(const char *label, UiButtonKind kind)
{
    bool clicked = button(label, kind);
    map_last(CONTROL_BUTTON, label);
    return clicked;
}

bool ui_menu_item(const char *label, const char *shortcut, bool checked, bool enabled)
{
    touch::push_row_spacing();
    bool clicked = ImGui::MenuItem(glyphs::Shown(label).c_str(), ui_is_touch() ? nullptr : shortcut, checked, enabled);
    ImGui::PopStyleVar();
    map_last(enabled ? CONTROL_ITEM : CONTROL_TEXT, label);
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

bool ui_swatch(const char *id, uint32_t color, int left_in_row)
{
    float side = ui_is_touch() ? ImGui::GetFrameHeight() : px(18);
    float gaps = ImGui::GetStyle().ItemSpacing.x * (float)(left_in_row - 1);
    float width = ImClamp(floorf((ImGui::GetContentRegionAvail().x - gaps) / (float)left_in_row), 1.0F, side);
    char name[8];
    (void)snprintf(name, sizeof name, "#%06x", color & 0xffffff);
    ImGui::PushID(id);
    bool clicked = ImGui::ColorButton(name, rgba(color), ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop,
                                      {width, side});
    ImGui::PopID();
    ImGui::GetWindowDrawList()->AddRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), packed(UI_DIM, 0.5),
                                        px(4)); // or black would not show
    map_last(CONTROL_BUTTON, name);
    return clicked;
}

bool ui_color_picker(const char *id, uint32_t *color)
{
    ImVec4 value = rgba(*color);
    if (ImGui::ColorButton(id, value, ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop)) {
        ImGui::OpenPopup(id);
        ImGui::GetCurrentContext()->OpenPopupStack.back().OpenPopupPos = ImGui::GetItemRectMax(); // clear of the digits
    }
    map_last(CONTROL_BUTTON, id);
    if (!ImGui::BeginPopup(id))
        return false;
    ImGui::SetNextItemWidth(px(180));
    // Its own boxes for numbers would take mistyped text in silence.
    bool changed = ImGui::ColorPicker3("##picker", &value.x,
                                       ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoOptions |
                                           ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview);
    ImGui::EndPopup();
    if (!changed)
        return false;
    *color = ImGui::ColorConvertFloat4ToU32({value.z, value.y, value.x, 0}); // It packs the first channel lowest.
    return true;
}

void ui_progress(double fraction)
{
    ImGui::ProgressBar((float)fraction, {-FLT_MIN, px(5)}, "");
}

void ui_heading(const char *label, const char *note, bool *open)
{
    ImGui::PopID();
    ImGui::PushID(label);
    float margin = ui_is_touch() ? px(5) : 0;
    if (ImGui::InvisibleButton(label, {-FLT_MIN, ImGui::GetTextLineHeight() + px(2) + 2 * margin}))
        *open = !*open;
    map_last(CONTROL_SECTION, label, *open ? "open" : nullptr);
    map_last(CONTROL_TEXT, note);
    ImDrawList *canvas = ImGui::GetWindowDrawList();
    ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax();
    low.y += margin;
    ImGuiDir arrow = !*open ? ImGuiDir_Right : ImGuiDir_Down;
    ImGui::RenderArrow(canvas, {low.x - px(4), low.y + px(4)}, packed(ImGui::IsItemHovered() ? UI_TEXT : UI_DIM), arrow,
                       0.55F);
    canvas->AddText(bold_font(), 0, {low.x + px(13), low.y}, packed(UI_TEXT), label);
    float label_width = px(13 + 8) + bold_font()->CalcTextSizeA(ImGui::GetFontSize(), FLT_MAX, 0, label).x;
    float note_width = ImMin((float)ui_text_width(note), high.x - low.x - label_width);
    draw_fitted({high.x - note_width, low.y}, note_width, packed(UI_DIM), note, canvas);
}

bool ui_section(const char *label, const char *note, bool starts_open)
{
    bool open = ImGui::GetStateStorage()->GetBool(section_key(label), starts_open);
    ui_heading(label, note, &open);
    ImGui::GetStateStorage()->SetBool(section_key(label), open);
    return open;
}

void ui_open_section(const char *label)
{
    ImGui::GetStateStorage()->SetBool(section_key(label), true);
}

UiRow ui_row(const char *text, uint32_t color, double indent, bool selected)
{
    ImVec2 corner = ImGui::GetCursorScreenPos();
    float width = ImGui::GetContentRegionAvail().x - px(indent);
    UiRow row = {ImGui::Selectable("", selected) && ImGui::GetIO().MouseClickedLastCount[0] < 2,
                 ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(0),
                 {corner.x, corner.y + ImGui::GetTextLineHeight() / 2}};
    map_last(CONTROL_ROW, text);
    draw_fitted({corner.x + px(indent), corner.y}, width, packed(color), text, ImGui::GetWindowDrawList());
    return row;
}

// IsItemEdited would miss a keystroke that restores the text, and report a value that changed by itself.
static int follow_edit(ImGuiInputTextCallbackData *data)
{
    if (data->EventFlag == ImGuiInputTextFlags_CallbackCharFilter)
        data->EventChar = stand_ins::typed(data->EventChar);
    else
        *static_cast<bool *>(data->UserData) = true;
    return 0;
}

// True when Enter was pressed.
static bool input_text(const char *id, char *text, size_t capacity, bool *changed)
{
    ImGuiTextBuffer before;
    bool is_whole = stand_ins::put_in(text, &before);
    ImVector<char> held;
    held.resize((int)capacity);
    ImStrncpy(held.Data, before.c_str(), capacity);
    bool entered = ImGui::InputText(id, held.Data, capacity,
                                    ImGuiInputTextFlags_AutoSelectAll | ImGuiInputTextFlags_EnterReturnsTrue |
                                        ImGuiInputTextFlags_CallbackEdit | ImGuiInputTextFlags_CallbackCharFilter |
                                        (is_whole ? 0 : ImGuiInputTextFlags_ReadOnly),
                                    follow_edit, changed);
    if (strcmp(held.Data, before.c_str()) == 0)
        return entered;
    const char *after = stand_ins::take_out(held.Data);
    size_t size = strlen(after);
    while (size >= capacity || (size > 0 && (after[size] & 0xc0) == 0x80)) // Only whole characters are cut off.
        size--;
    ImStrncpy(text, after, size + 1);
    return entered;
}

UiField ui_text_field(const char *id, char *text, size_t capacity, bool take_focus)
{
    if (take_focus) {
        ImGui::SetWindowFocus(); // Only a field of the focused panel can be given the keyboard.
        ImGui::SetKeyboardFocusHere();
    }
    ImVec2 padding = ImGui::GetStyle().FramePadding;
    float room = ImGui::CalcItemWidth() - 2 * padding.x;
    bool has_keyboard = ui_has_keyboard(ui_id(id));
    if (has_keyboard)
        glyphs::want_each(text);
    bool is_replaced = !has_keyboard && (ui_text_width(text) > room || strcmp(glyphs::Shown(text).c_str(), text) != 0);
    ImGui::PushStyleColor(ImGuiCol_Text, rgba(UI_TEXT, is_replaced ? 0 : 1));
    bool changed = false, entered = input_text(id, text, capacity, &changed);
    ImGui::PopStyleColor();
    map_last(CONTROL_FIELD, id, text);
    ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax();
    if (ui_has_keyboard(ui_id(id)))
        touch::note_field(ui_id(id), id, text);
    if (is_replaced)
        draw_fitted({low.x + padding.x, low.y + padding.y}, room, packed(UI_TEXT), text, ImGui::GetWindowDrawList());
    return {ui_id(id), {low.x, low.y}, {high.x, high.y}, changed, entered};
}

bool ui_is_dragging(void)
{
    return ImGui::IsAnyItemActive() && ImGui::IsMouseDown(ImGuiMouseButton_Left);
}

uint32_t ui_id(const char *id)
{
    return ImGui::GetID(id);
}

bool ui_has_keyboard(uint32_t id)
{
    return ImGui::GetActiveID() == id;
}
