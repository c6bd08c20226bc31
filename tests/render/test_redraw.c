// An edit redraws only what it changes, and leaves no tile stale.
#include "renderer_checks.h"
#include "scene_text.h"

#include "edit/history/history.h"
#include "render/gl/frame/live_view.h"
#include "render/gl/frame/redraw.h"
#include "render/selftest/generators.h"

#include <string.h>

static RenderLimits path; // main runs every test on both

typedef struct {
    Random random;
    Scene *scene;
    Shape *shape;
    History history;
    RenderSettings settings;
} Subject;

// Chains of two segments, so far apart that an edit of one covers little of the picture. Some of them cut. With an even
// seed, or one from 8, some of them paint, and each has a face.
static void subject_init(Subject *s, uint64_t seed, int width, int height)
{
    *s = (Subject){.random = {seed}, .scene = scene_create()};
    s->scene->settings.blend = seed % 3 ? 0.05 : 0;
    uint16_t groups[] = {0, (uint16_t)scene_add_group(s->scene, (SceneGroup){.soft = 0.04}, NULL),
                         (uint16_t)scene_add_group(s->scene, (SceneGroup){.soft = 0.02, .op = GROUP_CUT}, NULL)};
    bool has_faces = seed % 2 == 0 || seed >= 8;
    SceneGroup paint = {.soft = seed % 4 ? 0 : 0.05, .color = 0xc02030, .op = GROUP_PAINT, .has_color = true};
    uint16_t paint_group = has_faces ? (uint16_t)scene_add_group(s->scene, paint, NULL) : groups[2];
    Vec3 start = {0};
    for (int chain = 0; chain < 12; chain++) {
        start = chain % 3 ? start : random_point(&s->random, 1);
        uint32_t last = NO_INDEX;
        uint16_t group = chain % 6 == 5 ? paint_group : groups[chain % 3];
        for (int i = 0; i < 3; i++) {
            uint32_t node = add_node(s->scene, vec3_add(start, random_point(&s->random, 0.2)),
                                     random_between(&s->random, 0.04, 0.12));
            if (last != NO_INDEX)
                scene_set_segment_style(s->scene, add_segment(s->scene, last, node), (SegmentStyle){.group = group});
            last = node;
        }
        if (has_faces)
            add_face(s->scene, last - 2, last - 1, last, (FaceStyle){{0.03, 0.02, 0.03}, group, chain % 2});
    }
    s->history = (History){.scene = s->scene};
    s->shape = shape_create(s->scene, (ShapeOptions){0}, NULL);
    s->settings = look_at(s->scene, s->shape, width, height);
    s->settings.viewpoint.orthographic = seed % 4 == 3;
    if (seed % 4 == 2) // Among the parts, with some behind the eye.
        s->settings.viewpoint.eye = vec3_mix(s->settings.viewpoint.eye, s->settings.viewpoint.target, 0.7);
}

static void subject_release(Subject *s)
{
    history_release(&s->history);
    shape_destroy(s->shape);
    scene_destroy(s->scene);
}

enum {
    MOVE,
    RADIUS,
    COLOR,
    ADD,
    REMOVE,
    ADD_FACE,
    RESTYLE_FACE,
    REMOVE_FACE,
    PLANE,
    SOFTNESS,
    FINISH,
    OP,
    HIDE,
    UNDO,
    EDIT_KINDS
};

static void edit_settings(Subject *s, int kind)
{
    SceneSettings *settings = &s->scene->settings;
    SceneGroup *group = &s->scene->groups[1 + random_below(&s->random, settings->group_count - 1)];
    assert_true(history_keep_settings(&s->history));
    if (kind == PLANE && settings->plane_count == 0)
        settings->planes[settings->plane_count++] = (ScenePlane){random_point(&s->random, 1), 0.4};
    else if (kind == PLANE)
        settings->planes[0].offset += random_between(&s->random, -0.3, 0.3);
    else if (kind == SOFTNESS)
        group->soft = random_between(&s->random, 0, 0.1);
    else if (kind == FINISH)
        group->finish = (Finish)((group->finish + 1) % 4);
    else if (kind == OP)
        group->op = (GroupOp)((group->op + 1 + random_below(&s->random, 2)) % 3);
    else
        group->hidden = !group->hidden;
}

