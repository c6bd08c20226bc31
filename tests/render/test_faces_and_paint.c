// Faces and paint on both paths of the gpu renderer, and in the plain one. These read the G-buffer, so no shadow or
// highlight can hide a wrong normal or colour.
#include "carved_scenes.h"
#include "renderer_checks.h"

#include "base/allocate.h"
#include "render/gl/frame/painter.h"
#include "render/selftest/generators.h"
#include "scratch.h"

enum { WIDTH = 128, HEIGHT = 96, PIXELS = WIDTH * HEIGHT, PLAIN = COUNT_OF(PATHS) };

static Painter painters[PLAIN + 1]; // one for each of PATHS, and then the plain one

typedef struct {
    double distance; // along the ray; 0 for none
    Surface surface;
} Pixel;

static Vec3 unpack_bits(uint32_t word)
{
    return vec3_scale((Vec3){word >> 20 & 1023, word >> 10 & 1023, word & 1023}, 1.0 / 1023);
}

static Ray ray_of(const Camera *camera, int pixel)
{
    int row = pixel / WIDTH;
    return camera_ray(camera, pixel % WIDTH + 0.5, HEIGHT - row - 0.5);
}

static void march_pixels(int path, const Shape *shape, Viewpoint viewpoint, double hairline_px, Pixel *pixels)
{
    static float depths[PIXELS];
    static uint32_t words[PIXELS][4];
    Painter *painter = &painters[path];
    Camera camera = camera_make(viewpoint, WIDTH, HEIGHT);
    View view = view_of_tile(camera, (Tile){0, 0, WIDTH, HEIGHT});
    view.hairline_px = hairline_px;
    view.detail_px = 2 * hairline_px;
    Error error;
    bool ok =
        shape_cache_update(&painter->cache, shape, viewpoint, &error) &&
        march_begin(&painter->pass, &painter->device, &painter->cache, &view, MARCH_SURFACE, &painter->surface, &error);
    while (ok && !march_is_over(&painter->pass))
        ok = march_continue(&painter->pass, &painter->device, &painter->cache, &error);
    pacer_submit(&painter->device.pacer);
    glBindFramebuffer(GL_FRAMEBUFFER, painter->surface.framebuffer);
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_DEPTH_COMPONENT, GL_FLOAT, depths);
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA_INTEGER, GL_UNSIGNED_INT, words);
    if (!ok || !gl_check(&error))
        fail_msg("%s", error.text);
    for (int i = 0; i < PIXELS; i++) {
        Vec3 n = vec3_sub(unpack_bits(words[i][0]), (Vec3){0.5, 0.5, 0.5});
        Vec3 normal = vec3_step(vec3_step(vec3_scale(camera.right, n.x), camera.up, n.y), camera.forward, n.z);
        Vec3 root = unpack_bits(words[i][1]);
        double depth = depths[i] / (painter->pass.view.depth_scale * painter->pass.view.scale);
        pixels[i] = (Pixel){depths[i] < 1 ? depth / vec3_dot(ray_of(&camera, i).direction, camera.forward) : 0,
                            {vec3_normalize(normal), vec3_times(root, root), (Finish)(words[i][1] >> 30)}};
    }
}

static void trace_pixels(const Shape *shape, Viewpoint viewpoint, Pixel *pixels)
{
    Camera camera = camera_make(viewpoint, WIDTH, HEIGHT);
    for (int i = 0; i < PIXELS; i++) {
        Ray ray = ray_of(&camera, i);
        RayHit hit = trace_ray(shape, ray, INFINITY, (Hairline){0});
        pixels[i] = (Pixel){.distance = hit.hit ? max_of(hit.distance, 1e-300) : 0};
        if (hit.hit)
            pixels[i].surface = field_surface(shape, ray_at(ray, hit.distance));
        pixels[i].surface.color = vec3_min(pixels[i].surface.color, (Vec3){1, 1, 1});
    }
}

static bool look_alike(const Pixel *a, const Pixel *b, double slack)
{
    return a->distance > 0 && b->distance > 0 && fabs(a->distance - b->distance) <= 3e-3 * slack * a->distance &&
           vec3_distance(a->surface.normal, b->surface.normal) <= 0.06 * slack &&
           vec3_distance(a->surface.color, b->surface.color) <= 0.02 * slack && a->surface.finish == b->surface.finish;
}

