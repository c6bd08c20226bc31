// Numbers that look random, and are the same in every run.
#pragma once

#include <stdint.h>

// From 0 to 1, by SplitMix64 (Steele, Lea and Flood).
static inline double fixed_random(uint64_t number)
{
    uint64_t bits = (number + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}
