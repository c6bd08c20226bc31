// Input is fed to Dear ImGui from here rather than by its GLFW back end, which samples the mouse once a frame and so
// misplaces quick clicks.
#include "ui.h"

#include "embedded.h"

#include <imgui.h>
#include <imgui_internal.h>

#include <backends/imgui_impl_opengl3.h>

extern "C" {
#include "platform.h"
extern const EmbeddedFile font_files[];
}

namespace
{

const float FONT_POINTS = 15.5F;

// Dear ImGui's own state is global, so this is too.
float scale;
double last_frame_s;
bool leaving_field;
Pixel mouse = {-FLT_MAX, -FLT_MAX};

float px(double points)
{
    return (float)points * scale;
}

ImVec2 vec(Pixel pixel)
{
    return {(float)pixel.x, (float)pixel.y};
}

ImVec4 rgba(uint32_t color, double opacity = 1)
{
    return {(float)(color >> 16) / 255, (float)(color >> 8 & 255) / 255, (float)(color & 255) / 255, (float)opacity};
}

ImU32 packed(Ink ink)
{
    return ImGui::ColorConvertFloat4ToU32(rgba(ink.color, ink.opacity));
}

void set_colors(ImVec4 *colors)
{
    const uint32_t white = 0xffffff;
    colors[ImGuiCol_Text] = rgba(UI_TEXT);
    colors[ImGuiCol_TextDisabled] = rgba(UI_DIM, 0.9);
    colors[ImGuiCol_WindowBg] = rgba(UI_BACK, 0.94);
    colors[ImGuiCol_PopupBg] = rgba(0x1d212a);
    colors[ImGuiCol_Border] = colors[ImGuiCol_Separator] = rgba(white, 0.08);
    colors[ImGuiCol_FrameBg] = colors[ImGuiCol_Button] = rgba(white, 0.07);
    colors[ImGuiCol_FrameBgHovered] = colors[ImGuiCol_ButtonHovered] = rgba(white, 0.13);
    colors[ImGuiCol_FrameBgActive] = colors[ImGuiCol_ButtonActive] = rgba(white, 0.17);
    colors[ImGuiCol_Header] = rgba(UI_ACCENT, 0.22);
    colors[ImGuiCol_HeaderHovered] = rgba(UI_ACCENT, 0.16);
    colors[ImGuiCol_HeaderActive] = colors[ImGuiCol_TextSelectedBg] = rgba(UI_ACCENT, 0.35);
    colors[ImGuiCol_CheckMark] = colors[ImGuiCol_SliderGrab] = colors[ImGuiCol_PlotHistogram] = rgba(UI_ACCENT);
    colors[ImGuiCol_SliderGrabActive] = rgba(white);
    colors[ImGuiCol_ScrollbarBg] = colors[ImGuiCol_NavHighlight] = rgba(0, 0);
    colors[ImGuiCol_ScrollbarGrab] = rgba(white, 0.18);
}

void set_style()
{
    ImGuiStyle style;
    style.WindowPadding = {12, 10};
    style.FramePadding = {7, 3};
    style.ItemSpacing = {6, 5};
    style.CellPadding = {8, 2};
    style.WindowMinSize = {8, 8};
    style.WindowRounding = 9;
    style.PopupRounding = 7;
    style.FrameRounding = style.GrabRounding = 4;
    style.ScrollbarSize = style.GrabMinSize = 9;
    style.ScaleAllSizes(scale);
    set_colors(style.Colors);
    ImGui::GetStyle() = style;
}

void add_font(const char *name, const ImWchar *ranges)
{
    ImFontAtlas *fonts = ImGui::GetIO().Fonts;
    ImFontConfig config;
    const EmbeddedFile *file = embedded_find(font_files, name);
    if (file) {
        config.FontDataOwnedByAtlas = false;
        config.RasterizerMultiply = 1.15F; // Thin light strokes on a dark ground look fainter than they are.
        fonts->AddFontFromMemoryTTF(const_cast<char *>(file->bytes), (int)file->size, px(FONT_POINTS), &config, ranges);
    } else {
        config.SizePixels = px(13);
        fonts->AddFontDefault(&config);
    }
}

void set_scale(float wanted)
{
    // Latin, Greek, Cyrillic and punctuation, for the names of files.
    static const ImWchar ranges[] = {0x20, 0x17f, 0x370, 0x45f, 0x2010, 0x2027, 0};
    scale = wanted;
    set_style();
    ImGui::GetIO().Fonts->Clear();
    add_font("Roboto-Regular.ttf", ranges);
    add_font("Roboto-Medium.ttf", ranges);
    ImGui_ImplOpenGL3_DestroyDeviceObjects();
    ImGui_ImplOpenGL3_CreateDeviceObjects();
}

ImFont *bold_font()
{
    return ImGui::GetIO().Fonts->Fonts[1];
}

// A key is down for one frame at each press, and the system's own repeats do the rest.
void feed(ImGuiIO &io, const Input &input)
{
    if (input.kind != INPUT_KEY)
        mouse = input.kind == INPUT_LEAVE && !io.MouseDown[0] ? Pixel{-FLT_MAX, -FLT_MAX} : input.cursor;
    if (input.kind == INPUT_PRESS || input.kind == INPUT_RELEASE)
        io.MouseDown[input.button] = input.kind == INPUT_PRESS;
    io.MouseWheel = (float)input.wheel;
    io.KeyShift = input.modifiers & WITH_SHIFT;
    io.KeyCtrl = input.modifiers & WITH_CTRL;
    if (input.character) {
        io.AddInputCharacter(input.character);
    } else if (input.key && (input.key != KEY_TAB || io.WantTextInput)) {
        io.KeysDown[input.key] = true;
        io.KeysDownDuration[input.key] = -1;
    }
}

ImDrawList *canvas()
{
    return ImGui::GetCurrentContext()->CurrentWindowStack.Size > 1 ? ImGui::GetWindowDrawList()
                                                                   : ImGui::GetBackgroundDrawList();
}

} // namespace

