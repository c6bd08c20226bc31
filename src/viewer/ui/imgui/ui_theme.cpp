#include "viewer/ui/imgui/ui_theme.h"

#include "base/embedded.h"

extern "C" const EmbeddedFile font_files[];

namespace theme
{
namespace
{

const float FONT_POINTS = 15.5F, BUILT_IN_FONT_POINTS = 13;

// Dear ImGui's own state is global, so this is too.
float scale;

#if IMGUI_VERSION_NUM >= 19140
const ImGuiCol FOCUS_RING = ImGuiCol_NavCursor;
#else
const ImGuiCol FOCUS_RING = ImGuiCol_NavHighlight;
#endif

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
    colors[ImGuiCol_ScrollbarBg] = colors[FOCUS_RING] = rgba(0, 0);
    colors[ImGuiCol_ScrollbarGrab] = rgba(white, 0.18);
}

void set_style(bool for_fingers)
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
    if (for_fingers) {
        style.FramePadding = {11, 9};
        style.ItemSpacing = {8, 10};
        style.TouchExtraPadding = {3, 4};
        style.FrameRounding = style.GrabRounding = 7;
        style.ScrollbarSize = 5;
        style.GrabMinSize = 22;
    }
    style.ScaleAllSizes(scale);
    set_colors(style.Colors);
    ImGui::GetStyle() = style;
}

void add_font(const char *name, float points, const ImWchar *ranges)
{
    ImFontAtlas *fonts = ImGui::GetIO().Fonts;
    ImFontConfig config;
    const EmbeddedFile *file = embedded_find(font_files, name);
    if (file) {
        config.FontDataOwnedByAtlas = false;
        config.RasterizerMultiply = 1.15F; // Thin light strokes on a dark ground look fainter than they are.
        fonts->AddFontFromMemoryTTF(const_cast<char *>(file->bytes), (int)file->size, px(points), &config, ranges);
    } else {
        config.SizePixels = px(BUILT_IN_FONT_POINTS * points / FONT_POINTS);
        fonts->AddFontDefault(&config);
    }
}

} // namespace

void set_scale(float wanted, bool for_fingers)
{
    // Latin, Greek, Cyrillic and punctuation, for the names of files.
    static const ImWchar ranges[] = {0x20, 0x17f, 0x370, 0x45f, 0x2010, 0x2027, 0}, ascii[] = {0x20, 0x7e, 0};
    scale = wanted;
    set_style(for_fingers);
    ImGui::GetIO().Fonts->Clear();
    add_font("Roboto-Regular.ttf", FONT_POINTS, ranges);
    add_font("Roboto-Medium.ttf", FONT_POINTS, ranges);
    add_font("Roboto-Medium.ttf", CAPTION_POINTS, ascii);
#if IMGUI_VERSION_NUM >= 19200 // The size is now the style's, and would outlive the old fonts.
    ImGui::GetStyle().FontSizeBase = ImGui::GetIO().Fonts->Fonts[0]->LegacySize;
#endif
}

float px(double points)
{
    return (float)points * scale;
}

ImVec4 rgba(uint32_t color, double opacity)
{
    return {(float)(color >> 16) / 255, (float)(color >> 8 & 255) / 255, (float)(color & 255) / 255, (float)opacity};
}

ImU32 packed(uint32_t color, double opacity)
{
    return ImGui::ColorConvertFloat4ToU32(rgba(color, opacity));
}

ImFont *bold_font()
{
    return ImGui::GetIO().Fonts->Fonts[1];
}

ImFont *caption_font()
{
    return ImGui::GetIO().Fonts->Fonts[2];
}

} // namespace theme
