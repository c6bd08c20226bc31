// Some of a scene's groups as a scene of their own. Each function gives NULL on failure.
#pragma once

#include "scene/scene.h"

// `keep` is by slot. The settings and the camera come along, and so do the notes, except those of other files (see
// scene_merge.h). With `as_its_file`, nodes get back the ids and the positions that their file gave them, provided that
// all these groups were changed alike.
Scene *scene_extract(const Scene *scene, const bool *keep, bool as_its_file, Error *error);

// One group, to save alone: with its own ids and positions, not hidden, and as a solid even if it cuts.
Scene *scene_extract_group(const Scene *scene, uint32_t slot, Error *error);

// The id that a node has in the file that this group came from.
int64_t scene_own_id(const Scene *scene, uint32_t node, uint32_t slot);
