// "Did you mean ...?"
#pragma once

#include <stddef.h>

// Start with the typed word and its size, offer every candidate, then read `best`.
typedef struct {
    const char *typed;
    size_t typed_size;
    const char *best; // NULL while no candidate is close enough
    size_t best_size, best_cost;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *candidate, size_t size);
