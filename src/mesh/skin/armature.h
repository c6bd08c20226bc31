// A scene's rig (scene/poses/rig.h) as the joints of a skin.
//
// Each node has a joint, which pivots at the node's parent and points along its segment, as a bone does. So a joint
// carries a segment exactly as a pose does. A face, a segment that closes a loop, and a segment whose end is shifted
// all stretch, which no mix of those joints can follow. Where a pose does that, each corner gets a corrective joint:
// they go where their nodes go, and all turn alike.
//
// A ball on a stalk, such as an eye that can be turned, is a segment that starts thin inside its parent node, widens,
// is not blended, and has only others like it below. It is rigid, as a piece that rests on a limb is.
#pragma once

#include "field/shape/shape.h"
#include "scene/poses/rig.h"

enum { ARMATURE_MAX_JOINTS = 4096, JOINT_NAME_CAPACITY = 96 };

typedef struct {
    char name[JOINT_NAME_CAPACITY]; // unique, in valid UTF-8
    uint32_t parent;                // an earlier joint; NO_INDEX for joint 0, which holds all the others and is still
    uint32_t node;                  // NO_INDEX for joint 0
    Anchor corrected;               // for a corrective joint, its segment or face; otherwise the count is 0
    Vec3 pivot;                     // at rest, in the scene
    Quat aim;                       // at rest; it takes +Y along the bone
    bool is_rigid;                  // it carries a solid piece that rests on another, or a solid ball on a stalk
} Joint;

typedef struct {
    Rig rig;
    Joint *joints; // NULL if there would be too many
    uint32_t joint_count;
    uint32_t *joint_of_node;                          // by slot; NO_INDEX for paint and for what is hidden
    uint32_t *segment_correctives, *face_correctives; // by slot: the first of its corrective joints, or 0
    double *depths;                                   // by node slot: the length of the way to its root
    uint32_t *stalks; // by node slot: 0, or for a ball on a stalk, how many such segments lead to it in a row
} Armature;

// With more nodes than joints, it warns and leaves `joints` NULL. False when out of memory; release it either way.
bool armature_build(Armature *armature, const Scene *scene, const Shape *shape, Warnings warnings);
void armature_release(Armature *armature);

// A joint's turn from rest and the place of its pivot, by the rig's frames as last evaluated.
NodeFrame armature_frame(const Armature *armature, uint32_t joint);

// Up to six joints and their weights, which add up to 1. A joint may come twice.
typedef struct {
    uint32_t joints[6];
    double weights[6];
    int count;
} Carriers;

// The first of a part's corrective joints, or 0.
uint32_t armature_correctives(const Armature *armature, const Part *part);

// The joints that carry a place on a node, a segment or a face. `correctives` is as above.
Carriers armature_carriers(const Armature *armature, const Anchor *place, uint32_t correctives);

// The length of the way between two nodes through their parents, or infinity if that is more than `limit`.
double armature_way(const Armature *armature, uint32_t a, uint32_t b, double limit);
