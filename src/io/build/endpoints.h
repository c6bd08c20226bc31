// Joining the segments of a format that has no nodes, such as a table or a drawing, where their ends are equal.
#pragma once

#include "io/build/members.h"

// Starts zeroed but for the reader.
typedef struct {
    Reader *reader;
    IndexTable joints; // the first node at each position
    IndexTable steps;  // further nodes at a joint that differ in radius, by position and radius
} Endpoints;

typedef struct {
    Vec3 ends[2];
    double radii[2];
    uint16_t group;
    bool is_face_edge; // dropped if repeated, since two faces share it
} LooseSegment;

uint64_t endpoints_hash(Vec3 position);
// The node at that position among those that were added to the table under its hash, or NO_INDEX.
uint32_t endpoints_find(const IndexTable *table, const Scene *scene, Vec3 position);

// Prefetches the look-ups for a segment that will be added shortly.
void endpoints_expect(const Endpoints *endpoints, const LooseSegment *segment);

// Sharing nodes would erase a zero-length or repeated segment, so it gets two that no other will share. But one of
// length 0 with two radii is a step in thickness, as tracings have, and stays joined.
bool endpoints_add(Endpoints *endpoints, const LooseSegment *segment);
void endpoints_release(Endpoints *endpoints);

// Sets `kept` if joining equal ends would give the scene's own joints and no others. False when out of memory.
bool endpoints_keep_joints(const Scene *scene, bool with_radii, bool *kept);
