#include "edit/topology/coincident.h"

#include "base/allocate.h"
#include "edit/topology/edit.h"

// As a fraction of the coordinates' size. It allows for the rounding of a rotation.
static const double TOLERANCE = 1e-12;

// The node that remains takes over the other's place in the selection.
static void merge(EditSession *session, uint32_t node, uint32_t into)
{
    if (edit_merge_node(session, node, into) && index_set_has(&session->selection.nodes, node))
        selection_add_node(&session->selection, session->scene, into);
}

static void merge_twins(EditSession *session)
{
    const Node *nodes = session->scene->nodes;
    const IndexSet *pairs = &session->meeting_twins;
    for (size_t i = 0; i + 1 < pairs->count; i += 2) {
        uint32_t node = pairs->members[i], twin = pairs->members[i + 1];
        if (nodes[node].alive && nodes[twin].alive && vec3_equal(nodes[node].data.position, nodes[twin].data.position))
            merge(session, twin, node);
    }
}

// A forest over the copies, in which each points to an older node that it coincides with, or to itself.
typedef struct {
    const EditSession *session;
    uint32_t first;  // the oldest copy
    uint32_t *older; // by node, from `first`
    double tolerance;
} Matches;

static uint32_t oldest_match(Matches *matches, uint32_t node)
{
    uint32_t oldest = node;
    while (oldest >= matches->first && matches->older[oldest - matches->first] != oldest)
        oldest = matches->older[oldest - matches->first];
    if (node >= matches->first)
        matches->older[node - matches->first] = oldest;
    return oldest;
}

static void match_nodes(Matches *matches, uint32_t a, uint32_t b)
{
    a = oldest_match(matches, a);
    b = oldest_match(matches, b);
    if (index_set_has(&matches->session->copies, a > b ? a : b))
        matches->older[(a > b ? a : b) - matches->first] = a > b ? b : a;
}

static bool ends_coincide(const Matches *matches, const Part *a, int a_end, const Part *b, int b_end)
{
    const Capsule *first = &a->capsule, *second = &b->capsule;
    return vec3_distance(a_end ? first->b : first->a, b_end ? second->b : second->a) <= matches->tolerance &&
           (a_end ? first->rb : first->ra) == (b_end ? second->rb : second->ra);
}

static uint32_t newer_node(const Part *part)
{
    return part->nodes[part->nodes[1] > part->nodes[0]];
}

static bool is_older(const Part *other, const Part *part)
{
    if (part->kind == PART_SIDE || other->kind == PART_SIDE)
        return part->kind == PART_NODE || newer_node(other) < newer_node(part);
    return other->segment != part->segment ? other->segment < part->segment : other->nodes[0] < part->nodes[0];
}

// Looks for an older part that holds this one: the same segment or side, or for a lone node any end.
static void match_part(Matches *matches, const Part *part)
{
    const Shape *shape = matches->session->shape;
    TreeWalk walk;
    tree_walk_start(&walk, &shape->tree, box_of_sphere(part->capsule.b, matches->tolerance));
    for (uint32_t index; tree_walk_next(&walk, &index);) {
        const Part *other = &shape->parts[index];
        bool is_like = other->alive && other->kind != PART_SLAB && other->group == part->group;
        for (int end = 0; end < 2 && is_like && is_older(other, part); end++) {
            bool is_lone = part->kind == PART_NODE;
            if (!ends_coincide(matches, part, 0, other, end) ||
                (!is_lone && !ends_coincide(matches, part, 1, other, !end)))
                continue;
            match_nodes(matches, part->nodes[0], other->nodes[end]);
            match_nodes(matches, part->nodes[1], other->nodes[is_lone ? end : !end]);
            return;
        }
    }
}

static void match_copy(Matches *matches, uint32_t node)
{
    const EditSession *session = matches->session;
    const Scene *scene = session->scene;
    const Shape *shape = session->shape;
    if (node_is_lone(&scene->nodes[node]) && shape->part_of_node[node] != NO_INDEX)
        match_part(matches, &shape->parts[shape->part_of_node[node]]);
    for (Member m = member_first(scene, node); m != NO_INDEX; m = member_next(scene, m, node)) {
        for (int side = 0; side < (member_is_face(m) ? 3 : 1); side++) {
            uint32_t a = member_nodes(scene, m)[side], b = member_nodes(scene, m)[(side + 1) % member_size(m)];
            uint32_t other = a == node ? b : b == node ? a : node;
            uint32_t part = member_is_face(m) ? *shape_face_part(shape, member_slot(m), side)
                                              : shape->part_of_segment[member_slot(m)];
            double length = vec3_distance(edit_session_position(session, a), edit_session_position(session, b));
            if (!index_set_has(&session->copies, other) && length <= matches->tolerance)
                match_nodes(matches, node, other);
            else if (other < node && part != NO_INDEX && shape->parts[part].alive)
                match_part(matches, &shape->parts[part]);
        }
    }
}

static void merge_copies(EditSession *session)
{
    const Scene *scene = session->scene;
    const IndexSet *copies = &session->copies;
    Matches matches = {session, copies->members[0], NULL, 0};
    matches.older = allocate_resized(NULL, scene->node_slots - matches.first, sizeof *matches.older);
    if (!matches.older || !shape_update(session->shape, scene, NULL)) {
        history_out_of_memory(&session->history);
        free(matches.older);
        return;
    }
    Box box = session->shape->tree.nodes[0].box;
    matches.tolerance = box_is_empty(box) ? 0 : TOLERANCE * max_of(vec3_length(box.low), vec3_length(box.high));
    for (uint32_t node = matches.first; node < scene->node_slots; node++)
        matches.older[node - matches.first] = node;
    for (size_t i = 0; i < copies->count; i++)
        if (scene->nodes[copies->members[i]].alive)
            match_copy(&matches, copies->members[i]);
    bool any_merged = false, adds_any = false;
    for (size_t i = 0; i < copies->count; i++) {
        uint32_t node = copies->members[i], into = oldest_match(&matches, node);
        any_merged |= into != node;
        merge(session, node, into);
        adds_any |= scene->nodes[node].alive;
    }
    adds_any |= scene->segment_count + scene->face_count != session->members_before; // as in completing a ring
    if (any_merged && !adds_any && !session->history.failed)
        history_cancel(&session->history);
    free(matches.older);
}

void coincident_merge(EditSession *session)
{
    if (session->copies.failed || session->meeting_twins.failed)
        history_out_of_memory(&session->history);
    merge_twins(session);
    if (session->copies.count > 0 && !session->history.failed)
        merge_copies(session);
}
