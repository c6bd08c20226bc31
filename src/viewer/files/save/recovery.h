// Keeps unsaved work on disk, so that it outlives a crash.
//
// The state folder has numbered slots: recovery-N.seg, with recovery-N.origin naming the file that it came from. A
// window holds the lock recovery-N.lock while it uses one, so a scene whose lock is free was left by a window that
// died.
//
// After the name and a NUL, the .origin file has four numbers: the copy's size, and the size, time and inode of the
// version that was being edited. Any of them is 0 when unknown, as all are in a file that has only the name.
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
} RecoverySlot;

// Starts zeroed.
typedef struct {
    RecoverySlot own;
    RecoverySlot found;  // left by a window that died, and offered to the user
    Job job;             // keeps its copy of the scene from one write to the next
    uint64_t kept_state; // the history_state that `own` holds, or is being written with, if `has_file`
    bool has_file;
    double due_s; // when the next copy should be made; 0 when none is wanted
} Recovery;

typedef struct {
    const Scene *scene;
    uint64_t state; // as history_state
    bool unsaved;
    bool in_gesture; // the scene has changes that may yet be cancelled
    const char *origin;
    PathStatus origin_status;
} RecoveryInput;

// Call when a scene has been opened. Discards the previous scene's copy. Takes ownership of the replica, or NULL.
void recovery_follow(Recovery *recovery, Scene *replica);

// Call after every edit, and again once the seconds that it returns have passed; they may be infinite. When a copy
// could not be written it sets the error, and tries again later.
double recovery_update(Recovery *recovery, RecoveryInput input, double now_s, Error *error);

// Writes a copy before returning.
bool recovery_write_now(Recovery *recovery, RecoveryInput input, Error *error);

// Schedules a new copy, for when the document has been saved to another file or version.
void recovery_renew(Recovery *recovery);

// Removes this window's copy, once its work is saved or unwanted.
void recovery_discard_own(Recovery *recovery);

// Looks for the newest scene that was left behind, and makes it `found`.
void recovery_search(Recovery *recovery);
// Whether `found` has been truncated since it was written. A .seg file that is cut after any line still opens.
bool recovery_found_is_cut_short(const Recovery *recovery);
// Removes it, and looks for another.
void recovery_discard_found(Recovery *recovery);
// Leaves it for another time.
void recovery_ignore_found(Recovery *recovery);
// Makes its slot this window's own, for a scene just loaded from it.
void recovery_adopt_found(Recovery *recovery);

// Releases the locks, and leaves the files.
void recovery_release(Recovery *recovery);
