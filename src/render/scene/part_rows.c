#include "render/scene/part_rows.h"

#include "base/allocate.h"
#include "field/shape/part.h"
#include "scene/color.h"

#include <float.h>
#include <string.h>

enum { FINISH_SHIFT = 25, CUT_BIT = 1 << 24, SLAB_BIT = 1 << 27 };
_Static_assert(SCENE_MAX_GROUPS <= 1 << 11, "a part's colours have 11 bits to spare for its group");
static const double LARGEST = 1000; // in the shaders' units; a float places anything this far off to within 1e-4

static void pack_look(uint32_t rows[PART_WORDS], const uint32_t colors[2], uint32_t group, Finish finish)
{
    rows[2 * ROW_WORDS + 2] = colors[0] | (uint32_t)finish << FINISH_SHIFT | group << 28;
    rows[2 * ROW_WORDS + 3] = colors[1] | group >> 4 << 25;
}

void pack_part(uint32_t rows[PART_WORDS], const Part *part, Finish finish, ShaderSpace space)
{
    pack_row(rows, in_shader_space(space, part->capsule.a), part->capsule.ra * space.scale);
    pack_row(rows + ROW_WORDS, in_shader_space(space, part->capsule.b), part->capsule.rb * space.scale);
    for (int end = 0; end < 2; end++)
        rows[2 * ROW_WORDS + end] = float_word(part->shares[end]);
    pack_look(rows, part->colors, part->group, finish);
}

void pack_slab(uint32_t rows[PART_WORDS], uint32_t third_corner[ROW_WORDS], const ShapeFace *face, uint16_t group,
               Finish finish, ShaderSpace space)
{
    for (size_t i = 0; i < 3; i++)
        pack_row(i < 2 ? rows + i * ROW_WORDS : third_corner, in_shader_space(space, face->slab.corners[i]),
                 face->slab.radii[i] * space.scale);
    uint32_t *rest = rows + (size_t)2 * ROW_WORDS;
    rest[0] = face->colors[2];
    rest[1] = 0;
    pack_look(rows, face->colors, group, finish);
    rest[2] |= SLAB_BIT;
}

size_t packed_part_slots(const uint32_t *rows)
{
    return rows[2 * ROW_WORDS + 2] & SLAB_BIT ? 2 : 1;
}

void pack_group(uint32_t row[ROW_WORDS], const ShapeGroup *group, double blend, double soft, ShaderSpace space)
{
    row[0] = (group->cut ? CUT_BIT : 0) | (uint32_t)group->finish << FINISH_SHIFT;
    row[1] = float_word(blend * space.scale);
    row[2] = float_word(soft * space.scale);
}

static uint32_t color_between(uint32_t from, uint32_t to, double h)
{
    if (h == 0 || h == 1 || from == to || ((from | to) & NO_COLOR))
        return h > 0.5 ? to : from;
    return color_from_linear(vec3_mix(color_to_linear(from), color_to_linear(to), h));
}

Part part_fragment(const Part *part, double from, double to)
{
    return (Part){.capsule = capsule_fragment(&part->capsule, from, to),
                  .shares = {from == 0 ? part->shares[0] : 0, to == 1 ? part->shares[1] : 0},
                  .colors = {color_between(part->colors[0], part->colors[1], from),
                             color_between(part->colors[0], part->colors[1], to)},
                  .group = part->group};
}

void face_split(const ShapeFace *face, int side, double h, ShapeFace halves[2])
{
    const Slab *slab = &face->slab;
    int next = (side + 1) % 3, opposite = (side + 2) % 3;
    for (int half = 0; half < 2; half++) {
        int end = half ? next : side;
        Vec3 corners[3] = {vec3_mix(slab->corners[side], slab->corners[next], h), slab->corners[end],
                           slab->corners[opposite]};
        double radii[3] = {mix(slab->radii[side], slab->radii[next], h), slab->radii[end], slab->radii[opposite]};
        halves[half] = (ShapeFace){.slab = slab_make(corners, radii),
                                   .colors = {color_between(face->colors[side], face->colors[next], h),
                                              face->colors[end], face->colors[opposite]}};
    }
}

static Part side_of(const ShapeFace *face, int side, uint16_t group)
{
    return (Part){.capsule = slab_side(&face->slab, side),
                  .colors = {face->colors[side], face->colors[(side + 1) % 3]},
                  .group = group};
}