// Whether an outline, a crease or the border of a colour passes beside a pixel.
static bool is_on_edge(const Pixel *pixels, int i)
{
    if (i % WIDTH == 0 || i % WIDTH == WIDTH - 1 || i < WIDTH || i >= PIXELS - WIDTH)
        return true;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            if (pixels[i].distance > 0 ? !look_alike(&pixels[i], &pixels[i + y * WIDTH + x], 4)
                                       : pixels[i + y * WIDTH + x].distance > 0)
                return true;
    return false;
}

// On each path that has a bit in the mask, 98% of the hits are right, and so is every pixel away from an edge. Returns
// how many hits there are.
static int assert_surface_agrees(const char *name, const Shape *shape, Viewpoint viewpoint, unsigned paths)
{
    static Pixel expected[PIXELS], actual[PIXELS];
    trace_pixels(shape, viewpoint, expected);
    int hit = 0;
    for (int i = 0; i < PIXELS; i++)
        hit += expected[i].distance > 0;
    for (int path = 0; path <= PLAIN; path++) {
        if (!(paths >> path & 1))
            continue;
        march_pixels(path, shape, viewpoint, 0, actual);
        int different = 0;
        for (int i = 0; i < PIXELS; i++) {
            const Pixel *a = &actual[i], *e = &expected[i];
            if (look_alike(e, a, 1) || (a->distance == 0 && e->distance == 0))
                continue;
            different++;
            if (!is_on_edge(expected, i))
                fail_msg("%s, path %d: pixel %d,%d is at %g for %g, with its normal %g off, its colour %g, and finish "
                         "%d for %d",
                         name, path, i % WIDTH, i / WIDTH, a->distance, e->distance,
                         vec3_distance(a->surface.normal, e->surface.normal),
                         vec3_distance(a->surface.color, e->surface.color), a->surface.finish, e->surface.finish);
        }
        if (different > 3 + hit / 50)
            fail_msg("%s, path %d: %d of %d pixels differ", name, path, different, hit);
    }
    return hit;
}

enum { BOTH_PATHS = 3, WITH_PLAIN = BOTH_PATHS | 1 << PLAIN };

// Destroys the scene.
static void assert_scene_agrees(const char *name, Scene *scene, unsigned paths)
{
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    assert_true(assert_surface_agrees(name, shape, look_at(scene, shape, WIDTH, HEIGHT).viewpoint, paths) > 200);
    shape_destroy(shape);
    scene_destroy(scene);
}

static void assert_text_agrees(const char *text, unsigned paths)
{
    assert_scene_agrees(text, scene_from_text("scene.seg", text), paths);
}

// Where two nodes are at one place, the field does not say whose colour shows. So they get the same.
static Scene *seeded_scene(Random *random, uint32_t node_count)
{
    Scene *scene = random_faced_scene(random, node_count);
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        for (uint32_t earlier = 0; earlier < node; earlier++) {
            NodeData data = scene->nodes[node].data, twin = scene->nodes[earlier].data;
            data.style.color = twin.style.color;
            data.style.has_color = twin.style.has_color;
            if (vec3_equal(data.position, twin.position))
                scene_set_node(scene, node, data);
        }
    }
    return scene;
}

static void seeded_scenes_have_the_fields_surface_and_colours(void **state)
{
    int hit = 0;
    // Groups that share a surface softly, marches that end on a fillet's shell, and a cut beside a coloured one.
    static const uint64_t hard_seeds[] = {685, 1593, 878, 1838, 989};
    for (uint64_t turn = 0; turn < 24 + COUNT_OF(hard_seeds); turn++) {
        uint64_t seed = turn < 24 ? turn : hard_seeds[turn - 24];
        Random random = {seed};
        Scene *scene = seeded_scene(&random, seed % 6 == 5 ? 60 : 12);
        Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
        Viewpoint viewpoint = random_viewpoint(&random, shape);
        shape_destroy(shape);
        double scale = seed % 4 == 1 ? 1e-9 : 1;
        Vec3 shift = {seed % 4 == 2 ? 3e7 : 0, 0, 0};
        transform_scene(scene, scale, shift);
        viewpoint.eye = vec3_step(shift, viewpoint.eye, scale);
        viewpoint.target = vec3_step(shift, viewpoint.target, scale);
        shape = shape_create(scene, (ShapeOptions){0}, NULL);
        hit += assert_surface_agrees(scratch_printf("seed %d", (int)seed), shape, viewpoint,
                                     seed % 3 ? BOTH_PATHS : 1U << (2 + seed % 2));
        shape_destroy(shape);
        scene_destroy(scene);
    }
    assert_true(hit > 4 * PIXELS);
}

