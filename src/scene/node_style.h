// What a node has besides its id and its position.
//
// To add an attribute, add a field here and a row to the table in node_style.c. The row drives reading and writing
// .seg, comparing, the warning for formats that cannot hold it, and which new nodes inherit it.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Undo copies it whole.
typedef struct {
    double radius;
    uint32_t keys;  // unknown `key=value` fields of a .seg line, for scene_text; 0 for none
    uint32_t color; // 0xRRGGBB in sRGB, if has_color
    int32_t type;   // the SWC type, if has_type
    uint16_t group; // its group's slot, which counts only while the node has no segment or face
    bool has_color : 1, has_type : 1;
    bool is_root : 1;                    // the user set it as the root of its piece
    bool pinned : 1;                     // posing bends nothing above it
    bool soma_center : 1, soma_side : 1; // see three_point_soma.h
} NodeStyle;

// The ways in which one node takes attributes from another.
typedef enum {
    INHERIT_SPLIT = 1,   // a new node inside a segment, from the segment's child
    INHERIT_EXTRUDE = 2, // a new node that grows from another
    INHERIT_COPY = 4,    // a duplicate, a repeat or a new mirror image
    INHERIT_TWIN = 8,    // an existing node that is made symmetric with another
    INHERIT_WELD = 16,   // the node that survives a weld; it takes only what it lacks
} Inheritance;

// How an attribute is written on a `node` line.
typedef enum {
    SYNTAX_NONE,    // it is not saved
    SYNTAX_WORD,    // pinned
    SYNTAX_FIELD,   // soma=side: the name is the whole field
    SYNTAX_COLOR,   // color=e07a5f
    SYNTAX_INTEGER, // type=3
} AttributeSyntax;

typedef struct {
    const char *name; // in a .seg file
    AttributeSyntax syntax;
    int version;           // the first version of .seg that has it
    const char *plural;    // completes "OBJ cannot hold ..."; neighbouring rows may share one
    unsigned inherited_by; // Inheritance bits
    NodeStyle flag;        // only the bit that says a node has it is set
    size_t value;          // for a colour or an integer, the offset of its 32-bit field
} NodeAttribute;

// The rows that some format other than .seg can hold.
enum { ATTRIBUTE_COLOR, ATTRIBUTE_TYPE, ATTRIBUTE_SOMA_SIDE };

extern const NodeAttribute node_attributes[];
extern const size_t node_attribute_count;

// Bit i is set if the node has the attribute of row i.
uint32_t node_style_attributes(const NodeStyle *style);

bool node_style_has(const NodeStyle *style, const NodeAttribute *attribute);
uint32_t node_style_value(const NodeStyle *style, const NodeAttribute *attribute); // 0 for a flag
void node_style_set(NodeStyle *style, const NodeAttribute *attribute, bool present, uint32_t value);

bool node_style_equal(const NodeStyle *a, const NodeStyle *b);

// The style of a new node that is made from another: its radius, group and keys, and the attributes that pass on.
NodeStyle node_style_derive(NodeStyle from, Inheritance how);

// The style of an existing node after it takes attributes from another. Its radius, group and keys stay.
NodeStyle node_style_inherit(NodeStyle own, NodeStyle from, Inheritance how);
