#include "renderer_checks.h"

#include "base/os/platform.h"
#include "render/gl/frame/live_state.h"
#include "render/gl/frame/live_view.h"
#include "render/shader_source.h"
#include "scene_text.h"
#include "scratch.h"

#include <glad/gl.h>
#include <string.h>

static RenderLimits path; // main runs every test on both
static PFNGLCOMPILESHADERPROC compile_shader;
static int compile_count;

static void refine_to_the_end(LiveView *view, const Shape *shape, const RenderSettings *settings)
{
    Error error = {"it never finished"};
    LiveStep step = live_view_step(view, shape, settings, &error);
    for (int i = 0; i < 1000000 && (step.state == LIVE_PREPARING || step.state == LIVE_REFINING); i++)
        step = live_view_step(view, shape, settings, &error);
    if (step.state != LIVE_FINISHED)
        fail_msg("%s", error.text);
    assert_true(step.changed);
    step = live_view_step(view, shape, settings, &error);
    assert_true(step.state == LIVE_FINISHED && !step.changed);

    PFNGLCOMPILESHADERPROC counting = glad_glCompileShader; // The reference's own compiling is not the view's.
    glad_glCompileShader = compile_shader ? compile_shader : counting;
    Renderer *renderer = renderer_create(RENDERER_GPU, path, NULL);
    Image shown, expected = picture_of(renderer, shape, settings, 0);
    assert_true(live_view_read(view, &shown, NULL));
    assert_true(shown.width == settings->width && shown.height == settings->height);
    assert_near(difference_of(shown, expected).mean, 0, settings->heat_map ? 2 : 0.1); // Older cells lie otherwise.
    renderer_destroy(renderer);
    glad_glCompileShader = counting;
}

static void GLAD_API_PTR count_compile(GLuint shader)
{
    compile_count++;
    compile_shader(shader);
}

static void view_refines_rests_and_wakes_without_compiling(void **state)
{
    compile_shader = glad_glCompileShader;
    glad_glCompileShader = count_compile;
    Random random = {1};
    Scene *scene = random_scene(&random, 20, 0);
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    RenderSettings settings = look_at(scene, shape, 48, 32);
    LiveView *view = live_view_create(RENDERER_GPU, path.tuned_for, NULL);
    assert_non_null(view);
    assert_true(compile_count > 0);
    compile_count = 0;
    refine_to_the_end(view, shape, &settings);

    scene->settings.blend = 0.02;
    assert_true(shape_update(shape, scene, NULL));
    refine_to_the_end(view, shape, &settings);
    for (int i = 0; i < 1500; i++) // More than a uniform block holds.
        add_node(scene, random_point(&random, 1), 0.01);
    assert_true(shape_update(shape, scene, NULL));
    refine_to_the_end(view, shape, &settings);
    settings.width = 70;
    settings.heat_map = true;
    refine_to_the_end(view, shape, &settings);
    assert_int_equal(compile_count, 0);

    glad_glCompileShader = compile_shader;
    live_view_destroy(view);
    shape_destroy(shape);
    scene_destroy(scene);
}

static void write_shaders(void)
{
    assert_true(
        platform_make_folders(scratch_path("march"), NULL) && platform_make_folders(scratch_path("light"), NULL) &&
        platform_make_folders(scratch_path("export"), NULL) && platform_make_folders(scratch_path("screen"), NULL));
    for (const EmbeddedFile *file = shader_files; file->name; file++)
        scratch_write(file->name, file->bytes);
}

static void broken_shader_is_located_and_the_good_one_stays(void **state)
{
    write_shaders();
    const char *good = embedded_find(shader_files, "blend.glsl")->bytes;
    int lines = 0;
    for (const char *at = good; *at; at++)
        lines += *at == '\n';
    Random random = {1};
    Scene *scene = random_scene(&random, 5, 0.1);
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    RenderSettings settings = look_at(scene, shape, 32, 32);
    LiveView *view = live_view_create(RENDERER_GPU, path.tuned_for, NULL);
    Error error;

    scratch_write("blend.glsl", scratch_printf("%sfloat broken() { return nothing; }\n", good));
    assert_false(live_view_load_shaders(view, scratch_folder(), &error));
    const char *place = scratch_printf("blend.glsl:%d: ", lines + 1);
    if (strncmp(error.text, place, strlen(place)) != 0 || !strstr(error.text, "nothing"))
        fail_msg("%s", error.text);
    refine_to_the_end(view, shape, &settings);

    scratch_write("blend.glsl", "\n#include \"absent.glsl\"\n");
    assert_false(live_view_load_shaders(view, scratch_folder(), &error));
    assert_non_null(strstr(error.text, "blend.glsl:2: "));

    scratch_write("blend.glsl", good);
    assert_true(live_view_load_shaders(view, scratch_folder(), &error));
    refine_to_the_end(view, shape, &settings);
    live_view_destroy(view);
    shape_destroy(shape);
    scene_destroy(scene);
}