static void plain_draws_them_too(void **state)
{
    for (uint64_t seed = 0; seed < 4; seed++) {
        Random random = {seed};
        assert_scene_agrees(scratch_printf("seed %d", (int)seed), seeded_scene(&random, 8), 1 << PLAIN);
    }
}

// The first root of the manual's formula along a ray, in steps too short for any wall of the seeded scenes; 0 for none.
static double defined_distance(const Scene *scene, Ray ray)
{
    double outside = 0, t = 0;
    double field;
    while ((field = defined_field(scene, ray_at(ray, t))) > 0) {
        outside = t;
        t += max_of(0.4 * field, 1e-3);
        if (outside > 8)
            return 0;
    }
    return 0.5 * (outside + t);
}

// The others compare with trace_ray, which picking uses. This shares no code with any renderer, and runs the programs
// that also draw the sun's shadow map.
static void every_depth_pass_agrees_with_brute_force(void **state)
{
    enum { STRIDE = 23, RENDERERS = 4 };
    Renderer *renderers[RENDERERS] = {
        renderer_create(RENDERER_CPU, PATHS[0], NULL), renderer_create(RENDERER_GPU, PATHS[0], NULL),
        renderer_create(RENDERER_GPU, PATHS[1], NULL), renderer_create(RENDERER_PLAIN, PATHS[0], NULL)};
    int hit = 0, different[RENDERERS] = {0};
    for (uint64_t seed = 100; seed < 108; seed++) {
        Random random = {seed};
        Scene *scene = random_faced_scene(&random, 8);
        transform_scene(scene, 1, (Vec3){seed % 2 ? 3e7 : 0, 0, 0});
        Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
        RenderSettings settings = look_at(scene, shape, 64, 48);
        Camera camera = camera_make(settings.viewpoint, 64, 48);
        DepthImage depths[RENDERERS];
        for (int i = 0; i < RENDERERS; i++)
            depths[i] = depth_of(renderers[i], shape, &settings);
        for (int pixel = 0, seen = 0; pixel < 64 * 48; pixel++) {
            bool any_hit = false;
            for (int i = 0; i < RENDERERS; i++)
                any_hit = any_hit || depths[i].distances[pixel] > 0;
            if (any_hit ? seen++ % 2 : pixel % STRIDE)
                continue;
            int row = pixel / 64;
            double expected = defined_distance(scene, camera_ray(&camera, pixel % 64 + 0.5, row + 0.5));
            hit += expected > 0;
            for (int i = 0; i < RENDERERS; i++)
                different[i] += fabs(depths[i].distances[pixel] - expected) > 3e-3;
        }
        for (int i = 0; i < RENDERERS; i++)
            free(depths[i].distances);
        shape_destroy(shape);
        scene_destroy(scene);
    }
    assert_true(hit > 500);
    for (int i = 0; i < RENDERERS; i++) {
        assert_in_range(different[i], 0, hit / 400);
        renderer_destroy(renderers[i]);
    }
}

