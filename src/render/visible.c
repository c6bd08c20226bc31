#include "visible.h"

#include "allocate.h"

enum {
    CLUSTER_PARTS = 256,
    THREADED_PARTS = 30000, // fewer are not worth waking other threads
    POINT_PX = 8,           // the widest thing to draw as a point
    VERTEX_COST = 40,
    NEIGHBOUR_COST = 2,
};
static const double margin_px = 0.03; // more than shaders/footprint.glsl leaves

typedef struct {
    const Shape *shape;
    const Fillets *fillets; // NULL to leave them out
    View view;
    double px_per_unit; // at depth 1
    bool sift;
} Search;

// A circle around a sphere's picture, as shaders/footprint.glsl finds it.
typedef struct {
    double x, y, radius; // in pixels; the radius is infinite when the sphere reaches behind the eye
} Circle;

static inline Circle circle_of(const Search *search, Vec3 center, double radius, double least_px)
{
    const Camera *camera = &search->view.camera;
    Vec3 offset = vec3_sub(center, camera->eye);
    double x = vec3_dot(offset, camera->right), y = vec3_dot(offset, camera->up);
    if (camera->orthographic) {
        radius = max_of(radius, least_px * camera->pixel_size);
    } else {
        double z = vec3_dot(offset, camera->forward);
        radius = max_of(radius, least_px * camera->pixel_size * z);
        if (z <= radius)
            return (Circle){0, 0, INFINITY};
        double inverse = 1 / (z * (z - radius));
        x *= inverse * (z - radius);
        y *= inverse * (z - radius);
        radius *= inverse * z * (1 + 0.5 * (x * x + y * y)); // No less than the shader's square root.
    }
    return (Circle){search->view.center_x_px + x * search->px_per_unit,
                    search->view.center_y_px + y * search->px_per_unit, radius * search->px_per_unit + margin_px};
}

static bool box_is_seen(const Search *search, Box box)
{
    const View *view = &search->view;
    const Camera *camera = &view->camera;
    Vec3 offset = vec3_sub(box_center(box), camera->eye);
    double radius = 0.5 * box_diagonal(box) + (search->fillets ? search->shape->blend : 0);
    double z = vec3_dot(offset, camera->forward), x = vec3_dot(offset, camera->right), y = vec3_dot(offset, camera->up);
    double beyond[4] = {-x, -y, x, y};
    double edges_px[4] = {view->center_x_px, view->center_y_px, camera->width - view->center_x_px,
                          camera->height - view->center_y_px};
    for (int side = 0; side < 4; side++) {
        double edge = (edges_px[side] + view->hairline_px + view->detail_px + 1) * camera->pixel_size;
        if (camera->orthographic ? beyond[side] - edge > radius
                                 : beyond[side] - edge * z > radius * sqrt(1 + edge * edge))
            return false;
    }
    return !box_is_empty(box) && z > -radius;
}

static void add(DrawLists *lists, DrawKind kind, uint32_t item, double cost)
{
    Words *words = &lists->items[kind];
    if (ARRAY_RESERVE(words->items, words->capacity, words->count + 1))
        words->items[words->count++] = item;
    else
        lists->failed = true;
    lists->cost[kind] += cost + VERTEX_COST;
}

// Whether any of these pixels has its centre within `radius` of the line between two circles' centres.
static bool covers_a_center(Circle a, Circle b, double radius, Tile pixels)
{
    double dx = b.x - a.x, dy = b.y - a.y, inverse = 1 / (dx * dx + dy * dy + 1e-30);
    for (int row = pixels.y; row < pixels.y + pixels.height; row++) {
        for (int column = pixels.x; column < pixels.x + pixels.width; column++) {
            double x = column + 0.5 - a.x, y = row + 0.5 - a.y, h = clamp((x * dx + y * dy) * inverse, 0, 1);
            if ((x - h * dx) * (x - h * dx) + (y - h * dy) * (y - h * dy) <= radius * radius)
                return true;
        }
    }
    return false;
}

// Lists what lies between two circles as a quad, as a point (the next kind), or not at all.
static inline void sift(const Search *search, DrawLists *lists, DrawKind quads, uint32_t item, Circle a, Circle b,
                        double cost_per_px)
{
    double left = min_of(a.x - a.radius, b.x - b.radius), right = max_of(a.x + a.radius, b.x + b.radius);
    double bottom = min_of(a.y - a.radius, b.y - b.radius), top = max_of(a.y + a.radius, b.y + b.radius);
    double width = search->view.camera.width, height = search->view.camera.height, radius = max_of(a.radius, b.radius);
    if (right < 0 || top < 0 || left > width || bottom > height)
        return;
    double side = max_of(right - left, top - bottom);
    // Some drivers drop a point whose centre is off the screen.
    if (side > POINT_PX || left < 0 || bottom < 0 || right > width || top > height) {
        add(lists, quads, item, cost_per_px * min_of(side * (2 * radius + 4), width * height));
        return;
    }
    Tile pixels = {.x = (int)(left + 0.5), .y = (int)(bottom + 0.5)};
    pixels.width = (int)(right + 0.5) - pixels.x;
    pixels.height = (int)(top + 0.5) - pixels.y;
    if (radius > 0.6 || (pixels.width * pixels.height > 0 && covers_a_center(a, b, radius, pixels)))
        add(lists, (DrawKind)(quads + 1), item, cost_per_px * (side + 2) * (side + 2));
}

