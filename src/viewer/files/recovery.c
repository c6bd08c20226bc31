#include "recovery.h"

#include "replica.h"
#include "scene_file.h"

#include <stdlib.h>
#include <string.h>

// A copy is due this long after an edit. A gesture puts it off a little, in the hope that it ends first.
static const double DELAY_SECONDS = 0.75, GESTURE_GRACE_SECONDS = 1.5, RETRY_SECONDS = 30, POLL_SECONDS = 0.1;

enum { MAX_SLOTS = 10000 };

// Empty when there is no state folder.
static Path recovery_folder(void)
{
    char *state = platform_state_folder();
    Path folder = state ? path_join(state, "segmarch") : path_of("");
    free(state);
    return folder;
}

static FileLock *lock_for(const char *scene_path)
{
    return platform_lock(path_with_extension(scene_path, ".lock").text);
}

static void release_slot(RecoverySlot *slot)
{
    platform_unlock(slot->lock);
    slot->lock = NULL;
}

// The lock's file stays: removing it could let two windows lock two files of one name.
static void remove_files(const RecoverySlot *slot)
{
    platform_remove(slot->scene_path.text);
    platform_remove(path_with_extension(slot->scene_path.text, ".origin").text);
}

static bool claim_slot(RecoverySlot *slot, Error *error)
{
    Path folder = recovery_folder();
    if (!folder.text[0])
        return error_set(error, "there is no state folder: set XDG_STATE_HOME");
    if (!platform_make_folders(folder.text, error))
        return false;
    for (int number = 1; number <= MAX_SLOTS; number++) {
        char name[32];
        (void)snprintf(name, sizeof name, "recovery-%d.seg", number);
        slot->scene_path = path_join(folder.text, name);
        slot->lock = lock_for(slot->scene_path.text);
        if (slot->lock && platform_status(slot->scene_path.text).kind == PATH_MISSING)
            return true;
        release_slot(slot);
    }
    return error_set(error, "%s: cannot write there", folder.text);
}

static bool write_slot(const RecoverySlot *slot, const Scene *scene, Error *error)
{
    AtomicFile origin;
    if (!atomic_file_open(&origin, path_with_extension(slot->scene_path.text, ".origin").text, error))
        return false;
    (void)fputs(slot->origin.text, origin.stream); // The commit checks it.
    return atomic_file_commit(&origin, error) && scene_save(scene, slot->scene_path.text, (Warnings){0}, error);
}

static bool write_in_background(Job *job)
{
    const Recovery *recovery = job->context;
    return write_slot(&recovery->own, recovery->replica, &job->error);
}

static bool prepare_slot(Recovery *recovery, RecoverySubject subject, Error *error)
{
    if (!recovery->own.lock && !claim_slot(&recovery->own, error))
        return false;
    recovery->own.origin = path_of(subject.origin);
    return true;
}

bool recovery_write_now(Recovery *recovery, RecoverySubject subject, Error *error)
{
    job_collect(&recovery->job, true);
    return prepare_slot(recovery, subject, error) && write_slot(&recovery->own, subject.scene, error);
}

static double retry_later(Recovery *recovery, double now_s)
{
    recovery->has_file = false;
    recovery->due_s = now_s + RETRY_SECONDS;
    return RETRY_SECONDS;
}

double recovery_update(Recovery *recovery, RecoverySubject subject, double now_s, Error *error)
{
    if (job_collect(&recovery->job, false) && !recovery->job.succeeded) {
        *error = recovery->job.error;
        return retry_later(recovery, now_s);
    }
    bool stale = subject.unsaved && (!recovery->has_file || recovery->kept_state != subject.state);
    if (!stale)
        recovery->due_s = 0;
    else if (recovery->due_s == 0)
        recovery->due_s = now_s + DELAY_SECONDS;
    if (recovery->job.running)
        return POLL_SECONDS;
    if (!subject.unsaved)
        recovery_discard_own(recovery);
    if (!stale)
        return INFINITY;

    double wait_s = recovery->due_s + (subject.in_gesture ? GESTURE_GRACE_SECONDS : 0) - now_s;
    if (wait_s > 0)
        return wait_s;
    if (!prepare_slot(recovery, subject, error) ||
        !(replica_update(&recovery->replica, subject.scene) || error_out_of_memory(error)))
        return retry_later(recovery, now_s);
    job_start(&recovery->job, write_in_background, recovery);
    // A copy made during a gesture holds something that may yet be cancelled, so another must follow.
    recovery->has_file = !subject.in_gesture;
    recovery->kept_state = subject.state;
    recovery->due_s = 0;
    return POLL_SECONDS;
}

void recovery_discard_own(Recovery *recovery)
{
    job_collect(&recovery->job, true);
    if (recovery->own.lock)
        remove_files(&recovery->own);
    release_slot(&recovery->own);
    recovery->has_file = false;
    recovery->due_s = 0;
}

void recovery_follow(Recovery *recovery, const Scene *scene)
{
    recovery_discard_own(recovery);
    scene_destroy(recovery->replica);
    recovery->replica = NULL;
    // Only this first update copies everything, so no edit has to wait for it. If it fails, the next one says so.
    replica_update(&recovery->replica, scene);
}

typedef struct {
    Path folder;
    RecoverySlot *best;
    int64_t modified_ns;
} Search;

static void consider(void *context, const char *name)
{
    Search *search = context;
    if (strncmp(name, "recovery-", strlen("recovery-")) != 0 || !path_has_extension(name, ".seg"))
        return;
    Path path = path_join(search->folder.text, name);
    FileLock *lock = lock_for(path.text);
    PathStatus status = platform_status(path.text);
    if (!lock || status.kind != PATH_FILE || (search->best->lock && status.modified_ns <= search->modified_ns)) {
        platform_unlock(lock);
        return;
    }
    release_slot(search->best);
    *search->best = (RecoverySlot){.lock = lock, .scene_path = path};
    search->modified_ns = status.modified_ns;
}

void recovery_search(Recovery *recovery)
{
    RecoverySlot *found = &recovery->found;
    release_slot(found);
    Search search = {recovery_folder(), found, 0};
    platform_list_folder(search.folder.text, consider, &search, NULL);
    FILE *origin =
        found->lock ? platform_open(path_with_extension(found->scene_path.text, ".origin").text, "rb") : NULL;
    if (origin) {
        found->origin.text[fread(found->origin.text, 1, PATH_CAPACITY - 1, origin)] = '\0';
        (void)fclose(origin);
    }
}

void recovery_discard_found(Recovery *recovery)
{
    remove_files(&recovery->found);
    recovery_search(recovery);
}

void recovery_ignore_found(Recovery *recovery)
{
    release_slot(&recovery->found);
}

void recovery_adopt_found(Recovery *recovery)
{
    recovery_discard_own(recovery);
    recovery->own = recovery->found;
    recovery->found.lock = NULL;
    recovery->has_file = true;
    recovery->kept_state = 0;
}

void recovery_release(Recovery *recovery)
{
    job_collect(&recovery->job, true);
    release_slot(&recovery->own);
    release_slot(&recovery->found);
    scene_destroy(recovery->replica);
    recovery->replica = NULL;
}
