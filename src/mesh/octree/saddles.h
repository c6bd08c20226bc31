// The places where a union of capsules is about to change its topology: where two of them touch, and the waist of a
// tunnel between three. Capsules are convex, so each pair or triple has at most one, and it can be found exactly.
#pragma once

#include "field/local_field.h"

typedef struct {
    const LocalField *field; // a sharp one; its slabs are taken for the capsules that hold them
    Vec3 center;
    double reach;          // how far from the centre to look
    double narrow;         // the radius of the widest neck or tunnel that counts
    double narrowest;      // and of the narrowest tunnel
    double narrowest_long; // the same for one that hardly tapers, which takes far more cells
} SaddleSearch;

// Whether any two capsules nearly touch, or only just overlap, in a place that no other one buries.
bool saddles_have_neck(const SaddleSearch *search);

// Whether these three parts, or others that are much like them here, leave a narrow tunnel open.
bool saddles_have_tunnel(const SaddleSearch *search, const uint32_t parts[3]);
