#include "visible.h"

#include "allocate.h"
#include "parallel.h"

enum {
    CLUSTER_PARTS = 128,
    THREADED_CLUSTERS = 60, // fewer are not worth waking other threads
    POINT_PX = 8,           // the widest thing to draw as a point
    VERTEX_COST = 20,
};

static bool box_is_seen(const View *view, Box box)
{
    const Camera *camera = &view->camera;
    Vec3 offset = vec3_sub(box_center(box), camera->eye);
    double radius = 0.5 * box_diagonal(box);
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

static double width_px_of(const View *view, const TreeNode *node)
{
    return 2 * circle_of(view, box_center(node->box), 0.5 * box_diagonal(node->box), 0).radius;
}

static bool find_clusters(Visible *visible, uint32_t index)
{
    const TreeNode *node = &visible->shape->tree.nodes[index];
    if (!box_is_seen(&visible->view, box_grow(node->box, visible->shape->swell)))
        return true;
    if (node->count > CLUSTER_PARTS && width_px_of(&visible->view, node) >= visible->view.detail_px)
        return find_clusters(visible, node->left) && find_clusters(visible, node->left + 1);
    if (!ARRAY_RESERVE(visible->clusters, visible->cluster_capacity, visible->cluster_count + 1))
        return false;
    visible->clusters[visible->cluster_count++] =
        (Cluster){vec3_dot(box_center(node->box), visible->view.camera.forward), index};
    return true;
}

static int compare_clusters(const void *a, const void *b)
{
    double x = ((const Cluster *)a)->depth, y = ((const Cluster *)b)->depth;
    return (x > y) - (x < y);
}

bool visible_find(Visible *visible, const Shape *shape, const View *view, bool sift)
{
    visible->shape = shape;
    visible->view = *view;
    visible->sift = sift;
    visible->cluster_count = 0;
    if (!find_clusters(visible, 0))
        return false;
    if (visible->cluster_count > 1)
        qsort(visible->clusters, visible->cluster_count, sizeof(Cluster), compare_clusters);
    return true;
}

// One thread's work.
typedef struct {
    const Shape *shape;
    const Fillets *fillets;
    View view;
    DrawnDepths drawn;
    bool sift;
    DrawLists lists;
} Lister;

static void add(Lister *lister, DrawKind kind, uint32_t item, double cost)
{
    U32List *words = &lister->lists.items[kind];
    if (ARRAY_RESERVE(words->items, words->capacity, words->count + 1))
        words->items[words->count++] = item;
    else
        lister->lists.failed = true;
    lister->lists.cost[kind] += cost + VERTEX_COST;
}

// Whether a footprint holds the centre of a pixel where nothing nearer has been drawn.
static inline bool shows(const Lister *lister, const Footprint *footprint, Tile pixels)
{
    const float *depths = lister->drawn.values;
    if (pixels.width * pixels.height > 4096 || (!depths && footprint->radius > 0.6))
        return true;
    float nearest = (float)(footprint->nearest * lister->drawn.per_depth);
    for (int y = pixels.y; y < pixels.y + pixels.height; y++)
        for (int x = pixels.x; x < pixels.x + pixels.width; x++)
            if ((!depths || depths[y * lister->view.camera.width + x] >= nearest) &&
                footprint_reaches(footprint, x + 0.5, y + 0.5, 0))
                return true;
    return false;
}

// Lists a footprint as a quad, as a point (the next kind), or not at all.
static inline void sift(Lister *lister, DrawKind quads, uint32_t item, Footprint footprint, double cost_per_px)
{
    Tile pixels = footprint_pixels(&footprint, &lister->view);
    if (pixels.width * pixels.height == 0 || !shows(lister, &footprint, pixels))
        return;
    double width = lister->view.camera.width, height = lister->view.camera.height;
    double side = max_of(footprint.right - footprint.left, footprint.top - footprint.bottom);
    // Some drivers drop a point whose centre is off the picture.
    if (side > POINT_PX || footprint.left < 0 || footprint.bottom < 0 || footprint.right > width ||
        footprint.top > height)
        add(lister, quads, item, cost_per_px * min_of(side * (2 * footprint.radius + 4), width * height));
    else
        add(lister, (DrawKind)(quads + 1), item, cost_per_px * (side + 3) * (side + 1));
}

static inline Footprint footprint_of(const View *view, const Capsule *capsule, double least_px)
{
    return footprint_between(circle_of(view, capsule->a, capsule->ra, least_px),
                             circle_of(view, capsule->b, capsule->rb, least_px));
}

static void add_fillets(Lister *lister, uint32_t part)
{
    const FilletPlace *place = &lister->fillets->places[part];
    const Capsule *capsule = &place->capsule;
    if (place->size == 0)
        return;
    if (lister->sift) { // In a huge scene, most parts are settled without reading their records.
        double radius = max_of(capsule->ra, capsule->rb) + place->swell;
        Footprint whole = footprint_of(&lister->view, &(Capsule){capsule->a, capsule->b, radius, radius}, 0);
        if (whole.radius <= lister->view.hairline_px || !shows(lister, &whole, footprint_pixels(&whole, &lister->view)))
            return;
    }
    for (uint32_t word = place->first; word < place->first + place->size;) {
        const Fillet *fillet = fillet_at(lister->fillets, word);
        if (lister->sift) {
            double length = vec3_distance(capsule->a, capsule->b), per_length = length > 0 ? 1 / length : 0;
            double radius = max_of(capsule->ra, capsule->rb) + fillet->swell;
            Vec3 from = vec3_mix(capsule->a, capsule->b, clamp(fillet->from * per_length, 0, 1));
            Vec3 to = vec3_mix(capsule->a, capsule->b, clamp(fillet->to * per_length, 0, 1));
            Footprint footprint =
                footprint_between(circle_of(&lister->view, from, radius, 0), circle_of(&lister->view, to, radius, 0));
            if (footprint.radius > lister->view.hairline_px) // Otherwise the hairline hides it.
                sift(lister, DRAW_FILLET_QUADS, word, footprint, fillet->count);
        } else {
            add(lister, DRAW_FILLET_QUADS, word, 0);
        }
        word += FILLET_HEADER_WORDS + fillet->count;
    }
}

static void add_parts(Lister *lister, const TreeNode *node)
{
    for (uint32_t i = node->first; i < node->first + node->count; i++) {
        uint32_t index = lister->shape->tree.items[i];
        const Part *part = &lister->shape->parts[index];
        if (lister->fillets)
            add_fillets(lister, index);
        else if (!lister->sift)
            add(lister, DRAW_CAPSULE_QUADS, index, 0);
        else if (part->alive)
            sift(lister, DRAW_CAPSULE_QUADS, index,
                 footprint_of(&lister->view, &part->capsule, lister->view.hairline_px), 1);
    }
}

static void add_with_less_detail(Lister *lister, const TreeNode *node)
{
    const View *view = &lister->view;
    double width_px = width_px_of(view, node);
    if (node->count > 1 && width_px < view->detail_px) {
        uint32_t chosen = lister->shape->tree.items[node->first + (view->seed + node->count / 2) % node->count];
        const Part *part = &lister->shape->parts[chosen];
        if (part->alive) {
            Footprint footprint = footprint_of(view, &part->capsule, view_stand_in_px(view));
            if (!lister->fillets && shows(lister, &footprint, footprint_pixels(&footprint, view)))
                add(lister, DRAW_STAND_INS, chosen, 16);
            return;
        }
    }
    // No piece of this cluster will be small enough if even an equal share of it is too large.
    if (!node->left || width_px > view->detail_px * node->count) {
        add_parts(lister, node);
        return;
    }
    add_with_less_detail(lister, &lister->shape->tree.nodes[node->left]);
    add_with_less_detail(lister, &lister->shape->tree.nodes[node->left + 1]);
}

static void clear(DrawLists *lists)
{
    for (int kind = 0; kind < DRAW_KINDS; kind++) {
        lists->items[kind].count = 0;
        lists->cost[kind] = 0;
    }
    lists->failed = false;
}

typedef struct {
    Visible *visible;
    size_t first, count;
    const Fillets *fillets;
    DrawnDepths drawn;
} Listing;

static void fill_share(void *context, int share)
{
    const Listing *listing = context;
    Visible *visible = listing->visible;
    Lister lister = {visible->shape, listing->fillets, visible->view,
                     listing->drawn, visible->sift,    visible->shares[share]};
    clear(&lister.lists);
    size_t end = listing->count * (size_t)(share + 1) / VISIBLE_SHARES;
    for (size_t i = listing->count * (size_t)share / VISIBLE_SHARES; i < end; i++) {
        const TreeNode *cluster = &visible->shape->tree.nodes[visible->clusters[listing->first + i].node];
        (visible->view.detail_px > 0 ? add_with_less_detail : add_parts)(&lister, cluster);
    }
    visible->shares[share] = lister.lists;
}

bool visible_list(Visible *visible, size_t first, size_t end, const Fillets *fillets, DrawnDepths drawn)
{
    Listing listing = {visible, first, end - first, fillets, drawn};
    parallel_for(VISIBLE_SHARES, listing.count > THREADED_CLUSTERS, fill_share, &listing);

    bool ok = true;
    clear(&visible->lists);
    for (const DrawLists *share = visible->shares; share < visible->shares + VISIBLE_SHARES; share++) {
        for (int kind = 0; kind < DRAW_KINDS; kind++) {
            ok = ok && !share->failed &&
                 u32_list_append(&visible->lists.items[kind], share->items[kind].items, share->items[kind].count);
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
    free(visible->clusters);
    *visible = (Visible){0};
}
