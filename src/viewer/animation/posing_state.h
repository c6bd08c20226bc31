// What the editor holds while it shows a pose or a clip in place of the model. posing.h has what uses it.
#pragma once

#include "edit/session/edit_session.h"
#include "scene/poses/rig.h"

// Starts zeroed, which shows the model.
typedef struct {
    Stance stance; // what shows
    uint32_t clip; // the one in the timeline, whether or not it shows
    bool playing;
    double clock_s; // when it last advanced; NaN until it has

    // While a pose or a clip shows, the editor's own session is over a posed copy, and the model's waits here.
    EditSession model;
    Rig rig;            // evaluated in the stance
    Box stage;          // around the model, and around a clip that has played; the ground stays under it
    uint32_t *twins;    // NULL until they are needed
    IndexSet dragged;   // by the gesture under way, if the mirror has moved other nodes too
    IndexSet previewed; // those others, whose positions the open step has kept
    uint64_t version;   // goes up whenever the copy comes to rest in another stance
} Posing;

// Puts a session over a copy in the stance in place of `shown`, which is the model's. False when out of memory, with
// nothing changed.
bool posing_make_copy(Posing *posing, EditSession *shown);

// Both put the model's session back, if it is not there.
void posing_drop_copy(Posing *posing, EditSession *shown);
void posing_release(Posing *posing, EditSession *shown);
