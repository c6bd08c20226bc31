#include "io/vtk/vtk_attributes.h"

#include "base/allocate.h"

// How surely a name means a tube's radius or diameter.
enum { RANK_NONE, RANK_INNER, RANK_MENTIONED, RANK_USUAL, RANK_DIAMETER, RANK_RADIUS };

// In lower case, with letters and digits only: "Tube%20Radius" is "tuberadius".
static Message letters_of(Span name)
{
    Message letters = {""};
    for (size_t i = 0, size = 0; i < name.size && size + 1 < sizeof letters.text; i++) {
        if (name.bytes[i] == '%')
            i += 2;
        else if (char_is_letter(name.bytes[i]) || char_is_digit(name.bytes[i]))
            letters.text[size++] = char_to_lower(name.bytes[i]);
    }
    return letters;
}

static bool has_any(const char *letters, const char *words)
{
    for (Span rest = span_of(words); rest.size > 0;) {
        Span word = span_take_word(&rest);
        for (const char *at = letters; *at; at++)
            if (strncmp(at, word.bytes, word.size) == 0)
                return true;
    }
    return false;
}

static bool means_diameter(Span name)
{
    Message letters = letters_of(name);
    return !has_any(letters.text, "radius radii");
}

static int radius_rank(const char *letters)
{
    if (strcmp(letters, "radius") == 0 || strcmp(letters, "radii") == 0)
        return RANK_RADIUS;
    if (strcmp(letters, "diameter") == 0 || strcmp(letters, "diameters") == 0)
        return RANK_DIAMETER;
    // The radius of something else, or something else about the radius.
    if (!has_any(letters, "radius radii diameter") ||
        has_any(letters, "curv bend torsion turning gyration osculating fillet search kernel influence ratio error "
                         "std deviation variance uncertain gradient change source flag index"))
        return RANK_NONE;
    return has_any(letters, "inner inside bore")                                             ? RANK_INNER
           : has_any(letters, "inscribed tube outer outside vessel beam strut pipe section") ? RANK_USUAL
                                                                                             : RANK_MENTIONED;
}

static void ignore(VtkAttributes *attributes, Span name, size_t line)
{
    enum { MOST_NAMED = 6 };
    attributes->ignored_line = attributes->ignored_count == 0 ? line : attributes->ignored_line;
    if (attributes->ignored_count++ < MOST_NAMED)
        attributes->ignored = message_format("%s%s\"%.*s\"", attributes->ignored.text,
                                             attributes->ignored_count > 1 ? ", " : "", SPAN_SHOWN(name));
    else if (attributes->ignored_count == MOST_NAMED + 1)
        attributes->ignored = message_format("%s and more", attributes->ignored.text);
}

static void drop(VtkAttributes *attributes, VtkRole role)
{
    if (attributes->arrays[role].values)
        ignore(attributes, attributes->names[role], attributes->arrays[role].line);
    free(attributes->arrays[role].values);
    attributes->arrays[role] = (VtkArray){0};
    attributes->ranks[role] = RANK_NONE;
}

static bool read_group_name(VtkAttributes *attributes, VtkInput *input, Span name, VtkLayout layout)
{
    VtkArray number = {0};
    bool ok =
        vtk_read_array(input, layout, &number) &&
        (ARRAY_RESERVE(attributes->group_names, attributes->group_name_capacity, attributes->group_name_count + 1) ||
         reader_out_of_memory(input->reader));
    if (ok)
        attributes->group_names[attributes->group_name_count++] = (VtkGroupName){name, number.values[0]};
    free(number.values);
    return ok;
}

