#include "edit/topology/own_radius.h"

#include "base/allocate.h"

OwnRadiusState own_radius_state(const EditSession *session)
{
    const Scene *scene = session->scene;
    OwnRadiusState state = OWN_RADIUS_NO_MEMBER;
    for (size_t i = 0; i < session->selection.nodes.count; i++) {
        uint32_t node = session->selection.nodes.members[i];
        for (Member m = member_first(scene, node); m != NO_INDEX; m = member_next(scene, m, node)) {
            if (!selection_has_member(&session->selection, scene, m))
                continue;
            if (!member_style(scene, m).has_radii)
                return OWN_RADIUS_NOT_ALL;
            state = OWN_RADIUS_ALL;
        }
    }
    return state;
}

static void make_own(EditSession *session, Member member)
{
    Scene *scene = session->scene;
    FaceStyle style = member_style(scene, member);
    if (style.has_radii || !member_keep_style(&session->history, member))
        return;
    for (int end = 0; end < member_size(member); end++)
        style.radii[end] = member_radius_at(scene, member, member_nodes(scene, member)[end]);
    style.has_radii = true;
    member_set_style(scene, member, style);
}

void own_radius_protect_hidden(EditSession *session, uint32_t node)
{
    const Scene *scene = session->scene;
    for (Member m = member_first(scene, node); m != NO_INDEX; m = member_next(scene, m, node))
        if (!member_is_shown(scene, m))
            make_own(session, m);
}

static void set_node_radius(EditSession *session, uint32_t node, double radius)
{
    own_radius_protect_hidden(session, node);
    NodeData data = session->scene->nodes[node].data;
    data.style.radius = radius;
    if (history_keep_style(&session->history, node))
        scene_set_node(session->scene, node, data);
}

static void use_node_radii(EditSession *session, Member member)
{
    Scene *scene = session->scene;
    MemberData old = member_data(scene, member);
    for (int end = 0; end < old.size && old.style.has_radii; end++)
        if (scene->nodes[old.nodes[end]].data.style.radius == 0) // The member would vanish there.
            set_node_radius(session, old.nodes[end], old.style.radii[end]);
    if (member_keep_style(&session->history, member))
        member_set_style(scene, member, (FaceStyle){.group = old.style.group});
}

void own_radius_set(EditSession *session, bool own)
{
    IndexSet members = {0};
    selection_gather_members(&session->selection, session->scene, &members);
    edit_session_add_twin_members(session, &members);
    if (own && members.count > 0)
        edit_session_adopt_default_radius(session);
    for (size_t i = 0; i < members.count; i++)
        (own ? make_own : use_node_radii)(session, members.members[i]);
    edit_session_release_set(session, &members);
}

// The shown members that resizing a node applies to: the selected ones, or else all.
typedef struct {
    bool any_selected, all_selected;
    bool use_node;    // one of them has the node's radius, or there are none
    bool changes_own; // the own radii among them change
    double least_own, most_own;
} MembersAtNode;

static MembersAtNode members_at(const EditSession *session, uint32_t node)
{
    const Scene *scene = session->scene;
    MembersAtNode found[2] = {{.least_own = INFINITY}, {.any_selected = true, .least_own = INFINITY}};
    uint32_t counts[2] = {0, 0}; // of the unselected members, and of the selected
    bool any_own = scene->segments_with_radii > 0 || scene->faces_with_radii > 0;
    for (Member m = member_first(scene, node); m != NO_INDEX && any_own; m = member_next(scene, m, node)) {
        if (!member_is_shown(scene, m))
            continue;
        bool selected = selection_has_member(&session->selection, scene, m);
        MembersAtNode *kind = &found[selected];
        counts[selected]++;
        kind->use_node |= !member_style(scene, m).has_radii;
        if (member_style(scene, m).has_radii) {
            kind->least_own = min_of(kind->least_own, member_radius_at(scene, m, node));
            kind->most_own = max_of(kind->most_own, member_radius_at(scene, m, node));
        }
    }
    MembersAtNode at = found[counts[1] > 0];
    at.use_node |= counts[0] + counts[1] == 0;
    at.all_selected = counts[1] == scene->nodes[node].degree + scene->nodes[node].face_degree;
    at.changes_own = at.least_own < INFINITY && (at.any_selected || !at.use_node);
    return at;
}

double own_radius_at(const EditSession *session, uint32_t node)
{
    MembersAtNode at = members_at(session, node);
    double radius = at.use_node ? edit_session_radius(session, node) : 0;
    return radius == 0 && at.changes_own ? at.most_own : radius;
}