// Thick, thinner than a pixel, of no thickness, and so far off that a face is smaller than a pixel.
static void a_flat_sheet_has_no_seam_or_hole(void **state)
{
    static Pixel pixels[PIXELS];
    static const struct {
        uint32_t side;
        double radius, blend;
        bool is_carved;
    } sheets[] = {{4, 0.3, 0, false}, {4, 0.1, 0.6, false}, {4, 1e-3, 0, false}, {4, 0, 0, false},
                  {4, 1e-3, 0, true}, {4, 0.1, 0.3, true},  {160, 0.1, 0, false}};
    for (size_t i = 0; i < COUNT_OF(sheets); i++) {
        double side = sheets[i].side;
        Scene *scene = sheet_scene(sheets[i].side, sheets[i].side, sheets[i].radius, sheets[i].blend);
        add_node(scene, (Vec3){0, -3, 0}, 0.1); // so that there is no default radius
        if (sheets[i].is_carved)
            scene->settings.planes[scene->settings.plane_count++] = (ScenePlane){{1, 0, 0}, 0.99 * side - 0.3};
        Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
        Viewpoint viewpoint = {{0.3 * side, 0.1 * side, 1.5 * side}, {0.5 * side, 0.5 * side, 0}, .fov_degrees = 50};
        Camera camera = camera_make(viewpoint, WIDTH, HEIGHT);
        for (int path = 0; path < PLAIN_PATHS; path++) {
            march_pixels(path, shape, viewpoint, HAIRLINE_PX, pixels);
            for (int pixel = 0; pixel < PIXELS; pixel++) {
                Ray ray = ray_of(&camera, pixel);
                Vec3 p = ray_at(ray, -ray.origin.z / ray.direction.z);
                if (max_of(fabs(p.x / side - 0.45), fabs(p.y / side - 0.5)) < 0.34 &&
                    !(pixels[pixel].distance > 0 && pixels[pixel].surface.normal.z > cos(0.02)))
                    fail_msg("sheet %d, path %d: pixel %d,%d is at %g, and tilted by %g", (int)i, path, pixel % WIDTH,
                             pixel / WIDTH, pixels[pixel].distance, acos(pixels[pixel].surface.normal.z));
            }
        }
        shape_destroy(shape);
        scene_destroy(scene);
    }
}

// A face with a radius of 0 is drawn only as a hairline. It has a hole 3 pixels wide, a large one, and a straight edge.
static void a_face_of_no_thickness_reaches_its_cuts(void **state)
{
    static Pixel pixels[PIXELS];
    for (int kind = 0; kind < 5; kind++) {
        double size = kind == 3 ? 200 : kind == 4 ? 9e4 : 9, soft = kind == 2 ? 0.05 : 0;
        Scene *scene = scene_from_text(
            "scene.seg",
            scratch_printf("segmarch 3\nplane 1 0 0 0.9\nnode 1 %g %g 0 0\nnode 2 %g %g 0 0\nnode 3 0 %g 0 0\n"
                           "face 1 2 3\ngroup drill op=cut blend=%g soft=%g\n"
                           "node 4 0.3 0.1 0 0.4\nnode 5 -0.7 -0.3 0 0.03\n",
                           -size, -size, size, -size, size, kind == 1 ? 0.2 : 0, soft));
        Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
        Viewpoint viewpoint = {.eye = {0.1, -0.4, 2.6}, .fov_degrees = 40};
        Camera camera = camera_make(viewpoint, WIDTH, HEIGHT);
        for (int path = 0; path < PLAIN_PATHS; path++) {
            march_pixels(path, shape, viewpoint, HAIRLINE_PX, pixels);
            for (int i = 0; i < PIXELS; i++) {
                Ray ray = ray_of(&camera, i);
                double t = -ray.origin.z / ray.direction.z;
                Vec3 p = ray_at(ray, t);
                double from_holes =
                    min_of(vec3_distance(p, (Vec3){0.3, 0.1, 0}) - 0.4, vec3_distance(p, (Vec3){-0.7, -0.3, 0}) - 0.03);
                double left_px = min_of(0.9 - p.x, from_holes - soft) / camera_pixel_size_at(&camera, t);
                bool cpu_hits = trace_ray(shape, ray, INFINITY, hairline_of(&camera, HAIRLINE_PX)).hit;
                if (fabs(left_px) > 0.6 && ((pixels[i].distance > 0) != (left_px > 0) || cpu_hits != (left_px > 0)))
                    fail_msg("kind %d, path %d: pixel %d,%d is %g pixels from the edge, and at %g; on the CPU, %d",
                             kind, path, i % WIDTH, i / WIDTH, left_px, pixels[i].distance, cpu_hits);
            }
        }
        shape_destroy(shape);
        scene_destroy(scene);
    }
}

