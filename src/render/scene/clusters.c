#include "render/scene/clusters.h"

#include "base/allocate.h"
#include "field/field.h"
#include "field/shape/neighbours.h"
#include "field/shape/part.h"

// Parts, and visits to the BVH. Past these, an edit is followed a cluster at a time, and not a part at a time.
enum { MOST_CHANGES = 4096, MOST_WORK = 2000000 };

static void note_change(Clusters *clusters, const Capsule *capsule)
{
    if (!clusters->all_changed && clusters->change_count < MOST_CHANGES &&
        ARRAY_RESERVE(clusters->changes, clusters->change_capacity, clusters->change_count + 1))
        clusters->changes[clusters->change_count++] = *capsule;
    else
        clusters->all_changed = true;
}

void clusters_update_needs_cells(Clusters *clusters, const Shape *shape, uint32_t index)
{
    Cluster *cluster = &clusters->items[index];
    uint64_t needs_cells =
        (cluster->soft | cluster->crowded | cluster->oversized | cluster->carved) & ~cluster->cut_away & cluster->solid;
    for (uint64_t rest = needs_cells & ~cluster->needs_cells; rest; rest &= rest - 1)
        note_change(clusters, &shape->parts[first_part(index, rest)].capsule);
    clusters->with_cells_changed = clusters->with_cells_changed || !needs_cells != !cluster->needs_cells;
    cluster->needs_cells = needs_cells;
}

static void cover_flats(Coverage *flats, const Slab *slab)
{
    Vec3 u = vec3_sub(slab->corners[1], slab->corners[0]), v = vec3_sub(slab->corners[2], slab->corners[0]);
    flats->area += (float)(0.5 * vec3_length(vec3_cross(u, v)));
    flats->length += (float)(vec3_length(u) + vec3_length(v));
    flats->count++;
}

// The radius of a sphere about a point that holds a part.
static double radius_around(const Shape *shape, const Part *part, Vec3 center)
{
    const Slab *slab = shape_slab(shape, part);
    if (!slab)
        return max_of(vec3_distance(part->capsule.a, center) + part->capsule.ra,
                      vec3_distance(part->capsule.b, center) + part->capsule.rb);
    double radius = 0;
    for (int i = 0; i < 3; i++)
        radius = max_of(radius, vec3_distance(slab->corners[i], center) + slab->radii[i]);
    return radius;
}

static void measure(Clusters *clusters, const Shape *shape, uint32_t index)
{
    Cluster *cluster = &clusters->items[index];
    Box box = box_empty();
    cluster->solid = cluster->soft = cluster->faces = cluster->slabs = 0;
    cluster->capsules = cluster->sides = cluster->flats = (Coverage){0};
    cluster->radius = cluster->thickest = cluster->largest = 0;
    for (uint32_t i = index * CLUSTER_PARTS; i < (index + 1) * CLUSTER_PARTS && i < shape->part_slots; i++) {
        const Part *part = &shape->parts[i];
        const Capsule *capsule = &part->capsule;
        if (!part_is_solid(shape, part))
            continue;
        double length = vec3_distance(capsule->a, capsule->b), radius = max_of(capsule->ra, capsule->rb);
        cluster->solid |= part_bit(i);
        cluster->soft |= shape_group_of(shape, i)->soft > 0 ? part_bit(i) : 0;
        cluster->thickest = (float)max_of(cluster->thickest, part_thickest(shape, part));
        cluster->largest = (float)max_of(cluster->largest, max_of(length, radius));
        cluster->faces |= part->kind == PART_SIDE || part->kind == PART_SLAB ? part_bit(i) : 0;
        cluster->slabs |= part->kind == PART_SLAB ? part_bit(i) : 0;
        if (part->kind == PART_SLAB)
            cover_flats(&cluster->flats, shape_slab(shape, part));
        else
            coverage_add(part->kind == PART_SIDE ? &cluster->sides : &cluster->capsules, length, radius, 1);
        box = box_union(box, part_box(shape, part));
    }
    cluster->box = box;
    cluster->center = box_center(box);
    clusters->largest = cluster->largest > clusters->largest ? cluster->largest : clusters->largest;
    for (uint64_t rest = cluster->solid; rest; rest &= rest - 1)
        cluster->radius =
            max_of(cluster->radius, radius_around(shape, &shape->parts[first_part(index, rest)], cluster->center));
    cluster->revision = ++clusters->measured | 1U << 31;
    cluster->carving_known = cluster->fillets_known = false;
}

