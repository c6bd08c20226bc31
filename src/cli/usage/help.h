// --help, and the parts of it that the manuals share.
#pragma once

#include "base/text/text.h"
#include "cli/command.h"

// The list of commands.
void help_overview(Text *text);
void help_command(Text *text, const Command *command);

// "segmarch render FILE -o OUT [FLAGS]"
void help_usage(Text *text, const Command *command);
// "-o, --output OUT"
void help_flag_label(Text *text, const Flag *flag);
// Its phrase, with the default.
void help_flag_meaning(Text *text, const Flag *flag);
// A sentence that lists their extensions.
Message help_scene_formats(void);
