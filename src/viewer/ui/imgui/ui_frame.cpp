// Input is fed to Dear ImGui from here rather than by its GLFW back end, which samples the mouse once a frame and so
// misplaces quick clicks.
#include "viewer/ui/imgui/ui_frame.h"

#include "viewer/ui/control_map.h"
#include "viewer/ui/imgui/ui.h"
#include "viewer/ui/imgui/ui_glyphs.h"
#include "viewer/ui/imgui/ui_stand_ins.h"
#include "viewer/ui/imgui/ui_touch.h"

#include <imgui_internal.h>

#if __has_include(<backends/imgui_impl_opengl3.h>)
#include <backends/imgui_impl_opengl3.h>
#else
#include <imgui_impl_opengl3.h>
#endif

extern "C" {
#include "base/os/platform.h"
#include "render/gl/device/gl_context.h"
}

namespace
{

const Pixel NOWHERE = {-FLT_MAX, -FLT_MAX};

// Those that a text field uses.
const struct {
    ImGuiKey theirs;
    int ours;
} keys[] = {{ImGuiKey_Tab, KEY_TAB},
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

// The mouse and the keyboard during one frame.
struct Devices {
    Pixel cursor;
    bool buttons[3];
    float wheel;
    unsigned modifiers;
    int key; // down for this frame alone, as the system's own repeats do the rest
};

// Dear ImGui's own state is global, so this is too.
Devices devices;
double scale, last_frame_s;
bool leaving_field, styled_for_touch;
Window *own_window;

void take(const Input &input)
{
    if (input.kind != INPUT_KEY)
        devices.cursor = input.kind == INPUT_LEAVE && !devices.buttons[BUTTON_LEFT] ? NOWHERE : input.cursor;
    if (input.kind == INPUT_PRESS || input.kind == INPUT_RELEASE)
        devices.buttons[input.button] = input.kind == INPUT_PRESS;
    devices.wheel = (float)input.wheel;
    devices.modifiers = input.modifiers;
    // Outside a field Tab belongs to the editor, and Ctrl+Tab would start Dear ImGui's window switcher.
    bool leaves_field = ui_has_text_field() && !(input.modifiers & WITH_CTRL);
    if (input.character)
        stand_ins::type(input.character);
    else if (input.key != KEY_TAB || leaves_field)
        devices.key = input.key;
}

#if IMGUI_VERSION_NUM >= 18700
#if IMGUI_VERSION_NUM >= 18900
const ImGuiKey SHIFT = ImGuiMod_Shift, CTRL = ImGuiMod_Ctrl;
#else
const ImGuiKey SHIFT = ImGuiKey_ModShift, CTRL = ImGuiKey_ModCtrl;
#endif

void feed(ImGuiIO &io, Pixel cursor)
{
    io.ConfigInputTrickleEventQueue = false; // All of this belongs to one frame.
    io.AddMousePosEvent((float)cursor.x, (float)cursor.y);
    for (int button = 0; button < IM_ARRAYSIZE(devices.buttons); button++)
        io.AddMouseButtonEvent(button, devices.buttons[button]);
    io.AddMouseWheelEvent(0, devices.wheel);
    io.AddKeyEvent(SHIFT, devices.modifiers & WITH_SHIFT);
    io.AddKeyEvent(CTRL, devices.modifiers & WITH_CTRL);
    for (const auto &key : keys)
        io.AddKeyEvent(key.theirs, key.ours == devices.key);
}
#else
void feed(ImGuiIO &io, Pixel cursor)
{
    io.MousePos = {(float)cursor.x, (float)cursor.y};
    memcpy(io.MouseDown, devices.buttons, sizeof devices.buttons);
    io.MouseWheel = devices.wheel;
    io.KeyShift = devices.modifiers & WITH_SHIFT;
    io.KeyCtrl = devices.modifiers & WITH_CTRL;
    for (const auto &key : keys) {
        io.KeyMap[key.theirs] = key.ours;
        io.KeysDown[key.ours] = key.ours == devices.key;
    }
}
#endif

void connect_clipboard(Window *window)
{
#if IMGUI_VERSION_NUM >= 19110
    ImGui::GetIO().UserData = window;
    ImGuiPlatformIO &platform = ImGui::GetPlatformIO();
    platform.Platform_GetClipboardTextFn = [](ImGuiContext *from) {
        return stand_ins::pasted(window_clipboard((Window *)from->IO.UserData));
    };
    platform.Platform_SetClipboardTextFn = [](ImGuiContext *to, const char *text) {
        window_set_clipboard((Window *)to->IO.UserData, stand_ins::take_out(text));
    };
#else
    ImGuiIO &io = ImGui::GetIO();
    io.ClipboardUserData = window;
    io.GetClipboardTextFn = [](void *from) { return stand_ins::pasted(window_clipboard((Window *)from)); };
    io.SetClipboardTextFn = [](void *to, const char *text) {
        window_set_clipboard((Window *)to, stand_ins::take_out(text));
    };
#endif
}

} // namespace

void ui_start(Window *window)
{
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigInputTextCursorBlink = false; // It would take frames, and a still view draws none.
    io.ConfigMacOSXBehaviors = false;      // Cmd arrives as Ctrl.
    own_window = window;
    if (own_window) {
        connect_clipboard(window);
        ImGui_ImplOpenGL3_Init(gl_shader_version());
    }
    devices = {NOWHERE, {}, 0, 0, 0};
    scale = 0;
    control_map_start();
}

void ui_stop(void)
{
    control_map_stop();
    if (own_window)
        ImGui_ImplOpenGL3_Shutdown();
    ImGui::DestroyContext();
}

// The whole backend starts again: in ImGui 1.86 it would go on believing that its buffers have their old sizes.
void ui_renew_objects(void)
{
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplOpenGL3_Init(gl_shader_version());
    ImGui_ImplOpenGL3_CreateDeviceObjects();
}

void ui_begin_frame(WindowSize size, const Input *input, bool ignores_mouse)
{
    if (scale != size.scale || styled_for_touch != ui_is_touch() || glyphs::are_wanted()) {
        scale = size.scale;
        styled_for_touch = ui_is_touch();
        theme::set_scale((float)scale, styled_for_touch);
        glyphs::add_to_fonts();
        if (own_window)
            ui_renew_objects(); // The fonts' texture is among them.
        else
            ImGui::GetIO().Fonts->Build();
    }
    ImGuiIO &io = ImGui::GetIO();
    double now_s = platform_seconds();
    io.DeltaTime = (float)ImClamp(now_s - last_frame_s, 1e-5, 1.0);
    last_frame_s = now_s;
    io.DisplaySize = {(float)size.width, (float)size.height};
    devices.key = 0;
    devices.wheel = 0;
    if (input)
        take(*input);
    feed(io, ignores_mouse ? NOWHERE : devices.cursor);
    control_map_begin_frame(devices.cursor);
    ImGui::NewFrame();
    if (leaving_field)
        ImGui::ClearActiveID();
    leaving_field = false;
}

void ui_end_frame(bool draw)
{
    ImGui::Render();
    touch::update_keyboard(own_window);
    if (!draw)
        return;
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    control_map_write();
}

bool ui_wants_mouse(void)
{
    return ImGui::GetIO().WantCaptureMouse;
}

bool ui_is_busy(void)
{
    return ImGui::IsAnyItemActive();
}

bool ui_focus_is_moving(void)
{
    const ImGuiContext *context = ImGui::GetCurrentContext();
    return context->NavMoveSubmitted || context->NavNextActivateId != 0;
}

void ui_leave_field(void)
{
    leaving_field = true;
}
