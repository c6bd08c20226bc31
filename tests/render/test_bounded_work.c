// However heavy a scene is, the device gets it in small batches, and what is hidden is not marched.
#include "renderer_checks.h"

#include "field/shape/blend_budget.h"
#include "io/scene_file.h"
#include "render/gl/march/march.h"
#include "render/scene/fragments.h"
#include "render/selftest/generators.h"

typedef struct {
    int steps;
    double heaviest, total; // in the units of batch.h
} Pass;

typedef struct {
    Device device;
    ShapeCache cache;
    MarchPass pass;
} Rig;

static Rig *rig_create(RenderLimits limits)
{
    Rig *rig = calloc(1, sizeof *rig);
    device_init(&rig->device, limits);
    shape_cache_init(&rig->cache, &rig->device, false);
    return rig;
}

static void rig_destroy(Rig *rig)
{
    march_release(&rig->pass);
    shape_cache_release(&rig->cache);
    device_release(&rig->device);
    free(rig);
}

static Pass run_pass(Rig *rig, const Shape *shape, Viewpoint viewpoint, int side, double speed)
{
    Pass pass = {0};
    Target target = {0};
    View view = view_of_tile(camera_make(viewpoint, side, side), (Tile){0, 0, side, side});
    assert_true(shape_cache_update(&rig->cache, shape, viewpoint, NULL) &&
                march_begin(&rig->pass, &rig->device, &rig->cache, &view, MARCH_DEPTH, &target, NULL));
    for (; !march_is_over(&rig->pass); pass.steps++) {
        double before = rig->device.pacer.total_cost;
        rig->device.pacer.speed = speed;
        assert_true(march_continue(&rig->pass, &rig->device, &rig->cache, NULL));
        pass.heaviest = max_of(pass.heaviest, rig->device.pacer.total_cost - before);
        pass.total += rig->device.pacer.total_cost - before;
    }
    target_release(&target);
    return pass;
}

static void a_crowded_blend_goes_in_many_small_batches(void **state)
{
    Scene *scene = scene_load(SOURCE_FOLDER "/assets/knot.seg", (Warnings){0}, NULL).scene;
    scene->settings.blend = 0.25;
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    for (int path = 0; path < PLAIN_PATHS; path++) {
        Rig *rig = rig_create(PATHS[path]);
        Pass pass = run_pass(rig, shape, scene->viewpoint, 200, 1e7);
        rig->device.pacer.speed = 1e7;
        assert_true(pass.total > 30 * pacer_budget(&rig->device.pacer));
        assert_true(pass.heaviest < 5 * pacer_budget(&rig->device.pacer));
        rig_destroy(rig);
    }
    shape_destroy(shape);
    scene_destroy(scene);
}

static void a_blend_that_holds_the_eye_is_little_work(void **state)
{
    Scene *scene = scene_load(SOURCE_FOLDER "/tests/render/samples/dragon.seg", (Warnings){0}, NULL).scene;
    scene->settings.blend = 30;
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    for (int path = 0; path < PLAIN_PATHS; path++) {
        Rig *rig = rig_create(PATHS[path]);
        assert_true(run_pass(rig, shape, scene->viewpoint, 100, 1e7).total < 400 * 100 * 100);
        rig_destroy(rig);
    }
    shape_destroy(shape);
    scene_destroy(scene);
}

// Its view size is then 0, and every part is oversized.
static void fragments_are_few_though_the_eye_and_the_target_are_one_point_of_the_segment(void **state)
{
    Scene *scene = scene_create();
    add_node(scene, (Vec3){-2, -1, 0}, 0);
    add_node(scene, (Vec3){2, 1, 0}, 0);
    assert_int_not_equal(scene_add_segment(scene, 0, 1, 0, NULL), NO_INDEX);
    Shape *shape = shape_create(scene, (ShapeOptions){.no_default_radius = true}, NULL);
    Clusters clusters = {0};
    assert_true(clusters_update(&clusters, shape, NULL, (Viewpoint){.fov_degrees = 40}));
    assert_true(clusters.items[0].oversized);
    View view = view_of_tile(camera_make((Viewpoint){.eye.z = 9, .fov_degrees = 40}, 16, 16), (Tile){0, 0, 16, 16});
    ShaderView seen = shader_view_make((ShaderSpace){.scale = 1}, shape, &view);
    Batch batch = {0};
    fragments_add(&batch, &clusters, shape, 0, (ShaderSpace){.scale = 1}, &seen);
    assert_in_range(batch.rows.count / PART_WORDS, 2, 64);
    free(batch.rows.items);
    clusters_release(&clusters);
    shape_destroy(shape);
    scene_destroy(scene);
}

