// Reading reference pictures.
#include "base/allocate.h"
#include "base/text/text.h"
#include "io/image/image_file.h"
#include "io/image/image_read.h"
#include "program.h"

#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_image_write.h>

static const uint8_t *pixel_at(const Image *image, int x, int y)
{
    return image->rgba + 4 * ((size_t)y * image->width + x);
}

static void a_png_keeps_its_pixels_with_premultiplied_alpha(void **state)
{
    Image image = {2, 1, (uint8_t[]){10, 20, 30, 255, 200, 100, 0, 51}};
    assert_true(png_save(&image, scratch_path("a.jpg"), NULL)); // The name does not count.
    LoadedImage loaded;
    assert_true(image_load(scratch_path("a.jpg"), &loaded, NULL));
    assert_true(loaded.image.width == 2 && loaded.image.height == 1 && loaded.aspect == 2);
    assert_memory_equal(loaded.image.rgba, ((uint8_t[]){10, 20, 30, 255, 40, 20, 0, 51}), 8);
    free(loaded.image.rgba);
}

static void a_large_picture_is_averaged_down(void **state)
{
    enum { WIDTH = 2 * IMAGE_READ_MAX_SIDE, HEIGHT = 3 };
    Image image = {WIDTH, HEIGHT, scratch_memory((size_t)4 * WIDTH * HEIGHT)};
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++)
        memcpy(image.rgba + 4 * i, (uint8_t[]){i % 2 ? 200 : 100, 0, 0, 255}, 4);
    assert_true(png_save(&image, scratch_path("wide.png"), NULL));
    LoadedImage loaded;
    assert_true(image_load(scratch_path("wide.png"), &loaded, NULL));
    assert_true(loaded.image.width == IMAGE_READ_MAX_SIDE && loaded.image.height == 2 &&
                loaded.aspect == (double)WIDTH / HEIGHT);
    for (int i = 0; i < 2 * IMAGE_READ_MAX_SIDE; i++)
        assert_int_equal(pixel_at(&loaded.image, i / 2, i % 2)[0], 150);
    free(loaded.image.rgba);
}

static void append_to_text(void *text, void *bytes, int size)
{
    text_append_bytes(text, bytes, (size_t)size);
}

// 32 by 16 as stored, and black but for a white square where row 0 meets column 0.
static Text photograph(char orientation)
{
    uint8_t grey[16][32] = {{0}};
    for (int y = 0; y < 8; y++)
        memset(grey[y], 255, 8);
    Text plain = {0}, photo = {0};
    assert_true(stbi_write_jpg_to_func(append_to_text, &plain, 32, 16, 1, grey, 90));
    char start[] = "\xff\xd8\xff\xe1\0\x22"
                   "Exif\0\0MM\0*\0\0\0\x08"
                   "\0\x01"
                   "\x01\x12\0\x03\0\0\0\x01\0?\0\0"
                   "\0\0\0\0";
    *(char *)memchr(start, '?', sizeof start) = orientation;
    text_append_bytes(&photo, start, sizeof start - 1);
    text_append_bytes(&photo, plain.bytes + 2, plain.size - 2);
    text_release(&plain);
    return photo;
}

static void a_photograph_is_turned_upright(void **state)
{
    // From Exif 2.3, for each value: the sides that row 0 and column 0 are shown at.
    static const char *const sides[] = {"TL", "TL", "TR", "BR", "BL", "LT", "RT", "RB", "LB", "TL"};
    for (size_t value = 0; value < COUNT_OF(sides); value++) {
        Text photo = photograph((char)value);
        LoadedImage loaded;
        assert_true(image_decode((uint8_t *)photo.bytes, photo.size, &loaded, NULL));
        const Image *image = &loaded.image;
        assert_true(loaded.aspect == (strchr("LR", sides[value][0]) ? 0.5 : 2) &&
                    image->width == loaded.aspect * image->height);
        int x = strchr(sides[value], 'L') ? 3 : image->width - 4, y = strchr(sides[value], 'T') ? 3 : image->height - 4;
        assert_true(pixel_at(image, x, y)[0] > 240);
        free(image->rgba);
        text_release(&photo);
    }
}

