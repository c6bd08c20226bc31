#include "edit/pose/attachments.h"

#include "base/allocate.h"
#include "base/containers/u32_list.h"
#include "edit/pose/node_map.h"
#include "edit/session/hidden.h"
#include "field/shape/neighbours.h"
#include "scene/poses/resting.h"

// How much shallower a piece may be in an end's sphere and count as resting on that, as a fraction of its radius.
static const double AT_END = 0.25;

typedef struct {
    double gap;
    uint32_t ends[2]; // of the capsule that it rests on; NO_INDEX when there is none
    int ball;         // the end whose ball alone would hold it, or -1
    bool alongside;   // it lies between the ends, rather than beyond one
} Rest;

typedef struct {
    size_t first, count; // its nodes, in Finder.seen
    Rest rest;
    bool taken;
} Piece;

typedef struct {
    DragSet *drag_set;
    EditSession *session;
    const Shape *shape; // with the hidden groups
    uint32_t joint;
    IndexSet seen;  // nodes whose piece has been looked at
    IndexSet parts; // of the current piece
    Piece *pieces;
    size_t count, capacity;
    NodeMap holders; // the held nodes and their twins
    U32List held_of; // their indices in the drag set
    size_t mapped;   // how many of the held are in `holders`
    bool failed;
} Finder;

static void add_live_part(const Shape *shape, uint32_t part, IndexSet *parts)
{
    if (part != NO_INDEX && shape->parts[part].alive)
        index_set_add(parts, part);
}

// Adds the parts of a node's segments and faces, or a lone node's own.
static void add_parts_at(const Finder *finder, uint32_t node, IndexSet *parts)
{
    const Scene *scene = finder->session->scene;
    const Shape *shape = finder->shape;
    if (node_is_lone(&scene->nodes[node]))
        add_live_part(shape, shape->part_of_node[node], parts);
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
        add_live_part(shape, shape->part_of_segment[s], parts);
    for (uint32_t f = scene->nodes[node].first_face; f != NO_INDEX; f = scene_next_face(scene, f, node))
        for (int which = 0; which < FACE_PARTS; which++)
            add_live_part(shape, *shape_face_part(shape, f, which), parts);
}

// Lists a piece's nodes in `own` and `seen`. False, stopping early, when it is too large or has a moving node.
static bool gather(Finder *finder, uint32_t start, IndexSet *own)
{
    const Scene *scene = finder->session->scene;
    bool loose = true, adds = false;
    index_set_clear(own);
    index_set_add(own, start);
    for (size_t i = 0; loose && i < own->count; i++) {
        uint32_t node = own->members[i];
        loose = !index_set_has(&finder->seen, node) && !index_set_has(&finder->drag_set->moving, node);
        for (Member m = member_first(scene, node); loose && m != NO_INDEX; m = member_next(scene, m, node)) {
            for (int end = 0; end < member_size(m); end++)
                index_set_add(own, member_nodes(scene, m)[end]);
            adds |= scene->groups[member_style(scene, m).group].op == GROUP_ADD;
            loose = !adds || own->count <= RESTING_MAX_NODES;
        }
    }
    for (size_t i = 0; i < own->count; i++)
        index_set_add(&finder->seen, own->members[i]);
    return loose;
}

static double thickness(const Capsule *capsule)
{
    return max_of(capsule->ra, capsule->rb);
}

static double part_thickness(const Shape *shape, const Part *part)
{
    return part->kind == PART_SLAB ? slab_thickest(shape_slab(shape, part)) : thickness(&part->capsule);
}

// What rests on a face follows its nearest corner.
static void try_rest_on_face(Rest *rest, const Capsule *attachment, const ShapeFace *face)
{
    RestingPoint point = resting_on_face(attachment, face->slab.corners, face->slab.radii);
    SlabSample at = slab_sample(point.center, &face->slab);
    int corner = at.weights[1] > at.weights[0];
    corner = at.weights[2] > at.weights[corner] ? 2 : corner;
    if (point.gap < rest->gap)
        *rest = (Rest){point.gap, {face->nodes[corner], face->nodes[corner]}, 0, false};
}

