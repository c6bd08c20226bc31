// The scene: a graph of nodes joined by segments, and by faces that span three of them.
//
// Read the fields freely, but change nodes, segments and faces only through these functions, which keep the counts, the
// adjacency lists and the journal right. What is removed keeps its slot, with `alive` false, so that indices never
// change and a removal can be undone.
#pragma once

#include "base/containers/journal.h"
#include "base/text/text.h"
#include "geom/box.h"
#include "scene/node_style.h"
#include "scene/unit.h"

#define NO_INDEX UINT32_MAX
#define SCENE_MAX_COUNT 4000000 // of nodes, of segments, and of faces
#define SCENE_MAX_VALUE 1e15    // of a coordinate, a radius or the blend
enum { SCENE_MAX_GROUPS = 2000, SCENE_MAX_PLANES = 8 };

// What a file says about a node.
typedef struct {
    int64_t id;
    Vec3 position;
    NodeStyle style;
} NodeData;

typedef struct {
    NodeData data;
    uint32_t first_segment; // NO_INDEX for none
    uint32_t degree : 31;   // how many segments it has; the sides of faces do not count
    uint32_t alive : 1;
    uint32_t first_face; // NO_INDEX for none
    uint32_t face_degree;
} Node;

// A lone node has no segment and no face. It is a sphere in the group that its style names.
static inline bool node_is_lone(const Node *node)
{
    return node->alive && node->degree == 0 && node->face_degree == 0;
}

// All zero means the group in slot 0, and the radii of its nodes.
typedef struct {
    double radii[2]; // its own at its two ends, if has_radii
    uint16_t group;  // a slot
    bool has_radii;
} SegmentStyle;

typedef struct {
    SegmentStyle style;
    uint32_t nodes[2];             // the parent first, where there is one
    uint32_t next[2], previous[2]; // the other segments at each of the nodes
    uint32_t keys;                 // as in NodeStyle
    bool alive;
} Segment;

// As SegmentStyle.
typedef struct {
    double radii[3];
    uint16_t group;
    bool has_radii;
} FaceStyle;

// A sphere swept over a triangle. Its sides are no segments, though segments may join the same nodes.
typedef struct {
    FaceStyle style;
    uint32_t nodes[3];             // its corners, in an order that means nothing
    uint32_t next[3], previous[3]; // the other faces at each of the nodes
    uint32_t keys;                 // as in NodeStyle
    bool alive;
} Face;

// A node and its segment that three_point_soma.h has taken out of the graph.
typedef struct {
    uint32_t node, segment, center;
    bool stayed;   // it is in the graph all the same, at its centre's position
    Vec3 position; // as read
    NodeData center_as_read;
} FoldedSide;

// A `#` comment of a .seg file. It stays with its record, so that saving keeps it.
typedef enum {
    COMMENT_ON_FILE,
    COMMENT_ON_NODE,
    COMMENT_ON_SEGMENT,
    COMMENT_ON_FACE,
    COMMENT_ON_GROUP,
    COMMENT_ON_PLANE,
    COMMENT_ON_ANIMATION,
    COMMENT_AT_END
} CommentPlace;

typedef struct {
    CommentPlace place;
    uint32_t index; // of the node, segment, face or plane, or the group's slot
    uint32_t text;  // for scene_text, from the `#` on
    bool trailing;  // on the record's own line, rather than above it
} Comment;

typedef enum { FINISH_SATIN, FINISH_MATTE, FINISH_GLOSSY, FINISH_METAL } Finish;

// What a group does to the groups before it. Paint colours them, and changes no surface.
typedef enum { GROUP_ADD, GROUP_CUT, GROUP_PAINT } GroupOp;

// Segments, faces and lone nodes that blend with each other, and then meet the groups before them.
typedef struct {
    uint32_t name;  // for scene_text; 0 is "main"
    uint32_t keys;  // as in NodeStyle
    double blend;   // if has_blend; otherwise it takes the scene's
    double soft;    // how softly it meets the groups before it
    uint32_t color; // for its nodes that have none, if has_color
    Finish finish;
    GroupOp op;
    bool has_blend, has_color, hidden;
    bool is_clipped;   // its file clips it to a mesh, which is not applied; this is not saved
    int64_t id_offset; // what was added to its nodes' ids when its file joined others (see scene_merge.h)
    Vec3 moved;        // and to their positions (see tracing_offset.h)
} SceneGroup;

