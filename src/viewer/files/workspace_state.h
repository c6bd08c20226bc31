// What a workspace holds. workspace.h has its functions.
#pragma once

#include "viewer/files/document.h"
#include "viewer/files/examples.h"
#include "viewer/files/export/mesh_task.h"
#include "viewer/files/export/shader_export.h"
#include "viewer/files/paths/browser.h"
#include "viewer/files/save/recovery.h"
#include "viewer/files/save/save_task.h"
#include "viewer/files/sources.h"
#include "viewer/reference/reference_files.h"
#include "viewer/session_version.h"

// An action that closes the scene, and so has to wait for any question about unsaved changes.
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
    PURPOSE_REFERENCE,
    PURPOSE_GROUP,
    PURPOSE_SEGMENTS, // the whole scene, to a file that does not become the document
    PURPOSE_SHARE,    // a web page with the editor and the scene, which only a browser can make
    PURPOSE_SAVE,
    PURPOSE_SCREENSHOT,
    PURPOSE_GIF,
    PURPOSE_MESH,
    PURPOSE_SHADER
} Purpose;

typedef enum {
    PROMPT_NONE,
    PROMPT_UNSAVED,     // yes: save first; no: discard
    PROMPT_SAVE_BESIDE, // yes: save to `proposed`; no: ask for another name
    PROMPT_CHANGED,     // the file has changed on disk. yes: save to `proposed`; no: overwrite
    PROMPT_PATH,        // yes: take what is typed in the browser
    PROMPT_REPLACE,     // yes: replace `proposed`; no: go back to the browser
    PROMPT_RENUMBER,    // yes: save to `proposed` with new ids; no: ask for the name of a .seg file
} Prompt;

typedef enum { ANSWER_NONE, ANSWER_YES, ANSWER_NO, ANSWER_CANCEL } Answer;

// Starts zeroed: size the editor's view, then call workspace_start.
typedef struct {
    Editor editor;
    Document document;
    Recovery recovery;
    MeshTask mesh;
    Sources sources;
    ReferenceFiles references;
    Text pictures; // the paths of those that were dropped with a scene that has yet to open, each ended by a NUL
    SaveTask save, scene_export;
    LoadTask load;
    PendingAction loading; // what the load is for
    unsigned scenes_opened;
    bool may_renumber; // the user has agreed that a save gives this scene's nodes new ids
    bool reloaded;     // the latest scene was opened by reloading the same file

    Prompt prompt;
    PendingAction pending;
    Path pending_path;    // or an example's name
    Text several_text;    // the paths for PENDING_OPEN_SEVERAL, each ended by a NUL
    const char **several; // pointers into that text
    size_t several_count;
    Purpose purpose;
    const char *extension; // for a name that is typed without one
    bool shares_picture;   // a shared page opens as with ?embed
    Browser browser;
    Path proposed;
    PathStatus proposed_status; // when PROMPT_RENUMBER came up
    Error reason;               // why the prompt came up, or empty

    const char *shader_folder; // the user's own shaders, for exports; or NULL

    // Left for the window to carry out.
    Path screenshot; // or a GIF; empty when none is wanted
    Path share;      // likewise
    bool quit;
} Workspace;

static inline bool workspace_is_unsaved(const Workspace *workspace)
{
    return history_state(&editor_model(&workspace->editor)->history) != workspace->document.saved_state;
}
