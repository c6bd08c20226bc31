// A name for each row of command_table.h, and the declaration of its function.
#pragma once

struct App;
struct Editor;

typedef enum {
    ACTION_NONE,
#define COMMAND(action, ...) action,
#define APP_COMMAND(action, ...) action,
#define GESTURE(action, ...) action,
#define MOUSE(...)
#include "viewer/commands/command_table.h"
} Action;

#define COMMAND(action, function, ...) void function(struct Editor *editor);
#define APP_COMMAND(action, function, ...) void function(struct App *app);
#define GESTURE(...)
#define MOUSE(...)
#include "viewer/commands/command_table.h" // NOLINT(readability-duplicate-include)
