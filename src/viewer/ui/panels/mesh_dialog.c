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
    bool always_upright = mesh_options_for_path(name, (AssetOptions){0}).mesh.upright;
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
    ui_label("Thin branches", LABEL_WIDTH);
    ui_checkbox(message_format("Thicken to a radius of %s mm###Thicken", length_text(nozzle).text).text,
                &settings->thickens_for_nozzle);
    ui_tooltip("Two lines of this nozzle across, which is the least that prints well");
    ui_disabled_end();
}

static void show_rig(MeshSettings *settings, const Scene *scene)
{
    bool always = scene_is_animated(scene), rig = settings->rig || always;
    ui_disabled_begin(always);
    ui_label("Rig", LABEL_WIDTH);
    if (ui_checkbox("A bone for each node", &rig))
        settings->rig = rig;
    ui_disabled_end();
}

static void show_clipping(MeshSettings *settings)
{
    ui_label("Clipping mesh", LABEL_WIDTH);
    ui_checkbox("Export unclipped", &settings->unclipped);
    ui_tooltip("Export whole beams, although they reach beyond the part");
}

static void show_field(const char *label, const char *tip, double *value)
{
    number_field((Form){LABEL_WIDTH, 0}, (NumberField){label, tip, .zero_is_auto = true}, value);
}

static void show_sentence(uint32_t color, const char *text)
{
    ui_wrapped_text(color, message_format("%c%s", toupper((unsigned char)text[0]), text + (text[0] != '\0')).text);
}

static void show_preview(MeshTask *task, const Editor *editor, const char *name)
{
    if (!mesh_task_preview(task, editor, name)) {
        ui_text(UI_DIM, "Finding its size... %d%%", task->stage == MESH_TASK_BUILDING ? task->job.permille / 10 : 0);
        return;
    }
    if (!task->asset) {
        show_sentence(UI_PROBLEM, asset_clipped_group(editor->session.scene) && !task->options.unclipped
                                      ? "The file clips this lattice to a mesh, which is not applied. To export its "
                                        "whole beams, tick \"Export unclipped\"."
                                      : task->job.error.text);
        return;
    }
    const MeshReport *report = &task->asset->mesh->report;
    const char *unit = report->unit != UNIT_UNKNOWN ? unit_symbol(report->unit)
                       : task->options.mesh.upright ? "mm"
                                                    : "";
    const char *blank = unit[0] ? " " : "";
    ui_text(UI_TEXT, "%s × %s × %s%s%s", length_text(report->size.x).text, length_text(report->size.y).text,
            length_text(report->size.z).text, blank, unit);
    ui_text(UI_TEXT, "Volume %s%s%s%s, in %s triangles", length_text(report->volume).text, blank, unit,
            unit[0] ? "³" : "", count_text(report->triangles).text);
    const Skin *skin = &task->asset->skin;
    if (skin->joints)
        ui_text(UI_TEXT, "%s joints, and %u animation%s", count_text(skin->joint_count).text, skin->clip_count,
                skin->clip_count == 1 ? "" : "s");
    if (task->asset->copied_triangles > 0)
        ui_text(UI_TEXT, "%s of them are the file's own, copied where it had them",
                count_text(task->asset->copied_triangles).text);
    Message warning;
    for (size_t at = 0; warning_list_next(&task->warnings, &at, &warning);)
        show_sentence(UI_ACCENT, warning.text);
}

void mesh_dialog_show(MeshTask *task, Editor *editor, const char *name)
{
    MeshSettings *settings = &editor->tools.mesh;
    const Scene *scene = editor_model(editor)->scene;
    bool for_games = mesh_options_for_path(name, (AssetOptions){0}).for_games;
    bool upright = !for_games && show_purpose(settings, name);
    Unit unit = scene->settings.unit;
    if (for_games)
        show_rig(settings, scene);
    show_field("Longest side in mm",
               unit != UNIT_UNKNOWN ? "Auto keeps the true size"
               : for_games          ? "Auto keeps the scene's units, which an engine takes as metres"
                                    : "Auto keeps the scene's units, which a slicer takes as millimetres",
               &settings->fit_mm);
    const char *length = for_games && unit == UNIT_UNKNOWN && settings->fit_mm == 0 ? "" : " in mm";
    show_field(message_format("Least radius%s", length).text, "Thicken what is thinner than this in the finished mesh",
               &settings->min_radius);
    show_field(message_format("Error%s", length).text,
               "How far the triangles may be from the surface. With a cell, auto does not simplify.", &settings->error);
    show_field(message_format("Cell in %s", unit != UNIT_UNKNOWN ? unit_symbol(unit) : "scene units").text,
               "About how long the edges are before simplifying, and before any scaling", &settings->cell);
    number_field((Form){LABEL_WIDTH, 0},
                 (NumberField){"Most triangles", "Simplify further to meet a budget", .most = MESH_MAX_TRIANGLES,
                               .whole = true, .zero_is_auto = true},
                 &settings->triangles);
    if (!for_games)
        show_nozzle(settings, upright);
    if (asset_clipped_group(scene))
        show_clipping(settings);
    ui_separator();
    ui_box_begin("preview", 5);
    show_preview(task, editor, name);
    ui_box_end();
}
