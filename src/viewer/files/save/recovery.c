#include "viewer/files/save/recovery.h"

#include "io/scene_file.h"
#include "scene/scene_job.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// A copy is due this long after an edit. A gesture puts it off a little, since it will probably end soon.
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

static bool write_origin(const RecoverySlot *slot, uint64_t whole_size, Error *error)
{
    AtomicFile file;
    if (!atomic_file_open(&file, path_with_extension(slot->scene_path.text, ".origin").text, error))
        return false;
    PathStatus status = slot->origin_status;
    (void)fprintf(file.stream, "%s%c%" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", slot->origin.text, 0,
                  whole_size, status.size, (uint64_t)status.modified_ns, status.inode); // The commit checks it.
    return atomic_file_commit(&file, error);
}

static void read_origin(RecoverySlot *slot)
{
    FILE *stream = platform_open(path_with_extension(slot->scene_path.text, ".origin").text, "rb");
    if (!stream)
        return;
    char bytes[PATH_CAPACITY + 128] = {0};
    size_t size = fread(bytes, 1, sizeof bytes - 2, stream);
    (void)fclose(stream);
    bytes[size] = '\0';
    slot->origin = path_of(bytes);
    char *numbers = bytes + strlen(bytes) + 1;
    slot->whole_size = strtoull(numbers, &numbers, 10);
    slot->origin_status.kind = PATH_FILE;
    slot->origin_status.size = strtoull(numbers, &numbers, 10);
    slot->origin_status.modified_ns = (int64_t)strtoull(numbers, &numbers, 10);
    slot->origin_status.inode = strtoull(numbers, &numbers, 10);
}

// Two files cannot be replaced at once, so the recorded size is 0 until the new copy is in place.
static bool write_slot(const RecoverySlot *slot, const Scene *scene, Progress progress, Error *error)
{
    const char *path = slot->scene_path.text;
    return write_origin(slot, 0, error) && scene_save_with_progress(scene, path, (Warnings){0}, progress, error) &&
           write_origin(slot, platform_status(path).size, error);
}

static bool write_in_background(Job *job)
{
    const Recovery *recovery = job->request.context;
    return write_slot(&recovery->own, scene_job_copy(job), job_progress(job), &job->error);
}

static bool prepare_slot(Recovery *recovery, RecoveryInput input, Error *error)
{
    if (!recovery->own.lock && !claim_slot(&recovery->own, error))
        return false;
    recovery->own.origin = path_of(input.origin);
    recovery->own.origin_status = input.origin_status;
    return true;
}

bool recovery_write_now(Recovery *recovery, RecoveryInput input, Error *error)
{
    job_stop(&recovery->job);
    return prepare_slot(recovery, input, error) && write_slot(&recovery->own, input.scene, (Progress){0}, error);
}

static double retry_later(Recovery *recovery, double now_s)
{
    recovery->has_file = false;
    recovery->due_s = now_s + RETRY_SECONDS;
    return RETRY_SECONDS;
}

double recovery_update(Recovery *recovery, RecoveryInput input, double now_s, Error *error)
{
    if (job_collect(&recovery->job, false) && recovery->job.outcome != JOB_SUCCEEDED) {
        *error = recovery->job.error;
        return retry_later(recovery, now_s);
    }
    bool stale = input.unsaved && (!recovery->has_file || recovery->kept_state != input.state);
    if (!stale)
        recovery->due_s = 0;
    else if (recovery->due_s == 0)
        recovery->due_s = now_s + DELAY_SECONDS;
    if (recovery->job.running)
        return POLL_SECONDS;
    if (!input.unsaved)
        recovery_discard_own(recovery);
    if (!stale)
        return INFINITY;

    double wait_s = recovery->due_s + (input.in_gesture ? GESTURE_GRACE_SECONDS : 0) - now_s;
    if (wait_s > 0)
        return wait_s;
    if (!prepare_slot(recovery, input, error))
        return retry_later(recovery, now_s);
    scene_job_start(&recovery->job, input.scene, (JobRequest){write_in_background, recovery, .keep_input = true});
    // A copy made during a gesture holds something that may yet be cancelled, so another must follow.
    recovery->has_file = !input.in_gesture;
    recovery->kept_state = input.state;
    recovery->due_s = 0;
    return POLL_SECONDS;
}

void recovery_renew(Recovery *recovery)
{
    recovery->has_file = false;
}

void recovery_discard_own(Recovery *recovery)
{
    job_stop(&recovery->job);
    if (recovery->own.lock)
        remove_files(&recovery->own);
    release_slot(&recovery->own);
    recovery->has_file = false;
    recovery->due_s = 0;
}

void recovery_follow(Recovery *recovery, Scene *replica)
{
    recovery_discard_own(recovery);
    scene_job_adopt_replica(&recovery->job, replica);
}

typedef struct {
    Path folder;
    RecoverySlot *best;
    int64_t modified_ns;
} Search;

static void keep_if_newest(void *context, const char *name)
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
    platform_list_folder(search.folder.text, keep_if_newest, &search, NULL);
    if (found->lock)
        read_origin(found);
}

bool recovery_found_is_cut_short(const Recovery *recovery)
{
    return platform_status(recovery->found.scene_path.text).size < recovery->found.whole_size;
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
    job_wait(&recovery->job);
    job_release(&recovery->job);
    release_slot(&recovery->own);
    release_slot(&recovery->found);
}