static Box box_of_cluster(const void *context, uint32_t index)
{
    return ((const Clusters *)context)->items[index].box;
}

// Marks the carving of the clusters near a box as out of date, and their fillets too if asked. Returns the work.
static size_t invalidate_clusters(Clusters *clusters, const Shape *shape, Box box, bool carving, bool fillets)
{
    TreeWalk walk;
    tree_walk_start(&walk, &clusters->tree, box_grow(box, 2.001 * max_of(shape->reach, shape->swell)));
    for (uint32_t index; tree_walk_next(&walk, &index);) {
        Cluster *cluster = &clusters->items[index];
        bool is_near = box_overlaps(cluster->box, walk.box);
        cluster->carving_known = cluster->carving_known && !(is_near && carving);
        cluster->fillets_known = cluster->fillets_known && !(is_near && fillets);
    }
    return walk.visits;
}

// Marks the cells, carving and fillets near a capsule as out of date. Returns the work that took.
static size_t invalidate_near(Clusters *clusters, const Shape *shape, const Capsule *capsule, bool may_cut)
{
    note_change(clusters, capsule);
    size_t work = may_cut ? invalidate_clusters(clusters, shape, capsule_box(capsule), true, false) : 0;
    NeighbourWalk walk;
    neighbour_walk_start(&walk, shape, capsule, 2.001 * shape->swell); // A little over, so rounding misses none.
    for (Neighbour found; shape->swell > 0 && neighbour_walk_next(&walk, &found);)
        clusters->items[found.part / CLUSTER_PARTS].fillets_known = false;
    return work + walk.tree_walk.visits;
}

// Nothing here depends on paint, which gets a negative radius.
static Capsule remembered(const Shape *shape, uint32_t part)
{
    return shape_group_of(shape, part)->paint ? (Capsule){.ra = -1} : shape->parts[part].capsule;
}

// Whether a part with this capsule can have been a cut. A slab's capsule reaches beyond the slab's own box.
static bool may_have_cut(const Shape *shape, const Capsule *capsule)
{
    return (shape->has_faces ? box_overlaps : box_contains)(shape->cut_bounds, capsule_box(capsule));
}

// Marks what depends on some changed parts of one cluster as out of date, where they were and where they are.
static void follow_neighbours(Clusters *clusters, const Shape *shape, const uint32_t *parts, size_t count, size_t *work)
{
    Box old_box = box_empty(), new_box = box_empty();
    for (const uint32_t *part = parts; part < parts + count; part++) {
        const Capsule *before = &clusters->before[*part], *after = &shape->parts[*part].capsule;
        bool existed = *part < clusters->before_count && before->ra >= 0;
        if (*work >= MOST_WORK) {
            old_box = existed ? box_union(old_box, capsule_box(before)) : old_box;
            new_box = box_union(new_box, capsule_box(after));
        } else {
            if (existed)
                *work += invalidate_near(clusters, shape, before, may_have_cut(shape, before));
            if (!shape_group_of(shape, *part)->paint)
                *work += invalidate_near(clusters, shape, after, shape_group_of(shape, *part)->cut);
        }
        clusters->before[*part] = remembered(shape, *part);
    }
    if (box_is_empty(new_box))
        return;
    invalidate_clusters(clusters, shape, old_box, box_overlaps(shape->cut_bounds, old_box), true);
    invalidate_clusters(clusters, shape, new_box, box_overlaps(shape->cut_bounds, new_box), true);
    clusters->all_changed = true;
}

