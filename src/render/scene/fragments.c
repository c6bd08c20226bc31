#include "render/scene/fragments.h"

#include "field/field.h"

#include <float.h>
#include <string.h>

// A flat's fragments come about this near to a cut, unless that takes more splits in a row.
enum { LEAST_FLAT_PX = 4, MOST_SPLITS = 16 };

typedef struct {
    Batch *batch;
    const Shape *shape;
    ShaderSpace space;
    const ShaderView *view;
} FragmentList;

static void add_fragment(const FragmentList *list, PartSpan span)
{
    Part fragment = part_fragment(&list->shape->parts[span.part], span.from, span.to);
    const Capsule *capsule = &fragment.capsule;
    double length = vec3_distance(capsule->a, capsule->b), radius = max_of(capsule->ra, capsule->rb);
    Footprint footprint = footprint_of_sphere(list->view, vec3_mix(capsule->a, capsule->b, 0.5), 0.5 * length + radius,
                                              list->view->view.hairline_px + 1);
    uint32_t *rows = footprint_is_empty(footprint) ? NULL : batch_extend(list->batch, &list->batch->rows, PART_WORDS);
    if (!rows)
        return;
    pack_part(rows, &fragment, shape_group_of(list->shape, span.part)->finish, list->space);
    double thinness = min_of(1, 4 * radius / (length + radius) + 0.1);
    list->batch->cost += QUAD_COST + thinness * footprint.pixels.width * footprint.pixels.height;
}

// Fragments grow fourfold with their distance from the view. A part too thick for floats is left to the cells.
static void add_graded_fragments(const FragmentList *list, const Clusters *clusters, PartSpan span)
{
    const Capsule *capsule = &list->shape->parts[span.part].capsule;
    double size = clusters_view_size(clusters, capsule), length = vec3_distance(capsule->a, capsule->b);
    double h = capsule_parameter(clusters->target, capsule);
    if (mix(capsule->ra, capsule->rb, h) > OVERSIZED_VIEWS * size)
        return;
    double inner = 0, outer = max_of(4 * size / length, DBL_EPSILON); // From 0 it would never grow.
    while (inner < 1) {
        for (int side = -1; side <= 1; side += 2) {
            PartSpan fragment = {span.part, max_of(span.from, min_of(h + side * inner, h + side * outer)),
                                 min_of(span.to, max_of(h + side * inner, h + side * outer))};
            if (fragment.from < fragment.to)
                add_fragment(list, fragment);
        }
        inner = outer;
        outer *= 4;
    }
}

void fragments_add(Batch *batch, const Clusters *clusters, const Shape *shape, uint32_t index, ShaderSpace space,
                   const ShaderView *view)
{
    const Cluster *cluster = &clusters->items[index];
    FragmentList list = {batch, shape, space, view};
    for (uint32_t i = 0; i < cluster->uncut_span_count; i++) {
        if (cluster->oversized & part_bit(cluster->uncut_spans[i].part))
            add_graded_fragments(&list, clusters, cluster->uncut_spans[i]);
        else
            add_fragment(&list, cluster->uncut_spans[i]);
    }
    for (uint64_t rest = cluster->oversized & ~(cluster->carved | cluster->slabs); rest; rest &= rest - 1)
        add_graded_fragments(&list, clusters, (PartSpan){first_part(index, rest), 0, 1});
}

static bool needs_hairline(const Slab *slab, const View *view)
{
    bool needs = false;
    for (int i = 0; i < 3; i++) {
        double depth = vec3_dot(vec3_sub(slab->corners[i], view->camera.eye), view->camera.forward);
        needs = needs || slab->radii[i] < view->hairline_px * camera_pixel_size_at(&view->camera, depth);
    }
    return needs;
}

static void add_uncut_flats(const FragmentList *list, const ShapeFace *face, uint16_t group, int splits)
{
    const Slab *slab = &face->slab;
    Capsule bound = slab_bounding_capsule(slab);
    double length = vec3_distance(bound.a, bound.b);
    Footprint footprint = footprint_of_sphere(list->view, vec3_mix(bound.a, bound.b, 0.5), 0.5 * length + bound.ra,
                                              list->view->view.hairline_px + 1);
    if (slab->cosine == 0 || footprint_is_empty(footprint) || !needs_hairline(slab, &list->view->view))
        return;
    Carving carving = field_carving(list->shape, &bound, group);
    list->batch->cost += QUAD_COST;
    if (carving == CARVING_NONE) {
        uint32_t rows[2 * PART_WORDS] = {0}, *room = batch_extend(list->batch, &list->batch->rows, COUNT_OF(rows));
        pack_slab(rows, rows + PART_WORDS, face, group, list->shape->groups[group].finish, list->space);
        if (room)
            memcpy(room, rows, sizeof rows);
        list->batch->cost += 0.25 * footprint.pixels.width * footprint.pixels.height;
    } else if (carving == CARVING_SOME && splits < MOST_SPLITS && length * footprint.px_per_unit > LEAST_FLAT_PX) {
        int longest = 0;
        while (longest < 2 && vec3_distance(slab->corners[longest], slab->corners[longest + 1]) < 0.99 * length)
            longest++;
        ShapeFace halves[2];
        face_split(face, longest, 0.5, halves);
        add_uncut_flats(list, &halves[0], group, splits + 1);
        add_uncut_flats(list, &halves[1], group, splits + 1);
    }
}

void fragments_add_flats(Batch *batch, const Clusters *clusters, const Shape *shape, uint32_t index, ShaderSpace space,
                         const ShaderView *view)
{
    const Cluster *cluster = &clusters->items[index];
    FragmentList list = {batch, shape, space, view};
    uint64_t carved = cluster->slabs & cluster->carved & ~(cluster->cut_away | cluster->oversized);
    for (uint64_t rest = carved; rest; rest &= rest - 1) {
        const Part *part = &shape->parts[first_part(index, rest)];
        add_uncut_flats(&list, &shape->faces[part->face], part->group, 0);
    }
}
