#include "viewer/picking/ghosts.h"

#include "field/shape/part.h"
#include "viewer/picking/screen_walk.h"

// In points.
static const double NEAR_REACH = 20, AXIS_REACH = 5, SURFACE_REACH = 1.5;

enum { MAX_PARTS_EXAMINED = 20000 };

// False when an end reaches behind the eye.
static bool project_capsule(const Camera *camera, const Capsule *capsule, Capsule *outline)
{
    for (int end = 0; end < 2; end++) {
        Projected seen = camera_project(camera, end ? capsule->b : capsule->a);
        double radius = end ? capsule->rb : capsule->ra;
        if (seen.depth <= radius)
            return false;
        *(end ? &outline->b : &outline->a) = (Vec3){seen.x_px, seen.y_px, 0};
        *(end ? &outline->rb : &outline->ra) =
            radius / camera_pixel_size_at(camera, sqrt(seen.depth * seen.depth - radius * radius));
    }
    return true;
}

static bool project_part(const Camera *camera, const Shape *shape, Ghost *ghost)
{
    const Slab *slab = shape_slab(shape, ghost->part);
    if (!slab)
        return project_capsule(camera, &ghost->part->capsule, &ghost->outline);
    Capsule first = slab_side(slab, 0), second = slab_side(slab, 1), seen[2];
    if (!project_capsule(camera, &first, &seen[0]) || !project_capsule(camera, &second, &seen[1]))
        return false;
    ghost->flat = slab_make((Vec3[]){seen[0].a, seen[0].b, seen[1].b}, (double[]){seen[0].ra, seen[0].rb, seen[1].rb});
    return true;
}

double ghost_distance(const Ghost *ghost, Pixel pixel)
{
    Vec3 p = {pixel.x, pixel.y, 0};
    return ghost->part->kind == PART_SLAB ? slab_distance(p, &ghost->flat) : capsule_distance(p, &ghost->outline);
}

static bool is_active(const EditSession *session, const Part *part)
{
    return session->shape->groups[part->group].slot == session->group;
}

// The strength is 0 when the ghost is not drawn.
static Ghost ghost_of(const EditSession *session, const Viewport *view, const Pixel *cursor, const Part *part)
{
    Ghost ghost = {.part = part};
    if (group_adds(&session->shape->groups[part->group]) || !project_part(&view->camera, session->shape, &ghost))
        return ghost;
    if (is_active(session, part))
        ghost.strength = 1;
    else if (cursor)
        ghost.strength = clamp(1 - ghost_distance(&ghost, *cursor) / (NEAR_REACH * view->scale), 0, 1);
    return ghost;
}

static bool is_in_picture(const Camera *camera, const Ghost *ghost)
{
    Box box = ghost->part->kind == PART_SLAB ? slab_box(&ghost->flat) : capsule_box(&ghost->outline);
    return box.high.x > 0 && box.high.y > 0 && box.low.x < camera->width && box.low.y < camera->height;
}

size_t ghosts_find(const EditSession *session, const Viewport *view, const Pixel *cursor, Ghost *ghosts)
{
    const IndexSet *parts = &session->ghost_parts;
    size_t count = 0, stride = parts->count / MAX_PARTS_EXAMINED + 1;
    for (size_t i = 0; i < parts->count && count < GHOST_MAX_COUNT; i += stride) {
        Ghost ghost = ghost_of(session, view, cursor, &session->shape->parts[parts->members[i]]);
        if (ghost.strength > 0 && is_in_picture(&view->camera, &ghost))
            ghosts[count++] = ghost;
    }
    return count;
}

static double strength_of_part(const EditSession *session, const Viewport *view, const Pixel *cursor, uint32_t part)
{
    if (part == NO_INDEX || !session->shape->parts[part].alive)
        return 0;
    if (group_adds(shape_group_of(session->shape, part)) || is_active(session, &session->shape->parts[part]))
        return 1;
    return ghost_of(session, view, cursor, &session->shape->parts[part]).strength;
}

double ghost_strength_of_node(const EditSession *session, const Viewport *view, const Pixel *cursor, uint32_t node)
{
    const Scene *scene = session->scene;
    const Shape *shape = session->shape;
    if (session->ghost_parts.count == 0)
        return 1;
    double strength = strength_of_part(session, view, cursor, shape->part_of_node[node]);
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX && strength < 1;
         s = scene_next_segment(scene, s, node))
        strength = max_of(strength, strength_of_part(session, view, cursor, shape->part_of_segment[s]));
    for (uint32_t f = scene->nodes[node].first_face; f != NO_INDEX && strength < 1; f = scene_next_face(scene, f, node))
        strength = max_of(strength, strength_of_part(session, view, cursor, *shape_face_part(shape, f, FACE_SLAB)));
    return strength;
}

// What part of a ghost the cursor is on. The higher priority wins.
typedef enum { PRIORITY_NONE = 0, PRIORITY_ACTIVE_GHOST = 1, PRIORITY_SURFACE = 2, PRIORITY_AXIS = 3 } Priority;

// A slab has none.
static double pixels_to_axis(const Ghost *ghost, Pixel pixel)
{
    return ghost->part->kind == PART_SLAB
               ? INFINITY
               : distanceToSegment((Vec3){pixel.x, pixel.y, 0}, ghost->outline.a, ghost->outline.b);
}

static Priority priority_of(const EditSession *session, const Viewport *view, Pixel pixel, RayHit hit,
                            const Ghost *ghost)
{
    const Part *part = ghost->part;
    const ShapeGroup *group = &session->shape->groups[part->group];
    if (hit.hit && session->shape->parts[hit.part].group > part->group)
        return PRIORITY_NONE; // A solid added after the cut, such as an eye in its socket, is picked first.
    if ((group->cut || is_active(session, part)) && pixels_to_axis(ghost, pixel) <= AXIS_REACH * view->scale)
        return PRIORITY_AXIS;
    Ray ray = camera_ray(&view->camera, pixel.x, pixel.y);
    Vec3 surface = vec3_step(ray.origin, ray.direction, hit.hit ? hit.distance : 0);
    if (hit.hit && part_distance(session->shape, part, surface) <=
                       0.25 * (group->soft + group->blend) + SURFACE_REACH * viewport_point_size(view, surface))
        return PRIORITY_SURFACE;
    return is_active(session, part) && ghost_distance(ghost, pixel) <= 0 ? PRIORITY_ACTIVE_GHOST : PRIORITY_NONE;
}

const Part *ghost_at(const EditSession *session, const Viewport *view, Pixel pixel, RayHit hit)
{
    if (session->ghost_parts.count == 0)
        return NULL;
    const Part *best = NULL;
    Priority best_priority = PRIORITY_NONE;
    double best_px = 0;
    ScreenWalk walk;
    screen_walk_start(&walk, session->shape, &view->camera, pixel, NEAR_REACH * view->scale);
    for (const Part *part; (part = screen_walk_next(&walk));) {
        Ghost ghost = ghost_of(session, view, &pixel, part);
        if (ghost.strength == 0)
            continue;
        Priority priority = priority_of(session, view, pixel, hit, &ghost);
        double px = part->kind == PART_SLAB ? 0 : pixels_to_axis(&ghost, pixel);
        // Of several coats of paint, the last is the one that shows.
        bool is_coat = best && priority == PRIORITY_SURFACE && part->group != best->group &&
                       session->shape->groups[part->group].paint;
        if (priority > best_priority ||
            (priority == best_priority && (is_coat ? part->group > best->group : px < best_px))) {
            best = part;
            best_priority = priority;
            best_px = px;
        }
    }
    return best;
}