// The changed parts are in rising order. False when out of memory.
static bool follow_parts(Clusters *clusters, const Shape *shape, const U32List *changed)
{
    TreeSource source = {box_of_cluster, clusters};
    size_t work = changed->count > MOST_CHANGES ? MOST_WORK : 0;
    for (size_t first = 0, end = 0; first < changed->count; first = end) {
        uint32_t index = changed->items[first] / CLUSTER_PARTS;
        while (end < changed->count && changed->items[end] / CLUSTER_PARTS == index)
            end++;
        measure(clusters, shape, index);
        if (index < clusters->tree.item_count)
            tree_refit_item(&clusters->tree, index, source);
        if (clusters->before)
            follow_neighbours(clusters, shape, changed->items + first, end - first, &work);
        else
            clusters->all_changed = true;
    }
    return tree_grow(&clusters->tree, (uint32_t)clusters->count, source);
}

static bool measure_all(Clusters *clusters, const Shape *shape)
{
    clusters->largest = 0;
    clusters->with_cells_changed = clusters->all_changed = true;
    for (uint32_t index = 0; index < clusters->count; index++)
        measure(clusters, shape, index);
    for (uint32_t part = 0; clusters->before && part < shape->part_slots; part++)
        clusters->before[part] = remembered(shape, part);
    return tree_build(&clusters->tree, (uint32_t)clusters->count, (TreeSource){box_of_cluster, clusters});
}

static bool find_oversized(Clusters *clusters, const Shape *shape)
{
    bool changed = false;
    if (!clusters->has_oversized && clusters->largest <= OVERSIZED_VIEWS * clusters->distance)
        return false;
    clusters->has_oversized = false;
    for (uint32_t index = 0; index < clusters->count; index++) {
        Cluster *cluster = &clusters->items[index];
        uint64_t oversized = 0;
        for (uint64_t rest = cluster->largest > OVERSIZED_VIEWS * clusters->distance ? cluster->solid : 0; rest;
             rest &= rest - 1) {
            const Capsule *capsule = &shape->parts[first_part(index, rest)].capsule;
            double size = max_of(vec3_distance(capsule->a, capsule->b), max_of(capsule->ra, capsule->rb));
            oversized |= size > OVERSIZED_VIEWS * clusters_view_size(clusters, capsule) ? rest & -rest : 0;
        }
        changed = changed || oversized != cluster->oversized;
        cluster->oversized = oversized;
        clusters->has_oversized = clusters->has_oversized || oversized;
    }
    return changed;
}

static bool resize(Clusters *clusters, const Shape *shape)
{
    size_t count = (shape->part_slots + CLUSTER_PARTS - 1) / CLUSTER_PARTS;
    if (!ARRAY_RESERVE(clusters->items, clusters->capacity, count))
        return false;
    while (clusters->count > count)
        free(clusters->items[--clusters->count].uncut_spans);
    while (clusters->count < count)
        clusters->items[clusters->count++] = (Cluster){.box = box_empty()};
    if (shape->swell > 0 || shape_is_carved(shape))
        return ARRAY_RESERVE(clusters->before, clusters->before_capacity, shape->part_slots + 1);
    free(clusters->before);
    clusters->before = NULL;
    clusters->before_capacity = 0;
    return true;
}

bool clusters_update(Clusters *clusters, const Shape *shape, const U32List *changed, Viewpoint viewpoint)
{
    bool had_before = clusters->before != NULL;
    if (!resize(clusters, shape))
        return false;
    bool anew =
        !changed || clusters->group_revision != shape->group_revision || had_before != (clusters->before != NULL);
    if (!(anew ? measure_all(clusters, shape) : follow_parts(clusters, shape, changed)))
        return false;
    clusters->before_count = shape->part_slots;
    clusters->target = viewpoint.target;
    clusters->distance = vec3_distance(viewpoint.eye, viewpoint.target);
    bool resized = find_oversized(clusters, shape), new_planes = clusters->plane_revision != shape->plane_revision;
    for (size_t i = 0; (resized || new_planes) && i < clusters->count; i++) {
        clusters->items[i].carving_known = false;
        clusters->items[i].fillets_known = clusters->items[i].fillets_known && !resized;
        clusters->all_changed = true;
    }
    clusters->group_revision = shape->group_revision;
    clusters->plane_revision = shape->plane_revision;
    return true;
}

