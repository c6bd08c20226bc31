// A growing list of 32-bit words, which is how lists travel to shaders.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Starts zeroed. Release `items` with free().
typedef struct {
    uint32_t *items;
    size_t count, capacity;
} Words;

// False when out of memory.
bool words_append(Words *words, const uint32_t *items, size_t count);

// Sorts the words and drops repeats.
void words_make_unique(Words *words);
