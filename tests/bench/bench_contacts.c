// The contact search against GEOS, as it scales, under stress, and while a node is dragged.
//
//     bench_contacts [geos | scaling | long | stress | drag]
#include "base/allocate.h"
#include "base/os/platform.h"
#include "base/tasks/parallel.h"
#include "contact/live_contacts.h"
#include "geos_peer.h"
#include "machine.h"
#include "race.h"
#include "render/markers/markers.h"
#include "render/selftest/generators.h"
#include "subprocess.h"

#include <string.h>

#define SEARCH_ALONE "--search-alone" // how the program runs itself, to have its memory measured

typedef struct {
    const Scene *scene;
    bool exact, one_thread;
    ContactList found;
} Search;

static bool run_search(void *context, double *seconds, Error *error)
{
    Search *search = context;
    parallel_set_thread_count(search->one_thread ? 1 : 0);
    double start = platform_seconds();
    PairRules rules = {search->exact ? 0 : contacts_default_tolerance(search->scene), 0};
    bool ok =
        contacts_find(search->scene, (ContactSearch){rules, .limit = CONTACT_DEFAULT_LIMIT}, &search->found, error);
    *seconds = platform_seconds() - start;
    parallel_set_thread_count(0);
    return ok;
}

typedef struct {
    GeosPeer *peer;
    bool prepared;
} GeosSearch;

static bool run_geos(void *context, double *seconds, Error *error)
{
    const GeosSearch *search = context;
    double start = platform_seconds();
    bool ok = geos_peer_search(search->peer, search->prepared, error);
    *seconds = platform_seconds() - start;
    return ok;
}

static const char *mark(bool met)
{
    return met ? "yes" : "**no**";
}

static bool race_geos(Error *error)
{
    static const char *const names[] = {"default tolerance", "tolerance 0", "default tolerance, one thread"};
    Scene *scene = generate_scene("sticks 1000000", error);
    GeosPeer *peer = scene ? geos_peer_create(scene, error) : NULL;
    Search ours[] = {{.scene = scene}, {.scene = scene, .exact = true}, {.scene = scene, .one_thread = true}};
    GeosSearch theirs[] = {{peer, false}, {peer, true}};
    Racer racers[] = {{run_search, .context = &ours[0]},
                      {run_search, .context = &ours[1]},
                      {run_search, .context = &ours[2]},
                      {run_geos, .context = &theirs[0]},
                      {run_geos, .context = &theirs[1]}};
    bool ok = peer && race(racers, COUNT_OF(racers), error) &&
              (geos_peer_agrees(peer, &ours[1].found) || error_set(error, "GEOS finds other pairs"));
    if (ok) {
        double best = min_of(racers[3].median, racers[4].median);
        printf("GEOS %s on `sticks 1000000`, on one thread: %.0f ms plain and %.0f ms prepared. With tolerance 0 both "
               "sides find "
               "the same %zu pairs.\n\n| Search | Time | Against the faster GEOS | Goal: 3x |\n| --- | --- | --- | --- "
               "|\n",
               geos_version(), 1e3 * racers[3].median, 1e3 * racers[4].median, ours[1].found.count);
        for (size_t i = 0; i < COUNT_OF(ours); i++)
            printf("| %s | %.0f ms | %.1fx | %s |\n", names[i], 1e3 * racers[i].median, best / racers[i].median,
                   mark(best >= 3 * racers[i].median));
    }
    for (size_t i = 0; i < COUNT_OF(ours); i++)
        contact_list_release(&ours[i].found);
    geos_peer_destroy(peer);
    scene_destroy(scene);
    return ok;
}

static bool search_alone(const char *recipe, Error *error)
{
    Scene *scene = generate_scene(recipe, error);
    Search search = {.scene = scene};
    double seconds;
    bool ok = scene && run_search(&search, &seconds, error);
    contact_list_release(&search.found);
    scene_destroy(scene);
    return ok;
}

