#include "io/seg/seg_groups.h"

#include "io/seg/seg_fields.h"
#include "io/text/keys.h"
#include "scene/group_names.h"

typedef enum { KEY_OP, KEY_BLEND, KEY_SOFT, KEY_FINISH, KEY_COLOR, KEY_HIDDEN, KEY_ID_OFFSET, KEY_UNKNOWN } GroupKey;

static const char *const key_names[] = {"op", "blend", "soft", "finish", "color", "hidden", "id_offset"};

static bool read_finish(const Reader *reader, Span value, Finish *finish)
{
    for (*finish = FINISH_SATIN; *finish <= FINISH_METAL; ++*finish)
        if (span_is(value, group_finish_name(*finish)))
            return true;
    return reader_fail(reader, "finish must be satin, matte, glossy or metal, got \"%.*s\"", SPAN_SHOWN(value));
}

static bool read_op(const Reader *reader, int64_t version, Span value, GroupOp *op)
{
    if (version < 3 && span_is(value, "paint"))
        return reader_fail(reader, "op must be add or cut in version 2; for paint, start the file with \"segmarch 3\"");
    for (*op = GROUP_ADD; *op <= GROUP_PAINT; ++*op)
        if (span_is(value, group_op_name(*op)))
            return true;
    return reader_fail(reader, "op must be %s, got \"%.*s\"", version < 3 ? "add or cut" : "add, cut or paint",
                       SPAN_SHOWN(value));
}

static bool read_value(const Reader *reader, int64_t version, GroupKey which, SegKey key, SceneGroup *group)
{
    if (span_has(key.value, ',') && (which == KEY_BLEND || which == KEY_SOFT || which == KEY_ID_OFFSET))
        return reader_fail(reader, "a number has no commas, only a decimal point; got \"%.*s\"", SPAN_SHOWN(key.field));
    switch (which) {
    case KEY_OP:
        return read_op(reader, version, key.value, &group->op);
    case KEY_BLEND:
        group->has_blend = true;
        return reader_length(reader, key.value, "blend", &group->blend);
    case KEY_SOFT:
        return reader_length(reader, key.value, "soft", &group->soft);
    case KEY_FINISH:
        return read_finish(reader, key.value, &group->finish);
    case KEY_COLOR:
        group->has_color = true;
        return seg_read_color(reader, key.value, &group->color);
    case KEY_HIDDEN:
        return seg_read_either(reader, key, "0", "1", &group->hidden);
    default:
        return reader_integer(reader, key.value, "id_offset", &group->id_offset);
    }
}

static bool read_keys(Reader *reader, int64_t version, Span rest, SceneGroup *group)
{
    bool seen[KEY_UNKNOWN] = {false};
    for (Span field = span_take_word(&rest); field.size > 0; field = span_take_word(&rest)) {
        SegKey key;
        if (!seg_read_key(reader, field, &key))
            return false;
        GroupKey which = 0;
        while (which < KEY_UNKNOWN && !span_is(key.name, key_names[which]))
            which++;
        if (which == KEY_UNKNOWN) {
            seg_keep_unknown_key(reader, key);
            continue;
        }
        if (seen[which])
            return reader_fail(reader, "%s is given twice", key_names[which]);
        seen[which] = true;
        if (!read_value(reader, version, which, key, group))
            return false;
    }
    return reader_keep_scratch(reader, &group->keys);
}

static bool read_name(Reader *reader, Span word, uint32_t *name)
{
    if (word.size == 0 || span_has(word, '='))
        return reader_fail(reader, "a group needs a name before its keys");
    keys_append_decoded(&reader->scratch, word);
    // Codes can spell anything, and a name is shown in many places.
    if (!reader->scratch.failed)
        text_make_printable(reader->scratch.bytes);
    return reader_keep_scratch(reader, name);
}

typedef struct {
    const Scene *scene;
    const char *name;
} NameKey;

static bool name_matches(const void *key, uint32_t slot)
{
    const NameKey *wanted = key;
    return strcmp(scene_group_name(wanted->scene, slot), wanted->name) == 0;
}

static bool refuse_second_main(const Reader *reader)
{
    return reader_fail(reader, "the group name \"main\" is repeated: what comes before the first group is in main");
}