// A new face shares a side with an old one.
static void edit_face(Subject *s, int kind)
{
    uint32_t face;
    do
        face = random_below(&s->random, s->scene->face_slots);
    while (!s->scene->faces[face].alive);
    Face old = s->scene->faces[face];
    if (kind == ADD_FACE) {
        NodeData tip = s->scene->nodes[old.nodes[0]].data;
        tip.id = s->scene->highest_id + 1;
        tip.position = vec3_add(tip.position, random_point(&s->random, 0.25));
        old.nodes[2] = history_add_node(&s->history, tip);
        assert_int_not_equal(history_add_face(&s->history, old.nodes, 0, old.style), NO_INDEX);
    } else if (kind == RESTYLE_FACE) {
        assert_true(history_keep_face_style(&s->history, face));
        uint16_t group = (uint16_t)random_below(&s->random, s->scene->settings.group_count);
        scene_set_face_style(s->scene, face, (FaceStyle){{0.02, 0.05, 0.01}, group, true});
    } else {
        history_remove_face(&s->history, face);
    }
}

static void edit(Subject *s, int kind)
{
    uint32_t node;
    do
        node = random_below(&s->random, s->scene->node_slots);
    while (!s->scene->nodes[node].alive);
    NodeData data = s->scene->nodes[node].data;
    Vec3 beside = vec3_add(data.position, random_point(&s->random, 0.25));
    if (kind == UNDO) {
        history_undo(&s->history);
    } else if (kind >= PLANE) {
        edit_settings(s, kind);
    } else if (kind >= ADD_FACE && s->scene->face_count > 0) {
        edit_face(s, kind);
    } else if (kind == REMOVE) {
        history_remove_node(&s->history, node);
    } else if (kind == ADD) {
        NodeData tip = {s->scene->highest_id + 1, beside, data.style};
        history_add_segment(&s->history, node, history_add_node(&s->history, tip), 0, (SegmentStyle){0});
    } else if (kind == MOVE) {
        assert_true(history_keep_position(&s->history, node));
        scene_move_node(s->scene, node, beside);
    } else {
        assert_true(history_keep_style(&s->history, node));
        data.style.radius *= kind == RADIUS ? 1.5 : 1;
        data.style.has_color = kind == COLOR;
        data.style.color = kind == COLOR ? random_below(&s->random, 1 << 24) : 0;
        scene_set_node(s->scene, node, data);
    }
    assert_true(kind == UNDO || history_commit(&s->history, (StepLabel){0}, NULL));
    assert_true(shape_update(s->shape, s->scene, NULL));
}

// Those with a channel that differs by more than `levels`, in a rectangle from the top left.
static int pixels_apart(Image a, Image b, Tile within, int levels)
{
    int count = 0;
    for (int y = within.y; y < within.y + within.height; y++) {
        for (int x = within.x; x < within.x + within.width; x++) {
            const uint8_t *p = &a.rgba[4 * (size_t)(y * a.width + x)], *q = &b.rgba[4 * (size_t)(y * b.width + x)];
            count += abs(p[0] - q[0]) > levels || abs(p[1] - q[1]) > levels || abs(p[2] - q[2]) > levels;
        }
    }
    return count;
}

// Marks every tile from one stage on, as well as those that are stale.
static Image redrawn_from(int stage, Redraw *redraw, Painter *painter, const Shape *shape, Target *picture)
{
    for (int kind = stage; kind < STALE_KINDS; kind++)
        tile_mask_set_all(&redraw->stale[kind], true);
    Error error;
    bool ok = redraw_begin(redraw, painter, shape, &error);
    while (ok && !redraw_is_done(redraw))
        ok = redraw_continue(redraw, painter, picture, &error);
    Image image = {picture->width, picture->height, NULL};
    glBindFramebuffer(GL_FRAMEBUFFER, picture->framebuffer);
    if (!ok || !gl_read_image(&image, &error))
        fail_msg("%s", error.text);
    return image;
}

