#include "io/3mf/package.h"

#include <unzip.h>
#include <zip.h>

static const char content_types[] =
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
    "<Types xmlns=\"http://schemas.openxmlformats.org/package/2006/content-types\">\n"
    "<Default Extension=\"rels\" ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>\n"
    "<Default Extension=\"model\" ContentType=\"application/vnd.ms-package.3dmanufacturing-3dmodel+xml\"/>\n"
    "</Types>\n";

static const char relationships[] =
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
    "<Relationships xmlns=\"http://schemas.openxmlformats.org/package/2006/relationships\">\n"
    "<Relationship Id=\"model\" Target=\"/3D/3dmodel.model\" Type=\"" PACKAGE_MODEL_RELATIONSHIP "\"/>\n"
    "</Relationships>\n";

// minizip reaches its file through these.

static void *memory_open(void *package, const void *name, int mode)
{
    (void)name, (void)mode;
    return package;
}

static uLong memory_read(void *context, void *stream, void *bytes, uLong size)
{
    (void)stream;
    Package *package = context;
    size_t left = package->bytes.size - package->at, count = size < left ? size : left;
    memcpy(bytes, package->bytes.bytes + package->at, count);
    for (size_t i = 0; package->entry_at > 0 && i < sizeof package->entry; i++)
        if (package->entry_at + i >= package->at && package->entry_at + i < package->at + count)
            ((unsigned char *)bytes)[package->entry_at + i - package->at] = package->entry[i];
    package->at += count;
    return (uLong)count;
}

static uLong memory_write(void *context, void *stream, const void *bytes, uLong size)
{
    (void)stream;
    Package *package = context;
    size_t left = package->bytes.size - package->at, replaced = size < left ? size : left;
    text_append_bytes(package->written, (const char *)bytes + replaced, size - replaced);
    // The text remembers a failure. minizip is not told of it, because it would leak the part's header.
    if (!package->written->failed)
        memcpy(package->written->bytes + package->start + package->at, bytes, replaced);
    package->at += size;
    package->bytes.size += size - replaced;
    return size;
}

static ZPOS64_T memory_tell(void *package, void *stream)
{
    (void)stream;
    return ((const Package *)package)->at;
}

static long memory_seek(void *context, void *stream, ZPOS64_T offset, int origin)
{
    (void)stream;
    Package *package = context;
    size_t from = origin == ZLIB_FILEFUNC_SEEK_END   ? package->bytes.size
                  : origin == ZLIB_FILEFUNC_SEEK_CUR ? package->at
                                                     : 0;
    // minizip 1.1 loses its place in a ZIP64 field and skips too far, which does no harm.
    if (offset > package->bytes.size - from && origin != ZLIB_FILEFUNC_SEEK_CUR)
        return -1;
    package->at = offset > package->bytes.size - from ? package->bytes.size : from + (size_t)offset;
    return 0;
}

static int memory_succeed(void *package, void *stream)
{
    (void)package, (void)stream;
    return 0;
}

static zlib_filefunc64_def memory_file(Package *package)
{
    return (zlib_filefunc64_def){memory_open, memory_read,    memory_write,   memory_tell,
                                 memory_seek, memory_succeed, memory_succeed, package};
}

static void start_part(Package *package, const char *name, bool huge)
{
    zip_fileinfo info = {.tmz_date = {.tm_mday = 1, .tm_year = 1980}};
    if (!package->written->failed && zipOpenNewFileInZip64(package->archive, name, &info, NULL, 0, NULL, 0, NULL,
                                                           Z_DEFLATED, Z_BEST_SPEED, huge) != ZIP_OK)
        package->written->failed = true;
}

void package_start(Package *package, Text *zip, bool huge)
{
    *package = (Package){.written = zip, .start = zip->size};
    zlib_filefunc64_def file = memory_file(package);
    package->archive = zipOpen2_64("", APPEND_STATUS_CREATE, NULL, &file);
    start_part(package, "[Content_Types].xml", false);
    package_write(package, content_types, strlen(content_types));
    start_part(package, "_rels/.rels", false);
    package_write(package, relationships, strlen(relationships));
    start_part(package, "3D/3dmodel.model", huge);
}

void package_write(Package *package, const char *bytes, size_t size)
{
    if (!package->written->failed && zipWriteInFileInZip(package->archive, bytes, (unsigned)size) != ZIP_OK)
        package->written->failed = true;
}

void package_finish(Package *package)
{
    if (zipClose(package->archive, NULL) != ZIP_OK)
        package->written->failed = true;
    package->archive = NULL;
}

