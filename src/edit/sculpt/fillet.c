#include "edit/sculpt/fillet.h"

#include "base/allocate.h"
#include "edit/session/hidden.h"
#include "edit/topology/split.h"
#include "geom/rotation.h"

static const double STEP = PI / 24;       // the most that an arc turns at a node
static const double LEAST_TURN = PI / 18; // less is a curve already, and as near a half turn there is no room
static const double EDGE_SHARE = 0.999;   // that arcs may take, so that no two nodes meet

typedef struct {
    uint32_t node, neighbours[2];
    Vec3 position, ways[2]; // toward the neighbours, of length 1
    double turn;
} Corner;

static bool find_neighbours(const Scene *scene, uint32_t node, uint32_t neighbours[2])
{
    int count = 0;
    for (Member m = member_first(scene, node); m != NO_INDEX; m = member_next(scene, m, node)) {
        for (int end = 0; end < member_size(m); end++) {
            uint32_t other = member_nodes(scene, m)[end];
            if (other == node || (member_is_face(m) && (edge_rim_face(scene, node, other) == NO_INDEX ||
                                                        edge_segment(scene, node, other) != NO_INDEX)))
                continue;
            if (count == 2)
                return false;
            neighbours[count++] = other;
        }
    }
    return count == 2;
}

// The edges come in an order that the mirror keeps, so that twins' faces are cut alike.
static bool find_corner(const EditSession *session, uint32_t node, Corner *corner)
{
    uint32_t ends[2];
    if (node == NO_INDEX || hidden_needs_node(session->scene, node) || !find_neighbours(session->scene, node, ends))
        return false;
    Vec3 at = edit_session_position(session, node), ways[2];
    for (int i = 0; i < 2; i++)
        ways[i] = vec3_normalize(vec3_sub(edit_session_position(session, ends[i]), at));
    int first = vec3_dot(vec3_sub(ways[0], ways[1]), (Vec3){at.x < 0 ? -1 : 1, sqrt(2), sqrt(3)}) < 0;
    *corner =
        (Corner){node, {ends[first], ends[!first]}, at, {ways[first], ways[!first]}, PI - vec3_angle(ways[0], ways[1])};
    return vec3_length(ways[0]) > 0 && vec3_length(ways[1]) > 0 && corner->turn > LEAST_TURN &&
           corner->turn < PI - LEAST_TURN;
}

// How far along each edge an arc of radius 1 begins.
static double setback(const Corner *corner)
{
    return tan(corner->turn / 2);
}

// To three digits.
static double largest_radius(const EditSession *session, const IndexSet *corners)
{
    double largest = SCENE_MAX_VALUE;
    Corner own, other;
    for (size_t i = 0; i < corners->count && find_corner(session, corners->members[i], &own); i++) {
        for (const uint32_t *end = own.neighbours; end < own.neighbours + 2; end++) {
            bool shares = index_set_has(corners, *end) && find_corner(session, *end, &other);
            double length = vec3_distance(own.position, edit_session_position(session, *end));
            largest = min_of(largest, EDGE_SHARE * length / (setback(&own) + (shares ? setback(&other) : 0)));
        }
    }
    double per_unit = pow(10, 2 - floor(log10(largest)));
    return floor(largest * per_unit) / per_unit;
}

static void take_point(FilletSet *fillets, DragSet *drag_set, EditSession *session, uint32_t node, FilletPoint point)
{
    if (!ARRAY_RESERVE(fillets->points, fillets->capacity, drag_set->count + 1))
        history_out_of_memory(&session->history);
    if (session->history.failed)
        return;
    fillets->points[drag_set->count] = point;
    drag_set_take(drag_set, session, node, NO_INDEX);
    selection_add_node(&session->selection, session->scene, node);
}

// The corner's own node becomes the middle of its arc.
static void round_corner(FilletSet *fillets, DragSet *drag_set, EditSession *session, const Corner *corner)
{
    int steps = (int)ceil(corner->turn / 2 / STEP - 1e-6);
    for (int side = 0; side < 2; side++) {
        Vec3 way = corner->ways[side], inward = vec3_normalize(vec3_across(corner->ways[!side], way));
        uint32_t node = corner->neighbours[side];
        for (int step = 0; step < steps && !session->history.failed; step++) {
            double angle = corner->turn / 2 * step / steps;
            node = split_edge(&session->history, corner->node, node, step == 0 ? 0.25 : 1 - 1.0 / (steps + 1 - step));
            Vec3 offset = vec3_step(vec3_scale(way, setback(corner) - sin(angle)), inward, 1 - cos(angle));
            take_point(fillets, drag_set, session, node, (FilletPoint){corner->position, offset});
        }
    }
    Vec3 bisector = vec3_normalize(vec3_add(corner->ways[0], corner->ways[1]));
    take_point(fillets, drag_set, session, corner->node,
               (FilletPoint){corner->position, vec3_scale(bisector, 1 / cos(corner->turn / 2) - 1)});
}

static void gather_corners(const EditSession *session, const IndexSet *nodes, IndexSet *corners)
{
    for (size_t i = 0; i < nodes->count; i++) {
        uint32_t pair[2] = {nodes->members[i], edit_session_twin(session, nodes->members[i])};
        for (int side = 0; side < 2; side++)
            if (find_corner(session, pair[side], &(Corner){0}))
                index_set_add(corners, pair[side]);
    }
}

void fillets_make(FilletSet *fillets, DragSet *drag_set, EditSession *session)
{
    IndexSet corners = {0};
    gather_corners(session, &session->selection.nodes, &corners);
    fillets->largest = largest_radius(session, &corners);
    if (corners.count > 0)
        selection_unpick(&session->selection);
    for (size_t i = 0; i < corners.count && !session->history.failed; i++) {
        Corner corner;
        if (find_corner(session, corners.members[i], &corner))
            round_corner(fillets, drag_set, session, &corner);
    }
    edit_session_release_set(session, &corners);
}

void fillets_lay(const FilletSet *fillets, DragSet *drag_set, EditSession *session, double radius)
{
    for (size_t i = 0; i < drag_set->count; i++)
        drag_set_place(drag_set, session, i, vec3_step(fillets->points[i].corner, fillets->points[i].offset, radius));
}
