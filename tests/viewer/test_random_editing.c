// A user who presses anything, anywhere.
#include "hands.h"

#include "base/allocate.h"
#include "edit/groups/group_edit.h"
#include "edit/groups/plane_edit.h"
#include "edit/topology/tracing.h"
#include "field/field.h"
#include "io/scene_file.h"
#include "render/gl/device/gl_context.h"
#include "render/renderer.h"
#include "scene/replica.h"
#include "viewer/animation/posing.h"
#include "viewer/commands/clipboard.h"
#include "viewer/commands/group_actions.h"
#include "viewer/commands/properties.h"
#include "viewer/commands/tracing_tools.h"
#include "viewer/input/hints.h"

enum { WIDTH = 240, HEIGHT = 180, MOST_NODES = 150, MOST_STEPS = 600 };

static const char tracing[] = "1 1 0 0 0 .2 -1\n2 1 0 -.2 0 .2 1\n3 1 0 .2 0 .2 1\n4 3 1 0 0 .05 1\n5 3 -1 0 0 .05 1\n"
                              "6 3 1 1 1 .05 4\n7 3 -1 1 1 .05 5\n8 2 0 -1 .5 .05 1\n";

static Pixel random_pixel(const Editor *editor, Random *random)
{
    const Scene *scene = editor->session.scene;
    Pixel pixel = {random_between(random, 0, WIDTH), random_between(random, 0, HEIGHT)}, aimed;
    if (scene->segment_slots == 0 || random_below(random, 4) == 0)
        return pixel;
    if (scene->settings.plane_count > 0 && random_below(random, 8) == 0 &&
        viewport_project(&editor->view, plane_tool_outline(&editor->session, &editor->view, 0).handle, &aimed))
        return aimed;
    bool in_face = scene->face_slots > 0 && random_below(random, 2);
    const uint32_t *ends = in_face ? scene->faces[random_below(random, scene->face_slots)].nodes
                                   : scene->segments[random_below(random, scene->segment_slots)].nodes;
    Vec3 p = vec3_mix(scene->nodes[ends[0]].data.position, scene->nodes[ends[1]].data.position,
                      random_below(random, 3) / 2.0);
    if (in_face && random_below(random, 2))
        p = vec3_mix(p, scene->nodes[ends[2]].data.position, 0.4);
    return viewport_project(&editor->view, p, &aimed) && pixel_distance(aimed, pixel) < WIDTH ? aimed : pixel;
}

static void copy_and_paste(Editor *editor)
{
    Text text = {0};
    assert_true(clipboard_copy(editor, &text));
    if (editor->session.scene->node_count < MOST_NODES)
        clipboard_paste(editor, text.bytes);
    assert_false(editor->notice.is_problem);
    assert_true(editor_refresh(editor, NULL));
    text_release(&text);
}

static void random_typing(Editor *editor, Random *random)
{
    static const char *const amounts[] = {"0", "2", "-1", ".5", "1/3", "3*"};
    while (editor->transform.typed.text[0] || editor->transform.typed_count.text[0]) {
        hands_key(editor, KEY_TAB, 0);
        hands_key(editor, KEY_BACKSPACE, 0);
    }
    hands_type(editor, amounts[random_below(random, COUNT_OF(amounts))]);
}

static void random_key(Editor *editor, Random *random)
{
    const Binding *row;
    do
        row = &bindings[random_below(random, (uint32_t)binding_count)];
    while (!row->action || row->topic == TOPIC_ANIMATE || (row->run_in_app && row->action != ACTION_COPY) ||
           ((row->flags & DURING_GESTURE) != 0) != (editor->mode != MODE_IDLE));
    bool grows = row->action == ACTION_DUPLICATE || row->action == ACTION_EXTRUDE || row->action == ACTION_SPLIT ||
                 row->topic == TOPIC_SCULPT || row->action == ACTION_FILL || row->action == ACTION_WEB;
    if (editor->mode == MODE_IDLE)
        hands_hold(editor, 0);
    if (grows && editor->session.scene->node_count >= MOST_NODES)
        return;
    if (editor->sketch.on && (editor->session.scene->node_count >= MOST_NODES || random_below(random, 3) == 0))
        editor->sketch.on = editor->mode != MODE_IDLE; // Or it would hardly ever be put down.
    if (editor->mode == MODE_IDLE && random_below(random, 8) == 0) {
        editor_choose(editor, row->action);
        assert_true(editor_refresh(editor, NULL));
    } else if (hands_key(editor, row->chord.key, row->chord.modifiers) == ACTION_COPY) {
        copy_and_paste(editor);
    }
}

