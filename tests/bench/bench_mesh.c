// `segmarch mesh` with no flags, beside OpenVDB at the voxel that brings it within 1% of the volume. Arguments pick
// the rows whose names have one of them in them. One that is the full path of a scene adds a row, with OpenVDB.
#include "base/allocate.h"
#include "base/os/platform.h"
#include "field/volume/solid_size.h"
#include "io/scene_file.h"
#include "machine.h"
#include "render/selftest/generators.h"
#include "subprocess.h"

#include <stdio.h>
#include <string.h>

#define VOLUME_TOLERANCE 0.01
#define MOST_GROWTH 1.2   // of the cost of a strut, at ten times the struts
#define IRREGULAR_RATIO 8 // of OpenVDB's time
#define GIB (1024.0 * 1024 * 1024)

static const char PEER[] = WORK_FOLDER "/openvdb_peer", LOG[] = WORK_FOLDER "/mesh.log";

// A goal of 0 is none.
typedef struct {
    const char *name;  // a file under the source folder or the real data, or else a recipe
    double peer_ratio; // of OpenVDB's time
    double seconds, bytes, triangles;
    bool is_tenfold; // it has ten times the struts of the row before
} Row;

static const Row ROWS[] = {{"assets/creature.seg", .seconds = 1.8, .triangles = 25600},
                           {"assets/hand.seg", .seconds = 1.1, .triangles = 19900},
                           {"assets/truss.seg", .seconds = 1.5, .triangles = 54300},
                           {"assets/hook.seg", .seconds = 0.2, .triangles = 6500},
                           {.name = "swc/neuromorpho_three_point_soma.swc"},
                           {"swc/mouselight_large_axon.swc", .seconds = 15},
                           {"coil 1000", .seconds = 10},
                           {"hub 1000", .seconds = 10},
                           {.name = "foam 1200"},
                           {"foam 12000", .peer_ratio = IRREGULAR_RATIO, .is_tenfold = true},
                           {"lattice 12", .peer_ratio = 1},
                           {.name = "lattice 15"},
                           {"lattice 32", .seconds = 60, .bytes = 2 * GIB, .is_tenfold = true}};

typedef struct {
    ProcessCost cost;
    double triangles, volume;
} Result;

// Runs a program that prints its figures, each on a line after its label. The peer times itself.
static bool run_mesher(const char *const *words, Result *result, Error *error)
{
    *result = (Result){0};
    if (!subprocess_run(words, LOG, &result->cost, error))
        return false;
    FILE *log = fopen(LOG, "r");
    for (char line[1024]; log && fgets(line, sizeof line, log);) {
        const char *labels[] = {"triangles ", "volume ", "seconds ", "cpu "};
        double *values[] = {&result->triangles, &result->volume, &result->cost.seconds, &result->cost.cpu_seconds};
        for (size_t i = 0; i < COUNT_OF(labels); i++)
            if (strncmp(line, labels[i], strlen(labels[i])) == 0)
                *values[i] = strtod(line + strlen(labels[i]), NULL);
    }
    if (log)
        (void)fclose(log);
    return true;
}

// Returns the least radius, or 0 on failure.
static double write_capsules(const Shape *shape, const char *path, Error *error)
{
    FILE *file = fopen(path, "w");
    double least = INFINITY;
    for (const Part *part = shape->parts; file && part < shape->parts + shape->part_slots; part++) {
        const Capsule *c = &part->capsule;
        (void)fprintf(file, "%.9g %.9g %.9g %.9g %.9g %.9g %.9g %.9g\n", c->a.x, c->a.y, c->a.z, c->ra, c->b.x, c->b.y,
                      c->b.z, c->rb);
        least = min_of(least, min_of(c->ra, c->rb));
    }
    return (file && fclose(file) == 0) || error_set(error, "cannot write %s", path) ? least : 0;
}

// The error goes as the voxel squared, so a few steps find the largest voxel that is within the tolerance.
static bool run_peer(const Shape *shape, double volume, Result *result, double *voxel, Error *error)
{
    static const char path[] = WORK_FOLDER "/capsules.txt";
    double next = 0.5 * write_capsules(shape, path, error);
    *voxel = 0;
    for (int step = 0; step < 8 && next > 1.03 * *voxel; step++) {
        Result tried;
        if (!run_mesher((const char *[]){PEER, path, message_format("%g", next).text, NULL}, &tried, error))
            return false;
        double off = fabs(tried.volume / volume - 1);
        if (off <= VOLUME_TOLERANCE) {
            *result = tried;
            *voxel = next;
        }
        next *= clamp(sqrt(0.97 * VOLUME_TOLERANCE / off), 0.4, 1.5);
    }
    return *voxel > 0 || error_set(error, "no voxel brought OpenVDB within 1%% of the volume");
}