static VtkRole role_of(VtkOwner owner, const char *letters)
{
    static const char *const names[VTK_ROLES] = {[VTK_POINT_TYPE] = "type",
                                                 [VTK_POINT_ID] = "id",
                                                 [VTK_CELL_RADIUS_1] = "radius1",
                                                 [VTK_CELL_RADIUS_2] = "radius2",
                                                 [VTK_CELL_GROUP] = "group"};
    for (VtkRole role = 0; role < VTK_ROLES; role++)
        if (names[role] && (role < VTK_CELL_RADIUS) == (owner == VTK_OF_POINTS) && strcmp(letters, names[role]) == 0)
            return role;
    return owner == VTK_OF_POINTS ? VTK_POINT_RADIUS : VTK_CELL_RADIUS;
}

bool vtk_attributes_read(VtkAttributes *attributes, VtkInput *input, VtkOwner owner, Span name, VtkLayout layout)
{
    bool is_plain = layout.components == 1 && vtk_type_is_number(layout.type);
    size_t prefix = strlen(VTK_GROUP_PREFIX);
    if (is_plain && owner == VTK_OF_DATASET && layout.tuples == 1 && name.size > prefix &&
        span_starts_with(name, VTK_GROUP_PREFIX))
        return read_group_name(attributes, input, span_from(name, prefix), layout);
    Message letters = letters_of(name);
    VtkRole role = role_of(owner, letters.text);
    bool is_radius = role == VTK_POINT_RADIUS || role == VTK_CELL_RADIUS;
    int rank = !is_plain || owner == VTK_OF_DATASET ? RANK_NONE : is_radius ? radius_rank(letters.text) : RANK_RADIUS;
    attributes->radius_had_rival |= is_radius && rank > RANK_NONE && attributes->ranks[role] > RANK_NONE;
    if (rank <= attributes->ranks[role]) {
        ignore(attributes, name, input->reader->line);
        return vtk_read_array(input, layout, NULL);
    }
    drop(attributes, role);
    attributes->ranks[role] = rank;
    attributes->names[role] = name;
    return vtk_read_array(input, layout, &attributes->arrays[role]);
}

// The best name wins. Among equals, the radii of cells' ends come first and those of points last.
static VtkRole choose_radii(VtkAttributes *attributes)
{
    int *ranks = attributes->ranks;
    if (!ranks[VTK_CELL_RADIUS_1] || !ranks[VTK_CELL_RADIUS_2]) {
        drop(attributes, VTK_CELL_RADIUS_1);
        drop(attributes, VTK_CELL_RADIUS_2);
    }
    attributes->radius_had_rival |=
        !!ranks[VTK_POINT_RADIUS] + !!ranks[VTK_CELL_RADIUS] + !!ranks[VTK_CELL_RADIUS_1] > 1;
    VtkRole best = ranks[VTK_CELL_RADIUS_1]                            ? VTK_CELL_RADIUS_1
                   : ranks[VTK_CELL_RADIUS] >= ranks[VTK_POINT_RADIUS] ? VTK_CELL_RADIUS
                                                                       : VTK_POINT_RADIUS;
    if (best != VTK_POINT_RADIUS)
        drop(attributes, VTK_POINT_RADIUS);
    if (best != VTK_CELL_RADIUS)
        drop(attributes, VTK_CELL_RADIUS);
    return best;
}

static bool check_radii(VtkAttributes *attributes, Reader *reader, VtkRole role, size_t needed)
{
    VtkArray *radii = &attributes->arrays[role];
    if (!vtk_check_words(reader, radii))
        return false;
    reader->line = radii->line;
    if (radii->count != needed)
        return reader_fail(reader, "there are %zu radii for %zu %s", radii->count, needed,
                           role == VTK_POINT_RADIUS ? "points" : "cells");
    double factor = means_diameter(attributes->names[role]) ? 0.5 : 1;
    size_t unknown = 0;
    for (double *radius = radii->values; radius && radius < radii->values + radii->count; radius++) {
        if (*radius < 0 || *radius > SCENE_MAX_VALUE)
            return reader_fail(reader, "a radius must be from 0 to the limit of 1e15, got %g", *radius);
        unknown += isnan(*radius) != 0;
        *radius = isnan(*radius) ? 0 : factor * fabs(*radius); // not -0
    }
    if (unknown > 0) {
        warnings_add(reader->warnings, "%s:%zu: a radius that is NaN is taken as 0 (%zu of %zu)", reader->name,
                     radii->line, unknown, radii->count);
        reader_leave_behind(reader, "unknown radii");
    }
    return true;
}

