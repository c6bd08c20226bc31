#include "cli/command.h"

#include <string.h>

// One row for each command, in the order of --help.
#define COMMANDS(ROW)                                                                                                  \
    ROW(view_command)                                                                                                  \
    ROW(render_command)                                                                                                \
    ROW(info_command)                                                                                                  \
    ROW(check_command)                                                                                                 \
    ROW(repair_command)                                                                                                \
    ROW(convert_command)                                                                                               \
    ROW(mesh_command)                                                                                                  \
    ROW(shader_command)                                                                                                \
    ROW(bench_command)

#define AS_DECLARATION(command) extern const Command command;
COMMANDS(AS_DECLARATION)

#define AS_ADDRESS(command) &(command),
const Command *const commands[] = {COMMANDS(AS_ADDRESS) NULL};

enum { SCENE_FLAG_COUNT = 4 };

static const Flag *const scene_flags[SCENE_FLAG_COUNT] = {
    &(const Flag){"blend", FLAG_NUMBER, "K",
                  .help = "Blend distance, in place of the file's and every group's; 0 gives sharp joints"},
    &(const Flag){"radius", FLAG_NUMBER, "R", .help = "Radius of every node and segment, in place of the file's"},
    &(const Flag){"group", FLAG_TEXT, "NAME", .help = "Only this group, or this one of several files; may be repeated"},
    &(const Flag){"up", FLAG_CHOICE, "y|z", .help = "The axis that is up, in place of the file's"},
};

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
    return command->reads_scene && index - own < SCENE_FLAG_COUNT ? scene_flags[index - own] : NULL;
}

FlagValue *command_flag_value(const Command *command, Arguments *arguments, size_t index)
{
    size_t own = own_flag_count(command);
    FlagValue *scene_values[SCENE_FLAG_COUNT] = {&arguments->blend, &arguments->radius, &arguments->group,
                                                 &arguments->up};
    return index < own ? &arguments->values[index] : scene_values[index - own];
}