// Forty sheets of beads, each of which hides all that is behind it.
static Scene *stack_of_sheets(void)
{
    Scene *scene = scene_create();
    for (int i = 0; i < 40 * 400; i++)
        add_node(scene, (Vec3){i % 20 - 9.5, i / 20 % 20 - 9.5, -floor(i / 400.0)}, 0.9);
    scene->viewpoint = (Viewpoint){.eye = {0, 0, 9}, .fov_degrees = 90, .orthographic = true};
    return scene;
}

// The last batch is the far half of the clusters.
static void assert_last_runs_are_empty(const MarchPass *pass)
{
    static uint32_t culled[DATA_WIDTH][ROW_WORDS];
    const U32List *sent = &pass->batch.lists[LIST_QUADS];
    assert_in_range(sent->count / RUN_WORDS, 1, DATA_WIDTH / 2);
    glBindFramebuffer(GL_FRAMEBUFFER, pass->occlusion.culled.framebuffer);
    glReadPixels(0, 0, (GLsizei)(sent->count / ROW_WORDS), 1, GL_RGBA_INTEGER, GL_UNSIGNED_INT, culled);
    size_t kept = 0;
    for (size_t row = 0; row < sent->count / ROW_WORDS; row += 2)
        kept += culled[row][2] != 0 || culled[row][3] != 0;
    assert_in_range(kept, 0, sent->count / RUN_WORDS / 20); // A few clusters are long enough to reach the front.
}

static void hidden_clusters_are_not_marched(void **state)
{
    Scene *scene = stack_of_sheets();
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    RenderSettings settings = {scene->viewpoint, .width = 160, .height = 160};
    for (int path = 0; path < PLAIN_PATHS; path++) {
        Rig *rig = rig_create(PATHS[path]);
        Pass pass = run_pass(rig, shape, scene->viewpoint, 160, 1e10);
        if (PATHS[path].tuned_for == TUNED_FOR_SOFTWARE)
            assert_true(pass.total < 0.2 * rig->pass.visible.capsule_cost);
        else
            assert_last_runs_are_empty(&rig->pass);
        rig_destroy(rig);
        Renderer *renderer = renderer_create(RENDERER_GPU, PATHS[path], NULL);
        assert_agrees("sheets", renderer, shape, &settings);
        renderer_destroy(renderer);
    }
    shape_destroy(shape);
    scene_destroy(scene);
}

static Visible find_visible(const Clusters *clusters, const Shape *shape, Camera camera, Tile tile)
{
    View view = view_of_tile(camera, tile);
    ShaderView seen = shader_view_make((ShaderSpace){.scale = 1}, shape, &view);
    Visible visible = {0};
    assert_true(visible_find(&visible, clusters, shape, &seen));
    return visible;
}

static bool lists_part(const Visible *visible, uint32_t part)
{
    for (size_t i = 0; i < visible->count; i++)
        if (visible->items[i].index == part / CLUSTER_PARTS)
            return true;
    return false;
}

