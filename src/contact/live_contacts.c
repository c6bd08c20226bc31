// The tracker updates the list incrementally, frame by frame. When an edit is too large for that, the rules change or
// the list is truncated, a full search runs in the background and then replaces the tracker.
#include "contact/live_contacts.h"

#include "base/allocate.h"
#include "base/containers/index_table.h"
#include "contact/contact_update.h"
#include "contact/search/contact_probe.h"
#include "contact/search/lone_somata.h"
#include "scene/scene_job.h"
#include "scene/solids.h"

enum { QUICK_CONTACTS = 10000 }; // A list no longer than this is grouped into places within a frame.

// A full search, which belongs to the job while that runs.
typedef struct {
    ContactTracker tracker;
    ContactSiteList places;
    bool between;
} Search;

struct LiveContacts {
    LiveContactsState state; // its contacts are borrowed from the tracker
    ContactTracker tracker;
    bool tracking;
    bool places_stale;
    uint64_t searched_revision; // of the scene that the tracker's full search saw

    Job job;
    Search search;
    LiveContactsOptions job_options;

    uint64_t left_out; // a hash of which groups are cut or hidden, which the journal does not follow

    double tolerance; // the default, as of `measured_revision`
    uint64_t measured_revision;

    bool failed; // with these options and this revision
    LiveContactsOptions failed_options;
    uint64_t failed_revision;
};

static bool run_search(Job *job)
{
    Search *search = job->request.context;
    const Scene *scene = scene_job_copy(job);
    ContactTracker *tracker = &search->tracker;
    tracker->rules.tolerance = contacts_default_tolerance(scene);
    ContactSearch request = {tracker->rules, tracker->limit, .progress = job_progress(job)};
    lone_somata_update(&tracker->somata, scene, (JournalChanges){.everything = true});
    return !tracker->somata.failed && segment_tree_build(&tracker->segments, scene) &&
           (!search->between || segment_tree_keep_groups_apart(&tracker->segments)) &&
           contacts_find_among(scene, &tracker->segments, request, &tracker->list, NULL) &&
           contact_sites_group(scene, &tracker->list, tracker->rules, &search->places, NULL);
}

static void start_search(LiveContacts *live, const Scene *scene, LiveContactsOptions options)
{
    live->search = (Search){.tracker = {.rules = {.clearance = options.clearance},
                                        .limit = options.limit,
                                        .revision = scene->journal.revision},
                            .between = options.between};
    live->job_options = options;
    scene_job_start(&live->job, scene, (JobRequest){run_search, .context = &live->search});
}

static void discard_search(LiveContacts *live)
{
    job_release(&live->job);
    contact_tracker_release(&live->search.tracker);
    contact_site_list_release(&live->search.places);
    live->search = (Search){0};
}

static void stop_tracking(LiveContacts *live)
{
    contact_tracker_release(&live->tracker);
    contact_site_list_release(&live->state.places);
    live->state.revision += live->tracking;
    live->tracking = live->places_stale = false;
}

// Replaces the tracker with a collected job's result. False if it ran out of memory.
static bool adopt_search(LiveContacts *live)
{
    Search *search = &live->search;
    bool ok = live->job.outcome != JOB_FAILED;
    if (live->job.outcome == JOB_SUCCEEDED) {
        stop_tracking(live);
        live->tracker = search->tracker;
        live->state.places = search->places;
        live->state.revision++;
        live->tracking = true;
        live->tolerance = search->tracker.rules.tolerance;
        live->searched_revision = live->measured_revision = search->tracker.revision;
        *search = (Search){0};
    }
    discard_search(live);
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
    return a.clearance == b.clearance && a.limit == b.limit && a.between == b.between;
}

static bool needs_search(LiveContacts *live, const Scene *scene, LiveContactsOptions options)
{
    const ContactTracker *tracker = &live->tracker;
    if (!live->tracking || tracker->rules.clearance != options.clearance || tracker->limit != options.limit ||
        (tracker->segments.group_below != NULL) != options.between)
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

// When a group is hidden, shown, or starts or stops cutting, the lists and any running search are stale.
static void follow_groups(LiveContacts *live, const Scene *scene)
{
    uint64_t left_out = 0;
    for (uint32_t slot = 0; slot < scene->group_slots; slot++)
        left_out = group_is_solid(scene, slot) ? left_out : index_hash(left_out, slot);
    if (left_out == live->left_out)
        return;
    live->left_out = left_out;
    job_outdate(&live->job);
    stop_tracking(live);
}

static bool advance(LiveContacts *live, const Scene *scene, LiveContactsOptions options)
{
    Job *job = &live->job;
    follow_groups(live, scene);
    if (!same_options(live->job_options, options))
        job_outdate(job);
    bool ended = job_collect(job, false), running = job->running;
    live->state.progress = running ? job->permille / 1000.0 : 0;
    if ((ended && !adopt_search(live)) || (live->tracking && !follow_edits(live, scene, options.dragging)))
        return false;
    if (running)
        return true;
    live->state.searching = needs_search(live, scene, options);
    if (live->state.searching && (!options.dragging || scene_job_is_quick(scene)))
        start_search(live, scene, options);
    return true;
}

bool live_contacts_update(LiveContacts *live, const Scene *scene, LiveContactsOptions options, Error *error)
{
    options.limit = options.limit ? options.limit : CONTACT_DEFAULT_LIMIT;
    if (live->failed && live->failed_revision == scene->journal.revision && same_options(live->failed_options, options))
        return true;
    live->failed = !advance(live, scene, options);
    if (live->failed) {
        discard_search(live);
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
        if (!live->job.running)
            return true;
        job_wait(&live->job);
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
    discard_search(live);
    stop_tracking(live);
    free(live);
}
