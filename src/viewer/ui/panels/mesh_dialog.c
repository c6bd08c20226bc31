#include "viewer/ui/panels/mesh_dialog.h"

#include "viewer/ui/imgui/ui.h"
#include "viewer/ui/number_field.h"

#include <ctype.h>

static const double LABEL_WIDTH = 190; // in points

static void show_purpose(MeshTask *task)
{
    static const char *const purposes[] = {"For printing: upright, on z = 0", "As it lies in the scene"};
    ui_label("Purpose", LABEL_WIDTH);
    if (!ui_combo_begin("##Purpose", purposes[task->as_in_scene]))
        return;
    for (int i = 0; i < 2; i++)
        if (ui_menu_item(purposes[i], NULL, task->as_in_scene == i, true))
            task->as_in_scene = i;
    ui_combo_end();
}

static void show_field(App *app, const char *label, const char *tip, double *value)
{
    number_or_auto_field(app, (NumberField){label, LABEL_WIDTH, 0, tip}, value);
}

static void show_outcome(const MeshPreview *preview, bool in_mm)
{
    if (!preview->job.succeeded) {
        ui_wrapped_text(UI_PROBLEM, preview->job.error.text);
        return;
    }
    const MeshReport *report = &preview->report;
    ui_text(UI_TEXT, "%s × %s × %s%s, in %s triangles", length_text(report->size.x).text,
            length_text(report->size.y).text, length_text(report->size.z).text, in_mm ? " mm" : "",
            count_text(report->triangles).text);
    for (int i = 0; i < preview->warning_count; i++) {
        Message warning = preview->warnings[i];
        warning.text[0] = (char)toupper((unsigned char)warning.text[0]);
        ui_wrapped_text(UI_ACCENT, warning.text);
    }
}

void mesh_dialog_show(App *app)
{
    Workspace *workspace = &app->workspace;
    MeshTask *task = &workspace->mesh;
    MeshOptions *options = &task->options;
    bool is_3mf = mesh_path_is_upright(workspace->browser.typed.text);
    if (!is_3mf)
        show_purpose(task);
    show_field(app, "Longest side in mm", "Auto keeps the scene's units, which a slicer takes as millimetres",
               &options->fit_mm);
    show_field(app, options->fit_mm > 0 ? "Least radius in mm" : "Least radius", "Thicken what is thinner",
               &options->min_radius);
    show_field(app, options->fit_mm > 0 ? "Error in mm" : "Error",
               "How far the triangles may be from the surface. With a cell, auto does not simplify.", &options->error);
    show_field(app, "Cell in scene units", "The spacing of the grid that finds the surface", &options->cell);
    MeshOptions chosen = mesh_task_options(task, workspace->browser.typed.text);
    if (chosen.nozzle > 0 &&
        number_field(app, (NumberField){"Nozzle in mm", LABEL_WIDTH, 0, "Warn of walls that are thinner"},
                     &chosen.nozzle))
        options->nozzle = chosen.nozzle;
    ui_separator();
    MeshPreview *preview = &task->preview;
    if (mesh_preview_follow(preview, workspace->editor.session.scene,
                            mesh_task_options(task, workspace->browser.typed.text)))
        show_outcome(preview, chosen.upright || chosen.fit_mm > 0);
    else
        ui_text(UI_DIM, "Finding its size... %d%%", preview->started ? preview->job.permille / 10 : 0);
}
