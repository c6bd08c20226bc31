#include "io/seg/seg_faces.h"

#include "base/allocate.h"
#include "io/seg/seg_fields.h"

#include <inttypes.h>

struct FaceRecord {
    int64_t ids[3];
    FaceStyle style;
    uint32_t keys, line;
};

bool seg_faces_read(SegFaces *faces, Reader *reader, Span rest, uint16_t group)
{
    static const char *const ids[] = {"the first node's id", "the second node's id", "the third node's id"};
    static const char *const radii[] = {"the face's first radius", "the face's second radius",
                                        "the face's third radius"};
    FaceRecord record = {.style.group = group, .line = (uint32_t)reader->line};
    for (int corner = 0; corner < 3; corner++)
        if (!reader_integer(reader, span_take_word(&rest), ids[corner], &record.ids[corner]))
            return false;
    Span after = rest, next = span_take_word(&after);
    record.style.has_radii = next.size > 0 && !span_has(next, '=');
    if (record.style.has_radii && span_take_word(&after).size == 0)
        return reader_fail(reader, "a face is three nodes, and then three radii or none; got a fourth number alone");
    for (int corner = 0; corner < 3 && record.style.has_radii; corner++)
        if (!reader_length(reader, span_take_word(&rest), radii[corner], &record.style.radii[corner]))
            return false;
    if (!seg_read_unknown_keys(reader, rest, &record.keys))
        return false;
    if (faces->count == SCENE_MAX_COUNT)
        return reader_fail(reader, "more than the limit of 4,000,000 faces");
    if (!ARRAY_RESERVE(faces->records, faces->capacity, faces->count + 1))
        return reader_out_of_memory(reader);
    faces->records[faces->count++] = record;
    return true;
}

typedef struct {
    const Scene *scene;
    uint32_t nodes[3];
} FaceKey;

static bool face_matches(const void *key, uint32_t face)
{
    const FaceKey *wanted = key;
    const Face *held = &wanted->scene->faces[face];
    return face_has_node(held, wanted->nodes[0]) && face_has_node(held, wanted->nodes[1]) &&
           face_has_node(held, wanted->nodes[2]);
}

// `by_nodes` finds a repeat in constant time, however many faces meet at its nodes.
static bool add_face(Reader *reader, const FaceRecord *record, IndexTable *by_nodes)
{
    const int64_t *ids = record->ids;
    FaceKey key = {.scene = reader->scene};
    uint64_t hash = 0;
    for (int corner = 0; corner < 3; corner++) {
        key.nodes[corner] = reader_find_node(reader, ids[corner]);
        if (key.nodes[corner] == NO_INDEX)
            return reader_fail(reader, "the face names node %" PRId64 ", which is missing", ids[corner]);
        if (ids[corner] == ids[(corner + 1) % 3])
            return reader_fail(reader, "the face names node %" PRId64 " twice", ids[corner]);
        hash += index_hash(0, key.nodes[corner]); // A sum is the same in any order.
    }
    if (index_table_find(by_nodes, hash, face_matches, &key) != NO_INDEX)
        return reader_fail(reader, "nodes %" PRId64 ", %" PRId64 " and %" PRId64 " have a face already", ids[0], ids[1],
                           ids[2]);
    uint32_t face = scene_add_face(reader->scene, key.nodes, record->keys, record->style, NULL);
    return (face != NO_INDEX && index_table_add(by_nodes, hash, face)) || reader_out_of_memory(reader);
}

bool seg_faces_finish(const SegFaces *faces, Reader *reader)
{
    IndexTable by_nodes = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < faces->count; i++) {
        reader->line = faces->records[i].line;
        ok = (i % 4096 != 0 || progress_check(reader->progress, 1, reader->error)) &&
             add_face(reader, &faces->records[i], &by_nodes);
    }
    index_table_release(&by_nodes);
    return ok;
}

void seg_faces_release(SegFaces *faces)
{
    free(faces->records);
}

void seg_face_write(Writer *writer, const Scene *scene, const Face *face)
{
    writer_text(writer, "face");
    for (int corner = 0; corner < 3; corner++)
        writer_integer(writer, ' ', scene->nodes[face->nodes[corner]].data.id);
    for (int corner = 0; face->style.has_radii && corner < 3; corner++)
        writer_number(writer, ' ', face->style.radii[corner]);
    seg_write_rest(writer, scene_text(scene, face->keys));
}
