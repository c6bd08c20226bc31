#include "io/dxf/dxf_clips.h"

#include "base/allocate.h"

enum { FREE_WORK = 30000000, WORK_PER_BYTE = 50 };

static bool read_dictionary(DxfClips *clips, const DxfRecord *record, uint64_t handle)
{
    for (size_t i = 0; i + 1 < record->count; i++) {
        const DxfTag *tag = &record->tags[i];
        if (tag->code != 3 || (!span_is(tag->value, "ACAD_FILTER") && !span_is(tag->value, "SPATIAL")))
            continue;
        if (!ARRAY_RESERVE(clips->entries, clips->entry_capacity, clips->dictionaries.count + 1))
            return false;
        clips->entries[clips->dictionaries.count] = name_hash_in_any_case(tag[1].value);
        return name_table_add(&clips->dictionaries, handle);
    }
    return true;
}

// Three rows of four.
static Affine affine_of_rows(const double *m)
{
    return (Affine){{{m[0], m[4], m[8]}, {m[1], m[5], m[9]}, {m[2], m[6], m[10]}}, {m[3], m[7], m[11]}};
}

// The last 24 numbers are two matrices: from the world to the block, and from the world to the boundary.
static Affine read_transform(DxfRecord *record)
{
    double numbers[24];
    size_t missing = COUNT_OF(numbers);
    for (size_t i = record->count; i-- > 0 && missing > 0;)
        if (record->tags[i].code == 40)
            numbers[--missing] = dxf_number_at(record, i);
    if (missing > 0)
        return AFFINE_IDENTITY;
    Affine to_block = affine_of_rows(numbers), to_boundary = affine_of_rows(numbers + 12);
    Affine to_world = affine_inverse(&to_block);
    return affine_product(&to_boundary, &to_world);
}

static bool read_filter(DxfClips *clips, DxfRecord *record, uint64_t handle)
{
    if (!ARRAY_RESERVE(clips->items, clips->capacity, clips->filters.count + 1) ||
        !ARRAY_RESERVE(clips->corners, clips->corner_capacity, clips->corner_count + record->count + 2))
        return false;
    DxfClip clip = {.from_block = read_transform(record),
                    .first = clips->corner_count,
                    .back = dxf_integer(record, 73, 0) ? dxf_number(record, 41, 0) : -INFINITY,
                    .front = dxf_integer(record, 72, 0) ? dxf_number(record, 40, 0) : INFINITY};
    Vec3 *corners = clips->corners + clip.first;
    for (size_t i = 0; i < record->count; i++)
        if (record->tags[i].code == 10)
            corners[clip.count++] = dxf_point_at(record, i);
    if (clip.count < 2)
        return true;
    if (clip.count == 2) { // A rectangle gives opposite corners.
        corners[2] = corners[1];
        corners[1] = (Vec3){corners[2].x, corners[0].y, 0};
        corners[3] = (Vec3){corners[0].x, corners[2].y, 0};
        clip.count = 4;
    }
    for (size_t i = 0; i < clip.count; i++)
        clip.rounding = max_of(clip.rounding, 1e-12 * vec3_length(corners[i]));
    clips->corner_count += clip.count;
    clips->items[clips->filters.count] = clip;
    return name_table_add(&clips->filters, handle);
}

bool dxf_clips_read(DxfClips *clips, DxfRecord *record)
{
    uint64_t handle = name_hash_in_any_case(dxf_text(record, 5, "?"));
    bool ok = true;
    if (span_is(record->type, "DICTIONARY") && name_table_find(&clips->dictionaries, handle) == NO_INDEX)
        ok = read_dictionary(clips, record, handle);
    else if (span_is(record->type, "SPATIAL_FILTER") && dxf_integer(record, 71, 1) != 0 &&
             name_table_find(&clips->filters, handle) == NO_INDEX)
        ok = read_filter(clips, record, handle);
    for (size_t i = 0; span_is(record->type, "XRECORD") && i < record->count; i++)
        if (span_is(record->tags[i].value, "ACAD_INVERTEDCLIP_ROUNDTRIP"))
            reader_count(clips->reader, &clips->inverted);
    return ok || reader_out_of_memory(clips->reader);
}

static const DxfClip *clip_of(const DxfClips *clips, uint64_t handle)
{
    for (int step = 0; step < 2; step++) {
        uint32_t dictionary = name_table_find(&clips->dictionaries, handle);
        if (dictionary == NO_INDEX)
            return NULL;
        handle = clips->entries[dictionary];
    }
    uint32_t filter = name_table_find(&clips->filters, handle);
    return filter == NO_INDEX ? NULL : &clips->items[filter];
}