bool own_radius_uses_node(const EditSession *session, uint32_t node)
{
    return members_at(session, node).use_node;
}

double own_radius_of_selection(const EditSession *session)
{
    const IndexSet *nodes = &session->selection.nodes;
    double radius = own_radius_at(session, nodes->members[0]);
    for (size_t i = 0; i < nodes->count; i++) {
        MembersAtNode at = members_at(session, nodes->members[i]);
        if ((at.use_node && edit_session_radius(session, nodes->members[i]) != radius) ||
            (at.changes_own && (at.least_own != radius || at.most_own != radius)))
            return NAN;
    }
    return radius;
}

static void list_end(EditSession *session, Member member, uint32_t node, double start, OwnEndList *list)
{
    if (member == NO_INDEX || !member_style(session->scene, member).has_radii)
        return;
    if (ARRAY_RESERVE(list->ends, list->capacity, list->count + 1))
        list->ends[list->count++] = (OwnEnd){member, member_corner(session->scene, member, node), start};
    else
        history_out_of_memory(&session->history);
}

static bool has_all_nodes(const IndexSet *nodes, const Scene *scene, Member member)
{
    for (int end = 0; end < member_size(member); end++)
        if (!index_set_has(nodes, member_nodes(scene, member)[end]))
            return false;
    return true;
}

static bool scales_hidden(const Scene *scene, Member member, ResizeScope scope)
{
    return scope.locked && !member_is_shown(scene, member) && has_all_nodes(scope.nodes, scene, member);
}

// Lists the ends of the hidden members that are scaled. Returns whether one of them uses the node's radius.
static bool list_hidden_ends(EditSession *session, uint32_t node, ResizeScope scope, OwnEndList *list)
{
    const Scene *scene = session->scene;
    bool use_node = false;
    for (Member m = member_first(scene, node); m != NO_INDEX; m = member_next(scene, m, node)) {
        if (scales_hidden(scene, m, scope)) {
            use_node |= !member_style(scene, m).has_radii;
            list_end(session, m, node, member_radius_at(scene, m, node), list);
        }
    }
    return use_node;
}

static void protect_unscaled(EditSession *session, uint32_t node, ResizeScope scope)
{
    const Scene *scene = session->scene;
    for (Member m = member_first(scene, node); m != NO_INDEX; m = member_next(scene, m, node))
        if (!member_is_shown(scene, m) && !scales_hidden(scene, m, scope))
            make_own(session, m);
}

// Whether a member joins nodes that are being resized, such as those of a limb, without their being selected. A
// segment between twins does not.
static bool is_within(const EditSession *session, Member member, uint32_t node, uint32_t twin, ResizeScope scope)
{
    const Scene *scene = session->scene;
    if (!member_is_face(member) && scene_other_end(scene, member_slot(member), node) == twin)
        return false;
    return has_all_nodes(scope.nodes, scene, member) && !has_all_nodes(&session->selection.nodes, scene, member);
}

ResizeTargets own_radius_find_targets(EditSession *session, uint32_t node, uint32_t twin, ResizeScope scope,
                                      OwnEndList *list)
{
    const Scene *scene = session->scene;
    bool has_twin = twin != NO_INDEX && twin != node;
    if (scope.locked ? index_set_has(scope.locked, node) || index_set_has(scope.locked, twin)
                     : !selection_can_take(scene, node))
        return (ResizeTargets){0};
    MembersAtNode at = members_at(session, node);
    ResizeTargets targets = {.first_end = (uint32_t)list->count,
                             .node = at.use_node || at.all_selected,
                             .node_start = edit_session_radius(session, node)};
    for (Member m = member_first(scene, node); m != NO_INDEX; m = member_next(scene, m, node)) {
        bool applies = at.any_selected ? selection_has_member(&session->selection, scene, m) : at.changes_own;
        if (!member_is_shown(scene, m) || !(applies || is_within(session, m, node, twin, scope)))
            continue;
        if (!member_style(scene, m).has_radii) {
            targets.node = true;
            continue;
        }
        list_end(session, m, node, member_radius_at(scene, m, node), list);
        if (twin != NO_INDEX)
            list_end(session, edit_session_twin_member(session, m), twin, member_radius_at(scene, m, node), list);
    }
    targets.node |= list_hidden_ends(session, node, scope, list);
    targets.node |= has_twin && list_hidden_ends(session, twin, scope, list);
    targets.end_count = (uint32_t)list->count - targets.first_end;
    for (int side = 0; targets.node && side <= has_twin; side++)
        protect_unscaled(session, side ? twin : node, scope);
    return targets;
}
