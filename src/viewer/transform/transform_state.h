// The state of a transform, and the traits of its kind. See transform.h.
#pragma once

#include "edit/pose/pose.h"
#include "edit/sculpt/fillet.h"
#include "viewer/picking/pick.h"
#include "viewer/picking/snap.h"
#include "viewer/transform/typed_value.h"

typedef enum {
    TRANSFORM_MOVE,
    TRANSFORM_EXTRUDE,
    TRANSFORM_DUPLICATE,
    TRANSFORM_POSE,
    TRANSFORM_PLACE,  // a new node, on the surface
    TRANSFORM_REPEAT, // along a line
    TRANSFORM_REPEAT_AROUND,
    TRANSFORM_RING,
    TRANSFORM_ARC,
    TRANSFORM_FILLET,
    TRANSFORM_ROTATE,
    TRANSFORM_SCALE,
    TRANSFORM_RADIUS,
} TransformKind;

typedef enum { LOCK_X, LOCK_Y, LOCK_Z, LOCK_LINE, LOCK_SURFACE, LOCK_NONE } Lock;

static inline bool lock_is_axis(Lock lock)
{
    return lock == LOCK_X || lock == LOCK_Y || lock == LOCK_Z;
}

// The unit vector of an axis lock, and zero for any other.
static inline Vec3 lock_axis(Lock lock)
{
    return (Vec3){lock == LOCK_X, lock == LOCK_Y, lock == LOCK_Z};
}

enum { TRANSFORM_MAX_LINES = 8 };

typedef struct {
    TransformKind kind;
    uint32_t anchor;  // the selected node that it began with, or NO_INDEX
    DragSet drag_set; // held[0] is the anchor: the node that snaps, and whose segments T slides along
    Vec3 grab;        // the point that follows the cursor, where it was at first
    Vec3 origin;      // where the anchor was at first; a slide may reset its `start`
    Vec3 pivot;       // of a rotation, a scaling or a pattern
    Pixel first_cursor;
    uint32_t joint;   // the node at the pivot, when a limb turns about one; otherwise NO_INDEX
    uint32_t segment; // the one that was grabbed, or NO_INDEX
    double h;         // where along it, from 0 to 1
    Pose pose;
    FilletSet fillets;
    uint32_t first_new_node; // the scene's node slots when it began
    bool has_ground;         // to snap to, as in a pose
    double ground;           // its height

    Lock lock;
    int line_count;
    Vec3 lines[TRANSFORM_MAX_LINES]; // the directions that LOCK_LINE chooses from

    int count;          // of a pattern's nodes or copies, or of the forks that a pose passes
    bool types_count;   // typing goes to `typed_count`
    double thickness;   // a factor on the first radius of new nodes
    double wheel;       // the fraction of a notch left over
    IndexSet originals; // the selection that a pattern or a copy began with
    TypedValue typed, typed_count;

    // As of the last update.
    Vec3 direction; // of the lock
    Snap snap;
    double amount;   // a distance, an angle in degrees, a factor or a radius
    bool held_back;  // the mirror keeps it from going as asked
    bool past_limit; // what is typed would put a coordinate or a radius past SCENE_MAX_VALUE
} Transform;

// Where the mouse is, and whether Ctrl asks it to snap.
typedef struct {
    const Viewport *view;
    Pixel cursor;
    bool snapping;
} Pointer;

enum {
    MOVES = 1 << 0,       // what it holds follows the cursor
    SLIDES = 1 << 1,      // it suits T, V and being laid along another segment
    SOFTENS = 1 << 2,     // soft selection applies
    MAKES_NODES = 1 << 3, // single new nodes, which jump to the cursor and which the wheel thickens
    COPIES = 1 << 4,      // its new nodes start on top of the selected ones
    CURVES = 1 << 5,      // a ring or an arc
    BENDS_EDGES = 1 << 6, // it puts nodes into edges, whose faces may fold over
};

typedef struct {
    const char *name; // in the hint line, and of its step of undo
    // Fills the drag set, adding whatever nodes it makes.
    void (*take)(Transform *transform, EditSession *session, const Viewport *view);
    // Places the drag set for a position of the cursor.
    void (*update)(Transform *transform, EditSession *session, Pointer pointer);
    const NumberRule *amount; // what may be typed
    unsigned flags;
    int first_count, least_count; // of a pattern, and otherwise 0
} TransformTraits;

// By TransformKind.
extern const TransformTraits transform_traits[];

static inline bool transform_has(const Transform *transform, unsigned flag)
{
    return transform_traits[transform->kind].flags & flag;
}

// Between two selected nodes. Any other arc is half a ring.
static inline bool transform_is_spanning_arc(const Transform *transform)
{
    return transform->kind == TRANSFORM_ARC && transform->originals.count == 2;
}