void dxf_clips_find(const DxfClips *clips, const Placement *placement, DxfActiveClips *active)
{
    active->count = 0;
    Affine to_level = AFFINE_IDENTITY;
    for (const Placement *level = placement; clips->filters.count > 0 && level->outer; level = level->outer) {
        const DxfClip *clip = clip_of(clips, level->instance->attachment);
        if (clip) {
            active->items[active->count] = *clip;
            active->items[active->count++].from_block = affine_product(&clip->from_block, &to_level);
        }
        to_level = affine_product(&level->to_outer, &to_level);
    }
}

static double cross_xy(Vec3 a, Vec3 b)
{
    return a.x * b.y - a.y * b.x;
}

// By the even-odd rule.
static bool is_inside(const DxfClip *clip, const Vec3 *corners, Vec3 point)
{
    if (point.z < clip->back - clip->rounding || point.z > clip->front + clip->rounding)
        return false;
    bool inside = false;
    for (size_t i = 0, before = clip->count - 1; i < clip->count; before = i++) {
        Vec3 a = vec3_sub(corners[before], point), b = vec3_sub(corners[i], point);
        double area = cross_xy(a, b), length = fabs(a.x - b.x) + fabs(a.y - b.y);
        if (fabs(area) <= clip->rounding * length && a.x * b.x + a.y * b.y <= clip->rounding * length)
            return true;
        inside ^= (a.y > 0) != (b.y > 0) && (area > 0) == (b.y > 0);
    }
    return inside;
}

// Appends where, from 0 to 1, the segment crosses the boundary. There are at most two more than it has corners.
static double *find_crossings(const DxfClip *clip, const Vec3 *corners, const Vec3 ends[2], double *out)
{
    Vec3 start = affine_point(&clip->from_block, ends[0]);
    Vec3 along = vec3_sub(affine_point(&clip->from_block, ends[1]), start);
    for (int plane = 0; plane < 2 && along.z != 0; plane++) {
        *out = ((plane ? clip->front : clip->back) - start.z) / along.z;
        out += *out > 0 && *out < 1;
    }
    double reach = clip->rounding * (fabs(along.x) + fabs(along.y));
    for (size_t i = 0, before = clip->count - 1; i < clip->count; before = i++) {
        Vec3 a = vec3_sub(corners[before], start), b = vec3_sub(corners[i], start);
        double a_side = cross_xy(along, a), b_side = cross_xy(along, b);
        if (a_side == b_side || min_of(a_side, b_side) > reach || max_of(a_side, b_side) < -reach)
            continue;
        *out = cross_xy(a, vec3_sub(b, a)) / (b_side - a_side);
        out += *out > 0 && *out < 1;
    }
    return out;
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static bool shows(const DxfClips *clips, const DxfActiveClips *active, Vec3 point)
{
    for (const DxfClip *clip = active->items; clip && clip < active->items + active->count; clip++)
        if (!is_inside(clip, clips->corners + clip->first, affine_point(&clip->from_block, point)))
            return false;
    return true;
}

bool dxf_clips_apply(DxfClips *clips, const DxfActiveClips *active, DxfSegment segment, DxfSegments *shown)
{
    const double sliver = 1e-9; // of the segment's length
    size_t sides = 0;
    for (size_t i = 0; i < active->count; i++)
        sides += active->items[i].count + 2;
    if (!ARRAY_RESERVE(clips->crossings, clips->crossing_capacity, sides + 1))
        return reader_out_of_memory(clips->reader);
    double *last = clips->crossings;
    for (const DxfClip *clip = active->items; clip && clip < active->items + active->count; clip++)
        last = find_crossings(clip, clips->corners + clip->first, segment.ends, last);
    size_t count = (size_t)(last - clips->crossings);
    clips->work += (uint64_t)sides * (count + 2);
    if (clips->work > FREE_WORK + (uint64_t)WORK_PER_BYTE * clips->reader->text_size)
        return reader_fail(clips->reader, "clipping the blocks would pass the limit of work for a file of this size");
    qsort(clips->crossings, count, sizeof(double), compare_doubles);
    *last = 1;
    double from = 0;
    bool showed = false;
    for (const double *to = clips->crossings; to <= last; to++) {
        if (to < last && (*to - from < sliver || 1 - *to < sliver))
            continue;
        bool showing = shows(clips, active, vec3_mix(segment.ends[0], segment.ends[1], (from + *to) / 2));
        if (showing && !showed && !dxf_add_segment(clips->reader, shown, segment))
            return false;
        // A part starts as the whole segment, and is cut back where it comes into view and where it goes out.
        if (showing != showed && from > 0) {
            DxfSegment *part = &shown->items[shown->count - 1];
            part->ends[showed] = vec3_mix(segment.ends[0], segment.ends[1], from);
            part->is_inexact[showed] = true;
        }
        from = *to;
        showed = showing;
    }
    return true;
}

void dxf_clips_release(DxfClips *clips)
{
    name_table_release(&clips->dictionaries);
    name_table_release(&clips->filters);
    free(clips->entries);
    free(clips->items);
    free(clips->corners);
    free(clips->crossings);
}
