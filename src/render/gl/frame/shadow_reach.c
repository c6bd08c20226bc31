// The regions are covered with spheres. Behind each is a cone of penumbra, and only the pieces of the cone that meet
// the shape or the ground are marked.
#include "render/gl/frame/shadow_reach.h"

#include "field/shape/part.h"

static const double SPREAD = PENUMBRA_SPREAD * PENUMBRA_SLACK;
static const double STRAY_TEXELS = 3.5; // as far as the lookup for a hard shadow strays
enum { FEW_REGIONS = 256, GROUND_STRIPS = 6 };

typedef struct {
    Vec3 start, axis; // it begins one radius before `start`
    double radius;    // at `start`
} Cone;

static Capsule piece_of(Cone cone, double from, double to)
{
    return (Capsule){vec3_step(cone.start, cone.axis, from), vec3_step(cone.start, cone.axis, to),
                     cone.radius + SPREAD * from, cone.radius + SPREAD * to};
}

// It goes by the sphere and not its box, whose corners can hold thousands of a sheet's faces, and tries the nearer
// child first.
static bool branch_meets(const Shape *shape, const TreeNode *node, Vec3 center, double radius)
{
    if (box_is_empty(node->box) || box_distance(node->box, center) > radius + shape->swell)
        return false;
    if (node->left) {
        const TreeNode *children = &shape->tree.nodes[node->left];
        bool nearer = box_distance(children[1].box, center) < box_distance(children[0].box, center);
        return branch_meets(shape, &children[nearer], center, radius) ||
               branch_meets(shape, &children[!nearer], center, radius);
    }
    for (uint32_t i = node->first; i < node->first + node->count; i++) {
        const Part *part = &shape->parts[shape->tree.items[i]];
        if (part_is_solid(shape, part) && part_distance(shape, part, center) <= radius + part_swell(shape, part))
            return true;
    }
    return false;
}

// Whether the surface, or a hairline, may come within a sphere.
static bool meets_shape(const ShadowReceivers *receivers, Vec3 center, double radius)
{
    const Camera *camera = &receivers->rig->camera;
    radius += receivers->margin_px * camera_pixel_size_at(camera, vec3_distance(center, camera->eye) + radius);
    return branch_meets(receivers->shape, receivers->shape->tree.nodes, center, radius);
}

static void mark_shape(TileMask *mask, const ShadowReceivers *receivers, Cone cone)
{
    Box solid = box_grow(shape_bounds(receivers->shape), receivers->shape->swell);
    double length = 0;
    for (int corner = 0; corner < 8 && !box_is_empty(solid); corner++)
        length = max_of(length, vec3_dot(vec3_sub(box_corner(solid, corner), cone.start), cone.axis));
    double from = 0;
    do { // The pieces grow geometrically, so there are few.
        double step = 0.5 * (cone.radius + SPREAD * from);
        Capsule piece = piece_of(cone, from, from + step);
        if (meets_shape(receivers, vec3_mix(piece.a, piece.b, 0.5), hypot(piece.rb, 0.5 * step)))
            tile_mask_add_capsule(mask, &receivers->rig->camera, piece, receivers->margin_px);
        from += step;
    } while (from < length);
}

