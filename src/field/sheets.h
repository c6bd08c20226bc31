// The field as smooth sheets that meet at creases: each capsule of an unblended group, each blended group, each plane.
#pragma once

#include "local_field.h"

typedef enum { SHEET_SOLID, SHEET_CUT, SHEET_PLANE } SheetKind;

typedef struct {
    double value;
    Vec3 gradient; // of length 1 on a capsule or a plane, and often shorter in a blend
    double radius; // of the capsules that shape it; a plane has that of what it cuts
    SheetKind kind;
} Sheet;

enum { MOST_SHEETS = 3 };

// Sheets that meet at less than 20 degrees make no crease.
#define CREASE_COSINE 0.94

// A capsule as it is quickest to measure many times.
typedef struct {
    Vec3 start, axis; // the latter has length 1, or is zero for a sphere
    double length, radius;
    double sine, cosine, tangent; // of the angle at which it widens
} Cone;

// One for each of the shape's parts; release them with free(). NULL when out of memory.
Cone *cones_create(const Shape *shape);

// The sheet that gives the field its value at p. That is infinite where the field has no parts.
Sheet sheet_at(const LocalField *field, const Cone *cones, Vec3 p);

// That sheet, and then those nearest to it in value that would make a crease with it. Returns how many.
int sheets_at(const LocalField *field, const Cone *cones, Vec3 p, Sheet sheets[MOST_SHEETS]);
