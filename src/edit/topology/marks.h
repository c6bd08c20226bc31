// What a node or a segment takes over from those that go into it.
#pragma once

#include "edit/history/history.h"

// Several lists of `key=value` fields as one, with each field once. A key that has several values keeps them all, but
// for `extra`, whose columns cannot be mixed. Takes and gives handles for scene_text; 0 when the step fails.
uint32_t marks_merge_keys(History *history, const uint32_t *keys, size_t count);

// Gives a node the marks and keys of some others, and their colour and type if it has none. They may have been removed.
void marks_inherit(History *history, uint32_t heir, const uint32_t *nodes, size_t count);

// The same for many nodes. `into` is by node, up to `count`: its heir, or itself.
void marks_inherit_all(History *history, const uint32_t *into, uint32_t count);
