#include "viewer/picking/snap.h"

#include "viewer/picking/pick.h"
#include "viewer/picking/screen_walk.h"

// In points.
static const double SNAP_REACH = 12, GRID_SPACING = 14;

// How far from a segment, as a share of its length, a node may be and still lie on it.
static const double ON_SEGMENT = 1e-9;

enum { MAX_NEIGHBOURS = 8 };

static bool is_fixed_segment(SnapScope scope, const Part *part)
{
    return part->alive && part->kind != PART_SLAB && !index_set_has(scope.moving, part->nodes[0]) &&
           !index_set_has(scope.moving, part->nodes[1]) && !vec3_equal(part->capsule.a, part->capsule.b);
}

static Vec3 direction_of(const Part *part)
{
    return vec3_normalize(vec3_sub(part->capsule.b, part->capsule.a));
}

// Infinite for a point behind the eye.
static double pixels_between(const Viewport *view, Vec3 p, Pixel pixel)
{
    Pixel shown;
    return viewport_project(view, p, &shown) ? pixel_distance(shown, pixel) : INFINITY;
}

// The point of a part's axis that is nearest to a pixel on screen.
typedef struct {
    Vec3 point;
    double px, depth, radius, radius_px;
} Approach;

static Approach approach(const Viewport *view, const Capsule *capsule, Pixel pixel)
{
    double h = clamp(pick_along(view, pixel, capsule->a, capsule->b), 0, 1), radius = mix(capsule->ra, capsule->rb, h);
    Vec3 point = vec3_mix(capsule->a, capsule->b, h);
    return (Approach){point, pixels_between(view, point, pixel), camera_project(&view->camera, point).depth, radius,
                      view->scale * radius / viewport_point_size(view, point)};
}

// In a dense scene, limits the depth to just behind the segment at the pixel, so that nothing occluded is snapped to.
static void start_walk(ScreenWalk *walk, SnapScope scope, Pixel pixel)
{
    double max_depth = INFINITY;
    screen_walk_start(walk, scope.session->shape, &scope.view->camera, pixel, 0);
    for (const Part *part; scope.session->scene->node_count > PICK_SPARSE_NODES && (part = screen_walk_next(walk));) {
        Approach nearest = approach(scope.view, &part->capsule, pixel);
        double margin = 2 * nearest.radius + 4 * SNAP_REACH * viewport_point_size(scope.view, nearest.point);
        if (is_fixed_segment(scope, part) && nearest.px <= nearest.radius_px)
            walk->max_depth = max_depth = min_of(max_depth, nearest.depth + margin);
    }
    screen_walk_start(walk, scope.session->shape, &scope.view->camera, pixel, SNAP_REACH * scope.view->scale);
    walk->max_depth = max_depth;
}

Snap snap_to_node(SnapScope scope, Pixel pixel)
{
    Snap snap = {0};
    ScreenWalk walk;
    start_walk(&walk, scope, pixel);
    for (const Part *part; (part = screen_walk_next(&walk));) {
        for (int end = 0; end < 2 && part->kind != PART_SLAB; end++) {
            Vec3 position = end ? part->capsule.b : part->capsule.a;
            double px = pixels_between(scope.view, position, pixel);
            if (px < walk.reach_px && !index_set_has(scope.moving, part->nodes[end]) &&
                camera_project(&scope.view->camera, position).depth <= walk.max_depth) {
                walk.reach_px = px;
                snap = (Snap){SNAP_NODE, .point = position};
            }
        }
    }
    return snap;
}

Snap snap_to_segment(SnapScope scope, Pixel pixel)
{
    Snap snap = {0};
    ScreenWalk walk;
    start_walk(&walk, scope, pixel);
    double reach_px = walk.reach_px, best_px = INFINITY;
    for (const Part *part; (part = screen_walk_next(&walk));) {
        Approach nearest = approach(scope.view, &part->capsule, pixel);
        if (is_fixed_segment(scope, part) && nearest.px < best_px &&
            nearest.px <= max_of(reach_px, nearest.radius_px) && nearest.depth <= walk.max_depth) {
            best_px = nearest.px;
            walk.reach_px = min_of(reach_px, nearest.px);
            snap = (Snap){SNAP_SEGMENT, nearest.point, direction_of(part)};
        }
    }
    return snap;
}

static void try_lines_through(SnapScope scope, Pixel pixel, Vec3 through, Snap *best, double *best_px)
{
    const Shape *shape = scope.session->shape;
    TreeWalk walk;
    tree_walk_start(&walk, &shape->tree, box_of_sphere(through, viewport_point_size(scope.view, through)));
    for (uint32_t item; tree_walk_next(&walk, &item);) {
        const Part *part = &shape->parts[item];
        Vec3 a = part->capsule.a, b = part->capsule.b;
        if (!is_fixed_segment(scope, part) || distanceToSegment(through, a, b) > ON_SEGMENT * vec3_distance(a, b))
            continue;
        Vec3 point = vec3_mix(a, b, pick_along(scope.view, pixel, a, b));
        double px = pixels_between(scope.view, point, pixel);
        if (px < *best_px) {
            *best_px = px;
            *best = (Snap){SNAP_LINE, point, direction_of(part)};
        }
    }
}

Snap snap_to_line(SnapScope scope, Pixel pixel, uint32_t node)
{
    const Scene *scene = scope.session->scene;
    Snap snap = {0};
    double best_px = SNAP_REACH * scope.view->scale;
    Member m = member_first(scene, node);
    for (int i = 0; i < MAX_NEIGHBOURS && m != NO_INDEX; i++, m = member_next(scene, m, node)) {
        for (int end = 0; end < member_size(m); end++) {
            uint32_t neighbour = member_nodes(scene, m)[end];
            if (neighbour != node && !index_set_has(scope.moving, neighbour))
                try_lines_through(scope, pixel, edit_session_position(scope.session, neighbour), &snap, &best_px);
        }
    }
    return snap;
}

Snap snap_to_ground(const Viewport *view, Vec3 p, double ground)
{
    Vec3 up = from_y_up((Vec3){0, 1, 0}, view->viewpoint.z_up);
    double height = vec3_dot(p, up) - ground;
    if (height > SNAP_REACH * viewport_point_size(view, p))
        return (Snap){0};
    return (Snap){SNAP_GROUND, vec3_step(p, up, -height), view->camera.right};
}

double snap_grid_spacing(const Viewport *view, Vec3 p)
{
    return viewport_round_length(view, p, GRID_SPACING);
}

double snap_round(double value, double spacing)
{
    double steps = round(value / spacing) + 0; // Adding 0 turns -0 into 0.
    return spacing < 1 ? steps / round(1 / spacing) : steps * spacing;
}

Snap snap_to_grid(const Viewport *view, Vec3 p)
{
    double spacing = snap_grid_spacing(view, p);
    int kept = viewport_axis(view);
    Vec3 point = {kept == 0 ? p.x : snap_round(p.x, spacing), kept == 1 ? p.y : snap_round(p.y, spacing),
                  kept == 2 ? p.z : snap_round(p.z, spacing)};
    return (Snap){SNAP_GRID, .point = point};
}