static void add_fillets(const Search *search, DrawLists *lists, uint32_t part)
{
    const FilletPlace *place = &search->fillets->places[part];
    const Capsule *capsule = &search->shape->parts[part].capsule;
    for (uint32_t word = place->first; word < place->first + place->size;) {
        const Fillet *fillet = fillet_at(search->fillets, word);
        if (search->sift) {
            double length = vec3_distance(capsule->a, capsule->b), per_length = length > 0 ? 1 / length : 0;
            double radius = max_of(capsule->ra, capsule->rb) + fillet->swell;
            Circle a =
                circle_of(search, vec3_mix(capsule->a, capsule->b, clamp(fillet->from * per_length, 0, 1)), radius, 0);
            Circle b =
                circle_of(search, vec3_mix(capsule->a, capsule->b, clamp(fillet->to * per_length, 0, 1)), radius, 0);
            if (max_of(a.radius, b.radius) > search->view.hairline_px) // Otherwise the hairline hides it.
                sift(search, lists, DRAW_FILLET_QUADS, word, a, b, NEIGHBOUR_COST * fillet->count);
        } else {
            add(lists, DRAW_FILLET_QUADS, word, 0);
        }
        word += FILLET_HEADER_WORDS + fillet->count;
    }
}

static void add_parts(const Search *search, DrawLists *lists, const TreeNode *node)
{
    for (uint32_t i = node->first; i < node->first + node->count; i++) {
        uint32_t index = search->shape->tree.items[i];
        const Capsule *capsule = &search->shape->parts[index].capsule;
        if (!search->sift)
            add(lists, DRAW_CAPSULE_QUADS, index, 0);
        else if (search->shape->parts[index].alive)
            sift(search, lists, DRAW_CAPSULE_QUADS, index,
                 circle_of(search, capsule->a, capsule->ra, search->view.hairline_px),
                 circle_of(search, capsule->b, capsule->rb, search->view.hairline_px), 1);
        if (search->fillets)
            add_fillets(search, lists, index);
    }
}

static void add_with_less_detail(const Search *search, DrawLists *lists, const TreeNode *node)
{
    Circle circle = circle_of(search, box_center(node->box), 0.5 * box_diagonal(node->box), 0);
    if (node->count > 1 && 2 * circle.radius < search->view.detail_px) {
        uint32_t chosen = search->shape->tree.items[node->first + (search->view.seed + node->count / 2) % node->count];
        if (search->shape->parts[chosen].alive) {
            add(lists, DRAW_STAND_INS, chosen, 16);
            return;
        }
    }
    // No piece of this cluster will be small enough if even an equal share of it is too large.
    if (!node->left || 2 * circle.radius > search->view.detail_px * node->count) {
        add_parts(search, lists, node);
        return;
    }
    add_with_less_detail(search, lists, &search->shape->tree.nodes[node->left]);
    add_with_less_detail(search, lists, &search->shape->tree.nodes[node->left + 1]);
}

static bool find_clusters(const Search *search, Words *clusters, uint32_t index)
{
    const TreeNode *nodes = search->shape->tree.nodes, *node = &nodes[index];
    if (!box_is_seen(search, node->box))
        return true;
    if (node->count <= CLUSTER_PARTS) {
        if (!ARRAY_RESERVE(clusters->items, clusters->capacity, clusters->count + 1))
            return false;
        clusters->items[clusters->count++] = index;
        return true;
    }
    Vec3 apart = vec3_sub(box_center(nodes[node->left + 1].box), box_center(nodes[node->left].box));
    uint32_t nearer = vec3_dot(apart, search->view.camera.forward) < 0;
    return find_clusters(search, clusters, node->left + nearer) &&
           find_clusters(search, clusters, node->left + 1 - nearer);
}

static void clear(DrawLists *lists)
{
    for (int kind = 0; kind < DRAW_KINDS; kind++) {
        lists->items[kind].count = 0;
        lists->cost[kind] = 0;
    }
    lists->failed = false;
}

static void fill_share(const Search *search, Visible *visible, size_t share)
{
    DrawLists lists = visible->shares[share]; // A copy, or the threads would fight over cache lines.
    clear(&lists);
    size_t count = visible->clusters.count;
    for (size_t i = count * share / VISIBLE_SHARES; i < count * (share + 1) / VISIBLE_SHARES; i++) {
        const TreeNode *cluster = &search->shape->tree.nodes[visible->clusters.items[i]];
        if (search->view.detail_px > 0)
            add_with_less_detail(search, &lists, cluster);
        else
            add_parts(search, &lists, cluster);
    }
    visible->shares[share] = lists;
}

bool visible_find(Visible *visible, const Shape *shape, const Fillets *fillets, const View *view, bool sift)
{
    Search search = {shape, shape->blend > 0 && !view->skip_fillets ? fillets : NULL, *view,
                     1 / view->camera.pixel_size, sift};
    visible->clusters.count = 0;
    bool ok = find_clusters(&search, &visible->clusters, 0);
#pragma omp parallel for schedule(dynamic) if (shape->part_slots > THREADED_PARTS)
    for (size_t share = 0; share < VISIBLE_SHARES; share++)
        fill_share(&search, visible, share);

    clear(&visible->lists);
    for (const DrawLists *share = visible->shares; share < visible->shares + VISIBLE_SHARES; share++) {
        for (int kind = 0; kind < DRAW_KINDS; kind++) {
            ok = ok && !share->failed &&
                 words_append(&visible->lists.items[kind], share->items[kind].items, share->items[kind].count);
            visible->lists.cost[kind] += share->cost[kind];
        }
    }
    return ok;
}

void visible_release(Visible *visible)
{
    for (int kind = 0; kind < DRAW_KINDS; kind++) {
        free(visible->lists.items[kind].items);
        for (int share = 0; share < VISIBLE_SHARES; share++)
            free(visible->shares[share].items[kind].items);
    }
    free(visible->clusters.items);
    *visible = (Visible){0};
}
