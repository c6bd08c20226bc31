// Seeded scenes of the kinds that a march finds hard: thin walls, cuts that meet, and eyes that are close to a surface.
#pragma once

#include "testing.h"

#include "field/field.h"
#include "field/trace/trace.h"
#include "render/camera.h"
#include "scene_text.h"

#include <stdio.h>

typedef struct {
    Random random;
    char text[8000];
    int length, nodes;
} SceneDraft;

#define DRAFT(draft, ...)                                                                                              \
    ((draft)->length += snprintf((draft)->text + (draft)->length, sizeof(draft)->text - (draft)->length, __VA_ARGS__))

// Each decade is as likely as any other.
static inline double random_magnitude(Random *random, double low, double high)
{
    return exp(random_between(random, log(low), log(high)));
}

static inline double random_magnitude_or_0(Random *random, double low, double high)
{
    return random_below(random, 2) ? random_magnitude(random, low, high) : 0;
}

static inline void draft_node(SceneDraft *draft, Vec3 p, double radius, bool joined)
{
    DRAFT(draft, "node %d %.17g %.17g %.17g %.17g\n", ++draft->nodes, p.x, p.y, p.z, radius);
    if (joined)
        DRAFT(draft, "segment %d %d\n", draft->nodes - 1, draft->nodes);
}

static inline void draft_plane(SceneDraft *draft, Vec3 normal, double offset)
{
    DRAFT(draft, "plane %.17g %.17g %.17g %.17g\n", normal.x, normal.y, normal.z, offset);
}

static inline void draft_group(SceneDraft *draft, bool cut, double blend, double soft)
{
    DRAFT(draft, "group g%d op=%s blend=%g soft=%g\n", draft->nodes, cut ? "cut" : "add", blend, soft);
}

// Short chains that add and cut, with blends and softness as wide as they are.
static inline void draft_clutter(SceneDraft *draft, uint32_t groups, double extent)
{
    Random *random = &draft->random;
    for (uint32_t group = 0; group < groups; group++) {
        double blend = random_magnitude_or_0(random, 0.02, 0.4), soft = random_magnitude_or_0(random, 0.01, 0.3);
        draft_group(draft, draft->nodes > 0 && random_below(random, 3) > 0, blend, soft);
        for (uint32_t node = 0, count = 2 + random_below(random, 5); node < count; node++) {
            Vec3 p = random_point(random, extent);
            double radius = random_between(random, 0.02, 0.3);
            draft_node(draft, p, radius, node > 0 && random_below(random, 3) > 0);
        }
    }
}

// A ball, a pipe or a bent pipe, hollowed by a thinner copy of itself, and perhaps opened by a plane.
static inline void draft_vessel(SceneDraft *draft)
{
    Random *random = &draft->random;
    double wall = random_magnitude(random, 1e-4, 0.1), blend = random_magnitude_or_0(random, 0.02, 0.3);
    if (random_below(random, 3) > 0)
        draft_plane(draft, random_point(random, 1), 0.1);
    uint32_t count = 1 + random_below(random, 3);
    Random start = *random;
    for (int cut = 0; cut < 2; cut++) {
        draft_group(draft, cut, blend, cut ? wall * random_magnitude_or_0(random, 0.1, 3) : 0);
        *random = start;
        for (uint32_t node = 0; node < count; node++) {
            Vec3 p = random_point(random, 0.6);
            draft_node(draft, p, random_between(random, 0.3, 0.7) - cut * wall, node > 0);
        }
    }
    draft_clutter(draft, random_below(random, 2) * random_below(random, 4), 0.7);
}

// Two cuts that nearly meet, and leave a film between them.
static inline void draft_film(SceneDraft *draft)
{
    Random *random = &draft->random;
    double film = random_magnitude(random, 1e-4, 0.03), radius = random_magnitude(random, 0.7, 30);
    Vec3 across = vec3_normalize(random_point(random, 1));
    draft_node(draft, (Vec3){0, 0, 0}, 0.6, false);
    for (int side = -1; side <= 1; side += 2) {
        if (side < 0 || random_below(random, 2))
            draft_group(draft, true, random_magnitude_or_0(random, 0.02, 0.4), 0);
        draft_node(draft, vec3_scale(across, side * (radius + film)), radius, false);
    }
}

// Planes cut a slab, however thin, from a sphere, however large.
static inline void draft_slab(SceneDraft *draft)
{
    Random *random = &draft->random;
    Vec3 x = vec3_normalize(random_point(random, 1)), y = vec3_normalize(vec3_cross(x, random_point(random, 1)));
    double thickness = random_magnitude(random, 1e-4, 0.5);
    for (int side = -1; side <= 1; side += 2) {
        draft_plane(draft, vec3_scale(x, side), thickness);
        draft_plane(draft, vec3_scale(y, side), 0.6);
        draft_plane(draft, vec3_scale(vec3_cross(x, y), side), 0.8);
    }
    draft_node(draft, (Vec3){0, 0, 0}, random_magnitude(random, 1, 1e6), false);
    draft_clutter(draft, random_below(random, 2), 0.6);
}

// Outside the solid: afar, among the parts, or a hair from the surface.
static inline Viewpoint random_viewpoint(Random *random, const Shape *shape)
{
    Viewpoint viewpoint = {.target = random_point(random, 0.3), .fov_degrees = random_between(random, 20, 90)};
    uint32_t place = random_below(random, 3);
    do {
        viewpoint.eye = random_point(random, place == 1 ? 0.9 : 2.5);
        place += place == 1 && random_below(random, 50) == 0; // It may be solid throughout.
    } while (field_at(shape, viewpoint.eye) < 1e-3);
    Ray sight = {viewpoint.eye, vec3_normalize(vec3_sub(viewpoint.target, viewpoint.eye))};
    RayHit hit = trace_ray(shape, sight, INFINITY, (Hairline){0});
    if (place == 2 && hit.hit) {
        viewpoint.eye = ray_at(sight, hit.distance * (1 - random_magnitude(random, 1e-3, 0.3)));
        viewpoint.target = vec3_add(viewpoint.eye, vec3_step(random_point(random, 0.7), sight.direction, 1));
    }
    viewpoint.orthographic = place == 0 && random_below(random, 4) == 0;
    return viewpoint;
}

// A scene with a viewpoint, of any size, and perhaps far from the origin.
static inline Scene *carved_scene(uint64_t seed)
{
    SceneDraft draft = {.random = {seed}};
    Random *random = &draft.random;
    DRAFT(&draft, "segmarch 2\n");
    if (seed % 8 < 3)
        draft_vessel(&draft);
    else if (seed % 8 < 6)
        draft_clutter(&draft, 2 + random_below(random, 4), 0.6);
    else
        (seed % 8 == 6 ? draft_film : draft_slab)(&draft);
    Scene *scene = scene_from_text("scene.seg", draft.text);
    Shape *shape = shape_create(scene, (ShapeOptions){0}, NULL);
    scene->viewpoint = random_viewpoint(random, shape);
    scene->has_viewpoint = true;
    shape_destroy(shape);

    double scale = random_magnitude(random, 1e-4, 1e4), away = scale * random_magnitude_or_0(random, 1, 1e6);
    Vec3 shift = random_point(random, away);
    transform_scene(scene, scale, shift);
    scene->viewpoint.eye = vec3_step(shift, scene->viewpoint.eye, scale);
    scene->viewpoint.target = vec3_step(shift, scene->viewpoint.target, scale);
    return scene;
}
