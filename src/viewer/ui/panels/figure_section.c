#include "viewer/ui/panels/figure_section.h"

#include "base/allocate.h"
#include "base/image.h"
#include "io/image/gif_file.h"
#include "render/movie.h"
#include "scene/poses/animation.h"
#include "viewer/ui/field.h"
#include "viewer/ui/imgui/ui.h"
#include "viewer/ui/imgui/ui_layers.h"

#include <stdio.h>

static const double LABEL_WIDTH = 84, DIALOG_LABEL_WIDTH = 58; // in points

static const char *const color_by_names[] = {"Own colours",      "Type",  "Group", "Branch order",
                                             "Distance to root", "Radius"};

void figure_menu_items(FigureOptions *options, bool *shows_section)
{
    if (ui_submenu_begin("Colour by", true)) {
        for (size_t by = 0; by < COUNT_OF(color_by_names); by++)
            if (ui_menu_item(color_by_names[by], NULL, options->color_by == by, true))
                options->color_by = (ColorBy)by;
        ui_submenu_end();
    }
    *shows_section ^= ui_menu_item("Figure options", NULL, *shows_section, true);
}

void figure_section_show(FigureOptions *options, bool orthographic)
{
    if (!ui_section("Figure", "", true))
        return;
    int color_by = (int)options->color_by;
    ui_label("Colour by", LABEL_WIDTH);
    if (ui_choice("##colour by", color_by_names, COUNT_OF(color_by_names), &color_by))
        options->color_by = (ColorBy)color_by;
    Form form = {LABEL_WIDTH, 0};
    number_field(form,
                 (NumberField){"Line width", "Thinner lines are widened to this, up to 100",
                               .most = FIGURE_MAX_LINE_WIDTH_PX, .zero_is_auto = true},
                 &options->line_width);
    // The Scene section sets the unit itself.
    TextField name = {"Unit's name", "For the captions only, such as px", "Unit",
                      .max_bytes = sizeof options->unit - 1};
    bool is_own = options->scene_unit != UNIT_UNKNOWN && unit_parse(span_of(options->unit)) == options->scene_unit;
    const char *unit = is_own ? NULL : text_field(form, name, options->unit);
    if (unit)
        (void)snprintf(options->unit, sizeof options->unit, "%s", unit);
    ui_checkbox("Scale bar", &options->scale_bar);
    if (options->scale_bar && !orthographic)
        ui_wrapped_text(UI_DIM, "In perspective it is true only at the depth that you orbit about. Press 5.");
}

int slice_section_show(Slice *slice, Box bounds, double label_width)
{
    static const char *const axes[] = {"X", "Y", "Z"};
    if (!ui_section("Slice", "", true))
        return -1;
    ui_label("Across", label_width);
    int clicked = ui_button_strip(axes, NULL, 3, 1U << slice->axis, 0);
    number_field((Form){label_width, (uint64_t)slice->axis}, (NumberField){"At", .least = -SCENE_MAX_VALUE},
                 &slice->position);
    double size = vec3_component(box_size(bounds), slice->axis), low = vec3_component(bounds.low, slice->axis);
    double fraction = size > 0 ? clamp((slice->position - low) / size, 0, 1) : 0.5;
    ui_next_width(0);
    if (ui_slider("##slice slider", &fraction) && size > 0)
        slice->position = low + fraction * size;
    return clicked;
}

static bool side_field(const char *label, double *side_px)
{
    NumberField field = {label, "In pixels, up to 16384", 1, IMAGE_MAX_SIDE, .whole = true};
    return number_field((Form){DIALOG_LABEL_WIDTH, 0}, field, side_px);
}

void figure_screenshot_options(ScreenshotOptions *options, WindowSize window)
{
    static const char *const multiples[] = {"Window", "2×", "4×"};
    double shown[2] = {options->width ? options->width : window.width,
                       options->width ? options->height : window.height};
    bool changed = side_field("Width", &shown[0]);
    if (side_field("Height", &shown[1]) || changed)
        *options = (ScreenshotOptions){(int)shown[0], (int)shown[1], options->transparent, options->ground_shadow};
    for (int i = 0; i < 3; i++) {
        int width = window.width << i, height = window.height << i;
        if (width > IMAGE_MAX_SIDE || height > IMAGE_MAX_SIDE)
            break;
        if (ui_button(multiples[i], width == shown[0] && height == shown[1] ? UI_BUTTON_LIT : UI_BUTTON_PLAIN))
            *options = (ScreenshotOptions){i ? width : 0, i ? height : 0, options->transparent, options->ground_shadow};
        ui_same_line(0);
    }
    ui_checkbox("Transparent background", &options->transparent);
    ui_disabled_begin(!options->transparent);
    ui_checkbox("Keep the ground's shadow", &options->ground_shadow);
    ui_disabled_end();
}

void figure_gif_options(GifOptions *options, const Scene *scene)
{
    uint32_t clips = scene_clip_count(scene);
    const char *names[ANIMATION_MAX_CLIPS + 1];
    for (uint32_t clip = 0; clip <= clips; clip++)
        names[clip] = clip < clips ? scene->animation->clips[clip].name : "A turntable";
    int subject = (int)min_of(options->subject, clips);
    ui_label("Shows", DIALOG_LABEL_WIDTH);
    if (ui_choice("##gif subject", names, (int)clips + 1, &subject))
        options->subject = (unsigned)subject;
    Form form = {DIALOG_LABEL_WIDTH, 0};
    double width = options->width > 0 ? options->width : GIF_DEFAULT_WIDTH;
    if (number_field(form,
                     (NumberField){"Width", "In pixels, up to 4096. The height follows the window's shape.", 16, 4096,
                                   .whole = true},
                     &width))
        options->width = width;
    double fps = options->fps > 0 ? options->fps : MOVIE_DEFAULT_FPS;
    if (number_field(form, (NumberField){"Rate", "Frames a second, up to 50", 1, .most = GIF_MAX_FPS}, &fps))
        options->fps = fps;
    number_field(
        form,
        (NumberField){"Quality",
                      "Samples for each pixel, up to 1024. Fewer are quicker, and more give smoother edges and "
                      "shadows. Auto is 24.",
                      .most = 1024, .whole = true, .zero_is_auto = true},
        &options->samples);
    double seconds = options->turn_seconds > 0 ? options->turn_seconds : GIF_DEFAULT_TURN_SECONDS;
    ui_disabled_begin(options->subject < clips);
    if (number_field(form, (NumberField){"Turn", "In seconds, up to 60", 0.2, .most = 60}, &seconds))
        options->turn_seconds = seconds;
    ui_disabled_end();
}
