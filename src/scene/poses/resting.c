#include "scene/poses/resting.h"

#include "base/allocate.h"
#include "geom/tree.h"
#include "scene/measure.h"

#include <string.h>

enum { SAMPLES = 8 };                 // steps along a loose capsule
static const double TIE_BREAK = 1e-3; // Segments that share a ball tie, and the one with the nearer axis wins.

// A segment, a face or a lone node.
typedef struct {
    uint32_t nodes[3];
    int count; // 0 if it is not in the scene
    double radii[3], thickness;
    bool solid;
} Element;

typedef struct {
    double thickness; // of its solid elements
    double gap;       // to its carrier so far
    uint32_t piece;
    bool has_solids;
    bool is_gripped; // by a carrier that is no thicker than all of it
} PieceState;

typedef struct {
    Rig *rig;
    const Scene *scene;
    double least_radius, swell;
    Tree tree; // over the elements
    PieceState *pieces;
} Finder;

static int sample_steps(const Capsule *loose)
{
    return vec3_equal(loose->a, loose->b) ? 0 : SAMPLES;
}

RestingPoint resting_on_capsule(const Capsule *loose, const Capsule *carrier)
{
    RestingPoint best = {.gap = INFINITY};
    for (int step = 0; step <= sample_steps(loose); step++) {
        Vec3 p = vec3_mix(loose->a, loose->b, (double)step / SAMPLES);
        double gap = capsule_distance(p, carrier) - mix(loose->ra, loose->rb, (double)step / SAMPLES) +
                     TIE_BREAK * distanceToSegment(p, carrier->a, carrier->b);
        best = gap < best.gap ? (RestingPoint){gap, p} : best;
    }
    return best;
}

RestingPoint resting_on_face(const Capsule *loose, const Vec3 corners[3], const double radii[3])
{
    RestingPoint best = {.gap = INFINITY};
    Anchor at = {.nodes = {0, 1, 2}, .count = 3};
    for (int step = 0; step <= sample_steps(loose); step++) {
        Vec3 p = vec3_mix(loose->a, loose->b, (double)step / SAMPLES);
        anchor_move_near(&at, corners, p);
        // The larger tie-break leaves what lies on a segment along the face's side to that segment.
        double radius = at.weights[0] * radii[0] + at.weights[1] * radii[1] + at.weights[2] * radii[2];
        double gap = (1 + TIE_BREAK) * vec3_distance(p, anchor_point(&at, corners)) - (1 - TIE_BREAK) * radius -
                     mix(loose->ra, loose->rb, (double)step / SAMPLES);
        best = gap < best.gap ? (RestingPoint){gap, p} : best;
    }
    return best;
}

static uint32_t element_count(const Scene *scene)
{
    return scene->segment_slots + scene->face_slots + scene->node_slots;
}

// The elements are the segments' slots, then the faces', and then the nodes'.
static Element element_at(const Finder *finder, uint32_t index)
{
    const Scene *scene = finder->scene;
    Element element = {0};
    uint32_t group = 0, face = index - scene->segment_slots, node = face - scene->face_slots;
    if (index < scene->segment_slots) {
        group = scene->segments[index].style.group;
        for (; scene->segments[index].alive && element.count < 2; element.count++) {
            element.nodes[element.count] = scene->segments[index].nodes[element.count];
            element.radii[element.count] = scene_segment_radius(scene, index, element.count);
        }
    } else if (face < scene->face_slots) {
        group = scene->faces[face].style.group;
        for (; scene->faces[face].alive && element.count < 3; element.count++) {
            element.nodes[element.count] = scene->faces[face].nodes[element.count];
            element.radii[element.count] = scene_face_radius(scene, face, element.count);
        }
    } else if (node_is_lone(&scene->nodes[node])) {
        group = scene->nodes[node].data.style.group;
        element = (Element){{node}, 1, .radii = {scene->nodes[node].data.style.radius}};
    }
    for (int i = 0; i < element.count; i++) {
        element.radii[i] = max_of(element.radii[i], finder->least_radius);
        element.thickness = max_of(element.thickness, element.radii[i]);
    }
    element.solid = element.count > 0 && scene->groups[group].op == GROUP_ADD;
    return element;
}

// From one of its nodes to the next.
static Capsule side_of(const Finder *finder, const Element *element, int side)
{
    int next = (side + 1) % element->count;
    return (Capsule){finder->rig->rest[element->nodes[side]], finder->rig->rest[element->nodes[next]],
                     element->radii[side], element->radii[next]};
}

static Box box_of_solid(const void *context, uint32_t index)
{
    const Finder *finder = context;
    Element element = element_at(finder, index);
    Box box = box_empty();
    for (int i = 0; element.solid && i < element.count; i++)
        box = box_union(box, box_of_sphere(finder->rig->rest[element.nodes[i]], element.radii[i]));
    return box;
}

// How far the surface may lie outside the capsules, as Shape.swell.
static double swell_of(const Scene *scene)
{
    double blend = 0, soft = 0;
    for (uint32_t place = 0; place < scene->settings.group_count; place++) {
        uint32_t slot = scene->settings.group_order[place];
        if (scene->groups[slot].op == GROUP_ADD) {
            blend = max_of(blend, scene_group_blend(scene, slot));
            soft += place > 0 ? 0.25 * scene->groups[slot].soft : 0;
        }
    }
    return blend + soft;
}