// The share of the pixels that are not the backdrop's, once the view is finished.
static double cover_of(LiveView *view, const Shape *shape, const RenderSettings *settings)
{
    Error error;
    for (LiveState state = LIVE_PREPARING; state != LIVE_FINISHED;)
        if ((state = live_view_step(view, shape, settings, &error).state) == LIVE_FAILED)
            fail_msg("%s", error.text);
    Image image;
    assert_true(live_view_read(view, &image, NULL));
    double cover = 0;
    for (int i = 0; i < image.width * image.height; i++)
        cover += image.rgba[4 * i + 3] / 255.0;
    free(image.rgba);
    return cover / (image.width * image.height);
}

static void the_plain_view_follows_an_edited_distance_function(void **state)
{
    write_shaders();
    Scene *scene = scene_create();
    add_node(scene, (Vec3){0, 0, 0}, 0.5);
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    RenderSettings settings = {
        {.eye = {0, 0, 1}, .fov_degrees = 90, .orthographic = true}, 40, 40, .background = BACKGROUND_TRANSPARENT};
    LiveView *view = live_view_create(RENDERER_PLAIN, path.tuned_for, NULL);
    assert_near(cover_of(view, shape, &settings), PI * 0.5 * 0.5 / 4, 0.01);
    assert_false(shader_source_is_edited(scratch_folder(), "capsule.glsl"));

    const char *source = embedded_find(shader_files, "capsule.glsl")->bytes, *at = strstr(source, "b.xyz) - a.w;");
    assert_non_null(at);
    scratch_write("capsule.glsl",
                  scratch_printf("%.*sb.xyz) - 0.25%s", (int)(at - source), source, at + strlen("b.xyz)")));
    assert_true(shader_source_is_edited(scratch_folder(), "capsule.glsl"));
    assert_true(live_view_load_shaders(view, scratch_folder(), NULL));
    assert_near(cover_of(view, shape, &settings), PI * 0.75 * 0.75 / 4, 0.01);
    assert_false(live_view_is_timed(view));

    scratch_write("capsule.glsl",
                  scratch_printf("%.*sb.xyz) - iTime%s", (int)(at - source), source, at + strlen("b.xyz)")));
    assert_true(live_view_load_shaders(view, scratch_folder(), NULL));
    assert_true(live_view_is_timed(view));
    settings.viewpoint.eye.z = 4; // The user's lengths are the scene's, wherever the camera is.
    for (int step = 1; step <= 2; step++) {
        settings.seconds = step;
        assert_near(cover_of(view, shape, &settings), PI * (0.5 + step) * (0.5 + step) / 64, 0.01);
    }

    scratch_write("plain.frag", "#version 330 core\nvoid main() { nonsense; }\n");
    Error error;
    assert_false(live_view_load_shaders(view, scratch_folder(), &error));
    assert_non_null(strstr(error.text, "plain.frag:2: "));
    live_view_destroy(view);
    shape_destroy(shape);
    scene_destroy(scene);
}

static void other_drivers_logs_are_located_too(void **state)
{
    ShaderSource source = {.names = {"a.frag", "b.glsl"}, .file_count = 2};
    Error error;
    shader_source_locate(&source, "0(10003) : warning C7050: unused\n0(20012) : error C1008: undefined x\n", &error);
    assert_string_equal(error.text, "b.glsl:12: error C1008: undefined x");
    shader_source_locate(&source, "ERROR: 0:10007: 'x' : undeclared\n", &error);
    assert_string_equal(error.text, "a.frag:7: 'x' : undeclared");
}

typedef struct {
    LiveView *view;
    PosedScene posed;
    Shape *shape;
    RenderSettings settings;
    LiveClip clip;
} Player;

