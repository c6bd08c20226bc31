// What the readers of all scene formats share: lines, checked numbers, messages, and building the graph in linear time.
#pragma once

#include "base/containers/index_table.h"
#include "base/text/number.h"
#include "io/scene_format.h"

struct Reader {
    const char *name;
    Span rest;   // the text not yet read, as encoding_decode gives it, or a binary file's bytes
    size_t line; // where messages point, from 1
    Warnings warnings;
    Progress progress;
    Error *error;
    TablePair *pair;  // NULL for a file that is read alone
    bool for_meshing; // the scene's passengers will not be left out

    size_t text_size;
    Scene *scene;
    const char *left_behind;     // as in LoadedScene
    uint32_t *nodes_by_small_id; // node index plus one; several times quicker than hashing
    size_t small_id_count;
    IndexTable nodes_by_id;  // for ids beyond that array
    IndexTable hub_segments; // segments between two hubs, whose lists are too long to search
    Text scratch;
    bool has_comment;
};

// Creates the scene, once the fields above it are set.
bool reader_start(Reader *reader);
// Releases all but the scene.
void reader_release(Reader *reader);

// False at the end of the text.
bool reader_next_line(Reader *reader, Span *line);

// Sets the error to `name:line: message`. reader_fail is the same as an expression that is false.
void reader_write_error(const Reader *reader, const char *format, ...) PRINTF_LIKE(2);
#define reader_fail(...) (reader_write_error(__VA_ARGS__), error_failure())
#define reader_out_of_memory(reader) reader_fail(reader, "out of memory")

// Counts the lines that have one fault, for a single warning. Starts zeroed.
typedef struct {
    size_t first_line, count;
} Tally;

void reader_count(const Reader *reader, Tally *tally);
// If it happened: `name:12: message (3 lines, of which this is the first)`.
void reader_warn(const Reader *reader, Tally tally, const char *message);

// Notes that the scene lacks something that the file has. The first call wins.
void reader_leave_behind(Reader *reader, const char *what);

// Each fails with a message about `what` if the field is empty, malformed or past SCENE_MAX_VALUE.
bool reader_number(const Reader *reader, Span field, const char *what, double *value);
bool reader_length(const Reader *reader, Span field, const char *what, double *value); // 0 or more
bool reader_integer(const Reader *reader, Span field, const char *what, int64_t *value);
bool reader_type(const Reader *reader, Span field, NodeData *node);
bool reader_position(const Reader *reader, const Span fields[3], Vec3 *position);

// Keeps a line that starts with '#' as a note, from which writer_comment makes the same line again. The
// first may instead be the one from writer_settings_comment.
bool reader_keep_comment(Reader *reader, Span comment);
// Any bytes will do, as they go through text_append_as_line.
bool reader_keep_note(Reader *reader, Span note);
// Moves the scratch text into the scene. Empty text gives handle 0.
bool reader_keep_scratch(Reader *reader, uint32_t *handle);

// Prefetches an id that will be added or looked up shortly. Ids in random order miss the cache otherwise.
void reader_expect_id(const Reader *reader, int64_t id);
// Fails on a repeated id.
bool reader_add_node(Reader *reader, NodeData node);
// NO_INDEX if there is none.
uint32_t reader_find_node(const Reader *reader, int64_t id);

bool reader_are_joined(const Reader *reader, uint32_t a, uint32_t b);
// The nodes must differ, and not be joined yet.
bool reader_add_segment(Reader *reader, uint32_t parent, uint32_t child, uint32_t keys);
