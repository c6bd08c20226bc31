// Loading and saving a million segments in each format, from and to a file in the system's cache.
#include "base/allocate.h"
#include "base/os/platform.h"
#include "io/scene_file.h"
#include "machine.h"
#include "render/selftest/generators.h"

enum { ROUNDS = 3 };

// The best of a few rounds, or one round of the slower formats. A save includes waiting for the disk.
static bool run_row(const Scene *scene, const char *digits, SceneFormat format, Error *error)
{
    char path[sizeof BUILD_FOLDER + 32];
    (void)snprintf(path, sizeof path, "%s/bench_files.%s", BUILD_FOLDER, scene_format_name(format));
    double save_s = INFINITY, load_s = INFINITY;
    double goal_s = format >= FORMAT_3MF ? 3 : 1;
    bool ok = true;
    for (int round = 0; ok && round < (format >= FORMAT_3MF ? 1 : ROUNDS); round++) {
        double start = platform_seconds();
        ok = scene_save(scene, path, (Warnings){0}, error);
        double saved = platform_seconds();
        Scene *loaded = ok ? scene_load(path, (Warnings){0}, error).scene : NULL;
        save_s = min_of(save_s, saved - start);
        load_s = min_of(load_s, platform_seconds() - saved);
        ok = loaded && (loaded->segment_count == scene->segment_count || error_set(error, "segments were lost"));
        scene_destroy(loaded);
    }
    if (ok)
        printf("| `.%s` | %s | %.0f MB | %.2f s | %.2f s | %g s | %s |\n", scene_format_name(format), digits,
               1e-6 * (double)platform_status(path).size, save_s, load_s, goal_s, load_s < goal_s ? "yes" : "**no**");
    platform_remove(path);
    return ok;
}

static bool run_rows(const Scene *scene, const char *digits, Error *error)
{
    static const SceneFormat formats[] = {FORMAT_SEG, FORMAT_SWC, FORMAT_OBJ, FORMAT_CSV,
                                          FORMAT_3MF, FORMAT_VTK, FORMAT_DXF};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (!run_row(scene, digits, formats[i], error))
            return false;
    return true;
}

// Numbers that a program has computed need all of a double's digits.
static void use_every_digit(Scene *scene)
{
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        NodeData data = scene->nodes[node].data;
        data.position = vec3_scale(data.position, PI / 3);
        data.style.radius *= PI / 3;
        scene_set_node(scene, node, data);
    }
}

int main(void)
{
    Error error;
    Scene *scene = generate_scene("tree 1000000", &error);
    printf("| Format | Digits | Size | Save | Load | Goal | Met |\n| --- | --- | ---: | ---: | ---: | --- | --- |\n");
    bool ok = scene && run_rows(scene, "9", &error);
    if (ok)
        use_every_digit(scene);
    ok = ok && run_rows(scene, "17", &error);
    scene_destroy(scene);
    if (!ok) {
        (void)fprintf(stderr, "%s\n", error.text);
        return 2;
    }
    printf("\n`tree 1000000`. ");
    machine_print();
    printf(".\n");
    return 0;
}
