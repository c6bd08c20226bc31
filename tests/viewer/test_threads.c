// Runs every background job while the scene is edited, and every parallel loop on enough data to be shared out.
// `./dev test` also runs this under ThreadSanitizer, so a new job or loop needs a case here.
#define _XOPEN_SOURCE 700

#include "contact_checks.h"
#include "field/volume/solid_size.h"
#include "scene_text.h"
#include "window_driver.h"

#include "base/allocate.h"
#include "base/tasks/parallel.h"
#include "io/image/image_file.h"
#include "io/mesh/mesh_file.h"
#include "render/scene/fillets.h"
#include "viewer/analysis/repair_task.h"
#include "viewer/analysis/skeleton_stats.h"
#include "viewer/files/export/screenshot.h"
#include "viewer/reference/reference_files.h"

#include <time.h>

enum { THREADS = 4 };

static Editor editor;

static void open_scene(Scene *scene)
{
    viewport_resize(&editor.view, 64, 48, 1);
    assert_true(editor_open(&editor, scene, NULL));
}

static int close_scene(void **state)
{
    editor_release(&editor);
    editor = (Editor){0};
    return 0;
}

// One frame of a drag that is then cancelled, which leaves a running job's result valid.
static void wiggle(void)
{
    Scene *scene = editor.session.scene;
    assert_true(history_keep_position(&editor.session.history, 0));
    scene_move_node(scene, 0, vec3_add(scene->nodes[0].data.position, (Vec3){0.01, 0, 0}));
    edit_session_cancel(&editor.session);
    assert_true(editor_refresh(&editor, NULL));
    nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
}

// Pairs of unit segments that cross, on a square grid.
static Scene *crosses(int side)
{
    Scene *scene = scene_create();
    for (int y = 0; y < 2 * side; y += 2) {
        for (int x = 0; x < 2 * side; x += 2) {
            add_stick(scene, (Vec3){x - 0.5, y, 0}, (Vec3){x + 0.5, y, 0}, 0.1);
            add_stick(scene, (Vec3){x, y - 0.5, 0}, (Vec3){x, y + 0.5, 0}, 0.1);
        }
    }
    return scene;
}

static void a_repair_joins_every_crossing_during_a_drag(void **state)
{
    enum { SIDE = 100 };
    open_scene(crosses(SIDE));
    RepairTask task = {0};
    for (repair_task_start(&task, &editor, 0); task.job.running; repair_task_update(&task, &editor))
        wiggle();
    assert_int_equal(editor.session.scene->node_count, 5 * SIDE * SIDE);
}

static void pictures_are_read_during_a_drag(void **state)
{
    static ReferenceFiles references;
    open_scene(crosses(1));
    Image image = {600, 300, scratch_memory((size_t)4 * 600 * 300)};
    assert_true(png_save(&image, scratch_path("picture.png"), NULL));
    for (int view = 0; view < REFERENCE_VIEW_COUNT; view++)
        reference_files_place(&references, &editor, scratch_path("picture.png"), true);
    for (; reference_files_are_busy(&references); reference_files_update(&references, &editor, "", 0))
        wiggle();
    for (int view = 0; view < REFERENCE_VIEW_COUNT; view++)
        assert_true(editor.reference.aspects[view] == 2);
    reference_files_release(&references);
}

static void a_large_skeleton_is_measured_during_a_drag(void **state)
{
    enum { NODES = 52000 };
    Scene *scene = scene_create();
    for (uint32_t node = 0; node < NODES; node++) {
        add_node(scene, (Vec3){node, 0, 0}, 0.1);
        if (node > 0)
            add_segment(scene, node - 1, node);
    }
    open_scene(scene);
    assert_false(skeleton_stats_is_quick(&editor.session));
    SkeletonStats stats = {0};
    const Findings *findings;
    while (!(findings = skeleton_stats_ask(&stats, &editor.session))) {
        skeleton_stats_update(&stats, &editor.session);
        wiggle();
    }
    assert_near(findings->lengths.total, NODES - 1, 0);
    skeleton_stats_release(&stats);
}

static RenderSettings framed(int width, int height)
{
    const EditSession *session = &editor.session;
    return (RenderSettings){viewpoint_of_scene(session->scene, session->shape, (double)width / height), width,
                            .height = height};
}

static Image draw(RendererKind kind, TunedFor tuned_for, RenderSettings settings)
{
    Renderer *renderer = renderer_create(kind, (RenderLimits){.tuned_for = tuned_for}, NULL);
    assert_non_null(renderer);
    Image image;
    assert_true(renderer_shaded(renderer, editor.session.shape, &settings, (ShadeOptions){.samples = 1}, &image, NULL));
    renderer_destroy(renderer);
    return image;
}

