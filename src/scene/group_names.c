#include "scene/group_names.h"

#include <string.h>

uint32_t group_find(const Scene *scene, const char *name)
{
    for (uint32_t place = 0; place < scene->settings.group_count; place++)
        if (strcmp(scene_group_name(scene, scene->settings.group_order[place]), name) == 0)
            return scene->settings.group_order[place];
    return NO_INDEX;
}

bool group_is_plain(const Scene *scene, uint32_t slot)
{
    const SceneGroup *group = &scene->groups[slot];
    return strcmp(scene_group_name(scene, slot), "main") == 0 && !group->keys && !group->has_blend &&
           group->soft == 0 && !group->has_color && group->finish == FINISH_SATIN && group->op == GROUP_ADD &&
           !group->hidden && group->id_offset == 0 && !group_was_moved(group);
}

bool groups_have_op(const Scene *scene, GroupOp op)
{
    for (uint32_t place = 0; place < scene->settings.group_count; place++)
        if (scene->groups[scene->settings.group_order[place]].op == op)
            return true;
    return false;
}

Message group_name_of_file(const char *path)
{
    for (const char *slash; (slash = strpbrk(path, "/\\"));)
        path = slash + 1;
    if (!path[0] || strcmp(path, "-") == 0)
        return message_format("stdin");
    const char *dot = strrchr(path, '.');
    size_t size = dot && dot > path ? (size_t)(dot - path) : strlen(path);
    return message_format("%.*s", size < 255 ? (int)size : 255, path);
}

const char *group_op_name(GroupOp op)
{
    static const char *const names[] = {"add", "cut", "paint"};
    return names[op];
}

const char *group_finish_name(Finish finish)
{
    static const char *const names[] = {"satin", "matte", "glossy", "metal"};
    return names[finish];
}