// Takes away where normal·p / |normal| > offset. The normal is as the file gave it, and is not zero.
typedef struct {
    Vec3 normal;
    double offset;
} ScenePlane;

// Where a scene is seen from.
typedef struct {
    Vec3 eye, target;
    double fov_degrees; // vertical
    bool orthographic;
    bool z_up; // +Z is up, rather than +Y. A scene's own viewpoint leaves this to SceneSettings.z_up.
} Viewpoint;

typedef enum { REFERENCE_FRONT, REFERENCE_SIDE, REFERENCE_TOP, REFERENCE_VIEW_COUNT } ReferenceView;

// A picture to trace, which the viewer shows square on to one of its views. It is no part of the shape.
typedef struct {
    uint32_t path; // for scene_text; 0 for no picture
    uint32_t keys; // as in NodeStyle
    Vec3 center;
    double height;  // in scene units; the width follows from the picture's
    double opacity; // 0 to 1
    bool flipped;   // left to right
} ReferencePicture;

// What applies to the whole scene. Undo copies it whole.
typedef struct {
    double blend;
    bool z_up;
    Unit unit; // what a length of 1 is; setting it moves nothing
    // There is always a group. One that is taken out of the order keeps its slot, and must have no members.
    uint16_t group_order[SCENE_MAX_GROUPS]; // slots
    uint32_t group_count;
    ScenePlane planes[SCENE_MAX_PLANES];
    uint32_t plane_count;
    bool has_sun;                      // otherwise the renderer places it
    double sun_azimuth, sun_elevation; // in degrees; the elevation is from -90 to 90
    ReferencePicture references[REFERENCE_VIEW_COUNT];
} SceneSettings;

typedef struct Animation Animation;
typedef struct Passengers Passengers;

typedef struct {
    Node *nodes;
    Segment *segments;
    Face *faces;
    uint32_t node_slots, segment_slots, face_slots; // the arrays' lengths
    uint32_t node_count, segment_count, face_count; // how many of those are alive
    uint32_t nodes_with_radius;
    uint32_t segments_with_radii, faces_with_radii; // of their own

    // Everything from here to the notes may be set directly; the journal does not list it.
    SceneSettings settings;
    Viewpoint viewpoint;
    bool has_viewpoint;
    SceneGroup *groups; // by slot
    uint32_t group_slots;

    uint32_t *notes; // for scene_text
    size_t note_count;
    Comment *comments; // in the file's order
    size_t comment_count;
    FoldedSide *folded_sides;
    size_t folded_count;
    Animation *animation;   // its poses and clips, or NULL: see poses/animation.h
    Passengers *passengers; // its file's own triangles, or NULL: see passengers.h

    // An entry is a node's index, a segment's plus SCENE_CHANGED_SEGMENT, or a face's plus SCENE_CHANGED_FACE, which
    // is the greater. Changing a segment or a face lists its nodes too. Changing a node lists only the node.
    Journal journal;

    int64_t highest_id;
    Text text;
    size_t node_capacity, segment_capacity, face_capacity;
    size_t group_capacity, note_capacity, comment_capacity, folded_capacity;
} Scene;

#define SCENE_CHANGED_SEGMENT 0x80000000U
#define SCENE_CHANGED_FACE 0xc0000000U

// Both give NULL when out of memory. A copy has the same indices.
Scene *scene_create(void);
Scene *scene_copy(const Scene *scene);
void scene_destroy(Scene *scene);

// All return the new index, or NO_INDEX with an error past SCENE_MAX_COUNT or when out of memory. The caller ensures
// that ids are unique, that a segment joins two different nodes that are not yet joined, and that a face spans three
// different nodes that no face spans yet.
uint32_t scene_add_node(Scene *scene, NodeData data, Error *error);
uint32_t scene_add_segment(Scene *scene, uint32_t parent, uint32_t child, uint32_t keys, Error *error);
uint32_t scene_add_face(Scene *scene, const uint32_t nodes[3], uint32_t keys, FaceStyle style, Error *error);

void scene_set_node(Scene *scene, uint32_t node, NodeData data);
void scene_move_node(Scene *scene, uint32_t node, Vec3 position);
void scene_set_segment_style(Scene *scene, uint32_t segment, SegmentStyle style);
void scene_set_face_style(Scene *scene, uint32_t face, FaceStyle style);
// The segments' and faces' own too. Cuts and paint keep theirs, unless the scene has no radii at all.
void scene_set_all_radii(Scene *scene, double radius);
void scene_set_all_blends(Scene *scene, double blend); // the groups' own too

