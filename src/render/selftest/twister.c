#include "render/selftest/twister.h"

#include "geom/vec3.h"

static uint32_t spread(uint32_t word, uint32_t multiplier)
{
    return (word ^ word >> 30) * multiplier;
}

Twister twister_make(uint32_t seed)
{
    Twister twister = {.words = {19650218}};
    uint32_t *words = twister.words;
    for (uint32_t i = 1; i < TWISTER_WORDS; i++)
        words[i] = spread(words[i - 1], 1812433253) + i;
    // Twice round words 1 to 623: first to stir in the seed, then to stir again.
    for (uint32_t step = 0; step < 2 * TWISTER_WORDS - 1; step++) {
        uint32_t i = 1 + step % (TWISTER_WORDS - 1);
        words[i] = step < TWISTER_WORDS ? (words[i] ^ spread(words[i - 1], 1664525)) + seed
                                        : (words[i] ^ spread(words[i - 1], 1566083941)) - i;
        if (i == TWISTER_WORDS - 1)
            words[0] = words[i];
    }
    words[0] = 0x80000000;
    return twister;
}

static uint32_t next_word(Twister *twister)
{
    uint32_t *words = twister->words;
    int i = twister->next;
    twister->next = (i + 1) % TWISTER_WORDS;
    uint32_t joined = (words[i] & 0x80000000) | (words[twister->next] & 0x7fffffff);
    uint32_t word = words[i] = words[(i + 397) % TWISTER_WORDS] ^ joined >> 1 ^ (joined & 1 ? 0x9908b0df : 0);
    word ^= word >> 11;
    word ^= word << 7 & 0x9d2c5680;
    word ^= word << 15 & 0xefc60000;
    return word ^ word >> 18;
}

double twister_uniform(Twister *twister)
{
    uint64_t high = next_word(twister) >> 5, low = next_word(twister) >> 6;
    return (double)(high << 26 | low) * 0x1p-53;
}

// The Box-Muller transform.
double twister_gauss(Twister *twister, double deviation)
{
    twister->has_spare_gauss = !twister->has_spare_gauss;
    if (!twister->has_spare_gauss)
        return twister->spare_gauss * deviation;
    double turn = twister_uniform(twister) * (2 * PI), length = sqrt(-2 * log(1 - twister_uniform(twister)));
    twister->spare_gauss = sin(turn) * length;
    return cos(turn) * length * deviation;
}
