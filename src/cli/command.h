// What a command is. Its table of flags drives the parser, --help, the man page and docs/commands.md.
//
//     enum { OUTPUT, CELL };
//     const Command mesh_command = {
//         .name = "mesh", .operands = {"FILE"}, .reads_scene = true, .summary = "...", .example = "...", .run = run,
//         .flags = {[OUTPUT] = {"output", FLAG_TEXT, "OUT", "The file to write", .letter = 'o', .required = true},
//                   [CELL] = {"cell", FLAG_POSITIVE, "SIZE", "The side of one cell"}}};
//
// `run` then reads arguments->values[CELL].given and .number. A command has a file in commands/ and a row in command.c.
#pragma once

#include "io/file_type.h"

typedef enum { STATUS_OK = 0, STATUS_CONTACTS = 1, STATUS_ERROR = 2 } ExitStatus;

typedef enum {
    FLAG_SWITCH,   // takes no value
    FLAG_TEXT,     // anything but ""
    FLAG_NUMBER,   // from 0 to the limit
    FLAG_SIGNED,   // from minus the limit to the limit
    FLAG_POSITIVE, // above 0, up to the limit
    FLAG_COUNT,    // a whole number from 1 to the limit
    FLAG_CHOICE,   // one of the words in `value_name`, which has them as "gpu|plain|cpu"
    FLAG_UNIT,     // of length
    FLAG_SIZE,     // WxH, up to IMAGE_MAX_SIDE each
} FlagKind;

typedef struct {
    const char *name; // without the dashes
    FlagKind kind;
    const char *value_name; // NULL for a switch
    const char *help;       // a phrase with no full stop
    const char *fallback;   // the default, as it would be typed; NULL for none
    const char *implied;    // the value that it takes when another flag or nothing follows it; NULL to refuse that
    double limit;           // of a number or count; 0 means SCENE_MAX_VALUE
    FileTypes *file_types;  // the formats that it may name, for the help to list; or NULL
    char letter;            // the one-letter form, or 0
    bool required;
} Flag;

// Zeroed when the flag is absent and has no fallback.
typedef struct {
    bool given; // on the command line
    bool follows_a_file;
    const char *text;
    double number;     // a number or a count
    int choice;        // which word, from 0, or the Unit
    int width, height; // a size
} FlagValue;

enum { COMMAND_MAX_FLAGS = 20, COMMAND_MAX_OPERANDS = 2, COMMAND_MAX_LIST = 2000 };

typedef struct {
    const char *operands[COMMAND_MAX_OPERANDS]; // NULL for an optional one that was left out
    const char *files[COMMAND_MAX_LIST];        // the first operand, and any more that it takes
    const char *groups[COMMAND_MAX_LIST];       // every --group
    size_t file_count, group_count;
    FlagValue values[COMMAND_MAX_FLAGS];             // in the order of the command's flags
    FlagValue scale, unit, blend, radius, group, up; // scene_input.h applies these
    FlagValue pose, clip, time;                      // and these
    FlagValue output;                                // -o of a command that has an OUT operand, which it sets
} Arguments;

typedef struct {
    const char *name;
    // "FILE", "[FILE]" when optional, or "FILE...". A second is a scene to write, which -o may give instead: the parser
    // adds that flag, and scene_output.h saves the scene.
    const char *operands[COMMAND_MAX_OPERANDS];
    const char *summary; // a phrase with no full stop
    const char *details; // sentences, with '\n' between paragraphs; may be NULL
    const char *example; // a whole command line
    bool reads_scene;    // so it takes the flags that scene_input.h applies
    bool plays_clips;    // so it takes --clip without --time, and the scene then keeps its poses and clips
    bool times_shaders;  // so it takes --time without --clip, and checks that itself
    Flag flags[COMMAND_MAX_FLAGS];
    // With STATUS_ERROR the caller prints the error. The caller also checks that standard output was written.
    ExitStatus (*run)(const Arguments *arguments, Error *error);
} Command;

// Ends with NULL. The one named "view" runs when the first argument names no command.
extern const Command *const commands[];

// NULL when there is none of that name.
const Command *command_find(const char *name);

// A command's own flags and then the shared ones, one for each index from 0; NULL past the last.
const Flag *command_flag(const Command *command, size_t index);
// Where the value of that same flag goes.
FlagValue *command_flag_value(const Command *command, Arguments *arguments, size_t index);
