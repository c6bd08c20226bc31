// Units of length: every one that DXF and 3MF name.
#pragma once

#include "base/text/span.h"

// Each has its number in DXF's $INSUNITS.
typedef enum {
    UNIT_UNKNOWN,
    UNIT_INCH,
    UNIT_FOOT,
    UNIT_MILE,
    UNIT_MILLIMETRE,
    UNIT_CENTIMETRE,
    UNIT_METRE,
    UNIT_KILOMETRE,
    UNIT_MICROINCH,
    UNIT_MIL,
    UNIT_YARD,
    UNIT_ANGSTROM,
    UNIT_NANOMETRE,
    UNIT_MICROMETRE,
    UNIT_DECIMETRE,
    UNIT_DECAMETRE,
    UNIT_HECTOMETRE,
    UNIT_GIGAMETRE,
    UNIT_ASTRONOMICAL,
    UNIT_LIGHT_YEAR,
    UNIT_PARSEC,
    UNIT_SURVEY_FOOT,
    UNIT_SURVEY_INCH,
    UNIT_SURVEY_YARD,
    UNIT_SURVEY_MILE,
    UNIT_END
} Unit;

// The usual ones, for a message or a help text.
#define UNIT_USUAL_NAMES "nm, um, mm, cm, m, in or ft"

// All three give "" for UNIT_UNKNOWN.
const char *unit_name(Unit unit);   // in files, flags and JSON, as one ASCII word: "um"
const char *unit_symbol(Unit unit); // on a scale bar: "µm"
const char *unit_plural(Unit unit); // in a sentence: "micrometres"

// By its name, its symbol or a word such as "Meters" or "micron". UNIT_UNKNOWN if it is none.
Unit unit_parse(Span word);

// What a length in `from` is multiplied by to give it in `to`: 25.4 from inches to millimetres. 1 if either is unknown.
double unit_factor(Unit from, Unit to);
