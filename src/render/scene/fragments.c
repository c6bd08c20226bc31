#include "render/scene/fragments.h"

typedef struct {
    Batch *batch;
    const Shape *shape;
    ShaderSpace space;
    const ShaderView *view;
} Cutter;

static void add_fragment(const Cutter *cutter, Stretch stretch)
{
    Part fragment = part_fragment(&cutter->shape->parts[stretch.part], stretch.from, stretch.to);
    const Capsule *capsule = &fragment.capsule;
    double length = vec3_distance(capsule->a, capsule->b), radius = max_of(capsule->ra, capsule->rb);
    Footprint footprint = footprint_of_sphere(cutter->view, vec3_mix(capsule->a, capsule->b, 0.5),
                                              0.5 * length + radius, cutter->view->view.hairline_px + 1);
    uint32_t *rows =
        footprint_is_empty(footprint) ? NULL : batch_extend(cutter->batch, &cutter->batch->rows, PART_WORDS);
    if (!rows)
        return;
    pack_part(rows, &fragment, shape_group_of(cutter->shape, stretch.part)->finish, cutter->space);
    double thinness = min_of(1, 4 * radius / (length + radius) + 0.1);
    cutter->batch->cost += QUAD_COST + thinness * footprint.pixels.width * footprint.pixels.height;
}

// Each piece is a few times as long as it is far from the view. What is too fat for floats is left to the cells.
static void add_graded_fragments(const Cutter *cutter, const Clusters *clusters, Stretch stretch)
{
    const Capsule *capsule = &cutter->shape->parts[stretch.part].capsule;
    double size = clusters_view_size(clusters, capsule), length = vec3_distance(capsule->a, capsule->b);
    double h = capsule_parameter(clusters->target, capsule);
    if (mix(capsule->ra, capsule->rb, h) > OVERSIZED_VIEWS * size)
        return;
    double inner = 0, outer = 4 * size / length;
    while (inner < 1) {
        for (int side = -1; side <= 1; side += 2) {
            Stretch fragment = {stretch.part, max_of(stretch.from, min_of(h + side * inner, h + side * outer)),
                                min_of(stretch.to, max_of(h + side * inner, h + side * outer))};
            if (fragment.from < fragment.to)
                add_fragment(cutter, fragment);
        }
        inner = outer;
        outer *= 4;
    }
}

void fragments_add(Batch *batch, const Clusters *clusters, const Shape *shape, uint32_t index, ShaderSpace space,
                   const ShaderView *view)
{
    const Cluster *cluster = &clusters->items[index];
    Cutter cutter = {batch, shape, space, view};
    for (uint32_t i = 0; i < cluster->uncut_span_count; i++) {
        if (cluster->oversized & part_bit(cluster->uncut_spans[i].part))
            add_graded_fragments(&cutter, clusters, cluster->uncut_spans[i]);
        else
            add_fragment(&cutter, cluster->uncut_spans[i]);
    }
    for (uint64_t rest = cluster->oversized & ~cluster->carved; rest; rest &= rest - 1)
        add_graded_fragments(&cutter, clusters, (Stretch){first_part(index, rest), 0, 1});
}