static void try_rest(Rest *rest, const Capsule *attachment, const Part *carrier)
{
    const Capsule *capsule = &carrier->capsule;
    RestingPoint point = resting_on_capsule(attachment, capsule);
    if (point.gap >= rest->gap)
        return;
    Vec3 p = point.center;
    double balls[2] = {capsule_end_sample(p, capsule, 0).distance, capsule_end_sample(p, capsule, 1).distance};
    double h = segment_projection(p, capsule->a, capsule->b);
    int end = balls[1] < balls[0];
    *rest = (Rest){point.gap,
                   {carrier->nodes[0], carrier->nodes[1]},
                   balls[end] <= capsule_distance(p, capsule) + AT_END * thickness(attachment) ? end : -1,
                   h > 0 && h < 1};
}

static Rest find_rest(Finder *finder, const IndexSet *own)
{
    const Shape *shape = finder->shape;
    double thickest = 0;
    index_set_clear(&finder->parts);
    for (size_t i = 0; i < own->count; i++)
        add_parts_at(finder, own->members[i], &finder->parts);
    for (size_t i = 0; i < finder->parts.count; i++) {
        const Part *part = &shape->parts[finder->parts.members[i]];
        thickest = max_of(thickest, part_is_solid(shape, part) ? part_thickness(shape, part) : 0);
    }
    Rest rest = {.gap = INFINITY, .ends = {NO_INDEX}};
    for (size_t i = 0; i < finder->parts.count; i++) {
        if (shape->parts[finder->parts.members[i]].kind == PART_SLAB) // Its sides stand for it.
            continue;
        const Capsule *attachment = &shape->parts[finder->parts.members[i]].capsule;
        double reach = shape->swell + RESTING_HOVER * thickness(attachment);
        Rest nearest = {.gap = min_of(rest.gap, reach), .ends = {NO_INDEX}};
        NeighbourWalk walk;
        neighbour_walk_start(&walk, shape, attachment, reach);
        for (Neighbour neighbour; neighbour_walk_next(&walk, &neighbour);) {
            const Part *carrier = &shape->parts[neighbour.part];
            if (index_set_has(own, carrier->nodes[0]) || !part_is_solid(shape, carrier) ||
                !(part_thickness(shape, carrier) > thickest))
                continue;
            if (carrier->kind == PART_SLAB)
                try_rest_on_face(&nearest, attachment, &shape->faces[carrier->face]);
            else
                try_rest(&nearest, attachment, carrier);
        }
        rest = nearest.ends[0] != NO_INDEX ? nearest : rest;
    }
    return rest;
}

static void find_piece_of(Finder *finder, uint32_t part, IndexSet *own)
{
    uint32_t node = finder->shape->parts[part].nodes[0];
    size_t first = finder->seen.count;
    if (index_set_has(&finder->drag_set->moving, node) || index_set_has(&finder->seen, node) ||
        !gather(finder, node, own))
        return;
    Rest rest = find_rest(finder, own);
    finder->failed |= own->failed || finder->seen.failed || finder->parts.failed ||
                      !ARRAY_RESERVE(finder->pieces, finder->capacity, finder->count + 1);
    if (!finder->failed && rest.ends[0] != NO_INDEX)
        finder->pieces[finder->count++] = (Piece){first, own->count, rest, false};
}

static void find_pieces_on(Finder *finder, const Part *carrier, IndexSet *own)
{
    const Shape *shape = finder->shape;
    double reach = shape->swell + RESTING_HOVER * part_thickness(shape, carrier);
    NeighbourWalk walk;
    neighbour_walk_start(&walk, shape, &carrier->capsule, reach);
    for (Neighbour neighbour; neighbour_walk_next(&walk, &neighbour);)
        find_piece_of(finder, neighbour.part, own);
    if (!shape->has_paint) // That is no part's neighbour.
        return;
    TreeWalk paint_walk;
    tree_walk_start(&paint_walk, &shape->tree, box_grow(capsule_box(&carrier->capsule), reach));
    for (uint32_t part; tree_walk_next(&paint_walk, &part);)
        if (shape->parts[part].alive && shape_group_of(shape, part)->paint)
            find_piece_of(finder, part, own);
}

