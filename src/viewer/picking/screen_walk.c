#include "viewer/picking/screen_walk.h"

static Vec3 vec3_abs(Vec3 v)
{
    return (Vec3){fabs(v.x), fabs(v.y), fabs(v.z)};
}

// A point's distance from the pixel's ray, in pixels at the point's depth, is a lower bound on its distance on screen.
static void push(ScreenWalk *walk, uint32_t node)
{
    Box box = walk->shape->tree.nodes[node].box;
    if (box_is_empty(box))
        return;
    Vec3 half = vec3_scale(box_size(box), 0.5), center = vec3_sub(box_center(box), walk->ray.origin);
    double depth = vec3_dot(center, walk->camera->forward), spread = vec3_dot(half, vec3_abs(walk->camera->forward));
    if (depth + spread <= 0)
        return;
    Vec3 aside = vec3_step(center, walk->ray.direction, -vec3_dot(center, walk->ray.direction));
    double from_ray = max_of(0, vec3_length(aside) - vec3_dot(half, vec3_abs(vec3_normalize(aside))));
    double least_px = from_ray / camera_pixel_size_at(walk->camera, depth + spread);
    walk->stack[walk->count++] = (ScreenBranch){node, least_px, depth - spread};
}

static void push_children(ScreenWalk *walk, uint32_t left)
{
    int first = walk->count;
    push(walk, left);
    push(walk, left + 1);
    if (walk->count == first + 2 && walk->stack[first].least_px < walk->stack[first + 1].least_px) {
        ScreenBranch nearer = walk->stack[first];
        walk->stack[first] = walk->stack[first + 1];
        walk->stack[first + 1] = nearer;
    }
}

void screen_walk_start(ScreenWalk *walk, const Shape *shape, const Camera *camera, Pixel pixel, double reach_px)
{
    walk->reach_px = reach_px;
    walk->max_depth = INFINITY;
    walk->shape = shape;
    walk->camera = camera;
    walk->ray = camera_ray(camera, pixel.x, pixel.y);
    walk->next = walk->end = 0;
    walk->count = 0;
    push(walk, 0);
}

const Part *screen_walk_next(ScreenWalk *walk)
{
    const Tree *tree = &walk->shape->tree;
    while (walk->next < walk->end || walk->count > 0) {
        if (walk->next < walk->end) {
            const Part *part = &walk->shape->parts[tree->items[walk->next++]];
            if (part->alive)
                return part;
            continue;
        }
        ScreenBranch branch = walk->stack[--walk->count];
        if (branch.least_px > walk->reach_px || branch.least_depth > walk->max_depth)
            continue;
        const TreeNode *node = &tree->nodes[branch.node];
        if (node->left) {
            push_children(walk, node->left);
        } else {
            walk->next = node->first;
            walk->end = node->first + node->count;
        }
    }
    return NULL;
}
