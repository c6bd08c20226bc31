// Repairing a million sticks, against GEOS's noding. Each side runs once, as GEOS takes a long time.
#include "base/os/platform.h"
#include "base/tasks/parallel.h"
#include "edit/repair/repair.h"
#include "geos_peer.h"
#include "machine.h"
#include "render/selftest/generators.h"
#include "scene/measure.h"
#include "subprocess.h"

#include <string.h>

#define RECIPE "sticks 1000000"
#define REPAIR_ALONE "--repair-alone" // how the program runs itself, to have its memory measured

typedef struct {
    const char *name;
    bool exact, one_thread;
    double seconds, length;
    size_t segments;
} Run;

static bool run_repair(Run *run, Error *error)
{
    Scene *scene = generate_scene(RECIPE, error);
    if (!scene)
        return false;
    parallel_set_thread_count(run->one_thread ? 1 : 0);
    History history = {.scene = scene};
    double start = platform_seconds();
    repair_scene(&history, (RepairOptions){.weld = run->exact ? 0 : contacts_default_tolerance(scene)});
    bool ok = history_commit(&history, (StepLabel){"Repair", NO_INDEX}, error);
    run->seconds = platform_seconds() - start;
    parallel_set_thread_count(0);
    run->segments = scene->segment_count;
    run->length = scene_total_length(scene);
    history_release(&history);
    scene_destroy(scene);
    return ok;
}

static bool run_geos(GeosNoding *noding, Error *error)
{
    Scene *scene = generate_scene(RECIPE, error);
    GeosPeer *peer = scene ? geos_peer_create(scene, error) : NULL;
    scene_destroy(scene);
    bool ok = peer && geos_peer_node(peer, noding, error);
    geos_peer_destroy(peer);
    return ok;
}

static bool compare(Error *error)
{
    // Memory comes first, while this process is too small to count toward its child's.
    ProcessCost cost;
    Run runs[] = {{"--weld 0", .exact = true}, {.name = "default"}, {"default, one thread", .one_thread = true}};
    GeosNoding geos;
    if (!subprocess_run((const char *[]){WORK_FOLDER "/bench_repair", REPAIR_ALONE, NULL}, WORK_FOLDER "/repair.log",
                        &cost, error) ||
        !run_repair(&runs[0], error) || !run_repair(&runs[1], error) || !run_repair(&runs[2], error) ||
        !run_geos(&geos, error))
        return false;
    if (runs[0].segments != geos.lines || !(fabs(runs[0].length - geos.length) <= 1e-9 * geos.length))
        return error_set(error, "GEOS makes %zu segments of length %.12g, not %zu of %.12g", geos.lines, geos.length,
                         runs[0].segments, runs[0].length);
    printf(
        "GEOS %s nodes `" RECIPE "` in %.2f s, on one thread, into %zu segments. Their number and length are as "
        "with `--weld 0`.\n\n| Repair | Segments | Time | Against GEOS | Goal: 3x |\n| --- | --- | --- | --- | --- |\n",
        geos_version(), geos.seconds, geos.lines);
    for (const Run *run = runs; run < runs + 3; run++)
        printf("| %s | %zu | %.2f s | %.1fx | %s |\n", run->name, run->segments, run->seconds,
               geos.seconds / run->seconds, geos.seconds >= 3 * run->seconds ? "yes" : "**no**");
    printf("\nPeak memory, with the scene and its undo: %.0f MiB. Under the goal of 1 GiB: %s.\n\n",
           cost.peak_bytes / 0x1p20, cost.peak_bytes < 0x1p30 ? "yes" : "**no**");
    printf("Repair. ");
    machine_print();
    printf(".\n");
    return true;
}

int main(int argc, char **argv)
{
    Error error;
    if (argc == 2 && strcmp(argv[1], REPAIR_ALONE) == 0 ? run_repair(&(Run){0}, &error) : compare(&error))
        return 0;
    (void)fprintf(stderr, "%s\n", error.text);
    return 2;
}
