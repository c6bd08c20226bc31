// The things that a scene may have and that not every format can hold.
#pragma once

#include "scene.h"

enum {
    TRAIT_RADII = 1 << 0,
    TRAIT_COLORS = 1 << 1,
    TRAIT_TYPES = 1 << 2,
    TRAIT_ROUND_SOMA = 1 << 3,
    TRAIT_EXTRA = 1 << 4,
    TRAIT_KEYS = 1 << 5,
    TRAIT_NOTES = 1 << 6,
    TRAIT_BLEND = 1 << 7,
    TRAIT_CAMERA = 1 << 8,
    TRAIT_IDS = 1 << 9, // other than 1, 2, 3 and so on
    TRAIT_LONE_NODES = 1 << 10,
    TRAIT_COMMENTS = 1 << 11,
    // These depend on the format, which adds them itself.
    TRAIT_CYCLES = 1 << 12,
    TRAIT_SECOND_PARENTS = 1 << 13,
    TRAIT_COINCIDENT_NODES = 1 << 14,
};

typedef unsigned Traits;

Traits traits_of_scene(const Scene *scene);

// As a phrase: "radii, colours or the blend".
void traits_describe(Traits traits, Error *phrase);
