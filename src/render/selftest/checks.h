// The self-test's checks. Each is false, with the reason, if a picture is wrong or cannot be drawn.
#pragma once

#include "render/selftest/live_run.h"

// The depths and the colours are those of `cpu`.
bool check_scene(Renderer *gpu, Renderer *cpu, TestScene which, Progress progress, Error *error);

// Only `gpu` draws these two, so they are held to what they must show.
bool check_heat_map(Renderer *gpu, Error *error);
bool check_slice(Renderer *gpu, Error *error);

// The viewer's picture follows a drag, and then settles to the one that is drawn from nothing.
bool check_redraw(LiveRun run, Renderer *gpu, Error *error);
