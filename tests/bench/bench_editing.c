// What editing costs in a scene of a million segments: picking, posing, and the memory of undo.
#include "base/containers/sort.h"
#include "base/os/platform.h"
#include "edit/pose/limb.h"
#include "machine.h"
#include "render/selftest/generators.h"
#include "scene/replica.h"
#include "viewer/commands/actions.h"
#include "viewer/input/gestures.h"

#include <stdlib.h>
#include <string.h>

enum { WIDTH = 1280, HEIGHT = 720, PICK_SPACING = 8, PICKS = (WIDTH / PICK_SPACING) * (HEIGHT / PICK_SPACING) };
enum { EDITS = 1000, TRIES = 3, POSE_MOVES = 5 };

// The best of a few tries, which leaves out the time that went to other programs.
static double time_pointing(const Editor *editor, Pixel pixel, bool handles)
{
    Handle found[PICK_MAX_HANDLES];
    double best = INFINITY;
    for (int i = 0; i < TRIES; i++) {
        double start = platform_seconds();
        if (handles)
            pick_handles(&editor->session, &editor->view, &pixel, found);
        else
            pick_at(&editor->session, &editor->view, pixel);
        best = min_of(best, platform_seconds() - start);
    }
    return best;
}

// Over a grid of cursor positions, leaving out those with nothing to pick, which are the quickest.
static void measure_pointing(const Editor *editor, bool handles)
{
    static double times[PICKS];
    size_t count = 0;
    for (int y = 0; y < HEIGHT; y += PICK_SPACING)
        for (int x = 0; x < WIDTH; x += PICK_SPACING)
            if (pick_at(&editor->session, &editor->view, (Pixel){x, y}).kind != PICK_NOTHING)
                times[count++] = 1000 * time_pointing(editor, (Pixel){x, y}, handles);
    sort_doubles(times, count);
    double worst = count > 0 ? times[count - 1] : NAN;
    printf("| %s, at %zu places on the shape | median %.3f ms, worst %.3f ms | %s |\n",
           handles ? "Finding the handles near the cursor" : "Picking", count, times[count / 2], worst,
           handles     ? ""
           : worst < 1 ? "under 1 ms"
                       : "**not** under 1 ms");
}

// Linux only; NaN elsewhere.
static double resident_mib(void)
{
    FILE *file = platform_open("/proc/self/status", "r");
    double mib = NAN;
    for (char line[256]; file && fgets(line, sizeof line, file);)
        if (strncmp(line, "VmRSS:", strlen("VmRSS:")) == 0)
            mib = strtod(line + strlen("VmRSS:"), NULL) / 1024;
    if (file)
        (void)fclose(file);
    return mib;
}

// Each edit starts from another segment, and those that follow the cursor are given one movement of it.
static bool make_edit(Editor *editor, uint32_t number, Error *error)
{
    static const Action actions[] = {ACTION_MOVE,  ACTION_EXTRUDE, ACTION_SPLIT,     ACTION_RADIUS,
                                     ACTION_MERGE, ACTION_DELETE,  ACTION_DUPLICATE, ACTION_ROTATE};
    EditSession *session = &editor->session;
    uint32_t segment = number * (session->scene->segment_slots / (EDITS + 1));
    while (!session->scene->segments[segment].alive)
        segment++;
    selection_clear(&session->selection);
    selection_add_segment(&session->selection, session->scene, segment);
    editor_perform(editor, actions[number % (sizeof actions / sizeof *actions)]);
    editor_handle(editor, (Input){INPUT_MOVE, .cursor = {number % 2 ? 600 : 620, 300 + number % 97}});
    editor_perform(editor, ACTION_CONFIRM);
    return editor_refresh(editor, error);
}

static bool measure_undo(Editor *editor, Error *error)
{
    double before = resident_mib(), start = platform_seconds();
    for (uint32_t i = 0; i < EDITS; i++)
        if (!make_edit(editor, i, error))
            return false;
    double added = resident_mib() - before;
    const History *history = &editor->session.history;
    printf("| %zu edits | %.2f ms each; undo holds %.2f MiB, and the process grew by %.1f MiB | %s 100 MiB |\n",
           history->step_count, 1000 * (platform_seconds() - start) / EDITS, (double)history->bytes / (1 << 20), added,
           added < 100 ? "under" : "**not** under");
    return true;
}

