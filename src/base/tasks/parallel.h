// Sharing out work within a frame.
//
// OpenMP's threads spin while they wait, on the very cores that a software rasteriser needs. So this starts
// threads for each call, and joins them at its end.
#pragma once

#include <stdbool.h>

// Calls `run` once for each index below `count`, and returns when all are done. Without `threaded`, or when no thread
// can be had, the caller's own thread does them all.
void parallel_for(int count, bool threaded, void (*run)(void *context, int index), void *context);