// Empty when the real data is not there.
static bool find_scene(const char *name, Message *path, Error *error)
{
    static const char data[] = SOURCE_FOLDER "/../shared/data";
    if (strncmp(name, "assets/", strlen("assets/")) == 0) {
        *path = message_format("%s/%s", SOURCE_FOLDER, name);
        return true;
    }
    if (name[0] == '/') {
        *path = message_format("%s", name);
        return true;
    }
    if (strchr(name, '/')) {
        *path = platform_status(data).kind == PATH_FOLDER ? message_format("%s/%s", data, name) : (Message){""};
        return true;
    }
    *path = message_format("%s/mesh.seg", WORK_FOLDER);
    Scene *scene = generate_scene(name, error);
    bool ok = scene && scene_save(scene, path->text, (Warnings){0}, error);
    scene_destroy(scene);
    return ok;
}

typedef struct {
    Result own, peer;
    double voxel; // 0 if the peer was not run
    double true_volume, struts;
} Measured;

static bool measure(Row row, const char *path, Measured *measured, Error *error)
{
    static const char program[] = BUILD_FOLDER "/segmarch";
    bool ok = run_mesher((const char *[]){program, "mesh", path, "-o", "mesh.stl", NULL}, &measured->own, error);
    (void)remove(WORK_FOLDER "/mesh.stl");
    Scene *scene = ok ? scene_load(path, (Warnings){0}, error).scene : NULL;
    Shape *shape = scene ? shape_create(scene, (ShapeOptions){0}, error) : NULL;
    SolidSize size;
    ok = shape && solid_size_find(shape, (Progress){0}, &size, error);
    if (ok) {
        measured->true_volume = size.volume * pow(unit_factor(scene->settings.unit, UNIT_MILLIMETRE), 3);
        measured->struts = scene->segment_count;
    }
    if (ok && row.peer_ratio > 0 && platform_status(PEER).kind == PATH_FILE)
        ok = run_peer(shape, size.volume, &measured->peer, &measured->voxel, error);
    shape_destroy(shape);
    scene_destroy(scene);
    return ok;
}

static bool within(double value, double goal)
{
    return goal == 0 || value <= goal;
}

// `before` is zeroed unless the row before was run.
static void print_row(Row row, Measured now, Measured before)
{
    ProcessCost cost = now.own.cost;
    double off = now.own.volume / now.true_volume - 1;
    bool met = fabs(off) <= VOLUME_TOLERANCE && within(cost.seconds, row.seconds) &&
               within(cost.peak_bytes, row.bytes) && within(now.own.triangles, row.triangles);
    printf("| `%s` | %.0f | %+.2f%% | %.2f s | %.2f s | %.0f MiB | ", row.name, now.own.triangles, 100 * off,
           cost.seconds, cost.cpu_seconds, ldexp(cost.peak_bytes, -20));
    if (now.voxel > 0) {
        double ratio = cost.seconds / now.peer.cost.seconds;
        printf("%.2fx OpenVDB's %.2f s (%.2f s of CPU, %.0f triangles, voxel %.2g). ", ratio, now.peer.cost.seconds,
               now.peer.cost.cpu_seconds, now.peer.triangles, now.voxel);
        met = met && ratio <= row.peer_ratio;
    } else if (row.peer_ratio > 0) {
        printf("OpenVDB is not installed. ");
    }
    if (row.is_tenfold && before.struts > 0) {
        double struts = now.struts / before.struts, time = cost.cpu_seconds / before.own.cost.cpu_seconds;
        double memory = cost.peak_bytes / before.own.cost.peak_bytes;
        printf("%.1fx the struts of the last row: %.1fx the CPU time, %.1fx the memory. ", struts, time, memory);
        met = met && max_of(time, memory) <= MOST_GROWTH * struts;
    }
    printf("| %s |\n", !met ? "**no**" : row.peer_ratio > 0 && now.voxel == 0 ? "unknown" : "yes");
}

static bool is_chosen(Row row, int count, char **arguments)
{
    for (int i = 1; i < count; i++)
        if (strstr(row.name, arguments[i]))
            return true;
    return count < 2;
}

// False on failure. `before` is what the last row measured, and becomes what this one did.
static bool run_row(Row row, Measured *before)
{
    Error error;
    Message path = {""};
    Measured now = {0};
    bool ok = find_scene(row.name, &path, &error) && (!path.text[0] || measure(row, path.text, &now, &error));
    if (!ok)
        printf("| `%s` | | | | | | %s | **no** |\n", row.name, error.text);
    else if (path.text[0])
        print_row(row, now, *before);
    (void)fflush(stdout);
    *before = now;
    return ok;
}

int main(int count, char **arguments)
{
    printf("| Scene | Triangles | Volume, against the field's | Time | CPU time | Memory | Compared | Met |\n"
           "| --- | ---: | ---: | ---: | ---: | ---: | --- | --- |\n");
    int status = 0;
    Measured before = {0};
    for (const Row *row = ROWS; row < ROWS + COUNT_OF(ROWS); row++) {
        if (!is_chosen(*row, count, arguments))
            before = (Measured){0};
        else if (!run_row(*row, &before))
            status = 2;
    }
    for (int i = 1; i < count; i++)
        if (arguments[i][0] == '/' && !run_row((Row){arguments[i], .peer_ratio = IRREGULAR_RATIO}, &before))
            status = 2;
    printf("\nOne run of each. ");
    machine_print();
    printf(".\n");
    return status;
}