// What the panel does to groups and planes.
static void random_setting(Editor *editor, Random *random)
{
    EditSession *session = &editor->session;
    const Scene *scene = session->scene;
    uint16_t slot = scene->settings.group_order[random_below(random, scene->settings.group_count)];
    SceneGroup settings = scene->groups[slot];
    settings.op = random_below(random, 2) ? GROUP_ADD : (GroupOp)random_below(random, 3);
    settings.hidden = false;
    settings.soft = 0.03 * random_below(random, 3);
    settings.finish = (Finish)random_below(random, 4);
    settings.has_color = random_below(random, 2);
    uint32_t choice = random_below(random, 12);
    if (choice == 0)
        group_edit_add(session, "new", (SceneGroup){0});
    else if (choice == 1)
        group_edit_rename(session, slot, random_below(random, 2) ? "main" : "a b#%");
    else if (choice == 2)
        group_edit_move(session, slot, random_below(random, scene->settings.group_count));
    else if (choice == 3 && scene->settings.group_count > 3)
        group_edit_delete(session, slot);
    else if (choice == 4)
        group_edit_assign(session, slot);
    else if (choice == 5 && scene->settings.plane_count > 0)
        plane_edit_face(session, 0, (Vec3){1, 0, 0});
    else if (choice == 6 && scene->settings.plane_count > 0)
        plane_edit_remove(session, random_below(random, scene->settings.plane_count));
    else
        group_edit_set(session, slot, settings);
    group_action_commit(editor, "Setting");
}

static void random_property(Editor *editor, Random *random)
{
    EditSession *session = &editor->session;
    if (editor->mode != MODE_IDLE)
        return;
    if (random_below(random, 2))
        random_setting(editor, random);
    else if (session->selection.nodes.count > 0 && random_below(random, 2))
        property_set_color(session, random_below(random, 1 << 24));
    else
        property_set_blend(session, 0.04 * random_below(random, 3));
    editor_commit(editor, "Property");
    assert_true(editor_refresh(editor, NULL));
}

static void random_tracing_tool(Editor *editor, Random *random)
{
    EditSession *session = &editor->session;
    uint32_t choice = random_below(random, 4);
    RootPaths paths = {0};
    Gaps gaps = {0};
    GapTour tour = {0};
    if (editor->mode != MODE_IDLE)
        return;
    assert_true(root_paths_find(&paths, session->scene) && gaps_find(&gaps, session->scene, &paths, (Progress){0}));
    if (choice == 0 && gaps.count > 0) {
        gap_tour_visit(&tour, editor, &gaps, random_below(random, (uint32_t)gaps.count));
        gap_tour_join(&tour, editor, &gaps);
    } else if (choice == 1) {
        tracing_prune(editor, random_between(random, 0, 0.5));
    } else if (choice == 2 && session->selection.nodes.count > 0) {
        tracing_retype_limb(editor);
    } else if (session->selection.nodes.count > 0) {
        tracing_set_type(session, (int32_t)random_below(random, 5));
        editor_commit(editor, "Type");
    }
    root_paths_release(&paths);
    free(gaps.items);
    assert_true(editor_refresh(editor, NULL));
}

// Makes one step at most.
static void random_input(Editor *editor, Random *random)
{
    uint32_t choice = random_below(random, 20);
    Pixel pixel = random_pixel(editor, random);
    if (choice < 2 && editor->mode == MODE_TRANSFORM)
        random_typing(editor, random);
    else if (choice < 8)
        random_key(editor, random);
    else if (choice < 11)
        hands_move(editor, pixel);
    else if (choice < 14)
        hands_click(editor, pixel);
    else if (choice == 14 && editor->mode == MODE_IDLE)
        hands_double_click(editor, pixel);
    else if (choice == 15)
        hands_press(editor, pixel, random_below(random, 2) ? BUTTON_LEFT : (MouseButton)random_below(random, 3));
    else if (choice == 16)
        hands_release(editor, pixel, editor->press.input.button);
    else if (choice == 17)
        hands_hold(editor, random_below(random, 4));
    else if (choice == 18)
        hands_send(editor, (Input){.kind = INPUT_WHEEL, .wheel = random_between(random, -2, 2)});
    else if (random_below(random, 3) == 0)
        random_tracing_tool(editor, random);
    else
        random_property(editor, random);
    assert_true(hints_of(editor).count > 0);
}

