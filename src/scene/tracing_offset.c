#include "scene/tracing_offset.h"

#include "base/text/number.h"
#include "scene/measure.h"

#define APPLIED "applied "

static const char *note_text(const Scene *scene, size_t note)
{
    return scene_text(scene, scene->notes[note]);
}

// `prefix` is "" or APPLIED. A comment with no blank after its '#' keeps the '#' in its note.
static bool parse(const char *note, const char *prefix, Vec3 *offset)
{
    Span rest = span_of(note);
    if (!span_starts_with(rest, prefix))
        return false;
    for (rest = span_from(rest, strlen(prefix)); span_starts_with(rest, "#");)
        rest = span_from(rest, 1);
    Span keyword = span_take_word(&rest);
    if (!span_is_in_any_case(span_before(keyword, ':'), "offset"))
        return false;
    double values[3];
    for (int axis = 0; axis < 3; axis++) {
        Span word = span_take_word(&rest);
        word.size -= word.size > 0 && word.bytes[word.size - 1] == ',';
        if (!number_parse(word, &values[axis]) || fabs(values[axis]) > SCENE_MAX_VALUE)
            return false;
    }
    *offset = (Vec3){values[0], values[1], values[2]};
    return span_trim(rest).size == 0;
}

static bool replace_note(Scene *scene, size_t note, Message text)
{
    return scene_store_text(scene, text.text, strlen(text.text), &scene->notes[note]);
}

bool tracing_offset_is_garbled(const char *note)
{
    Span rest = span_of(note), keyword = span_of("offset");
    while (span_starts_with(rest, "#") || span_starts_with(rest, " ") || span_starts_with(rest, "\t"))
        rest = span_from(rest, 1);
    if (rest.size < keyword.size || !span_is_in_any_case((Span){rest.bytes, keyword.size}, keyword.bytes) ||
        !strchr(" \t:=,;(", rest.bytes[keyword.size])) // This also finds the end of the note.
        return false;
    bool is_prose = !span_starts_with(rest, "OFFSET") && !strpbrk(note, "0123456789");
    return !is_prose && !parse(note, "", &(Vec3){0, 0, 0});
}

size_t tracing_offset_note(const Scene *scene)
{
    size_t note = 0;
    while (note < scene->note_count && !parse(note_text(scene, note), "", &(Vec3){0, 0, 0}))
        note++;
    return note;
}

bool tracing_offset_find(const Scene *scene, Vec3 *origin)
{
    *origin = (Vec3){0, 0, 0};
    size_t note = tracing_offset_note(scene);
    if (note < scene->note_count)
        return parse(note_text(scene, note), "", origin);
    for (uint32_t node = 0; node < scene->node_slots; node++)
        if (scene->nodes[node].alive && scene->nodes[node].data.style.has_type)
            return true;
    return false;
}

// Adding `by` dropped the low bits of a coordinate, so plain subtraction would turn 20.149 into 20.14900000000016. This
// gives the shortest decimal that leads to the same sum.
static double before_adding(double sum, double by)
{
    double plain = sum - by, power = 1;
    for (int decimals = 0; by != 0 && decimals <= 15; decimals++) {
        double decimal = round(plain * power) / power + 0.0;
        if (decimal + by == sum)
            return decimal;
        power *= 10;
    }
    return plain;
}

static void move_point(Vec3 *p, Vec3 by, bool back)
{
    *p = back ? (Vec3){before_adding(p->x, by.x), before_adding(p->y, by.y), before_adding(p->z, by.z)}
              : vec3_add(*p, by);
}

static void move_scene(Scene *scene, Vec3 by, bool back)
{
    for (uint32_t node = 0; node < scene->node_slots; node++)
        move_point(&scene->nodes[node].data.position, by, back);
    for (size_t i = 0; i < scene->folded_count; i++) {
        move_point(&scene->folded_sides[i].position, by, back);
        move_point(&scene->folded_sides[i].center_as_read.position, by, back);
    }
    for (uint32_t slot = 0; slot < scene->group_slots; slot++)
        move_point(&scene->groups[slot].moved, by, back);
    for (ScenePlane *plane = scene->settings.planes; plane < scene->settings.planes + scene->settings.plane_count;
         plane++)
        plane->offset += (back ? -1 : 1) * vec3_dot(vec3_normalize(plane->normal), by);
    for (int view = 0; view < REFERENCE_VIEW_COUNT; view++)
        move_point(&scene->settings.references[view].center, by, back);
    move_point(&scene->viewpoint.eye, by, back);
    move_point(&scene->viewpoint.target, by, back);
    journal_add_everything(&scene->journal);
}

bool tracing_offset_apply(Scene *scene, Vec3 origin, Error *error)
{
    Vec3 own;
    if (!tracing_offset_find(scene, &own) || vec3_equal(own, origin))
        return true;
    Vec3 by = vec3_sub(own, origin);
    Box bounds = scene_bounds(scene);
    if (vec3_largest(vec3_max(vec3_add(bounds.high, by), vec3_scale(vec3_add(bounds.low, by), -1))) > SCENE_MAX_VALUE)
        return error_set(error, "its # OFFSET would move it past the limit of 1e15");
    for (size_t note = 0; note < scene->note_count; note++)
        if (parse(note_text(scene, note), "", &own) &&
            !replace_note(scene, note, message_format(APPLIED "%s", note_text(scene, note))))
            return error_out_of_memory(error);
    move_scene(scene, by, false);
    return true;
}

bool tracing_offset_take_off(Scene *scene, const Scene *whole)
{
    const double rounding = 1e-12; // Scaling rounds the move and the notes separately.
    Vec3 origin;
    tracing_offset_find(whole, &origin);
    Vec3 moved = scene->groups[scene->settings.group_order[0]].moved, own = vec3_add(origin, moved), offset;
    for (size_t note = 0; note < scene->note_count; note++) {
        const char *text = note_text(scene, note);
        bool is_own = parse(text, APPLIED, &offset) &&
                      vec3_distance(offset, own) <= rounding * (vec3_length(origin) + vec3_length(moved));
        if (is_own)
            scene->notes[note] += (uint32_t)strlen(APPLIED);
        else if (parse(text, "", &offset) && !replace_note(scene, note, message_format(APPLIED "%s", text)))
            return false;
    }
    move_scene(scene, moved, true);
    return true;
}

bool tracing_offset_scale(Scene *scene, double times, double over)
{
    for (size_t note = 0; note < scene->note_count; note++) {
        const char *prefix = span_starts_with(span_of(note_text(scene, note)), APPLIED) ? APPLIED : "";
        Vec3 offset;
        if (parse(note_text(scene, note), prefix, &offset) &&
            !replace_note(scene, note,
                          message_format("%sOFFSET %s %s %s", prefix, number_text(offset.x * times / over).text,
                                         number_text(offset.y * times / over).text,
                                         number_text(offset.z * times / over).text)))
            return false;
    }
    return true;
}