// A long, slanted segment marks few of the tiles in its rectangle.
static void the_host_culls_a_crowd_to_the_marked_tiles(void **state)
{
    Painter painter = {0};
    Redraw redraw = {0};
    Target picture = {0};
    Tile all = {0, 0, 320, 240};
    painter_init(&painter, false, (RenderLimits){.tuned_for = path.tuned_for, .culls_on_host = true});
    assert_true(target_bind(&picture, (TargetFormat){.color = GL_RGBA8}, all.width, all.height, NULL));
    Scene *scene = generate_unrounded_scene("lattice 14", NULL);
    uint32_t tip = add_node(scene, (Vec3){-0.9, -0.9, 0.9}, 0.01);
    add_segment(scene, tip, add_node(scene, (Vec3){-1, -1, 1}, 0.01));
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    RenderSettings settings = {(Viewpoint){.eye = {0.1, 0.2, 4}, .fov_degrees = 40}, .width = 320, .height = 240};
    assert_true(redraw_start(&redraw, &painter, shape, &settings, shape_bounds(shape), NULL));
    double costs[2];
    for (int turn = 0; turn < 2; turn++) {
        costs[turn] = -painter.device.pacer.total_cost;
        assert_true(redraw_begin(&redraw, &painter, shape, NULL));
        while (redraw.stale[STALE_SURFACE].marked > 0)
            assert_true(redraw_continue(&redraw, &painter, &picture, NULL));
        costs[turn] += painter.device.pacer.total_cost;
        free(redrawn_from(STALE_KINDS, &redraw, &painter, shape, &picture).rgba);
        scene_move_node(scene, tip, turn == 0 ? (Vec3){1, 1, 1} : (Vec3){0.7, 1, 1});
        assert_true(shape_update(shape, scene, NULL) && redraw_follow(&redraw, &painter, shape, &picture, NULL));
    }
    assert_true(costs[1] < 0.5 * costs[0]);
    Image partly = redrawn_from(STALE_KINDS, &redraw, &painter, shape, &picture);
    Image marched = redrawn_from(STALE_SURFACE, &redraw, &painter, shape, &picture);
    assert_in_range(pixels_apart(partly, marched, all, 8), 0, 6);
    free(partly.rgba);
    free(marched.rgba);
    shape_destroy(shape);
    scene_destroy(scene);
    target_release(&picture);
    redraw_release(&redraw);
    painter_release(&painter);
}

static void the_marked_tiles_are_all_that_an_edit_changes(void **state)
{
    Painter painter = {0};
    Redraw redraw = {0};
    Target picture = {0};
    Tile all = {0, 0, 250, 170};
    painter_init(&painter, false, path);
    assert_true(target_bind(&picture, (TargetFormat){.color = GL_RGBA8}, all.width, all.height, NULL));
    double marched_share = 0;
    for (uint64_t seed = 1; seed <= 4; seed++) {
        Subject s;
        subject_init(&s, seed + 4 * (uint64_t)path.tuned_for, all.width, all.height);
        assert_true(redraw_start(&redraw, &painter, s.shape, &s.settings, shape_bounds(s.shape), NULL));
        free(redrawn_from(STALE_KINDS, &redraw, &painter, s.shape, &picture).rgba);
        for (int turn = 0; turn < EDIT_KINDS + 2; turn++) {
            int kind = turn < EDIT_KINDS ? turn : turn == EDIT_KINDS ? PLANE : UNDO;
            edit(&s, kind);
            assert_true(redraw_follow(&redraw, &painter, s.shape, &picture, NULL) && redraw.is_started);
            marched_share +=
                kind <= REMOVE ? tile_mask_pixels(&redraw.stale[STALE_SURFACE]) / (20.0 * all.width * all.height) : 0;
            Image partly = redrawn_from(STALE_KINDS, &redraw, &painter, s.shape, &picture);
            Image relit = redrawn_from(STALE_LIGHT, &redraw, &painter, s.shape, &picture);
            Image marched = redrawn_from(STALE_SURFACE, &redraw, &painter, s.shape, &picture);
            // A march of another rectangle rounds otherwise, which can tip a pixel on an outline.
            int unlit = pixels_apart(partly, relit, all, 0), unmarched = pixels_apart(partly, marched, all, 8);
            if (unlit > 0 || unmarched > 6)
                fail_msg("seed %d, turn %d: %d pixels were not lit again, and %d not marched", (int)seed, turn, unlit,
                         unmarched);
            free(partly.rgba);
            free(relit.rgba);
            free(marched.rgba);
        }
        subject_release(&s);
    }
    assert_true(marched_share < 0.25);
    target_release(&picture);
    redraw_release(&redraw);
    painter_release(&painter);
}

