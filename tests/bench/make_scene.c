// Writes a benchmark scene to a file: make_scene "tree 10000 0.005" tree.seg
#include "io/scene_file.h"
#include "render/selftest/generators.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    Error error = {"usage: make_scene \"tree SEGMENTS [BLEND] | lattice SIDE [BLEND] | sticks SEGMENTS\" OUT.seg"};
    Scene *scene = argc == 3 ? generate_scene(argv[1], &error) : NULL;
    bool ok = scene && scene_save(scene, argv[2], (Warnings){0}, &error);
    if (!ok)
        (void)fprintf(stderr, "%s\n", error.text);
    scene_destroy(scene);
    return ok ? 0 : 2;
}
