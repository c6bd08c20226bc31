// The files of a scene's reference pictures: loading those that it names, on other threads, and placing new ones.
#pragma once

#include "base/tasks/job.h"
#include "io/image/image_read.h"
#include "viewer/editor.h"
#include "viewer/files/paths/path.h"

// One view's picture.
typedef struct {
    Path path;         // as the scene has it; empty for none
    PathStatus status; // of its file, when that was read
    LoadedImage loaded;
    uint64_t serial; // another for every image
    Error problem;   // why it has no image, or empty

    Job job;
    Path reading;    // the file
    bool is_placing; // the user chose that file, so it goes into the scene once it has been read
    PathStatus reading_status;
    LoadedImage read;
} ReferenceFile;

// Starts zeroed, and must stay where it is.
typedef struct {
    ReferenceFile files[REFERENCE_VIEW_COUNT];
    uint64_t last_serial;
    unsigned changes; // goes up when there is something new to draw
    double checked_s;
    Text given; // in a web page, the name and the path of each picture that it was given, all ended by NULs
} ReferenceFiles;

void reference_files_release(ReferenceFiles *references);

// Whether the extension is a picture's, even if not of a format that is read.
bool reference_is_picture(const char *path);

// Starts to place a picture in the view that the camera faces, or in place of a missing one of the same name. As
// `one_of_several`, it goes in the view that its name mentions, or else in one that none of the others has taken.
void reference_files_place(ReferenceFiles *references, Editor *editor, const char *path, bool one_of_several);

// For a picture that was dropped with the scene that has just opened. If the scene names it, that lets a web page find
// it. Otherwise it is placed in a view that has none.
void reference_files_accompany(ReferenceFiles *references, Editor *editor, const char *path);

// A web page finds pictures by name, among the files that it was given. These get and set the file for a view of a
// scene. It is empty when there is none, and always on the desktop.
const char *reference_files_given(const ReferenceFiles *references, const Scene *scene, ReferenceView view);
void reference_files_give(ReferenceFiles *references, const Scene *scene, ReferenceView view, const char *path);

// Drops what was being placed in a scene that has been closed.
void reference_files_cancel(ReferenceFiles *references);

// Follows the scene and the files. Call it between gestures. `scene_path` may be empty.
void reference_files_update(ReferenceFiles *references, Editor *editor, const char *scene_path, double now_s);
bool reference_files_are_busy(const ReferenceFiles *references);
