#include "viewer/ui/imgui/ui_touch.h"

#include "viewer/ui/imgui/ui_items.h"

using namespace theme;

namespace
{

const double ROW_GAP = 23, FOLD_INDENT = 14; // in points

// Dear ImGui's own state is global, so this is too.
bool is_touch;

struct {
    ImGuiWindow *window; // Dear ImGui frees none while it runs.
    float top_at_start;  // the finger's height, plus the scroll
} swipe;

struct {
    uint32_t id, shown_id;
    Message label;
} field = {};

ImGuiTextBuffer &field_text()
{
    static ImGuiTextBuffer text;
    return text;
}

// A menu's item would run at the end of any swipe. The colour picker is the one popup that can be moved.
bool is_menu(const ImGuiWindow *window)
{
    return (window->Flags & ImGuiWindowFlags_Popup) != 0 && (window->Flags & ImGuiWindowFlags_NoMove) != 0;
}

bool can_follow(const ImGuiWindow *window, Pixel slide)
{
    return slide.y > 0 ? window->Scroll.y > 0 : window->Scroll.y < window->ScrollMax.y;
}

// A list that is at its end leaves the swipe to the panel around it. A swipe sideways is left for a slider.
ImGuiWindow *window_to_scroll(Pixel slide)
{
    ImGuiWindow *window = ImGui::GetCurrentContext()->HoveredWindow;
    while (window && !can_follow(window, slide) && (window->Flags & ImGuiWindowFlags_ChildWindow) != 0)
        window = window->ParentWindow;
    return window && (is_menu(window) || (window->ScrollMax.y > 0 && fabs(slide.y) > fabs(slide.x))) ? window : nullptr;
}

} // namespace

void ui_set_touch(bool is_on)
{
    is_touch = is_on;
}

bool ui_is_touch(void)
{
    return is_touch;
}

bool ui_take_swipe(const Input *input)
{
    if (!input->by_finger || input->kind == INPUT_KEY)
        return false;
    if (input->kind == INPUT_PRESS) {
        swipe.window = input->slide.x != 0 || input->slide.y != 0 ? window_to_scroll(input->slide) : nullptr;
        swipe.top_at_start = swipe.window ? (float)input->cursor.y + swipe.window->Scroll.y : 0;
    }
    if (!swipe.window)
        return false;
    ImGui::SetScrollY(swipe.window, ImMax(swipe.top_at_start - (float)input->cursor.y, 0.0F));
    if (input->kind == INPUT_RELEASE)
        swipe.window = nullptr;
    return true;
}

void ui_next_panel_from_top(void)
{
    ImGui::SetNextWindowScroll({0, 0});
}

bool ui_has_text_field(void)
{
    return ImGui::GetCurrentContext()->WantTextInputNextFrame == 1;
}

bool ui_sheet_menu_begin(bool opens, Pixel corner, double width, double max_height)
{
    if (opens)
        ImGui::OpenPopup("sheet menu");
    ImGui::SetNextWindowPos({(float)corner.x, (float)corner.y});
    ImGui::SetNextWindowSizeConstraints({px(width), 0}, {px(width), px(max_height)});
    if (!ImGui::BeginPopup("sheet menu", ImGuiWindowFlags_NoMove))
        return false;
    touch::push_row_spacing();
    return true;
}

void ui_sheet_menu_end(void)
{
    ImGui::PopStyleVar();
    ImGui::EndPopup();
}

namespace touch
{

void push_row_spacing()
{
    ImVec2 spacing = ImGui::GetStyle().ItemSpacing;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {spacing.x, is_touch ? px(ROW_GAP) : spacing.y});
}

bool fold_begin(const char *label, bool enabled)
{
    ImGuiStorage *storage = ImGui::GetStateStorage();
    ImGuiID id = ImGui::GetID(label);
    bool open = enabled && storage->GetBool(id) && !ImGui::IsWindowAppearing();
    ImVec2 arrow = ImGui::GetCursorScreenPos();
    arrow.x += ImGui::GetContentRegionAvail().x - px(14);
    if (ImGui::Selectable(label, open,
                          ImGuiSelectableFlags_DontClosePopups | (enabled ? 0 : ImGuiSelectableFlags_Disabled))) {
        open = !open;
        ImGui::SetScrollHereY(0);
    }
    items::map_last(enabled ? CONTROL_MENU : CONTROL_TEXT, label);
    ImGui::RenderArrow(ImGui::GetWindowDrawList(), {arrow.x, arrow.y + px(3)}, packed(UI_DIM),
                       open ? ImGuiDir_Down : ImGuiDir_Right, 0.6F);
    storage->SetBool(id, open);
    if (!open)
        return false;
    ImGui::Indent(px(FOLD_INDENT));
    ImGui::PushID(label);
    return true;
}

void fold_end()
{
    ImGui::PopID();
    ImGui::Unindent(px(FOLD_INDENT));
}

void note_field(uint32_t id, const char *label, const char *text)
{
    field.id = id;
    (void)snprintf(field.label.text, sizeof field.label.text, "%s", label + strspn(label, "#"));
    field_text().clear();
    field_text().append(text);
}

void update_keyboard(Window *window)
{
    uint32_t wanted = is_touch ? field.id : 0;
    if (window && wanted != field.shown_id)
        window_show_keyboard(window, wanted ? field.label.text : nullptr, field_text().c_str());
    field.shown_id = wanted;
    field.id = 0;
    field_text().clear();
}

} // namespace touch