void ui_start(Window *window)
{
    static const int keys[][2] = {{ImGuiKey_Tab, KEY_TAB},
                                  {ImGuiKey_LeftArrow, KEY_LEFT},
                                  {ImGuiKey_RightArrow, KEY_RIGHT},
                                  {ImGuiKey_Home, KEY_HOME},
                                  {ImGuiKey_End, KEY_END},
                                  {ImGuiKey_Delete, KEY_DELETE},
                                  {ImGuiKey_Backspace, KEY_BACKSPACE},
                                  {ImGuiKey_Enter, KEY_ENTER},
                                  {ImGuiKey_Escape, KEY_ESCAPE},
                                  {ImGuiKey_A, 'A'},
                                  {ImGuiKey_C, 'C'},
                                  {ImGuiKey_V, 'V'},
                                  {ImGuiKey_X, 'X'},
                                  {ImGuiKey_Y, 'Y'},
                                  {ImGuiKey_Z, 'Z'}};
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigInputTextCursorBlink = false; // It would take frames, and a still view draws none.
    io.ConfigMacOSXBehaviors = false;      // Cmd arrives as Ctrl.
    for (const int *key : keys)
        io.KeyMap[key[0]] = key[1];
    io.ClipboardUserData = window;
    io.GetClipboardTextFn = [](void *from) { return window_clipboard((Window *)from); };
    io.SetClipboardTextFn = [](void *to, const char *text) { window_set_clipboard((Window *)to, text); };
    ImGui_ImplOpenGL3_Init("#version 330 core");
    scale = 0;
}

void ui_stop(void)
{
    ImGui_ImplOpenGL3_Shutdown();
    ImGui::DestroyContext();
}

void ui_begin_frame(WindowSize size, const Input *input, bool deaf)
{
    if (scale != (float)size.scale)
        set_scale((float)size.scale);
    ImGuiIO &io = ImGui::GetIO();
    double now_s = platform_seconds();
    io.DeltaTime = (float)ImClamp(now_s - last_frame_s, 1e-5, 1.0);
    last_frame_s = now_s;
    io.DisplaySize = {(float)size.width, (float)size.height};
    memset(io.KeysDown, 0, sizeof io.KeysDown);
    if (input)
        feed(io, *input);
    io.MousePos = deaf ? ImVec2(-FLT_MAX, -FLT_MAX) : vec(mouse);
    ImGui::NewFrame();
    if (leaving_field)
        ImGui::ClearActiveID();
    leaving_field = false;
}