// A ball far up the sun's ray from the ground, and then from a larger ball, has a penumbra many tiles wide.
static void check_wide_penumbra(Sun placed)
{
    Painter painter = {0};
    Redraw redraw = {0};
    Target picture = {0};
    Tile all = {0, 0, 640, 480};
    RenderSettings settings = {
        {.eye = {0, 3, 4}, .fov_degrees = 40}, .width = all.width, .height = all.height, .sun = placed};
    Vec3 sun = light_rig_around(box_empty(), &settings).sun_direction, lit[] = {{0.2, 0, -0.3}, {1.2, 0.6, 0}};
    Scene *scene = scene_create();
    add_node(scene, lit[1], 0.6);
    for (int i = 0; i < 2; i++) // The filter is widest near other blockers.
        for (int side = -1; side <= 1; side += 2)
            add_node(scene, vec3_step(vec3_step(lit[i], sun, 5), (Vec3){1, 0, 0}, 0.4 * side), 0.12);
    uint32_t ball = add_node(scene, vec3_step(lit[0], sun, 5), 0.03);
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    painter_init(&painter, false, path);
    assert_true(target_bind(&picture, (TargetFormat){.color = GL_RGBA8}, all.width, all.height, NULL));
    assert_true(redraw_start(&redraw, &painter, shape, &settings, shape_bounds(shape), NULL));
    free(redrawn_from(STALE_KINDS, &redraw, &painter, shape, &picture).rgba);
    for (int turn = 1; turn <= 2; turn++) {
        scene_move_node(scene, ball, vec3_step(lit[turn % 2], sun, 5));
        assert_true(shape_update(shape, scene, NULL) && redraw_follow(&redraw, &painter, shape, &picture, NULL));
        Image partly = redrawn_from(STALE_KINDS, &redraw, &painter, shape, &picture);
        Image relit = redrawn_from(STALE_LIGHT, &redraw, &painter, shape, &picture);
        assert_int_equal(pixels_apart(partly, relit, all, 0), 0);
        free(partly.rgba);
        free(relit.rgba);
    }
    target_release(&picture);
    redraw_release(&redraw);
    painter_release(&painter);
    shape_destroy(shape);
    scene_destroy(scene);
}

static void a_wide_penumbra_is_lit_again_to_its_edge(void **state)
{
    check_wide_penumbra((Sun){0});
    check_wide_penumbra((Sun){true, {0, PI / 2}});
    check_wide_penumbra((Sun){true, {2, 0.07}});
}

typedef enum { UNTIL_CHANGED, UNTIL_SHARP, UNTIL_FINISHED } Until;

static Image shown(LiveView *view, const Shape *shape, const RenderSettings *settings, Until until)
{
    Error error;
    LiveStep step;
    do {
        step = live_view_step(view, shape, settings, &error);
        if (step.state == LIVE_FAILED)
            fail_msg("%s", error.text);
    } while (until == UNTIL_CHANGED ? !step.changed
             : until == UNTIL_SHARP ? !step.is_sharp
                                    : step.state != LIVE_FINISHED);
    Image image;
    assert_true(live_view_read(view, &image, NULL));
    return image;
}

