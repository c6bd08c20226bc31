// The controls that edit the scene during a drag, which becomes one step of undo.
#pragma once

#include "viewer/editor.h"
#include "viewer/ui/field.h"

// Starts zeroed.
typedef struct {
    const char *open_step;                 // the name of the step that the drag has open, or NULL
    double range;                          // of the sliders for lengths
    uint64_t shape_serial, shape_revision; // that the range is for
    double blend_limit;                    // from the blend budget, during a drag
} Sliders;

// Call in every frame. It commits the open step once the mouse has let go.
void sliders_commit(Sliders *sliders, Editor *editor);

// A slider over the lengths that suit the scene. True when it changed `length`.
bool sliders_length(Sliders *sliders, const EditSession *session, const char *id, double *length);

// A field and a slider for the blend of the group in `slot`, or with NO_INDEX of the scene. Both keep within the
// budget.
void sliders_blend(Sliders *sliders, Editor *editor, Form form, uint32_t slot);
