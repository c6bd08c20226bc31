#include "render/gl/device/device_order.h"
#include "testing.h"

#define SOFTWARE "EGL_MESA_device_software EGL_EXT_device_drm_render_node"
#define MESA_GPU "EGL_EXT_device_drm EGL_EXT_device_drm_render_node"
#define OTHER_GPU "EGL_NV_device_cuda EGL_EXT_device_drm"

static const char *const mixed[] = {MESA_GPU, SOFTWARE, OTHER_GPU, NULL};

static void every_gpu_comes_before_software(void **state)
{
    const char *off[] = {NULL, "", "0", "false", "No", "y yes", "truthful"};
    for (size_t i = 0; i < sizeof off / sizeof *off; i++) {
        int order[4], expected[] = {0, 2, 3, 1};
        assert_int_equal(device_order(mixed, 4, off[i], order), 4);
        assert_memory_equal(order, expected, sizeof expected);
    }
}

static void always_software_leaves_out_the_gpus(void **state)
{
    const char *on[] = {"1", "true", "TRUE", "y", "Yes", "t"};
    for (size_t i = 0; i < sizeof on / sizeof *on; i++) {
        int order[4];
        assert_int_equal(device_order(mixed, 4, on[i], order), 1);
        assert_int_equal(order[0], 1);
        assert_int_equal(device_order(mixed, 1, on[i], order), 0);
    }
}

static void only_the_whole_name_marks_a_software_device(void **state)
{
    const char *devices[] = {"EGL_MESA_device_software_like", "EGL_EXT_device_drm EGL_MESA_device_software"};
    int order[2];
    assert_int_equal(device_order(devices, 2, "1", order), 1);
    assert_int_equal(order[0], 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_gpu_comes_before_software),
        cmocka_unit_test(always_software_leaves_out_the_gpus),
        cmocka_unit_test(only_the_whole_name_marks_a_software_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