// Climbs from the last node, which is a tip in a tree, to the first whose limb has so many nodes.
static uint32_t node_with_limb(const Scene *scene, size_t least)
{
    for (uint32_t node = scene->node_slots - 1;;) {
        Limb limb;
        bool enough = !limb_find(&limb, scene, node) || limb.nodes.count >= least || limb.parents != 1;
        limb_release(&limb);
        if (enough)
            return node;
        node = limb.parent;
    }
}

// A drag in pose mode, without the picture. Each movement includes bringing the shape up to date.
static bool measure_pose(Editor *editor, size_t least, Error *error)
{
    EditSession *session = &editor->session;
    selection_clear(&session->selection);
    selection_add_node(&session->selection, session->scene, node_with_limb(session->scene, least));
    session->posing = true;
    editor_handle(editor, (Input){INPUT_MOVE, .cursor = {600, 300}});
    double taking = INFINITY, times[POSE_MOVES];
    for (int i = 0; i < TRIES; i++) {
        editor_interrupt(editor);
        double start = platform_seconds();
        editor_perform(editor, ACTION_MOVE);
        taking = min_of(taking, platform_seconds() - start);
    }
    size_t moved = editor->transform.drag_set.moving.count;
    bool ok = editor->mode == MODE_TRANSFORM || error_set(error, "cannot pose: %s", editor->notice.line.text);
    ok = ok && editor_refresh(editor, error);
    int rebuilds = 0;
    for (int i = 0; ok && i < POSE_MOVES; i++) {
        uint64_t revision = session->shape->journal.revision;
        double start = platform_seconds();
        editor_handle(editor, (Input){INPUT_MOVE, .cursor = {601 + i, 300 + i}});
        ok = editor_refresh(editor, error);
        times[i] = platform_seconds() - start;
        rebuilds += journal_since(&session->shape->journal, revision).everything;
    }
    editor_interrupt(editor);
    session->posing = false;
    if (!ok)
        return false;
    sort_doubles(times, POSE_MOVES);
    printf("| Posing a limb of %zu nodes | %.2f ms to take hold, then %.3f ms a movement | %s |\n", moved,
           1000 * taking, 1000 * times[POSE_MOVES / 2], rebuilds == 0 ? "follows the limb" : "**rebuilds** the shape");
    return editor_refresh(editor, error);
}

// The copy that another thread writes to the recovery file.
static bool measure_replica(const Editor *editor, Scene **replica, const char *what, Error *error)
{
    double start = platform_seconds();
    bool ok = replica_update(replica, editor->session.scene);
    printf("| The recovery copy, %s | %.2f ms | |\n", what, 1000 * (platform_seconds() - start));
    return ok || error_out_of_memory(error);
}

int main(int count, char **words)
{
    const char *recipe = count > 1 ? words[1] : "tree 1000000";
    Error error;
    Editor editor = {0};
    viewport_resize(&editor.view, WIDTH, HEIGHT, 1);
    Scene *scene = generate_scene(recipe, &error);
    bool ok = scene && editor_open(&editor, scene, &error);
    ok = ok && (scene->segment_count > 2 * EDITS || error_set(&error, "the scene is too small for %d edits", EDITS));
    if (ok) {
        printf("Editing `%s` at %dx%d, on ", recipe, WIDTH, HEIGHT);
        machine_print();
        printf("\n\n| What | Cost | Goal |\n| --- | --- | --- |\n");
        measure_pointing(&editor, false);
        measure_pointing(&editor, true);
        Scene *replica = NULL;
        for (size_t least = 10; ok && least <= 100000; least *= 10)
            ok = measure_pose(&editor, least, &error);
        ok = ok && measure_replica(&editor, &replica, "made on opening", &error) && measure_undo(&editor, &error) &&
             measure_replica(&editor, &replica, "catching up with them", &error);
        scene_destroy(replica);
    }
    if (!ok)
        (void)fprintf(stderr, "%s\n", error.text);
    editor_release(&editor);
    return ok ? 0 : 2;
}
