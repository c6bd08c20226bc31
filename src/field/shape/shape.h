// The scene as solid geometry: a capsule for each segment and each lone node, and a slab for each face, in a spatial
// tree (a BVH).
//
// Renderers, picking and meshing work on this. It holds no pointer to the scene, so another thread can use a shape of
// its own while the scene is edited.
#pragma once

#include "base/containers/index_set.h"
#include "geom/slab.h"
#include "geom/tree.h"
#include "scene/scene.h"

#define NO_COLOR 0x1000000U // a cutting end that leaves the colour of what it cuts

// A face is up to four parts: its slab, and its sides. A side is a capsule like a segment's, with shares of its own. It
// has no part where its group has a segment, or an earlier face's side, with the same ends and radii. So the capsules
// alone draw every rounded edge, and a slab adds its two flats, and slab_term (blend.h) to the blend's sum.
typedef enum { PART_SEGMENT, PART_NODE, PART_SIDE, PART_SLAB } PartKind;

typedef struct {
    Capsule capsule;    // a slab's only holds it, for culling: see shape_slab, and part.h
    double shares[2];   // of each end's sphere that the blend subtracts (see blend_share); 0 for a slab
    uint32_t colors[2]; // 0xRRGGBB in sRGB, or NO_COLOR
    uint32_t nodes[2];  // the same twice for a lone node
    union {
        uint32_t segment; // of PART_SEGMENT; NO_INDEX for PART_NODE
        uint32_t face;    // of PART_SIDE and PART_SLAB
    };
    uint16_t group; // its place in Shape.groups
    uint8_t kind;   // a PartKind
    bool alive;     // the part of something removed or hidden keeps its slot
} Part;

// What a slab's Part has no room for. The Part has the colours and nodes of the first two corners too.
typedef struct {
    Slab slab;
    uint32_t colors[3], nodes[3];
} ShapeFace;

typedef struct {
    double blend, soft;
    double band;  // the surface depends on this group's field only where that is between -band and band
    double reach; // and so on one of its parts only within this of it. For paint, read "colour" for "surface".
    Finish finish;
    bool cut, paint; // at most one; a group that does neither adds

    // When one of these changes, its parts are rebuilt.
    uint32_t slot, color;
    bool hidden;
} ShapeGroup;

// Colours in place of the scene's own: 0xRRGGBB for a node as the end of a segment, which is NO_INDEX for a lone node.
typedef struct {
    uint32_t (*color_of)(const void *context, const Scene *scene, uint32_t node, uint32_t segment);
    const void *context;
} ShapeColors;

typedef struct {
    ShapeColors colors;     // zeroed for the scene's own
    double min_radius;      // thicken every node to at least this
    bool no_default_radius; // leave a scene that has no radii without any
    bool shows_hidden;      // include the hidden groups
} ShapeOptions;

typedef struct {
    Part *parts; // the first tree.settled_items are in the tree's order, so a branch of it is a range of parts
    uint32_t part_slots;
    Tree tree;        // over the parts' boxes, cuts and paint included, with no margin for the blend
    ShapeFace *faces; // by the scene's index; valid where a live slab names it
    bool has_faces;   // false promises that there is no side or slab

    ShapeGroup *groups; // in the scene's order
    uint32_t group_count;
    ScenePlane planes[SCENE_MAX_PLANES]; // with normals of length 1
    uint32_t plane_count;
    bool has_cuts, has_soft; // whether any group cuts, and whether any adds softly
    bool has_paint;          // whether any group paints
    double swell;            // the surface is never further than this outside the capsules
    double paint_reach;      // the greatest reach of the groups that paint
    double reach;            // the greatest of the groups' that add or cut
    double band;             // the same
    Box bounds;              // around the capsules that add, less what the planes take
    Box cut_bounds;          // around the capsules that cut; it shrinks only when the parts are rebuilt
    Box paint_bounds;        // the same for those that paint

    double default_radius;                   // the radius of every node when the scene has no radii, and otherwise 0
    Journal journal;                         // of part indices
    uint64_t group_revision, plane_revision; // go up when a group's settings change, and when a plane does
    uint64_t serial;                         // differs between any two shapes, even at one address

    ShapeOptions options;
    uint64_t scene_revision;
    double built_spread, spread; // tree_spread before the first large edit, or 0 until then, and after the last
    uint32_t *part_of_node, *part_of_segment; // NO_INDEX where there is none
    uint32_t *parts_of_face;                  // see shape_face_part
    uint16_t *group_of_slot;
    size_t part_capacity, face_capacity, known_nodes, known_segments, known_face_parts, group_capacity, slot_capacity;
} Shape;