static void a_wedge_seen_from_its_edge_shows_both_flats(void **state)
{
    assert_text_agrees("segmarch 3\ncamera 0.1 0.05 3 0 0 0 40\nnode 1 -1 0 1 0.02\nnode 2 1 0 1 0.02\n"
                       "node 3 0 0 -1 0.9 color=ff0000\nface 1 2 3\n",
                       WITH_PLAIN);
}

// Two sides of the web are the bones themselves, one of them the other way round.
static void bones_keep_their_colour_beside_a_web_of_their_own_size(void **state)
{
    static Pixel pixels[PIXELS];
    for (int blends = 0; blends < 4; blends++) {
        Scene *scene = scene_from_text(
            "scene.seg", scratch_printf("segmarch 3\ngroup bones color=ff0000 blend=%g\nnode 1 -0.6 -0.6 0 0.2\n"
                                        "node 2 0 0.8 0 0.15\nnode 3 0.6 -0.5 0.3 0.1\nsegment 1 2\nsegment 3 2\n"
                                        "group web color=0000ff blend=%g\nface 1 2 3\n",
                                        0.1 * (blends & 1), 0.1 * (blends >> 1)));
        Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
        Viewpoint viewpoint = {.eye = {0.3, 0.8, 3}, .fov_degrees = 40};
        assert_true(assert_surface_agrees("a web", shape, viewpoint, WITH_PLAIN) > 1000);
        trace_pixels(shape, viewpoint, pixels);
        int specks = 0;
        for (int i = 1; i + 1 < PIXELS; i++)
            specks += pixels[i].surface.color.z > 0.5 && pixels[i - 1].surface.color.x > 0.5 &&
                      pixels[i + 1].surface.color.x > 0.5;
        assert_in_range(specks, 0, 3); // at the web's tip
        shape_destroy(shape);
        scene_destroy(scene);
    }
}

static void rays_that_start_in_a_slab_are_inside(void **state)
{
    static Pixel pixels[PIXELS];
    Scene *scene = sheet_scene(1, 1, 0.05, 0);
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    for (int path = 0; path < PLAIN_PATHS; path++) {
        march_pixels(path, shape, (Viewpoint){{0.7, 0.3, 0.01}, {0, 1, 1}, .fov_degrees = 60}, HAIRLINE_PX, pixels);
        for (int i = 0; i < PIXELS; i++)
            assert_true(pixels[i].distance > 0 && pixels[i].distance < 1e-9);
    }
    shape_destroy(shape);
    scene_destroy(scene);
}

// As a floor with a hole, as a cut, as paint, and too thick for floats as well.
static void faces_a_million_views_wide_are_whole(void **state)
{
    static const char *const start = "segmarch 3\ncamera 0.5 2.5 1.5 0 0 0 40\nnode 4 0 0.1 0 0.3 color=3070d0\n";
    static const char *const corners = "node 1 -2e6 0 0.7 0.1\nnode 2 1e6 0 0.7 0.1\nnode 3 0 0 -3e6 0.1\n";
    for (int blended = 0; blended < 2; blended++)
        assert_text_agrees(scratch_printf("%sblend %g\n%sface 1 2 3\ngroup drill op=cut\nnode 5 0.7 0 0 0.25\n", start,
                                          0.3 * blended, corners),
                           BOTH_PATHS);
    assert_text_agrees(scratch_printf("%s%sgroup slit op=cut\nface 1 2 3\n", start, corners), BOTH_PATHS);
    assert_text_agrees(scratch_printf("%s%sgroup band op=paint color=ff0000\nface 1 2 3 0.2 0.2 0.2\n", start, corners),
                       BOTH_PATHS);
    assert_text_agrees(scratch_printf("%sblend 0.2\nnode 1 -2e6 -1e5 1e6 1e5\nnode 2 1e6 -1e5 1e6 1e5\n"
                                      "node 3 0 -1e5 -3e6 1e5\nface 1 2 3\n",
                                      start),
                       BOTH_PATHS);
}

