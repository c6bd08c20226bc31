// Where a shape's surface has changed since it was last looked at. It remembers each segment, lone node and face, so it
// also finds the few that differ after the shape has been rebuilt.
#pragma once

#include "field/shape/shape.h"

// What a part was: enough to tell that it has changed, and to bound what it touched.
typedef struct {
    float ends[2][4];   // a centre from ShapeChanges.origin, and a radius with the group's blend
    float band;         // how much further it reaches where a later group meets it softly
    uint32_t hash : 31; // of all that affects the surface; 0 for no part
    bool is_paint : 1;
} PartRecord;

typedef struct {
    PartRecord *items;
    size_t count, capacity;
} PartRecords;

typedef struct {
    Capsule *items;
    size_t count, capacity;
} Regions;

// Starts zeroed.
typedef struct {
    Regions reshaped, repainted; // outside the first the surface is as it was, and outside both so is its look
    bool everything;             // in place of the regions: it is another shape, or too much has changed to list

    PartRecords segments, nodes; // by their indices in the scene
    PartRecords face_parts;      // as in Shape.parts_of_face
    ScenePlane planes[SCENE_MAX_PLANES];
    uint32_t plane_count;
    Box soft_zone; // around the places where a group meets those before it softly
    Vec3 origin;
    uint64_t serial, revision, group_revision;
} ShapeChanges;

// Replaces the regions with those since the last call. Running out of memory counts as a change to everything.
void shape_changes_find(ShapeChanges *changes, const Shape *shape);
void shape_changes_release(ShapeChanges *changes);
