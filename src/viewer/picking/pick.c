#include "viewer/picking/pick.h"

#include "field/trace/trace.h"
#include "viewer/picking/ghosts.h"
#include "viewer/picking/screen_walk.h"

// In points.
static const double NODE_REACH = 9, SEGMENT_REACH = 5, HAIRLINE_REACH = 0.75;
static const double OCCLUDED_PENALTY = 3; // a visible handle beats an occluded one that is this much nearer
static const double IN_LINE = 2;          // handles this near each other are tied, and the front one wins
static const double RIM_SHARE = 0.15;     // of a face, at most, is taken for each of its sides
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
    if (!hit.hit)
        return false;
    const Part *part = &session->shape->parts[hit.part];
    return part->nodes[0] != node && part->nodes[1] != node &&
           !(part->kind == PART_SLAB && session->shape->faces[part->face].nodes[2] == node);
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
        for (int end = 0; end < 2 && part->kind != PART_SLAB; end++) {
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
        if (part->alive && part->kind != PART_SLAB &&
            (vec3_equal(part->capsule.a, p) || vec3_equal(part->capsule.b, p)))
            return true;
    }
    return false;
}

static Pick pick_of_node(const EditSession *session, uint32_t node)
{
    return (Pick){PICK_NODE, node, .point = edit_session_position(session, node)};
}

Pick pick_as_node(const EditSession *session, Pick pick)
{
    if (pick.kind == PICK_FACE) {
        int corner = pick.weights[1] > pick.weights[0];
        corner = pick.weights[2] > pick.weights[corner] ? 2 : corner;
        return pick_of_node(session, session->scene->faces[pick.index].nodes[corner]);
    }
    return pick.kind == PICK_SEGMENT || pick.kind == PICK_SIDE ? pick_of_node(session, pick.ends[pick.h > 0.5]) : pick;
}

static Member member_of_pick(Pick pick)
{
    return pick.kind == PICK_SEGMENT ? member_of_segment(pick.index) : member_of_face(pick.index);
}

bool pick_is_selected(const EditSession *session, Pick pick)
{
    const IndexSet *nodes = &session->selection.nodes;
    if (pick.kind == PICK_SEGMENT || pick.kind == PICK_FACE)
        return selection_has_member(&session->selection, session->scene, member_of_pick(pick));
    if (pick.kind == PICK_SIDE)
        return index_set_has(nodes, pick.ends[0]) && index_set_has(nodes, pick.ends[1]);
    return pick.kind == PICK_NODE && index_set_has(nodes, pick.index);
}

void pick_toggle(EditSession *session, Pick pick)
{
    Selection *selection = &session->selection;
    bool was_selected = pick_is_selected(session, pick);
    if (pick.kind == PICK_NODE)
        selection_toggle_node(selection, session->scene, pick.index);
    else if (pick.kind == PICK_SEGMENT || pick.kind == PICK_FACE)
        selection_toggle_member(selection, session->scene, member_of_pick(pick));
    for (int end = 0; end < 2 && pick.kind == PICK_SIDE; end++)
        (was_selected ? selection_toggle_node : selection_add_node)(selection, session->scene, pick.ends[end]);
}

// Past either end of the axis, the surface belongs to the node there. `index` is the segment's or the face's.
static Pick pick_of_edge(const EditSession *session, const Viewport *view, Pixel pixel, Pick edge)
{
    Vec3 a = edit_session_position(session, edge.ends[0]), b = edit_session_position(session, edge.ends[1]);
    edge.h = vec3_equal(a, b) ? 0 : pick_along(view, pixel, a, b);
    edge.point = vec3_mix(a, b, edge.h);
    return edge.h <= 0 || edge.h >= 1 ? pick_of_node(session, edge.ends[edge.h >= 1]) : edge;
}

static Pick pick_of_segment(const EditSession *session, const Viewport *view, Pixel pixel, uint32_t segment)
{
    const uint32_t *ends = session->scene->segments[segment].nodes;
    return pick_of_edge(session, view, pixel, (Pick){PICK_SEGMENT, segment, .ends = {ends[0], ends[1]}});
}

// A segment comes before a side that lies on it.
static Pick pick_of_side(const EditSession *session, const Viewport *view, Pixel pixel, uint32_t face,
                         const uint32_t ends[2])
{
    uint32_t segment = edge_segment(session->scene, ends[0], ends[1]);
    return segment != NO_INDEX
               ? pick_of_segment(session, view, pixel, segment)
               : pick_of_edge(session, view, pixel, (Pick){PICK_SIDE, face, .ends = {ends[0], ends[1]}});
}

static bool is_near_on_screen(const Viewport *view, Pixel pixel, Vec3 p)
{
    Pixel seen;
    return viewport_project(view, p, &seen) && pixel_distance(seen, pixel) <= SEGMENT_REACH * view->scale;
}