// The picture to match is that of the scene opened afresh, whose parts are in another order. Rounding can tip a sample.
static void assert_settles(LiveView *view, const Scene *scene, const Shape *shape, const RenderSettings *settings)
{
    Renderer *fresh = renderer_create(RENDERER_GPU, path, NULL);
    Shape *reopened = shape_create(scene, (ShapeOptions){0}, NULL);
    Image settled = shown(view, shape, settings, UNTIL_FINISHED), expected = picture_of(fresh, reopened, settings, 0);
    assert_int_equal(pixels_apart(settled, expected, (Tile){0, 0, settings->width, settings->height}, 4), 0);
    assert_near(difference_of(settled, expected).mean, 0, 0.005);
    shape_destroy(reopened);
    renderer_destroy(fresh);
}

static void the_settled_picture_is_one_drawn_from_nothing(void **state)
{
    LiveView *view = live_view_create(RENDERER_GPU, path.tuned_for, NULL);
    Subject s;
    subject_init(&s, 9 + 4 * (uint64_t)path.tuned_for, 64, 48);
    free(shown(view, s.shape, &s.settings, UNTIL_FINISHED).rgba);
    for (int turn = 0; turn < 2 * EDIT_KINDS; turn++) { // Each edit overtakes the last at some stage.
        live_view_set_gesture(view, random_below(&s.random, 2));
        edit(&s, turn % EDIT_KINDS);
        for (uint32_t steps = random_below(&s.random, 6); steps > 0; steps--)
            assert_int_not_equal(live_view_step(view, s.shape, &s.settings, NULL).state, LIVE_FAILED);
    }
    live_view_set_gesture(view, false);
    assert_settles(view, s.scene, s.shape, &s.settings);
    subject_release(&s);
    live_view_destroy(view);
}

// Stretches the scene's bounds by a few pixels, once it has been drawn.
static void check_settling_after_a_stretch(Scene *scene, int width, int height)
{
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    RenderSettings settings = look_at(scene, shape, width, height);
    LiveView *view = live_view_create(RENDERER_GPU, path.tuned_for, NULL);
    free(shown(view, shape, &settings, UNTIL_SHARP).rgba);
    uint32_t node = scene->node_slots - 1;
    scene_move_node(scene, node, vec3_step(scene->nodes[node].data.position, box_size(shape_bounds(shape)), 0.06));
    assert_true(shape_update(shape, scene, NULL));
    assert_settles(view, scene, shape, &settings);
    live_view_destroy(view);
    shape_destroy(shape);
    scene_destroy(scene);
}

// A plane's edge is marched through cells, and the tree has many parts to a pixel.
static void the_settled_picture_does_not_depend_on_the_edits_before_it(void **state)
{
    check_settling_after_a_stretch(scene_from_text("plate.seg",
                                                   "segmarch 2\nup z\nblend 5\ncamera 135 -180 92 0 -16 40 28\n"
                                                   "plane 0 1 0 0\nnode 1 0 11 21 17\n"
                                                   "node 2 0 11 68 17\nsegment 1 2\n"),
                                   160, 100);
    check_settling_after_a_stretch(generate_scene("tree 4000", NULL), 48, 32);
}

