#include "edit/sculpt/surface_hit.h"

#include "base/containers/u32_list.h"

#include <stdlib.h>

// They are taken out of the scene and put back, behind the history's back, since nothing is changed in the end.
RayHit surface_hit_without(EditSession *session, const IndexSet *moving, Ray ray)
{
    Scene *scene = session->scene;
    U32List segments = {0};
    size_t removed = 0;
    bool ok = true;
    while (ok && removed < moving->count) {
        uint32_t node = moving->members[removed], segment = scene->nodes[node].first_segment;
        if (segment == NO_INDEX)
            scene_set_node_alive(scene, moving->members[removed++], false);
        else if (u32_list_append(&segments, &segment, 1))
            scene_set_segment_alive(scene, segment, false);
        else
            ok = false;
    }
    RayHit hit = {.failed = true};
    if (ok && shape_update(session->shape, scene, NULL))
        hit = trace_ray(session->shape, ray, INFINITY, (Hairline){0});
    while (removed > 0)
        scene_set_node_alive(scene, moving->members[--removed], true);
    while (segments.count > 0)
        scene_set_segment_alive(scene, segments.items[--segments.count], true);
    free(segments.items);
    return hit;
}
