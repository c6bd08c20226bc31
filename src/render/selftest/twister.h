// The Mersenne Twister MT19937 of Matsumoto and Nishimura, seeded and sampled so as to give the numbers of Python's
// `random.Random(seed)`. That lets a script make the same benchmark scenes.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { TWISTER_WORDS = 624 };

typedef struct {
    uint32_t words[TWISTER_WORDS];
    int next;
    double spare_gauss; // normal deviates come in pairs
    bool has_spare_gauss;
} Twister;

Twister twister_make(uint32_t seed);

// From 0 up to, but not including, 1.
double twister_uniform(Twister *twister);

// Normally distributed about 0.
double twister_gauss(Twister *twister, double deviation);
