#include "viewer/ui/panels/figure_section.h"

#include "base/allocate.h"
#include "viewer/ui/imgui/ui.h"
#include "viewer/ui/number_field.h"

static const double LABEL_WIDTH = 84, DIALOG_LABEL_WIDTH = 58; // in points

static const char *const color_by_names[] = {"Own colours",      "Type",  "Group", "Branch order",
                                             "Distance to root", "Radius"};

static void color_by_items(App *app)
{
    for (size_t by = 0; by < COUNT_OF(color_by_names); by++)
        if (ui_menu_item(color_by_names[by], NULL, app->figure.options.color_by == by, true))
            app->figure.options.color_by = (ColorBy)by;
}

void figure_menu_items(App *app)
{
    if (ui_submenu_begin("Colour by", true)) {
        color_by_items(app);
        ui_submenu_end();
    }
    app->show_figure ^= ui_menu_item("Figure options", NULL, app->show_figure, true);
}

void figure_section_show(App *app)
{
    FigureOptions *options = &app->figure.options;
    if (!app->show_figure)
        return;
    ui_separator();
    if (!ui_section("Figure", "", true))
        return;
    ui_label("Colour by", LABEL_WIDTH);
    if (ui_combo_begin("##colour by", color_by_names[options->color_by])) {
        color_by_items(app);
        ui_combo_end();
    }
    double width = options->line_width > 0 ? options->line_width : figure_line_width_px(1, 1);
    if (number_field(app, (NumberField){"Line width", LABEL_WIDTH, 0, "Thinner lines are widened to this, up to 100"},
                     &width))
        options->line_width = min_of(width, FIGURE_MAX_LINE_WIDTH_PX);
    ui_label("Unit", LABEL_WIDTH);
    ui_next_width(0);
    ui_text_field("##Unit", options->unit, sizeof options->unit, false);
    ui_tooltip("The name of the scene's unit, such as um");
    ui_checkbox("Scale bar", &options->scale_bar);
    if (options->scale_bar && !app->workspace.editor.view.viewpoint.orthographic)
        ui_wrapped_text(UI_DIM, "In perspective it is true only at the depth that you orbit about. Press 5.");
}

// The other side keeps its value.
static void side_field(App *app, const char *label, int *side, const int shown[2])
{
    ScreenshotOptions *options = &app->screenshot.options;
    double value = shown[side == &options->height];
    if (!number_field(app, (NumberField){label, DIALOG_LABEL_WIDTH, 0, "In pixels, up to 16384"}, &value))
        return;
    options->width = shown[0];
    options->height = shown[1];
    *side = (int)clamp(round(value), 1, IMAGE_MAX_SIDE);
}

void figure_screenshot_options(App *app)
{
    static const char *const multiples[] = {"Window", "2×", "4×"};
    ScreenshotOptions *options = &app->screenshot.options;
    const int shown[2] = {options->width ? options->width : app->size.width,
                          options->width ? options->height : app->size.height};
    side_field(app, "Width", &options->width, shown);
    side_field(app, "Height", &options->height, shown);
    for (int i = 0; i < 3; i++) {
        int width = app->size.width << i, height = app->size.height << i;
        if (width > IMAGE_MAX_SIDE || height > IMAGE_MAX_SIDE)
            break;
        if (ui_button(multiples[i], width == shown[0] && height == shown[1] ? UI_BUTTON_LIT : UI_BUTTON_PLAIN))
            *options = (ScreenshotOptions){i ? width : 0, i ? height : 0, options->transparent};
        ui_same_line(0);
    }
    ui_checkbox("Transparent background", &options->transparent);
}
