#include "command.h"

#include <string.h>

extern const Command view_command, render_command, info_command, check_command, convert_command, mesh_command,
    shader_command, bench_command;

const Command *const commands[] = {
    &view_command, &render_command, &info_command,  &check_command, &convert_command,
    &mesh_command, &shader_command, &bench_command, NULL,
};

static const Flag blend_flag = {"blend", FLAG_NUMBER, "K",
                                .help = "Blend distance, in place of the file's; 0 gives sharp joints"};
static const Flag radius_flag = {"radius", FLAG_NUMBER, "R", .help = "Radius of every node, in place of the file's"};

const Command *command_find(const char *name)
{
    const Command *const *command = commands;
    while (*command && strcmp((*command)->name, name) != 0)
        command++;
    return *command;
}

static size_t own_flag_count(const Command *command)
{
    size_t count = 0;
    while (count < COMMAND_MAX_FLAGS && command->flags[count].name)
        count++;
    return count;
}

const Flag *command_flag(const Command *command, size_t index)
{
    size_t own = own_flag_count(command);
    if (index < own)
        return &command->flags[index];
    if (!command->reads_scene || index > own + 1)
        return NULL;
    return index == own ? &blend_flag : &radius_flag;
}

FlagValue *command_flag_value(const Command *command, Arguments *arguments, size_t index)
{
    size_t own = own_flag_count(command);
    return index < own ? &arguments->values[index] : index == own ? &arguments->blend : &arguments->radius;
}
