// The PNG and PFM writers.
#include "base/os/platform.h"
#include "io/image/image_file.h"
#include "png_reader.h"
#include "program.h"

enum { PNG_COLOR_TYPE_AT = 25, RGB = 2, RGBA = 6 };

static void png_keeps_every_byte_and_has_alpha_only_when_needed(void **state)
{
    uint8_t rgba[3 * 2 * 4];
    for (size_t i = 0; i < sizeof rgba; i++)
        rgba[i] = i % 4 == 3 ? 255 : (uint8_t)(10 * i);
    const char *path = scratch_path("small.png");
    for (int clear = 0; clear < 2; clear++) {
        rgba[sizeof rgba - 1] = clear ? 7 : 255;
        assert_true(png_save(&(Image){3, 2, rgba}, path, NULL));
        assert_int_equal(scratch_read(path, NULL)[PNG_COLOR_TYPE_AT], clear ? RGBA : RGB);
        Image read = picture_read_png(path);
        assert_int_equal(read.width, 3);
        assert_int_equal(read.height, 2);
        assert_memory_equal(read.rgba, rgba, sizeof rgba);
    }
}

static void pfm_is_little_endian_with_the_bottom_row_first(void **state)
{
    static const char expected[] = "Pf\n2 2\n-1.0\n\0\0\0\0\0\0\0\x3f\0\0\x80\x3f\0\0\0\x40";
    size_t size = 0;
    assert_true(pfm_save(&(DepthImage){2, 2, (float[]){1, 2, 0, 0.5F}}, scratch_path("small.pfm"), NULL));
    const char *bytes = scratch_read(scratch_path("small.pfm"), &size);
    assert_int_equal(size, sizeof expected - 1);
    assert_memory_equal(bytes, expected, size);
}

static void a_picture_that_cannot_be_encoded_leaves_the_old_file(void **state)
{
    Error error;
    const char *path = scratch_write("old.png", "old");
    assert_false(png_save(&(Image){0}, path, &error));
    assert_contains(error.text, "old.png: cannot write");
    assert_string_equal(scratch_read(path, NULL), "old");
}

static void a_full_disk_is_an_error(void **state)
{
    if (platform_status("/dev/full").kind != PATH_OTHER)
        skip_because("there is no /dev/full");
    Error error;
    assert_false(png_save(&(Image){1, 1, (uint8_t[4]){0}}, "/dev/full", &error));
    assert_contains(error.text, "No space");
    assert_false(pfm_save(&(DepthImage){1, 1, (float[1]){0}}, "/dev/full", &error));
    assert_contains(error.text, "No space");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(png_keeps_every_byte_and_has_alpha_only_when_needed),
        cmocka_unit_test(pfm_is_little_endian_with_the_bottom_row_first),
        cmocka_unit_test(a_picture_that_cannot_be_encoded_leaves_the_old_file),
        cmocka_unit_test(a_full_disk_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