// Two balls over the ground. The right one is dragged, out of the bounds and through the ground.
static void a_drag_leaves_the_rest_of_the_picture_as_it_was(void **state)
{
    Scene *scene = scene_create();
    Vec3 start = {1.2, 0.6, 0};
    add_node(scene, (Vec3){-1.2, 0, 0}, 0.3);
    uint32_t ball = add_node(scene, start, 0.15);
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    RenderSettings settings = {
        {.eye = {0, 2, 4}, .target = {0.3, 0, 0}, .fov_degrees = 35}, .width = 192, .height = 96};
    Tile all = {0, 0, 192, 96}, left = {0, 0, 96, 96};
    LiveView *view = live_view_create(RENDERER_GPU, path.tuned_for, NULL);
    Image before = shown(view, shape, &settings, UNTIL_FINISHED);

    live_view_set_gesture(view, true);
    scene_move_node(scene, ball, (Vec3){1.25, 0.65, 0});
    assert_true(shape_update(shape, scene, NULL));
    Image nudged = shown(view, shape, &settings, UNTIL_SHARP);
    Camera camera = camera_make(settings.viewpoint, all.width, all.height);
    int below_ball = (int)camera_project(&camera, start).y_px + 10;
    assert_true(pixels_apart(before, nudged, (Tile){0, below_ball, all.width, all.height - below_ball}, 2) >
                10); // its shadow
    scene_move_node(scene, ball, start);
    assert_true(shape_update(shape, scene, NULL));
    Image back = shown(view, shape, &settings, UNTIL_SHARP);
    assert_int_equal(pixels_apart(before, back, all, 1), 0);

    for (Until until = UNTIL_CHANGED; until <= UNTIL_FINISHED; until++) {
        scene_move_node(scene, ball, (Vec3){1.4, 0.2 - 0.4 * until, 0});
        assert_true(shape_update(shape, scene, NULL));
        Image during = shown(view, shape, &settings, until);
        assert_int_equal(pixels_apart(before, during, left, 0), 0);
        assert_true(pixels_apart(before, during, all, 40) > 50);
        free(during.rgba);
    }
    live_view_set_gesture(view, false);
    assert_settles(view, scene, shape, &settings);
    free(before.rgba);
    free(nudged.rgba);
    free(back.rgba);
    live_view_destroy(view);
    shape_destroy(shape);
    scene_destroy(scene);
}

// One ball lowers the ground. Before the picture is finished again, another moves, and lights some ground afresh.
static void an_edit_finds_the_ground_where_the_last_one_left_it(void **state)
{
    Scene *scene = scene_create();
    uint32_t low = add_node(scene, (Vec3){-1.2, 0.6, 0}, 0.15), other = add_node(scene, (Vec3){0.8, 0.6, 0}, 0.25);
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    RenderSettings settings = {{.eye = {0, 2, 5}, .fov_degrees = 35}, .width = 192, .height = 96};
    LiveView *view = live_view_create(RENDERER_GPU, path.tuned_for, NULL);
    free(shown(view, shape, &settings, UNTIL_FINISHED).rgba);
    scene_move_node(scene, low, (Vec3){-1.2, -0.6, 0});
    assert_true(shape_update(shape, scene, NULL));
    free(shown(view, shape, &settings, UNTIL_SHARP).rgba);
    free(shown(view, shape, &settings, UNTIL_CHANGED).rgba);
    live_view_set_gesture(view, true);
    scene_move_node(scene, other, (Vec3){0.7, 0.6, 0});
    assert_true(shape_update(shape, scene, NULL));
    Image during = shown(view, shape, &settings, UNTIL_SHARP);

    LiveView *fresh = live_view_create(RENDERER_GPU, path.tuned_for, NULL);
    Image expected = shown(fresh, shape, &settings, UNTIL_SHARP);
    assert_in_range(pixels_apart(during, expected, (Tile){0, 0, settings.width, settings.height}, 12), 0, 20);
    free(during.rgba);
    free(expected.rgba);
    live_view_destroy(fresh);
    live_view_destroy(view);
    shape_destroy(shape);
    scene_destroy(scene);
}