static RestingPoint resting_on(const Finder *finder, const Capsule *loose, const Element *carrier)
{
    const Vec3 *rest = finder->rig->rest;
    if (carrier->count == 3)
        return resting_on_face(
            loose, (Vec3[]){rest[carrier->nodes[0]], rest[carrier->nodes[1]], rest[carrier->nodes[2]]}, carrier->radii);
    Capsule capsule = side_of(finder, carrier, 0);
    return resting_on_capsule(loose, &capsule);
}

static void try_carriers(Finder *finder, uint32_t piece, const Capsule *loose, bool is_solid)
{
    Rig *rig = finder->rig;
    PieceState *state = &finder->pieces[piece];
    double reach = finder->swell + RESTING_HOVER * max_of(loose->ra, loose->rb);
    TreeWalk walk;
    tree_walk_start(&walk, &finder->tree, box_grow(capsule_box(loose), reach));
    for (uint32_t index; tree_walk_next(&walk, &index);) {
        Element carrier = element_at(finder, index);
        bool grips = !(carrier.thickness > state->thickness);
        if (!carrier.solid ||
            (grips && !(is_solid && carrier.thickness > max_of(loose->ra, loose->rb) &&
                        finder->pieces[rig->piece_of[carrier.nodes[0]]].thickness > state->thickness)))
            continue;
        RestingPoint point = resting_on(finder, loose, &carrier);
        bool is_better = grips == state->is_gripped ? point.gap < state->gap : !grips || state->gap == INFINITY;
        if (!is_better || !(point.gap < (grips ? 0 : reach)))
            continue;
        state->gap = point.gap;
        state->is_gripped = grips;
        Anchor anchor = {{carrier.nodes[0], carrier.nodes[1], carrier.nodes[2]}, .count = carrier.count};
        rig_put_outer_first(rig, &anchor);
        anchor.count = carrier.count == 3 ? 3 : 1;
        anchor_move_near(&anchor, rig->rest, point.center);
        rig->pieces[piece].carrier = anchor;
    }
}

static bool may_rest(const Finder *finder, uint32_t piece, double thickest)
{
    return finder->pieces[piece].thickness < thickest &&
           (!finder->pieces[piece].has_solids || finder->rig->pieces[piece].count <= RESTING_MAX_NODES);
}

// Returns the greatest thickness.
static double measure_pieces(Finder *finder)
{
    double thickest = 0;
    for (uint32_t piece = 0; piece < finder->rig->piece_count; piece++)
        finder->pieces[piece] = (PieceState){.gap = INFINITY, .piece = piece};
    for (uint32_t index = 0; index < element_count(finder->scene); index++) {
        Element element = element_at(finder, index);
        if (!element.solid)
            continue;
        PieceState *state = &finder->pieces[finder->rig->piece_of[element.nodes[0]]];
        state->has_solids = true;
        state->thickness = max_of(state->thickness, element.thickness);
        thickest = max_of(thickest, element.thickness);
    }
    return thickest;
}

static int compare_pieces(const void *first, const void *second)
{
    const PieceState *a = first, *b = second;
    return a->thickness != b->thickness ? (a->thickness < b->thickness) - (a->thickness > b->thickness)
                                        : (a->piece > b->piece) - (a->piece < b->piece);
}

// A carrier's piece is thicker than what it carries, so the thickest go first.
static bool sort_pieces(Finder *finder)
{
    Rig *rig = finder->rig;
    uint32_t *order = allocate_zeroed(rig->node_slots, sizeof *order), count = 0;
    RigPiece *pieces = allocate_zeroed(rig->piece_count, sizeof *pieces);
    if (!order || !pieces) {
        free(order);
        free(pieces);
        return false;
    }
    qsort(finder->pieces, rig->piece_count, sizeof *finder->pieces, compare_pieces);
    for (uint32_t piece = 0; piece < rig->piece_count; piece++) {
        RigPiece old = rig->pieces[finder->pieces[piece].piece];
        pieces[piece] = (RigPiece){count, old.count, old.carrier};
        for (uint32_t i = 0; i < old.count; i++) {
            order[count] = rig->order[old.first + i];
            rig->piece_of[order[count++]] = piece;
        }
    }
    free(rig->order);
    free(rig->pieces);
    rig->order = order;
    rig->pieces = pieces;
    return true;
}

bool resting_find_carriers(Rig *rig, const Scene *scene)
{
    if (rig->piece_count < 2)
        return true;
    Finder finder = {rig, scene, scene_has_radii(scene) ? 0 : scene_default_radius(scene), swell_of(scene),
                     .pieces = allocate_zeroed(rig->piece_count, sizeof(PieceState))};
    bool ok = finder.pieces != NULL;
    double thickest = ok ? measure_pieces(&finder) : 0;
    for (uint32_t index = 0; ok && index < element_count(scene); index++) {
        Element element = element_at(&finder, index);
        if (element.count == 0 || !may_rest(&finder, rig->piece_of[element.nodes[0]], thickest))
            continue;
        ok = finder.tree.nodes || tree_build(&finder.tree, element_count(scene), (TreeSource){box_of_solid, &finder});
        for (int side = 0; ok && side < (element.count == 3 ? 3 : 1); side++) {
            Capsule loose = side_of(&finder, &element, side);
            try_carriers(&finder, rig->piece_of[element.nodes[0]], &loose, element.solid);
        }
    }
    ok = ok && sort_pieces(&finder);
    tree_release(&finder.tree);
    free(finder.pieces);
    return ok;
}