bool package_open(Package *package, Span bytes)
{
    *package = (Package){.bytes = bytes};
    zlib_filefunc64_def file = memory_file(package);
    package->archive = unzOpen2_64("", &file);
    return package->archive != NULL;
}

static bool name_part(Package *package, Message *name)
{
    char bytes[MESSAGE_CAPACITY] = "";
    bool ok = unzGetCurrentFileInfo64(package->archive, NULL, bytes, sizeof bytes - 1, NULL, 0, NULL, 0) == UNZ_OK;
    *name = message_format("%s", bytes + (bytes[0] == '/'));
    return ok;
}

bool package_first_part(Package *package, Message *name)
{
    return unzGoToFirstFile(package->archive) == UNZ_OK && name_part(package, name);
}

bool package_next_part(Package *package, Message *name)
{
    return unzGoToNextFile(package->archive) == UNZ_OK && name_part(package, name);
}

bool package_is_model(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && span_is_in_any_case(span_of(dot), ".model");
}

static uint64_t take_number(Span *bytes, size_t size)
{
    uint64_t number = 0;
    size = size < bytes->size ? size : bytes->size;
    for (size_t i = size; i-- > 0;)
        number = number << 8 | (unsigned char)bytes->bytes[i];
    *bytes = span_from(*bytes, size);
    return number;
}

// The data of the ZIP64 field among a directory entry's extra fields. Empty if it has none.
static Span zip64_field(Span entry)
{
    enum { NAME_SIZE_AT = 28, NAME_AT = 46, ZIP64 = 1 };
    Span sizes = span_from(entry, NAME_SIZE_AT);
    size_t start = NAME_AT + (size_t)take_number(&sizes, 2), size = (size_t)take_number(&sizes, 2);
    Span extra = start + size <= entry.size ? (Span){entry.bytes + start, size} : span_of("");
    while (extra.size >= 4) {
        uint64_t kind = take_number(&extra, 2);
        size = (size_t)take_number(&extra, 2);
        size = size < extra.size ? size : extra.size;
        if (kind == ZIP64)
            return (Span){extra.bytes, size};
        extra = span_from(extra, size);
    }
    return span_of("");
}

// ZIP64 puts 0xffffffff in place of a part's sizes and offset, and their values in an extra field (APPNOTE 4.5.3).
// minizip 1.1, which Debian 12 has, misses that mark where a long has 64 bits. What is within our limits fits in 32
// bits, so minizip reads the entry again, with the values in their usual places.
static bool narrow_entry(Package *package)
{
    static const size_t fields[] = {24, 20, 42}; // the unpacked size, the packed size and the offset
    ZPOS64_T at = unzGetOffset64(package->archive);
    if (at > package->bytes.size || package->bytes.size - at < sizeof package->entry)
        return false;
    Span entry = span_from(package->bytes, (size_t)at);
    if (!span_starts_with(entry, "PK\x01\x02")) // The archive follows other data.
        return true;
    Span wide = zip64_field(entry);
    memcpy(package->entry, entry.bytes, sizeof package->entry);
    package->entry_at = (size_t)at;
    for (size_t i = 0; i < sizeof fields / sizeof *fields && wide.size >= 8; i++) {
        uint64_t value =
            memcmp(entry.bytes + fields[i], "\xff\xff\xff\xff", 4) == 0 ? take_number(&wide, 8) : UINT64_MAX;
        for (size_t byte = 0; byte < 4 && value < UINT32_MAX; byte++)
            package->entry[fields[i] + byte] = (unsigned char)(value >> 8 * byte);
    }
    return unzSetOffset64(package->archive, at) == UNZ_OK;
}

bool package_open_part(Package *package, uint64_t *size)
{
    enum { ENCRYPTED = 1 };
    unz_file_info64 info;
    if (!narrow_entry(package) || unzGetCurrentFileInfo64(package->archive, &info, NULL, 0, NULL, 0, NULL, 0) != UNZ_OK)
        return false;
    *size = info.uncompressed_size; // minizip unpacks no more than this, whatever the data would give.
    return !(info.flag & ENCRYPTED) && (info.compression_method == 0 || info.compression_method == Z_DEFLATED) &&
           unzOpenCurrentFile(package->archive) == UNZ_OK;
}

int package_read(Package *package, void *bytes, unsigned most)
{
    int count = unzReadCurrentFile(package->archive, bytes, most);
    return count != 0 ? count : unzCloseCurrentFile(package->archive); // which tests the checksum
}

void package_close(Package *package)
{
    if (package->archive)
        (void)unzClose(package->archive);
    package->archive = NULL;
}
