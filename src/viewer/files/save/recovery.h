// Keeps unsaved work on disk, so that it outlives a crash.
//
// The state folder has numbered slots: recovery-N.seg, with recovery-N.origin naming the file that it came from. A
// window holds the lock recovery-N.lock while it uses one, so a scene whose lock is free was left by a window that
// died.
//
// After the path and a NUL, the .origin file has four numbers: the copy's size, and the size, time and inode of the
// version that was being edited. Any of them is 0 when unknown, as all are in a file that has only the path. A fifth is
// 1 if the copy is of a download, and a sixth if the mirror was on. The next line has the scene's name. A page
// adds a NUL and a path for each view's reference picture, and keeps those files too (web/page/recovery.js).
//
// A page is never told that the browser has refused a download. So it keeps a copy of what it has downloaded, until
// more edits or the next download replace it.
#pragma once

#include "base/tasks/job.h"
#include "scene/scene.h"
#include "viewer/files/paths/path.h"

typedef struct {
    FileLock *lock; // NULL when there is no slot
    Path scene_path;
    Path origin;              // empty for a scene that had no file
    PathStatus origin_status; // of the version that the work started from
    uint64_t whole_size;      // of the copy as it was written; 0 when unknown
    Path name;                // as the scene was shown; may be empty
    bool is_download, mirror;
    Path pictures[REFERENCE_VIEW_COUNT]; // as reference_files_given
    int64_t written_ns;                  // since 1970; only of a slot that was found
} RecoverySlot;

// Starts zeroed.
typedef struct {
    RecoverySlot own;
    RecoverySlot *found; // left by windows that died, and offered to the user; the newest first
    size_t found_count, found_capacity;
    Job job;             // keeps its copy of the scene from one write to the next
    uint64_t kept_state; // the history_state that `own` holds, or is being written with, if `has_file`
    bool has_file;
    bool is_off;  // it makes no copies
    double due_s; // when the next copy should be made; 0 when none is wanted
} Recovery;

typedef struct {
    const Scene *scene;
    uint64_t state; // as history_state
    bool unsaved;
    bool in_gesture; // the scene has changes that may yet be cancelled
    const char *origin;
    PathStatus origin_status;
    const char *name;
    bool is_download; // the scene is as a page last downloaded it
    bool mirror;
    const char *pictures[REFERENCE_VIEW_COUNT]; // as reference_files_given
} RecoveryInput;

// Call when a scene has been opened. Discards the previous scene's copy, unless that is of a download. Takes ownership
// of the replica, or NULL.
void recovery_follow(Recovery *recovery, Scene *replica);

// Call after every edit, and again once the seconds that it returns have passed; they may be infinite. When a copy
// could not be written it sets the error, and tries again later.
double recovery_update(Recovery *recovery, RecoveryInput input, double now_s, Error *error);

// Writes a copy before returning.
bool recovery_write_now(Recovery *recovery, RecoveryInput input, Error *error);

// Makes the copy that is due, or soon will be, before returning.
bool recovery_catch_up(Recovery *recovery, RecoveryInput input, Error *error);

// Starts a copy at once, in the background. False if there is nowhere to write it.
bool recovery_start_copy(Recovery *recovery, RecoveryInput input, Error *error);

// Schedules a new copy, for when the document has been saved to another file or version.
void recovery_renew(Recovery *recovery);

// Removes this window's copy, once its work is saved or unwanted.
void recovery_discard_own(Recovery *recovery);

// Looks for the scenes that were left behind, and lists them in `found`.
void recovery_search(Recovery *recovery);
// The one whose copy is at that path, or with an empty path the newest. NULL if there is none.
RecoverySlot *recovery_found_at(const Recovery *recovery, const char *scene_path);
// Whether it has been truncated since it was written. A .seg file that is cut after any line still opens.
bool recovery_slot_is_cut_short(const RecoverySlot *found);
// Both take it off the list. The second makes its slot this window's own, for a scene just loaded from it.
void recovery_discard_found(Recovery *recovery, RecoverySlot *found);
void recovery_adopt_found(Recovery *recovery, RecoverySlot *found);
// Leaves them all for another time.
void recovery_ignore_found(Recovery *recovery);
// Removes the copies of earlier downloads.
void recovery_discard_downloads(Recovery *recovery);

// Releases the locks, and leaves the files.
void recovery_release(Recovery *recovery);