// The second ball joins softly, so there the painted colour and its own mix. The cuts show painted solid, and their
// own.
static void paint_colours_only_the_groups_before_it(void **state)
{
    for (int soft = 0; soft < 2; soft++)
        assert_text_agrees(
            scratch_printf(
                "segmarch 3\ncamera 0 0.3 3 0 0 0 40\nnode 1 -0.5 0 0 0.6 color=ffffff\n"
                "group band op=paint color=ff0000 finish=metal soft=%g\n"
                "node 2 -2 0 0.5 0.3\nnode 3 2 0 0.5 0.3\nsegment 2 3\n"
                "group later color=0000ff soft=%g\nnode 4 0.5 0 0 0.6\n"
                "group bite op=cut\nnode 5 -0.8 0.1 0.5 0.2\nnode 6 -0.4 -0.2 0.6 0.15 color=00ff00\n"
                "group spot op=paint color=ffff00 blend=0.2\nnode 7 0 0.3 0.3 0.2\nnode 8 0.4 0.3 0.5 0.15\n",
                0.2 * soft, 0.5 * soft),
            WITH_PLAIN);
}

// A plane and a cut with no colour open a white ball, beside a red hollow that a blue ball partly fills.
static void a_cuts_colour_stays_on_its_own_surface(void **state)
{
    const char *text = "segmarch 2\ncamera 0.3 0.5 3 0 0 0 35\nplane 0 0 1 0.1\nnode 1 0 0 0 1 color=ffffff\n"
                       "group hollow op=cut color=ff0000 finish=metal\nnode 2 -0.3 0 0 0.3\n"
                       "group eye color=0000ff\nnode 3 -0.1 0.3 0 0.35\ngroup bite op=cut\nnode 4 0 -0.5 0.2 0.35\n";
    Scene *scene = scene_from_text("scene.seg", text);
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    static const struct {
        Vec3 point, color;
    } spots[] = {{{-0.3, 0, -0.3}, {1, 0, 0}},
                 {{-0.62, 0, 0.1}, {1, 1, 1}},
                 {{0.02, -0.1, 0.1}, {1, 1, 1}},
                 {{0, -0.29, -0.08}, {1, 1, 1}},
                 {{-0.2, 0.15, 0.1}, {0, 0, 1}}};
    for (size_t i = 0; i < COUNT_OF(spots); i++) {
        Surface surface = field_surface(shape, spots[i].point);
        assert_near(vec3_distance(surface.color, spots[i].color), 0, 1e-9);
        assert_int_equal(surface.finish, i == 0 ? FINISH_METAL : FINISH_SATIN);
    }
    shape_destroy(shape);
    assert_scene_agrees("a section", scene, WITH_PLAIN);
}

// A ball of paint leaves a disc of radius 0.4 on a face. From afar and from very near, a pixel is in the disc or out of
// it.
static void a_border_of_paint_is_crisp_at_any_zoom(void **state)
{
    static Pixel pixels[PIXELS];
    for (int blended = 0; blended < 2; blended++) {
        Scene *scene = scene_from_text(
            "scene.seg", scratch_printf("segmarch 3\ngroup plate color=0000ff blend=%g\nnode 1 -9 -5 -0.1 0.1\n"
                                        "node 2 9 -5 -0.1 0.1\nnode 3 0 9 -0.1 0.1\nface 1 2 3\n"
                                        "group spot op=paint color=ff0000\nnode 4 0 0 0.3 0.5\n",
                                        0.2 * blended));
        Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
        for (int turn = 0; turn < 2 * PLAIN_PATHS; turn++) {
            Viewpoint viewpoint = {{0.24, 0.32, turn < PLAIN_PATHS ? 2 : 0.01}, {0.24, 0.32, 0}, .fov_degrees = 40};
            Camera camera = camera_make(viewpoint, WIDTH, HEIGHT);
            march_pixels(turn % PLAIN_PATHS, shape, viewpoint, 0, pixels);
            for (int i = 0; i < PIXELS; i++) {
                Ray ray = ray_of(&camera, i);
                double outside = vec3_length(ray_at(ray, -ray.origin.z / ray.direction.z)) - 0.4;
                double outside_px = outside / camera_pixel_size_at(&camera, viewpoint.eye.z);
                bool is_red = fabs(outside_px) < 0.25 ? pixels[i].surface.color.x > 0.5 : outside_px < 0;
                assert_near(vec3_distance(pixels[i].surface.color, (Vec3){is_red, 0, !is_red}), 0, 0.005);
            }
        }
        shape_destroy(shape);
        scene_destroy(scene);
    }
}

