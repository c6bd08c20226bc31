#include "viewer/animation/posed_changes.h"

#include "edit/history/settings_snapshot.h"
#include "edit/session/edit_session.h"

#include <stdlib.h>
#include <string.h>

static bool segments_differ(const Segment *a, const Segment *b)
{
    return a->alive != b->alive || a->nodes[0] != b->nodes[0] || a->style.group != b->style.group ||
           a->style.has_radii != b->style.has_radii || a->style.radii[0] != b->style.radii[0] ||
           a->style.radii[1] != b->style.radii[1];
}

static bool faces_differ(const Face *a, const Face *b)
{
    bool differ = a->alive != b->alive || a->style.group != b->style.group || a->style.has_radii != b->style.has_radii;
    for (int corner = 0; corner < 3; corner++)
        differ = differ || a->style.radii[corner] != b->style.radii[corner];
    return differ;
}

PosedChanges posed_changes_find(const Scene *copy, const Scene *model, const Rig *rig)
{
    PosedChanges changes = {.model = copy->node_slots != model->node_slots ||
                                     copy->segment_slots != model->segment_slots ||
                                     copy->face_slots != model->face_slots || copy->group_slots != model->group_slots ||
                                     copy->text.size != model->text.size};
    for (uint32_t s = 0; !changes.model && s < copy->segment_slots; s++)
        changes.model = segments_differ(&copy->segments[s], &model->segments[s]);
    for (uint32_t f = 0; !changes.model && f < copy->face_slots; f++)
        changes.model = faces_differ(&copy->faces[f], &model->faces[f]);
    for (uint32_t node = 0; !changes.model && node < copy->node_slots; node++) {
        const Node *own = &copy->nodes[node], *original = &model->nodes[node];
        NodeStyle style = own->data.style;
        style.pinned = original->data.style.pinned;
        style.is_root = original->data.style.is_root; // The first pose marks the roots.
        changes.model = own->alive != original->alive || !node_style_equal(&style, &original->data.style);
        changes.settings |= own->data.style.pinned != original->data.style.pinned;
        changes.positions |=
            own->alive && !vec3_equal(own->data.position, scene_within_limits(rig->frames[node].position));
    }
    SettingsSnapshot *settings = changes.model ? NULL : settings_snapshot_take(model);
    changes.settings |= !settings || !settings_snapshot_matches(settings, copy);
    free(settings);
    return changes;
}

void posed_changes_take_settings(History *history, const Scene *copy)
{
    Scene *model = history->scene;
    if (!history_keep_settings(history))
        return;
    model->settings = copy->settings;
    memcpy(model->groups, copy->groups, model->group_slots * sizeof *model->groups);
    for (uint32_t node = 0; node < model->node_slots; node++) {
        NodeData data = model->nodes[node].data;
        if (data.style.pinned != copy->nodes[node].data.style.pinned && history_keep_style(history, node)) {
            data.style.pinned = !data.style.pinned;
            scene_set_node(model, node, data);
        }
    }
}
