#include "render/scene/part_rows.h"

#include "base/allocate.h"
#include "field/blend.h"
#include "scene/color.h"

#include <float.h>
#include <string.h>

enum { FINISH_SHIFT = 25, CUT_BIT = 1 << 24 };
static const double LARGEST = 1000; // in the shaders' units; a float places anything this far off to within 1e-4

void pack_part(uint32_t rows[PART_WORDS], const Part *part, Finish finish, ShaderSpace space)
{
    pack_row(rows, in_shader_space(space, part->capsule.a), part->capsule.ra * space.scale);
    pack_row(rows + ROW_WORDS, in_shader_space(space, part->capsule.b), part->capsule.rb * space.scale);
    for (int end = 0; end < 2; end++) {
        rows[2 * ROW_WORDS + end] = float_word(part->shares[end]);
        rows[2 * ROW_WORDS + 2 + end] = part->colors[end] | (uint32_t)finish << FINISH_SHIFT;
    }
}

static uint32_t color_at(const Part *part, double h)
{
    if (h == 0 || h == 1 || part->colors[0] == part->colors[1] || ((part->colors[0] | part->colors[1]) & NO_COLOR))
        return part->colors[h > 0.5];
    return color_from_linear(vec3_mix(color_to_linear(part->colors[0]), color_to_linear(part->colors[1]), h));
}

Part part_fragment(const Part *part, double from, double to)
{
    return (Part){.capsule = capsule_fragment(&part->capsule, from, to),
                  .shares = {from == 0 ? part->shares[0] : 0, to == 1 ? part->shares[1] : 0},
                  .colors = {color_at(part, from), color_at(part, to)}};
}

static bool append_part(U32List *words, const Part *part, ShaderSpace space)
{
    uint32_t rows[PART_WORDS];
    pack_part(rows, part, FINISH_SATIN, space);
    return u32_list_append(words, rows, PART_WORDS);
}

// The swept sphere at h, shrunk toward the point of its surface that is nearest to the origin. Its centre stops
// well short of the origin, which may lie deep inside it.
static bool append_small_sphere(U32List *words, const Part *part, double h, double share, ShaderSpace space)
{
    Part sphere = part_fragment(part, h, h);
    Capsule *capsule = &sphere.capsule;
    double largest = LARGEST / space.scale;
    double shrink = max_of(min_of(capsule->ra - largest, vec3_distance(space.origin, capsule->a) - 0.5 * largest), 0);
    capsule->a = capsule->b = vec3_step(capsule->a, vec3_normalize(vec3_sub(space.origin, capsule->a)), shrink);
    capsule->ra = capsule->rb = capsule->ra - shrink;
    sphere.shares[0] = share;
    sphere.shares[1] = 0;
    return append_part(words, &sphere, space);
}

static bool append_near_origin(U32List *words, const Part *part, ShaderSpace space)
{
    const Capsule *capsule = &part->capsule;
    double largest = LARGEST / space.scale, length = vec3_distance(capsule->a, capsule->b);
    if (max_of(length, max_of(capsule->ra, capsule->rb)) <= largest)
        return append_part(words, part, space);
    double h = capsule_parameter(space.origin, capsule);
    if (mix(capsule->ra, capsule->rb, h) <= largest) {
        // The new ends are too far from the origin to count there, unless the blend is wider still.
        double window = 3 * largest / length;
        Part fragment = part_fragment(part, max_of(h - window, 0), min_of(h + window, 1));
        return append_part(words, &fragment, space);
    }
    // The end spheres are only for the blend's node term. A share of 1 more cancels the weight that each adds itself.
    return append_small_sphere(words, part, h, 0, space) &&
           (part->shares[0] == 0 || append_small_sphere(words, part, 0, 1 + part->shares[0], space)) &&
           (part->shares[1] == 0 || append_small_sphere(words, part, 1, 1 + part->shares[1], space));
}

// Its last word is how far from the capsules the group can add to the surface.
static bool append_group(U32List *groups, const ShapeGroup *group, uint32_t count, uint32_t end, ShaderSpace space)
{
    double blend = count > 1 ? group->blend : 0, soft = groups->count > 0 ? group->soft : 0;
    uint32_t row[ROW_WORDS] = {end | (group->cut ? CUT_BIT : 0) | (uint32_t)group->finish << FINISH_SHIFT,
                               float_word(blend * space.scale), float_word(soft * space.scale),
                               float_word((blend_distance(1.0 / count, blend) + soft) * space.scale)};
    return u32_list_append(groups, row, ROW_WORDS);
}

double field_rounding(const LocalField *field, ShaderSpace space)
{
    double size = 0, blend = 0;
    for (const LocalPart *part = field->parts; part < field->parts + field->count; part++) {
        const Capsule *capsule = &field->shape->parts[part->part].capsule;
        size = max_of(size, vec3_distance(capsule->a, capsule->b) + max_of(capsule->ra, capsule->rb));
        blend = max_of(blend, shape_group_of(field->shape, part->part)->blend);
    }
    return 4 * FLT_EPSILON * (1 + min_of(size * space.scale, LARGEST) + blend * space.scale);
}

bool pack_field(U32List *words, const LocalField *field, ShaderSpace space, bool near_origin, FieldRows *rows)
{
    const Shape *shape = field->shape;
    size_t start = words->count;
    U32List groups = {0};
    bool ok = true;
    for (uint32_t i = 0, first = 0; ok && i < field->count; i++) {
        Part part = shape->parts[field->parts[i].part];
        memcpy(part.shares, field->parts[i].shares, sizeof part.shares);
        ok = (near_origin ? append_near_origin : append_part)(words, &part, space);
        if (i + 1 < field->count && shape->parts[field->parts[i + 1].part].group == part.group)
            continue;
        uint32_t end = (uint32_t)((words->count - start) / PART_WORDS);
        ok = ok && append_group(&groups, &shape->groups[part.group], end - first, end, space);
        first = end;
    }
    rows->first_group = (uint32_t)((words->count - start) / ROW_WORDS);
    rows->end = rows->first_plane = rows->first_group + (uint32_t)(groups.count / ROW_WORDS);
    ok = ok && u32_list_append(words, groups.items, groups.count);
    free(groups.items);
    uint32_t row[ROW_WORDS] = {0};
    for (uint32_t i = 0; i < shape->plane_count; i++) {
        if (field->planes >> i & 1) {
            pack_row(row, shape->planes[i].normal, plane_distance(shape->planes[i], space.origin) * space.scale);
            ok = ok && u32_list_append(words, row, ROW_WORDS);
            rows->end++;
        }
    }
    while (ok && (words->count - start) % PART_WORDS != 0)
        ok = u32_list_append(words, row, ROW_WORDS);
    return ok;
}
