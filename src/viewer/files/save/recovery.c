#include "viewer/files/save/recovery.h"

#include "base/allocate.h"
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
    (void)fprintf(file.stream, "%s%c%" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %d %d\n%s", slot->origin.text, 0,
                  whole_size, status.size, (uint64_t)status.modified_ns, status.inode, slot->is_download, slot->mirror,
                  slot->name.text);
    for (int view = 0; platform_is_browser() && view < REFERENCE_VIEW_COUNT; view++)
        (void)fprintf(file.stream, "%c%s", 0, slot->pictures[view].text);
    return atomic_file_commit(&file, error); // It checks the writing.
}

static void read_origin(RecoverySlot *slot)
{
    FILE *stream = platform_open(path_with_extension(slot->scene_path.text, ".origin").text, "rb");
    if (!stream)
        return;
    char bytes[(2 + REFERENCE_VIEW_COUNT) * PATH_CAPACITY + 128] = {0};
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
    slot->is_download = strtoull(numbers, &numbers, 10) == 1;
    slot->mirror = numbers[0] == ' ' && strtoull(numbers, &numbers, 10) == 1; // A name can start with a digit.
    slot->name = path_of(numbers[0] == '\n' && numbers[1] ? numbers + 1 : path_name(slot->origin.text));
    text_make_printable(slot->name.text);
    const char *field = numbers;
    for (int view = 0; view < REFERENCE_VIEW_COUNT && (field += strlen(field) + 1) < bytes + size; view++)
        slot->pictures[view] = path_of(field);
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
    recovery->own.name = path_of(input.name);
    recovery->own.is_download = input.is_download;
    recovery->own.mirror = input.mirror;
    for (int view = 0; view < REFERENCE_VIEW_COUNT; view++)
        recovery->own.pictures[view] = path_of(input.pictures[view]);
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

bool recovery_start_copy(Recovery *recovery, RecoveryInput input, Error *error)
{
    job_stop(&recovery->job);
    recovery->has_file = false;
    if (!prepare_slot(recovery, input, error))
        return false;
    scene_job_start(&recovery->job, input.scene, (JobRequest){write_in_background, recovery, .keep_input = true});
    // A copy made during a gesture holds something that may yet be cancelled, so another must follow.
    recovery->has_file = !input.in_gesture;
    recovery->kept_state = input.state;
    recovery->due_s = 0;
    return true;
}

static bool is_stale(const Recovery *recovery, RecoveryInput input)
{
    return !recovery->is_off && (input.unsaved || input.is_download) &&
           (!recovery->has_file || recovery->kept_state != input.state || recovery->own.mirror != input.mirror);
}

bool recovery_catch_up(Recovery *recovery, RecoveryInput input, Error *error)
{
    if (is_stale(recovery, input) && !recovery_start_copy(recovery, input, error))
        return false;
    job_wait(&recovery->job); // The next update collects it.
    return true;
}

double recovery_update(Recovery *recovery, RecoveryInput input, double now_s, Error *error)
{
    if (job_collect(&recovery->job, false) && recovery->job.outcome != JOB_SUCCEEDED) {
        *error = recovery->job.error;
        return retry_later(recovery, now_s);
    }
    bool stale = is_stale(recovery, input);
    if (!stale)
        recovery->due_s = 0;
    else if (recovery->due_s == 0)
        recovery->due_s = now_s + DELAY_SECONDS;
    if (recovery->job.running)
        return POLL_SECONDS;
    if (!input.unsaved && !input.is_download)
        recovery_discard_own(recovery);
    if (!stale)
        return INFINITY;

    double wait_s = recovery->due_s + (input.in_gesture ? GESTURE_GRACE_SECONDS : 0) - now_s;
    if (wait_s > 0)
        return wait_s;
    return recovery_start_copy(recovery, input, error) ? POLL_SECONDS : retry_later(recovery, now_s);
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
    if (recovery->own.is_download) {
        job_wait(&recovery->job);
        release_slot(&recovery->own);
    }
    recovery_discard_own(recovery);
    scene_job_adopt_replica(&recovery->job, replica);
}

static void list_if_left_behind(void *context, const char *name)
{
    Recovery *recovery = context;
    if (strncmp(name, "recovery-", strlen("recovery-")) != 0 || !path_has_extension(name, ".seg"))
        return;
    RecoverySlot slot = {.scene_path = path_join(recovery_folder().text, name)};
    slot.lock = lock_for(slot.scene_path.text);
    PathStatus status = platform_status(slot.scene_path.text);
    if (!slot.lock || status.kind != PATH_FILE ||
        !ARRAY_RESERVE(recovery->found, recovery->found_capacity, recovery->found_count + 1)) {
        release_slot(&slot);
        return;
    }
    slot.written_ns = status.modified_ns;
    read_origin(&slot);
    size_t place = recovery->found_count++;
    for (; place > 0 && recovery->found[place - 1].written_ns < slot.written_ns; place--)
        recovery->found[place] = recovery->found[place - 1];
    recovery->found[place] = slot;
}

void recovery_search(Recovery *recovery)
{
    platform_list_folder(recovery_folder().text, list_if_left_behind, recovery, NULL); // Those listed are locked.
}

RecoverySlot *recovery_found_at(const Recovery *recovery, const char *scene_path)
{
    for (size_t i = 0; i < recovery->found_count; i++)
        if (!scene_path[0] || strcmp(recovery->found[i].scene_path.text, scene_path) == 0)
            return &recovery->found[i];
    return NULL;
}

bool recovery_slot_is_cut_short(const RecoverySlot *found)
{
    return platform_status(found->scene_path.text).size < found->whole_size;
}

static void take_off_list(Recovery *recovery, RecoverySlot *found)
{
    recovery->found_count--;
    memmove(found, found + 1, (size_t)(recovery->found + recovery->found_count - found) * sizeof *found);
}

void recovery_discard_found(Recovery *recovery, RecoverySlot *found)
{
    remove_files(found);
    release_slot(found);
    take_off_list(recovery, found);
}

void recovery_adopt_found(Recovery *recovery, RecoverySlot *found)
{
    recovery_discard_own(recovery);
    recovery->own = *found;
    take_off_list(recovery, found);
    recovery->has_file = true;
    recovery->kept_state = 0;
}

void recovery_ignore_found(Recovery *recovery)
{
    for (size_t i = 0; i < recovery->found_count; i++)
        release_slot(&recovery->found[i]);
    free(recovery->found);
    recovery->found = NULL;
    recovery->found_count = recovery->found_capacity = 0;
}

static void discard_listed_downloads(Recovery *recovery)
{
    for (size_t i = recovery->found_count; i-- > 0;)
        if (recovery->found[i].is_download)
            recovery_discard_found(recovery, &recovery->found[i]);
}

void recovery_discard_downloads(Recovery *recovery)
{
    Recovery unlisted = {0};
    discard_listed_downloads(recovery);
    recovery_search(&unlisted);
    discard_listed_downloads(&unlisted);
    recovery_ignore_found(&unlisted);
}

void recovery_release(Recovery *recovery)
{
    job_wait(&recovery->job);
    job_release(&recovery->job);
    release_slot(&recovery->own);
    recovery_ignore_found(recovery);
}