static void a_screenshot_is_drawn_while_the_window_draws(void **state)
{
    open_scene(random_scene(&(Random){1}, 30, 0.05));
    Screenshot screenshot = {0};
    ScreenshotRequest request = {path_of(scratch_path("shot.png")), framed(32, 24), .renderer = RENDERER_GPU};
    screenshot_start(&screenshot, &editor, &request);
    wiggle();
    free(draw(RENDERER_GPU, TUNED_FOR_AUTO, framed(32, 24)).rgba);
    for (; screenshot.job.running; screenshot_update(&screenshot, &editor))
        wiggle();
    assert_string_equal(editor.notice.line.text, "Wrote shot.png");

    request.path = path_of(scratch_path("turn.gif"));
    screenshot_make_gif(&request, framed(32, 24),
                        (GifOptions){.width = 16, .turn_seconds = 0.2, .fps = 10, .samples = 2});
    for (screenshot_start(&screenshot, &editor, &request); screenshot.job.running;
         screenshot_update(&screenshot, &editor))
        wiggle();
    assert_string_equal(editor.notice.line.text, "Wrote turn.gif");
    size_t size, tenths = 0;
    const char *gif = scratch_read(request.path.text, &size);
    assert_memory_equal(gif, "GIF89a\x10\0\x0c\0", 10);
    for (size_t i = 0; i + 6 <= size; i++) // Each frame's control block has its delay.
        tenths += memcmp(gif + i, "\x21\xf9\x04", 3) == 0 && memcmp(gif + i + 4, "\x0a\0", 2) == 0;
    assert_int_equal(tenths, 2);
}

static void assert_drawn_alike(RendererKind kind, TunedFor tuned_for, RenderSettings settings)
{
    Image shared = draw(kind, tuned_for, settings);
    parallel_set_thread_count(1);
    Image alone = draw(kind, tuned_for, settings);
    parallel_set_thread_count(THREADS);
    assert_memory_equal(shared.rgba, alone.rgba, 4 * (size_t)settings.width * (size_t)settings.height);
    free(shared.rgba);
    free(alone.rgba);
}

static void pictures_are_the_same_on_one_thread(void **state)
{
    open_scene(random_scene(&(Random){2}, 60, 0.15));
    assert_drawn_alike(RENDERER_CPU, TUNED_FOR_AUTO, framed(48, 36));
    RenderSettings settings = framed(640, 480); // large enough for the software path to use patches
    settings.slice.shown = true;
    assert_drawn_alike(RENDERER_GPU, TUNED_FOR_SOFTWARE, settings);
}

// The renderer sizes these batches by the clock, so under a sanitizer it would never share one out.
static void fillets_are_the_same_on_one_thread(void **state)
{
    open_scene(random_scene(&(Random){4}, 2000, 0.01));
    const Shape *shape = editor.session.shape;
    Fillets fillets[2] = {0};
    for (int alone = 1; alone >= 0; alone--) {
        Clusters clusters = {0};
        uint32_t indices[16];
        assert_true(clusters_update(&clusters, shape, NULL, framed(1, 1).viewpoint));
        for (uint32_t i = 0; i < COUNT_OF(indices); i++)
            assert_true(clusters_find_carving(&clusters, shape, indices[i] = i));
        parallel_set_thread_count(alone ? 1 : THREADS);
        assert_true(fillets_build(&fillets[alone], &clusters, shape, indices, COUNT_OF(indices)));
        clusters_release(&clusters);
    }
    assert_true(fillets[0].words.count > 0);
    assert_int_equal(fillets[0].words.count, fillets[1].words.count);
    free(fillets[0].words.items);
    free(fillets[1].words.items);
}

static void every_pixel_of_a_depth_picture_is_drawn(void **state)
{
    Scene *scene = scene_create();
    add_node(scene, (Vec3){0, 0, 0}, 1);
    open_scene(scene);
    RenderSettings settings = {{.eye = {0, 0, 3}, .fov_degrees = 5}, 640, .height = 480};
    Renderer *renderer = renderer_create(RENDERER_CPU, (RenderLimits){0}, NULL);
    DepthImage depth;
    assert_true(renderer_depth(renderer, editor.session.shape, &settings, &depth, NULL));
    for (int i = 0; i < depth.width * depth.height; i++)
        assert_near(depth.distances[i], 2, 0.05);
    free(depth.distances);
    renderer_destroy(renderer);
}

