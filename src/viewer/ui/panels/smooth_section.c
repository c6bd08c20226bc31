#include "viewer/ui/panels/smooth_section.h"

#include "base/allocate.h"
#include "edit/sculpt/spline.h"
#include "viewer/ui/field.h"
#include "viewer/ui/imgui/ui.h"
#include "viewer/ui/imgui/ui_layers.h"
#include "viewer/ui/number_text.h"

// Returns the angle that the user has chosen, or the same one.
static double show_fineness(double degrees, Form form)
{
    static const char *const names[] = {"Fine", "Medium", "Coarse"};
    static const double presets[] = {SPLINE_DEFAULT_DEGREES, 5, 15};
    unsigned lit = 0;
    for (size_t i = 0; i < COUNT_OF(presets); i++)
        lit |= degrees == presets[i] ? 1U << i : 0;
    int clicked = ui_button_strip(names, NULL, COUNT_OF(names), lit, 0);
    NumberField field = {"Angle", "How far the surface turns at each new joint, from 0.5 to 30 degrees",
                         SMOOTH_LEAST_DEGREES, .most = SMOOTH_MOST_DEGREES};
    number_field(form, field, &degrees);
    return clicked < 0 ? degrees : presets[clicked];
}

void smooth_section_show(Editor *editor, double label_width)
{
    SmoothTool *tool = &editor->smooth;
    if (!smooth_tool_can_adjust(tool, &editor->session))
        return;
    Message count = message_format("%s new node%s", count_text(tool->new_nodes).text, tool->new_nodes == 1 ? "" : "s");
    ui_separator();
    if (ui_section("Smooth", count.text, true)) {
        double degrees = show_fineness(smooth_tool_degrees(tool), (Form){label_width, 0});
        Error error;
        if (degrees != smooth_tool_degrees(tool) && !smooth_tool_adjust(tool, &editor->session, degrees, &error))
            editor_complain(editor, "Smooth failed: %s", error.text);
    }
}
