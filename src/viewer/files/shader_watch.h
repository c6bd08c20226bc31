// Notices when a folder of shaders, or one just below it, has been saved into.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define SHADER_WATCH_SECONDS 0.2 // between polls

// Starts zeroed but for the folder.
typedef struct {
    const char *folder; // NULL to watch nothing
    uint64_t fingerprint;
    double next_poll_s;
} ShaderWatch;

// True at the first poll, and whenever a file has come, gone or changed since the last.
bool shader_watch_changed(ShaderWatch *watch, double now_s);
