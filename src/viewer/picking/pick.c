#include "viewer/picking/pick.h"

#include "field/trace/trace.h"
#include "viewer/picking/ghosts.h"
#include "viewer/picking/screen_walk.h"

// In points.
static const double NODE_REACH = 9, SEGMENT_REACH = 5, HAIRLINE_REACH = 0.75;
static const double OCCLUDED_PENALTY = 3; // a visible handle beats an occluded one that is this much nearer
static const double IN_LINE = 2;          // handles this near each other are tied, and the front one wins
static const double HANDLE_REACH = 60, HANDLE_SPACING = 9;

// Limits on the work for a dense scene's handles in one frame.
enum { HANDLE_PART_BUDGET = 3000, HANDLE_RAY_BUDGET = 200 };

double pick_along(const Viewport *view, Pixel pixel, Vec3 a, Vec3 b)
{
    // Seen along the ray, this is a projection in the plane.
    Ray ray = camera_ray(&view->camera, pixel.x, pixel.y);
    Vec3 axis = vec3_sub(b, a), flat = vec3_step(axis, ray.direction, -vec3_dot(axis, ray.direction));
    double flat_sq = vec3_dot(flat, flat);
    return flat_sq > 1e-10 * vec3_dot(axis, axis) ? vec3_dot(vec3_sub(ray.origin, a), flat) / flat_sq : 0.5;
}

static RayHit trace_pixel(const EditSession *session, const Viewport *view, Pixel pixel, double reach)
{
    double size = reach * view->scale * view->camera.pixel_size;
    Hairline hairline = view->camera.orthographic ? (Hairline){size, 0} : (Hairline){0, size};
    return trace_ray(session->shape, camera_ray(&view->camera, pixel.x, pixel.y), INFINITY, hairline);
}

// A node always lies inside the shape, so it is occluded only when another part is well in front of it.
static bool is_occluded(const EditSession *session, const Viewport *view, uint32_t node, Pixel pixel)
{
    Ray ray = camera_ray(&view->camera, pixel.x, pixel.y);
    double clear =
        vec3_distance(ray.origin, edit_session_position(session, node)) - 2 * edit_session_radius(session, node);
    if (clear <= session->shape->swell)
        return false;
    RayHit hit = trace_ray(session->shape, ray, clear - session->shape->swell, (Hairline){0});
    return hit.hit && session->shape->parts[hit.part].nodes[0] != node &&
           session->shape->parts[hit.part].nodes[1] != node;
}

static bool has_handle(const EditSession *session, const Viewport *view, uint32_t node, Pixel *pixel)
{
    return viewport_project(view, edit_session_position(session, node), pixel) &&
           selection_can_take(session->scene, node);
}

static bool is_sparse(const EditSession *session)
{
    return session->scene->node_count <= PICK_SPARSE_NODES;
}

// Of nodes in line with each other, the one in front wins.
static uint32_t nearest_handle(const EditSession *session, const Viewport *view, ScreenWalk *walk, Pixel cursor,
                               bool prefer_visible)
{
    uint32_t best = NO_INDEX;
    double reach_px = walk->reach_px, best_px = INFINITY, best_depth = INFINITY;
    double tie_px = (prefer_visible ? IN_LINE : 0.25) * view->scale;
    for (const Part *part; (part = screen_walk_next(walk));) {
        for (int end = 0; end < 2; end++) {
            uint32_t node = part->nodes[end];
            Projected seen = camera_project(&view->camera, end ? part->capsule.b : part->capsule.a);
            Pixel pixel = {seen.x_px, seen.y_px};
            double px = pixel_distance(pixel, cursor), front = seen.depth - (end ? part->capsule.rb : part->capsule.ra);
            if (seen.depth <= 0 || px > min_of(reach_px, best_px + tie_px) || front > walk->max_depth || node == best)
                continue;
            px += prefer_visible && is_occluded(session, view, node, pixel) ? OCCLUDED_PENALTY * view->scale : 0;
            // Prefer the active group, since an eye and its socket may share a centre.
            px += session->shape->groups[part->group].slot != session->group ? 2 * tie_px : 0;
            if (px < best_px - tie_px || (px <= best_px + tie_px && seen.depth < best_depth)) {
                best = node;
                best_px = px;
                best_depth = seen.depth;
                walk->reach_px = min_of(reach_px, best_px + tie_px);
            }
        }
    }
    return best;
}

uint32_t pick_nearest_node(const EditSession *session, const Viewport *view, Pixel pixel)
{
    ScreenWalk walk;
    screen_walk_start(&walk, session->shape, &view->camera, pixel, INFINITY);
    return nearest_handle(session, view, &walk, pixel, false);
}

bool pick_has_node_at(const EditSession *session, Vec3 p)
{
    const Shape *shape = session->shape;
    TreeWalk walk;
    tree_walk_start(&walk, &shape->tree, box_of_sphere(p, 0));
    for (uint32_t item; tree_walk_next(&walk, &item);) {
        const Part *part = &shape->parts[item];
        if (part->alive && (vec3_equal(part->capsule.a, p) || vec3_equal(part->capsule.b, p)))
            return true;
    }
    return false;
}

