#include "viewer/ui/panels/mesh_dialog.h"

#include "io/mesh/mesh_file.h"
#include "viewer/ui/field.h"
#include "viewer/ui/imgui/ui.h"
#include "viewer/ui/imgui/ui_box.h"
#include "viewer/ui/number_text.h"

#include <ctype.h>

static const double LABEL_WIDTH = 140; // in points

// Returns whether the mesh will stand upright. Some formats leave no choice.
static bool show_purpose(MeshSettings *settings, const char *name)
{
    static const char *const purposes[] = {"For printing: upright, on z = 0", "As it lies in the scene"};
    bool always_upright = mesh_options_for_path(name, (MeshOptions){0}).upright;
    int chosen = settings->as_in_scene && !always_upright;
    ui_disabled_begin(always_upright);
    ui_label("Purpose", LABEL_WIDTH);
    if (ui_choice("##Purpose", purposes, 2, &chosen))
        settings->as_in_scene = chosen;
    ui_disabled_end();
    return chosen == 0;
}

static void show_nozzle(MeshSettings *settings, bool upright)
{
    double nozzle = settings->nozzle_mm > 0 ? settings->nozzle_mm : DEFAULT_NOZZLE_MM;
    ui_disabled_begin(!upright);
    if (number_field((Form){LABEL_WIDTH, 0}, (NumberField){"Nozzle in mm", .tip = "Warn of walls that are thinner"},
                     &nozzle))
        settings->nozzle_mm = nozzle;
    ui_disabled_end();
}

static void show_field(const char *id, const char *unit, const char *tip, double *value)
{
    Message label = message_format("%s%s", id, unit);
    number_field((Form){LABEL_WIDTH, 0}, (NumberField){label.text, tip, .zero_is_auto = true, .id = id}, value);
}

static void show_preview(MeshTask *task, const Editor *editor, const char *name)
{
    if (!mesh_task_preview(task, editor, name)) {
        ui_text(UI_DIM, "Finding its size... %d%%", task->stage == MESH_TASK_BUILDING ? task->job.permille / 10 : 0);
        return;
    }
    if (!task->mesh) {
        ui_wrapped_text(UI_PROBLEM, task->job.error.text);
        return;
    }
    const MeshReport *report = &task->mesh->report;
    bool in_mm = task->options.upright || task->options.fit_mm > 0;
    ui_text(UI_TEXT, "%s × %s × %s%s, in %s triangles", length_text(report->size.x).text,
            length_text(report->size.y).text, length_text(report->size.z).text, in_mm ? " mm" : "",
            count_text(report->triangles).text);
    Message warning;
    for (size_t at = 0; warning_list_next(&task->warnings, &at, &warning);) {
        warning.text[0] = (char)toupper((unsigned char)warning.text[0]);
        ui_wrapped_text(UI_ACCENT, warning.text);
    }
}

void mesh_dialog_show(MeshTask *task, Editor *editor, const char *name)
{
    MeshSettings *settings = &editor->tools.mesh;
    bool upright = show_purpose(settings, name);
    show_field("Longest side in mm", "", "Auto keeps the scene's units, which a slicer takes as millimetres",
               &settings->fit_mm);
    const char *unit = settings->fit_mm > 0 ? " in mm" : "";
    show_field("Least radius", unit, "Thicken what is thinner", &settings->min_radius);
    show_field("Error", unit, "How far the triangles may be from the surface. With a cell, auto does not simplify.",
               &settings->error);
    show_field("Cell in scene units", "", "The spacing of the grid that finds the surface", &settings->cell);
    show_nozzle(settings, upright);
    ui_separator();
    ui_box_begin("preview", 4);
    show_preview(task, editor, name);
    ui_box_end();
}
