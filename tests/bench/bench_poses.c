// How long it takes to evaluate a pose, or a clip between its keys, in which every node is turned.
#include "base/containers/sort.h"
#include "machine.h"
#include "render/selftest/generators.h"
#include "scene/poses/posed_scene.h"

#include <stdio.h>
#include <time.h>

enum { POSES = 4, ROUNDS = 21 };

static double processor_ms(void)
{
    return 1000.0 * (double)clock() / CLOCKS_PER_SEC;
}

static bool add_swaying_clip(Scene *scene, Error *error)
{
    Animation *animation = scene->animation = animation_copy(NULL);
    bool ok = animation && animation_add_clip(animation, "sway", error) == 0;
    for (uint32_t pose = 0; ok && pose < POSES; pose++) {
        ok = animation_add_pose(animation, animation_unused_pose_name(animation, "p").text, error) == pose;
        for (uint32_t node = 0; ok && node < scene->node_slots; node++) {
            PoseMove move = pose_move_none(node);
            pose_move_set_axis(&move, (Vec3){sin(node + pose), 1, cos(node)}, 1 + (node + pose) % 5);
            ok = pose_append_move(&animation->poses[pose], move);
        }
    }
    for (uint32_t key = 0; ok && key <= POSES; key++)
        ok = clip_insert_key(animation->clips, key, (ClipKey){key, .pose = key % POSES});
    if (ok)
        animation->clips->loops = true;
    return ok || error_out_of_memory(error);
}

static double median_ms(Rig *rig, const Animation *animation, bool between_keys)
{
    double times[ROUNDS];
    for (uint32_t round = 0; round < ROUNDS; round++) {
        double start = processor_ms();
        rig_evaluate(rig, animation, between_keys ? stance_of_clip(0, round + 0.37) : stance_of_pose(round % POSES));
        times[round] = processor_ms() - start;
    }
    sort_doubles(times, ROUNDS);
    return times[ROUNDS / 2];
}

static bool measure(const char *recipe, Error *error)
{
    Scene *scene = generate_scene(recipe, error);
    Rig rig = {0};
    bool ok = scene && add_swaying_clip(scene, error);
    double start = processor_ms();
    ok = ok && (rig_build(&rig, scene) || error_out_of_memory(error));
    double build_ms = processor_ms() - start;
    if (ok)
        printf("| `%s` | %u | %.0f ms | %.1f ms | %.1f ms | under 10 ms |\n", recipe, scene->node_count, build_ms,
               median_ms(&rig, scene->animation, false), median_ms(&rig, scene->animation, true));
    rig_release(&rig);
    scene_destroy(scene);
    return ok;
}

int main(void)
{
    Error error;
    printf("Processor time, on one thread of ");
    machine_print();
    printf("\n\n| Scene | Nodes | Finding parents, once | A pose | A clip between keys | Goal for a pose |\n"
           "| --- | ---: | ---: | ---: | ---: | --- |\n");
    bool ok = measure("tree 100000", &error) && measure("lattice 47", &error);
    if (!ok)
        (void)fprintf(stderr, "%s\n", error.text);
    return ok ? 0 : 2;
}
