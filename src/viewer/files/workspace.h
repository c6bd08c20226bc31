// The editor with its file: opening, saving and exporting, and the questions that those raise. It needs no window; the
// panel shows `prompt` and passes back the answer.
#pragma once

#include "browser.h"
#include "document.h"
#include "examples.h"
#include "exports.h"
#include "recovery.h"
#include "save_task.h"
#include "sources.h"

// What puts the scene away, and so has to wait for any question about unsaved changes.
typedef enum {
    PENDING_NONE,
    PENDING_NEW,
    PENDING_OPEN,
    PENDING_OPEN_SEVERAL,
    PENDING_EXAMPLE,
    PENDING_RECOVER,
    PENDING_RELOAD,
    PENDING_QUIT,
} PendingAction;

typedef enum {
    PURPOSE_OPEN,
    PURPOSE_ADD,
    PURPOSE_GROUP,
    PURPOSE_SEGMENTS, // the whole scene, to a file that does not become the document
    PURPOSE_SAVE,
    PURPOSE_SCREENSHOT,
    PURPOSE_MESH,
    PURPOSE_SHADER
} Purpose;

typedef enum {
    PROMPT_NONE,
    PROMPT_UNSAVED,     // yes saves first, and no discards
    PROMPT_SAVE_BESIDE, // yes saves to `proposed`, and no asks for another name
    PROMPT_CHANGED,     // the file has changed on disk: yes saves to `proposed`, and no overwrites it
    PROMPT_PATH,        // yes takes what is typed in the browser
    PROMPT_REPLACE,     // yes replaces `proposed`, and no goes back to the browser
    PROMPT_RENUMBER,    // yes saves to `proposed` with new ids, and no asks for the name of a .seg file
} Prompt;

typedef enum { ANSWER_NONE, ANSWER_YES, ANSWER_NO, ANSWER_CANCEL } Answer;

// Starts zeroed: size the editor's view, then call workspace_start.
typedef struct {
    Editor editor;
    Document document;
    Recovery recovery;
    MeshTask mesh;
    Sources sources;
    SaveTask save, group_export;
    LoadTask load;
    PendingAction loading;  // what the load is for
    uint64_t state_at_load; // the history_state that the user agreed to put away
    unsigned scenes_opened;
    bool may_renumber; // the user has agreed that a save gives this scene's nodes new ids
    bool reloaded;     // the scene is a later version of the one before it

    Prompt prompt;
    PendingAction pending;
    Path pending_subject;
    Text several_text;    // the paths for PENDING_OPEN_SEVERAL, each ended by a NUL
    const char **several; // into that
    size_t several_count;
    Purpose purpose;
    const char *extension; // for a name that is typed without one
    Browser browser;
    Path proposed;
    PathStatus proposed_status; // when PROMPT_RENUMBER came up
    Error reason;               // why the prompt came up, or empty

    const char *shader_folder; // the user's own shaders, for exports; or NULL

    // Left for the window to carry out.
    Path screenshot; // empty when none is wanted
    bool quit;
} Workspace;

// Takes the scene, even on failure. `path` is where it came from, or NULL when that was no file.
bool workspace_start(Workspace *workspace, LoadedScene loaded, const char *path, const char *name, Error *error);

// Says which files that scene was made from, when that was several or part of one.
bool workspace_set_sources(Workspace *workspace, const char *const *paths, size_t count, Error *error);

// Unsaved work stays in its recovery file, unless the user quit.
void workspace_release(Workspace *workspace);

bool workspace_is_unsaved(const Workspace *workspace);
// Whether it is opening, saving or exporting.
bool workspace_is_busy(const Workspace *workspace);

// Opening and saving go on in the background when the scene is large, and end in workspace_update. Cancel either by its
// job. `subject` is the path to open or the example's name, and otherwise ignored.
void workspace_request(Workspace *workspace, PendingAction pending, const char *subject);
// Opens files as one scene. `paths` is `count` strings, one after another.
void workspace_request_files(Workspace *workspace, const char *paths, size_t count);
// Adds a file to the scene, which is an edit and so asks nothing.
void workspace_add(Workspace *workspace, const char *path);
void workspace_save(Workspace *workspace);
// Reads the file again and keeps the view. It does not ask about unsaved changes.
void workspace_reload(Workspace *workspace);
// `extension` is the one to suggest, such as ".stl".
void workspace_ask_path(Workspace *workspace, Purpose purpose, const char *extension);
void workspace_answer(Workspace *workspace, Answer answer);

// Looks after the work in the background. Returns the seconds until it should be called again, which may be infinite.
double workspace_update(Workspace *workspace, double now_s);

// Call every DOCUMENT_POLL_SECONDS. When the file has changed on disk, an unedited scene is reloaded; an edited one is
// left with its document `outdated`, for the panel to ask about.
void workspace_watch_file(Workspace *workspace, double now_s);

// For when the program cannot go on: finishes any save, and writes any unsaved work to the recovery file now. False if
// that failed.
bool workspace_rescue(Workspace *workspace, Error *error);
