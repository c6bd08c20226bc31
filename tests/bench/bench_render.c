// The renderers against their peers and their goals. docs/performance.md gives the method.
//
//     bench_render [FILTER...]
//
// runs the rows whose first three columns hold every filter as whole words, as in: bench_render "tree 10000" Embree
#define _XOPEN_SOURCE 700

#include "base/allocate.h"
#include "base/tasks/parallel.h"
#include "embree_peer.h"
#include "machine.h"
#include "render/gl/device/gl_context.h"
#include "render/renderer.h"
#include "scene_by_name.h"
#include "side.h"
#include "subprocess.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

// A fresh process that loads a scene and draws its first frame.
typedef struct {
    const char *scene;
    double most_seconds, most_gib; // the goals; 0 seconds for none
} StartRow;

typedef struct {
    const char *scene;
    const SideKind *ours, *peer;
    double least_speed, most_cost, most_ms; // one is the goal: the peer's time over ours, ours over the peer's, or ours
} RaceRow;

static const SideKind GPU = {.name = "gpu", .renderer = SIDE_GPU};
static const SideKind GPU_DRAG = {.name = "gpu, drag", .renderer = SIDE_GPU, .drags = true};
static const SideKind GPU_SHARP = {.name = "gpu, sharp", .renderer = SIDE_GPU, .sharpens = true};
static const SideKind GPU_HOLE = {.name = "gpu, with a hole", .renderer = SIDE_GPU, .drills = true};
static const SideKind HARDWARE = {.name = "hardware path", .renderer = SIDE_GPU, .tuned_for = TUNED_FOR_HARDWARE};
static const SideKind SOFTWARE = {.name = "software path", .renderer = SIDE_GPU, .tuned_for = TUNED_FOR_SOFTWARE};
static const SideKind HOST = {
    .name = "host alone, shaded, drag", .renderer = SIDE_HOST, .tuned_for = TUNED_FOR_HARDWARE};
static const SideKind PLAIN = {.name = "plain", .renderer = SIDE_PLAIN};
static const SideKind CPU = {.name = "cpu", .renderer = SIDE_CPU};
static const SideKind EMBREE = {.name = "Embree", .renderer = SIDE_EMBREE};
static const SideKind EMBREE_DRAG = {.name = "Embree, rebuild", .renderer = SIDE_EMBREE, .drags = true};
static const SideKind EMBREE_SHARP = {.name = "Embree, sharp", .renderer = SIDE_EMBREE, .sharpens = true};
static const SideKind POVRAY = {.name = "POV-Ray", .renderer = SIDE_POVRAY};

static const StartRow START_ROWS[] = {{"tree 1000000", 5, 1}, {"tree 1000000 0.001", 0, 1}};

static const RaceRow RACE_ROWS[] = {
    {"tree 256", &GPU, &EMBREE, .least_speed = 8},
    {"tree 10000", &GPU, &EMBREE, .least_speed = 4},
    {"lattice 8", &GPU, &EMBREE, .least_speed = 4.5},
    {"tree 100000", &GPU, &EMBREE, .least_speed = 2},
    {"lattice 32", &GPU, &EMBREE, .least_speed = 2.5},
    {"tree 1000000", &GPU, &EMBREE, .least_speed = 2},
    {"tree 1000000", &GPU_DRAG, &EMBREE_DRAG, .least_speed = 2},
    {"tree 32 0.06", &GPU, &POVRAY, .least_speed = 15},
    {"tree 10000 0.005", &GPU, &POVRAY, .least_speed = 12},
    {"lattice 8 0.04", &GPU, &POVRAY, .least_speed = 10},
    {"tree 256", &GPU, &PLAIN, .least_speed = 500},
    {"tree 256 0.02", &GPU, &PLAIN, .least_speed = 100},
    {"tree 100000 0.002", &GPU_DRAG, &GPU, .most_cost = 1.25},
    {"tree 1000000 0.001", &GPU, &GPU_SHARP, .most_cost = 4},
    {"tree 100000 0.002", &GPU_HOLE, &GPU, .most_cost = 1.25},
    {"creature.seg", &HARDWARE, &SOFTWARE, .most_cost = 2},
    {"hand.seg 0.4", &HARDWARE, &SOFTWARE, .most_cost = 2},
    {"knot.seg 0.25", &HARDWARE, &SOFTWARE, .most_cost = 2},
    {"tree 1000000", &HOST, &EMBREE, .least_speed = 40},
    {"tree 1000000 0.001", &HOST, &EMBREE_SHARP, .most_ms = 1.5},
    {"tree 256", &CPU, &EMBREE, .most_cost = 3},
    {"tree 10000", &CPU, &EMBREE, .most_cost = 3},
    {"lattice 8", &CPU, &EMBREE, .most_cost = 3},
    {"tree 100000", &CPU, &EMBREE, .most_cost = 3},
    {"lattice 32", &CPU, &EMBREE, .most_cost = 3},
    {"tree 1000000", &CPU, &EMBREE, .most_cost = 3},
};

typedef struct {
    char **filters; // ends with NULL
    int rows, failures;
} Table;

static bool has_words(const char *text, const char *words)
{
    for (const char *at = strstr(text, words); at && *at; at = strstr(at + 1, words))
        if ((at == text || !isalnum((unsigned char)at[-1])) && !isalnum((unsigned char)at[strlen(words)]))
            return true;
    return false;
}

