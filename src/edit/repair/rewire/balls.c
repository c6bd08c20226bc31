#include "edit/repair/rewire/balls.h"

#include "base/allocate.h"
#include "base/containers/disjoint_sets.h"
#include "edit/topology/marks.h"
#include "geom/gap.h"
#include "geom/tree.h"
#include "scene/solids.h"
#include "scene/swc_types.h"

static bool covers(double radius, Ball ball)
{
    return radius >= ball.radius || !radii_differ(radius, ball.radius);
}

bool ball_is_covered(const Scene *scene, Ball ball, uint32_t node)
{
    const Node *held = &scene->nodes[node];
    for (uint32_t s = held->first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
        if (scene->segments[s].style.group == ball.group &&
            covers(scene_segment_radius(scene, s, scene->segments[s].nodes[1] == node), ball))
            return true;
    for (uint32_t f = held->first_face; f != NO_INDEX; f = scene_next_face(scene, f, node))
        if (scene->faces[f].style.group == ball.group &&
            covers(scene_face_radius(scene, f, face_corner_of(&scene->faces[f], node)), ball))
            return true;
    return node_is_lone(held) && held->data.style.group == ball.group && covers(held->data.style.radius, ball);
}

void ball_add(History *history, Ball ball, uint32_t node, bool in_place)
{
    NodeData data = history->scene->nodes[node].data;
    if (!in_place)
        data.style = (NodeStyle){.color = data.style.color, .has_color = data.style.has_color};
    data.style.radius = ball.radius;
    data.style.group = ball.group;
    if (!in_place)
        history_add_node(history, data);
    else if (history_keep_style(history, node))
        scene_set_node(history->scene, node, data);
}

typedef struct {
    Vec3 position;
    Ball ball;
    uint32_t node;
    bool is_soma, is_settled;
} LoneNode;

// Largest first. Of equals a soma comes first, and then the oldest.
static int compare_lone_nodes(const void *first, const void *second)
{
    const LoneNode *a = first, *b = second;
    if (a->ball.radius != b->ball.radius)
        return a->ball.radius > b->ball.radius ? -1 : 1;
    return a->is_soma != b->is_soma ? b->is_soma - a->is_soma : (a->node > b->node) - (a->node < b->node);
}

static Box box_of_lone_node(const void *context, uint32_t item)
{
    return box_of_sphere(((const LoneNode *)context)[item].position, 0);
}

typedef struct {
    const Scene *scene;
    double reach;
    LoneNode *lone;
    Tree tree;
    uint32_t *into; // by node
} Claiming;

// A soma goes only into another.
static void claim_covered(Claiming *claiming, uint32_t node)
{
    const NodeData *data = &claiming->scene->nodes[node].data;
    TreeWalk walk;
    tree_walk_start(&walk, &claiming->tree, box_of_sphere(data->position, claiming->reach));
    for (uint32_t item; tree_walk_next(&walk, &item);) {
        LoneNode *lone = &claiming->lone[item];
        if (!lone->is_settled && (!lone->is_soma || swc_is_soma(data)) &&
            vec3_length_unflushed(vec3_sub(lone->position, data->position)) <= claiming->reach &&
            ball_is_covered(claiming->scene, lone->ball, node)) {
            lone->is_settled = true;
            claiming->into[lone->node] = node;
        }
    }
}

static bool find_covered(Claiming *claiming, uint32_t count)
{
    const Scene *scene = claiming->scene;
    for (uint32_t node = 0, i = 0; node < scene->node_slots; node++) {
        const NodeData *data = &scene->nodes[node].data;
        if (is_solid_lone_node(scene, node))
            claiming->lone[i++] =
                (LoneNode){data->position, {data->style.radius, data->style.group}, node, swc_is_soma(data), false};
    }
    qsort(claiming->lone, count, sizeof *claiming->lone, compare_lone_nodes);
    if (!tree_build(&claiming->tree, count, (TreeSource){box_of_lone_node, claiming->lone}))
        return false;
    for (uint32_t node = 0; node < scene->node_slots; node++)
        if (scene->nodes[node].degree + scene->nodes[node].face_degree > 0)
            claim_covered(claiming, node);
    for (uint32_t i = 0; i < count; i++)
        if (!claiming->lone[i].is_settled)
            claim_covered(claiming, claiming->lone[i].node); // It claims itself too, and so stays.
    return true;
}

size_t balls_weld_covered(History *history, double reach)
{
    const Scene *scene = history->scene;
    uint32_t count = 0;
    for (uint32_t node = 0; node < scene->node_slots; node++)
        count += is_solid_lone_node(scene, node);
    if (count == 0 || history->failed)
        return 0;
    Claiming claiming = {scene, reach, allocate_zeroed(count, sizeof(LoneNode)),
                         .into = disjoint_sets_create(scene->node_slots)};
    uint32_t before = scene->node_count;
    if (claiming.lone && claiming.into && find_covered(&claiming, count)) {
        marks_inherit_all(history, claiming.into, scene->node_slots);
        for (uint32_t node = 0; node < scene->node_slots; node++)
            if (claiming.into[node] != node)
                history_remove_node(history, node);
    } else {
        history_out_of_memory(history);
    }
    tree_release(&claiming.tree);
    free(claiming.lone);
    free(claiming.into);
    return before - scene->node_count;
}