static void a_small_tile_visits_few_clusters_and_finds_what_moves_into_it(void **state)
{
    Scene *scene = scene_create();
    for (int i = 0; i < 256 * 256; i++)
        add_node(scene, (Vec3){i % 256 - 127.5, floor(i / 256.0) - 127.5, 0}, 0.4);
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    for (int orthographic = 0; orthographic < 2; orthographic++) {
        Viewpoint viewpoint = {.eye = {0, 0, 128}, .fov_degrees = 90, .orthographic = orthographic};
        Camera camera = camera_make(viewpoint, 1024, 1024);
        Tile tile = {900, 100, 16, 16};
        Clusters clusters = {0};
        assert_true(clusters_update(&clusters, shape, NULL, viewpoint));
        uint32_t node = 1000 * (uint32_t)(1 + orthographic), part = shape->part_of_node[node];
        Visible before = find_visible(&clusters, shape, camera, tile);
        assert_in_range(before.visits, 1, clusters.count / 10);
        assert_false(lists_part(&before, part));

        Ray ray = camera_ray(&camera, tile.x + 8, camera.height - tile.y - 8);
        scene_move_node(scene, node, vec3_step(ray.origin, ray.direction, 100));
        assert_true(shape_update(shape, scene, NULL));
        assert_true(clusters_update(&clusters, shape, &(U32List){.items = &part, .count = 1}, viewpoint));
        Visible after = find_visible(&clusters, shape, camera, tile);
        assert_true(lists_part(&after, part));
        visible_release(&before);
        visible_release(&after);
        clusters_release(&clusters);
    }
    shape_destroy(shape);
    scene_destroy(scene);
}

// The hardware path draws every capsule of a cluster, so it shows whatever the host's culling wrongly drops.
static void culling_on_the_host_loses_no_pixel(void **state)
{
    static const char *const recipes[] = {"lattice 14", "tree 20000", "tree 5000 0.01", "sheet 60 0.05"};
    Renderer *software = renderer_create(RENDERER_GPU, (RenderLimits){.tuned_for = TUNED_FOR_SOFTWARE}, NULL);
    Renderer *browser =
        renderer_create(RENDERER_GPU, (RenderLimits){.tuned_for = TUNED_FOR_HARDWARE, .culls_on_host = true}, NULL);
    Renderer *whole = renderer_create(RENDERER_GPU, (RenderLimits){.tuned_for = TUNED_FOR_HARDWARE}, NULL);
    for (int i = 0; i < 18; i++) { // The software path marches a blend in its own way.
        Renderer *culled = i < 6 ? software : browser;
        Scene *scene = generate_unrounded_scene(recipes[(i < 6 ? i : i - 6) / 3], NULL);
        Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
        RenderSettings settings = {scene->viewpoint, .width = 203, .height = 150};
        settings.viewpoint.orthographic = i % 3 == 1;
        if (i % 3 == 2)
            settings.viewpoint = (Viewpoint){.eye = {0.31, 0.22, -0.6}, .target = {-0.5, 0.1, 0.4}, .fov_degrees = 100};
        DepthImage first = {0}, second = {0};
        assert_true(renderer_depth(culled, shape, &settings, &first, NULL) &&
                    renderer_depth(whole, shape, &settings, &second, NULL));
        int differing = 0;
        for (int pixel = 0; pixel < settings.width * settings.height; pixel++)
            differing += !(fabsf(first.distances[pixel] - second.distances[pixel]) < 1e-3F);
        assert_int_equal(differing, 0);
        free(first.distances);
        free(second.distances);
        shape_destroy(shape);
        scene_destroy(scene);
    }
    renderer_destroy(software);
    renderer_destroy(browser);
    renderer_destroy(whole);
}

// Rows of chains, 100 nodes long.
static Scene *chains(uint32_t count, double blend)
{
    Scene *scene = scene_create();
    scene->settings.blend = blend;
    for (uint32_t i = 0; i < 100 * count; i++) {
        add_node(scene, (Vec3){i % 100, floor(i / 100.0), 0}, 0.2);
        if (i % 100 > 0)
            assert_int_not_equal(scene_add_segment(scene, i - 1, i, 0, NULL), NO_INDEX);
    }
    return scene;
}

static Box box_of_part(const void *context, uint32_t part)
{
    return capsule_box(&((const Shape *)context)->parts[part].capsule);
}

