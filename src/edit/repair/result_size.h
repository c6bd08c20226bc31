// Tells early that a repair would pass the limit of segments, with a fraction of the memory that making them takes.
#pragma once

#include "contact/contact.h"
#include "edit/history/history.h"

// Fails the open step if splitting the segments at the search's crossings gives more than SCENE_MAX_COUNT. The search's
// filter must leave out somata. `found` is what it found, and may be truncated.
void result_size_check(History *history, ContactSearch search, const ContactList *found);
