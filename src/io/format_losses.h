// The things that a scene may have and that not every format can hold.
#pragma once

#include "scene/scene.h"

enum {
    LOSS_RADII = 1 << 0,
    LOSS_EXTRA = 1 << 4,
    LOSS_KEYS = 1 << 5,
    LOSS_NOTES = 1 << 6,
    LOSS_BLEND = 1 << 7,
    LOSS_CAMERA = 1 << 8,
    LOSS_IDS = 1 << 9, // other than 1, 2, 3 and so on
    LOSS_LONE_NODES = 1 << 10,
    LOSS_COMMENTS = 1 << 11,
    LOSS_POSES = 1 << 23, // and clips
    LOSS_GROUPS = 1 << 24,
    LOSS_CUTS = 1 << 25,
    LOSS_PLANES = 1 << 26,
    LOSS_OWN_RADII = 1 << 27,
    LOSS_UP = 1 << 28,
    LOSS_UNIT = 1 << 29,
    LOSS_HIDDEN = 1 << 30, // as with cuts, scene_file.c leaves these groups out before a format sees the scene
    // Only .seg holds these, so scene_file.c reports them too.
    LOSS_FACES = 1 << 1,
    LOSS_PAINT = 1 << 2,
    LOSS_SUN = 1 << 3,
    LOSS_REFERENCES = 1 << 22,
    // These depend on the format, which adds them itself.
    LOSS_CYCLES = 1 << 12,
    LOSS_SECOND_PARENTS = 1 << 13,
    LOSS_COINCIDENT_NODES = 1 << 14,
    LOSS_ZERO_RADII = 1 << 15,
    LOSS_ZERO_LENGTHS = 1 << 16,
    LOSS_FREE_SPHERES = 1 << 17,
    LOSS_SHARED_NODES = 1 << 18,
    LOSS_GROUP_SETTINGS = 1 << 19,
    LOSS_GROUP_LOOKS = 1 << 20,
    LOSS_OFFSET = 1 << 21,
};

typedef uint64_t FormatLosses;

// The upper half has one bit for each row of node_attributes.
#define LOSS_ATTRIBUTE(row) ((FormatLosses)1 << (32 + (row)))
#define LOSS_ATTRIBUTES ((FormatLosses)UINT32_MAX << 32)
#define LOSS_COLORS LOSS_ATTRIBUTE(ATTRIBUTE_COLOR)
#define LOSS_TYPES LOSS_ATTRIBUTE(ATTRIBUTE_TYPE)
#define LOSS_ROUND_SOMA LOSS_ATTRIBUTE(ATTRIBUTE_SOMA_SIDE)

// All that this scene has to lose.
FormatLosses format_losses_possible(const Scene *scene);

// Those of them that need version 2 of .seg.
FormatLosses format_losses_of_version_1(const Scene *scene);

// What is lost of the up axis and the groups where +Z is up, and a group is a name and a colour that has members.
FormatLosses format_losses_of_layers(const Scene *scene, bool can_hide);

// What is lost of the groups' names where they are written as they are, with no escapes.
FormatLosses format_losses_of_names(const Scene *scene);

// By slot, whether a group has segments or lone nodes.
void format_mark_used_groups(const Scene *scene, bool *used);

// As a phrase: "radii, colours or the blend".
Message format_losses_describe(FormatLosses losses);