static Pick pick_of_node(const EditSession *session, uint32_t node)
{
    return (Pick){PICK_NODE, node, 0, edit_session_position(session, node)};
}

Pick pick_as_node(const EditSession *session, Pick pick)
{
    return pick.kind == PICK_SEGMENT ? pick_of_node(session, session->scene->segments[pick.index].nodes[pick.h > 0.5])
                                     : pick;
}

// Past either end of the axis, the surface belongs to the node there.
static Pick pick_of_part(const EditSession *session, const Viewport *view, Pixel pixel, const Part *part)
{
    const Capsule *capsule = &part->capsule;
    if (part->segment == NO_INDEX || vec3_equal(capsule->a, capsule->b))
        return pick_of_node(session, part->nodes[0]);
    double h = pick_along(view, pixel, capsule->a, capsule->b);
    if (h <= 0 || h >= 1)
        return pick_of_node(session, part->nodes[h >= 1]);
    return (Pick){PICK_SEGMENT, part->segment, h, vec3_mix(capsule->a, capsule->b, h)};
}

// The end handles of a short segment would cover all of it, so its middle third always picks the segment.
static bool keeps_its_middle(const EditSession *session, const Viewport *view, Pick pick, uint32_t node)
{
    if (pick.kind != PICK_SEGMENT || fabs(pick.h - 0.5) > 1.0 / 6)
        return false;
    const uint32_t *ends = session->scene->segments[pick.index].nodes;
    Pixel a, b;
    return (node == ends[0] || node == ends[1]) &&
           viewport_project(view, edit_session_position(session, ends[0]), &a) &&
           viewport_project(view, edit_session_position(session, ends[1]), &b) &&
           pixel_distance(a, b) > NODE_REACH * view->scale;
}

Pick pick_at(const EditSession *session, const Viewport *view, Pixel pixel)
{
    // Try a thin ray first, so that what is right under the cursor beats what is only near it.
    RayHit hit = trace_pixel(session, view, pixel, HAIRLINE_REACH);
    if (!hit.hit)
        hit = trace_pixel(session, view, pixel, SEGMENT_REACH);
    const Part *ghost = ghost_at(session, view, pixel, hit);
    Pick surface = {0};
    if (ghost || hit.hit)
        surface = pick_of_part(session, view, pixel, ghost ? ghost : &session->shape->parts[hit.part]);

    ScreenWalk walk;
    screen_walk_start(&walk, session->shape, &view->camera, pixel, NODE_REACH * view->scale);
    if (hit.hit && !is_sparse(session))
        walk.max_depth = camera_project(&view->camera, surface.point).depth + session->shape->swell +
                         2 * NODE_REACH * viewport_point_size(view, surface.point);
    uint32_t node = nearest_handle(session, view, &walk, pixel, is_sparse(session));
    return node == NO_INDEX || keeps_its_middle(session, view, surface, node) ? surface : pick_of_node(session, node);
}

static size_t all_handles(const EditSession *session, const Viewport *view, const Pixel *cursor, Handle *handles)
{
    size_t count = 0;
    for (uint32_t node = 0; node < session->scene->node_slots; node++) {
        Pixel pixel;
        double strength =
            has_handle(session, view, node, &pixel) ? ghost_strength_of_node(session, view, cursor, node) : 0;
        if (strength > 0)
            handles[count++] = (Handle){node, pixel, strength * (is_occluded(session, view, node, pixel) ? 0.35 : 1)};
    }
    return count;
}

static bool is_crowded(const Handle *handles, size_t count, Pixel pixel, double spacing_px)
{
    for (size_t i = count; i-- > 0;)
        if (fabs(handles[i].pixel.x - pixel.x) < spacing_px && fabs(handles[i].pixel.y - pixel.y) < spacing_px)
            return true;
    return false;
}

static size_t nearby_handles(const EditSession *session, const Viewport *view, Pixel cursor, Handle *handles)
{
    size_t count = 0;
    ScreenWalk walk;
    screen_walk_start(&walk, session->shape, &view->camera, cursor, HANDLE_REACH * view->scale);
    const Part *part;
    int rays = 0;
    for (int visits = 0; visits < HANDLE_PART_BUDGET && rays < HANDLE_RAY_BUDGET && (part = screen_walk_next(&walk));
         visits++) {
        for (int end = 0; end < 2 && count < PICK_MAX_HANDLES; end++) {
            Pixel pixel;
            if (!has_handle(session, view, part->nodes[end], &pixel))
                continue;
            double strength = min_of(1, 2 - 2 * pixel_distance(pixel, cursor) / walk.reach_px);
            if (strength <= 0 || is_crowded(handles, count, pixel, HANDLE_SPACING * view->scale))
                continue;
            rays++;
            if (!is_occluded(session, view, part->nodes[end], pixel))
                handles[count++] = (Handle){part->nodes[end], pixel, strength};
        }
    }
    return count;
}

size_t pick_handles(const EditSession *session, const Viewport *view, const Pixel *cursor, Handle *handles)
{
    if (is_sparse(session))
        return all_handles(session, view, cursor, handles);
    return cursor ? nearby_handles(session, view, *cursor, handles) : 0;
}