static void start(Editor *editor, Random *random, uint64_t seed)
{
    Scene *scene = seed % 2 == 0 && seed > 2 ? random_faced_scene(random, 14)
                   : seed % 3 == 0           ? scene_from_text("a.swc", tracing)
                   : seed % 3 == 1           ? random_grouped_scene(random, 14)
                                             : random_scene(random, 14, 0.05);
    if (seed % 7 == 1)
        scene_set_all_radii(scene, 0);
    viewport_resize(&editor->view, WIDTH, HEIGHT, 0.5);
    assert_true(editor_open(editor, scene, NULL));
}

// A .seg file is refused for a repeated id, segment or face, a loop on one node, or a value past a limit.
static void assert_sound(const EditSession *session, const char *text)
{
    Scene *read = scene_from_text("a.seg", text);
    assert_int_equal(read->node_count, session->scene->node_count);
    assert_int_equal(read->segment_count, session->scene->segment_count);
    assert_int_equal(read->face_count, session->scene->face_count);
    assert_int_equal(read->faces_with_radii, session->scene->faces_with_radii);
    assert_int_equal(read->settings.group_count, session->scene->settings.group_count);
    assert_int_equal(read->segments_with_radii, session->scene->segments_with_radii);
    assert_int_not_equal(group_edit_place(session->scene, session->group), NO_INDEX);
    scene_destroy(read);
    for (size_t i = 0; i < session->selection.nodes.count; i++)
        assert_true(session->scene->nodes[session->selection.nodes.members[i]].alive);
}

static void assert_replica_follows(Scene **replica, const Scene *scene)
{
    assert_true(replica_update(replica, scene));
    assert_string_equal(scene_to_text(*replica), scene_to_text(scene));
    assert_memory_equal((*replica)->segments, scene->segments, scene->segment_slots * sizeof(Segment));
}

static void undo_and_redo_pass_through_the_identical_scenes(void **state)
{
    size_t steps = 0;
    for (uint64_t seed = 1; seed <= 60; seed++) {
        Random random = {seed};
        Editor editor = {0};
        start(&editor, &random, seed);
        EditSession *session = &editor.session;
        const char *after[MOST_STEPS + 1] = {scene_to_text(session->scene)};
        Scene *replica = NULL;
        for (int i = 0; i < MOST_STEPS; i++) {
            uint64_t newest = session->history.last_serial;
            random_input(&editor, &random);
            if (session->history.last_serial != newest) {
                after[session->history.done] = scene_to_text(session->scene);
                assert_sound(session, after[session->history.done]);
            }
            if (i % 7 == 0)
                assert_replica_follows(&replica, session->scene);
        }
        scene_destroy(replica);
        editor_interrupt(&editor);
        do
            assert_string_equal(scene_to_text(session->scene), after[session->history.done]);
        while (edit_session_undo(session));
        while (edit_session_redo(session))
            assert_string_equal(scene_to_text(session->scene), after[session->history.done]);
        steps += session->history.done;
        editor_release(&editor);
    }
    assert_true(steps > 1000);
}

// The same user, who also makes, shows and plays poses and clips.
static void poses_stay_sound_and_every_step_is_undone(void **state)
{
    size_t posed_steps = 0;
    for (uint64_t seed = 1; seed <= 15; seed++) {
        Random random = {seed};
        Editor editor = {0};
        start(&editor, &random, seed);
        const char *after[MOST_STEPS + 1] = {scene_to_text(editor.session.scene)};
        for (int i = 0; i < MOST_STEPS; i++) {
            uint64_t newest = editor_model(&editor)->history.last_serial;
            const Binding *row = &bindings[random_below(&random, (uint32_t)binding_count)];
            if (row->topic == TOPIC_ANIMATE && editor.mode == MODE_IDLE)
                editor_perform(&editor, row->action);
            else
                random_input(&editor, &random);
            posing_refresh(&editor);
            posing_advance(&editor, 0.13 * i);
            assert_true(editor_refresh(&editor, NULL));
            const EditSession *model = editor_model(&editor);
            if (model->history.last_serial == newest)
                continue;
            after[model->history.done] = scene_to_text(model->scene);
            scene_destroy(scene_from_text("a.seg", after[model->history.done]));
            posed_steps += editor_is_posed(&editor);
        }
        editor_interrupt(&editor);
        do
            assert_string_equal(scene_to_text(editor_model(&editor)->scene),
                                after[editor_model(&editor)->history.done]);
        while (posing_undo(&editor, false));
        editor_release(&editor);
    }
    assert_true(posed_steps > 100);
}

