// A lesson: a small scene of its own, with points to drag. It never touches the user's scene, and needs no window.
//
// To add one, write its LessonPlan in a file beside this, and list it in lesson.c.
#pragma once

#include "field/shape/shape.h"
#include "viewer/input/viewport.h"
#include "viewer/lessons/board.h"
#include "viewer/lessons/excerpt.h"

enum { LESSON_MAX_POINTS = 6, LESSON_MAX_CHOICES = 5, LESSON_MAX_SLIDERS = 2, LESSON_MAX_EXCERPTS = 3 };

// The points stay this far from the origin, in the plane z = 0.
#define LESSON_HALF_WIDTH 3.0
#define LESSON_HALF_HEIGHT 2.0

// All that the user can change.
typedef struct {
    Vec3 points[LESSON_MAX_POINTS];
    double sliders[LESSON_MAX_SLIDERS];
    int choice;
} LessonState;

typedef struct {
    const char *name; // for a link or a flag
    const char *title, *text;
    LessonState start;
    const char *point_names[LESSON_MAX_POINTS]; // NULL after the last; "" has no label
    const char *choices[LESSON_MAX_CHOICES];    // likewise
    struct {
        const char *label;
        double most;
    } sliders[LESSON_MAX_SLIDERS];
    Excerpt excerpts[LESSON_MAX_EXCERPTS];

    double grid;            // the points snap to this spacing; 0 shows the field's contours in place of a grid
    bool choices_are_cases; // a choice only moves the points, so none stays lit

    // False when out of memory.
    bool (*build)(const LessonState *state, Scene *scene);
    void (*explain)(const LessonState *state, const Shape *shape, Board *board);
    // These two may be NULL. The second gives the view's tilt from face on, in radians.
    void (*settle)(LessonState *state, bool was_chosen);
    double (*tilt)(const LessonState *state);
} LessonPlan;

extern const LessonPlan *const lesson_plans[];
enum { LESSON_COUNT = 5 };

// Its place among the plans, or -1 with an error that lists their names.
int lesson_find(const char *name, Error *error);

// Zeroed, it is closed.
typedef struct {
    const LessonPlan *plan;
    int index;
    LessonState state;
    Scene *scene;
    Shape *shape;
    Board board;
    Viewport view;
    int held, hovered; // a point, or -1
    Vec3 grab_offset;  // from the cursor to the point that it holds
} Lesson;

// Both are false when out of memory, which closes the lesson. Call the second after changing the state.
bool lesson_open(Lesson *lesson, int index);
bool lesson_update(Lesson *lesson);
void lesson_close(Lesson *lesson);

void lesson_choose(Lesson *lesson, int choice);

// Fits the points' whole range into the part of the view that is not covered.
void lesson_frame(Lesson *lesson);

// Picks up, drags and drops points.
void lesson_handle(Lesson *lesson, const Input *input);

// For the plans. The group goes last, and the rest add to the last group. All are false when out of memory.
bool lesson_add_group(Scene *scene, GroupOp op, double soft);
bool lesson_add_chain(Scene *scene, const Vec3 *points, const double *radii, int count, uint32_t color);
