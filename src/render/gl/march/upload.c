#include "render/gl/march/upload.h"

#include "render/export/export_frame.h"

#include <string.h>

// Floats are good to one part in ten million, so the origin must stay within 100 eye distances of the view's target.
static bool space_is_precise(ShaderSpace space, Viewpoint viewpoint)
{
    double distance = vec3_distance(viewpoint.eye, viewpoint.target), scaled = distance * space.scale;
    return vec3_distance(space.origin, viewpoint.target) <= 100 * distance && scaled > 1e-2 && scaled < 1e2;
}

bool upload_follow_view(Upload *upload, const Shape *shape, Viewpoint viewpoint, bool anew)
{
    if (upload->as_exported) {
        ExportFrame frame = export_frame_of(shape);
        upload->space = (ShaderSpace){frame.origin, 1 / frame.unit};
        return true;
    }
    if (!anew && space_is_precise(upload->space, viewpoint))
        return false;
    upload->space.scale = ldexp(1, -ilogb(max_of(vec3_distance(viewpoint.eye, viewpoint.target), 1e-30)));
    upload->space.origin = box_center(shape_bounds(shape));
    if (!space_is_precise(upload->space, viewpoint))
        upload->space.origin = viewpoint.target;
    return true;
}

static void send_words(Upload *upload, size_t first, size_t count, const uint32_t *words)
{
    if (upload->in_texture) {
        data_texture_write(&upload->texture, first, count, words);
        return;
    }
    if (!upload->block) {
        glGenBuffers(1, &upload->block);
        glBindBuffer(GL_UNIFORM_BUFFER, upload->block);
        glBufferData(GL_UNIFORM_BUFFER, (GLsizeiptr)(upload->block_words * sizeof *words), NULL, GL_DYNAMIC_DRAW);
    }
    glBindBuffer(GL_UNIFORM_BUFFER, upload->block);
    if (count > 0)
        glBufferSubData(GL_UNIFORM_BUFFER, (GLintptr)(first * sizeof *words), (GLsizeiptr)(count * sizeof *words),
                        words);
}

static void send_parts(Upload *upload, const Shape *shape, uint32_t first, uint32_t end)
{
    enum { AT_ONCE = 1024 };
    uint32_t words[AT_ONCE][PART_WORDS], corners[AT_ONCE][ROW_WORDS];
    do {
        uint32_t count = 0;
        for (; count < AT_ONCE && first + count < end; count++) {
            const Part *part = &shape->parts[first + count];
            Finish finish = shape->groups[part->group].finish;
            memset(corners[count], 0, sizeof corners[count]);
            if (part->kind == PART_SLAB && part->alive)
                pack_slab(words[count], corners[count], &shape->faces[part->face], part->group, finish, upload->space);
            else
                pack_part(words[count], part, finish, upload->space);
        }
        if (shape->has_faces)
            data_texture_write(&upload->third_corners, (size_t)first * ROW_WORDS, (size_t)count * ROW_WORDS,
                               corners[0]);
        send_words(upload, (size_t)first * PART_WORDS, (size_t)count * PART_WORDS, words[0]);
        first += count;
    } while (first < end);
}

void upload_parts(Upload *upload, const Shape *shape, const U32List *changed)
{
    size_t words = (size_t)shape->part_slots * PART_WORDS;
    size_t corner_words = shape->has_faces ? (size_t)shape->part_slots * ROW_WORDS : 0;
    if (!changed || corner_words > data_texture_words(&upload->third_corners) ||
        words > (upload->in_texture ? data_texture_words(&upload->texture) : upload->block_words)) {
        upload->in_texture = words > upload->block_words;
        if (upload->in_texture) // With room to spare, so that edits seldom have to send everything again.
            data_texture_reserve(&upload->texture, ROW_WORDS, words + words / 16);
        if (shape->has_faces)
            data_texture_reserve(&upload->third_corners, ROW_WORDS, corner_words + corner_words / 16);
        send_parts(upload, shape, 0, shape->part_slots);
        return;
    }
    for (size_t i = 0; i < changed->count;) {
        uint32_t first = changed->items[i], end = first;
        for (; i < changed->count && changed->items[i] < end + 16; i++) // One call is cheaper than several.
            end = changed->items[i] + 1;
        send_parts(upload, shape, first, end);
    }
}

void upload_rows(Upload *upload, const U32List *words)
{
    upload->in_texture = false;
    send_words(upload, 0, words->count, words->items);
}

void upload_release(Upload *upload)
{
    glDeleteBuffers(1, &upload->block);
    data_texture_release(&upload->texture);
    data_texture_release(&upload->third_corners);
}

void upload_bind(const Upload *upload)
{
    if (upload->in_texture)
        uniform_texture("part_texture", upload->texture.texture);
    else
        glBindBufferBase(GL_UNIFORM_BUFFER, 0, upload->block);
}

void upload_bind_view(const ShaderView *view, GLuint program)
{
    const Camera *camera = &view->view.camera;
    uniform_mat3(program, "to_view", view->to_view);
    uniform_vec3(program, "eye", view->eye);
    uniform_float(program, "perspective", !camera->orthographic);
    uniform_float(program, "pixel_size", camera->pixel_size * (camera->orthographic ? view->scale : 1));
    uniform_vec2(program, "center_px", view->view.center_x_px, view->view.center_y_px);
    uniform_vec2(program, "size_px", camera->width, camera->height);
    uniform_float(program, "depth_scale", view->depth_scale);
}
