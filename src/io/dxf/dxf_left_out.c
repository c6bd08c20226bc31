#include "io/dxf/dxf_left_out.h"

#include "base/allocate.h"

bool dxf_leave_out(LeftOut *left_out, const Assembly *assembly, LeftOutReason reason, Span name)
{
    if (!ARRAY_RESERVE(left_out->items, left_out->capacity, left_out->count + 1))
        return reader_out_of_memory(assembly->reader);
    left_out->items[left_out->count++] =
        (LeftOutItem){reason, (uint32_t)assembly->names.count - 1, name, assembly->reader->line, 1};
    return true;
}

// Adds one item for each name to `sums`.
static bool sum_by_name(const LeftOut *left_out, const Assembly *assembly, LeftOutReason reason, LeftOut *sums)
{
    NameTable names = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < left_out->count; i++) {
        const LeftOutItem *item = &left_out->items[i];
        const Definition *definition = &assembly->definitions[item->definition];
        bool is_bound = reason == LEFT_OUT_EXTERNAL && definition->count + definition->instance_count > 0;
        if (item->reason != reason || !definition->placed || is_bound)
            continue;
        uint32_t found = name_table_find(&names, name_hash(item->name));
        if (found < sums->count) {
            sums->items[found].count++;
            continue;
        }
        ok = ARRAY_RESERVE(sums->items, sums->capacity, sums->count + 1) &&
             name_table_add(&names, name_hash(item->name));
        if (ok)
            sums->items[sums->count++] = *item;
    }
    name_table_release(&names);
    return ok;
}

static void warn(const Reader *reader, const LeftOut *sums, LeftOutReason reason)
{
    enum { LIST_BYTES = 400, PATH_BYTES = 260 }; // A longer list goes on in another warning.
    static const char *const messages[] = {
        [LEFT_OUT_UNKNOWN] = "these entities are left out",
        [LEFT_OUT_DEGENERATE] = "curves that are malformed or have no length are left out",
        [LEFT_OUT_UNSEEN] = "what is invisible or in paper space is left out",
        [LEFT_OUT_SMOOTHING] = "smoothing is not applied, so only the control edges are read",
        [LEFT_OUT_EXTERNAL] = "these external drawings are left out; bind them in the CAD program"};
    for (size_t i = 0; i < sums->count;) {
        size_t line = sums->items[i].line;
        Message list = {""};
        for (; i < sums->count && strlen(list.text) < LIST_BYTES; i++) {
            Span name = sums->items[i].name;
            Message count = reason == LEFT_OUT_EXTERNAL ? (Message){""} : message_format("%zu ", sums->items[i].count);
            list = message_format("%s%s%s%.*s", list.text, list.text[0] ? ", " : "", count.text,
                                  (int)(name.size < PATH_BYTES ? name.size : PATH_BYTES), name.bytes);
        }
        warnings_add(reader->warnings, "%s:%zu: %s: %s", reader->name, line, messages[reason], list.text);
    }
}

bool dxf_warn_of_left_out(const LeftOut *left_out, const Assembly *assembly)
{
    LeftOut sums = {0};
    bool ok = true;
    for (LeftOutReason reason = LEFT_OUT_UNKNOWN; ok && reason < LEFT_OUT_REASONS; reason++) {
        sums.count = 0;
        ok = sum_by_name(left_out, assembly, reason, &sums);
        if (ok)
            warn(assembly->reader, &sums, reason);
    }
    free(sums.items);
    return ok || reader_out_of_memory(assembly->reader);
}
