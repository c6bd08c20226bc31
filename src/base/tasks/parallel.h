// Runs a loop on all cores. The threads come from one pool and sleep while idle, which leaves the cores free for a
// software rasteriser. In a web page the caller's own thread does all the work.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

// Calls `run` once for each index below `count`, and returns when all are done. Indices are handed out in order, to
// whichever thread is free. Without `threaded`, or when no thread can be had, the caller's own thread does them all.
//
// Loops can nest, so recursive work can call this on its halves: that starts no further threads. For scratch space that
// many items share, loop over parallel_thread_count() indices, and let each take items from an atomic counter.
void parallel_for(int count, bool threaded, void (*run)(void *context, int index), void *context);

// The same for cheap items, which are handed out `chunk_size` at a time: `run` does those from `first` to `end` - 1.
void parallel_for_chunks(size_t count, size_t chunk_size, void (*run)(void *context, size_t first, size_t end),
                         void *context);

// The most threads that work on a loop: OMP_NUM_THREADS if that is set, or else the number of cores.
int parallel_thread_count(void);
// For tests and benchmarks. 0 restores the default.
void parallel_set_thread_count(int count);

// A mutex for what a loop's threads share. Starts zeroed, and needs no release. Start no loop while holding it.
typedef struct {
    atomic_int state;
} ParallelLock;

void parallel_lock(ParallelLock *lock);
void parallel_unlock(ParallelLock *lock);