static bool measure_scaling(Error *error)
{
    static const char *const recipes[] = {"sticks 100000", "sticks 1000000"};
    ProcessCost costs[2];
    Scene *scenes[2] = {0};
    bool ok = true;
    for (int i = 0; ok && i < 2; i++)
        ok = subprocess_run((const char *[]){WORK_FOLDER "/bench_contacts", SEARCH_ALONE, recipes[i], NULL},
                            WORK_FOLDER "/contacts.log", &costs[i], error);
    for (int i = 0; ok && i < 2; i++)
        ok = (scenes[i] = generate_scene(recipes[i], error)) != NULL;
    Search searches[] = {{.scene = scenes[0]}, {.scene = scenes[1]}};
    Racer racers[] = {{run_search, .context = &searches[0]}, {run_search, .context = &searches[1]}};
    if ((ok = ok && race(racers, 2, error))) {
        double time = racers[1].median / racers[0].median, memory = costs[1].peak_bytes / costs[0].peak_bytes;
        printf("| Sticks | 100,000 | 1,000,000 | Ratio | Goal: 15x at most |\n| --- | --- | --- | --- | --- |\n");
        printf("| Search | %.0f ms | %.0f ms | %.1fx | %s |\n", 1e3 * racers[0].median, 1e3 * racers[1].median, time,
               mark(time <= 15));
        printf("| Peak memory, with the scene | %.0f MB | %.0f MB | %.1fx | %s |\n", 1e-6 * costs[0].peak_bytes,
               1e-6 * costs[1].peak_bytes, memory, mark(memory <= 15));
    }
    for (int i = 0; i < 2; i++) {
        contact_list_release(&searches[i].found);
        scene_destroy(scenes[i]);
    }
    return ok;
}

static bool time_growth(const char *name, double goal, Error *error)
{
    Scene *few = generate_scene(message_format("%s 3000", name).text, error);
    Scene *many = few ? generate_scene(message_format("%s 30000", name).text, error) : NULL;
    // Both on one thread, or the larger would look better for being shared out.
    Search searches[] = {{.scene = few, .one_thread = true}, {.scene = many, .one_thread = true}};
    Racer racers[] = {{run_search, .context = &searches[0]}, {run_search, .context = &searches[1]}};
    bool ok = many && race(racers, 2, error);
    if (ok)
        printf("| `%s` | %.1f ms | %.1f ms | %.1fx | %.0fx: %s |\n", name, 1e3 * racers[0].median,
               1e3 * racers[1].median, racers[1].median / racers[0].median, goal,
               mark(racers[1].median <= goal * racers[0].median));
    contact_list_release(&searches[0].found);
    contact_list_release(&searches[1].found);
    scene_destroy(few);
    scene_destroy(many);
    return ok;
}

static bool time_long_segments(Error *error)
{
    printf("| Search, on one thread | 3,000 | 30,000 | Ratio | Goal |\n| --- | --- | --- | --- | --- |\n");
    return time_growth("hatch", 20, error) && time_growth("hair", 40, error);
}

// 100,000 segments, from one node or loose through one point. NULL when out of memory.
static Scene *make_burst(bool loose, bool flat, double radius, Error *error)
{
    const int count = 100000;
    const double golden_angle = PI * (3 - sqrt(5));
    Scene *scene = scene_create();
    bool ok = scene || error_out_of_memory(error);
    for (int i = 0; ok && i < count; i++) {
        double turn = golden_angle * i, z = flat ? 0 : 1 - (2 * i + 1.0) / count;
        Vec3 way = {cos(turn) * sqrt(1 - z * z), sin(turn) * sqrt(1 - z * z), z};
        NodeData from = {.id = 2 * i + 1, .position = vec3_scale(way, loose ? -1 : 0), .style.radius = radius};
        NodeData to = {.id = 2 * i + 2, .position = way, .style.radius = radius};
        uint32_t start = loose || i == 0 ? scene_add_node(scene, from, error) : 0,
                 end = scene_add_node(scene, to, error);
        ok = start != NO_INDEX && end != NO_INDEX && scene_add_segment(scene, start, end, 0, error) != NO_INDEX;
    }
    if (!ok)
        scene_destroy(scene);
    return ok ? scene : NULL;
}

static bool run_stress(Error *error)
{
    printf("| 100,000 segments | Radius | Contacts | Default tolerance | Tolerance 0 |\n| --- | --- | --- | --- | --- "
           "|\n");
    bool ok = true;
    for (int variant = 0; ok && variant < 8; variant++) {
        bool loose = variant & 4, flat = !(variant & 2);
        double radius = variant & 1 ? 0.01 : 0, seconds[2] = {0};
        Scene *scene = make_burst(loose, flat, radius, error);
        Search search = {.scene = scene};
        ok = scene != NULL;
        for (int exact = 0; ok && exact < 2; exact++) {
            search.exact = exact;
            ok = run_search(&search, &seconds[exact], error) &&
                 ((loose ? search.found.truncated : search.found.count == 0) || error_set(error, "the count is wrong"));
        }
        if (ok)
            printf("| %s, %s | %g | %zu | %.2f s | %.2f s |\n", loose ? "through one point" : "from one node",
                   flat ? "flat" : "3D", radius, search.found.count, seconds[0], seconds[1]);
        contact_list_release(&search.found);
        scene_destroy(scene);
    }
    return ok;
}