// The index in the drag set of the held node that a node is, or is the twin of. NO_INDEX when there is none.
static uint32_t holder_of(Finder *finder, uint32_t node)
{
    for (; finder->mapped < finder->drag_set->count && !finder->failed; finder->mapped++) {
        const Held *held = &finder->drag_set->held[finder->mapped];
        uint32_t place = (uint32_t)finder->mapped, nodes[] = {held->node, held->twin};
        for (int i = 0; i < (held->twin == NO_INDEX || held->twin == held->node ? 1 : 2); i++)
            finder->failed |=
                !u32_list_append(&finder->held_of, &place, 1) || !node_map_add(&finder->holders, nodes[i]);
    }
    uint32_t number = finder->failed ? NO_INDEX : node_map_find(&finder->holders, node);
    return number == NO_INDEX ? NO_INDEX : finder->held_of.items[number];
}

static bool is_joint(const Finder *finder, uint32_t node)
{
    return finder->joint != NO_INDEX &&
           (node == finder->joint || edit_session_twin(finder->session, node) == finder->joint);
}

// The end of its carrier whose motion a piece follows, or -1 when it stays.
static int carrying_end(Finder *finder, Rest rest)
{
    uint32_t holders[2] = {holder_of(finder, rest.ends[0]), holder_of(finder, rest.ends[1])};
    int outer = holders[1] < holders[0]; // A chain is taken from its tip, so this end's bone is the segment.
    if (holders[!outer] != NO_INDEX)
        return rest.ball < 0 || rest.alongside ? outer : rest.ball;
    bool follows = rest.ball < 0 ? is_joint(finder, rest.ends[!outer]) : rest.ball == outer;
    return holders[outer] != NO_INDEX && follows ? outer : -1;
}

static void take_if_carried(Finder *finder, Piece *piece)
{
    DragSet *drag_set = finder->drag_set;
    int end = carrying_end(finder, piece->rest);
    uint32_t holder = end < 0 ? NO_INDEX : holder_of(finder, piece->rest.ends[end]);
    if (holder == NO_INDEX || index_set_has(&drag_set->bodies.locked, piece->rest.ends[end]))
        return;
    bool on_twin = drag_set->held[holder].node != piece->rest.ends[end];
    for (size_t i = 0; i < piece->count; i++)
        drag_set_take_carried(drag_set, finder->session, finder->seen.members[piece->first + i], holder, on_twin);
    piece->taken = true;
}

void attachments_take(DragSet *drag_set, EditSession *session, uint32_t joint)
{
    drag_set_take_hanging(drag_set, session);
    Finder finder = {
        .drag_set = drag_set, .session = session, .shape = edit_session_unhidden_shape(session), .joint = joint};
    finder.failed = !finder.shape;
    IndexSet own = {0}, searched = {0};
    for (size_t i = 0; i < drag_set->moving.count && !finder.failed;) {
        size_t first = searched.count;
        for (; i < drag_set->moving.count; i++)
            add_parts_at(&finder, drag_set->moving.members[i], &searched);
        for (size_t part = first; part < searched.count; part++)
            find_pieces_on(&finder, &finder.shape->parts[searched.members[part]], &own);
        for (size_t piece = 0; piece < finder.count; piece++)
            if (!finder.pieces[piece].taken)
                take_if_carried(&finder, &finder.pieces[piece]);
    }
    if (finder.failed || searched.failed)
        history_out_of_memory(&session->history);
    index_set_release(&own);
    index_set_release(&searched);
    index_set_release(&finder.seen);
    index_set_release(&finder.parts);
    node_map_release(&finder.holders);
    free(finder.held_of.items);
    free(finder.pieces);
}