static void a_png_is_turned_upright_too(void **state)
{
    enum { AFTER_HEADER = 33 };
    static const char chunk[] = "\0\0\0\x1a"
                                "eXIfMM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x08\0\0\0\0\0\0\x86\x58\x30\x34";
    assert_true(png_save(&(Image){2, 1, (uint8_t[]){1, 1, 1, 255, 2, 2, 2, 255}}, scratch_path("b.png"), NULL));
    size_t size;
    const char *plain = scratch_read(scratch_path("b.png"), &size);
    Text png = {0};
    text_append_bytes(&png, plain, AFTER_HEADER);
    text_append_bytes(&png, chunk, sizeof chunk - 1);
    text_append_bytes(&png, plain + AFTER_HEADER, size - AFTER_HEADER);
    LoadedImage loaded;
    assert_true(image_decode((uint8_t *)png.bytes, png.size, &loaded, NULL));
    assert_true(loaded.aspect == 0.5 && pixel_at(&loaded.image, 0, 0)[0] == 2);
    free(loaded.image.rgba);
    text_release(&png);
}

static void assert_not_loaded(const char *path, const char *message)
{
    Error error;
    assert_false(image_load(path, &(LoadedImage){0}, &error));
    assert_contains(error.text, message);
}

static void what_is_no_picture_or_too_large_is_refused(void **state)
{
    assert_not_loaded(scratch_path("none.png"), "no such file");
    assert_not_loaded(scratch_folder(), "not a file");
    assert_not_loaded(scratch_write("empty.png", ""), "no PNG or JPEG");
    assert_not_loaded(scratch_write("a.png", "GIF89a"), "no PNG or JPEG");
    static const char huge[] =
        "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x30\0\0\0\x30\0\x08\x02\0\0\0\x34\xe0\x05\x0b\0\0\0\0IDAT";
    assert_not_loaded(scratch_write_bytes("huge.png", huge, sizeof huge), "12288 by 12288 is more than the limit");
    Text photo = photograph(6);
    for (size_t size = 0; size < photo.size; size++) {
        LoadedImage loaded = {0};
        Error error = {""};
        assert_true(image_decode((uint8_t *)photo.bytes, size, &loaded, &error) ? loaded.aspect == 0.5 : error.text[0]);
        free(loaded.image.rgba);
    }
    text_release(&photo);
}

static void a_damaged_photograph_is_read_or_refused(void **state)
{
    Text photo = photograph(6);
    Random random = {23};
    for (int round = 0; round < 2000; round++) {
        char *byte = &photo.bytes[random_below(&random, (uint32_t)photo.size)], own = *byte;
        *byte = (char)(round % 2 ? random_below(&random, 256) : 0xfe);
        LoadedImage loaded = {0};
        Error error = {""};
        assert_true(image_decode((uint8_t *)photo.bytes, photo.size, &loaded, &error) ? loaded.aspect > 0
                                                                                      : error.text[0]);
        free(loaded.image.rgba);
        *byte = own;
    }
    text_release(&photo);
}

static void a_large_photograph_keeps_its_colour_and_shape(void **state)
{
    enum { WIDTH = 3 * IMAGE_READ_MAX_SIDE, HEIGHT = 8 };
    uint8_t *rgb = scratch_memory((size_t)3 * WIDTH * HEIGHT);
    for (size_t i = 0; i < (size_t)3 * WIDTH * HEIGHT; i++)
        rgb[i] = (uint8_t)(200 - 80 * (i % 3));
    Text photo = {0};
    assert_true(stbi_write_jpg_to_func(append_to_text, &photo, WIDTH, HEIGHT, 3, rgb, 95));
    LoadedImage loaded;
    assert_true(image_decode((uint8_t *)photo.bytes, photo.size, &loaded, NULL));
    assert_true(loaded.image.width == WIDTH / 4 && loaded.aspect == (double)WIDTH / HEIGHT);
    for (int x = 0; x < loaded.image.width; x++)
        for (int channel = 0; channel < 4; channel++)
            assert_near(pixel_at(&loaded.image, x, 1)[channel], channel < 3 ? 200 - 80 * channel : 255, 3);
    free(loaded.image.rgba);
    assert_not_loaded(scratch_write_bytes("cut.jpg", photo.bytes, photo.size / 2), "Premature end");
    text_release(&photo);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_png_keeps_its_pixels_with_premultiplied_alpha),
        cmocka_unit_test(a_large_picture_is_averaged_down),
        cmocka_unit_test(a_photograph_is_turned_upright),
        cmocka_unit_test(a_png_is_turned_upright_too),
        cmocka_unit_test(what_is_no_picture_or_too_large_is_refused),
        cmocka_unit_test(a_damaged_photograph_is_read_or_refused),
        cmocka_unit_test(a_large_photograph_keeps_its_colour_and_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
