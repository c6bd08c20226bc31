// What the user has typed into the dialogs and the analyses. These values suit one scene's size and units, so opening
// another scene zeroes the whole struct. Reloading the same file keeps it.
#pragma once

#include <stdbool.h>

#define DEFAULT_NOZZLE_MM 0.4

// A length of 0 is chosen automatically.
typedef struct {
    double fit_mm;            // the longest side; 0 keeps the scene's units
    double min_radius, error; // in millimetres with `fit_mm`, and otherwise in scene units
    double cell;              // in scene units
    double nozzle_mm;
    bool as_in_scene;         // not stood upright for printing
    bool thickens_for_nozzle; // for printing, the least radius is at least the nozzle's width
    double triangles;         // the most, or 0 for any number
    bool rig, unclipped;      // as in AssetOptions
} MeshSettings;

typedef struct {
    int width, height; // 0 by 0 follows the window
    bool transparent, ground_shadow;
} ScreenshotOptions;

enum {
    GIF_DEFAULT_WIDTH = 640,
    GIF_DEFAULT_TURN_SECONDS = 4,
    GIF_DEFAULT_SAMPLES = 24, // The dither hides what more would add.
};

typedef struct {
    unsigned subject;                         // a clip's index; any greater number is the turntable
    double width, turn_seconds, fps, samples; // 0 for the default
} GifOptions;

// Zeroed, it has the defaults.
typedef struct {
    double clearance;    // for contacts
    bool between_groups; // only contacts between different groups
    double weld;         // for a repair; 0 means the default tolerance
    double twig_length;  // for pruning
    MeshSettings mesh;
    ScreenshotOptions screenshot;
    GifOptions gif;
} ToolSettings;
