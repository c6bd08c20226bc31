#include "viewer/ui/touch/toolbar.h"

#include "viewer/input/gestures.h"
#include "viewer/ui/control_map.h"
#include "viewer/ui/panel_layout.h"
#include "viewer/ui/touch/icons.h"
#include "viewer/ui/touch/tools.h"

// In points.
static const double TOOL_LENGTH = 54, ROUNDING = 12, INSET = 3, ICON_RISE = 7, CAPTION_DROP = 14;

enum { LIT = 0x3a6db3 };

typedef struct {
    Pixel low, high;
} Rectangle;

typedef struct {
    const Tool *tools[MAX_TOOLS];
    Rectangle places[MAX_TOOLS], bars[2];
    int count, first_count; // in all, and in the bar at the top or the left
} Toolbars;

static bool contains(Rectangle rectangle, Pixel p)
{
    return p.x >= rectangle.low.x && p.x < rectangle.high.x && p.y >= rectangle.low.y && p.y < rectangle.high.y;
}

static Rectangle grown(Rectangle r, double by_px)
{
    return (Rectangle){{r.low.x - by_px, r.low.y - by_px}, {r.high.x + by_px, r.high.y + by_px}};
}

// The first bar starts in the top left corner. The second is in the middle of the opposite edge, and fills a phone's.
static void place_bar(Toolbars *bars, int bar, WindowSize size, bool upright)
{
    int first = bar == 0 ? 0 : bars->first_count, count = bar == 0 ? bars->first_count : bars->count - first;
    double edge = upright ? layout_width(size) : layout_height(size),
           across = upright ? layout_height(size) : layout_width(size);
    double length = min_of((bar == 0 ? 1 : 1.5) * TOOL_LENGTH, (edge - 2 * TOOLBAR_MARGIN) / max_of(count, 1));
    double start = bar == 0 ? TOOLBAR_MARGIN : (edge - count * length) / 2;
    double near = bar == 0 ? TOOLBAR_MARGIN : across - TOOLBAR_MARGIN - TOOLBAR_THICKNESS,
           far = near + TOOLBAR_THICKNESS;
    for (int i = 0; i < count; i++) {
        double from = start + i * length, to = from + length;
        Rectangle place = upright ? (Rectangle){layout_pixel(size, from, near), layout_pixel(size, to, far)}
                                  : (Rectangle){layout_pixel(size, near, from), layout_pixel(size, far, to)};
        bars->places[first + i] = place;
        bars->bars[bar] = (Rectangle){bars->places[first].low, place.high};
    }
}

static Toolbars lay_out(const App *app)
{
    Toolbars bars = {0};
    bool upright = toolbar_is_upright(app->size) || app->interface_kind == INTERFACE_EMBEDDED;
    bars.count = tools_offered(app, bars.tools);
    for (int i = 0; i < bars.count; i++)
        bars.first_count += bars.tools[i]->shelf <= (upright ? SHELF_FAR : SHELF_BACK);
    for (int bar = 0; bar < 2; bar++)
        place_bar(&bars, bar, app->size, upright);
    return bars;
}

static void draw_tool(const App *app, const Tool *tool, Rectangle place, Pixel middle)
{
    double scale = app->size.scale;
    bool is_lit = tool_is_lit(tool, app);
    Rectangle face = grown(place, -INSET * scale);
    if (is_lit || tool == app->panel.touch.pressed)
        ui_draw_box(face.low, face.high, is_lit ? (Ink){LIT, 1} : (Ink){UI_TEXT, 0.15}, ROUNDING - INSET);
    Ink ink = {tool_is_enabled(tool, app) ? UI_TEXT : 0x565d6b, 1};
    icon_draw(tool->icon, (Pixel){middle.x, middle.y - ICON_RISE * scale}, scale, ink);
    ui_draw_caption((Pixel){middle.x, middle.y + CAPTION_DROP * scale}, ink, tool->label);
}

void toolbar_show(const App *app, bool draw)
{
    Toolbars bars = lay_out(app);
    for (int bar = 0; bar < 2 && draw; bar++)
        ui_draw_box(bars.bars[bar].low, bars.bars[bar].high, (Ink){UI_BACK, 0.92}, ROUNDING);
    for (int i = 0; i < bars.count; i++) {
        const Tool *tool = bars.tools[i];
        Rectangle place = bars.places[i];
        Pixel middle = {round((place.low.x + place.high.x) / 2), round((place.low.y + place.high.y) / 2)};
        if (draw)
            draw_tool(app, tool, place, middle);
        if (!ui_menu_is_open())
            control_map_add(
                (Control){tool_is_enabled(tool, app) ? CONTROL_BUTTON : CONTROL_TEXT, tool->label, .middle = middle});
    }
}

static const Tool *tool_at(const App *app, Pixel pixel)
{
    Toolbars bars = lay_out(app);
    for (int margin = 0; margin <= TOOLBAR_MARGIN; margin += TOOLBAR_MARGIN) // A near miss counts.
        for (int i = 0; i < bars.count; i++)
            if (contains(grown(bars.places[i], margin * app->size.scale), pixel))
                return bars.tools[i];
    return NULL;
}

bool toolbar_take_input(App *app, const Input *input)
{
    Editor *editor = &app->workspace.editor;
    const Tool **pressed = &app->panel.touch.pressed;
    if (input->kind > INPUT_RELEASE || editor->button_down || editor->finger.is_steering || ui_menu_is_open() ||
        ui_is_dragging())
        return false;
    const Tool *tool = tool_at(app, input->cursor);
    if (!*pressed && (!tool || input->kind == INPUT_RELEASE))
        return false;
    editor_handle(editor, (Input){.kind = INPUT_LEAVE});
    editor->latest.by_finger = input->by_finger;
    bool runs =
        input->kind == INPUT_RELEASE && !input->cancelled && tool && tool == *pressed && tool_is_enabled(tool, app);
    if (input->kind != INPUT_MOVE)
        *pressed = input->kind == INPUT_PRESS ? tool : NULL;
    if (runs && app_refresh(app, NULL)) // Otherwise the main loop's next refresh reports it.
        tool_run(tool, app);
    return true;
}