// On a limb of the same size as the paint, and on one that is drawn wider than its paint.
static void paint_that_fits_a_limb_covers_it_without_speckle(void **state)
{
    static Pixel pixels[PIXELS];
    for (int thin = 0; thin < 2; thin++) {
        double radius = thin ? 1e-4 : 0.3;
        Scene *scene = scene_from_text(
            "scene.seg", scratch_printf("segmarch 3\nnode 1 -1 -0.5 0 %g\nnode 2 1 0.5 0.5 %g\nsegment 1 2\n"
                                        "group sock op=paint color=ff0000\nnode 3 -1 -0.5 0 %g\nnode 4 1 0.5 0.5 %g\n"
                                        "segment 3 4\n",
                                        radius, 0.5 * radius, radius, 0.5 * radius));
        Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
        for (int path = 0; path < PLAIN_PATHS; path++) {
            march_pixels(path, shape, (Viewpoint){.eye = {0, 0, 3}, .fov_degrees = 50}, HAIRLINE_PX, pixels);
            int hit = 0;
            for (int i = 0; i < PIXELS; i++) {
                hit += pixels[i].distance > 0;
                assert_true(pixels[i].distance == 0 || pixels[i].surface.color.y < 0.01);
            }
            assert_true(hit > 50);
        }
        shape_destroy(shape);
        scene_destroy(scene);
    }
}

static void hundreds_of_strokes_all_show(void **state)
{
    assert_scene_agrees("sharp strokes", generate_unrounded_scene("strokes 300", NULL), WITH_PLAIN);
    assert_scene_agrees("blended strokes", generate_unrounded_scene("strokes 100 0.03", NULL), BOTH_PATHS);
}

// A ball with a bite out of it, a later ball that is not to be painted, and a large spot under the crowd.
static Scene *ball_for_a_crowd(double distance, double blend, double soft)
{
    return scene_from_text(
        "scene.seg",
        scratch_printf("segmarch 3\ncamera 0 0 %g 0 0 0 40\nnode 1 0 0 0 1\ngroup bite op=cut\nnode 2 0.6 0.6 0.6 0.3\n"
                       "group spot op=paint color=00ff00\nnode 3 0 0 1 0.4\n"
                       "group crowd op=paint finish=metal blend=%g soft=%g\nnode 4 0 0 -1 0.001 color=ff0000\n"
                       "group later color=ffff00\nnode 5 -0.5 -0.5 0.6 0.3\n",
                       distance, blend, soft));
}

static void add_speck(Scene *scene, Random *random, Vec3 position, double radius)
{
    NodeData data = scene->nodes[3].data;
    data.id = scene->highest_id + 1;
    data.position = position;
    data.style.radius = radius;
    data.style.color = random_below(random, 2) ? 0xff0000 : 0x0000ff;
    assert_int_not_equal(scene_add_node(scene, data, NULL), NO_INDEX);
}

// Neighbouring pixels have unrelated colours here, so assert_surface_agrees would excuse them all as edges. Each hit is
// held to the field's colour at that hit. Destroys the scene.
static void assert_crowd_is_right(const char *name, Scene *scene, unsigned paths, int least_painted)
{
    static Pixel pixels[PIXELS];
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    Camera camera = camera_make(scene->viewpoint, WIDTH, HEIGHT);
    for (int path = 0; path <= PLAIN; path++) {
        if (!(paths >> path & 1))
            continue;
        march_pixels(path, shape, scene->viewpoint, 0, pixels);
        int hit = 0, painted = 0, wrong = 0;
        for (int i = 0; i < PIXELS; i++) {
            if (pixels[i].distance == 0)
                continue;
            Surface expected = field_surface(shape, ray_at(ray_of(&camera, i), pixels[i].distance));
            hit++;
            painted += expected.finish == FINISH_METAL;
            wrong += vec3_distance(pixels[i].surface.color, expected.color) > 0.02 ||
                     pixels[i].surface.finish != expected.finish;
        }
        if (painted < least_painted || wrong > hit / 100)
            fail_msg("%s, path %d: of %d hits, %d are painted and %d wrong", name, path, hit, painted, wrong);
    }
    shape_destroy(shape);
    scene_destroy(scene);
}

