#include "scene/replica.h"

#include "base/allocate.h"
#include "scene/poses/animation.h"

#include <string.h>

// A segment's or a face's links to its neighbours change only when one of its nodes is listed too.
static void copy_change(Scene *replica, const Scene *scene, uint32_t entry)
{
    if (entry >= SCENE_CHANGED_FACE) {
        replica->faces[entry - SCENE_CHANGED_FACE] = scene->faces[entry - SCENE_CHANGED_FACE];
        return;
    }
    if (entry >= SCENE_CHANGED_SEGMENT) {
        replica->segments[entry - SCENE_CHANGED_SEGMENT] = scene->segments[entry - SCENE_CHANGED_SEGMENT];
        return;
    }
    replica->nodes[entry] = scene->nodes[entry];
    for (uint32_t s = scene->nodes[entry].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, entry))
        replica->segments[s] = scene->segments[s];
    for (uint32_t f = scene->nodes[entry].first_face; f != NO_INDEX; f = scene_next_face(scene, f, entry))
        replica->faces[f] = scene->faces[f];
}

static bool make_room(Scene *replica, const Scene *scene, size_t extra)
{
    return ARRAY_RESERVE(replica->groups, replica->group_capacity, scene->group_slots) &&
           ARRAY_RESERVE(replica->nodes, replica->node_capacity, scene->node_slots + extra) &&
           ARRAY_RESERVE(replica->segments, replica->segment_capacity, scene->segment_slots + extra) &&
           ARRAY_RESERVE(replica->faces, replica->face_capacity, scene->face_slots + extra);
}

static bool catch_up(Scene *replica, const Scene *scene)
{
    JournalChanges changes = journal_since(&scene->journal, replica->journal.revision);
    uint64_t work = 0;
    for (size_t i = 0; i < changes.count; i++)
        if (changes.entries[i] < SCENE_CHANGED_SEGMENT)
            work += scene->nodes[changes.entries[i]].degree + scene->nodes[changes.entries[i]].face_degree;
    if (changes.everything || work > JOURNAL_CAPACITY + scene->segment_slots + scene->face_slots ||
        replica->text.size != scene->text.size || replica->note_count != scene->note_count ||
        replica->comment_count != scene->comment_count || replica->folded_count != scene->folded_count ||
        !animation_equal(replica->animation, scene->animation) || !make_room(replica, scene, 0))
        return false;
    for (size_t i = 0; i < changes.count; i++)
        copy_change(replica, scene, changes.entries[i]);
    replica->node_slots = scene->node_slots;
    replica->segment_slots = scene->segment_slots;
    replica->face_slots = scene->face_slots;
    replica->face_count = scene->face_count;
    replica->faces_with_radii = scene->faces_with_radii;
    replica->node_count = scene->node_count;
    replica->segment_count = scene->segment_count;
    replica->nodes_with_radius = scene->nodes_with_radius;
    replica->segments_with_radii = scene->segments_with_radii;
    memcpy(replica->groups, scene->groups, scene->group_slots * sizeof *scene->groups);
    replica->group_slots = scene->group_slots;
    replica->settings = scene->settings;
    replica->viewpoint = scene->viewpoint;
    replica->has_viewpoint = scene->has_viewpoint;
    replica->highest_id = scene->highest_id;
    replica->journal.revision = replica->journal.oldest = scene->journal.revision;
    return true;
}

bool replica_update(Scene **replica, const Scene *scene)
{
    if (*replica && catch_up(*replica, scene))
        return true;
    scene_destroy(*replica);
    *replica = scene_copy(scene);
    // Growing the arrays costs about as much as copying them, so leave room for additions now.
    if (*replica && !make_room(*replica, scene, 1)) {
        scene_destroy(*replica);
        *replica = NULL;
    }
    return *replica != NULL;
}