// Steps until there is a new picture, on a device that seems too slow for more than a quarter of the resolution.
static LiveStep play_at(Player *player, double seconds)
{
    posed_scene_show(&player->posed, player->clip.model->animation, stance_of_clip(0, player->clip.seconds = seconds));
    assert_true(shape_update(player->shape, player->posed.scene, NULL));
    live_view_set_clip(player->view, player->clip);
    LiveStep step;
    do {
        player->view->of_view.value = 4;
        step = live_view_step(player->view, player->shape, &player->settings, NULL);
    } while (step.state == LIVE_PREPARING);
    assert_int_not_equal(step.state, LIVE_FAILED);
    return step;
}

static double play_until_sharp(Player *player)
{
    double seconds = 0;
    for (int turn = 0; !play_at(player, seconds = (turn / 2 % 8 + 0.5) / 32).is_replayed; turn += 2)
        assert_true(turn < 100);
    for (int turn = 0; !play_at(player, seconds).is_sharp; turn++)
        assert_true(turn < 100000);
    return seconds;
}

static double distance_from_finished(Player *player, Renderer *renderer)
{
    Image shown, finished = {0};
    assert_true(live_view_read(player->view, &shown, NULL) && shown.height == player->settings.height);
    assert_true(renderer_shaded(renderer, player->shape, &player->settings,
                                (ShadeOptions){.samples = 4, .rig_bounds = &player->view->rig_bounds}, &finished,
                                NULL));
    return difference_of(shown, finished).far_share;
}

static void a_slow_loop_is_replayed_sharp_until_anything_changes(void **state)
{
    Scene *model =
        scene_from_text("loop.seg", "segmarch 3\nnode 1 0 0 0 0.2 color=ffffff\nnode 2 1 0 0 0.2 color=ffffff\n"
                                    "segment 1 2\npose up\nturn 2 0 0 1 170\n"
                                    "clip wave loop=1\nkey 0 rest\nkey 0.2 up\nkey 0.25 rest\n");
    Player player = {
        live_view_create(RENDERER_GPU, path.tuned_for, NULL),
        .settings = {{.eye = {0, 0.5, 4}, .target = {0, 0.5, 0}, .fov_degrees = 40}, .width = 96, .height = 64},
        .clip.model = model};
    assert_true(posed_scene_start(&player.posed, model, NULL));
    player.shape = shape_create(player.posed.scene, (ShapeOptions){0}, NULL);
    live_view_set_gesture(player.view, true);
    live_view_set_stage(player.view, &(Box){{-1.3, -0.3, -0.3}, {1.3, 1.3, 0.3}});
    Renderer *renderer = renderer_create(RENDERER_GPU, path, NULL);
    play_until_sharp(&player);
    for (int page = 0; page < 8; page++) {
        LiveStep step = play_at(&player, (page + 0.5) / 32);
        assert_true(step.is_replayed && step.is_sharp && (step.changed || page == 0));
        assert_true(distance_from_finished(&player, renderer) < 0.03);
        step = play_at(&player, (page + 0.75) / 32);
        assert_true(!step.changed);
        assert_near(step.wait_s, 0.25 / 32, 1e-9);
    }
    for (int change = 0; change < 3; change++) {
        player.clip.version += change == 0;
        player.settings.viewpoint.eye.x += change == 1;
        if (change == 2)
            live_view_set_stage(player.view, NULL);
        LiveStep step = play_at(&player, 0.1);
        assert_true(step.changed && !step.is_replayed);
        play_until_sharp(&player);
    }
    live_view_set_clip(player.view, (LiveClip){0});
    live_view_set_gesture(player.view, false);
    refine_to_the_end(player.view, player.shape, &player.settings);
    renderer_destroy(renderer);
    live_view_destroy(player.view);
    shape_destroy(player.shape);
    posed_scene_release(&player.posed);
    scene_destroy(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(view_refines_rests_and_wakes_without_compiling),
        cmocka_unit_test(a_slow_loop_is_replayed_sharp_until_anything_changes),
        cmocka_unit_test(broken_shader_is_located_and_the_good_one_stays),
        cmocka_unit_test(the_plain_view_follows_an_edited_distance_function),
        cmocka_unit_test(other_drivers_logs_are_located_too),
    };
    int failures = 0;
    for (int i = 0; i < PLAIN_PATHS; i++) {
        path = PATHS[i];
        failures += cmocka_run_group_tests(tests, open_context, close_context);
    }
    return failures;
}