// A ball rests on the ground and is taken out of sight, which leaves bare ground where it and its shadow were. Bare
// ground is smooth: between neighbours, the picture differs from one drawn from nothing by the same amount.
static void what_has_gone_leaves_no_outline(void **state)
{
    Scene *scene = scene_create();
    add_node(scene, (Vec3){-1.5, 0.2, 0}, 0.2);
    uint32_t ball = add_node(scene, (Vec3){0.6, 0.25, 0}, 0.25);
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    Box bounds = shape_bounds(shape);
    RenderSettings settings = {{.eye = {0, 2, 4}, .fov_degrees = 30}, .width = 256, .height = 128};
    LiveView *view = live_view_create(RENDERER_GPU, path.tuned_for, NULL);
    free(shown(view, shape, &settings, UNTIL_FINISHED).rgba);
    live_view_set_gesture(view, true);
    scene_move_node(scene, ball, (Vec3){-1.5, 0.25, 3});
    assert_true(shape_update(shape, scene, NULL));
    Image during = shown(view, shape, &settings, UNTIL_SHARP);

    Painter painter = {0};
    Redraw redraw = {0};
    Target picture = {0};
    painter_init(&painter, false, path);
    assert_true(target_bind(&picture, (TargetFormat){.color = GL_RGBA8}, settings.width, settings.height, NULL));
    assert_true(redraw_start(&redraw, &painter, shape, &settings, bounds, NULL));
    Image fresh = redrawn_from(STALE_KINDS, &redraw, &painter, shape, &picture);
    int steepest = 0, row = 4 * settings.width;
    for (int y = 1; y < settings.height; y++) {
        for (int x = settings.width / 2; x < settings.width; x++) {
            const uint8_t *p = &during.rgba[y * row + 4 * x + 1], *q = &fresh.rgba[y * row + 4 * x + 1];
            int apart = p[0] - q[0];
            steepest = (int)max_of(steepest, max_of(abs(apart - (p[-4] - q[-4])), abs(apart - (p[-row] - q[-row]))));
        }
    }
    assert_in_range(steepest, 0, 4);
    assert_true(pixels_apart(during, fresh, (Tile){0, 0, 64, settings.height}, 8) >
                20); // The other ball is still refined.
    free(during.rgba);
    free(fresh.rgba);
    target_release(&picture);
    redraw_release(&redraw);
    painter_release(&painter);
    live_view_destroy(view);
    shape_destroy(shape);
    scene_destroy(scene);
}

// A large edit shows the same whatever was there before it, and does so all over the picture.
static void a_large_edit_keeps_nothing_of_the_old_picture(void **state)
{
    RenderSettings settings = {{.eye = {0, 2, 4}, .fov_degrees = 30}, .width = 192, .height = 96};
    Image images[2];
    for (int i = 0; i < 2; i++) {
        Scene *scene = scene_create();
        uint32_t ball = add_node(scene, (Vec3){0, 0, 0}, 0.9);
        Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
        LiveView *view = live_view_create(RENDERER_GPU, path.tuned_for, NULL);
        free(shown(view, shape, &settings, i ? UNTIL_FINISHED : UNTIL_SHARP).rgba);
        live_view_set_gesture(view, true);
        scene_move_node(scene, ball, (Vec3){0.5, 0.5, 0});
        assert_true(shape_update(shape, scene, NULL));
        images[i] = shown(view, shape, &settings, UNTIL_SHARP);
        live_view_destroy(view);
        shape_destroy(shape);
        scene_destroy(scene);
    }
    assert_int_equal(pixels_apart(images[0], images[1], (Tile){0, 0, settings.width, settings.height}, 1), 0);
    free(images[0].rgba);
    free(images[1].rgba);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wide_penumbra_is_lit_again_to_its_edge),
        cmocka_unit_test(the_host_culls_a_crowd_to_the_marked_tiles),
        cmocka_unit_test(the_marked_tiles_are_all_that_an_edit_changes),
        cmocka_unit_test(the_settled_picture_is_one_drawn_from_nothing),
        cmocka_unit_test(the_settled_picture_does_not_depend_on_the_edits_before_it),
        cmocka_unit_test(an_edit_finds_the_ground_where_the_last_one_left_it),
        cmocka_unit_test(what_has_gone_leaves_no_outline),
        cmocka_unit_test(a_large_edit_keeps_nothing_of_the_old_picture),
        cmocka_unit_test(a_drag_leaves_the_rest_of_the_picture_as_it_was),
    };
    int failures = 0;
    for (int i = 0; i < PLAIN_PATHS; i++) {
        path = PATHS[i];
        failures += cmocka_run_group_tests(tests, open_context, close_context);
    }
    return failures;
}
