#include "render/scene/fragments.h"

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
    double inner = 0, outer = 4 * size / length;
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
    for (uint64_t rest = cluster->oversized & ~cluster->carved; rest; rest &= rest - 1)
        add_graded_fragments(&list, clusters, (PartSpan){first_part(index, rest), 0, 1});
}
