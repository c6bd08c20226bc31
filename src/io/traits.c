#include "traits.h"

#include "allocate.h"
#include "keys.h"

static Traits traits_of_node(const Scene *scene, const Node *node)
{
    const NodeData *data = &node->data;
    Traits traits = (data->has_color ? TRAIT_COLORS : 0U) | (data->has_type ? TRAIT_TYPES : 0U) |
                    (data->soma_side ? TRAIT_ROUND_SOMA : 0U) | (node->degree == 0 ? TRAIT_LONE_NODES : 0U);
    if (!data->keys)
        return traits;
    const char *keys = scene_text(scene, data->keys);
    return traits | (keys_extra(keys).size > 0 ? TRAIT_EXTRA : 0U) |
           (keys_have_more_than_extra(keys) ? TRAIT_KEYS : 0U);
}

Traits traits_of_scene(const Scene *scene)
{
    Traits traits = (scene->nodes_with_radius > 0 ? TRAIT_RADII : 0U) | (scene->note_count > 0 ? TRAIT_NOTES : 0U) |
                    (scene->comment_count > 0 ? TRAIT_COMMENTS : 0U) | (scene->blend > 0 ? TRAIT_BLEND : 0U) |
                    (scene->has_viewpoint ? TRAIT_CAMERA : 0U);
    int64_t count = 0;
    for (uint32_t node = 0; node < scene->node_slots; node++)
        if (scene->nodes[node].alive)
            traits |=
                traits_of_node(scene, &scene->nodes[node]) | (scene->nodes[node].data.id != ++count ? TRAIT_IDS : 0U);
    for (uint32_t segment = 0; segment < scene->segment_slots; segment++)
        if (scene->segments[segment].alive && scene->segments[segment].keys)
            traits |= TRAIT_KEYS;
    return traits;
}

void traits_describe(Traits traits, Error *phrase)
{
    static const struct {
        Traits trait;
        const char *name;
    } names[] = {
        {TRAIT_CYCLES, "cycles"},
        {TRAIT_SECOND_PARENTS, "nodes with two parents"},
        {TRAIT_COINCIDENT_NODES, "the joints between nodes that lie at one point"},
        {TRAIT_LONE_NODES, "lone nodes"},
        {TRAIT_RADII, "radii"},
        {TRAIT_COLORS, "colours"},
        {TRAIT_TYPES, "types"},
        {TRAIT_ROUND_SOMA, "this three-point soma"},
        {TRAIT_EXTRA, "extra columns"},
        {TRAIT_KEYS, "further keys"},
        {TRAIT_IDS, "ids"},
        {TRAIT_NOTES, "notes"},
        {TRAIT_COMMENTS, "# comments"},
        {TRAIT_BLEND, "the blend"},
        {TRAIT_CAMERA, "the camera"},
    };
    phrase->text[0] = '\0';
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!(traits & names[i].trait))
            continue;
        traits &= ~names[i].trait;
        error_write(phrase, "%s%s%s", phrase->text, !phrase->text[0] ? "" : traits ? ", " : " or ", names[i].name);
    }
}
