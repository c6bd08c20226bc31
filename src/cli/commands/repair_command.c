// segmarch repair: joins segments where they cross or touch, and drops what is doubled.
#include "cli/console.h"
#include "cli/scene_input.h"
#include "cli/scene_output.h"
#include "edit/repair/repair.h"

#include <stdio.h>

enum { WELD, PRUNE, LOOPS, JSON };

static bool repair(Scene *scene, const FlagValue *values, SceneFormat format, RepairReport *report, Error *error)
{
    ProgressBar bar;
    History history = {.scene = scene};
    double weld = values[WELD].given ? values[WELD].number : contacts_default_tolerance(scene);
    *report =
        repair_scene(&history, (RepairOptions){weld, values[PRUNE].number, progress_bar_start(&bar, "Repairing"),
                                               .loops = values[LOOPS].given, .radius_steps = format == FORMAT_SWC});
    history_carry_poses(&history);
    progress_bar_finish(&bar);
    bool ok = !history.failed || error_set(error, "cannot repair the scene: %s", history.error.text);
    history_release(&history);
    for (RepairNote note = 0; ok && note < REPAIR_NOTES; note++)
        if (repair_note(report, note).text[0])
            console_note("%s%s", repair_note(report, note).text,
                         note == REPAIR_NOTE_KEPT ? "; --loops joins them" : "");
    return ok;
}

static ExitStatus run(const Arguments *arguments, Error *error)
{
    const char *output = arguments->operands[1];
    if (!scene_check_output_name(output, error))
        return STATUS_ERROR;
    LoadedScene loaded = scene_input_load_for(arguments, INPUT_TO_SAVE, error);
    RepairReport report;
    bool ok = loaded.scene && repair(loaded.scene, arguments->values, scene_format_of_path(output), &report, error) &&
              scene_output_save(loaded, arguments, output, error);
    scene_destroy(loaded.scene);
    if (ok && arguments->values[JSON].given)
        printf("{\"welded\": %zu, \"split\": %zu, \"dropped\": %zu, \"pruned\": %zu, \"loops\": %zu, \"linked\": %zu, "
               "\"kept\": %zu, \"slivers\": %zu, \"dropped_faces\": %zu}\n",
               report.changes.welded, report.changes.split, report.changes.dropped, report.pruned, report.loops,
               report.linked, report.kept, report.slivers, report.changes.dropped_faces);
    else if (ok)
        printf("%s.\n", repair_summary(&report).text);
    return ok ? STATUS_OK : STATUS_ERROR;
}

const Command repair_command = {
    .name = "repair",
    .operands = {"IN", "OUT"},
    .summary = "Join segments where they cross, touch or overlap",
    .details = "Welds close nodes, splits segments that cross or touch and joins them there, and drops duplicate and "
               "zero-length segments. The unblended surface stays as it is, to within the weld distance.\n"
               "A tracing stays a tree and keeps its own crossings, unless --loops is given. The extension of OUT "
               "chooses the format.",
    .example = "segmarch repair truss.csv -o truss.seg --weld 1",
    .reads_scene = true,
    .flags =
        {
            [WELD] = {"weld", FLAG_NUMBER, "D", .help = "Join what is this close; the default is check's tolerance"},
            [PRUNE] = {"prune", FLAG_NUMBER, "L", .help = "Then remove twigs shorter than this"},
            [LOOPS] = {"loops", FLAG_SWITCH, .help = "Also join branches of one tracing, which makes loops"},
            [JSON] = {"json", FLAG_SWITCH, .help = "Print JSON"},
        },
    .run = run,
};