// The point is where the ray crosses the triangle. Near a side or beyond it, the side is meant.
static Pick pick_of_face(const EditSession *session, const Viewport *view, Pixel pixel, uint32_t face)
{
    const ShapeFace *held = &session->shape->faces[face];
    Slab triangle = slab_make(held->slab.corners, (double[]){0, 0, 0});
    Ray ray = camera_ray(&view->camera, pixel.x, pixel.y);
    Vec3 to_corner = vec3_sub(triangle.corners[0], ray.origin);
    double facing = vec3_dot(ray.direction, triangle.normal);
    Vec3 point = ray_at(ray, fabs(facing) > 1e-3 ? vec3_dot(to_corner, triangle.normal) / facing
                                                 : vec3_dot(to_corner, ray.direction));
    SlabSample nearest = slab_sample(point, &triangle);
    int corner = nearest.weights[1] < nearest.weights[0]; // the one that it is furthest from
    corner = nearest.weights[2] < nearest.weights[corner] ? 2 : corner;
    Pick side = pick_of_side(session, view, pixel, face,
                             (uint32_t[]){held->nodes[(corner + 1) % 3], held->nodes[(corner + 2) % 3]});
    if (nearest.side >= 0 || (nearest.weights[corner] < RIM_SHARE && is_near_on_screen(view, pixel, side.point)))
        return side;
    return (Pick){PICK_FACE, face, 0, point, .weights = {nearest.weights[0], nearest.weights[1], nearest.weights[2]}};
}

// In a sheet, the ray may meet a side's capsule or a neighbour's slab while it crosses another face's triangle.
static Pick prefer_face(const EditSession *session, const Viewport *view, Pixel pixel, Pick side)
{
    const Scene *scene = session->scene;
    for (uint32_t face = NO_INDEX;
         side.kind == PICK_SIDE && (face = edge_next_face(scene, side.ends[0], side.ends[1], face)) != NO_INDEX;) {
        Pick pick = pick_of_face(session, view, pixel, face);
        if (pick.kind == PICK_FACE)
            return pick;
    }
    return side;
}

static Pick pick_of_part(const EditSession *session, const Viewport *view, Pixel pixel, const Part *part)
{
    if (part->kind == PART_NODE)
        return pick_of_node(session, part->nodes[0]);
    if (part->kind == PART_SEGMENT)
        return pick_of_segment(session, view, pixel, part->segment);
    return prefer_face(session, view, pixel,
                       part->kind == PART_SLAB ? pick_of_face(session, view, pixel, part->face)
                                               : pick_of_side(session, view, pixel, part->face, part->nodes));
}

// The end handles of a short segment would cover all of it, so its middle third always picks the segment.
static bool keeps_its_middle(const EditSession *session, const Viewport *view, Pick pick, uint32_t node)
{
    if ((pick.kind != PICK_SEGMENT && pick.kind != PICK_SIDE) || fabs(pick.h - 0.5) > 1.0 / 6)
        return false;
    const uint32_t *ends = pick.ends;
    Pixel a, b;
    return (node == ends[0] || node == ends[1]) &&
           viewport_project(view, edit_session_position(session, ends[0]), &a) &&
           viewport_project(view, edit_session_position(session, ends[1]), &b) &&
           pixel_distance(a, b) > viewport_reach_px(view, NODE_REACH);
}

Pick pick_at(const EditSession *session, const Viewport *view, Pixel pixel)
{
    // Try a thin ray first, so that what is right under the cursor beats what is only near it.
    RayHit hit = trace_pixel(session, view, pixel, HAIRLINE_REACH);
    if (!hit.hit)
        hit = trace_pixel(session, view, pixel, viewport_reach_px(view, SEGMENT_REACH) / view->scale);
    const Part *ghost = ghost_at(session, view, pixel, hit);
    Pick surface = hit.hit ? pick_of_part(session, view, pixel, &session->shape->parts[hit.part]) : (Pick){0};
    // Paint may cover all of a limb, which can then still be picked by its line.
    bool is_under_paint = ghost && session->shape->groups[ghost->group].paint &&
                          session->shape->groups[ghost->group].slot != session->group && surface.kind == PICK_SEGMENT &&
                          is_near_on_screen(view, pixel, surface.point);
    if (ghost && !is_under_paint)
        surface = pick_of_part(session, view, pixel, ghost);

    ScreenWalk walk;
    screen_walk_start(&walk, session->shape, &view->camera, pixel, viewport_reach_px(view, NODE_REACH));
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
        for (int end = 0; end < 2 && part->kind != PART_SLAB && count < PICK_MAX_HANDLES; end++) {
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
