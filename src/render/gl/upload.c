#include "upload.h"

#include "allocate.h"
#include "field.h"

typedef struct {
    vec4s rows[PART_ROWS_EACH];
} PackedPart;

void texture_buffer_resize(TextureBuffer *buffer, GLenum format, size_t bytes)
{
    if (!buffer->buffer) {
        glGenBuffers(1, &buffer->buffer);
        glGenTextures(1, &buffer->texture);
    }
    glBindBuffer(GL_TEXTURE_BUFFER, buffer->buffer);
    glBufferData(GL_TEXTURE_BUFFER, (GLsizeiptr)bytes, NULL, GL_DYNAMIC_DRAW);
    glBindTexture(GL_TEXTURE_BUFFER, buffer->texture);
    glTexBuffer(GL_TEXTURE_BUFFER, format, buffer->buffer);
    buffer->bytes = bytes;
}

void texture_buffer_fill(TextureBuffer *buffer, GLenum format, const void *items, size_t bytes)
{
    texture_buffer_resize(buffer, format, bytes);
    if (bytes > 0)
        glBufferSubData(GL_TEXTURE_BUFFER, 0, (GLsizeiptr)bytes, items);
}

void texture_buffer_release(TextureBuffer *buffer)
{
    glDeleteTextures(1, &buffer->texture);
    glDeleteBuffers(1, &buffer->buffer);
    *buffer = (TextureBuffer){0};
}

static PackedPart pack(const Upload *upload, const Part *part)
{
    if (!part->alive) // A radius so far below 0 adds nothing to any field.
        return (PackedPart){{{{0, 0, 0, -1e12F}}, {{0, 0, 0, -1e12F}}, {{0, 0, 0, 0}}}};
    const Capsule *capsule = &part->capsule;
    return (PackedPart){{
        glms_vec4(upload_point(upload, capsule->a), (float)(capsule->ra * upload->scale)),
        glms_vec4(upload_point(upload, capsule->b), (float)(capsule->rb * upload->scale)),
        {{(float)part->shares[0], (float)part->shares[1], (float)part->colors[0], (float)part->colors[1]}},
    }};
}

static void send_parts(const Upload *upload, const Shape *shape, uint32_t first, uint32_t end)
{
    PackedPart block[1024];
    glBindBuffer(GL_TEXTURE_BUFFER, upload->parts.buffer);
    while (first < end) {
        uint32_t count = 0;
        for (; count < COUNT_OF(block) && first + count < end; count++)
            block[count] = pack(upload, &shape->parts[first + count]);
        glBufferSubData(GL_TEXTURE_BUFFER, (GLintptr)(first * sizeof *block), (GLsizeiptr)(count * sizeof *block),
                        block);
        first += count;
    }
}

// Makes room for `texels`, and some more so that edits seldom have to send everything again.
static bool make_room(const Upload *upload, TextureBuffer *buffer, GLenum format, size_t texels, Error *error)
{
    size_t limit = (size_t)upload->limits.buffer_texels, roomy = texels + texels / 16 + 1024;
    if (texels > limit)
        return error_set(error,
                         "this scene needs a buffer texture of %zu texels, and the driver's limit is %zu; "
                         "--renderer cpu has no such limit",
                         texels, limit);
    size_t bytes = (roomy < limit ? roomy : limit) * (format == GL_RGBA32F ? sizeof(vec4s) : sizeof(uint32_t));
    texture_buffer_resize(buffer, format, bytes);
    return true;
}

static bool send_all_parts(Upload *upload, const Shape *shape, Error *error)
{
    size_t block_bytes = (size_t)upload->limits.uniform_block_bytes;
    upload->in_texture = shape->part_slots * sizeof(PackedPart) > block_bytes;
    if (!upload->in_texture)
        texture_buffer_resize(&upload->parts, GL_RGBA32F, block_bytes);
    else if (!make_room(upload, &upload->parts, GL_RGBA32F, (size_t)shape->part_slots * PART_ROWS_EACH, error))
        return false;
    send_parts(upload, shape, 0, shape->part_slots);
    return true;
}

