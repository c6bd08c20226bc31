// cmocka, with what it needs included first, and the checks and helpers that all tests share.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

// cmocka 2 deprecates checks whose successors 1.1 lacks, and takes a common name for a macro.
#define CMOCKA_DISABLE_DEPRECATION_WARNINGS
#define CMOCKA_DISABLE_DEPRECTATION_WARNINGS // as 2.0.1 spells it
#include <cmocka.h>
#undef stop

#include "scene/scene.h"

// Ends the test as skipped. The reason finishes "Skipped because ...". Never return early in place of this.
#define skip_because(reason) (record_skip(reason), _skip(__FILE__, __LINE__))
void record_skip(const char *reason);
#undef skip

// Returns 1 if a test failed, or else SKIP_STATUS if one was skipped, or else 0. It returns SKIP_STATUS only once, so a
// program can add up the results of several groups.
#undef cmocka_run_group_tests
#define cmocka_run_group_tests(tests, setup, teardown)                                                                 \
    run_test_group(__FILE__, tests, sizeof(tests) / sizeof *(tests), setup, teardown)
int run_test_group(const char *source, const struct CMUnitTest *tests, size_t count, CMFixtureFunction setup,
                   CMFixtureFunction teardown);

// Fails on NaN too.
#define assert_near(actual, expected, tolerance)                                                                       \
    do {                                                                                                               \
        double actual_ = (actual), expected_ = (expected);                                                             \
        if (!(fabs(actual_ - expected_) <= (tolerance)))                                                               \
            fail_msg("%s is %.17g, not %.17g", #actual, actual_, expected_);                                           \
    } while (0)

// A seeded generator that gives the same numbers everywhere: Random random = {seed}.
typedef struct {
    uint64_t state;
} Random;

uint32_t random_below(Random *random, uint32_t bound);
double random_between(Random *random, double low, double high);
// In the cube from -extent to extent.
Vec3 random_point(Random *random, double extent);

// These fail the test instead of returning an error.
uint32_t add_node(Scene *scene, Vec3 position, double radius);
uint32_t add_segment(Scene *scene, uint32_t parent, uint32_t child);
uint32_t add_face(Scene *scene, uint32_t a, uint32_t b, uint32_t c, FaceStyle style);

// A graph about 2 across, with branches, loops, tapers, swallowed ends and lone nodes.
Scene *random_scene(Random *random, uint32_t node_count, double blend);

// The same with groups that add and cut, sharply and softly, planes, colours, finishes and segments' own radii.
Scene *random_grouped_scene(Random *random, uint32_t node_count);
// Either of those with faces too, on segments and on each other, with their own radii and degenerate, and with paint.
Scene *random_faced_scene(Random *random, uint32_t node_count);
// Unit squares of two faces each, in the plane z = 0 from the origin.
Scene *sheet_scene(uint32_t columns, uint32_t rows, double radius, double blend);
// Scales a scene about the origin, and then moves it.
void transform_scene(Scene *scene, double scale, Vec3 shift);

// The field as the manual defines it, with no tree and no shares.
double defined_field(const Scene *scene, Vec3 p);
// The same for its colour, in linear light.
Vec3 defined_color(const Scene *scene, Vec3 p);

// The path of a file in the folder of real data, which lies outside the repository; valid until the next call.
// Skips the test when the folder is not there.
const char *real_data_path(const char *name);
