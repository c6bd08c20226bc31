// The tracker follows edits frame by frame. Whenever it cannot give what a search from scratch would, because the edit
// was too large, the rules have changed or its list is truncated, such a search runs beside it and then takes over.
#include "live_contacts.h"

#include "allocate.h"
#include "contact_probe.h"
#include "contact_update.h"
#include "platform.h"

#include <stdatomic.h>

enum {
    QUICK_SLOTS = 50000,    // a scene with no more nodes and segments is measured and copied within a frame
    QUICK_CONTACTS = 10000, // and a list no longer is grouped
};

// A whole search. Until `done`, its thread owns everything but the atomics and the thread itself.
typedef struct {
    Thread *thread;
    Scene *snapshot;
    ContactTracker tracker;
    ContactSiteList places;
    bool ok;
    atomic_bool cancelled, done;
    atomic_int permille;
} Job;

struct LiveContacts {
    LiveContactsState state; // its contacts are the tracker's, on loan
    ContactTracker tracker;
    bool tracking;
    bool places_stale;
    uint64_t searched_revision; // of the scene that the tracker's whole search saw

    Job *job;
    LiveContactsOptions job_options;

    double tolerance; // the default, as of `measured_revision`
    uint64_t measured_revision;

    bool failed; // with these options and this revision
    LiveContactsOptions failed_options;
    uint64_t failed_revision;
};

static bool follow_progress(void *context, double fraction)
{
    Job *job = context;
    job->permille = (int)(1000 * fraction);
    return !job->cancelled;
}

static void run_job(void *context)
{
    Job *job = context;
    ContactTracker *tracker = &job->tracker;
    tracker->rules.tolerance = contacts_default_tolerance(job->snapshot);
    ContactSearch search = {tracker->rules, tracker->limit, {follow_progress, job}};
    job->ok = segment_tree_build(&tracker->segments, job->snapshot) &&
              contacts_find_among(job->snapshot, &tracker->segments, search, &tracker->list, NULL) &&
              contact_sites_group(job->snapshot, &tracker->list, tracker->rules, &job->places, NULL);
    scene_destroy(job->snapshot);
    job->done = true;
}

static bool start_job(LiveContacts *live, const Scene *scene, LiveContactsOptions options)
{
    Job *job = allocate_zeroed(1, sizeof *job);
    if (!job || !(job->snapshot = scene_copy(scene))) {
        free(job);
        return false;
    }
    job->tracker = (ContactTracker){
        .rules = {.clearance = options.clearance}, .limit = options.limit, .revision = scene->journal.revision};
    job->thread = thread_start(run_job, job);
    if (!job->thread)
        run_job(job);
    live->job = job;
    live->job_options = options;
    return true;
}

static void discard_job(LiveContacts *live)
{
    Job *job = live->job;
    if (!job)
        return;
    job->cancelled = true;
    live->job = NULL;
    thread_join(job->thread);
    contact_tracker_release(&job->tracker);
    contact_site_list_release(&job->places);
    free(job);
}

static void stop_tracking(LiveContacts *live)
{
    contact_tracker_release(&live->tracker);
    contact_site_list_release(&live->state.places);
    live->state.revision += live->tracking;
    live->tracking = live->places_stale = false;
}

// Takes over from a job that is done. False if it ran out of memory.
static bool collect_job(LiveContacts *live)
{
    Job *job = live->job;
    bool ok = job->ok || job->cancelled;
    if (job->ok && !job->cancelled) {
        stop_tracking(live);
        live->tracker = job->tracker;
        live->state.places = job->places;
        live->state.revision++;
        live->tracking = true;
        live->tolerance = job->tracker.rules.tolerance;
        live->searched_revision = live->measured_revision = job->tracker.revision;
        job->tracker = (ContactTracker){0};
        job->places = (ContactSiteList){0};
    }
    discard_job(live);
    return ok;
}

static bool follow_edits(LiveContacts *live, const Scene *scene, bool dragging)
{
    UpdateOutcome outcome = contact_tracker_update(&live->tracker, scene);
    if (outcome == UPDATE_TOO_LARGE || outcome == UPDATE_OUT_OF_MEMORY) {
        stop_tracking(live);
        return outcome == UPDATE_TOO_LARGE;
    }
    live->places_stale |= outcome == UPDATE_CHANGED;
    bool regroup = live->places_stale && (!dragging || live->tracker.list.count <= QUICK_CONTACTS);
    live->state.revision += outcome == UPDATE_CHANGED || regroup;
    live->places_stale &= !regroup;
    return !regroup || contact_sites_group(scene, &live->tracker.list, live->tracker.rules, &live->state.places, NULL);
}

static bool same_options(LiveContactsOptions a, LiveContactsOptions b)
{
    return a.clearance == b.clearance && a.limit == b.limit;
}

static bool needs_search(LiveContacts *live, const Scene *scene, LiveContactsOptions options)
{
    const ContactTracker *tracker = &live->tracker;
    if (!live->tracking || tracker->rules.clearance != options.clearance || tracker->limit != options.limit)
        return true;
    if (options.dragging)
        return false;
    if (live->measured_revision != scene->journal.revision) {
        live->tolerance = contacts_default_tolerance(scene);
        live->measured_revision = scene->journal.revision;
    }
    return live->tolerance != tracker->rules.tolerance ||
           (tracker->list.truncated && live->searched_revision != scene->journal.revision);
}

static bool advance(LiveContacts *live, const Scene *scene, LiveContactsOptions options)
{
    Job *job = live->job;
    bool running = job && !job->done;
    live->state.progress = running ? job->permille / 1000.0 : 0;
    if (job && !same_options(live->job_options, options))
        job->cancelled = true;
    if ((job && !running && !collect_job(live)) || (live->tracking && !follow_edits(live, scene, options.dragging)))
        return false;
    if (running)
        return true;
    live->state.searching = needs_search(live, scene, options);
    bool may_start = !options.dragging || (size_t)scene->node_slots + scene->segment_slots <= QUICK_SLOTS;
    return !live->state.searching || !may_start || start_job(live, scene, options);
}

bool live_contacts_update(LiveContacts *live, const Scene *scene, LiveContactsOptions options, Error *error)
{
    options.limit = options.limit ? options.limit : CONTACT_DEFAULT_LIMIT;
    if (live->failed && live->failed_revision == scene->journal.revision && same_options(live->failed_options, options))
        return true;
    live->failed = !advance(live, scene, options);
    if (live->failed) {
        discard_job(live);
        stop_tracking(live);
        live->state.searching = false;
        live->failed_options = options;
        live->failed_revision = scene->journal.revision;
    }
    live->state.contacts = live->tracker.list;
    if (!live->state.searching)
        live->state.progress = 1;
    return !live->failed || error_out_of_memory(error);
}

bool live_contacts_finish(LiveContacts *live, const Scene *scene, LiveContactsOptions options, Error *error)
{
    options.dragging = false;
    while (live_contacts_update(live, scene, options, error)) {
        if (!live->job)
            return true;
        thread_join(live->job->thread);
        live->job->thread = NULL;
    }
    return false;
}

const LiveContactsState *live_contacts_state(const LiveContacts *live)
{
    return &live->state;
}

LiveContacts *live_contacts_create(void)
{
    return allocate_zeroed(1, sizeof(LiveContacts));
}

void live_contacts_destroy(LiveContacts *live)
{
    if (!live)
        return;
    discard_job(live);
    stop_tracking(live);
    free(live);
}