// Prints the first three columns, unless the filters leave the row out.
static bool begin_row(Table *table, const char *scene, const char *ours, const char *peer)
{
    char columns[128];
    (void)snprintf(columns, sizeof columns, "| `%s` | %s | %s |", scene, ours, peer);
    for (char **filter = table->filters; *filter; filter++)
        if (!has_words(columns, *filter))
            return false;
    if (table->rows++ == 0)
        printf("| Scene | segmarch | Against | Our time | Its time | Result | Goal | Met | Pictures match | Remarks |\n"
               "| --- | --- | --- | ---: | ---: | --- | --- | --- | --- | --- |\n");
    printf("%s", columns);
    (void)fflush(stdout);
    return true;
}

static void fail_row(Table *table, const Error *error)
{
    printf(" | | | | **failed** | | %s |\n", error->text);
    table->failures++;
}

static const char *verdict(bool met)
{
    return met ? "yes" : "**no**";
}

static bool run_start_row(const StartRow *row, Error *error)
{
    const char *path = WORK_FOLDER "/start.seg", *log = WORK_FOLDER "/start.log", *program = BUILD_FOLDER "/segmarch";
    const char *make[] = {"./make_scene", row->scene, path, NULL};
    // With no shaders left from an earlier run, as on a first start.
    const char *render[] = {"env",       "MESA_SHADER_CACHE_DISABLE=true",
                            program,     "render",
                            path,        "-o",
                            "start.pfm", "--pass",
                            "depth",     "--renderer",
                            "gpu",       "--size",
                            "1280x720",  NULL};
    ProcessCost cost;
    bool ok = subprocess_run(make, log, &cost, error) && subprocess_run(render, log, &cost, error);
    (void)remove(path);
    if (!ok)
        return false;
    double gib = cost.peak_bytes / (1 << 30);
    printf(" %.0f ms | | %.2f s, %.2f GiB | ", 1e3 * cost.seconds, cost.seconds, gib);
    if (row->most_seconds > 0)
        printf("%g s, ", row->most_seconds);
    bool met = gib <= row->most_gib && (row->most_seconds == 0 || cost.seconds <= row->most_seconds);
    printf("%g GiB | %s | | |\n", row->most_gib, verdict(met));
    return true;
}

static bool race_sides(const RaceRow *row, Side *ours, Side *peer, Error *error)
{
    double our_share = 0, peer_share = 0;
    Racer racers[] = {side_racer(ours), side_racer(peer)};
    if (!side_check_picture(ours, &our_share, error) || !side_check_picture(peer, &peer_share, error) ||
        !race(racers, 2, error))
        return false;
    double speed = racers[1].median / racers[0].median;
    printf(" %.1f ms | %.1f ms |", 1e3 * racers[0].median, 1e3 * racers[1].median);
    if (row->most_ms > 0)
        printf(" %.0fx the speed | %g ms or less | %s |", speed, row->most_ms,
               verdict(1e3 * racers[0].median <= row->most_ms));
    else if (row->least_speed > 0)
        printf(" %.*fx the speed | %gx or more | %s |", speed < 100 ? 2 : 0, speed, row->least_speed,
               verdict(speed >= row->least_speed));
    else
        printf(" %.2fx the time | %gx or less | %s |", 1 / speed, row->most_cost, verdict(1 / speed <= row->most_cost));
    printf(" %.2f%%, %.2f%% | %s |\n", 100 * our_share, 100 * peer_share, side_remark(peer));
    return true;
}

static bool run_race_row(const RaceRow *row, Error *error)
{
    Scene *scene = scene_by_name(row->scene, error);
    Side *ours = scene ? side_create(row->ours, scene, error) : NULL;
    Side *peer = ours ? side_create(row->peer, scene, error) : NULL;
    bool ok = peer && race_sides(row, ours, peer, error);
    side_destroy(peer);
    side_destroy(ours);
    scene_destroy(scene);
    return ok;
}

static void print_setting(void)
{
    Renderer *renderer = renderer_create(RENDERER_GPU, (RenderLimits){0}, NULL);
    printf("\nDepth pass at %dx%d. ", SIDE_WIDTH, SIDE_HEIGHT);
    machine_print();
    printf("; OpenGL on %s; Embree %s.\n", renderer ? renderer_device(renderer) : "nothing", embree_version());
    renderer_destroy(renderer);
}

int main(int argc, char **argv)
{
    char threads[16];
    (void)snprintf(threads, sizeof threads, "%d", parallel_thread_count());
    setenv("LP_NUM_THREADS", threads, 1); // llvmpipe's

    Table table = {.filters = argv + (argc > 0)};
    Error error;
    // These come first, while this process is too small to count toward its children's memory.
    for (const StartRow *row = START_ROWS; row < START_ROWS + COUNT_OF(START_ROWS); row++)
        if (begin_row(&table, row->scene, "gpu, load and first frame", "") && !run_start_row(row, &error))
            fail_row(&table, &error);

    HeadlessContext *context = headless_context_create(&error);
    for (const RaceRow *row = RACE_ROWS; context && row < RACE_ROWS + COUNT_OF(RACE_ROWS); row++)
        if (begin_row(&table, row->scene, row->ours->name, row->peer->name) && !run_race_row(row, &error))
            fail_row(&table, &error);
    if (context && table.rows > 0)
        print_setting();
    else
        (void)fprintf(stderr, "%s\n", context ? "no row matches the filters" : error.text);
    bool ok = context && table.rows > 0 && table.failures == 0;
    headless_context_destroy(context);
    return ok ? 0 : 2;
}
