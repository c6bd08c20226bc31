#include "viewer/ui/panels/scene_section.h"

#include "base/allocate.h"
#include "field/shape/clipped_bounds.h"
#include "viewer/ui/imgui/ui.h"
#include "viewer/ui/number_text.h"

// The list has the usual units, and the scene's own if that is another.
static void show_unit(Editor *editor, double label_width)
{
    EditSession *session = &editor->session;
    Unit *unit = &session->scene->settings.unit;
    Unit units[] = {UNIT_UNKNOWN,    UNIT_NANOMETRE,  UNIT_MICROMETRE,
                    UNIT_MILLIMETRE, UNIT_CENTIMETRE, UNIT_METRE,
                    UNIT_INCH,       UNIT_FOOT,       *unit};
    const char *names[COUNT_OF(units)] = {"None"};
    int chosen = 0, usual = (int)COUNT_OF(units) - 1;
    for (size_t i = 1; i < COUNT_OF(units); i++)
        names[i] = unit_symbol(units[i]);
    while (units[chosen] != *unit)
        chosen++;
    ui_label("Unit", label_width);
    if (ui_choice("##unit", names, usual + (chosen == usual), &chosen) && units[chosen] != *unit) {
        if (history_keep_settings(&session->history))
            *unit = units[chosen];
        editor_commit(editor, "Unit");
    }
    ui_tooltip("What a length of 1 is. Changing it moves nothing.");
}

// Each fact keeps to one line, so that the fields below stay where they are.
void scene_section_show(Editor *editor, Sliders *sliders, double label_width, double frame_s, bool starts_open)
{
    const Shape *shape = editor->session.shape;
    const Scene *scene = editor->session.scene;
    if (!ui_section("Scene", frame_s > 0 ? message_format("%.0f ms", 1000 * frame_s).text : "", starts_open))
        return;
    ui_fitted_text(UI_DIM, message_format("%s node%s, %s segment%s", count_text(scene->node_count).text,
                                          scene->node_count == 1 ? "" : "s", count_text(scene->segment_count).text,
                                          scene->segment_count == 1 ? "" : "s")
                               .text);
    if (scene->face_count > 0)
        ui_fitted_text(
            UI_DIM,
            message_format("%s face%s", count_text(scene->face_count).text, scene->face_count == 1 ? "" : "s").text);
    Box bounds = clipped_bounds(shape);
    Vec3 size = box_is_empty(bounds) ? (Vec3){0} : box_size(bounds);
    ui_fitted_text(UI_DIM, message_format("Size %s × %s × %s %s", length_text(size.x).text, length_text(size.y).text,
                                          length_text(size.z).text, unit_symbol(scene->settings.unit))
                               .text);
    ui_tooltip("Along X, Y and Z, with the radii and the planes, but not the blend or the cuts");
    sliders_blend(sliders, editor, (Form){label_width, 0}, NO_INDEX);
    show_unit(editor, label_width);
}
