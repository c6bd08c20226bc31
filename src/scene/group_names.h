// Groups by name, and the words for their settings.
#pragma once

#include "scene/scene.h"

// The slot of the group in the order that has this name, or NO_INDEX.
uint32_t group_find(const Scene *scene, const char *name);

// Whether it is called "main" and has no setting, as the only group of a version 1 file.
bool group_is_plain(const Scene *scene, uint32_t slot);

bool groups_have_op(const Scene *scene, GroupOp op);

// What a file's group is called: its name with no folder or extension, and "stdin" for "-".
Message group_name_of_file(const char *path);

// As a .seg file has them: "paint", "glossy".
const char *group_op_name(GroupOp op);
const char *group_finish_name(Finish finish);