// The cone meets the ground in an ellipse. Each strip across it is as wide as the cone is there.
static void mark_ground(TileMask *mask, const ShadowReceivers *receivers, Cone cone)
{
    const LightRig *rig = receivers->rig;
    double height = vec3_dot(cone.start, rig->up) - rig->ground_height, sine = -vec3_dot(cone.axis, rig->up);
    Vec3 along = vec3_normalize(vec3_step(cone.axis, rig->up, sine)), across = vec3_cross(along, rig->up);
    Vec3 foot = vec3_step(cone.start, rig->up, -height);
    double cosine = vec3_dot(along, cone.axis);
    // At x along the ground from the foot, the axis is `off + sine x` away, and the cone's radius is `width + flare x`.
    double off = -height * cosine, width = cone.radius + SPREAD * height * sine, flare = SPREAD * cosine;
    double low = -(vec3_distance(foot, rig->focus) + 30 * rig->focus_radius),
           high = -low; // The ground has faded by then.
    for (int side = -1; side <= 1; side += 2) {
        double rate = side * sine - flare, room = width - side * off;
        low = rate < 0 ? max_of(low, room / rate) : low;
        high = rate > 0 ? min_of(high, room / rate) : high;
    }
    if (cosine < 1e-6) { // The sun is overhead, so `along` means nothing.
        tile_mask_add_capsule(mask, &rig->camera, (Capsule){foot, foot, fabs(width), fabs(width)},
                              receivers->margin_px);
        return;
    }
    for (int strip = 0; strip < GROUND_STRIPS && low < high; strip++) {
        double x[2] = {mix(low, high, (double)strip / GROUND_STRIPS), mix(low, high, (strip + 1.0) / GROUND_STRIPS)};
        double radius = width + flare * x[1], first = off + sine * x[0], last = off + sine * x[1];
        double nearest = first * last > 0 ? min_of(fabs(first), fabs(last)) : 0;
        double half = sqrt(max_of(radius * radius - nearest * nearest, 0));
        for (int cell = 0; cell < GROUND_STRIPS; cell++) {
            Vec3 corners[4];
            for (int i = 0; i < 4; i++)
                corners[i] = vec3_step(vec3_step(foot, along, x[i % 2]), across,
                                       mix(-half, half, (double)(cell + (i >> 1)) / GROUND_STRIPS));
            tile_mask_add_hull(mask, &rig->camera, corners, 4, receivers->margin_px);
        }
    }
}

static void mark_capsule(TileMask *on_shape, TileMask *on_ground, const ShadowReceivers *receivers,
                         const Capsule *region)
{
    double length = vec3_distance(region->a, region->b);
    int steps = (int)min_of(ceil(length / max_of(min_of(region->ra, region->rb), 6 * receivers->texel)), 64);
    double step = steps ? 1.0 / steps : 0;
    for (int i = 0; i <= steps && tile_mask_share(on_ground) < 1; i++) {
        double thickness = mix(region->ra, region->rb, i * step) + 0.5 * step * fabs(region->ra - region->rb);
        double radius = hypot(thickness, 0.5 * step * length) + STRAY_TEXELS * receivers->texel;
        Cone cone = {vec3_mix(region->a, region->b, i * step), vec3_scale(receivers->rig->sun_direction, -1),
                     radius * hypot(1, SPREAD)};
        if (tile_mask_share(on_shape) < 1)
            mark_shape(on_shape, receivers, cone);
        if (receivers->rig->has_ground)
            mark_ground(on_ground, receivers, cone);
    }
}

static void mark_box(TileMask *on_shape, TileMask *on_ground, const ShadowReceivers *receivers, Box box)
{
    double radius = 0.5 * box_diagonal(box);
    if (!box_is_empty(box))
        mark_capsule(on_shape, on_ground, receivers, &(Capsule){box_center(box), box_center(box), radius, radius});
}

// Among many regions, a run of small ones that lie together shares one sphere.
void shadow_reach_mark(TileMask *on_shape, TileMask *on_ground, const ShadowReceivers *receivers,
                       const Capsule *regions, size_t count)
{
    double small = count > FEW_REGIONS ? 4 * receivers->texel * sqrt((double)count / 4) : 0;
    Box together = box_empty();
    for (size_t i = 0; i < count; i++) {
        Box box = capsule_box(&regions[i]);
        if (box_diagonal(box) >= small) {
            mark_capsule(on_shape, on_ground, receivers, &regions[i]);
        } else if (box_diagonal(box_union(together, box)) < small) {
            together = box_union(together, box);
        } else {
            mark_box(on_shape, on_ground, receivers, together);
            together = box;
        }
    }
    mark_box(on_shape, on_ground, receivers, together);
}