typedef struct {
    Scene *scene;
    LiveContacts *live;
    MarkerView view;
    Markers markers;
    uint32_t frame;
} Drag;

// Each frame takes another node a hundredth of the way across the scene, and the next one brings it back.
static bool run_drag(void *context, double *seconds, Error *error)
{
    Drag *drag = context;
    uint32_t node = (uint32_t)((drag->frame / 2 + 1) * UINT64_C(2654435761) % drag->scene->node_slots);
    Vec3 position = drag->scene->nodes[node].data.position;
    scene_move_node(drag->scene, node, vec3_step(position, (Vec3){0.016, 0.012, 0}, drag->frame++ % 2 ? -1 : 1));
    double start = platform_seconds();
    bool ok = live_contacts_update(drag->live, drag->scene, (LiveContactsOptions){.dragging = true}, error);
    *seconds = platform_seconds() - start;
    return ok && (!live_contacts_state(drag->live)->searching || error_set(error, "a drag went to the background"));
}

static bool run_markers(void *context, double *seconds, Error *error)
{
    Drag *drag = context;
    double start = platform_seconds();
    bool ok = markers_build(&drag->markers, &live_contacts_state(drag->live)->contacts, &drag->view);
    *seconds = platform_seconds() - start;
    return ok || error_out_of_memory(error);
}

static bool time_drag(const char *recipe, Error *error)
{
    Drag drag = {.scene = generate_scene(recipe, error), .live = live_contacts_create()};
    Shape *shape = drag.scene ? shape_create(drag.scene, (ShapeOptions){0}, error) : NULL;
    double start = platform_seconds();
    bool ok = shape && (drag.live || error_out_of_memory(error)) &&
              live_contacts_update(drag.live, drag.scene, (LiveContactsOptions){0}, error);
    double held = platform_seconds() - start;
    if ((ok = ok && live_contacts_finish(drag.live, drag.scene, (LiveContactsOptions){0}, error))) {
        size_t count = live_contacts_state(drag.live)->contacts.count;
        drag.view = (MarkerView){shape, camera_make(drag.scene->viewpoint, 1280, 720), 1};
        Racer racers[] = {{run_markers, .context = &drag}, {run_drag, .context = &drag}};
        if ((ok = race(&racers[0], 1, error) && race(&racers[1], 1, error)))
            printf("| `%s` | %zu | %.0f ms | %.2f ms | %.1f ms |\n", recipe, count, 1e3 * held, 1e3 * racers[1].median,
                   1e3 * racers[0].median);
    }
    markers_release(&drag.markers);
    live_contacts_destroy(drag.live);
    shape_destroy(shape);
    scene_destroy(drag.scene);
    return ok;
}

static bool time_drags(Error *error)
{
    printf("| Scene | Contacts | Starting the search | Update in a drag | Markers at 1280x720 |\n"
           "| --- | --- | --- | --- | --- |\n");
    return time_drag("tree 1000000", error) && time_drag("sticks 1000000", error);
}

int main(int argc, char **argv)
{
    // Scaling comes first, while this process is too small to count toward its children's memory.
    static const struct {
        const char *name;
        bool (*run)(Error *error);
    } parts[] = {{"scaling", measure_scaling},
                 {"geos", race_geos},
                 {"long", time_long_segments},
                 {"stress", run_stress},
                 {"drag", time_drags}};
    Error error = {"name one of geos, scaling, long, stress and drag, or none"};
    if (argc == 3 && strcmp(argv[1], SEARCH_ALONE) == 0)
        return search_alone(argv[2], &error) ? 0 : 2;
    bool ok = true, ran = false;
    for (size_t i = 0; ok && i < COUNT_OF(parts); i++) {
        if (argc < 2 || strcmp(argv[1], parts[i].name) == 0) {
            ok = parts[i].run(&error);
            ran = true;
            printf("\n");
        }
    }
    if (!ok || !ran) {
        (void)fprintf(stderr, "%s\n", error.text);
        return 2;
    }
    printf("Contacts. ");
    machine_print();
    printf(".\n");
    return 0;
}
