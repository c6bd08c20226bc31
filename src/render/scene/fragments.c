#include "render/scene/fragments.h"

#include "base/allocate.h"
#include "field/field.h"

#include <float.h>
#include <string.h>

// A flat is halved toward a cut, until the cut's edge is a straight line across each piece.
enum {
    WIDEST_PROBED_PX = 64, // A wider piece is halved unless it is plainly whole or gone.
    WIDEST_CLIPPED_PX = 6, // A few samples could miss a hole in a wider one.
    MOST_SPLITS = 100,     // in a row,
    FEW_SPLITS = 16,       // or this many once a face
    MANY_PIECES = 1 << 18, // has taken this many pieces
};
static const double EDGE_ERROR_PX = 0.25;

typedef struct {
    Batch *batch;
    const Clusters *clusters;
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
static void add_graded_fragments(const FragmentList *list, PartSpan span)
{
    const Clusters *clusters = list->clusters;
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
    FragmentList list = {batch, clusters, shape, space, view};
    for (uint32_t i = 0; i < cluster->uncut_span_count; i++) {
        if (cluster->oversized & part_bit(cluster->uncut_spans[i].part))
            add_graded_fragments(&list, cluster->uncut_spans[i]);
        else
            add_fragment(&list, cluster->uncut_spans[i]);
    }
    for (uint64_t rest = cluster->oversized & ~(cluster->carved | cluster->slabs); rest; rest &= rest - 1)
        add_graded_fragments(&list, (PartSpan){first_part(index, rest), 0, 1});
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

// A piece of a face, with its size in the picture.
typedef struct {
    ShapeFace face;
    uint16_t group;
    double length, pixel, area_px;
} FlatPiece;

// Pieces meet at T-junctions, where a rasteriser can leave a crack, so each overlaps the next a little.
static void add_flat(const FragmentList *list, FlatPiece piece)
{
    Slab *slab = &piece.face.slab;
    Vec3 center = vec3_mix(vec3_mix(slab->corners[0], slab->corners[1], 0.5), slab->corners[2], 1.0 / 3);
    double radius = (slab->radii[0] + slab->radii[1] + slab->radii[2]) / 3;
    double growth = 1 + EDGE_ERROR_PX * min_of(piece.pixel / piece.length, 1);
    for (int i = 0; i < 3; i++) { // Only these are packed.
        slab->corners[i] = vec3_mix(center, slab->corners[i], growth);
        slab->radii[i] = max_of(mix(radius, slab->radii[i], growth), 0);
    }
    uint32_t rows[2 * PART_WORDS] = {0}, *room = batch_extend(list->batch, &list->batch->rows, COUNT_OF(rows));
    pack_slab(rows, rows + PART_WORDS, &piece.face, piece.group, list->shape->groups[piece.group].finish, list->space);
    if (room)
        memcpy(room, rows, sizeof rows);
    list->batch->cost += piece.area_px;
}

// Adds what is left of a piece where a linear function, with these values at its corners, is positive.
static void add_clipped_flat(const FragmentList *list, FlatPiece piece, const double clearances[3])
{
    for (int side = 0; side < 3; side++) {
        double from = clearances[side], to = clearances[(side + 1) % 3], opposite = clearances[(side + 2) % 3];
        if (!(from * to < 0))
            continue;
        ShapeFace halves[2];
        face_split(&piece.face, side, from / (from - to), halves);
        for (int half = 0; half < 2; half++) {
            piece.face = halves[half];
            add_clipped_flat(list, piece, (double[]){0, half ? to : from, opposite});
        }
        return;
    }
    if (clearances[0] + clearances[1] + clearances[2] > 0)
        add_flat(list, piece);
}

// How far the sphere with these weights of a piece's corners is from being cut.
static double clearance_at(const FragmentList *list, const FlatPiece *piece, const double weights[3])
{
    const Slab *slab = &piece->face.slab;
    Vec3 center = slab->corners[0];
    double radius = 0;
    for (int i = 0; i < 3; i++) {
        center = vec3_step(center, vec3_sub(slab->corners[i], slab->corners[0]), weights[i]);
        radius += weights[i] * slab->radii[i];
    }
    return field_clearance(list->shape, center, piece->group, 2 * (piece->length + slab_thickest(slab))) - radius;
}

// Adds what the cuts leave of a piece, if their clearance at a few points tells. Otherwise it must be halved.
static bool add_probed_flat(const FragmentList *list, const FlatPiece *piece, bool may_be_halved)
{
    static const double samples[][3] = {{1, 0, 0},     {0, 1, 0},     {0, 0, 1},         {0.5, 0.5, 0},
                                        {0, 0.5, 0.5}, {0.5, 0, 0.5}, {0.34, 0.33, 0.33}};
    double at_corners[3], least = INFINITY, most = -INFINITY;
    for (int i = 0; i < 3; i++) {
        at_corners[i] = clearance_at(list, piece, samples[i]);
        least = min_of(least, at_corners[i]);
        most = max_of(most, at_corners[i]);
    }
    if (least < piece->length + slab_thickest(&piece->face.slab) && most > -piece->length) {
        if (may_be_halved && piece->length > WIDEST_CLIPPED_PX * piece->pixel)
            return false;
        for (size_t i = 3; i < COUNT_OF(samples) && piece->length > 2 * EDGE_ERROR_PX * piece->pixel; i++) {
            double linear =
                samples[i][0] * at_corners[0] + samples[i][1] * at_corners[1] + samples[i][2] * at_corners[2];
            if (fabs(clearance_at(list, piece, samples[i]) - linear) > EDGE_ERROR_PX * piece->pixel)
                return false;
        }
    }
    add_clipped_flat(list, *piece, at_corners);
    return true;
}

// `pieces` counts those of the whole face.
static void add_uncut_flats(const FragmentList *list, const ShapeFace *face, uint16_t group, int splits, int *pieces)
{
    const Slab *slab = &face->slab;
    Capsule bound = slab_bounding_capsule(slab);
    double length = vec3_distance(bound.a, bound.b);
    Footprint footprint = footprint_of_sphere(list->view, vec3_mix(bound.a, bound.b, 0.5), 0.5 * length + bound.ra,
                                              list->view->view.hairline_px + 1);
    if (slab->cosine == 0 || footprint_is_empty(footprint) || !needs_hairline(slab, &list->view->view))
        return;
    FlatPiece piece = {*face, group, length, 1.0 / footprint.px_per_unit,
                       0.25 * footprint.pixels.width * footprint.pixels.height};
    Carving carving = field_carving(list->shape, &bound, group);
    list->batch->cost += QUAD_COST;
    bool is_oversized = length > OVERSIZED_VIEWS * clusters_view_size(list->clusters, &bound);
    if (carving == CARVING_NONE && !is_oversized) {
        add_flat(list, piece);
        return;
    }
    bool may_be_halved = splits < (++*pieces < MANY_PIECES ? MOST_SPLITS : FEW_SPLITS);
    bool is_probed = !may_be_halved || length <= WIDEST_PROBED_PX * piece.pixel;
    if (carving == CARVING_ALL || (!is_oversized && is_probed && add_probed_flat(list, &piece, may_be_halved)) ||
        !may_be_halved)
        return;
    int longest = 0;
    while (longest < 2 && vec3_distance(slab->corners[longest], slab->corners[longest + 1]) < 0.99 * length)
        longest++;
    ShapeFace halves[2];
    face_split(face, longest, 0.5, halves);
    add_uncut_flats(list, &halves[0], group, splits + 1, pieces);
    add_uncut_flats(list, &halves[1], group, splits + 1, pieces);
}

void fragments_add_flats(Batch *batch, const Clusters *clusters, const Shape *shape, uint32_t index, ShaderSpace space,
                         const ShaderView *view)
{
    const Cluster *cluster = &clusters->items[index];
    FragmentList list = {batch, clusters, shape, space, view};
    uint64_t in_pieces = cluster->slabs & (cluster->carved | cluster->oversized) & ~cluster->cut_away;
    for (uint64_t rest = in_pieces; rest; rest &= rest - 1) {
        const Part *part = &shape->parts[first_part(index, rest)];
        add_uncut_flats(&list, &shape->faces[part->face], part->group, 0, &(int){0});
    }
}
