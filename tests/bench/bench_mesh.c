// `segmarch mesh` with no flags, beside the uniform grid that `--error 0` keeps. An argument picks the rows whose names
// have it in them.
#include "base/allocate.h"
#include "base/os/platform.h"
#include "io/scene_file.h"
#include "machine.h"
#include "render/selftest/generators.h"
#include "subprocess.h"

#include <stdio.h>
#include <string.h>

#define MOST_SECONDS 5.0
#define MOST_BYTES (500.0 * 1024 * 1024)
#define MOST_ERROR 1e-3 // of the diagonal

typedef struct {
    const char *name;      // a file under the source folder or the real data, or else a generator
    double most_triangles; // 0 for a row with no goal
} Row;

static const Row ROWS[] = {{"assets/creature.seg", 100000},
                           {"assets/hand.seg", 100000},
                           {"assets/truss.seg", 100000},
                           {"assets/hook.seg", 100000},
                           {"swc/neuromorpho_three_point_soma.swc", 250000},
                           {"lattice 6 0.02", 0},
                           {"lattice 12 0.01", 0},
                           {"hatch 10000", 0}};

typedef struct {
    ProcessCost cost;
    double triangles, volume, error, diagonal;
} Result;

static bool run_mesh(const char *path, bool simplified, Result *result, Error *error)
{
    static const char program[] = BUILD_FOLDER "/segmarch", log_path[] = WORK_FOLDER "/mesh.log";
    const char *words[] = {program, "mesh", path, "-o", "mesh.stl", simplified ? NULL : "--error", "0", NULL};
    *result = (Result){0};
    if (!subprocess_run(words, log_path, &result->cost, error))
        return false;
    FILE *log = fopen(log_path, "r");
    for (char line[1024], *at; log && fgets(line, sizeof line, log);) {
        const char *labels[] = {"triangles ", "volume ", "error "};
        double *values[] = {&result->triangles, &result->volume, &result->error};
        for (size_t i = 0; i < COUNT_OF(labels); i++)
            if (strncmp(line, labels[i], strlen(labels[i])) == 0)
                *values[i] = strtod(line + strlen(labels[i]), NULL);
        if (strncmp(line, "size ", strlen("size ")) == 0)
            for (at = line + strlen("size "); at; at = strchr(at, 'x') ? strchr(at, 'x') + 1 : NULL)
                result->diagonal = hypot(result->diagonal, strtod(at, NULL));
    }
    if (log)
        (void)fclose(log);
    (void)remove(WORK_FOLDER "/mesh.stl");
    return result->triangles > 0 || error_set(error, "%s has no count of triangles", log_path);
}

// Empty when the real data is not there.
static bool find_scene(const char *name, Message *path, Error *error)
{
    static const char data[] = SOURCE_FOLDER "/../shared/data";
    if (strncmp(name, "assets/", strlen("assets/")) == 0) {
        *path = message_format("%s/%s", SOURCE_FOLDER, name);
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

static bool run_row(Row row, Error *error)
{
    Message path;
    Result grid, mesh;
    if (!find_scene(row.name, &path, error))
        return false;
    if (!path.text[0])
        return true;
    if (!run_mesh(path.text, false, &grid, error) || !run_mesh(path.text, true, &mesh, error))
        return false;
    bool met = mesh.triangles <= row.most_triangles && mesh.cost.seconds <= MOST_SECONDS &&
               mesh.cost.peak_bytes <= MOST_BYTES && mesh.error <= MOST_ERROR * mesh.diagonal;
    printf("| `%s` | %.0f | %.3f%% | %+.2f%% | %.1f s | %.0f MiB | %.0f | %.1f s | %.0f MiB | %s |\n", row.name,
           mesh.triangles, 100 * mesh.error / mesh.diagonal, 100 * (mesh.volume / grid.volume - 1), mesh.cost.seconds,
           ldexp(mesh.cost.peak_bytes, -20), grid.triangles, grid.cost.seconds, ldexp(grid.cost.peak_bytes, -20),
           row.most_triangles == 0 ? ""
           : met                   ? "yes"
                                   : "**no**");
    (void)fflush(stdout);
    return true;
}

int main(int count, char **arguments)
{
    Error error;
    printf(
        "| Scene | Triangles | Error, of the diagonal | Volume, against the grid's | Time | Memory | The grid's "
        "triangles | Time | Memory | Met |\n| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | --- |\n");
    for (size_t i = 0; i < COUNT_OF(ROWS); i++) {
        if ((count < 2 || strstr(ROWS[i].name, arguments[1])) && !run_row(ROWS[i], &error)) {
            (void)fprintf(stderr, "%s\n", error.text);
            return 2;
        }
    }
    printf("\nOne run of each. ");
    machine_print();
    printf(".\n");
    return 0;
}
