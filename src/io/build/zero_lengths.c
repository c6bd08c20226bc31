#include "io/build/zero_lengths.h"

#include "base/allocate.h"
#include "base/containers/disjoint_sets.h"

bool zero_length_segment(const Scene *scene, uint32_t segment)
{
    const uint32_t *nodes = scene->segments[segment].nodes;
    return vec3_distance(scene->nodes[nodes[0]].data.position, scene->nodes[nodes[1]].data.position) == 0;
}

uint32_t *zero_lengths_find_joints(const Scene *scene)
{
    uint32_t *sets = disjoint_sets_create(scene->node_slots);
    uint32_t *joints = sets ? allocate_zeroed(scene->node_slots, sizeof *joints) : NULL;
    if (joints) {
        memset(joints, 0xff, scene->node_slots * sizeof *joints); // NO_INDEX
        for (uint32_t s = 0; s < scene->segment_slots; s++)
            if (scene->segments[s].alive && zero_length_segment(scene, s))
                disjoint_sets_join(sets, scene->segments[s].nodes[0], scene->segments[s].nodes[1]);
        for (uint32_t s = 0; s < scene->segment_slots; s++)
            for (int end = 0; end < 2 && scene->segments[s].alive && !zero_length_segment(scene, s); end++)
                joints[disjoint_sets_find(sets, scene->segments[s].nodes[end])] = scene->segments[s].nodes[end];
        for (uint32_t node = 0; node < scene->node_slots; node++)
            joints[node] = joints[disjoint_sets_find(sets, node)];
    }
    free(sets);
    return joints;
}
