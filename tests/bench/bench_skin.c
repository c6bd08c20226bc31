// How far the skinned mesh of a GLB is from the posed field. Arguments name .seg files, in place of the examples.
#include "../mesh/skin_error.h"
#include "base/os/platform.h"
#include "io/mesh/mesh_file.h"
#include "io/scene_file.h"

#include <stdio.h>
#include <string.h>

#define MOST_DEGREES 50
#define LEAST_WITHIN 0.95
enum { POSES = 8, BUDGET = 3000 };

static const char *const EXAMPLES[] = {SOURCE_FOLDER "/assets/creature.seg", SOURCE_FOLDER "/assets/hand.seg"};

static bool run_row(const char *path, const Scene *scene, const char *poses, uint32_t most_triangles, Error *error)
{
    double start = platform_seconds();
    Asset *asset = asset_create(scene, mesh_options_for_path(".glb", (AssetOptions){.most_triangles = most_triangles}),
                                (Progress){0}, (Warnings){0}, error);
    double seconds = platform_seconds() - start;
    SkinError keys, between, bones;
    bool ok = asset && ((measure_skin_error(scene, asset, (SkinTrial){0}, &keys) &&
                         measure_skin_error(scene, asset, (SkinTrial){.between_keys = true}, &between) &&
                         measure_skin_error(scene, asset, (SkinTrial){.bones_alone = true}, &bones)) ||
                        error_out_of_memory(error));
    if (ok)
        printf("| `%s` | %s | %u | %u | %u | %.1f%% | %.1f%% | %.1f%% | %.1f%% | %.1f%% | %.1f%% | %.1f%% | %.2f%% | "
               "%.2f%% | %.1f s | %s |\n",
               strrchr(path, '/') ? strrchr(path, '/') + 1 : path, poses, asset->mesh->report.triangles,
               asset->skin.joint_count, asset->skin.morph_count, 100 * keys.within, 100 * keys.unburied,
               100 * keys.within_in_sight, 100 * between.within, 100 * between.within_in_sight, 100 * bones.within,
               100 * bones.within_in_sight, 100 * keys.vertices, 100 * keys.middles, seconds,
               keys.within >= LEAST_WITHIN ? "yes" : "**no**");
    (void)fflush(stdout);
    asset_destroy(asset);
    return ok;
}

static bool run_scene(const char *path, Error *error)
{
    Scene *scene = scene_load(path, (Warnings){0}, error).scene;
    bool ok = scene &&
              (scene_clip_count(scene) == 0 || (run_row(path, scene, "Its own clips", 0, error) &&
                                                run_row(path, scene, "Its own clips", BUDGET, error))) &&
              (add_random_bends(scene, POSES, MOST_DEGREES, 0.25) || error_out_of_memory(error)) &&
              run_row(path, scene, "A quarter of the nodes bent", 0, error) &&
              (add_random_bends(scene, POSES, MOST_DEGREES, 1) || error_out_of_memory(error)) &&
              run_row(path, scene, "Every node bent", 0, error);
    scene_destroy(scene);
    return ok;
}

int main(int count, char **arguments)
{
    printf("| Scene | Poses | Triangles | Joints | Morph targets | Vertices within 1%% | Not buried | Within, of those "
           "in sight | "
           "Between keys | In sight there | Bones alone | In sight there | 95%% of vertices within | 95%% of "
           "triangles' middles within | Time | Met |\n"
           "| --- | --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | "
           "--- |\n");
    for (size_t i = 0; i < (count > 1 ? (size_t)count - 1 : COUNT_OF(EXAMPLES)); i++) {
        Error error;
        if (!run_scene(count > 1 ? arguments[i + 1] : EXAMPLES[i], &error)) {
            (void)fprintf(stderr, "%s\n", error.text);
            return 2;
        }
    }
    printf("\nDistances are shares of the diagonal, in the worst pose. Bends are random, of up to %d degrees.\n",
           MOST_DEGREES);
    return 0;
}
