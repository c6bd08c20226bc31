// segmarch render with a clip or a turntable. stb_image decodes the GIFs, which another library wrote.
#include "png_reader.h"
#include "program.h"

#include <stdio.h>

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_GIF
#include <stb_image.h>

enum { WIDTH = 64, HEIGHT = 48 };

#define render(...) run_segmarch("render", "arm.seg", "--size", "64x48", "--samples", "4", __VA_ARGS__)

// An arm that swings down through the ground that it has at rest, beside a ball that stays.
static int write_scene(void **state)
{
    scratch_write("arm.seg",
                  "segmarch 3\nnode 1 0 0 0 0.3 root color=20c0a0\nnode 2 2 0 0 0.3 color=f08020\nsegment 1 2\n"
                  "node 3 -2 0 0 0.5 root color=3050f0\n"
                  "pose up\nturn 2 0 0 1 80\npose down\nturn 2 0 0 1 -80\n"
                  "clip wave loop=1\nkey 0 up\nkey 0.25 down\nkey 0.5 up\n"
                  "clip drop\nkey 0 rest\nkey 0.2 down\nclip long\nkey 0 rest\nkey 9000 down\n");
    return 0;
}

typedef struct {
    uint8_t *rgba;
    int *delays_ms;
    int count;
} Gif;

static Gif read_gif(const char *name)
{
    size_t size = 0;
    const char *bytes = scratch_read(scratch_path(name), &size);
    Gif gif = {0};
    int width = 0, height = 0, channels = 0;
    gif.rgba = stbi_load_gif_from_memory((const uint8_t *)bytes, (int)size, &gif.delays_ms, &width, &height, &gif.count,
                                         &channels, 4);
    assert_non_null(gif.rgba);
    assert_int_equal(width, WIDTH);
    assert_int_equal(height, HEIGHT);
    bool loops = false;
    for (size_t i = 0; i + 16 <= size; i++)
        loops |= memcmp(bytes + i, "NETSCAPE2.0\3\1\0\0", 15) == 0;
    assert_true(loops);
    return gif;
}

static const uint8_t *gif_pixel(Gif gif, int frame, int x, int y)
{
    return gif.rgba + 4 * (size_t)((frame * HEIGHT + y) * WIDTH + x);
}

static int total_ms(Gif gif)
{
    int total = 0;
    for (int i = 0; i < gif.count; i++)
        total += gif.delays_ms[i];
    free(gif.rgba);
    free(gif.delays_ms);
    return total;
}

static const char *numbered(const char *stem, int frame, const char *extension)
{
    char name[64];
    (void)snprintf(name, sizeof name, "%s_%04d%s", stem, frame, extension);
    return scratch_path(name);
}

// The eye averages the dither, so blocks of 8x8 are compared. Banding would put a block several levels off.
static void a_gif_shows_the_numbered_pictures_for_the_clips_time(void **state)
{
    assert_status(render("--clip", "wave", "--fps", "30", "-o", "wave.gif"), 0);
    assert_status(render("--clip", "wave", "--fps", "30", "-o", "wave.png"), 0);
    Gif gif = read_gif("wave.gif");
    assert_int_equal(gif.count, 15);
    for (int frame = 0; frame < gif.count; frame++) {
        Image png = picture_read_png(numbered("wave", frame, ".png"));
        int sums[HEIGHT / 8][WIDTH / 8][3] = {0};
        for (int y = 0; y < HEIGHT; y++) {
            for (int x = 0; x < WIDTH; x++) {
                for (int c = 0; c < 3; c++) {
                    int *sum = &sums[y / 8][x / 8][c];
                    *sum += gif_pixel(gif, frame, x, y)[c] - png.rgba[4 * (y * WIDTH + x) + c];
                    if (x % 8 == 7 && y % 8 == 7)
                        assert_near(*sum / 64.0, 0, 2.5);
                }
            }
        }
        assert_memory_equal(gif_pixel(gif, frame, 0, 0), gif_pixel(gif, 0, 0, 0), 4 * (size_t)WIDTH); // the backdrop
    }
    assert_int_equal(total_ms(gif), 500);
}

static void each_frame_is_the_clip_at_its_time(void **state)
{
    assert_status(render("--clip", "drop", "--fps", "10", "--camera", "0 0 9 0 0 0 40", "-o", "drop.pfm"), 0);
    static const char *const times[] = {"0", "0.1", "0.2"};
    for (int frame = 0; frame < 3; frame++) {
        assert_status(render("--clip", "drop", "--time", times[frame], "--camera", "0 0 9 0 0 0 40", "-o", "one.pfm"),
                      0);
        DepthImage one = picture_read_pfm(scratch_path("one.pfm")),
                   played = picture_read_pfm(numbered("drop", frame, ".pfm"));
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            assert_near(played.distances[i], one.distances[i], 0.01);
    }
    assert_null(fopen(numbered("drop", 3, ".pfm"), "r"));
}

static void the_framing_holds_still_and_shows_every_frame(void **state)
{
    assert_status(render("--clip", "wave", "--fps", "12", "--background", "transparent", "-o", "clear.gif"), 0);
    Gif gif = read_gif("clear.gif");
    int covered_somewhere = 0;
    for (int frame = 0; frame < gif.count; frame++) {
        for (int y = 0; y < HEIGHT; y++) {
            for (int x = 0; x < WIDTH; x++) {
                uint8_t alpha = gif_pixel(gif, frame, x, y)[3];
                covered_somewhere += alpha > 0;
                if (x == 0 || y == 0 || x == WIDTH - 1 || y == HEIGHT - 1)
                    assert_int_equal(alpha, 0);
                if (x < WIDTH / 3) // the ball
                    assert_int_equal(alpha, gif_pixel(gif, 0, x, y)[3]);
            }
        }
    }
    assert_true(covered_somewhere > 50 * gif.count);
    assert_int_equal(total_ms(gif), 500);
}

static void a_turntable_is_a_gif_too(void **state)
{
    assert_status(render("--turntable", "6", "--background", "white", "-o", "turn.gif"), 0);
    Gif gif = read_gif("turn.gif");
    assert_int_equal(gif.count, 6);
    assert_memory_equal(gif_pixel(gif, 5, 0, 0), "\xff\xff\xff\xff", 4);
    assert_int_equal(total_ms(gif), 240);
}

static void what_cannot_be_played_is_refused(void **state)
{
    assert_refused(render("--clip", "wave", "--fps", "60", "-o", "no.gif"), "at most 50");
    assert_refused(render("--clip", "long", "-o", "no.gif"), "225001 frames");
    assert_refused(render("--clip", "walk", "-o", "no.gif"), "wave");
    assert_refused(render("--pass", "depth", "-o", "no.gif"), ".pfm");
    assert_null(fopen(scratch_path("no.gif"), "r"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gif_shows_the_numbered_pictures_for_the_clips_time),
        cmocka_unit_test(each_frame_is_the_clip_at_its_time),
        cmocka_unit_test(the_framing_holds_still_and_shows_every_frame),
        cmocka_unit_test(a_turntable_is_a_gif_too),
        cmocka_unit_test(what_cannot_be_played_is_refused),
    };
    return cmocka_run_group_tests(tests, write_scene, NULL);
}