// From near, only the tiles at the outline are crowded. From afar, all are.
static void a_hundred_thousand_specks_all_show(void **state)
{
    for (int kind = 0; kind < 4; kind++) {
        Random random = {1};
        Scene *scene = ball_for_a_crowd(kind == 0 ? 2.5 : 9, kind == 2 ? 0.01 : 0, kind == 3 ? 0.01 : 0);
        scene->viewpoint.orthographic = kind == 3;
        for (int i = 0; i < 100000; i++)
            add_speck(scene, &random, vec3_normalize(random_point(&random, 1)), 0.005);
        assert_crowd_is_right(scratch_printf("kind %d", kind), scene, WITH_PLAIN, 150);
    }
}

// Each painted point is in most of them, which is more than llvmpipe would loop over.
static void a_hundred_thousand_parts_in_one_pile_all_count(void **state)
{
    for (int kind = 0; kind < 3; kind++) {
        Random random = {2};
        Scene *scene = ball_for_a_crowd(40, kind == 1 ? 0.05 : 0, kind == 2 ? 0.2 : 0);
        for (int i = 0; i < 100000; i++)
            add_speck(scene, &random, vec3_add((Vec3){0.2, -0.2, 0.9}, random_point(&random, 0.15)), 0.4);
        assert_crowd_is_right(scratch_printf("kind %d", kind), scene, 1U << (kind == 2 ? PLAIN : kind), 5);
    }
}

// Parts that are larger than a tile: as many as a list holds, and then more.
static void deep_coats_of_paint_are_right_on_both_sides_of_the_longest_list(void **state)
{
    for (int count = PAINT_SHORT_LIST - 10; count < PAINT_SHORT_LIST + 100; count += 100) {
        Random random = {3};
        Scene *scene = ball_for_a_crowd(12, 0, 0.1);
        for (int i = 0; i < count; i++)
            add_speck(scene, &random, vec3_add((Vec3){0.5, 0.5, 1}, random_point(&random, 0.1)), 0.8);
        assert_crowd_is_right(scratch_printf("%d coats", count), scene, WITH_PLAIN, 50);
    }
}

static int open_painters(void **state)
{
    int status = open_context(state);
    for (int path = 0; status == 0 && path <= PLAIN; path++)
        painter_init(&painters[path], path == PLAIN, path == PLAIN ? (RenderLimits){0} : PATHS[path]);
    return status;
}

static int close_painters(void **state)
{
    for (int path = 0; path <= PLAIN; path++)
        painter_release(&painters[path]);
    return close_context(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seeded_scenes_have_the_fields_surface_and_colours),
        cmocka_unit_test(plain_draws_them_too),
        cmocka_unit_test(every_depth_pass_agrees_with_brute_force),
        cmocka_unit_test(a_flat_sheet_has_no_seam_or_hole),
        cmocka_unit_test(a_face_of_no_thickness_reaches_its_cuts),
        cmocka_unit_test(a_wedge_seen_from_its_edge_shows_both_flats),
        cmocka_unit_test(bones_keep_their_colour_beside_a_web_of_their_own_size),
        cmocka_unit_test(rays_that_start_in_a_slab_are_inside),
        cmocka_unit_test(faces_a_million_views_wide_are_whole),
        cmocka_unit_test(paint_colours_only_the_groups_before_it),
        cmocka_unit_test(a_cuts_colour_stays_on_its_own_surface),
        cmocka_unit_test(a_border_of_paint_is_crisp_at_any_zoom),
        cmocka_unit_test(paint_that_fits_a_limb_covers_it_without_speckle),
        cmocka_unit_test(hundreds_of_strokes_all_show),
        cmocka_unit_test(a_hundred_thousand_specks_all_show),
        cmocka_unit_test(a_hundred_thousand_parts_in_one_pile_all_count),
        cmocka_unit_test(deep_coats_of_paint_are_right_on_both_sides_of_the_longest_list),
    };
    return cmocka_run_group_tests(tests, open_painters, close_painters);
}