static void moving_many_nodes_changes_only_their_parts(void **state)
{
    Scene *scene = chains(1000, 0);
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    uint64_t revision = shape->journal.revision;
    for (uint32_t node = 0; node < 70000; node++)
        scene_move_node(scene, node, vec3_add(scene->nodes[node].data.position, (Vec3){0, 0, 1}));
    assert_true(shape_update(shape, scene, NULL));
    assert_int_equal(journal_since(&shape->journal, revision).count, 700 * 99);
    assert_true(tree_validate(&shape->tree, (TreeSource){box_of_part, shape}));
    for (const Part *part = shape->parts; part < shape->parts + shape->part_slots; part++)
        assert_true(vec3_equal(part->capsule.a, scene->nodes[part->nodes[0]].data.position) &&
                    vec3_equal(part->capsule.b, scene->nodes[part->nodes[1]].data.position));

    // Shuffling the chains would leave a refitted tree of no use.
    for (uint32_t node = 0; node < scene->node_slots; node++)
        scene_move_node(scene, node, (Vec3){node % 100, node / 100 * 617 % 1000, 0});
    assert_true(shape_update(shape, scene, NULL));
    Shape *fresh = shape_create(scene, (ShapeOptions){0}, NULL);
    assert_true(tree_spread(&shape->tree) < 1.01 * tree_spread(&fresh->tree));
    shape_destroy(fresh);
    shape_destroy(shape);
    scene_destroy(scene);
}

static void a_large_move_redoes_the_fillets_where_it_lands_and_keeps_the_rest(void **state)
{
    Scene *scene = chains(120, 0.3);
    for (uint32_t node = 0; node < 6000; node++)
        scene_move_node(scene, node, vec3_add(scene->nodes[node].data.position, (Vec3){0, -8, 0}));
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    Viewpoint viewpoint = {.eye = {50, 60, 9}, .target = {50, 60, 0}, .fov_degrees = 40};
    Clusters clusters = {0};
    assert_true(clusters_update(&clusters, shape, NULL, viewpoint));
    for (size_t i = 0; i < clusters.count; i++)
        clusters.items[i].fillets_known = true;

    uint64_t revision = shape->journal.revision;
    for (uint32_t node = 0; node < 6000; node++)
        scene_move_node(scene, node, vec3_add(scene->nodes[node].data.position, (Vec3){0, 8.5, 0}));
    assert_true(shape_update(shape, scene, NULL));
    JournalChanges changes = journal_since(&shape->journal, revision);
    U32List changed = {0};
    assert_true(!changes.everything && u32_list_append(&changed, changes.entries, changes.count));
    assert_true(clusters_update(&clusters, shape, &changed, viewpoint));
    size_t kept = 0;
    for (uint32_t part = 0; part < shape->part_slots; part++) {
        bool is_known = clusters.items[part / CLUSTER_PARTS].fillets_known;
        assert_false(is_known && shape->parts[part].capsule.a.y <= 60);
        kept += is_known;
    }
    assert_in_range(kept, 4000, 6000);
    free(changed.items);
    clusters_release(&clusters);
    shape_destroy(shape);
    scene_destroy(scene);
}

static bool fits_budget(const char *recipe)
{
    Scene *scene = generate_unrounded_scene(recipe, NULL);
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    double blend = scene->settings.blend;
    bool fits = blend_budget_limit(shape, NO_INDEX, blend) == blend;
    assert_true(blend_budget_check_to_open(shape, NULL));
    shape_destroy(shape);
    scene_destroy(scene);
    return fits;
}

static void a_blended_tangle_is_over_the_budget_and_as_many_neighbours_at_joints_are_not(void **state)
{
    assert_false(fits_budget("hair 60000 0.005"));
    assert_true(fits_budget("lattice 32 0.06"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crowded_blend_goes_in_many_small_batches),
        cmocka_unit_test(a_blend_that_holds_the_eye_is_little_work),
        cmocka_unit_test(fragments_are_few_though_the_eye_and_the_target_are_one_point_of_the_segment),
        cmocka_unit_test(hidden_clusters_are_not_marched),
        cmocka_unit_test(culling_on_the_host_loses_no_pixel),
        cmocka_unit_test(a_small_tile_visits_few_clusters_and_finds_what_moves_into_it),
        cmocka_unit_test(moving_many_nodes_changes_only_their_parts),
        cmocka_unit_test(a_large_move_redoes_the_fillets_where_it_lands_and_keeps_the_rest),
        cmocka_unit_test(a_blended_tangle_is_over_the_budget_and_as_many_neighbours_at_joints_are_not),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