static bool add_group(Reader *reader, SceneGroup group, uint16_t *slot)
{
    Error why;
    uint32_t added = scene_add_group(reader->scene, group, &why);
    *slot = (uint16_t)added;
    return added != NO_INDEX || reader_fail(reader, "%s", why.text);
}

bool seg_groups_read(SegGroups *groups, Reader *reader, Span rest, bool after_parts)
{
    Scene *scene = reader->scene;
    SceneGroup group = {0};
    if (!read_name(reader, span_take_word(&rest), &group.name) || !read_keys(reader, groups->version, rest, &group))
        return false;
    NameKey key = {scene, scene_text(scene, group.name)};
    uint64_t hash = 0;
    for (const char *c = key.name; *c; c++)
        hash = index_hash(hash, (unsigned char)*c);
    if (index_table_find(&groups->by_name, hash, name_matches, &key) != NO_INDEX)
        return reader_fail(reader, "the group name \"%.*s\" is repeated", SPAN_SHOWN(span_of(key.name)));

    if (groups->last_line == 0 && !after_parts) {
        scene->groups[0] = group;
        groups->nodes_above = scene->node_slots;
    } else if (!add_group(reader, group, &groups->current)) {
        return false;
    }
    groups->last_line = reader->line;
    if (strcmp(key.name, "main") == 0) {
        groups->main_line = reader->line;
        if (scene->groups[0].name == 0)
            return refuse_second_main(reader);
    }
    return index_table_add(&groups->by_name, hash, groups->current) || reader_out_of_memory(reader);
}

bool seg_groups_finish(SegGroups *groups, Reader *reader)
{
    Scene *scene = reader->scene;
    uint32_t lone = 0;
    while (lone < groups->nodes_above && !node_is_lone(&scene->nodes[lone]))
        lone++;
    if (lone == groups->nodes_above)
        return true;
    reader->line = groups->main_line ? groups->main_line : groups->last_line;
    uint16_t slot;
    if (groups->main_line)
        return refuse_second_main(reader);
    if (!add_group(reader, (SceneGroup){0}, &slot))
        return false;
    memmove(scene->settings.group_order + 1, scene->settings.group_order,
            (scene->settings.group_count - 1) * sizeof *scene->settings.group_order);
    scene->settings.group_order[0] = slot;
    for (uint32_t node = 0; node < groups->nodes_above; node++) {
        NodeData data = scene->nodes[node].data;
        data.style.group = slot;
        scene_set_node(scene, node, data);
    }
    return true;
}

void seg_groups_release(SegGroups *groups)
{
    index_table_release(&groups->by_name);
}

static void write_name(Writer *writer, const char *name)
{
    for (Span rest = span_of(name); rest.size > 0;) {
        bool more = span_has(rest, '=');
        keys_append_encoded(writer->buffer, span_take_until(&rest, '='));
        writer_text(writer, more ? "%3D" : "");
    }
}

void seg_group_write(Writer *writer, const Scene *scene, uint32_t slot)
{
    const SceneGroup *group = &scene->groups[slot];
    if (!scene_group_name(scene, slot)[0] || group_find(scene, scene_group_name(scene, slot)) != slot)
        writer_fail(writer, "each group needs a name of its own");
    writer_text(writer, "group ");
    write_name(writer, scene_group_name(scene, slot));
    if (group->op != GROUP_ADD)
        text_printf(writer->buffer, " op=%s", group_op_name(group->op));
    if (group->has_blend) {
        writer_text(writer, " blend");
        writer_number(writer, '=', group->blend);
    }
    if (group->soft != 0) {
        writer_text(writer, " soft");
        writer_number(writer, '=', group->soft);
    }
    if (group->finish != FINISH_SATIN)
        text_printf(writer->buffer, " finish=%s", group_finish_name(group->finish));
    if (group->has_color) {
        writer_text(writer, " color");
        seg_write_color(writer, group->color);
    }
    writer_text(writer, group->hidden ? " hidden=1" : "");
    if (group->id_offset != 0) {
        writer_text(writer, " id_offset");
        writer_integer(writer, '=', group->id_offset);
    }
    seg_write_rest(writer, scene_text(scene, group->keys));
}