// Long segments go to the space partition in place of the tree.
static void long_segments_have_the_same_contacts_on_one_thread(void **state)
{
    Random random = {3};
    Scene *scene = scene_create();
    for (int i = 0; i < 5000; i++)
        add_stick(scene, random_point(&random, 1), random_point(&random, 1), 1e-4);
    ContactList shared = find_contacts(scene, 0);
    parallel_set_thread_count(1);
    ContactList alone = find_contacts(scene, 0);
    parallel_set_thread_count(THREADS);
    assert_true(alone.count > 0);
    assert_same_contacts(&shared, &alone, 0);
    contact_list_release(&shared);
    contact_list_release(&alone);
    scene_destroy(scene);
}

static void a_painted_mesh_has_a_shell_for_each_piece(void **state)
{
    enum { SIDE = 6 };
    Scene *scene = crosses(SIDE);
    for (uint32_t planes = 0; planes < 2; planes++) { // for each of the two meshers
        scene->settings.planes[0] = (ScenePlane){{1, 0, 0}, 1000};
        scene->settings.plane_count = planes;
        AssetOptions options = {.mesh = {.cell = 0.03, .error = 0.01, .colors = MESH_COLORS_BY_VERTEX}};
        Asset *asset = asset_create(scene, options, (Progress){0}, (Warnings){0}, NULL);
        assert_int_equal(asset->mesh->report.shells, SIDE * SIDE);
        asset_destroy(asset);
    }
    scene_destroy(scene);
}

static void the_size_of_a_large_mesh_is_estimated(void **state)
{
    Scene *scene = crosses(80);
    Error error;
    assert_null(mesh_create(scene, (MeshOptions){.cell = 0.005}, (Progress){0}, (Warnings){0}, &error));
    assert_contains(error.text, "triangles");
    scene_destroy(scene);
}

static void the_volume_is_the_same_on_one_thread(void **state)
{
    Scene *scene = crosses(3);
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    SolidSize shared, alone;
    assert_true(solid_size_find(shape, (Progress){0}, &shared, NULL));
    parallel_set_thread_count(1);
    assert_true(solid_size_find(shape, (Progress){0}, &alone, NULL));
    parallel_set_thread_count(THREADS);
    assert_true(alone.volume > 0);
    assert_near(shared.volume, alone.volume, 0);
    shape_destroy(shape);
    scene_destroy(scene);
}

// Mesa's software driver, and the LLVM inside it, are not built with ThreadSanitizer, so their own locking is unseen.
const char *__tsan_default_suppressions(void)
{
    return "race:swrast_dri.so\nrace:libgallium\nrace:libLLVM\n";
}

static Window *window;

static int open_window(void **state)
{
    parallel_set_thread_count(THREADS);
    return driver_start_display(state) == 0 && (window = window_create(64, 48, NULL, NULL)) ? 0 : -1;
}

static int close_window(void **state)
{
    window_destroy(window);
    return driver_stop_display(state);
}

static void a_rigged_mesh_meets_its_budget(void **state)
{
    Scene *scene =
        scene_from_text("a.seg", "segmarch 3\nnode 1 0 0 0 0.5 root\nnode 2 1 0 0 0.5\nnode 3 2 0 0 0.5\nsegment 1 2\n"
                                 "segment 2 3\npose p\nturn 3 0 0 1 90\nclip a\nkey 0 rest\nkey 1 p\n");
    AssetOptions options = mesh_options_for_path("a.glb", (AssetOptions){.mesh.cell = 0.06, .most_triangles = 3000});
    Asset *asset = asset_create(scene, options, (Progress){0}, (Warnings){0}, NULL);
    assert_int_equal(asset->mesh->report.triangles, 3000);
    assert_true(asset->skin.morph_count > 0);
    asset_destroy(asset);
    scene_destroy(scene);
}

int main(void)
{
#define TEST(name) cmocka_unit_test_teardown(name, close_scene)
    const struct CMUnitTest tests[] = {
        TEST(a_repair_joins_every_crossing_during_a_drag), TEST(pictures_are_read_during_a_drag),
        TEST(a_large_skeleton_is_measured_during_a_drag),  TEST(a_screenshot_is_drawn_while_the_window_draws),
        TEST(pictures_are_the_same_on_one_thread),         TEST(fillets_are_the_same_on_one_thread),
        TEST(every_pixel_of_a_depth_picture_is_drawn),     TEST(long_segments_have_the_same_contacts_on_one_thread),
        TEST(a_painted_mesh_has_a_shell_for_each_piece),   TEST(the_volume_is_the_same_on_one_thread),
        TEST(the_size_of_a_large_mesh_is_estimated),       TEST(a_rigged_mesh_meets_its_budget),
    };
    return cmocka_run_group_tests(tests, open_window, close_window);
}
