// Where a ray meets the surface that there would be without what is being moved over it.
#pragma once

#include "edit/session/edit_session.h"
#include "field/trace/trace.h"

// Leaves out the nodes in `moving` and their segments, at a cost that follows their number.
RayHit surface_hit_without(EditSession *session, const IndexSet *moving, Ray ray);
