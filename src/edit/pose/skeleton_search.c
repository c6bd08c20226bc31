#include "edit/pose/skeleton_search.h"

#include "scene/graph/shortest_paths.h"

#include <stdlib.h>

bool skeleton_select_path(EditSession *session)
{
    const IndexSet *picked = &session->selection.nodes;
    U32List path = {0};
    double length = 0;
    for (size_t i = 1; isfinite(length) && i < picked->count; i++)
        length = shortest_path_between(session->scene, picked->members[i - 1], picked->members[i], &path);
    if (isnan(length))
        history_out_of_memory(&session->history);
    if (isfinite(length)) {
        selection_clear(&session->selection);
        for (size_t i = 0; i < path.count; i++)
            selection_add_node(&session->selection, session->scene, path.items[i]);
    }
    free(path.items);
    return isfinite(length);
}

static void cross_faces(PathSearch *search, PathStep step)
{
    const Scene *scene = search->scene;
    Vec3 from = scene->nodes[step.node].data.position;
    for (uint32_t f = scene->nodes[step.node].first_face; f != NO_INDEX; f = scene_next_face(scene, f, step.node))
        for (const uint32_t *corner = scene->faces[f].nodes; corner < scene->faces[f].nodes + 3; corner++)
            path_search_add_source(search, *corner,
                                   step.distance + vec3_distance(from, scene->nodes[*corner].data.position));
}

void skeleton_take_nearby(DragSet *drag_set, EditSession *session, double reach)
{
    PathSearch search = {.scene = session->scene};
    for (size_t i = 0; i < drag_set->count; i++)
        path_search_add_source(&search, drag_set->held[i].node, 0);
    for (PathStep step; path_search_next(&search, &step) && step.distance < reach;) {
        if (!index_set_has(&drag_set->moving, step.node) && session->scene->nodes[step.node].data.style.pinned)
            continue;
        size_t place = drag_set->count;
        drag_set_take(drag_set, session, step.node, edit_session_twin(session, step.node));
        double nearness = 1 - step.distance / reach;
        if (drag_set->count > place)
            drag_set->held[place].weight = nearness * nearness * (3 - 2 * nearness);
        path_search_expand(&search, step, NULL);
        cross_faces(&search, step);
    }
    if (search.failed)
        history_out_of_memory(&session->history);
    path_search_release(&search);
}
