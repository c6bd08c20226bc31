#include "visible.h"

#include "allocate.h"
#include "parallel.h"
#include "software.h"

enum {
    CLUSTER_PARTS = 128,
    THREADED_CLUSTERS = 60, // fewer are not worth waking other threads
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

static void add_fillets(Lister *lister, uint32_t part)
{
    const FilletPlace *place = &lister->fillets->places[part];
    for (uint32_t word = place->first; word < place->first + place->size;) {
        lister_add(lister, DRAW_FILLET_QUADS, word, 0);
        word += FILLET_HEADER_WORDS + fillet_at(lister->fillets, word)->count;
    }
}

static void add_parts(Lister *lister, const TreeNode *node)
{
    for (uint32_t i = node->first; i < node->first + node->count; i++) {
        uint32_t index = lister->shape->tree.items[i];
        if (lister->sift)
            software_sift_part(lister, index);
        else if (lister->fillets)
            add_fillets(lister, index);
        else
            lister_add(lister, DRAW_CAPSULE_QUADS, index, 0);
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
            if (!lister->fillets && (!lister->sift || software_stand_in_shows(lister, &part->capsule)))
                lister_add(lister, DRAW_STAND_INS, chosen, 16);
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
