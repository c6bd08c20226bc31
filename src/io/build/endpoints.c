#include "io/build/endpoints.h"

#include "base/allocate.h"

uint64_t endpoints_hash(Vec3 position)
{
    return index_hash_doubles(0, (double[]){position.x, position.y, position.z}, 3);
}

typedef struct {
    const Scene *scene;
    Vec3 position;
    double radius; // negative for any
} Key;

static bool matches(const void *key, uint32_t node)
{
    const Key *wanted = key;
    const NodeData *data = &wanted->scene->nodes[node].data;
    return vec3_equal(data->position, wanted->position) && (wanted->radius < 0 || data->style.radius == wanted->radius);
}

uint32_t endpoints_find(const IndexTable *table, const Scene *scene, Vec3 position)
{
    return index_table_find(table, endpoints_hash(position), matches, &(Key){scene, position, -1});
}

void endpoints_expect(const Endpoints *endpoints, const LooseSegment *segment)
{
    for (int end = 0; end < 2; end++)
        index_table_prefetch(&endpoints->joints, endpoints_hash(segment->ends[end]));
}

// The node at a position that has this radius. If there is none and `any` is set, the first node there.
static uint32_t find_node(const Endpoints *endpoints, Vec3 position, double radius, bool any)
{
    const Scene *scene = endpoints->reader->scene;
    uint32_t first = endpoints_find(&endpoints->joints, scene, position);
    if (first == NO_INDEX || scene->nodes[first].data.style.radius == radius)
        return first;
    uint32_t step = index_table_find(&endpoints->steps, index_hash_doubles(endpoints_hash(position), &radius, 1),
                                     matches, &(Key){scene, position, radius});
    return step == NO_INDEX && any ? first : step;
}

static bool list_node(Endpoints *endpoints, uint32_t node, bool is_step)
{
    const Scene *scene = endpoints->reader->scene;
    const NodeData *data = &scene->nodes[node].data;
    uint64_t hash = endpoints_hash(data->position);
    return is_step && endpoints_find(&endpoints->joints, scene, data->position) != NO_INDEX
               ? index_table_add(&endpoints->steps, index_hash_doubles(hash, &data->style.radius, 1), node)
               : index_table_add(&endpoints->joints, hash, node);
}

bool endpoints_add(Endpoints *endpoints, const LooseSegment *segment)
{
    Reader *reader = endpoints->reader;
    Member member = {.radii = {segment->radii[0], segment->radii[1]}, .group = segment->group};
    bool is_point = vec3_equal(segment->ends[0], segment->ends[1]);
    uint32_t *nodes = member.nodes;
    nodes[1] = find_node(endpoints, segment->ends[1], segment->radii[1], !is_point);
    nodes[0] = find_node(endpoints, segment->ends[0], segment->radii[0], !is_point || nodes[1] == NO_INDEX);
    bool unshared = (is_point && segment->radii[0] == segment->radii[1]) ||
                    (nodes[0] != NO_INDEX && nodes[1] != NO_INDEX && reader_are_joined(reader, nodes[0], nodes[1]));
    if (unshared && segment->is_face_edge)
        return true;
    for (int end = 0; end < 2; end++) {
        if (!unshared && nodes[end] != NO_INDEX)
            continue;
        nodes[end] = reader->scene->node_slots;
        if (!members_add_node(reader, (NodeData){.position = segment->ends[end], .style.radius = segment->radii[end]}))
            return false;
        if (!unshared && !list_node(endpoints, nodes[end], is_point))
            return reader_out_of_memory(reader);
    }
    return members_add(reader, member);
}

void endpoints_release(Endpoints *endpoints)
{
    index_table_release(&endpoints->joints);
    index_table_release(&endpoints->steps);
}

// Adds a segment to the trial scene. `copies` maps each original node to its copy's index plus one.
static bool follow_segment(Endpoints *endpoints, const Scene *scene, uint32_t s, bool with_radii, uint32_t *copies,
                           bool *kept)
{
    const uint32_t *nodes = scene->segments[s].nodes;
    const Scene *copy = endpoints->reader->scene;
    LooseSegment segment = {0};
    for (int end = 0; end < 2; end++) {
        segment.ends[end] = scene->nodes[nodes[end]].data.position;
        segment.radii[end] = with_radii ? scene_segment_radius(scene, s, end) : 0;
    }
    uint32_t next = copy->node_slots;
    if (!endpoints_add(endpoints, &segment))
        return false;
    for (int end = 0; end < 2; end++) {
        uint32_t became = copy->segments[copy->segment_slots - 1].nodes[end];
        *kept = *kept && (copies[nodes[end]] ? copies[nodes[end]] == became + 1 : became >= next);
        copies[nodes[end]] = became + 1;
    }
    return true;
}

bool endpoints_keep_joints(const Scene *scene, bool with_radii, bool *kept)
{
    *kept = true;
    Error error = {""};
    Reader reader = {.name = "", .rest = {"", 1}, .error = &error};
    Endpoints endpoints = {.reader = &reader};
    uint32_t *copies = allocate_zeroed(scene->node_slots, sizeof *copies);
    bool ok = copies && reader_start(&reader);
    for (uint32_t s = 0; ok && *kept && s < scene->segment_slots; s++)
        ok = !scene->segments[s].alive || follow_segment(&endpoints, scene, s, with_radii, copies, kept);
    endpoints_release(&endpoints);
    reader_release(&reader);
    scene_destroy(reader.scene);
    free(copies);
    return ok || strstr(error.text, "limit"); // The writer reports what is past a limit.
}
