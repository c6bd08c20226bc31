// The scene: a graph of nodes joined by segments.
//
// Read the fields freely, but change nodes and segments only through these functions, which keep the counts, the
// adjacency lists and the journal right. A removed node or segment keeps its slot, with `alive` false, so that indices
// never change and a removal can be undone.
#pragma once

#include "box.h"
#include "journal.h"
#include "text.h"

#define NO_INDEX UINT32_MAX
#define SCENE_MAX_COUNT 4000000 // of nodes, and of segments
#define SCENE_MAX_VALUE 1e15    // of a coordinate, a radius or the blend

// What a file says about a node.
typedef struct {
    int64_t id;
    Vec3 position;
    double radius;
    uint32_t color; // 0xRRGGBB in sRGB, if has_color
    int32_t type;   // the SWC type, if has_type
    uint32_t keys;  // further `key=value` fields as a .seg line has them, for scene_text; 0 for none
    bool has_color, has_type;
    bool soma_side; // an outer point of a three-point soma, which adds nothing to the shape (see scene_is_folded)
} NodeData;

typedef struct {
    NodeData data;
    uint32_t first_segment; // NO_INDEX for a lone node
    uint32_t degree : 31;
    uint32_t alive : 1;
} Node;

typedef struct {
    uint32_t nodes[2];             // the parent first, where there is one
    uint32_t next[2], previous[2]; // the other segments at each of the nodes
    uint32_t keys;                 // as in NodeData
    bool alive;
} Segment;

// A `#` comment of a .seg file. It stays with its record, so that saving a file loses none of its words.
typedef enum { COMMENT_ON_FILE, COMMENT_ON_NODE, COMMENT_ON_SEGMENT, COMMENT_AT_END } CommentPlace;

typedef struct {
    CommentPlace place;
    uint32_t index; // of the node or segment
    uint32_t text;  // for scene_text, from the `#` on
    bool trailing;  // on the record's own line, rather than above it
} Comment;

// Where a scene is seen from. +Y is up.
typedef struct {
    Vec3 eye, target;
    double fov_degrees; // vertical
    bool orthographic;
} Viewpoint;

typedef struct {
    Node *nodes;
    Segment *segments;
    uint32_t node_slots, segment_slots; // the arrays' lengths
    uint32_t node_count, segment_count; // how many of those are alive
    uint32_t nodes_with_radius;         // 0 means that the file has no radii

    double blend; // may be set directly, as may the viewpoint
    Viewpoint viewpoint;
    bool has_viewpoint;

    uint32_t *notes; // for scene_text
    size_t note_count;
    Comment *comments; // in the file's order
    size_t comment_count;

    // An entry is a node's index, or a segment's plus SCENE_CHANGED_SEGMENT. Adding or removing a segment lists its
    // nodes too. Changing a node does not list its segments.
    Journal journal;

    int64_t highest_id;
    Text text;
    size_t node_capacity, segment_capacity, note_capacity, comment_capacity;
} Scene;

#define SCENE_CHANGED_SEGMENT 0x80000000U

// Both give NULL when out of memory. A copy has the same indices.
Scene *scene_create(void);
Scene *scene_copy(const Scene *scene);
void scene_destroy(Scene *scene);

// Both return the new index, or NO_INDEX with an error past SCENE_MAX_COUNT or when out of memory. The caller sees to
// it that ids are unique, and that a segment joins two different nodes that are not yet joined.
uint32_t scene_add_node(Scene *scene, NodeData data, Error *error);
uint32_t scene_add_segment(Scene *scene, uint32_t parent, uint32_t child, uint32_t keys, Error *error);

void scene_set_node(Scene *scene, uint32_t node, NodeData data);
void scene_move_node(Scene *scene, uint32_t node, Vec3 position);
void scene_set_all_radii(Scene *scene, double radius);

// Remove, or bring back. None of this can fail. A node's segments go before it, and come back after it.
void scene_set_node_alive(Scene *scene, uint32_t node, bool alive);
void scene_set_segment_alive(Scene *scene, uint32_t segment, bool alive);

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

// Whether a node is drawn at the other end of its only segment, so that a three-point soma is one sphere.
bool scene_is_folded(const Scene *scene, uint32_t node);

// Keeps a copy of a string for as long as the scene lives. False when out of memory.
bool scene_store_text(Scene *scene, const char *bytes, size_t size, uint32_t *handle);
// Valid until more text is stored. Handle 0 is "".
const char *scene_text(const Scene *scene, uint32_t handle);
bool scene_add_note(Scene *scene, const char *bytes, size_t size);
bool scene_add_comment(Scene *scene, const char *bytes, size_t size); // at the end, until its place is set