static bool append_slab(U32List *words, const ShapeFace *face, uint16_t group, ShaderSpace space)
{
    uint32_t rows[2 * PART_WORDS] = {0};
    pack_slab(rows, rows + PART_WORDS, face, group, FINISH_SATIN, space);
    return u32_list_append(words, rows, COUNT_OF(rows));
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

static bool append_capsule_near_origin(U32List *words, const Part *part, ShaderSpace space)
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

// A slab too thick for floats, as the spheres of its term in the blend: its own, its sides' and its corners'.
static bool append_slab_as_spheres(U32List *words, const ShapeFace *face, const SlabSample *nearest, uint16_t group,
                                   ShaderSpace space)
{
    Part own = {.capsule = {.ra = nearest->radius, .rb = nearest->radius}, .group = group};
    double weight = 0;
    for (int i = 0; i < 3; i++) {
        own.capsule.a = own.capsule.b = vec3_step(own.capsule.a, face->slab.corners[i], nearest->weights[i]);
        weight += nearest->weights[i];
        own.colors[0] = own.colors[1] =
            color_between(own.colors[0], face->colors[i], weight > 0 ? nearest->weights[i] / weight : 1);
    }
    bool ok = append_small_sphere(words, &own, 0, 0, space);
    for (int i = 0; ok && i < 3; i++) {
        Part side = side_of(face, i, group);
        ok = append_small_sphere(words, &side, capsule_parameter(space.origin, &side.capsule), 2, space) &&
             append_small_sphere(words, &side, 0, 0, space);
    }
    return ok;
}

// Clips a slab to a cube about the origin, by the cube's faces from `wall` on. A slab's term in the blend is the sum of
// its halves' terms and that of the side between them, with a share of 1 at each end.
static bool append_clipped_slab(U32List *words, const ShapeFace *face, uint16_t group, ShaderSpace space, int wall)
{
    if (wall == 6)
        return append_slab(words, face, group, space);
    double beyond[3], least = INFINITY;
    for (int i = 0; i < 3; i++) {
        double along = vec3_component(in_shader_space(space, face->slab.corners[i]), wall / 2);
        beyond[i] = (wall % 2 ? along : -along) - 3 * LARGEST;
        beyond[i] = fabs(beyond[i]) < 0.1 * LARGEST ? 0 : beyond[i]; // so that a new corner counts as on the wall
        least = min_of(least, beyond[i]);
    }
    for (int side = 0; side < 3; side++) {
        double from = beyond[side], to = beyond[(side + 1) % 3];
        if (from * to >= 0)
            continue;
        ShapeFace halves[2];
        face_split(face, side, from / (from - to), halves);
        Part between = side_of(&halves[0], 2, group);
        between.shares[0] = between.shares[1] = 1;
        bool is_near = capsule_distance(space.origin, &between.capsule) * space.scale < 2 * LARGEST;
        return (!is_near || append_capsule_near_origin(words, &between, space)) &&
               append_clipped_slab(words, &halves[0], group, space, wall) &&
               append_clipped_slab(words, &halves[1], group, space, wall);
    }
    bool is_beyond = least >= 0 && beyond[0] + beyond[1] + beyond[2] > 0;
    return is_beyond || append_clipped_slab(words, face, group, space, wall + 1);
}

bool pack_near_origin(U32List *words, const Shape *shape, const Part *part, ShaderSpace space)
{
    if (part->kind != PART_SLAB)
        return append_capsule_near_origin(words, part, space);
    const ShapeFace *face = &shape->faces[part->face];
    if ((vec3_distance(part->capsule.a, part->capsule.b) + part->capsule.ra) * space.scale <= LARGEST)
        return append_slab(words, face, part->group, space);
    SlabSample nearest = slab_sample(space.origin, &face->slab);
    if ((nearest.radius + max_of(nearest.distance, 0)) * space.scale > 2 * LARGEST)
        return append_slab_as_spheres(words, face, &nearest, part->group, space);
    return append_clipped_slab(words, face, part->group, space, 0);
}

// Its last word is how far from the capsules the group can add to the surface.
static bool append_group(U32List *groups, const ShapeGroup *group, uint32_t count, uint32_t end, ShaderSpace space)
{
    double blend = count > 1 ? group->blend : 0, soft = groups->count > 0 ? group->soft : 0;
    uint32_t row[ROW_WORDS];
    pack_group(row, group, blend, soft, space);
    row[0] |= end;
    row[3] = float_word((blend_distance(1.0 / count, blend) + soft) * space.scale);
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
        ok = near_origin              ? pack_near_origin(words, shape, &part, space)
             : part.kind == PART_SLAB ? append_slab(words, &shape->faces[part.face], part.group, space)
                                      : append_part(words, &part, space);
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
