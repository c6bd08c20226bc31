// The file that a scene belongs to: what it is called, whether it can take the scene, and whether it has changed.
#pragma once

#include "viewer/files/open/load_task.h"

typedef struct {
    Path path; // absolute; empty when there is no file yet
    Path name; // to show, and to suggest
    SceneFormat format;
    const char *left_behind; // as in LoadedScene
    SceneOverrides overrides;
    bool was_downloaded;  // its last save was a page's
    uint64_t saved_state; // the history_state that needs no saving
    PathStatus known;     // the version of the file that the scene was read from or saved to

    PathStatus seen;      // at the last poll
    PathStatus dismissed; // a later version that would not open, or that the user chose not to load
    double next_poll_s;
    bool outdated; // there is a later version, which has not been dismissed
} Document;

#define DOCUMENT_POLL_SECONDS 0.25

// `name` is used when `path` is NULL.
void document_name(Document *document, const char *path, const char *name);

// Whether saving would replace a version of the file other than the known one. A deleted file has nothing to lose.
bool document_changed_on_disk(const Document *document);

// Updates `outdated`. A version counts once two polls have seen it, since a program may still be writing it.
void document_poll(Document *document, double now_s);
void document_dismiss(Document *document, PathStatus version);

// False, with the reason, if saving in place would lose something of the file's or of the scene's.
bool document_can_hold(const Document *document, const Scene *scene, Error *why);

// The path of a .seg file beside the document that does not exist yet.
Path document_free_name_beside(const Document *document);