static bool has_whole_numbers(const VtkArray *array, size_t count, double least, double most)
{
    for (size_t i = 0; i < array->count; i++)
        if (!(array->values[i] >= least && array->values[i] <= most) || array->values[i] != floor(array->values[i]))
            return false;
    return array->count == count;
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// False when out of memory.
static bool drop_repeated_ids(VtkAttributes *attributes)
{
    const VtkArray *ids = &attributes->arrays[VTK_POINT_ID];
    if (ids->count == 0)
        return true;
    double *sorted = allocate_resized(NULL, ids->count, sizeof *sorted);
    if (!sorted)
        return false;
    qsort(memcpy(sorted, ids->values, ids->count * sizeof *sorted), ids->count, sizeof *sorted, compare_numbers);
    for (size_t i = 1; i < ids->count; i++)
        if (sorted[i] == sorted[i - 1])
            drop(attributes, VTK_POINT_ID);
    free(sorted);
    return true;
}

static void report(const VtkAttributes *attributes, Reader *reader, VtkRole radii)
{
    Span name = attributes->names[radii];
    bool has_radii = attributes->arrays[radii].values, is_plain = attributes->ranks[radii] == RANK_RADIUS;
    if (has_radii && (!is_plain || attributes->radius_had_rival))
        warnings_add(reader->warnings, "%s:%zu: the radii are %sthe %s array \"%.*s\"%s", reader->name,
                     attributes->arrays[radii].line, means_diameter(name) ? "half of " : "",
                     radii == VTK_POINT_RADIUS ? "point" : "cell", SPAN_SHOWN(name),
                     radii == VTK_CELL_RADIUS_1 ? " and its pair" : "");
    if (has_radii && !is_plain)
        reader_leave_behind(reader, "names of arrays");
    if (attributes->ignored_count > 0) {
        warnings_add(reader->warnings, "%s:%zu: ignoring the array%s %s%s", reader->name, attributes->ignored_line,
                     attributes->ignored_count > 1 ? "s" : "", attributes->ignored.text,
                     has_radii ? "" : "; one named \"radius\" would give the radii");
        reader->left_behind = "other arrays";
    }
}

bool vtk_attributes_choose(VtkAttributes *attributes, Reader *reader, size_t point_count, size_t cell_count)
{
    const VtkArray *arrays = attributes->arrays;
    VtkRole radii = choose_radii(attributes);
    if ((arrays[radii].values &&
         !check_radii(attributes, reader, radii, radii == VTK_POINT_RADIUS ? point_count : cell_count)) ||
        (radii == VTK_CELL_RADIUS_1 && !check_radii(attributes, reader, VTK_CELL_RADIUS_2, cell_count)))
        return false;
    if (!has_whole_numbers(&arrays[VTK_POINT_TYPE], point_count, INT32_MIN, INT32_MAX))
        drop(attributes, VTK_POINT_TYPE);
    if (!has_whole_numbers(&arrays[VTK_POINT_ID], point_count, 0, VTK_MAX_ID))
        drop(attributes, VTK_POINT_ID);
    if (!has_whole_numbers(&arrays[VTK_CELL_GROUP], cell_count, INT32_MIN, INT32_MAX))
        drop(attributes, VTK_CELL_GROUP);
    if (!drop_repeated_ids(attributes))
        return reader_out_of_memory(reader);
    report(attributes, reader, radii);
    return true;
}

void vtk_attributes_release(VtkAttributes *attributes)
{
    for (int role = 0; role < VTK_ROLES; role++)
        free(attributes->arrays[role].values);
    free(attributes->group_names);
}
