#include "io/format_losses.h"

#include "base/allocate.h"
#include "io/text/keys.h"
#include "io/text/one_line.h"
#include "scene/group_names.h"
#include "scene/poses/animation.h"

static FormatLosses attribute_losses(const Node *node)
{
    return node->alive ? node_style_attributes(&node->data.style) * LOSS_ATTRIBUTE(0) : 0;
}

static FormatLosses node_losses(const Scene *scene, const Node *node)
{
    const NodeData *data = &node->data;
    FormatLosses losses = attribute_losses(node) | (node_is_lone(node) ? LOSS_LONE_NODES : 0U);
    if (!data->style.keys)
        return losses;
    const char *keys = scene_text(scene, data->style.keys);
    return losses | (keys_extra(keys).size > 0 ? LOSS_EXTRA : 0U) | (keys_have_more_than_extra(keys) ? LOSS_KEYS : 0U);
}

FormatLosses format_losses_of_version_1(const Scene *scene)
{
    FormatLosses losses = (scene->settings.plane_count > 0 ? LOSS_PLANES : 0U) | (scene->settings.z_up ? LOSS_UP : 0U) |
                          (scene->segments_with_radii > 0 ? LOSS_OWN_RADII : 0U);
    if (scene->settings.group_count > 1 || !group_is_plain(scene, scene->settings.group_order[0]))
        losses |= LOSS_GROUPS;
    FormatLosses newer = 0;
    for (size_t row = 0; row < node_attribute_count; row++)
        newer |= node_attributes[row].version > 1 ? LOSS_ATTRIBUTE(row) : 0;
    for (uint32_t node = 0; node < scene->node_slots; node++)
        losses |= attribute_losses(&scene->nodes[node]) & newer;
    return losses | (groups_have_op(scene, GROUP_CUT) ? LOSS_CUTS : 0U);
}

FormatLosses format_losses_possible(const Scene *scene)
{
    FormatLosses losses = (scene->nodes_with_radius > 0 ? LOSS_RADII : 0U) | (scene->note_count > 0 ? LOSS_NOTES : 0U) |
                          (scene->comment_count > 0 ? LOSS_COMMENTS : 0U) |
                          (scene->settings.blend > 0 ? LOSS_BLEND : 0U) | (scene->has_viewpoint ? LOSS_CAMERA : 0U) |
                          (scene->settings.unit != UNIT_UNKNOWN ? LOSS_UNIT : 0U) | format_losses_of_version_1(scene);
    losses |= scene_is_animated(scene) ? LOSS_POSES : 0U;
    int64_t count = 0;
    for (uint32_t node = 0; node < scene->node_slots; node++)
        if (scene->nodes[node].alive)
            losses |= node_losses(scene, &scene->nodes[node]) | (scene->nodes[node].data.id != ++count ? LOSS_IDS : 0U);
    for (uint32_t segment = 0; segment < scene->segment_slots; segment++)
        if (scene->segments[segment].alive && scene->segments[segment].keys)
            losses |= LOSS_KEYS;
    return losses;
}

void format_mark_used_groups(const Scene *scene, bool *used)
{
    memset(used, 0, scene->group_slots * sizeof *used);
    for (uint32_t s = 0; s < scene->segment_slots; s++)
        used[scene->segments[s].style.group] |= scene->segments[s].alive;
    for (uint32_t node = 0; node < scene->node_slots; node++)
        used[scene->nodes[node].data.style.group] |= node_is_lone(&scene->nodes[node]);
}

FormatLosses format_losses_of_layers(const Scene *scene, bool can_hide)
{
    bool used[UINT16_MAX + 1];
    format_mark_used_groups(scene, used);
    FormatLosses losses = scene->settings.z_up ? 0U : LOSS_UP;
    for (uint32_t place = 0; place < scene->settings.group_count; place++) {
        const SceneGroup *group = &scene->groups[scene->settings.group_order[place]];
        if (!used[scene->settings.group_order[place]] || group->keys || group->has_blend || group->soft > 0 ||
            group->finish != FINISH_SATIN || (group->hidden && !can_hide))
            losses |= LOSS_GROUP_SETTINGS;
    }
    return losses;
}

FormatLosses format_losses_of_names(const Scene *scene)
{
    for (uint32_t place = 0; place < scene->settings.group_count; place++)
        for (Span rest = span_of(scene_group_name(scene, scene->settings.group_order[place])); rest.size > 0;
             rest = span_from(rest, 1))
            if (text_starts_with_separator(rest))
                return LOSS_GROUP_LOOKS;
    return 0;
}

// Adds the names of the lost attributes to a list, and returns its new length.
static size_t list_attributes(FormatLosses losses, const char **listed, size_t count)
{
    for (size_t row = 0; row < node_attribute_count; row++)
        if ((losses & LOSS_ATTRIBUTE(row)) &&
            (count == 0 || strcmp(listed[count - 1], node_attributes[row].plural) != 0))
            listed[count++] = node_attributes[row].plural;
    return count;
}

Message format_losses_describe(FormatLosses losses)
{
    static const struct {
        FormatLosses loss;
        const char *name;
    } names[] = {
        {LOSS_CYCLES, "cycles"},
        {LOSS_SECOND_PARENTS, "nodes with two parents"},
        {LOSS_COINCIDENT_NODES, "the joints between nodes that lie at one point"},
        {LOSS_LONE_NODES, "lone nodes"},
        {LOSS_FREE_SPHERES, "lone nodes (they become very short beams)"},
        {LOSS_ZERO_LENGTHS, "segments of length 0"},
        {LOSS_ZERO_RADII, "radii of 0 (they are made thin)"},
        {LOSS_SHARED_NODES, "the joints between groups"},
        {LOSS_GROUP_SETTINGS, "empty groups, groups' settings"},
        {LOSS_GROUP_LOOKS, "the exact names and colours of groups"},
        {LOSS_CUTS, "cuts (they are left out)"},
        {LOSS_PAINT, "paint (it is left out)"},
        {LOSS_FACES, "faces (they are left out)"},
        {LOSS_HIDDEN, "hidden groups (they are left out)"},
        {LOSS_GROUPS, "groups"},
        {LOSS_PLANES, "planes"},
        {LOSS_POSES, "poses and clips"},
        {LOSS_OWN_RADII, "segments' own radii"},
        {LOSS_RADII, "radii"},
        {LOSS_ATTRIBUTES, NULL}, // named by their own table
        {LOSS_EXTRA, "extra columns"},
        {LOSS_KEYS, "further keys"},
        {LOSS_IDS, "ids"},
        {LOSS_OFFSET, "the OFFSET that places this tracing among others"},
        {LOSS_NOTES, "notes"},
        {LOSS_COMMENTS, "# comments"},
        {LOSS_BLEND, "the blend"},
        {LOSS_UP, "the up axis"},
        {LOSS_UNIT, "the unit"},
        {LOSS_SUN, "the sun"},
        {LOSS_REFERENCES, "reference pictures"},
        {LOSS_CAMERA, "the camera"},
    };
    const char *listed[64];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!names[i].name)
            count = list_attributes(losses, listed, count);
        else if (losses & names[i].loss)
            listed[count++] = names[i].name;
    }
    Message phrase = {""};
    for (size_t i = 0; i < count; i++)
        phrase = message_format("%s%s%s", phrase.text, i == 0 ? "" : i + 1 < count ? ", " : " or ", listed[i]);
    return phrase;
}