void clusters_release(Clusters *clusters)
{
    for (size_t i = 0; i < clusters->count; i++)
        free(clusters->items[i].uncut_spans);
    free(clusters->items);
    tree_release(&clusters->tree);
    free(clusters->before);
    free(clusters->changes);
    *clusters = (Clusters){0};
}

typedef struct {
    const Shape *shape;
    PartSpan *items;
    size_t count, capacity;
} UncutSpans;

static bool add_uncut_spans(UncutSpans *spans, PartSpan span)
{
    const Part *part = &spans->shape->parts[span.part];
    Capsule fragment = capsule_fragment(&part->capsule, span.from, span.to);
    Carving carving = field_carving(spans->shape, &fragment, part->group);
    if (carving == CARVING_SOME && vec3_distance(fragment.a, fragment.b) > uncut_span_tolerance(&part->capsule) &&
        span.to - span.from > 1.0 / 256) {
        double middle = 0.5 * (span.from + span.to);
        return add_uncut_spans(spans, (PartSpan){span.part, span.from, middle}) &&
               add_uncut_spans(spans, (PartSpan){span.part, middle, span.to});
    }
    if (carving != CARVING_NONE)
        return true;
    size_t count = spans->count;
    if (!ARRAY_RESERVE(spans->items, spans->capacity, count + 1))
        return false;
    if (count > 0 && spans->items[count - 1].part == span.part && spans->items[count - 1].to == span.from)
        spans->items[count - 1].to = span.to;
    else
        spans->items[spans->count++] = span;
    return true;
}

// Of a part grown by a margin. Cells may leave out a slab's sides, so it counts as carved whenever one of them does.
static Carving carving_of(const Shape *shape, const Part *part, double margin)
{
    Carving carving = field_part_carving(shape, part, margin);
    for (int i = 0; part->kind == PART_SLAB && carving == CARVING_NONE && i < 3; i++) {
        Capsule side = slab_side(shape_slab(shape, part), i), shell = capsule_grown(&side, margin);
        carving = field_carving(shape, &shell, part->group) == CARVING_NONE ? CARVING_NONE : CARVING_SOME;
    }
    return carving;
}

bool clusters_find_carving(Clusters *clusters, const Shape *shape, uint32_t index)
{
    Cluster *cluster = &clusters->items[index];
    if (cluster->carving_known)
        return true;
    UncutSpans uncut_spans = {.shape = shape};
    uint64_t carved = 0, cut_away = 0;
    bool ok = true;
    double reach = cluster->radius + shape->swell;
    bool untouched =
        field_carving(shape, &(Capsule){cluster->center, cluster->center, reach, reach}, 0) == CARVING_NONE;
    for (uint64_t rest = untouched ? 0 : cluster->solid; ok && rest; rest &= rest - 1) {
        uint32_t part = first_part(index, rest);
        const ShapeGroup *group = shape_group_of(shape, part);
        Carving carving = carving_of(shape, &shape->parts[part], group->blend);
        carved |= carving != CARVING_NONE ? part_bit(part) : 0;
        if (carving == CARVING_ALL && carving_of(shape, &shape->parts[part], group->reach) == CARVING_ALL)
            cut_away |= part_bit(part);
        if (carving == CARVING_SOME && shape->parts[part].kind != PART_SLAB)
            ok = add_uncut_spans(&uncut_spans, (PartSpan){part, 0, 1});
    }
    free(cluster->uncut_spans);
    cluster->uncut_spans = uncut_spans.items;
    cluster->uncut_span_count = (uint32_t)uncut_spans.count;
    cluster->fillets_known = cluster->fillets_known && carved == cluster->carved;
    for (uint64_t rest = carved & ~cluster->carved & cluster->needs_cells; rest; rest &= rest - 1)
        note_change(clusters, &shape->parts[first_part(index, rest)].capsule); // Its cells have more to draw.
    cluster->carved = carved;
    cluster->cut_away = cut_away;
    cluster->carving_known = ok;
    clusters_update_needs_cells(clusters, shape, index);
    return ok;
}