static bool send_changed_parts(Upload *upload, const Shape *shape, JournalChanges changes, Error *error)
{
    U32List *changed = &upload->changed;
    changed->count = 0;
    if (!u32_list_append(changed, changes.entries, changes.count))
        return error_out_of_memory(error);
    u32_list_make_unique(changed);
    for (size_t i = 0; i < changed->count;) {
        uint32_t first = changed->items[i], end = first;
        for (; i < changed->count && changed->items[i] < end + 16; i++) // One call is cheaper than several.
            end = changed->items[i] + 1;
        send_parts(upload, shape, first, end);
    }
    return true;
}

static void send_words(const Upload *upload, size_t first, size_t count)
{
    glBindBuffer(GL_TEXTURE_BUFFER, upload->fillet_words.buffer);
    if (count > 0)
        glBufferSubData(GL_TEXTURE_BUFFER, (GLintptr)(first * sizeof(uint32_t)), (GLsizeiptr)(count * sizeof(uint32_t)),
                        upload->fillets.words.items + first);
}

static bool send_fillets(Upload *upload, const Shape *shape, JournalChanges changes, Error *error)
{
    const Fillets *fillets = &upload->fillets;
    if (!fillets_update(&upload->fillets, shape, changes, error))
        return false;
    if (fillets->rebuilt || fillets->words.count * sizeof(uint32_t) > upload->fillet_words.bytes) {
        if (!make_room(upload, &upload->fillet_words, GL_R32UI, fillets->words.count, error))
            return false;
        send_words(upload, 0, fillets->words.count);
        return true;
    }
    for (size_t i = 0; i < fillets->changed.count; i++) {
        const FilletPlace *place = &fillets->places[fillets->changed.items[i]];
        send_words(upload, place->first, place->size);
    }
    return true;
}

// Floats are good to one part in ten million, so the origin has to stay within a few hundred views of the target.
static bool origin_serves(const Upload *upload, Viewpoint viewpoint)
{
    double distance = vec3_distance(viewpoint.eye, viewpoint.target), scaled = distance * upload->scale;
    return vec3_distance(upload->origin, viewpoint.target) <= 300 * distance && scaled > 1e-4 && scaled < 1e4;
}

static void choose_origin(Upload *upload, const Shape *shape, Viewpoint viewpoint)
{
    upload->scale = ldexp(1, -ilogb(max_of(vec3_distance(viewpoint.eye, viewpoint.target), 1e-30)));
    upload->origin = box_center(shape_bounds(shape));
    if (!origin_serves(upload, viewpoint))
        upload->origin = viewpoint.target;
}

bool upload_update(Upload *upload, const Shape *shape, Viewpoint viewpoint, Error *error)
{
    JournalChanges changes = journal_since(&shape->journal, upload->revision);
    changes.everything = changes.everything || upload->serial != shape->serial;
    bool ok;
    if (changes.everything || !origin_serves(upload, viewpoint) ||
        shape->part_slots * sizeof(PackedPart) > upload->parts.bytes) {
        choose_origin(upload, shape, viewpoint);
        ok = send_all_parts(upload, shape, error);
    } else {
        ok = send_changed_parts(upload, shape, changes, error);
    }
    ok = ok && (!upload->with_fillets || send_fillets(upload, shape, changes, error));
    upload->serial = ok ? shape->serial : 0;
    upload->revision = shape->journal.revision;
    return ok;
}

void upload_release(Upload *upload)
{
    texture_buffer_release(&upload->parts);
    texture_buffer_release(&upload->fillet_words);
    fillets_release(&upload->fillets);
    free(upload->changed.items);
}

void upload_bind(const Upload *upload, const Shape *shape, GLuint program)
{
    if (upload->in_texture)
        uniform_texture("part_texture", GL_TEXTURE_BUFFER, upload->parts.texture);
    else
        glBindBufferBase(GL_UNIFORM_BUFFER, 0, upload->parts.buffer);
    uniform_texture("fillet_words", GL_TEXTURE_BUFFER, upload->fillet_words.texture);
    uniform_float(program, "scene_scale", upload->scale);
    uniform_float(program, "feature_size",
                  min_of(shape->swell, 0.1 * box_diagonal(shape_bounds(shape))) * upload->scale);
    uniform_float(program, "blend", shape->swell * upload->scale);
}