bool scene_settings_equal(const SceneSettings *a, const SceneSettings *b);

// Puts a group last in the order and returns its slot, or NO_INDEX with an error past the limit or when out of memory.
// The caller ensures that names are unique.
uint32_t scene_add_group(Scene *scene, SceneGroup group, Error *error);
const char *scene_group_name(const Scene *scene, uint32_t slot);

static inline double scene_group_blend(const Scene *scene, uint32_t slot)
{
    return scene->groups[slot].has_blend ? scene->groups[slot].blend : scene->settings.blend;
}

static inline bool group_was_moved(const SceneGroup *group)
{
    return !vec3_equal(group->moved, (Vec3){0, 0, 0});
}

// False for a file that gives none, which is drawn with a default radius.
static inline bool scene_has_radii(const Scene *scene)
{
    return scene->nodes_with_radius > 0 || scene->segments_with_radii > 0 || scene->faces_with_radii > 0;
}

// A segment's radius at its end 0 or 1: its own, or else its node's.
static inline double scene_segment_radius(const Scene *scene, uint32_t segment, int end)
{
    const Segment *held = &scene->segments[segment];
    return held->style.has_radii ? held->style.radii[end] : scene->nodes[held->nodes[end]].data.style.radius;
}

// The same for a face's corner 0, 1 or 2.
static inline double scene_face_radius(const Scene *scene, uint32_t face, int corner)
{
    const Face *held = &scene->faces[face];
    return held->style.has_radii ? held->style.radii[corner] : scene->nodes[held->nodes[corner]].data.style.radius;
}

// Remove or restore, which cannot fail. Remove a node's segments and faces before it, and restore them after it.
void scene_set_node_alive(Scene *scene, uint32_t node, bool alive);
void scene_set_segment_alive(Scene *scene, uint32_t segment, bool alive);
void scene_set_face_alive(Scene *scene, uint32_t face, bool alive);

// An id that no slot has. False when out of memory.
bool scene_unused_id(const Scene *scene, int64_t *id);

// The segment that joins two nodes, either way round, or NO_INDEX. Takes time in proportion to the lesser degree.
uint32_t scene_find_segment(const Scene *scene, uint32_t a, uint32_t b);

// for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
static inline uint32_t scene_next_segment(const Scene *scene, uint32_t segment, uint32_t node)
{
    return scene->segments[segment].next[scene->segments[segment].nodes[1] == node];
}

static inline uint32_t scene_other_end(const Scene *scene, uint32_t segment, uint32_t node)
{
    return scene->segments[segment].nodes[scene->segments[segment].nodes[0] == node];
}

// The face that spans three nodes, in any order, or NO_INDEX. Takes time in proportion to the least face_degree.
uint32_t scene_find_face(const Scene *scene, const uint32_t nodes[3]);

// Which of a face's corners a node is. It must be one.
static inline int face_corner_of(const Face *face, uint32_t node)
{
    return face->nodes[0] == node ? 0 : face->nodes[1] == node ? 1 : 2;
}

static inline bool face_has_node(const Face *face, uint32_t node)
{
    return face->nodes[face_corner_of(face, node)] == node;
}

// for (uint32_t f = scene->nodes[node].first_face; f != NO_INDEX; f = scene_next_face(scene, f, node))
static inline uint32_t scene_next_face(const Scene *scene, uint32_t face, uint32_t node)
{
    return scene->faces[face].next[face_corner_of(&scene->faces[face], node)];
}

// Keeps a copy of a string for as long as the scene lives. False when out of memory.
bool scene_store_text(Scene *scene, const char *bytes, size_t size, uint32_t *handle);
// Valid until more text is stored. Handle 0 is "".
const char *scene_text(const Scene *scene, uint32_t handle);
// Copies all of another scene's text, whose handles scene_imported_handle then converts. False when out of memory.
bool scene_import_text(Scene *scene, const Scene *from, uint32_t *offset);

static inline uint32_t scene_imported_handle(uint32_t handle, uint32_t offset)
{
    return handle ? offset + handle : 0;
}

bool scene_add_note(Scene *scene, const char *bytes, size_t size);
bool scene_add_comment(Scene *scene, const char *bytes, size_t size); // at the end, until its place is set
