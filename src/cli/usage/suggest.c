#include "cli/usage/suggest.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_WORD = 32 };

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

// Insertions, deletions, replacements and swaps of neighbours (optimal string alignment), ignoring the case of `a`.
static size_t edit_distance(const char *a, size_t a_size, const char *b, size_t b_size)
{
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= a_size; i++) {
        for (size_t j = 0; j <= b_size; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t replace = cost[i - 1][j - 1] + (tolower((unsigned char)a[i - 1]) != b[j - 1]);
            cost[i][j] = least(replace, least(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a_size][b_size];
}

void suggestion_offer(Suggestion *suggestion, const char *candidate, size_t size)
{
    if (suggestion->typed_size > LONGEST_WORD || size > LONGEST_WORD)
        return;
    size_t shared = least(suggestion->typed_size, size);
    size_t cost = edit_distance(suggestion->typed, suggestion->typed_size, candidate, size);
    if (shared >= 3 && memcmp(suggestion->typed, candidate, shared) == 0)
        cost = least(cost, 1); // One word begins the other.
    size_t allowed = size <= 4 ? 1 : 2;
    if (cost <= allowed && (!suggestion->best || cost < suggestion->best_cost)) {
        suggestion->best = candidate;
        suggestion->best_size = size;
        suggestion->best_cost = cost;
    }
}