void ui_end_frame(bool draw)
{
    ImGui::Render();
    if (draw)
        ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

bool ui_wants_mouse(void)
{
    return ImGui::GetIO().WantCaptureMouse;
}

bool ui_is_busy(void)
{
    return ImGui::IsAnyItemActive();
}

void ui_leave_field(void)
{
    leaving_field = true;
}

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
    ImGui::SetNextWindowPos(vec(place.at), ImGuiCond_Always, {(float)place.pivot_x, (float)place.pivot_y});
    ImGui::SetNextWindowSizeConstraints({px(place.width), 0}, {place.width > 0 ? px(place.width) : FLT_MAX,
                                                               place.max_height > 0 ? px(place.max_height) : FLT_MAX});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding,
                        place.compact ? ImVec2(px(5), px(5)) : ImGui::GetStyle().WindowPadding);
    ImGui::SetNextWindowBgAlpha(place.in_front ? 1 : ImGui::GetStyle().Colors[ImGuiCol_WindowBg].w);
    ImGui::Begin(id, nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize |
                     ImGuiWindowFlags_NoNav | ImGuiWindowFlags_NoFocusOnAppearing |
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
    return ImGui::BeginMenu(label, enabled);
}

void ui_submenu_end(void)
{
    ImGui::EndMenu();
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
    if (ImGui::BeginChild(list.id, {0, height}, false, ImGuiWindowFlags_NoNav)) {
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
    ImGui::TextColoredV(rgba(color), format, arguments);
    va_end(arguments);
}

void ui_wrapped_text(uint32_t color, const char *text)
{
    ImGui::PushTextWrapPos(0);
    ui_text(color, "%s", text);
    ImGui::PopTextWrapPos();
}

void ui_title(const char *text)
{
    ImGui::PushFont(bold_font());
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
    ImGui::PopStyleColor(2);
    return clicked;
}

bool ui_menu_item(const char *label, const char *shortcut, bool checked, bool enabled)
{
    return ImGui::MenuItem(label, shortcut, checked, enabled);
}

bool ui_checkbox(const char *label, bool *value)
{
    return ImGui::Checkbox(label, value);
}

bool ui_slider(const char *id, double *fraction)
{
    const double low = 0, high = 1;
    return ImGui::SliderScalar(id, ImGuiDataType_Double, fraction, &low, &high, "",
                               ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
}

bool ui_swatch(uint32_t color)
{
    ImGui::PushID((int)color);
    bool clicked = ImGui::ColorButton("", rgba(color), ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop,
                                      {px(18), px(18)});
    ImGui::PopID();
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
    if (ImGui::InvisibleButton(label, {-FLT_MIN, ImGui::GetTextLineHeight() + px(2)}))
        *open = !*open;
    bool is_open = *open;
    ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax();
    ImU32 dim = packed({ImGui::IsItemHovered() ? UI_TEXT : UI_DIM, 1});
    ImGui::RenderArrow(canvas(), {low.x - px(4), low.y + px(4)}, dim, is_open ? ImGuiDir_Down : ImGuiDir_Right, 0.55F);
    canvas()->AddText(bold_font(), 0, {low.x + px(13), low.y}, packed({UI_TEXT, 1}), label);
    canvas()->AddText({high.x - (float)ui_text_width(note), low.y}, packed({UI_DIM, 1}), note);
    return is_open;
}

UiRow ui_row(const char *text, uint32_t color, double indent, bool selected)
{
    ImVec2 corner = ImGui::GetCursorScreenPos();
    UiRow row = {ImGui::Selectable("", selected) && ImGui::GetIO().MouseClickedLastCount[0] < 2,
                 ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(0),
                 {corner.x, corner.y + ImGui::GetTextLineHeight() / 2}};
    ui_draw_text({row.start.x + px(indent), row.start.y}, {color, 1}, text);
    return row;
}

UiField ui_text_field(const char *id, char *text, size_t capacity, bool take_focus)
{
    if (take_focus)
        ImGui::SetKeyboardFocusHere();
    bool entered =
        ImGui::InputText(id, text, capacity, ImGuiInputTextFlags_AutoSelectAll | ImGuiInputTextFlags_EnterReturnsTrue);
    return {ImGui::IsItemEdited(), ImGui::IsItemDeactivatedAfterEdit(), entered};
}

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
    canvas()->AddText(vec({at.x, at.y - ImGui::GetFontSize() / 2}), packed(ink), text);
    return ui_text_width(text);
}

double ui_text_width(const char *text)
{
    return ImGui::CalcTextSize(text).x;
}