// Two renderers round to floats about different origins, so one may stop at a surface that the ray only grazes. A
// distance of 0 is a miss.
static void assert_same_hit(const Shape *shape, Ray ray, double a, double b)
{
    double size = box_diagonal(shape_bounds(shape)), tolerance = 1e-3 * size;
    if (fabs(a - b) <= tolerance)
        return;
    bool both_hit = a > 0 && b > 0;
    double nearer = both_hit ? min_of(a, b) : a + b, farther = both_hit ? max_of(a, b) : nearer + size;
    assert_near(field_at(shape, ray_at(ray, nearer)), 0, tolerance);
    for (int step = 0; step < 1000; step++)
        assert_true(field_at(shape, ray_at(ray, mix(nearer, farther, step / 1000.0))) > -tolerance);
}

// Returns how many pixels show the shape.
static size_t assert_same_picture(Renderer *following, Renderer *other, const EditSession *session)
{
    Shape *fresh = shape_create(session->scene, (ShapeOptions){0}, NULL);
    assert_non_null(fresh);
    RenderSettings settings = {.width = WIDTH / 2, .height = HEIGHT / 2};
    settings.viewpoint = viewpoint_frame((Viewpoint){.eye = {1, 2, 3}, .fov_degrees = 35}, shape_bounds(fresh), 1);
    DepthImage updated, scratch;
    assert_true(renderer_depth(following, session->shape, &settings, &updated, NULL));
    assert_true(renderer_depth(other, fresh, &settings, &scratch, NULL));
    Camera camera = camera_make(settings.viewpoint, settings.width, settings.height);
    size_t hits = 0;
    for (int i = 0; i < settings.width * settings.height; i++) {
        int x = i % settings.width, y = i / settings.width;
        hits += scratch.distances[i] > 0;
        assert_same_hit(fresh, camera_ray(&camera, x + 0.5, y + 0.5), updated.distances[i], scratch.distances[i]);
    }
    free(updated.distances);
    free(scratch.distances);
    shape_destroy(fresh);
    return hits;
}

static void the_updated_picture_equals_one_drawn_from_scratch(void **state)
{
    Error error;
    HeadlessContext *context = headless_context_create(&error);
    if (!context)
        fail_msg("%s", error.text);
    Renderer *following = renderer_create(RENDERER_GPU, (RenderLimits){0}, NULL);
    Renderer *other = renderer_create(RENDERER_GPU, (RenderLimits){0}, NULL);
    assert_true(following && other);
    size_t hits = 0;
    for (uint64_t seed = 2; seed <= 5; seed++) {
        Random random = {seed};
        Editor editor = {0};
        start(&editor, &random, seed);
        for (int i = 0; i < 400; i++) {
            uint64_t revision = editor.session.scene->journal.revision;
            if (i < 340)
                random_input(&editor, &random);
            else
                hands_key(&editor, editor.mode == MODE_IDLE ? 'Z' : KEY_ESCAPE, WITH_CTRL);
            if (editor.session.scene->journal.revision != revision && editor.session.scene->nodes_with_radius > 0)
                hits += assert_same_picture(following, other, &editor.session);
        }
        editor_release(&editor);
    }
    assert_true(hits > 10000);
    renderer_destroy(following);
    renderer_destroy(other);
    headless_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(undo_and_redo_pass_through_the_identical_scenes),
        cmocka_unit_test(poses_stay_sound_and_every_step_is_undone),
        cmocka_unit_test(the_updated_picture_equals_one_drawn_from_scratch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
