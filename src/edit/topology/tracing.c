#include "edit/topology/tracing.h"

#include "edit/pose/limb.h"
#include "edit/session/drag_set.h"
#include "edit/topology/reroot.h"
#include "scene/swc_types.h"

static const double STEM_SHARE = 0.25; // of a soma's radius, at most

static int32_t type_beside(const NodeData *model)
{
    return swc_is_soma(model) ? SWC_BASAL_DENDRITE : model->style.type;
}

// The mean radius of the stems that a soma has already.
static double stem_radius(const Scene *scene, uint32_t soma)
{
    double sum = 0, count = 0, most = STEM_SHARE * scene->nodes[soma].data.style.radius;
    for (uint32_t s = scene->nodes[soma].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, soma)) {
        const NodeData *stem = &scene->nodes[scene_other_end(scene, s, soma)].data;
        sum += swc_is_soma(stem) ? 0 : stem->style.radius;
        count += !swc_is_soma(stem);
    }
    return sum > 0 ? min_of(sum / count, most) : most;
}

void tracing_take_after(const Scene *scene, uint32_t model, NodeData *data)
{
    const NodeData *like = &scene->nodes[model].data;
    if (!like->style.has_type)
        return;
    data->style.has_type = true;
    data->style.type = type_beside(like);
    data->style.radius = swc_is_soma(like) ? stem_radius(scene, model) : like->style.radius;
}

// True if that changed it.
static bool set_type(History *history, uint32_t node, int32_t type)
{
    NodeData data = history->scene->nodes[node].data;
    if ((data.style.has_type && data.style.type == type) || !history_keep_style(history, node))
        return false;
    data.style.type = type;
    data.style.has_type = true;
    scene_set_node(history->scene, node, data);
    return true;
}

void tracing_type_lone_end(History *history, uint32_t a, uint32_t b)
{
    const Node *nodes = history->scene->nodes;
    for (int end = 0; end < 2; end++) {
        uint32_t node = end ? b : a, other = end ? a : b;
        if (nodes[node].degree == 0 && swc_type_of(&nodes[node].data) == SWC_UNDEFINED &&
            nodes[other].data.style.has_type)
            set_type(history, node, type_beside(&nodes[other].data));
    }
}

void tracing_set_type(EditSession *session, int32_t type)
{
    DragSet drag_set = {0};
    drag_set_take_selection(&drag_set, session, selection_last_node(&session->selection));
    for (size_t i = 0; i < drag_set.moving.count; i++)
        set_type(&session->history, drag_set.moving.members[i], type);
    drag_set_release(&drag_set);
}

size_t tracing_spread_type(EditSession *session)
{
    const Scene *scene = session->scene;
    uint32_t picked = selection_last_node(&session->selection),
             starts[2] = {picked, edit_session_twin(session, picked)};
    int32_t type = swc_type_of(&scene->nodes[picked].data);
    size_t changed = 0;
    for (int side = 0; side < 2 && starts[side] != NO_INDEX; side++) {
        Limb limb;
        if (!limb_find(&limb, scene, starts[side]))
            history_out_of_memory(&session->history);
        for (size_t i = 0; i < limb.nodes.count; i++)
            if (!swc_is_soma(&scene->nodes[limb.nodes.members[i]].data))
                changed += set_type(&session->history, limb.nodes.members[i], type);
        limb_release(&limb);
    }
    return changed;
}

void tracing_join(EditSession *session, PieceGap gap)
{
    uint32_t parent = gap.other_leads ? gap.other : gap.node, child = gap.other_leads ? gap.node : gap.other;
    tracing_type_lone_end(&session->history, parent, child);
    if (session->scene->nodes[child].data.style.has_type)
        reroot_at(&session->history, child);
    history_add_segment(&session->history, parent, child, 0, edit_session_style_at(session, child));
}