// NULL when out of memory.
Shape *shape_create(const Scene *scene, ShapeOptions options, Error *error);
void shape_destroy(Shape *shape);

// Applies the edits made to its scene since the last update, in time proportional to their size. After a failure (out
// of memory) the shape may only be updated again or destroyed.
bool shape_update(Shape *shape, const Scene *scene, Error *error);

// A shape of only some of another's parts, in the scene's own colours, and as if the nodes in `without` and their
// segments and faces were not in the scene. A slab brings its sides. It cannot be updated. NULL when out of memory.
Shape *shape_create_subset(const Shape *whole, const Scene *scene, const uint32_t *parts, size_t count,
                           const IndexSet *without);

// Gives the boxes of the live parts.
TreeSource shape_tree_source(const Shape *shape);

// Colours a shape that is up to date, and whatever is added to it later. Call it again when the colours have changed.
void shape_set_colors(Shape *shape, const Scene *scene, ShapeColors colors);

// Goes up whenever the surface or its look may have changed.
static inline uint64_t shape_revision(const Shape *shape)
{
    return shape->journal.revision + shape->group_revision + shape->plane_revision;
}

// The box around the solid capsules. The surface lies within Shape.swell of it.
static inline Box shape_bounds(const Shape *shape)
{
    return shape->bounds;
}

static inline const ShapeGroup *shape_group_of(const Shape *shape, uint32_t part)
{
    return &shape->groups[shape->parts[part].group];
}

static inline bool group_adds(const ShapeGroup *group)
{
    return !group->cut && !group->paint;
}

// Whether a part is alive, and neither cuts nor paints.
static inline bool part_is_solid(const Shape *shape, const Part *part)
{
    return part->alive && group_adds(&shape->groups[part->group]);
}

// A part's slab, or NULL if it is a capsule.
static inline const Slab *shape_slab(const Shape *shape, const Part *part)
{
    return part->kind == PART_SLAB ? &shape->faces[part->face].slab : NULL;
}

enum { FACE_SLAB = 3, FACE_PARTS = 4 };

// Where the shape remembers the index of a face's side 0, 1 or 2, or of its FACE_SLAB. That is NO_INDEX for none.
static inline uint32_t *shape_face_part(const Shape *shape, uint32_t face, int which)
{
    return &shape->parts_of_face[(size_t)FACE_PARTS * face + (size_t)which];
}

// The scene's segment that a part stands for, or NO_INDEX.
static inline uint32_t part_segment(const Part *part)
{
    return part->kind == PART_SEGMENT ? part->segment : NO_INDEX;
}

// Whether anything is taken away, so that the inside of a capsule need not be solid.
static inline bool shape_is_carved(const Shape *shape)
{
    return shape->has_cuts || shape->plane_count > 0;
}

// The same plane, with a normal of length 1.
static inline ScenePlane plane_normalized(ScenePlane plane)
{
    Vec3 n = plane.normal;
    double largest = max_of(fabs(n.x), max_of(fabs(n.y), fabs(n.z))); // Its square may not fit a double.
    return (ScenePlane){vec3_normalize((Vec3){n.x / largest, n.y / largest, n.z / largest}), plane.offset};
}

// Positive beyond the plane.
static inline double plane_distance(ScenePlane plane, Vec3 p)
{
    return vec3_dot(plane.normal, p) - plane.offset;
}

// The radius that a node is drawn with.
double shape_node_radius(const Shape *shape, const NodeData *node);
