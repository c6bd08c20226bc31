#include "cli/command.h"

#include "base/allocate.h"
#include "io/scene_format.h"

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
    ROW(bench_command)                                                                                                 \
    ROW(selftest_command)

#define AS_DECLARATION(command) extern const Command command;
COMMANDS(AS_DECLARATION)

#define AS_ADDRESS(command) &(command),
const Command *const commands[] = {COMMANDS(AS_ADDRESS) NULL};

// The flags that commands share. All but the first are for every command that reads a scene.
static const struct {
    size_t value; // its offset in Arguments
    Flag flag;
} shared_flags[] = {
    {offsetof(Arguments, output),
     {"output", FLAG_TEXT, "OUT", "The scene to write", .file_types = scene_file_type, .letter = 'o',
      .required = true}},
    {offsetof(Arguments, scale),
     {"scale", FLAG_POSITIVE, "F", .help = "Multiply every length in the scene, before other flags apply"}},
    {offsetof(Arguments, unit),
     {"unit", FLAG_UNIT, "U", .help = "What one unit is, after --scale, in place of the file's: " UNIT_USUAL_NAMES}},
    {offsetof(Arguments, blend),
     {"blend", FLAG_NUMBER, "K",
      .help = "Blend distance, in place of the file's and every group's; 0 gives sharp joints"}},
    {offsetof(Arguments, radius),
     {"radius", FLAG_NUMBER, "R", .help = "Radius of every node and segment but the cuts, in place of the file's"}},
    {offsetof(Arguments, group),
     {"group", FLAG_TEXT, "NAME", .help = "Only this group, or this one of several files; may be repeated"}},
    {offsetof(Arguments, up), {"up", FLAG_CHOICE, "y|z", .help = "The axis that is up, in place of the file's"}},
    {offsetof(Arguments, pose), {"pose", FLAG_TEXT, "NAME", .help = "The scene in this one of its poses"}},
    {offsetof(Arguments, clip), {"clip", FLAG_TEXT, "NAME", .help = "The scene in this one of its clips, at --time"}},
    {offsetof(Arguments, time), {"time", FLAG_SIGNED, "T", .help = "Seconds into the clip"}},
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

// The row of shared_flags for an index past the command's own flags.
static size_t shared_row(const Command *command, size_t index)
{
    return index - own_flag_count(command) + (command->operands[1] ? 0 : 1);
}

const Flag *command_flag(const Command *command, size_t index)
{
    if (index < own_flag_count(command))
        return &command->flags[index];
    size_t row = shared_row(command, index);
    return command->reads_scene && row < COUNT_OF(shared_flags) ? &shared_flags[row].flag : NULL;
}

FlagValue *command_flag_value(const Command *command, Arguments *arguments, size_t index)
{
    if (index < own_flag_count(command))
        return &arguments->values[index];
    return (void *)((char *)arguments + shared_flags[shared_row(command, index)].value);
}
