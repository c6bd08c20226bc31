#include "viewer/files/document.h"

void document_name(Document *document, const char *path, const char *name)
{
    document->path = path ? path_absolute(path) : path_of("");
    document->name = path_of(path ? path_name(path) : name);
    text_make_printable(document->name.text);
}

static bool is_other_version(const Document *document, PathStatus status)
{
    return status.kind == PATH_FILE && !path_status_equal(status, document->known);
}

bool document_changed_on_disk(const Document *document)
{
    return is_other_version(document, platform_status(document->path.text));
}

void document_poll(Document *document, double now_s)
{
    if (now_s < document->next_poll_s)
        return;
    document->next_poll_s = now_s + DOCUMENT_POLL_SECONDS;
    PathStatus status = platform_status(document->path.text);
    document->outdated = is_other_version(document, status) && path_status_equal(status, document->seen) &&
                         !path_status_equal(status, document->dismissed);
    document->seen = status;
}

void document_dismiss(Document *document, PathStatus version)
{
    document->dismissed = version;
    document->outdated = false;
}

bool document_can_hold(const Document *document, const Scene *scene, Error *why)
{
    if (document->left_behind)
        return error_set(why, "Saving over %s would lose %s.", document->name.text, document->left_behind);
    if (document->format != scene_format_of_path(document->path.text))
        return error_set(why, "The name %s does not say which format to write.", document->name.text);
    return scene_format_holds(scene, document->format, why) || error_set(why, "%s.", why->text);
}

Path document_free_name_beside(const Document *document)
{
    Path beside = path_with_extension(document->path.text, ".seg");
    for (int number = 2; platform_status(beside.text).kind != PATH_MISSING; number++) {
        char ending[32];
        (void)snprintf(ending, sizeof ending, "-%d.seg", number);
        beside = path_with_extension(document->path.text, ending);
    }
    return beside;
}
